/* Submitting copies, fills and prefetches: checks their bounds and overlap, and chooses the route
 * by which they reach their memory. */
#include "core/command/task_threads.h"
#include "core/device/device.h"
#include "core/memory/block.h"
#include "core/memory/registration.h"
#include "core/queue/submit.h"

static rondo_status check_side(const char *call, rondo_device *device, const void *pointer,
                               size_t bytes, bool is_written, rondo__reach *out_reach)
{
    const char *name = is_written ? "the destination" : "the source";
    RONDO_TRY(rondo__memory_check(call, device, name, pointer, bytes, out_reach));
    return bytes > 0 && !out_reach->is_block
               ? rondo__registration_check(call, name, pointer, bytes, is_written)
               : RONDO_OK;
}

/* Adds the source or the destination to the route. */
static rondo_status route_side(const char *call, rondo_device *device, rondo__reach reach,
                               rondo__route *route, uint8_t *side)
{
    const bool is_own = reach.owner && rondo__device_reaches(device, reach.owner, reach.kind);
    if (reach.owner && reach.is_private) {
        *side = (uint8_t)(reach.owner->slot + 1);
        RONDO_TRY(rondo__device_open(call, reach.owner));
    }
    if (!is_own && (reach.is_private || device->backend->has_own_memory)) {
        route->host_driven = true;
        RONDO_TRY(rondo__tasks_start(call));
    }
    return RONDO_OK;
}

/* Whether one side's owner has to do the copy, but cannot touch the other side. A driver takes
 * another back end's host memory as ordinary memory, but knows that of its own other devices. */
static bool is_stranded(rondo__reach side, rondo__reach other)
{
    return side.owner && side.is_private && other.owner &&
           (other.is_private || other.owner->backend == side.owner->backend) &&
           !rondo__device_reaches(side.owner, other.owner, other.kind);
}

static rondo_status route_copy(const char *call, rondo_device *device, rondo__copy_work *copy,
                               size_t to_bytes, size_t from_bytes)
{
    rondo__route *route = &copy->route;
    rondo__reach to;
    rondo__reach from;
    RONDO_TRY(check_side(call, device, copy->to, to_bytes, true, &to));
    RONDO_TRY(check_side(call, device, copy->from, from_bytes, false, &from));
    RONDO_TRY(route_side(call, device, to, route, &route->to_device));
    RONDO_TRY(route_side(call, device, from, route, &route->from_device));
    route->staged = route->host_driven && (is_stranded(to, from) || is_stranded(from, to));
    return RONDO_OK;
}

static bool spans_meet(const rondo__copy_work *copy, size_t to_bytes, size_t from_bytes)
{
    return (uintptr_t)copy->to - (uintptr_t)copy->from < from_bytes ||
           (uintptr_t)copy->from - (uintptr_t)copy->to < to_bytes;
}

rondo_status rondo__request_copy(rondo__request *request, rondo_device *device, void *to,
                                 const void *from, size_t bytes)
{
    rondo__copy_work *copy = &request->work.copy;
    copy->to = to;
    copy->from = from;
    copy->bytes = bytes;
    RONDO_TRY(route_copy(request->call, device, copy, bytes, bytes));
    if (spans_meet(copy, bytes, bytes)) {
        return RONDO_REFUSE(
            "%s: the %zu bytes at %p and at %p overlap; copy through a third buffer", request->call,
            bytes, to, from);
    }
    return RONDO_OK;
}

/* Checks a side's pitch, sets the parts that the box does not use, and gives the bytes from its
 * first to its last. */
static rondo_status measure(const char *call, const char *name, size_t width_bytes,
                            const rondo__box *box, rondo_pitch *pitch, size_t *out_bytes)
{
    size_t slice_span;
    pitch->row_bytes = box->rows > 1 ? pitch->row_bytes : width_bytes;
    const bool overflows = __builtin_mul_overflow(pitch->row_bytes, box->rows - 1, &slice_span) ||
                           __builtin_add_overflow(slice_span, width_bytes, &slice_span);
    pitch->slice_bytes = box->slices > 1 ? pitch->slice_bytes : slice_span;
    if (overflows || __builtin_mul_overflow(pitch->slice_bytes, box->slices - 1, out_bytes) ||
        __builtin_add_overflow(*out_bytes, slice_span, out_bytes)) {
        return RONDO_REFUSE("%s: the size of %s overflows", call, name);
    }
    if (pitch->row_bytes < width_bytes) {
        return RONDO_REFUSE("%s: the rows of %s overlap: they have %zu bytes, and a pitch of %zu",
                            call, name, width_bytes, pitch->row_bytes);
    }
    if (pitch->slice_bytes < slice_span) {
        return RONDO_REFUSE(
            "%s: the slices of %s overlap: they span %zu bytes, and have a pitch of %zu", call,
            name, slice_span, pitch->slice_bytes);
    }
    return RONDO_OK;
}

/* Whether a row of the box starts within `width_bytes` of `distance` behind a row of the same
 * slice. */
static bool rows_meet(const rondo__box *box, size_t width_bytes, size_t distance)
{
    const size_t rows = distance / box->to.row_bytes;
    const size_t left = distance % box->to.row_bytes;
    return (rows < box->rows && left < width_bytes) ||
           (rows + 1 < box->rows && box->to.row_bytes - left < width_bytes);
}

/* For boxes whose spans meet. A slice can only meet the two of the other box that start around it.
 */
static bool boxes_meet(const rondo__copy_work *copy, const rondo__box *box)
{
    const rondo_pitch pitch = box->to;
    if (pitch.row_bytes != box->from.row_bytes || pitch.slice_bytes != box->from.slice_bytes) {
        return true;
    }
    const uintptr_t to = (uintptr_t)copy->to;
    const uintptr_t from = (uintptr_t)copy->from;
    const size_t distance = to > from ? to - from : from - to;
    const size_t left = distance % pitch.slice_bytes;
    return rows_meet(box, copy->bytes, left) ||
           (distance / pitch.slice_bytes + 1 < box->slices &&
            rows_meet(box, copy->bytes, pitch.slice_bytes - left));
}

rondo_status rondo__request_box(rondo__request *request, rondo_device *device, void *to,
                                const void *from, size_t width_bytes, rondo__box *box)
{
    const char *call = request->call;
    if (!width_bytes || !box->rows || !box->slices) {
        return rondo__request_copy(request, device, to, from, 0);
    }
    size_t to_bytes;
    size_t from_bytes;
    RONDO_TRY(measure(call, "the destination", width_bytes, box, &box->to, &to_bytes));
    RONDO_TRY(measure(call, "the source", width_bytes, box, &box->from, &from_bytes));
    if (to_bytes == from_bytes && to_bytes == width_bytes * box->rows * box->slices) {
        return rondo__request_copy(request, device, to, from, to_bytes);
    }
    rondo__copy_work *copy = &request->work.copy;
    *copy = (rondo__copy_work){.to = to, .from = from, .bytes = width_bytes, .is_box = true};
    RONDO_TRY(route_copy(call, device, copy, to_bytes, from_bytes));
    if (spans_meet(copy, to_bytes, from_bytes) && boxes_meet(copy, box)) {
        return RONDO_REFUSE("%s: the boxes at %p and at %p overlap; copy through a third buffer",
                            call, to, from);
    }
    request->rest = box;
    request->rest_bytes = sizeof *box;
    return RONDO_OK;
}

rondo_status rondo__request_fill(rondo__request *request, rondo_device *device, void *to,
                                 const void *pattern, size_t pattern_bytes, size_t count)
{
    const char *call = request->call;
    if (pattern_bytes > RONDO_MAX_PATTERN_BYTES) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "%s: the pattern has %zu bytes, past the limit of %d",
                          call, pattern_bytes, RONDO_MAX_PATTERN_BYTES);
    }
    if (count > 0 && (!pattern || pattern_bytes == 0)) {
        return RONDO_REFUSE("%s: the pattern is %s", call, pattern ? "empty" : "NULL");
    }
    size_t bytes;
    if (__builtin_mul_overflow(pattern_bytes, count, &bytes)) {
        return RONDO_REFUSE("%s: the size of %zu patterns of %zu bytes overflows", call, count,
                            pattern_bytes);
    }
    request->rest = pattern;
    request->rest_bytes = count > 0 ? (uint32_t)pattern_bytes : 0;
    rondo__fill_work *fill = &request->work.fill;
    fill->to = to;
    fill->pattern_bytes = request->rest_bytes;
    fill->count = count;
    rondo__reach reach;
    RONDO_TRY(check_side(call, device, to, bytes, true, &reach));
    return route_side(call, device, reach, &fill->route, &fill->route.to_device);
}

rondo_status rondo__request_condition(rondo__request *request, rondo_device *device,
                                      const uint32_t *value)
{
    const char *call = request->call;
    if ((uintptr_t)value % sizeof *value != 0) {
        return RONDO_REFUSE("%s: the condition at %p is not aligned to %zu bytes", call,
                            (const void *)value, sizeof *value);
    }
    rondo__condition_work *condition = &request->work.condition;
    condition->value = value;
    rondo__reach reach;
    RONDO_TRY(rondo__memory_check(call, device, "the condition", value, sizeof *value, &reach));
    RONDO_TRY(route_side(call, device, reach, &condition->route, &condition->route.from_device));
    return reach.is_private ? rondo__tasks_start(call) : RONDO_OK;
}

rondo_status rondo_copy(rondo_queue *queue, void *to, const void *from, size_t bytes,
                        const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    rondo__request request = rondo__request_of(__func__, RONDO__COPY);
    RONDO_TRY(rondo__request_copy(&request, queue->device, to, from, bytes));
    return rondo__submit(queue, &request, options, out_event);
}

static RONDO__IN_CALL rondo_status copy_box(const char *call, rondo_queue *queue, void *to,
                                            const void *from, size_t width_bytes, rondo__box box,
                                            const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(call, queue, out_event));
    rondo__request request = rondo__request_of(call, RONDO__COPY);
    RONDO_TRY(rondo__request_box(&request, queue->device, to, from, width_bytes, &box));
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_copy_3d(rondo_queue *queue, void *to, rondo_pitch to_pitch, const void *from,
                           rondo_pitch from_pitch, rondo_extent extent,
                           const rondo_options *options, rondo_event **out_event)
{
    const rondo__box box = {extent.rows, extent.slices, to_pitch, from_pitch};
    return copy_box(__func__, queue, to, from, extent.width_bytes, box, options, out_event);
}

rondo_status rondo_copy_2d(rondo_queue *queue, void *to, size_t to_row_bytes, const void *from,
                           size_t from_row_bytes, size_t width_bytes, size_t rows,
                           const rondo_options *options, rondo_event **out_event)
{
    const rondo__box box = {rows, 1, {to_row_bytes, 0}, {from_row_bytes, 0}};
    return copy_box(__func__, queue, to, from, width_bytes, box, options, out_event);
}

/* Where there is nothing to move, it is an empty copy. */
rondo_status rondo_prefetch(rondo_queue *queue, const void *pointer, size_t bytes,
                            const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    rondo_device *device = queue->device;
    rondo__reach reach;
    RONDO_TRY(rondo__memory_check(__func__, device, "the range", pointer, bytes, &reach));
    rondo__request request = rondo__request_of(__func__, RONDO__COPY);
    if (device->migrates_shared_memory && reach.kind == RONDO_MEMORY_SHARED &&
        rondo__device_reaches(device, reach.owner, reach.kind)) {
        request.work.copy =
            (rondo__copy_work){.to = (void *)pointer, .bytes = bytes, .is_prefetch = true};
    }
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_fill(rondo_queue *queue, void *to, const void *pattern, size_t pattern_bytes,
                        size_t count, const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    rondo__request request = rondo__request_of(__func__, RONDO__FILL);
    RONDO_TRY(rondo__request_fill(&request, queue->device, to, pattern, pattern_bytes, count));
    return rondo__submit(queue, &request, options, out_event);
}

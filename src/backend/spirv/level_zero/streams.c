/* Level Zero streams, which are immediate command lists, and appending work to them.
 *
 * Unless a list is in-order, its commands may overlap. On such a list a barrier separates
 * consecutive commands, which needs no event and so leaves nothing to recycle. */
#include "backend/spirv/level_zero/level_zero.h"

#include <stdlib.h>
#include <string.h>

ze_command_queue_desc_t rondo__ze_queue_of(const rondo__ze_device *self, uint32_t flags)
{
    return (ze_command_queue_desc_t){
        .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
        .ordinal = self->group,
        .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
        .priority = flags & RONDO_QUEUE_HIGH_PRIORITY  ? ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH
                    : flags & RONDO_QUEUE_LOW_PRIORITY ? ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW
                                                       : ZE_COMMAND_QUEUE_PRIORITY_NORMAL};
}

static rondo_status wrap_stream(rondo_device *device, void *handle, void **stream)
{
    rondo__ze_stream *self = *stream;
    if (!self) {
        rondo__ze_event *finished;
        RONDO_TRY(rondo__ze_borrow_event(rondo__ze_of(device), &finished));
        self = *stream = malloc(sizeof *self);
        if (!self) {
            rondo__ze_return_event(rondo__ze_of(device), finished);
            return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
        }
        *self = (rondo__ze_stream){.is_immediate = true,
                                   .mutex = PTHREAD_MUTEX_INITIALIZER,
                                   .finishing = PTHREAD_MUTEX_INITIALIZER,
                                   .finished = finished};
    }
    self->list = handle;
    return RONDO_OK;
}

static void *lend_stream(void *stream)
{
    rondo__ze_stream *self = stream;
    pthread_mutex_lock(&self->mutex);
    self->is_lent = true;
    pthread_mutex_unlock(&self->mutex);
    return self->list;
}

static rondo_status check_stream(rondo_device *device, const rondo__stream_descriptor *descriptor)
{
    (void)device;
    return descriptor->native
               ? RONDO_OK
               : RONDO_REFUSE("the command list is NULL, and Level Zero has no default one");
}

static rondo_status create_stream(rondo_device *device, uint32_t flags, void **out_stream)
{
    const rondo__ze_device *self = rondo__ze_of(device);
    ze_command_queue_desc_t queue = rondo__ze_queue_of(self, flags);
    void *made = NULL;
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    RONDO_TRY(wrap_stream(device, NULL, &made));
    rondo__ze_stream *stream = made;

    /* The validation layer of an old loader refuses the flag, whatever the driver has. */
    queue.flags = RONDO__ZE_QUEUE_FLAG_IN_ORDER;
    stream->is_in_order =
        self->has_in_order_lists &&
        !rondo__ze.zeCommandListCreateImmediate(self->context, self->native, &queue, &stream->list);
    queue.flags = 0;
    const ze_result_t result =
        stream->is_in_order ? ZE_RESULT_SUCCESS
                            : rondo__ze.zeCommandListCreateImmediate(self->context, self->native,
                                                                     &queue, &stream->list);
    if (result) {
        rondo__ze_return_event(rondo__ze_of(device), stream->finished);
        free(stream);
        return rondo__ze_failure(result);
    }
    stream->flags = flags;
    stream->at_barrier = true;
    *out_stream = stream;
    return RONDO_OK;
}

rondo_status rondo__ze_keep_order(rondo__ze_stream *stream)
{
    if (!stream->is_in_order && (!stream->at_barrier || stream->is_lent)) {
        RONDO_TRY(
            rondo__ze_check(rondo__ze.zeCommandListAppendBarrier(stream->list, NULL, 0, NULL)));
    }
    stream->at_barrier = false;
    return RONDO_OK;
}

static int set_argument(const rondo_device *device, void *kernel, uint32_t index, size_t bytes,
                        const void *value, bool is_pointer)
{
    (void)device, (void)is_pointer;
    return (int)rondo__ze.zeKernelSetArgumentValue(kernel, index, bytes, value);
}

static ze_result_t launch(const rondo_device *device, ze_command_list_handle_t list,
                          const rondo__work *work)
{
    const uint16_t *group = work->kernel.group;
    const ze_group_count_t groups = {(uint32_t)rondo__work_groups(work, 0),
                                     (uint32_t)rondo__work_groups(work, 1),
                                     (uint32_t)rondo__work_groups(work, 2)};
    const rondo__function *function = rondo__work_function(device, work);
    rondo__entry *entry = function->native;
    RONDO_LOCK(&entry->lock);
    ze_result_t result = (ze_result_t)rondo__arguments_set(function, work, set_argument);
    if (!result && memcmp(entry->group, group, sizeof entry->group) != 0) {
        result = rondo__ze.zeKernelSetGroupSize(entry->native, group[0], group[1], group[2]);
        memcpy(entry->group, result ? (const uint16_t[3]){0} : group, sizeof entry->group);
    }
    if (!result) {
        result =
            rondo__ze.zeCommandListAppendLaunchKernel(list, entry->native, &groups, NULL, 0, NULL);
    }
    RONDO_UNLOCK(&entry->lock);
    return result;
}

/* The driver's regions are measured in 32 bits. And of ordinary memory, Intel's maps only as much
 * as a region with no gaps would take. */
static bool is_one_region(const rondo__work *work)
{
    const rondo__box box = rondo__work_box(work);
    const size_t last_row = box.rows * box.slices - 1;
    return !work->copy.route.host_driven &&
           rondo__box_offset(&box, box.to, last_row) + work->copy.bytes <= UINT32_MAX &&
           rondo__box_offset(&box, box.from, last_row) + work->copy.bytes <= UINT32_MAX;
}

/* On a discrete GPU, Intel's driver may do a small copy between host and device allocations on the
 * calling thread, after waiting for all that is in the immediate list. It never does that with a
 * region, so such a copy goes as a region of one row. A copy of ordinary memory may block anyway.
 */
static bool may_block(const rondo_device *device, const rondo__ze_stream *stream,
                      const rondo__copy_work *sides)
{
    enum { MAX_CPU_COPY_BYTES = 64 << 10 }; /* the greatest of the driver's thresholds */
    if (!stream->is_immediate || sides->bytes > MAX_CPU_COPY_BYTES) {
        return false;
    }
    const rondo__pointer_kind to = rondo__ze_classify(device, sides->to);
    const rondo__pointer_kind from = rondo__ze_classify(device, sides->from);
    return to != from && to != RONDO__UNKNOWN_POINTER && from != RONDO__UNKNOWN_POINTER;
}

static ze_result_t copy(const rondo_device *device, const rondo__ze_stream *stream,
                        const rondo__work *work)
{
    ze_command_list_handle_t list = stream->list;
    const rondo__copy_work *sides = &work->copy;
    if (sides->is_prefetch) {
        return rondo__ze.zeCommandListAppendMemoryPrefetch(list, sides->to, sides->bytes);
    }
    if (!sides->is_box && !may_block(device, stream, sides)) {
        return rondo__ze.zeCommandListAppendMemoryCopy(list, sides->to, sides->from, sides->bytes,
                                                       NULL, 0, NULL);
    }
    const rondo__box box = rondo__work_box(work);
    const ze_copy_region_t region = {.width = (uint32_t)sides->bytes,
                                     .height = (uint32_t)box.rows,
                                     .depth = (uint32_t)box.slices};
    return rondo__ze.zeCommandListAppendMemoryCopyRegion(
        list, sides->to, &region, (uint32_t)box.to.row_bytes, (uint32_t)box.to.slice_bytes,
        sides->from, &region, (uint32_t)box.from.row_bytes, (uint32_t)box.from.slice_bytes, NULL, 0,
        NULL);
}

static rondo_status append_locked(const rondo_device *device, rondo__ze_stream *stream,
                                  rondo__kind kind, const rondo__work *work)
{
    RONDO_TRY(rondo__ze_keep_order(stream));
    switch (kind) {
    case RONDO__KERNEL:
        return rondo__ze_check(launch(device, stream->list, work));
    case RONDO__COPY:
        return rondo__ze_check(copy(device, stream, work));
    case RONDO__FILL:
        return rondo__ze_check(rondo__ze.zeCommandListAppendMemoryFill(
            stream->list, work->fill.to, rondo__work_rest(work), 1, work->fill.count, NULL, 0,
            NULL));
    default:
        return rondo__native_call(work, stream->list);
    }
}

rondo_status rondo__ze_append(rondo_device *device, rondo__ze_stream *stream, rondo__kind kind,
                              const rondo__work *work)
{
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    pthread_mutex_lock(&stream->mutex);
    const rondo_status status = append_locked(device, stream, kind, work);
    pthread_mutex_unlock(&stream->mutex);
    return status;
}

static rondo_status enqueue(rondo_device *device, void *stream, rondo__kind kind,
                            const rondo__work *work)
{
    if (kind == RONDO__COPY && work->copy.is_box && !is_one_region(work)) {
        return rondo__compose_box(device, stream, work);
    }
    return kind == RONDO__FILL ? rondo__ze_fill(device, stream, work)
                               : rondo__ze_append(device, stream, kind, work);
}

const rondo__driver rondo__ze_driver = {
    .create_stream = create_stream,
    .create_event = rondo__ze_create_event,
    .enqueue = enqueue,
    .record = rondo__ze_record,
    .wait = rondo__ze_wait,
    .query = rondo__ze_query,
    .finish_event = rondo__ze_finish_event,
    .finish_stream = rondo__ze_finish_stream,
    .event_time_ns = rondo__ze_event_time_ns,
    .check_stream = check_stream,
    .wrap_stream = wrap_stream,
    .lend_stream = lend_stream,
    .create_graph = rondo__ze_create_graph,
    .launch_graph = rondo__ze_launch_graph,
    .destroy_graph = rondo__ze_destroy_graph,
};

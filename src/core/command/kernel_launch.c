/* rondo_launch: checks a kernel, its arguments and its range against the device's limits, and
 * chooses a work-group size if the caller gave none. */
#include "base/inlining.h"
#include "base/least.h"
#include "core/command/footprint.h"
#include "core/device/device.h"
#include "core/device/forms.h"
#include "core/queue/queue.h"
#include "core/queue/submit.h"

#include <inttypes.h>
#include <string.h>

enum { USUAL_GROUP_ITEMS = 256 };

#define XYZ "%zu x %zu x %zu"
#define SPREAD(sizes) (sizes)[0], (sizes)[1], (sizes)[2]

static bool is_unset(const size_t group[3])
{
    return (group[0] | group[1] | group[2]) == 0;
}

bool rondo__kernels_share_params(const rondo_kernel *a, const rondo_kernel *b)
{
    bool same = a->args_bytes == b->args_bytes && a->param_count == b->param_count;
    for (uint32_t i = 0; same && i < a->param_count; i++) {
        const rondo_param *x = &a->params[i];
        const rondo_param *y = &b->params[i];
        same = x->offset == y->offset && x->bytes == y->bytes && x->access == y->access &&
               strcmp(x->name, y->name) == 0;
    }
    return same;
}

RONDO__OUT_OF_LINE bool rondo__kernel_is_copy(const rondo_kernel *a, const rondo_kernel *b)
{
    return a->line == b->line && strcmp(a->name, b->name) == 0 &&
           memcmp(a->group, b->group, sizeof a->group) == 0 && rondo__kernels_share_params(a, b);
}

rondo_status rondo__kernel_check(const char *call, const rondo_kernel *kernel)
{
    if (!kernel) {
        return RONDO_REFUSE("%s: the kernel is NULL", call);
    }
    if (kernel->size < sizeof *kernel || !kernel->name || kernel->args_bytes < sizeof(rondo_args) ||
        kernel->args_bytes > RONDO_MAX_ARGS_BYTES) {
        return RONDO_REFUSE("%s: %p is not a kernel; define one with RONDO_KERNEL", call,
                            (const void *)kernel);
    }
    return RONDO_OK;
}

static rondo_status check_args(const char *call, const rondo_kernel *kernel, const rondo_args *args)
{
    RONDO_TRY(rondo__kernel_check(call, kernel));
    if (!args && kernel->args_bytes > sizeof *args) {
        return RONDO_REFUSE("%s: kernel \"%s\" has parameters, but the arguments are NULL; pass "
                            "RONDO_ARGS",
                            call, kernel->name);
    }
    if (args && args->kernel != kernel &&
        !(args->kernel && rondo__kernel_is_copy(args->kernel, kernel))) {
        return RONDO_REFUSE("%s: the arguments were made for another kernel than \"%s\"", call,
                            kernel->name);
    }
    return RONDO_OK;
}

/* Whether the product of the sizes is at most `limit`. It is if any size is zero. */
static bool fits(const size_t sizes[3], uint64_t limit)
{
    uint64_t product;
    if (__builtin_mul_overflow(sizes[0], sizes[1], &product) ||
        __builtin_mul_overflow(product, sizes[2], &product)) {
        return sizes[2] == 0;
    }
    return product <= limit;
}

/* What one kernel may have on one device. */
typedef struct limits {
    const rondo_device *device;
    uint32_t group_items;
    bool limited_by_stack; /* `group_items` is as many as fit the stack */
    bool must_divide;      /* the kernel cannot tell a short work-group from a whole one */
} limits;

static size_t max_group_size(const limits *most, int d)
{
    return most->device->max_group_size[d] ? most->device->max_group_size[d] : most->group_items;
}

RONDO__OUT_OF_LINE static rondo_status refuse_memory(const char *call, const rondo_device *device,
                                                     const rondo_kernel *kernel,
                                                     uint32_t items_that_fit)
{
    const rondo__kernel_memory memory = rondo__kernel_memory_of(kernel);
    return RONDO_FAIL(RONDO_ERR_LIMIT,
                      "%s: kernel \"%s\" has %zu bytes of local memory, and %zu bytes of private "
                      "memory for each item; a work-group on %s is limited to %d bytes, which is "
                      "enough for %u items",
                      call, kernel->name, memory.local_bytes, memory.private_bytes, device->id,
                      RONDO__GROUP_STACK_BYTES, items_that_fit);
}

static rondo_status check_group(const char *call, const rondo_kernel *kernel, const size_t items[3],
                                const size_t group[3], const limits *most)
{
    if (most->limited_by_stack && !fits(group, most->group_items)) {
        return refuse_memory(call, most->device, kernel, most->group_items);
    }
    if (!group[0] || !group[1] || !group[2] || !fits(group, most->group_items)) {
        return RONDO_REFUSE("%s: kernel \"%s\" cannot have work-groups of " XYZ
                            "; the device takes 1 to %u items in each",
                            call, kernel->name, SPREAD(group), most->group_items);
    }
    for (int d = 0; d < 3; d++) {
        if (kernel->group[d] && kernel->group[d] != group[d]) {
            return RONDO_REFUSE("%s: kernel \"%s\" is written for work-groups of " XYZ ", not " XYZ,
                                call, kernel->name, SPREAD(kernel->group), SPREAD(group));
        }
        if (group[d] > max_group_size(most, d)) {
            return RONDO_REFUSE("%s: kernel \"%s\" cannot have work-groups of " XYZ
                                "; %s takes up to %zu items in %c",
                                call, kernel->name, SPREAD(group), most->device->id,
                                max_group_size(most, d), 'x' + d);
        }
        if (items[d] % group[d] != 0) {
            return RONDO_REFUSE("%s: for kernel \"%s\", work-groups of " XYZ
                                " do not divide the range of " XYZ "; round the range up",
                                call, kernel->name, SPREAD(group), SPREAD(items));
        }
    }
    return RONDO_OK;
}

/* Fills x first, but leaves y and z what they need to stay within the device's count of groups. */
static void choose_group(const limits *most, const size_t items[3], size_t group[3])
{
    const rondo_device *device = most->device;
    const size_t total = items[0] * items[1] * items[2];
    group[0] = group[1] = group[2] = 1;
    if (total <= 1) {
        return;
    }
    const size_t preferred_items = device->backend->group_items
                                       ? device->backend->group_items(device, total)
                                       : USUAL_GROUP_ITEMS;
    size_t room = most->group_items;
    for (int d = 0; d < 3; d++) {
        if (device->max_groups[d]) {
            const size_t needed = (items[d] - 1) / device->max_groups[d] + 1;
            group[d] = rondo__least(needed, rondo__least(room, max_group_size(most, d)));
            room /= group[d];
        }
    }
    room = rondo__least(room, preferred_items / (group[0] * group[1] * group[2]));
    for (int d = 0; d < 3; d++) {
        const size_t before = group[d];
        if (room > 1) {
            group[d] = rondo__least(items[d], rondo__least(before * room, max_group_size(most, d)));
        }
        while (most->must_divide && items[d] % group[d] != 0) {
            group[d]--;
        }
        room = room * before / group[d];
    }
}

RONDO__OUT_OF_LINE static rondo_status plan_range(const char *call, const limits *most,
                                                  const rondo_kernel *kernel,
                                                  const rondo_range *range,
                                                  rondo__kernel_work *out_work)
{
    const size_t *items = range->items;
    if (!fits(items, RONDO_MAX_RANGE_ITEMS)) {
        return RONDO_FAIL(RONDO_ERR_LIMIT,
                          "%s: for kernel \"%s\", the range of " XYZ
                          " is past the limit of 2^48 items; was a size negative?",
                          call, kernel->name, SPREAD(items));
    }
    size_t chosen[3];
    const size_t *group = is_unset(range->group) ? kernel->group : range->group;
    if (is_unset(group)) {
        choose_group(most, items, chosen);
        group = chosen;
    } else {
        RONDO_TRY(check_group(call, kernel, items, group, most));
    }
    for (int d = 0; d < 3; d++) {
        const uint64_t max_groups = most->device->max_groups[d];
        if (max_groups && items[d] > max_groups * group[d] && !fits(items, 0)) {
            return RONDO_FAIL(RONDO_ERR_LIMIT,
                              "%s: for kernel \"%s\", the range of " XYZ " in work-groups of " XYZ
                              " is past the limit of %s, which is %" PRIu64 " groups in %c",
                              call, kernel->name, SPREAD(items), SPREAD(group), most->device->id,
                              max_groups, 'x' + d);
        }
        const uint64_t max_items = most->device->max_grid_items;
        if (max_items && items[d] > max_items - max_items % group[d] && !fits(items, 0)) {
            return RONDO_FAIL(RONDO_ERR_LIMIT,
                              "%s: for kernel \"%s\", the range of " XYZ " in work-groups of " XYZ
                              " is past the limit of %s, which is %" PRIu64
                              " items in %c, counting whole work-groups",
                              call, kernel->name, SPREAD(items), SPREAD(group), most->device->id,
                              max_items, 'x' + d);
        }
        out_work->items[d] = items[d];
        out_work->group[d] = (uint16_t)group[d];
    }
    return RONDO_OK;
}

/* One item and no given work-group size. Such a launch is all overhead, so it skips the checks of
 * the range. */
static bool is_single_task(const rondo_kernel *kernel, const rondo_range *range)
{
    return range->items[0] == 1 && range->items[1] == 1 && range->items[2] == 1 &&
           is_unset(range->group) && is_unset(kernel->group);
}

/* A CPU keeps a work-group's local and private memory on a thread's stack. An OpenCL driver for a
 * CPU has local memory elsewhere, and checks its size itself. */
RONDO__OUT_OF_LINE static rondo_status limit_to_stack(const char *call, const rondo_kernel *kernel,
                                                      limits *most)
{
    rondo__kernel_memory memory = rondo__kernel_memory_of(kernel);
    if (most->device->backend->loader) {
        memory.local_bytes = 0;
    }
    if (most->device->type == RONDO__SIMULATED &&
        memory.local_bytes > most->device->local_memory_bytes) {
        return RONDO_FAIL(RONDO_ERR_LIMIT,
                          "%s: kernel \"%s\" has %zu bytes of local memory; a work-group on %s is "
                          "limited to %" PRIu64 ", as on most GPUs",
                          call, kernel->name, memory.local_bytes, most->device->id,
                          most->device->local_memory_bytes);
    }
    const uint32_t items = rondo__items_that_fit(memory, most->group_items);
    most->limited_by_stack = items < most->group_items;
    most->group_items = items;
    return items > 0 ? RONDO_OK : refuse_memory(call, most->device, kernel, 0);
}

static rondo_status find_limits(const char *call, rondo_device *device, const rondo_kernel *kernel,
                                limits *out_most)
{
    *out_most = (limits){.device = device, .group_items = device->max_group_items};
    if (rondo__kernel_lacks_size(kernel)) {
        return RONDO_REFUSE(
            "%s: kernel \"%s\" has dynamic local memory, but no size for it; launch "
            "what rondo_kernel_with_local gives",
            call, kernel->name);
    }
    if (device->backend->loader) {
        const rondo__function *function;
        RONDO_TRY(rondo__function_load(call, device, kernel, &function));
        out_most->group_items = function->max_group_items;
        out_most->must_divide = !function->takes_range;
        if (device->type != RONDO__CPU) {
            return RONDO_OK;
        }
    } else if (!kernel->run) {
        return RONDO_FAIL(
            RONDO_ERR_UNSUPPORTED,
            "%s: kernel \"%s\" has no form for %s: it is a signature, or belongs to a "
            "module",
            call, kernel->name, device->id);
    }
    const rondo__kernel_memory memory = rondo__kernel_memory_of(kernel);
    return memory.local_bytes || memory.private_bytes ? limit_to_stack(call, kernel, out_most)
                                                      : RONDO_OK;
}

rondo_status rondo__kernel_prepare(const char *call, rondo_device *device,
                                   const rondo_kernel *kernel)
{
    limits most;
    RONDO_TRY(rondo__kernel_check(call, kernel));
    return find_limits(call, device, kernel, &most);
}

rondo_status rondo__request_args(rondo__request *request, const rondo_kernel *kernel,
                                 const rondo_args *args)
{
    RONDO_TRY(check_args(request->call, kernel, args));
    request->no_values.kernel = kernel;
    request->rest = args ? args : &request->no_values;
    request->rest_bytes = kernel->args_bytes;
    return RONDO_OK;
}

rondo_status rondo__request_kernel(rondo__request *request, rondo_device *device,
                                   const rondo_kernel *kernel, const rondo_range *range,
                                   const rondo_args *args)
{
    limits most;
    RONDO_TRY(rondo__request_args(request, kernel, args));
    /* It is the copy in the arguments that runs. */
    RONDO_TRY(find_limits(request->call, device, args ? args->kernel : kernel, &most));
    if (is_single_task(kernel, range)) {
        /* Copied whole, since the next copy of narrower stores would stall the processor. */
        static const rondo__work single_task = {.kernel = {{1, 1, 1}, {1, 1, 1}}};
        memcpy(&request->work, &single_task, sizeof single_task);
        return RONDO_OK;
    }
    return plan_range(request->call, &most, kernel, range, &request->work.kernel);
}

RONDO__FLATTEN rondo_status rondo_launch(rondo_queue *queue, const rondo_kernel *kernel,
                                         rondo_range range, const rondo_args *args,
                                         const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    rondo__request request = rondo__request_of(__func__, RONDO__KERNEL);
    RONDO_TRY(rondo__request_kernel(&request, queue->device, kernel, &range, args));
    return rondo__submit_kernel(queue, &request, options, out_event);
}

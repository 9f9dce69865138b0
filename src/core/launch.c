/* Checking a kernel launch. */
#include "core/device.h"
#include "core/queue.h"
#include "core/submit.h"

#include <string.h>

#define XYZ "%zu x %zu x %zu"
#define SPREAD(sizes) (sizes)[0], (sizes)[1], (sizes)[2]

static bool is_unset(const size_t group[3])
{
    return (group[0] | group[1] | group[2]) == 0;
}

bool rondo__kernel_is_copy(const rondo_kernel *a, const rondo_kernel *b)
{
    bool same = a->line == b->line && a->args_bytes == b->args_bytes &&
                a->param_count == b->param_count && strcmp(a->name, b->name) == 0 &&
                memcmp(a->group, b->group, sizeof a->group) == 0;
    for (uint32_t i = 0; same && i < a->param_count; i++) {
        const rondo_param *x = &a->params[i];
        const rondo_param *y = &b->params[i];
        same = x->offset == y->offset && x->bytes == y->bytes && x->access == y->access &&
               strcmp(x->name, y->name) == 0;
    }
    return same;
}

static rondo_status check_kernel(const char *call, const rondo_kernel *kernel,
                                 const rondo_args *args)
{
    if (!kernel) {
        return RONDO_REFUSE("%s: the kernel is NULL", call);
    }
    if (kernel->size < sizeof *kernel || !kernel->name || !kernel->run ||
        kernel->args_bytes < sizeof *args || kernel->args_bytes > RONDO_MAX_ARGS_BYTES) {
        return RONDO_REFUSE("%s: %p is not a kernel; define one with RONDO_KERNEL", call,
                            (const void *)kernel);
    }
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

/* Whether the product is at most `limit`, which a zero makes it. */
static bool fits(const size_t sizes[3], uint64_t limit)
{
    uint64_t product;
    if (__builtin_mul_overflow(sizes[0], sizes[1], &product) ||
        __builtin_mul_overflow(product, sizes[2], &product)) {
        return sizes[2] == 0;
    }
    return product <= limit;
}

static rondo_status check_group(const char *call, const rondo_kernel *kernel, const size_t items[3],
                                const size_t group[3], uint32_t max_items)
{
    if (!group[0] || !group[1] || !group[2] || !fits(group, max_items)) {
        return RONDO_REFUSE("%s: kernel \"%s\" cannot have work-groups of " XYZ
                            "; the device takes 1 to %u items in each",
                            call, kernel->name, SPREAD(group), max_items);
    }
    for (int d = 0; d < 3; d++) {
        if (kernel->group[d] && kernel->group[d] != group[d]) {
            return RONDO_REFUSE("%s: kernel \"%s\" is written for work-groups of " XYZ ", not " XYZ,
                                call, kernel->name, SPREAD(kernel->group), SPREAD(group));
        }
        if (items[d] % group[d] != 0) {
            return RONDO_REFUSE("%s: for kernel \"%s\", work-groups of " XYZ
                                " do not divide the range of " XYZ "; round the range up",
                                call, kernel->name, SPREAD(group), SPREAD(items));
        }
    }
    return RONDO_OK;
}

static rondo_status plan_range(const char *call, const rondo_device *device,
                               const rondo_kernel *kernel, const rondo_range *range,
                               rondo__kernel_work *out_work)
{
    if (!fits(range->items, RONDO_MAX_RANGE_ITEMS)) {
        return RONDO_FAIL(RONDO_ERR_LIMIT,
                          "%s: for kernel \"%s\", the range of " XYZ
                          " is past the limit of 2^48 items; was a size negative?",
                          call, kernel->name, SPREAD(range->items));
    }
    *out_work = (rondo__kernel_work){.items = {SPREAD(range->items)}};
    const size_t *group = is_unset(range->group) ? kernel->group : range->group;
    if (is_unset(group)) {
        device->backend->choose_group(device, out_work);
        return RONDO_OK;
    }
    RONDO_TRY(check_group(call, kernel, range->items, group, device->max_group_items));
    for (int d = 0; d < 3; d++) {
        out_work->group[d] = (uint16_t)group[d];
    }
    return RONDO_OK;
}

rondo_status rondo__request_args(rondo__request *request, const rondo_kernel *kernel,
                                 const rondo_args *args)
{
    RONDO_TRY(check_kernel(request->call, kernel, args));
    request->no_values.kernel = kernel;
    request->rest = args ? args : &request->no_values;
    request->rest_bytes = kernel->args_bytes;
    return RONDO_OK;
}

rondo_status rondo__request_kernel(rondo__request *request, const rondo_device *device,
                                   const rondo_kernel *kernel, const rondo_range *range,
                                   const rondo_args *args)
{
    RONDO_TRY(rondo__request_args(request, kernel, args));
    return plan_range(request->call, device, kernel, range, &request->work.kernel);
}

rondo_status rondo_launch(rondo_queue *queue, const rondo_kernel *kernel, rondo_range range,
                          const rondo_args *args, const rondo_options *options,
                          rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    rondo__request request = rondo__request_of(__func__, RONDO__KERNEL);
    RONDO_TRY(rondo__request_kernel(&request, queue->device, kernel, &range, args));
    return rondo__submit(queue, &request, options, out_event);
}

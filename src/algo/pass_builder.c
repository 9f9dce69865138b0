#include "algo/pass_builder.h"

#include "algo/check.h"
#include "algo/mismatch.h"
#include "algo/policy.h"
#include "base/least.h"
#include "core/device/device.h"
#include "core/queue/options.h"
#include "core/queue/queue.h"
#include "core/queue/submit.h"
#include "graph/queue_memory.h"

#include <rondo/command.h>
#include <rondo/event.h>
#include <rondo/exec.h>
#include <rondo/graph.h>

enum {
    SCRATCH_ALIGNMENT = 256, /* a GPU's widest transaction, and more */

    MOST_TILES_PER_SPAN = 1 << 19, /* so that a span's counts fit in 32 bits */
};

rondo_status rondo__pass_builder_open(rondo__pass_builder *out_builder, const char *call,
                                      const void *site, rondo_policy *policy,
                                      const rondo_options *options, rondo_event **out_event)
{
    if (out_event) {
        *out_event = NULL;
    }
    *out_builder = (rondo__pass_builder){.call = call, .site = site, .out_event = out_event};
    RONDO_TRY(rondo__refuse_noted_mismatch(call));
    RONDO_TRY(rondo__policy_use(call, policy, &out_builder->queue));
    if (options) {
        RONDO_TRY(rondo__options_read(call, options, &out_builder->options));
    }
    out_builder->options.size = sizeof *options;
    out_builder->device = out_builder->queue->device;
    out_builder->form =
        rondo__device_has_streams(out_builder->device) ? RONDO__TILED : RONDO__SERIAL;
    out_builder->looks_back = out_builder->device->groups_make_progress;
    return RONDO_OK;
}

rondo__spans rondo__pass_builder_spans(const rondo__pass_builder *builder, size_t count,
                                       rondo__tiling tiling)
{
    if (builder->form == RONDO__SERIAL) {
        return (rondo__spans){.count = count, .length = tiling.host_length};
    }
    const rondo_device *device = builder->device;
    const size_t per_unit =
        device->type == RONDO__GPU ? tiling.gpu_spans_per_unit : RONDO__CPU_SPANS_PER_UNIT;
    const size_t most = per_unit * (device->compute_units ? device->compute_units : 1);
    const size_t tiles = count ? (count - 1) / tiling.tile_length / most + 1 : 1;
    return (rondo__spans){.count = count,
                          .length = tiling.tile_length * rondo__least(tiles, MOST_TILES_PER_SPAN)};
}

rondo__spans rondo__pass_builder_map_spans(const rondo__pass_builder *builder, size_t count)
{
    if (builder->form == RONDO__SERIAL) {
        return (rondo__spans){.count = count, .length = rondo__fold_tiling(8).host_length};
    }
    const bool takes_runs = count / RONDO__MAP_RUNS_FROM >= builder->device->compute_units;
    return (rondo__spans){.count = count,
                          .length = (size_t)RONDO__GROUP * (takes_runs ? RONDO__MAP_RUN(1) : 1)};
}

size_t rondo__map_launch_count(const rondo_kernel *kernel, rondo__spans spans)
{
    return kernel->group[0] ? rondo__span_count(spans) : spans.count;
}

void *rondo__pass_builder_scratch(rondo__pass_builder *builder, size_t bytes)
{
    void *part = builder->sizing || bytes == 0 ? NULL : builder->scratch + builder->scratch_bytes;
    builder->scratch_bytes +=
        (bytes + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
    builder->uses_scratch = true;
    return part;
}

void *rondo__pass_builder_result(rondo__pass_builder *builder, void *result, size_t bytes)
{
    if (rondo__kernels_reach(builder->device, result)) {
        return result;
    }
    builder->staged.to = result;
    builder->staged.from = rondo__pass_builder_scratch(builder, bytes);
    builder->staged.bytes = bytes;
    return builder->staged.from;
}

static rondo__request request_of(const rondo__pass_builder *builder, rondo__kind kind)
{
    return (rondo__request){.call = builder->call, .kind = kind, .site = builder->site};
}

/* Commands are chained by their events, on an in-order queue too. So if another thread begins or
 * ends a recording meanwhile, the next command is refused, and none runs on a graph's memory. */
static rondo_options next_options(rondo__pass_builder *builder, bool is_last)
{
    rondo_options options = builder->options;
    if (builder->previous) {
        options.after = &builder->previous;
        options.after_count = 1;
    }
    if (!is_last) {
        options.cleanup = NULL;
        options.cleanup_data = NULL;
    }
    return options;
}

static void follow(rondo__pass_builder *builder, rondo_status status, rondo_event *event)
{
    builder->status = status;
    if (status == RONDO_OK) {
        rondo_event_release(builder->previous);
        builder->previous = event;
    }
}

/* Counts a pass during sizing. Returns whether to submit the pass now. */
static bool count_pass(rondo__pass_builder *builder, bool has_work)
{
    if (builder->sizing) {
        builder->pass_count++;
        builder->nonempty_passes += has_work;
    }
    return !builder->sizing && builder->status == RONDO_OK &&
           (has_work || builder->keeps_empty_passes);
}

static void submit_pass(rondo__pass_builder *builder, const rondo__request *request)
{
    const bool is_last = --builder->passes_left == 0;
    const rondo_options options = next_options(builder, is_last);
    const bool wants_event = !is_last || builder->out_event || builder->scratch;
    rondo_event *event = NULL;
    const rondo_status status =
        rondo__submit(builder->queue, request, &options, wants_event ? &event : NULL);
    follow(builder, status, event);
}

void rondo__pass_builder_zero(rondo__pass_builder *builder, void *to, size_t bytes)
{
    static const uint32_t zero;
    rondo__request request = request_of(builder, RONDO__FILL);
    if (count_pass(builder, bytes > 0) &&
        (builder->status = rondo__request_fill(&request, builder->device, to, &zero, sizeof zero,
                                               bytes / sizeof zero)) == RONDO_OK) {
        submit_pass(builder, &request);
    }
}

static void copy_staged_result(rondo__pass_builder *builder)
{
    rondo__request request = request_of(builder, RONDO__COPY);
    if (builder->staged.to && count_pass(builder, true) &&
        (builder->status = rondo__request_copy(&request, builder->device, builder->staged.to,
                                               builder->staged.from, builder->staged.bytes)) ==
            RONDO_OK) {
        submit_pass(builder, &request);
    }
}

void rondo__pass_builder_launch(rondo__pass_builder *builder, size_t count, const rondo_args *args)
{
    if (builder->status != RONDO_OK) {
        return;
    }
    const rondo_kernel *kernel = args->kernel;
    const rondo_range range = RONDO_RANGE(count * (kernel->group[0] ? kernel->group[0] : 1));
    rondo__request request = request_of(builder, RONDO__KERNEL);
    builder->status = rondo__request_kernel(&request, builder->device, kernel, &range, args);
    if (count_pass(builder, count > 0)) {
        submit_pass(builder, &request);
    }
}

void rondo__pass_builder_launch_described(rondo__pass_builder *builder, size_t count,
                                          const rondo_kernel *kernel, const void *const values[],
                                          const rondo_args *users_args)
{
    union {
        rondo_args head;
        _Alignas(RONDO_MAX_ARGS_ALIGNMENT) char bytes[RONDO_MAX_ARGS_BYTES];
    } args;
    if (users_args) {
        memcpy(args.bytes, users_args, kernel->args_bytes);
    } else {
        memset(args.bytes, 0, kernel->args_bytes);
    }
    args.head.kernel = kernel;
    for (size_t i = 0; values[i]; i++) {
        memcpy(args.bytes + kernel->params[i].offset, values[i], kernel->params[i].bytes);
    }
    rondo__pass_builder_launch(builder, count, &args.head);
}

static void run_pass_list(rondo__pass_builder *builder, rondo__pass_list *pass_list,
                          const void *job)
{
    builder->passes_left =
        builder->keeps_empty_passes ? builder->pass_count : builder->nonempty_passes;
    builder->scratch_bytes = 0;
    pass_list(builder, job);
    copy_staged_result(builder);
}

/* Records the passes into `graph`, and finalizes it. */
static rondo_status build_executable(const rondo__pass_builder *builder,
                                     rondo__pass_list *pass_list, const void *job,
                                     rondo_graph *graph, rondo_exec **out_exec)
{
    rondo__pass_builder inner = *builder;
    inner.options = (rondo_options){.size = sizeof(rondo_options),
                                    .label = builder->options.label,
                                    .regions = builder->options.regions,
                                    .region_count = builder->options.region_count};
    inner.previous = NULL;
    inner.keeps_empty_passes = true;
    RONDO_TRY(rondo_graph_builder(graph, &inner.queue));
    run_pass_list(&inner, pass_list, job);
    rondo_event_release(inner.previous);
    rondo_queue_release(inner.queue);
    RONDO_TRY(inner.status);
    return rondo_graph_finalize(graph, 0, out_exec);
}

/* Prefixes the message of a failed inner call with the name of the algorithm that made the call. */
static rondo_status add_error_context(const rondo__pass_builder *builder, rondo_status status,
                                      const char *action)
{
    return status == RONDO_OK ? RONDO_OK
                              : RONDO_FAIL(status, "%s: could not %s: %s", builder->call, action,
                                           rondo_last_error());
}

static void submit_as_executable(rondo__pass_builder *builder, rondo__pass_list *pass_list,
                                 const void *job)
{
    rondo_graph *graph;
    rondo_exec *exec = NULL;
    rondo_event *event = NULL;
    rondo_status status = rondo_graph_create(builder->device, &graph);
    if (status == RONDO_OK) {
        status = build_executable(builder, pass_list, job, graph, &exec);
    }
    if (status == RONDO_OK) {
        rondo_options options = next_options(builder, true);
        options.region_count = 0; /* the passes have them */
        status = rondo_exec_launch(builder->queue, exec, &options, &event);
    }
    rondo_exec_release(exec);
    rondo_graph_release(graph);
    follow(builder, add_error_context(builder, status, "submit its steps"), event);
}

/* Whether the algorithm might be recorded. False means that its next command would have been live
 * at some instant of the call. */
static bool may_record(const rondo__pass_builder *builder)
{
    for (size_t i = 0; i < builder->options.after_count; i++) {
        if (builder->options.after[i] && rondo__is_node(builder->options.after[i])) {
            return true;
        }
    }
    return rondo__queue_needs_lock(builder->queue);
}

/* Allocates the scratch memory. The resulting event also shows whether the algorithm is being
 * recorded. */
static rondo_status allocate_scratch(rondo__pass_builder *builder, rondo__scratch *out_scratch)
{
    rondo_options options = next_options(builder, false);
    options.label = NULL;
    options.region_count = 0;
    const rondo_status status = rondo__scratch_allocate(builder->queue, builder->scratch_bytes,
                                                        &options, out_scratch, &builder->previous);
    builder->scratch = out_scratch->pointer;
    return add_error_context(builder, status, "get its scratch memory");
}

rondo_status rondo__pass_builder_run(rondo__pass_builder *builder, rondo__pass_list *pass_list,
                                     const void *job)
{
    builder->sizing = true;
    run_pass_list(builder, pass_list, job);
    builder->sizing = false;
    RONDO_TRY(builder->status);

    const bool is_chain = builder->pass_count > 1 || builder->uses_scratch;
    const bool allocates = builder->scratch_bytes > 0 || (is_chain && may_record(builder));
    rondo__scratch scratch;
    if (allocates) {
        RONDO_TRY(allocate_scratch(builder, &scratch));
    }
    const bool is_recorded = allocates && rondo__is_node(builder->previous);
    if (is_recorded ||
        (builder->nonempty_passes > 1 && builder->queue->flags & RONDO_QUEUE_PROFILING)) {
        submit_as_executable(builder, pass_list, job);
    } else {
        /* With no work at all, the empty passes still carry the dependencies. */
        builder->keeps_empty_passes = builder->nonempty_passes == 0;
        run_pass_list(builder, pass_list, job);
    }
    if (allocates) {
        rondo__scratch_free(builder->queue, &scratch, builder->previous);
    }
    if (builder->status == RONDO_OK && builder->out_event) {
        *builder->out_event = builder->previous;
    } else {
        rondo_event_release(builder->previous);
    }
    return builder->status;
}

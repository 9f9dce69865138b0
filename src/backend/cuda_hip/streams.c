/* The stream layer's driver table for CUDA and HIP: streams, native events, and enqueueing work. */
#include "backend/cuda_hip/gpu.h"

#include <string.h>

enum { MAX_PITCH_BYTES = INT32_MAX }; /* that either vendor's copy takes */

enum { POLL_NS = 50000 };

/* The handle for Rondo's own calls. To the driver, NULL is the legacy stream too, and many of HIP's
 * calls dereference the legacy stream's other handle. Users get back the handle that they gave. */
static void *for_driver(void *stream)
{
    return (uintptr_t)stream == RONDO__GPU_LEGACY_STREAM ? NULL : stream;
}

static rondo_status create_stream(rondo_device *device, uint32_t flags, void **out_stream)
{
    rondo__gpu_scope scope;
    RONDO_TRY(rondo__gpu_enter(device, &scope));
    const rondo__gpu_calls *calls = scope.gpu->calls;
    int lowest;
    int highest;
    int error = calls->priority_range(&lowest, &highest);
    if (!error) {
        const int priority = flags & RONDO_QUEUE_HIGH_PRIORITY  ? highest
                             : flags & RONDO_QUEUE_LOW_PRIORITY ? lowest
                                                                : 0;
        error = calls->stream_create(out_stream, RONDO__GPU_NON_BLOCKING, priority);
    }
    return rondo__gpu_leave(scope, rondo__gpu_check(scope.gpu, error));
}

static rondo_status check_stream(rondo_device *device, const rondo__stream_descriptor *descriptor)
{
    if ((uintptr_t)descriptor->native == RONDO__GPU_PER_THREAD_STREAM) {
        return RONDO_REFUSE("the per-thread stream is another one on each of Rondo's threads");
    }
    rondo__gpu_scope scope;
    RONDO_TRY(rondo__gpu_enter(device, &scope));
    return rondo__gpu_leave(
        scope, scope.gpu->vendor->check_stream(scope.gpu, for_driver(descriptor->native)));
}

static rondo_status create_event(rondo_device *device, bool timed, void **out_event)
{
    RONDO__GPU_RETURN(device, event_create(out_event, timed ? 0 : RONDO__GPU_UNTIMED));
}

void rondo__gpu_launch_of(const rondo__gpu *gpu, const rondo__work *work,
                          rondo__gpu_launch *out_launch)
{
    const rondo_args *args = rondo__work_rest(work);
    const rondo__function *function = rondo__function_of(&gpu->base.device, args->kernel);
    void **value = out_launch->values;
    out_launch->function = function;
    uint64_t groups = 1;
    uint64_t items = 1;
    for (int d = 0; d < 3; d++) {
        groups *= out_launch->groups[d] = (unsigned)rondo__work_groups(work, d);
        items *= out_launch->group[d] = work->kernel.group[d];
    }
    out_launch->may_start_early =
        groups <= function->max_early_groups && groups * items <= function->max_early_items;
    if (function->takes_range) {
        *value++ = (void *)work->kernel.items;
    }
    for (uint32_t i = 0; i < args->kernel->param_count; i++) {
        *value++ = (char *)args + args->kernel->params[i].offset;
    }
}

int rondo__gpu_launch_kernel(const rondo__gpu *gpu, rondo__gpu_launch *launch, void *stream)
{
    if (launch->may_start_early) {
        return gpu->vendor->launch_early(launch, stream);
    }
    return gpu->calls->launch(launch->function->native, launch->groups[0], launch->groups[1],
                              launch->groups[2], launch->group[0], launch->group[1],
                              launch->group[2], launch->function->local_bytes, stream,
                              launch->values, NULL);
}

static int launch(const rondo__gpu *gpu, void *stream, const rondo__work *work)
{
    rondo__gpu_launch kernel;
    rondo__gpu_launch_of(gpu, work, &kernel);
    return rondo__gpu_launch_kernel(gpu, &kernel, stream);
}

static rondo_status copy(rondo__gpu *gpu, void *stream, const rondo__work *work)
{
    if (work->copy.is_prefetch) {
        return rondo__gpu_check(
            gpu, gpu->calls->prefetch(work->copy.to, work->copy.bytes, gpu->ordinal, stream));
    }
    if (!work->copy.is_box) {
        return rondo__gpu_check(
            gpu, gpu->vendor->copy(work->copy.to, work->copy.from, work->copy.bytes, stream));
    }
    const rondo__box *box = rondo__work_rest(work);
    if (box->to.row_bytes > MAX_PITCH_BYTES || box->from.row_bytes > MAX_PITCH_BYTES) {
        return rondo__compose_box(&gpu->base.device, stream, work);
    }
    return rondo__gpu_check(gpu, gpu->vendor->copy_box(&work->copy, box, stream));
}

static rondo_status fill(rondo__gpu *gpu, void *stream, const rondo__work *work)
{
    const rondo__fill_work *words = &work->fill;
    uint32_t word = 0; /* both vendors' GPUs and hosts are little-endian */
    if (!rondo__fill_is_simple(words, sizeof word)) {
        return rondo__compose_fill(&gpu->base.device, stream, work);
    }
    memcpy(&word, rondo__work_rest(work), words->pattern_bytes);
    switch (words->pattern_bytes) {
    case 1:
        return rondo__gpu_check(gpu,
                                gpu->calls->fill_8(words->to, (uint8_t)word, words->count, stream));
    case 2:
        return rondo__gpu_check(
            gpu, gpu->calls->fill_16(words->to, (uint16_t)word, words->count, stream));
    default:
        return rondo__gpu_check(gpu, gpu->calls->fill_32(words->to, word, words->count, stream));
    }
}

static rondo_status enqueue(rondo_device *device, void *stream, rondo__kind kind,
                            const rondo__work *work)
{
    rondo__gpu_scope scope;
    RONDO_TRY(rondo__gpu_enter(device, &scope));
    switch (kind) {
    case RONDO__KERNEL:
        return rondo__gpu_leave(
            scope, rondo__gpu_check(scope.gpu, launch(scope.gpu, for_driver(stream), work)));
    case RONDO__COPY:
        return rondo__gpu_leave(scope, copy(scope.gpu, for_driver(stream), work));
    case RONDO__FILL:
        return rondo__gpu_leave(scope, fill(scope.gpu, for_driver(stream), work));
    default:
        return rondo__gpu_leave(scope, rondo__native_call(work, stream));
    }
}

static rondo_status record(rondo_device *device, void *stream, void *event)
{
    RONDO__GPU_RETURN(device, event_record(event, for_driver(stream)));
}

static rondo_status wait(rondo_device *device, void *stream, void *event)
{
    RONDO__GPU_RETURN(device, stream_wait(for_driver(stream), event, 0));
}

static int query_event(const rondo__gpu_calls *calls, void *event)
{
    return calls->event_query(event);
}

static int poll_event(const rondo__gpu_calls *calls, void *event)
{
    int error;
    while ((error = calls->event_query(event)) == RONDO__GPU_NOT_READY) {
        rondo__sleep_for(POLL_NS);
    }
    return error;
}

/* Before version 6.1, HIP refuses this wait and the next during any capture in the global mode,
 * even on a thread in the relaxed mode. It still answers queries. Waiting for the capture to end
 * would be a deadlock if the capturing thread is waiting for Rondo. */
int rondo__gpu_wait_for_event(const rondo__gpu_calls *calls, void *event)
{
    const int error = calls->event_finish(event);
    return error == RONDO__GPU_REFUSED_IN_CAPTURE ? poll_event(calls, event) : error;
}

static int wait_for_stream(const rondo__gpu_calls *calls, void *stream)
{
    int error = calls->stream_finish(stream);
    if (error != RONDO__GPU_REFUSED_IN_CAPTURE) {
        return error;
    }
    void *end;
    error = calls->event_create(&end, RONDO__GPU_UNTIMED);
    if (!error) {
        error = calls->event_record(end, stream);
        error = error ? error : poll_event(calls, end);
        calls->event_destroy(end);
    }
    return error;
}

static rondo_status observe(rondo_device *device,
                            int (*call)(const rondo__gpu_calls *calls, void *object), void *object)
{
    rondo__gpu_scope scope;
    RONDO_TRY(rondo__gpu_enter(device, &scope));
    const int error = call(scope.gpu->calls, object);
    return rondo__gpu_leave(scope, error == RONDO__GPU_NOT_READY
                                       ? RONDO_NOT_READY
                                       : rondo__gpu_check_alive(scope.gpu, error));
}

static rondo_status query(rondo_device *device, void *event)
{
    return observe(device, query_event, event);
}

static rondo_status finish_event(rondo_device *device, void *event)
{
    return observe(device, rondo__gpu_wait_for_event, event);
}

static rondo_status finish_stream(rondo_device *device, void *stream)
{
    return observe(device, wait_for_stream, for_driver(stream));
}

const rondo__driver rondo__gpu_driver = {
    .create_stream = create_stream,
    .create_event = create_event,
    .enqueue = enqueue,
    .record = record,
    .wait = wait,
    .query = query,
    .finish_event = finish_event,
    .finish_stream = finish_stream,
    .event_time_ns = rondo__gpu_event_time_ns,
    .check_stream = check_stream,
    .create_graph = rondo__gpu_create_graph,
    .update_graph = rondo__gpu_update_graph,
    .launch_graph = rondo__gpu_launch_graph,
    .destroy_graph = rondo__gpu_destroy_graph,
    .upload_graph = rondo__gpu_upload_graph,
};

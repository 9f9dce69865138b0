/* The stream layer's driver table for OpenCL: command queues, and enqueueing work on them. */
#include "backend/spirv/opencl/opencl.h"

enum { MAX_PATTERN_BYTES = 64 }; /* that every device takes */

static rondo_status create_stream(rondo_device *device, uint32_t flags, void **out_stream)
{
    rondo__cl_device *self = rondo__cl_of(device);
    cl_queue_properties properties[5] = {
        CL_QUEUE_PROPERTIES, flags & RONDO_QUEUE_PROFILING ? CL_QUEUE_PROFILING_ENABLE : 0};
    if (self->has_priorities && flags & (RONDO_QUEUE_HIGH_PRIORITY | RONDO_QUEUE_LOW_PRIORITY)) {
        properties[2] = CL_QUEUE_PRIORITY_KHR;
        properties[3] = flags & RONDO_QUEUE_HIGH_PRIORITY ? CL_QUEUE_PRIORITY_HIGH_KHR
                                                          : CL_QUEUE_PRIORITY_LOW_KHR;
    }
    int32_t error;
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    cl_command_queue queue = rondo__cl.clCreateCommandQueueWithProperties(
        self->context, self->native, properties, &error);
    RONDO_TRY(rondo__cl_check(error));
    const rondo_status status = rondo__cl_track_queue(self, queue, NULL);
    rondo__cl.clReleaseCommandQueue(queue);
    *out_stream = status == RONDO_OK ? queue : NULL;
    return status;
}

static rondo_status wrap_stream(rondo_device *device, void *handle, void **stream)
{
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    RONDO_TRY(rondo__cl_track_queue(rondo__cl_of(device), handle, *stream));
    *stream = handle;
    return RONDO_OK;
}

static rondo_status check_stream(rondo_device *device, const rondo__stream_descriptor *descriptor)
{
    cl_command_queue stream = descriptor->native;
    cl_context context = NULL;
    uint64_t properties = 0;
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    if (!stream) {
        return RONDO_REFUSE("the command queue is NULL, and OpenCL has no default one");
    }
    RONDO_TRY(rondo__cl_check(
        rondo__cl.clGetCommandQueueInfo(stream, CL_QUEUE_CONTEXT, sizeof context, &context, NULL)));
    RONDO_TRY(rondo__cl_check(rondo__cl.clGetCommandQueueInfo(
        stream, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL)));
    if (context != rondo__cl_of(device)->context) {
        return RONDO_REFUSE("the command queue is of another context; create it in the one that "
                            "rondo_device_native gives");
    }
    if (descriptor->flags & RONDO_QUEUE_PROFILING && !(properties & CL_QUEUE_PROFILING_ENABLE)) {
        return RONDO_REFUSE("the command queue keeps no times; create it with "
                            "CL_QUEUE_PROFILING_ENABLE");
    }
    return properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
               ? RONDO_REFUSE("the command queue is out-of-order; adopt an in-order one")
               : RONDO_OK;
}

static int set_argument(const rondo_device *device, void *kernel, uint32_t index, size_t bytes,
                        const void *value, bool is_pointer)
{
    const rondo__cl_device *self = rondo__cl_of(device);
    const void *pointer = is_pointer && value ? *(void *const *)value : NULL;
    if (is_pointer && self->has_usm) {
        return self->usm.clSetKernelArgMemPointerINTEL(kernel, index, pointer);
    }
    return pointer ? rondo__cl.clSetKernelArgSVMPointer(kernel, index, pointer)
                   : rondo__cl.clSetKernelArg(kernel, index, bytes, value);
}

/* NVIDIA's driver takes the null pointer only as a null buffer, and only for a parameter that has
 * never had an SVM pointer. Otherwise the launch fails, or gets the pointer from before. */
static int32_t allow_nulls(rondo__entry *entry, const rondo_args *args)
{
    uint32_t nulls = 0;
    for (uint32_t i = 0; i < args->kernel->param_count; i++) {
        const rondo_param *param = &args->kernel->params[i];
        const void *const *value = (const void *)((const char *)args + param->offset);
        nulls |= (uint32_t)(param->access != RONDO_ACCESS_VALUE && !*value) << i;
    }
    const int32_t error = nulls & entry->pointed ? rondo__cl_renew(entry) : 0;
    entry->pointed |= ~nulls;
    return error;
}

static int32_t launch(const rondo_device *device, cl_command_queue queue, const rondo__work *work)
{
    size_t items[3];
    size_t group[3];
    for (int d = 0; d < 3; d++) {
        group[d] = work->kernel.group[d];
        items[d] = rondo__work_groups(work, d) * group[d];
    }
    const rondo__function *function = rondo__work_function(device, work);
    rondo__entry *entry = function->native;
    RONDO_LOCK(&entry->lock);
    int32_t error = rondo__cl_of(device)->has_usm ? 0 : allow_nulls(entry, rondo__work_rest(work));
    error = error ? error : rondo__arguments_set(function, work, set_argument);
    if (!error) {
        error = rondo__cl.clEnqueueNDRangeKernel(queue, entry->native, 3, NULL, items, group, 0,
                                                 NULL, NULL);
    }
    RONDO_UNLOCK(&entry->lock);
    return error;
}

static int32_t copy(const rondo__cl_device *self, cl_command_queue queue, const rondo__work *work)
{
    return (self->has_usm ? self->usm.clEnqueueMemcpyINTEL : rondo__cl.clEnqueueSVMMemcpy)(
        queue, false, work->copy.to, work->copy.from, work->copy.bytes, 0, NULL, NULL);
}

static int32_t fill(const rondo__cl_device *self, cl_command_queue queue, const rondo__work *work)
{
    const size_t pattern_bytes = work->fill.pattern_bytes;
    return (self->has_usm ? self->usm.clEnqueueMemFillINTEL : rondo__cl.clEnqueueSVMMemFill)(
        queue, work->fill.to, rondo__work_rest(work), pattern_bytes,
        pattern_bytes * work->fill.count, 0, NULL, NULL);
}

static rondo_status add_work(rondo_device *device, void *stream, rondo__kind kind,
                             const rondo__work *work)
{
    switch (kind) {
    case RONDO__KERNEL:
        return rondo__cl_check(launch(device, stream, work));
    case RONDO__COPY:
        return work->copy.is_box ? rondo__compose_box(device, stream, work)
                                 : rondo__cl_check(copy(rondo__cl_of(device), stream, work));
    case RONDO__FILL:
        return rondo__fill_is_simple(&work->fill, MAX_PATTERN_BYTES)
                   ? rondo__cl_check(fill(rondo__cl_of(device), stream, work))
                   : rondo__compose_fill(device, stream, work);
    default:
        return rondo__native_call(work, stream);
    }
}

/* Nothing is flushed here: the layer soon records an event, or finishes the stream. */
static rondo_status enqueue(rondo_device *device, void *stream, rondo__kind kind,
                            const rondo__work *work)
{
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    RONDO_TRY(add_work(device, stream, kind, work));
    return rondo__cl_check_not_lost(rondo__cl_of(device));
}

const rondo__driver rondo__cl_driver = {
    .create_stream = create_stream,
    .create_event = rondo__cl_create_event,
    .enqueue = enqueue,
    .record = rondo__cl_record,
    .wait = rondo__cl_wait,
    .query = rondo__cl_query,
    .finish_event = rondo__cl_finish_event,
    .finish_stream = rondo__cl_finish_stream,
    .event_time_ns = rondo__cl_event_time_ns,
    .check_stream = check_stream,
    .wrap_stream = wrap_stream,
};

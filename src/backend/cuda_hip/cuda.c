/* CUDA, through the driver API. Each device uses its primary context, so that pointers and streams
 * are those of the CUDA runtime too. */
#include "backend/cuda_hip/cuda_driver.h"

#include <stdio.h>
#include <stdlib.h>

struct rondo__cuda_calls rondo__cuda;

/* On an H200, a launch takes 3.5 microseconds of the host's time and a wait 6 more. A graph of 3
 * kernels beats their launches, and one of 64 saves only 3% more than one of 32. Building takes 0.3
 * ms. */
static const rondo__batching batching = {.least = 3,
                                         .most = 32,
                                         .streak = 4,
                                         .gap_ns = 4000,
                                         .hold_ns = 40000,
                                         .linger_ns = 2000000,
                                         .misses_per_build = 8,
                                         .build_ns = 1000000};

static const char *describe(int error)
{
    const char *text = NULL;
    return rondo__cuda.describe(error, &text) == 0 ? text : "an unknown error";
}

/* Puts first the newest NVRTC that suits both the driver and the device. A driver loads no code
 * from a later major version. NVRTC 13 starts at sm_75, and NVRTC 12 at sm_50. */
static const char *const *compilers_for(int driver_version, int architecture)
{
#define UNVERSIONED "libnvrtc.so", "/usr/local/cuda/lib64/libnvrtc.so", NULL
    static const char *const compilers[][6] = {
        {"libnvrtc.so.11.2", "libnvrtc.so.12", "libnvrtc.so.13", UNVERSIONED},
        {"libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so.13", UNVERSIONED},
        {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", UNVERSIONED},
    };
    const bool suits_12 = driver_version >= 12000 && architecture >= 50;
    const bool suits_13 = driver_version >= 13000 && architecture >= 75;
    return compilers[suits_12 + suits_13];
}

enum { NVIDIA_PCI_ID = 0x10DE };

static int identify(rondo__gpu *gpu)
{
    static const int attributes[] = {RONDO__CUDA_MAJOR, RONDO__CUDA_MINOR,
                                     RONDO__CUDA_MOST_LOCAL_BYTES};
    int values[3] = {0};
    int version = 0;
    int error = rondo__cuda.version(&version);
    for (size_t i = 0; !error && i < 3; i++) {
        error = gpu->calls->device_attribute(&values[i], attributes[i], gpu->ordinal);
    }
    snprintf(gpu->target, sizeof gpu->target, "sm_%d%d", values[0], values[1]);
    snprintf(gpu->target_option, sizeof gpu->target_option, "--gpu-architecture=%s", gpu->target);
    gpu->compiler_libraries = compilers_for(version, 10 * values[0] + values[1]);
    gpu->most_local_bytes = (uint32_t)values[2];
    snprintf(gpu->base.device.version, sizeof gpu->base.device.version, "%d.%d", values[0],
             values[1]);
    gpu->base.device.vendor_id = NVIDIA_PCI_ID;
    gpu->base.device.has_native_graphs = true;
    gpu->base.device.groups_make_progress = true;
    gpu->base.device.has_native_conditionals = version >= 12040; /* which nests them */
    gpu->base.batching = &batching;
    gpu->overlaps_kernels =
        values[0] >= 9 && version >= 12030; /* which can capture such a launch */
    int has_pools = 0;
    if (rondo__cuda.free_in_stream) { /* older drivers do not know the attribute */
        gpu->calls->device_attribute(&has_pools, RONDO__CUDA_HAS_MEMORY_POOLS, gpu->ordinal);
    }
    gpu->base.device.can_free_without_waiting = has_pools;
    return error;
}

static bool is_fatal(int error)
{
    return error == RONDO__CUDA_LINK_FAULT || error == RONDO__CUDA_CONTAINED_FAULT ||
           error == RONDO__CUDA_TENSOR_FAULT || error == RONDO__CUDA_CLIENT_TERMINATED ||
           error == RONDO__CUDA_EXTERNAL_FAULT;
}

static int open_context(rondo__gpu *gpu)
{
    return rondo__cuda.retain_context(&gpu->context, gpu->ordinal);
}

static int enter(const rondo__gpu *gpu, rondo__gpu_thread_state *out_before)
{
    const int error = rondo__cuda.get_context(&out_before->context);
    return error || out_before->context == gpu->context ? error
                                                        : rondo__cuda.set_context(gpu->context);
}

/* A thread that had no context keeps device 0's, which the CUDA runtime would give it too. That
 * spares each later call two switches. */
static void leave(const rondo__gpu *gpu, rondo__gpu_thread_state before)
{
    if (before.context != gpu->context && (before.context || gpu->ordinal != 0)) {
        rondo__cuda.set_context(before.context);
    }
}

static int enable_peer(const rondo__gpu *peer)
{
    return rondo__cuda.enable_peer(peer->context, 0);
}

static rondo_status create_free_stream(void *data)
{
    rondo__gpu *gpu = data;
    return gpu->calls->stream_create(&gpu->free_stream, RONDO__GPU_NON_BLOCKING, 0)
               ? RONDO_ERR_NO_MEMORY
               : RONDO_OK;
}

/* cuMemFreeAsync also takes plain allocations, and gives them back at its stream's next wait. That
 * stream has no other work, so the wait is short: 0.6 ms for 512 MiB on an H200. */
static void deallocate_without_waiting(rondo_device *device, void *pointer)
{
    rondo__gpu_scope scope;
    if (rondo__gpu_enter(device, &scope) != RONDO_OK) {
        return;
    }
    rondo__gpu *gpu = scope.gpu;
    if (rondo__once_run(&gpu->has_free_stream, create_free_stream, gpu) == RONDO_OK &&
        rondo__cuda.free_in_stream(pointer, gpu->free_stream) == 0) {
        gpu->calls->stream_finish(gpu->free_stream);
    } else {
        gpu->calls->free_device(pointer);
    }
    rondo__gpu_leave(scope, RONDO_OK);
}

static rondo_status check_stream(const rondo__gpu *gpu, void *stream)
{
    void *context;
    RONDO_TRY(rondo__gpu_check(gpu, rondo__cuda.stream_context(stream, &context)));
    return context == gpu->context
               ? RONDO_OK
               : RONDO_REFUSE("the stream is not of the device's primary context");
}

static int copy(void *to, const void *from, size_t bytes, void *stream)
{
    return rondo__cuda.copy(to, from, bytes, stream);
}

static rondo__cuda_side side_of(const void *pointer, rondo_pitch pitch, size_t slice,
                                size_t least_rows)
{
    const size_t rows = pitch.slice_bytes / pitch.row_bytes;
    return (rondo__cuda_side){.memory_type = RONDO__CUDA_ANY_MEMORY,
                              .pointer = (const char *)pointer + slice * pitch.slice_bytes,
                              .row_bytes = pitch.row_bytes,
                              .slice_rows = rows > least_rows ? rows : least_rows};
}

/* One call takes all slices if they are whole numbers of rows apart. */
static int copy_box(const rondo__copy_work *work, const rondo__box *box, void *stream)
{
    const bool regular = box->to.slice_bytes % box->to.row_bytes == 0 &&
                         box->from.slice_bytes % box->from.row_bytes == 0;
    const size_t step = regular ? box->slices : 1;
    int error = 0;
    for (size_t slice = 0; !error && slice < box->slices; slice += step) {
        const rondo__cuda_box part = {side_of(work->from, box->from, slice, box->rows),
                                      side_of(work->to, box->to, slice, box->rows), work->bytes,
                                      box->rows, step};
        error = rondo__cuda.copy_box(&part, stream);
    }
    return error;
}

static rondo_status load(const rondo__gpu *gpu, const rondo__image *image, char *log,
                         size_t log_bytes, void **out_module)
{
    if (image->format == RONDO__AMD_OBJECT || image->format == RONDO__SPIRV) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "CUDA takes PTX, cubins, fat binaries and source");
    }
    int options[] = {RONDO__CUDA_LOG, RONDO__CUDA_LOG_BYTES};
    void *values[] = {log, (void *)log_bytes};
    char *ptx = image->format == RONDO__PTX && gpu->overlaps_kernels
                    ? rondo__cuda_ptx_with_overlap((const char *)image->data)
                    : NULL;
    const int error =
        rondo__cuda.load(out_module, ptx ? ptx : (const char *)image->data, 2, options, values);
    free(ptx);
    const rondo_status status = rondo__gpu_check_load(gpu, error);
    return error == RONDO__GPU_NO_BINARY || error == RONDO__CUDA_PTX_TOO_NEW ? RONDO_ERR_UNSUPPORTED
                                                                             : status;
}

static rondo_status check_parameters(const rondo__function *function)
{
    const rondo_kernel *signature = function->signature;
    const size_t first = function->takes_range;
    for (uint32_t i = 0; i <= signature->param_count; i++) {
        size_t offset;
        size_t bytes = 0;
        const bool exists =
            rondo__cuda.parameter(function->native, first + i, &offset, &bytes) == 0;
        if (exists != (i < signature->param_count)) {
            return RONDO_REFUSE("the kernel has %s parameters than the %u of its signature",
                                exists ? "more" : "fewer", signature->param_count);
        }
        if (exists && bytes != signature->params[i].bytes) {
            return RONDO_REFUSE(
                "parameter \"%s\" has %zu bytes in the kernel, but %u in its signature",
                signature->params[i].name, bytes, signature->params[i].bytes);
        }
    }
    return RONDO_OK;
}

static rondo_status prepare_function(const rondo__gpu *gpu, void *module, int static_bytes,
                                     rondo__function *function)
{
    if (function->local_bytes > 0) { /* the most, as other kernels may share the function */
        RONDO_TRY(rondo__gpu_check(gpu, rondo__cuda.set_function_attribute(
                                            function->native, RONDO__CUDA_DYNAMIC_LOCAL_BYTES,
                                            (int)gpu->most_local_bytes - static_bytes)));
    }
    RONDO_TRY(rondo__cuda_find_overlap(gpu, module, static_bytes, function));
    return rondo__cuda.parameter ? check_parameters(function) : RONDO_OK;
}

static int set_kernel_node(void *exec, void *node, rondo__gpu_launch *launch)
{
    const rondo__cuda_kernel_node values = {
        launch->function->native,
        {launch->groups[0], launch->groups[1], launch->groups[2]},
        {launch->group[0], launch->group[1], launch->group[2]},
        launch->function->local_bytes,
        launch->values,
        NULL};
    return rondo__cuda.set_kernel_node(exec, node, &values);
}

static int update_exec(void *exec, void *graph)
{
    void *culprit;
    int result;
    return rondo__cuda.update_exec(exec, graph, &culprit, &result);
}

static int upload_exec(void *exec, void *stream)
{
    return rondo__cuda.upload_exec(exec, stream);
}

static rondo__pointer_kind classify(const rondo_device *device, const void *pointer)
{
    (void)device;
    unsigned type = 0;
    unsigned is_managed = 0;
    int attributes[] = {RONDO__CUDA_POINTER_TYPE, RONDO__CUDA_POINTER_IS_MANAGED};
    void *values[] = {&type, &is_managed};
    if (rondo__cuda.pointer_attributes(2, attributes, values, pointer) != 0 || type == 0) {
        return RONDO__UNKNOWN_POINTER;
    }
    return type == RONDO__CUDA_DEVICE_MEMORY && !is_managed ? RONDO__VENDOR_DEVICE_POINTER
                                                            : RONDO__VENDOR_HOST_POINTER;
}

#define ATTRIBUTE(name, cuda, cuda_name, hip, hip_name) (cuda),
#define COMMON(field, cuda, hip, parameters) {#cuda, offsetof(rondo__gpu_calls, field), false},
#define COMPILER(field, cuda, hip, parameters) {#cuda, offsetof(rondo__gpu_compiler, field), false},
#define OWN(field, symbol, optional, parameters)                                                   \
    {#symbol, offsetof(struct rondo__cuda_calls, field), optional},

static rondo__gpu_vendor vendor = {
    .name = "CUDA",
    .attributes = {RONDO__GPU_ATTRIBUTES(ATTRIBUTE)},
    .host_memory_flags = RONDO__GPU_PORTABLE | RONDO__GPU_MAPPED,
    .compiler_symbols = (const rondo__symbol[]){RONDO__GPU_COMPILER_CALLS(COMPILER){0}},
    .describe = describe,
    .identify = identify,
    .open = open_context,
    .enter = enter,
    .leave = leave,
    .check_stream = check_stream,
    .enable_peer = enable_peer,
    .copy = copy,
    .copy_box = copy_box,
    .load = load,
    .is_fatal = is_fatal,
    .prepare_function = prepare_function,
    .set_kernel_node = set_kernel_node,
    .update_exec = update_exec,
    .upload_exec = upload_exec,
    .launch_early = rondo__cuda_launch_early,
};

static rondo_status discover(rondo_device **out_devices, size_t *out_count)
{
    static const char *const names[] = {"libcuda.so.1", NULL};
    static const rondo__symbol common[] = {RONDO__GPU_CALLS(COMMON){0}};
    static const rondo__symbol own[] = {RONDO__CUDA_CALLS(OWN){0}};
    if (rondo__library_open(names, common, &vendor.calls) != RONDO_OK ||
        rondo__library_open(names, own, &rondo__cuda) != RONDO_OK) {
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "no NVIDIA driver: %s", rondo_last_error());
    }
    return rondo__gpu_discover(&vendor, out_devices, out_count);
}

const rondo__backend rondo__cuda_backend = {
    RONDO__GPU_BACKEND, .discover = discover, .classify = classify,
    .deallocate_without_waiting = deallocate_without_waiting};

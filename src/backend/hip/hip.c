/* HIP, through AMD's runtime library of version 5, 6 or 7. */
#include "backend/gpu/gpu.h"
#include "backend/hip/calls.h"

#include <stdio.h>
#include <string.h>

/* Before version 6, capture takes no function of a module. */
enum { VERSION_6 = 60000000, VERSION_7 = 70000000 };

static struct own_calls {
    RONDO__HIP_CALLS(RONDO__GPU_FIELD)
    const char *(*describe)(int error);
} hip;

static const char *describe(int error)
{
    return hip.describe(error);
}

static int identify(rondo__gpu *gpu)
{
    _Alignas(max_align_t) char properties[RONDO__HIP_PROPERTIES_BYTES] = "";
    int version = 0;
    int error = hip.version(&version);
    error = error ? error : hip.properties(properties, gpu->ordinal);

    /* Where the architecture's name lies depends on the version. The device's own comes first. */
    const size_t skipped = strlen(properties);
    const char *target = memmem(properties + skipped, sizeof properties - skipped, "gfx", 3);
    target = target ? target : "this GPU";
    snprintf(gpu->target, sizeof gpu->target, "%.*s", (int)strcspn(target, ":"), target);
    gpu->base.device.has_native_graphs = version >= VERSION_6;
    return error;
}

static int enter(const rondo__gpu *gpu, void **out_before)
{
    int before = 0;
    const int error = hip.get_device(&before);
    *out_before = (void *)(intptr_t)before;
    return error || before == gpu->ordinal ? error : hip.set_device(gpu->ordinal);
}

static void leave(const rondo__gpu *gpu, void *before)
{
    if ((intptr_t)before != gpu->ordinal) {
        hip.set_device((int)(intptr_t)before);
    }
}

static rondo_status check_stream(const rondo__gpu *gpu, void *stream)
{
    unsigned flags;
    return stream ? rondo__gpu_check(gpu, hip.stream_flags(stream, &flags)) : RONDO_OK;
}

static int copy(void *to, const void *from, size_t bytes, void *stream)
{
    return hip.copy(to, from, bytes, RONDO__HIP_ANY_DIRECTION, stream);
}

static int copy_box(const rondo__copy_work *work, const rondo__box *box, void *stream)
{
    int error = 0;
    for (size_t slice = 0; !error && slice < box->slices; slice++) {
        error = hip.copy_rows((char *)work->to + slice * box->to.slice_bytes, box->to.row_bytes,
                              (const char *)work->from + slice * box->from.slice_bytes,
                              box->from.row_bytes, work->bytes, box->rows, RONDO__HIP_ANY_DIRECTION,
                              stream);
    }
    return error;
}

/* Version 5 aborts on a code object for another architecture, so the runtime never sees one. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the type is every vendor's */
static rondo_status load(const rondo__gpu *gpu, const rondo__image *image, char *log,
                         size_t log_bytes, void **out_module)
{
    (void)log;
    (void)log_bytes;
    if (image->format != RONDO__SOURCE &&
        (image->format != RONDO__AMD_OBJECT ||
         !memmem(image->data, image->bytes, gpu->target, strlen(gpu->target)))) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "HIP takes source, and code objects for %s",
                          gpu->target);
    }
    return rondo__gpu_check_load(gpu, hip.load(out_module, image->data));
}

static rondo__pointer_kind classify(const rondo_device *device, const void *pointer)
{
    (void)device;
    rondo__hip_pointer found = {0};
    if (hip.pointer(&found, pointer) != 0) {
        hip.last_error(); /* or the caller's next check would find it */
        return RONDO__UNKNOWN_POINTER;
    }
    if (!found.on_device) {
        return RONDO__UNKNOWN_POINTER;
    }
    return found.on_host ? RONDO__VENDOR_HOST_POINTER : RONDO__VENDOR_DEVICE_POINTER;
}

#define ATTRIBUTE(name, cuda, cuda_name, hip, hip_name) (hip),
#define COMMON(field, cuda, hip, parameters) {#hip, offsetof(rondo__gpu_calls, field), false},
#define COMPILER(field, cuda, hip, parameters) {#hip, offsetof(rondo__gpu_compiler, field), false},
#define OWN(field, symbol, optional, parameters)                                                   \
    {#symbol, offsetof(struct own_calls, field), optional},

static rondo__gpu_vendor vendor = {
    .name = "HIP",
    .attributes = {RONDO__GPU_ATTRIBUTES(ATTRIBUTE)},
    .host_memory_flags = RONDO__GPU_PORTABLE | RONDO__GPU_MAPPED | RONDO__HIP_COHERENT,
    .compiler_symbols = (const rondo__symbol[]){RONDO__GPU_COMPILER_CALLS(COMPILER){0}},
    .describe = describe,
    .identify = identify,
    .enter = enter,
    .leave = leave,
    .check_stream = check_stream,
    .copy = copy,
    .copy_box = copy_box,
    .load = load,
};

static rondo_status discover(rondo_device **out_devices, size_t *out_count)
{
    static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        "/opt/rocm/lib/libamdhip64.so", NULL};
    static const char *const compilers[][4] = {
        {"libhiprtc.so.5", "libamdhip64.so.5", "/opt/rocm/lib/libhiprtc.so", NULL},
        {"libhiprtc.so.6", "libamdhip64.so.6", "/opt/rocm/lib/libhiprtc.so", NULL},
        {"libhiprtc.so.7", "/opt/rocm/lib/libhiprtc.so", NULL},
    };
    static const rondo__symbol common[] = {RONDO__GPU_CALLS(COMMON){0}};
    static const rondo__symbol own[] = {RONDO__HIP_CALLS(OWN)
                                            OWN(describe, hipGetErrorString, false, ()){0}};
    if (rondo__library_open(names, common, &vendor.calls) != RONDO_OK ||
        rondo__library_open(names, own, &hip) != RONDO_OK) {
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "no HIP runtime of version 5 to 7: %s",
                          rondo_last_error());
    }
    RONDO_TRY(rondo__gpu_discover(&vendor, out_devices, out_count));
    int version = 0;
    hip.version(&version);
    vendor.compiler_libraries = compilers[(version >= VERSION_6) + (version >= VERSION_7)];
    return RONDO_OK;
}

const rondo__backend rondo__hip_backend = {RONDO__GPU_BACKEND, .discover = discover,
                                           .classify = classify};

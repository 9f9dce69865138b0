/* HIP, through AMD's runtime library of version 5, 6 or 7. */
#include "backend/cuda_hip/gpu.h"
#include "backend/cuda_hip/hip_calls.h"

#include <stdio.h>
#include <string.h>

enum { VERSION_6 = 60000000, VERSION_7 = 70000000 };

static struct own_calls {
    RONDO__HIP_CALLS(RONDO__GPU_FIELD)
    const char *(*describe)(int error);
} hip;

static const char *describe(int error)
{
    return hip.describe(error);
}

/* Where the architecture's name lies in the properties depends on the version, so it is searched
 * for behind the device's own name. It ends with the device's features, as in "gfx90a:xnack-". */
static void find_target(rondo__gpu *gpu, const char *properties)
{
    const size_t skipped = strlen(properties);
    const char *whole =
        memmem(properties + skipped, RONDO__HIP_PROPERTIES_BYTES - skipped, "gfx", 3);
    if (whole) {
        snprintf(gpu->target, sizeof gpu->target, "%.*s", (int)strcspn(whole, ":"), whole);
        snprintf(gpu->base.device.version, sizeof gpu->base.device.version, "%s", gpu->target);
        /* Without this option hiprtc opens whichever runtime is called libamdhip64.so, to ask it.
         */
        snprintf(gpu->target_option, sizeof gpu->target_option, "--offload-arch=%.64s", whole);
    } else {
        snprintf(gpu->target, sizeof gpu->target, "this GPU");
    }
}

enum { AMD_PCI_ID = 0x1002 };

static int identify(rondo__gpu *gpu)
{
    static const char *const compilers[][4] = {
        {"libhiprtc.so.5", "libamdhip64.so.5", "/opt/rocm/lib/libhiprtc.so", NULL},
        {"libhiprtc.so.6", "libamdhip64.so.6", "/opt/rocm/lib/libhiprtc.so", NULL},
        {"libhiprtc.so.7", "/opt/rocm/lib/libhiprtc.so", NULL},
    };
    _Alignas(max_align_t) char properties[RONDO__HIP_PROPERTIES_BYTES] = "";
    int version = 0;
    int error = hip.version(&version);
    error = error ? error : hip.properties(properties, gpu->ordinal);
    find_target(gpu, properties);
    gpu->base.device.vendor_id = AMD_PCI_ID;
    gpu->compiler_libraries = compilers[(version >= VERSION_6) + (version >= VERSION_7)];
    gpu->vendor->shares_faults = version >= VERSION_7; /* earlier versions abort the process */
    gpu->base.device.max_grid_items = UINT32_MAX;      /* whatever the attributes say of groups */

    /* Before version 6, capture takes no function of a module. */
    gpu->base.device.has_native_graphs = version >= VERSION_6;
    return error;
}

/* From version 7 on, a thread keeps its last error until that is read. The caller must not find
 * Rondo's errors there, and Rondo must not take away an error of the caller's. */
static void drop_own_error(bool caller_has_unread_error)
{
    if (!caller_has_unread_error) {
        hip.take_error();
    }
}

static int enter(const rondo__gpu *gpu, rondo__gpu_thread_state *out_before)
{
    out_before->has_unread_error = hip.peek_error() != 0;
    const int error = hip.get_device(&out_before->ordinal);
    return error || out_before->ordinal == gpu->ordinal ? error : hip.set_device(gpu->ordinal);
}

static void leave(const rondo__gpu *gpu, rondo__gpu_thread_state before)
{
    if (before.ordinal != gpu->ordinal) {
        hip.set_device(before.ordinal);
    }
    drop_own_error(before.has_unread_error);
}

static rondo_status check_stream(const rondo__gpu *gpu, void *stream)
{
    const int ordinal = stream ? hip.stream_device(stream) : gpu->ordinal;
    if (ordinal < 0) {
        return RONDO_REFUSE("the handle is not a stream of this HIP runtime; was it destroyed?");
    }
    return ordinal == gpu->ordinal ? RONDO_OK
                                   : RONDO_REFUSE("the stream belongs to hip:%d", ordinal);
}

static int enable_peer(const rondo__gpu *peer)
{
    return hip.enable_peer(peer->ordinal, 0);
}

/* Versions 6.2 and 6.3 free an executable that has been launched only at the next blocking wait,
 * which a program that polls never makes. A wait for an event that was never recorded is such a
 * wait, and returns at once. */
static void release_destroyed_execs(const rondo__gpu *gpu)
{
    void *event;
    if (gpu->calls->event_create(&event, RONDO__GPU_UNTIMED) == 0) {
        gpu->calls->event_finish(event);
        gpu->calls->event_destroy(event);
    }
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
    const bool has_unread_error = hip.peek_error() != 0;
    const int error = hip.pointer(&found, pointer);
    drop_own_error(has_unread_error);
    if (error || !found.on_device) {
        return RONDO__UNKNOWN_POINTER;
    }
    return found.on_host ? RONDO__VENDOR_HOST_POINTER : RONDO__VENDOR_DEVICE_POINTER;
}

#define ATTRIBUTE(name, cuda, cuda_name, hip, hip_name) (hip),
#define COMMON(field, cuda, hip, parameters) {#hip, offsetof(rondo__gpu_calls, field), false},
#define COMPILER(field, cuda, hip, parameters) {#hip, offsetof(rondo__gpu_compiler, field), false},
#define OWN(field, symbol, optional, parameters)                                                   \
    {#symbol, offsetof(struct own_calls, field), optional},

/* It has no `update_exec`, since hipGraphExecUpdate is not safe. From version 6.2 on it takes more
 * device memory at every call, and when there is none it succeeds but keeps the old arguments. It
 * also confuses the nodes of plain copies with those of boxes. */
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
    .enable_peer = enable_peer,
    .copy = copy,
    .copy_box = copy_box,
    .load = load,
    .release_destroyed_execs = release_destroyed_execs,
};

static rondo_status discover(rondo_device **out_devices, size_t *out_count)
{
    static const char *const installed[] = {"libamdhip64.so.7",
                                            "libamdhip64.so.6",
                                            "libamdhip64.so.5",
                                            "libamdhip64.so",
                                            "/opt/rocm/lib/libamdhip64.so",
                                            NULL};
    static const rondo__symbol common[] = {RONDO__GPU_CALLS(COMMON){0}};
    static const rondo__symbol own[] = {RONDO__HIP_CALLS(OWN)
                                            OWN(describe, hipGetErrorString, false, ()){0}};

    /* Streams and pointers mean nothing to a second runtime, so the program's own comes first. */
    const char *const loaded[] = {rondo__library_find_loaded(installed), NULL};
    const char *const *names = loaded[0] ? loaded : installed;
    if (rondo__library_open(names, common, &vendor.calls) != RONDO_OK ||
        rondo__library_open(names, own, &hip) != RONDO_OK) {
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "no HIP runtime of version 5 to 7: %s",
                          rondo_last_error());
    }
    return rondo__gpu_discover(&vendor, out_devices, out_count);
}

const rondo__backend rondo__hip_backend = {RONDO__GPU_BACKEND, .discover = discover,
                                           .classify = classify};

/* One driver for CUDA and HIP, which differ in little but their names. cuda.c and hip.c each supply
 * a table of what differs, a rondo__gpu_vendor.
 *
 *     device.c    finding devices, making one current, errors and memory
 *     peers.c     one device's access to the memory of another
 *     streams.c   streams, events, and putting work on a stream
 *     clock.c     the device's times on the host's clock
 *     graph.c     native graphs
 *     modules.c   loading and compiling kernels */
#ifndef RONDO_BACKEND_CUDA_HIP_GPU_H
#define RONDO_BACKEND_CUDA_HIP_GPU_H

#include "backend/cuda_hip/calls.h"
#include "backend/stream/stream.h"
#include "base/os/library.h"
#include "core/device/forms.h"

typedef struct rondo__gpu rondo__gpu;

/* The arguments of a kernel's launch. */
typedef struct rondo__gpu_launch {
    const rondo__function *function;
    unsigned groups[3], group[3];
    bool may_start_early;
    void *values[1 + 32]; /* the range, and the most parameters that a kernel has */
} rondo__gpu_launch;

/* The vendor's per-thread state that belongs to the caller, and is put back after Rondo's calls. */
typedef struct rondo__gpu_thread_state {
    void *context;         /* CUDA's current context */
    int ordinal;           /* HIP's current device */
    bool has_unread_error; /* for hipGetLastError */
} rondo__gpu_thread_state;

/* Functions that return an int give 0 or the vendor's error. The device is current in all of the
 * functions except the first five. */
typedef struct rondo__gpu_vendor {
    const char *name;
    int attributes[RONDO__GPU_ATTRIBUTE_COUNT];
    unsigned host_memory_flags;
    const rondo__symbol *compiler_symbols;

    /* Set by discovery */
    rondo__gpu_calls calls;
    rondo__gpu *gpus;
    int gpu_count;
    bool shares_faults; /* a fault on one device makes the calls on all of them fail */

    const char *(*describe)(int error);
    int (*identify)(rondo__gpu *gpu); /* sets the fields that depend on the vendor */
    int (*open)(rondo__gpu *gpu);     /* sets `context`; may be NULL */

    /* Makes the device current, and gives what `leave` takes to undo that. */
    int (*enter)(const rondo__gpu *gpu, rondo__gpu_thread_state *out_before);
    void (*leave)(const rondo__gpu *gpu, rondo__gpu_thread_state before);

    rondo_status (*check_stream)(const rondo__gpu *gpu, void *stream);
    int (*enable_peer)(const rondo__gpu *peer);
    int (*copy)(void *to, const void *from, size_t bytes, void *stream);
    int (*copy_box)(const rondo__copy_work *copy, const rondo__box *box, void *stream);

    /* Refuses an image that is not for the device; else loads it, and may write to `log`. */
    rondo_status (*load)(const rondo__gpu *gpu, const rondo__image *image, char *log,
                         size_t log_bytes, void **out_module);

    /* These may be NULL. */
    bool (*is_fatal)(int error); /* besides the errors that both vendors have */
    rondo_status (*prepare_function)(const rondo__gpu *gpu, void *module, int static_bytes,
                                     rondo__function *function);
    int (*launch_early)(rondo__gpu_launch *launch, void *stream); /* see cuda_overlap.c */
    void (*release_destroyed_execs)(const rondo__gpu *gpu);

    /* These change an executable graph in place, even while earlier launches of it run. Without
     * them, each update builds a new executable. */
    int (*set_kernel_node)(void *exec, void *node, rondo__gpu_launch *launch);
    int (*update_exec)(void *exec, void *graph);
    int (*upload_exec)(void *exec, void *stream);
} rondo__gpu_vendor;

struct rondo__gpu {
    rondo__stream_device base;
    rondo__gpu_vendor *vendor;
    const rondo__gpu_calls *calls;
    int ordinal;
    char name[128];
    char target[32];           /* such as sm_90 or gfx90a */
    uint32_t most_local_bytes; /* static and dynamic together */
    bool overlaps_kernels;

    /* The run-time compiler; see modules.c. */
    const char *const *compiler_libraries; /* best first */
    char target_option[96];                /* names the architecture; empty if that is unknown */
    rondo__once compiler_opened;
    rondo__gpu_compiler compiler;

    /* By the other device's ordinal; see peers.c. */
    struct rondo__gpu_peer {
        rondo__once asked;
        bool is_reachable;
    } peers[RONDO__MAX_BACKEND_DEVICES];

    rondo__once opened;
    void *context;
    rondo__once has_free_stream;
    void *free_stream; /* for frees that do not wait; CUDA only */

    rondo__once has_setter;
    rondo__function setter; /* see cuda_conditional.c */

    /* See clock.c. Guard: clock_lock */
    rondo__lock clock_lock;
    void *clock_stream, *anchors[2];
    uint64_t anchor_ns; /* when anchors[0] was passed; 0 if never */
};

extern const rondo__backend rondo__cuda_backend, rondo__hip_backend;
extern const rondo__driver rondo__gpu_driver;
extern const rondo__loader rondo__gpu_loader;

#define RONDO__GPU_BACKEND                                                                         \
    RONDO__STREAM_BACKEND, .open = rondo__stream_open, .allocate = rondo__gpu_allocate,            \
                           .deallocate = rondo__gpu_deallocate, .loader = &rondo__gpu_loader,      \
                           .native_device = rondo__gpu_native, .reaches = rondo__gpu_reaches,      \
                           .free_memory = rondo__gpu_free_memory, .pin = rondo__gpu_pin,           \
                           .unpin = rondo__gpu_unpin,                                              \
                           .exchange_capture_mode = rondo__gpu_exchange_capture_mode

static inline rondo__gpu *rondo__gpu_of(const rondo_device *device)
{
    return (rondo__gpu *)device;
}

/* device.c */

rondo_status rondo__gpu_discover(rondo__gpu_vendor *vendor, rondo_device **out_devices,
                                 size_t *out_count);
rondo_status rondo__gpu_open(rondo__gpu *gpu); /* sets `context`, once */
rondo_status rondo__gpu_allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                                 void **out_pointer);
void rondo__gpu_deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer);
rondo_status rondo__gpu_free_memory(rondo_device *device, uint64_t *out_bytes);
rondo_status rondo__gpu_pin(rondo_device *device, void *start, size_t bytes, bool is_read_only);
void rondo__gpu_unpin(rondo_device *device, void *start);
void rondo__gpu_exchange_capture_mode(rondo_device *device, int *mode);
rondo_status rondo__gpu_native(rondo_device *device, void **out_device, void **out_context);

/* Translates a vendor's error into a status, and sets the thread's last error. */
__attribute__((cold)) rondo_status rondo__gpu_failure(const rondo__gpu *gpu, int error);

static inline rondo_status rondo__gpu_check(const rondo__gpu *gpu, int error)
{
    return error ? rondo__gpu_failure(gpu, error) : RONDO_OK;
}

/* The same, for a call that only asks about the device's state. If such a call gives the error
 * "unknown", the driver has lost touch with its GPU and will give nothing else from then on. */
rondo_status rondo__gpu_check_alive(const rondo__gpu *gpu, int error);

/* A scope in which the device is current on this thread. rondo__gpu_leave returns the status that
 * it is given. */
typedef struct rondo__gpu_scope {
    rondo__gpu *gpu;
    rondo__gpu_thread_state before;
} rondo__gpu_scope;

rondo_status rondo__gpu_enter(rondo_device *device, rondo__gpu_scope *out_scope);

static inline rondo_status rondo__gpu_leave(rondo__gpu_scope scope, rondo_status status)
{
    scope.gpu->vendor->leave(scope.gpu, scope.before);
    return status;
}

/* Returns from the calling function with the status of one call from the table. */
#define RONDO__GPU_RETURN(device, call)                                                            \
    do {                                                                                           \
        rondo__gpu_scope scope;                                                                    \
        RONDO_TRY(rondo__gpu_enter((device), &scope));                                             \
        return rondo__gpu_leave(scope, rondo__gpu_check(scope.gpu, scope.gpu->calls->call));       \
    } while (0)

/* peers.c */

bool rondo__gpu_reaches(const rondo_device *device, const rondo_device *owner,
                        rondo_memory_kind kind);

/* streams.c */

void rondo__gpu_launch_of(const rondo__gpu *gpu, const rondo__work *work,
                          rondo__gpu_launch *out_launch);

int rondo__gpu_launch_kernel(const rondo__gpu *gpu, rondo__gpu_launch *launch, void *stream);

int rondo__gpu_wait_for_event(const rondo__gpu_calls *calls, void *event);

/* modules.c: rondo__gpu_check, for the call that loads an image. */

rondo_status rondo__gpu_check_load(const rondo__gpu *gpu, int error);

/* clock.c */

uint64_t rondo__gpu_event_time_ns(rondo_device *device, void *event);

/* graph.c */

rondo_status rondo__gpu_create_graph(rondo_device *device, const rondo__graph_node *nodes,
                                     uint32_t count, void **out_graph);
rondo_status rondo__gpu_update_graph(rondo_device *device, void *native,
                                     const rondo__graph_node *nodes, uint32_t count, bool idle);
rondo_status rondo__gpu_launch_graph(rondo_device *device, void *stream, void *native);
void rondo__gpu_destroy_graph(rondo_device *device, void *native);
void rondo__gpu_upload_graph(rondo_device *device, void *stream, void *native);

#endif

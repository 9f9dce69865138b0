/* Upcalls into a back end. Dependencies, errors and host tasks stay in the core: a back end sees a
 * command only when it may run, and reports back through replay.h. */
#ifndef RONDO_CORE_UPCALLS_BACKEND_H
#define RONDO_CORE_UPCALLS_BACKEND_H

#include "base/once.h"
#include "core/command/work.h"
#include "core/event/job.h"
#include "core/memory/block_pool.h"

#include <rondo/memory.h>

typedef struct rondo__backend rondo__backend;
struct rondo__loader;
struct rondo__segment;
struct rondo__stream;

/* A selector can ask for the first three. So "*:gpu" never gives the virtual device. */
typedef enum rondo__device_type {
    RONDO__CPU,
    RONDO__GPU,
    RONDO__FPGA,
    RONDO__SIMULATED
} rondo__device_type;

enum { RONDO__MAX_BACKEND_DEVICES = 32 };

struct rondo_device {
    /* Set by the back end, when it finds the device */
    const char *name;
    char version[128];
    uint32_t vendor_id;
    rondo__device_type type;
    uint32_t compute_units;
    uint32_t max_group_items;
    uint32_t max_group_size[3]; /* 0 where only `max_group_items` limits it */
    uint64_t max_groups[3];     /* 0 where only the range's own limit does */
    uint64_t max_grid_items;    /* in each dimension, counting whole work-groups; 0 for no limit */
    uint32_t sub_group_items;
    uint64_t memory_bytes, local_memory_bytes;
    bool has_double, has_native_graphs, has_native_conditionals;
    bool pins_shared_memory;     /* the host cannot touch managed memory while a kernel runs */
    bool migrates_shared_memory; /* its driver takes a copy that `is_prefetch` */
    bool can_free_without_waiting;
    bool groups_make_progress; /* a work-group that has started runs on while others spin */
    const char *why_unusable;  /* or NULL; an unusable device keeps its number */

    /* Set by the core */
    const rondo__backend *backend;
    char id[24];
    uint8_t slot;
    rondo__once opened;
    rondo__block_pool pool;
    _Atomic size_t expected_bytes, returned_bytes, held_bytes; /* see system_memory.c */
};

typedef enum rondo__pointer_kind {
    RONDO__UNKNOWN_POINTER,
    RONDO__VENDOR_HOST_POINTER, /* both sides can touch it */
    RONDO__VENDOR_DEVICE_POINTER,
} rondo__pointer_kind;

/* What a queue asks of its device. */
typedef struct rondo__stream_descriptor {
    uint32_t flags; /* the queue's */
    bool adopts;
    void *native; /* the stream to adopt, which may be NULL */
} rondo__stream_descriptor;

/* What came of handing a command to a back end with streams. */
typedef enum rondo__issuing {
    RONDO__NO_WORK,   /* the device got none for it */
    RONDO__ON_DEVICE, /* the back end will call rondo__command_retire */
    RONDO__HELD,      /* the back end will call rondo__issue_resume, and may have already */
} rondo__issuing;

/* The further calls of a back end whose devices order work themselves, in streams; see issue.h. */
typedef struct rondo__stream_calls {
    /* Readies the device for a queue. An in-order one gets a stream, and gives that back after its
     * last command. */
    rondo_status (*open_queue)(rondo_device *device, const rondo__stream_descriptor *descriptor,
                               struct rondo__stream **out_stream, void **out_native);
    void (*close_queue)(rondo_device *device, struct rondo__stream *stream);

    /* Puts the command of a ready issue event on a stream, on the calling thread. A failure goes
     * into the issue event's outcome. On a stream that users share, this is called for skipped
     * commands too. */
    rondo__issuing (*issue)(rondo_device *device, rondo_event *issue);

    /* Follows each live submission to a queue that has a stream, and may issue what is held. */
    void (*submitted)(struct rondo__stream *stream, bool is_kernel);

    /* The host now waits for something that has been issued. May be called under a queue's lock. */
    void (*expedite)(rondo_device *device);

    /* Does a copy or fill, whose other side may be ordinary host memory, and blocks until it is
     * done. */
    rondo_status (*transfer)(rondo_device *device, rondo__kind kind, const rondo__work *work);

    /* The first passes a block to rondo__system_free once the device has no work. The second passes
     * on all that are still waiting for that, now. */
    void (*free_when_idle)(rondo_device *device, rondo__block *block);
    void (*free_postponed)(rondo_device *device);

    /* Builds a segment's native graph ahead of its first launch, if it can, and frees that again.
     */
    void (*open_segment)(rondo_device *device, struct rondo__segment *segment);
    void (*close_segment)(rondo_device *device, struct rondo__segment *segment);

    /* RONDO_ERR_DEVICE if the device is known to be lost. Sets the whole last error, unless `call`
     * is NULL. */
    rondo_status (*health)(const char *call, rondo_device *device);
} rondo__stream_calls;

/* A call that fails sets the thread's last error to the reason alone; the core adds the context. */
struct rondo__backend {
    bool has_own_memory; /* the host, and other back ends, cannot touch its RONDO_MEMORY_DEVICE */

    /* For a back end whose discovery is costly even where it finds no GPU. If this returns false, a
     * selector that the host satisfies does not probe the back end. May be NULL. */
    bool (*may_have_gpu)(void);

    /* Starts no thread of Rondo's. Gives devices that live for ever. Not called again after
     * success. */
    rondo_status (*discover)(rondo_device *out_devices[RONDO__MAX_BACKEND_DEVICES],
                             size_t *out_count);

    /* Costly: readies a device for its first queue. Not called again after success. */
    rondo_status (*open)(rondo_device *device);

    /* The core reserves one byte more than users ask for. The device need not be open. */
    rondo_status (*allocate)(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                             void **out_pointer);

    /* The first may wait until the device is idle. The second is for RONDO_MEMORY_DEVICE, on a
     * device that `can_free_without_waiting`. */
    void (*deallocate)(rondo_device *device, rondo_memory_kind kind, void *pointer);
    void (*deallocate_without_waiting)(rondo_device *device, void *pointer);

    /* The device's free memory. NULL if the driver cannot tell. */
    rondo_status (*free_memory)(rondo_device *device, uint64_t *out_bytes);

    /* For a range of ordinary host memory. NULL if the driver gains nothing by it. */
    rondo_status (*pin)(rondo_device *device, void *start, size_t bytes, bool is_read_only);
    void (*unpin)(rondo_device *device, void *start);

    /* Swaps `*mode` with the calling thread's mode of stream capture; see RONDO_RELAX_CAPTURE. NULL
     * if the driver has no such modes. */
    void (*exchange_capture_mode)(rondo_device *device, int *mode);

    /* How many items a work-group should have in a launch that leaves that open. NULL gives 256. */
    uint32_t (*group_items)(const rondo_device *device, size_t range_items);

    /* NULL if kernels run by their host form; see forms.h. */
    const struct rondo__loader *loader;

    /* Whether its copies and fills can touch memory of another of the back end's devices. NULL
     * means always. */
    bool (*reaches)(const rondo_device *device, const rondo_device *owner, rondo_memory_kind kind);

    /* Of memory that Rondo did not allocate. May be NULL. */
    rondo__pointer_kind (*classify)(const rondo_device *device, const void *pointer);

    /* For rondo_device_native. May be NULL. */
    rondo_status (*native_device)(rondo_device *device, void **out_device, void **out_context);

    /* Takes ready device work, live or as a step, a segment, or an event for rondo__replay_advance.
     * Cannot fail, does not block, and does not run it on this stack. */
    void (*dispatch)(rondo_device *device, rondo__job *job);

    /* May run work that `event` covers on the calling thread, which is about to wait for it. */
    void (*help)(rondo_device *device, const rondo_event *event);

    /* NULL unless its devices have streams. */
    const rondo__stream_calls *streams;
};

static inline bool rondo__device_has_streams(const rondo_device *device)
{
    return device->backend->streams;
}

/* While any thread captures a stream in the global mode, CUDA and HIP refuse queries, waits and
 * allocations on all other threads, and invalidate that capture. Threads in the relaxed mode are
 * exempt. This macro puts the caller in that mode to the end of the block. Use it wherever Rondo is
 * about to call a driver. An exchange costs 11 ns on CUDA. */
#define RONDO_RELAX_CAPTURE(device)                                                                \
    __attribute__((cleanup(rondo__capture_exchange)))                                              \
    rondo__capture_scope rondo__scope = {(device), RONDO__CAPTURE_RELAXED};                        \
    rondo__capture_exchange(&rondo__scope)

enum { RONDO__CAPTURE_RELAXED = 2 }; /* as both vendors number it */

typedef struct rondo__capture_scope {
    rondo_device *device;
    int mode;
} rondo__capture_scope;

static inline void rondo__capture_exchange(rondo__capture_scope *scope)
{
    if (scope->device->backend->exchange_capture_mode) {
        scope->device->backend->exchange_capture_mode(scope->device, &scope->mode);
    }
}

/* Every name that a selector may use, best first. Defined in backend/backends.c. */
typedef struct rondo__backend_entry {
    const char *name;
    const rondo__backend *backend; /* NULL for a driver, under the scheduler */
} rondo__backend_entry;

enum { RONDO__BACKEND_COUNT = 6 };
extern const rondo__backend_entry rondo__backends[RONDO__BACKEND_COUNT];

/* This is the build for the scheduler, which cannot run a driver's threads and so has no drivers.
 */
extern const bool rondo__is_scheduled;

#endif

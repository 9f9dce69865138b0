/* What a back end gives the core. Dependencies, errors and host tasks stay in the core: a back end
 * sees a command only when it may run, and reports back through replay.h. */
#ifndef RONDO_CORE_BACKEND_H
#define RONDO_CORE_BACKEND_H

#include "base/once.h"
#include "core/block_pool.h"
#include "core/job.h"
#include "core/work.h"

#include <rondo/memory.h>

typedef struct rondo__backend rondo__backend;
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
    rondo__device_type type;
    uint32_t compute_units;
    uint32_t max_group_items;

    /* Set by the core */
    const rondo__backend *backend;
    char id[24];
    uint8_t slot;
    rondo__once opened;
    rondo__block_pool pool;
};

/* A call that fails sets the thread's last error to the reason alone; the core adds the context. */
struct rondo__backend {
    bool has_own_memory; /* the host, and other back ends, cannot touch its RONDO_MEMORY_DEVICE */

    /* Cheap: starts no thread. Gives devices that live for ever. Not called again after success. */
    rondo_status (*discover)(rondo_device *out_devices[RONDO__MAX_BACKEND_DEVICES],
                             size_t *out_count);

    /* Costly: readies a device for its first queue. Not called again after success. */
    rondo_status (*open)(rondo_device *device);

    /* NULL when there is no room. The core reserves one byte more than users ask for. */
    void *(*allocate)(rondo_device *device, rondo_memory_kind kind, size_t bytes);
    void (*deallocate)(rondo_device *device, rondo_memory_kind kind, void *pointer);

    /* Sets a work-group size for a launch that has none. It need not divide the range. */
    void (*choose_group)(const rondo_device *device, rondo__kernel_work *work);

    /* Takes a ready kernel, copy or fill, live or as a step, or an event for rondo__replay_advance.
     * Cannot fail, does not block, and does not run it on this stack. */
    void (*dispatch)(rondo_device *device, rondo__job *job);

    /* May run work that `event` covers on the calling thread, which is about to wait for it. */
    void (*help)(rondo_device *device, const rondo_event *event);

    /* The rest is NULL unless the device has streams; see issue.h. */

    /* Gives an in-order queue its stream, and takes that back after the queue's last command. */
    rondo_status (*open_queue)(rondo_device *device, struct rondo__stream **out_stream);
    void (*close_queue)(rondo_device *device, struct rondo__stream *stream);

    /* Puts a ready issue's command on a stream, on the calling thread. True if that gave the device
     * work, which it then ends with rondo__command_land. A failure goes in the issue's outcome. */
    bool (*issue)(rondo_device *device, rondo_event *issue);

    /* The host now waits for something that has been issued. May be called under a queue's lock. */
    void (*hurry)(rondo_device *device);

    /* RONDO_ERR_DEVICE, with the whole sentence, if the device is known to be lost. */
    rondo_status (*health)(const char *call, rondo_device *device);
};

/* Every name that a selector may use, best first. Defined in backend/backends.c. */
typedef struct rondo__backend_entry {
    const char *name;
    const rondo__backend *backend; /* NULL if this version has none */
} rondo__backend_entry;

enum { RONDO__BACKEND_COUNT = 6 };
extern const rondo__backend_entry rondo__backends[RONDO__BACKEND_COUNT];

#endif

/* The table of discovered devices. Discovery is lazy: a back end is probed only when a selector
 * could match it. */
#ifndef RONDO_CORE_DEVICE_DEVICE_H
#define RONDO_CORE_DEVICE_DEVICE_H

#include "core/upcalls/backend.h"

#include <rondo/device.h>

/* Each entry is written once, before its device is handed out. */
extern rondo_device *rondo__devices[RONDO__BACKEND_COUNT * RONDO__MAX_BACKEND_DEVICES];

static inline rondo_device *rondo__device_by_slot(uint8_t slot)
{
    return rondo__devices[slot];
}

static inline void rondo__device_dispatch(rondo__job *job)
{
    rondo_device *device = rondo__device_by_slot(job->device);
    device->backend->dispatch(device, job);
}

/* As the `health` of rondo__stream_calls. A device without streams is never lost. */
static inline rondo_status rondo__device_health(const char *call, rondo_device *device)
{
    return rondo__device_has_streams(device) ? device->backend->streams->health(call, device)
                                             : RONDO_OK;
}

/* What the back end allocates for a block of that kind. */
static inline rondo_memory_kind rondo__device_memory_kind(const rondo_device *device,
                                                          rondo_memory_kind kind)
{
    return kind == RONDO_MEMORY_SHARED && device->pins_shared_memory ? RONDO_MEMORY_HOST : kind;
}

/* Whether `device` can itself copy and fill memory of that kind that `owner` gave. */
static inline bool rondo__device_reaches(const rondo_device *device, const rondo_device *owner,
                                         rondo_memory_kind kind)
{
    const rondo__backend *backend = device->backend;
    return owner == device ||
           (owner->backend == backend &&
            (!backend->reaches ||
             backend->reaches(device, owner, rondo__device_memory_kind(owner, kind))));
}

/* Gives the devices of rondo__backends[backend], including unusable ones. If there are none, the
 * last error is the reason alone. */
rondo_status rondo__backend_devices(size_t backend, rondo_device *const **out_devices,
                                    size_t *out_count);

/* For an unusable device: sets the last error to the reason alone, and returns
 * RONDO_ERR_NO_DEVICE. */
rondo_status rondo__device_refuse(const rondo_device *device);

/* Lower is better. */
enum {
    RONDO__GPU_RANK,
    RONDO__HOST_RANK,
    RONDO__OTHER_RANK,
    RONDO__VIRTUAL_RANK,
    RONDO__DEVICE_RANKS
};
int rondo__device_rank(const rondo_device *device);

rondo_status rondo__device_open(const char *call, rondo_device *device);

#endif

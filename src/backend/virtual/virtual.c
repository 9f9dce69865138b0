/* The virtual back end: its devices, their memory and their faults. */
#include "backend/virtual/virtual.h"

#include "backend/virtual/arena.h"
#include "core/process.h"

#include <rondo/kernel.h>
#include <stdlib.h>

enum { DEVICE_COUNT = 2, COMPUTE_UNITS = 2, GROUP_ITEMS = 256, HOST_ALIGNMENT = 64 };

rondo__lock rondo__virtual_lock = RONDO_LOCK_INIT(RONDO__RANK_STREAM);

static rondo__virtual_device devices[DEVICE_COUNT];

static rondo_status discover(rondo_device **out_devices, size_t *out_count)
{
    for (size_t i = 0; i < DEVICE_COUNT; i++) {
        devices[i].base =
            (rondo__stream_device){.device = {.name = "Virtual GPU",
                                              .type = RONDO__SIMULATED,
                                              .compute_units = COMPUTE_UNITS,
                                              .max_group_items = RONDO_MAX_GROUP_ITEMS},
                                   .driver = &rondo__virtual_driver,
                                   .lock = RONDO_LOCK_INIT(RONDO__RANK_STREAM)};
        out_devices[i] = &devices[i].base.device;
    }
    *out_count = DEVICE_COUNT;
    return RONDO_OK;
}

static rondo_status open_device(rondo_device *device)
{
    RONDO_TRY(rondo__virtual_start_engines((rondo__virtual_device *)device));
    return rondo__stream_open(device);
}

bool rondo__virtual_strikes_locked(rondo__virtual_device *device, rondo_fault fault)
{
    RONDO_ASSERT_HELD(&rondo__virtual_lock);
    return device->chances[fault] > 0 && --device->chances[fault] == 0;
}

static void *allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes)
{
    void *pointer = NULL;
    RONDO_LOCK(&rondo__virtual_lock);
    const bool refused =
        rondo__virtual_strikes_locked((rondo__virtual_device *)device, RONDO_FAULT_REFUSE_CALL);
    if (!refused && kind == RONDO_MEMORY_DEVICE) {
        pointer = rondo__arena_allocate_locked(bytes);
    }
    RONDO_UNLOCK(&rondo__virtual_lock);
    if (!refused && kind != RONDO_MEMORY_DEVICE &&
        posix_memalign(&pointer, HOST_ALIGNMENT, bytes) != 0) {
        return NULL;
    }
    return pointer;
}

static void deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer)
{
    (void)device;
    if (kind == RONDO_MEMORY_DEVICE) {
        RONDO_LOCK(&rondo__virtual_lock);
        rondo__arena_free_locked(pointer);
        RONDO_UNLOCK(&rondo__virtual_lock);
    } else {
        free(pointer);
    }
}

static void choose_group(const rondo_device *device, rondo__kernel_work *work)
{
    (void)device;
    rondo__kernel_work_set_group(work, GROUP_ITEMS);
}

const rondo__backend rondo__virtual_backend = {
    .has_own_memory = true,
    .discover = discover,
    .open = open_device,
    .allocate = allocate,
    .deallocate = deallocate,
    .choose_group = choose_group,
    .dispatch = rondo__stream_dispatch,
    .help = rondo__stream_help,
    .open_queue = rondo__stream_open_queue,
    .close_queue = rondo__stream_close_queue,
    .issue = rondo__stream_issue,
    .hurry = rondo__stream_hurry,
    .health = rondo__stream_health,
};

rondo_status rondo_virtual_inject_fault(rondo_device *device, rondo_fault fault, uint64_t countdown)
{
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    if (device->backend != &rondo__virtual_backend) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "%s: %s takes no faults; select \"virtual:*\"",
                          __func__, device->id);
    }
    if ((unsigned)fault >= RONDO__FAULT_KINDS) {
        return RONDO_REFUSE("%s: fault %d is unknown; use the RONDO_FAULT_ constants", __func__,
                            (int)fault);
    }
    RONDO_LOCK(&rondo__virtual_lock);
    ((rondo__virtual_device *)device)->chances[fault] =
        countdown + 1; /* the greatest means never */
    RONDO_UNLOCK(&rondo__virtual_lock);
    return RONDO_OK;
}

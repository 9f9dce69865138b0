/* The virtual back end: its devices, their memory and their faults. */
#include "backend/virtual/virtual.h"

#include "backend/virtual/arena.h"
#include "backend/virtual/engine.h"
#include "core/device/process.h"
#include "core/memory/ordinary_memory.h"

#include <rondo/kernel.h>

enum { DEVICE_COUNT = 2, COMPUTE_UNITS = 2 };

rondo__lock rondo__virtual_lock = RONDO_LOCK_INIT(RONDO__RANK_STREAM);

static rondo__virtual_device devices[DEVICE_COUNT];

/* Small and eager, so that a test of a dozen kernels meets every part of batching. */
static const rondo__batching batching = {.least = 2,
                                         .most = 4,
                                         .streak = 2,
                                         .gap_ns = 200000,
                                         .hold_ns = 40000,
                                         .linger_ns = 40000,
                                         .misses_per_build = 1,
                                         .build_ns = 200000};

static rondo_status discover(rondo_device **out_devices, size_t *out_count)
{
    /* The limits are those of NVIDIA's GPUs. */
    static const rondo_device model = {.name = "Virtual GPU",
                                       .type = RONDO__SIMULATED,
                                       .compute_units = COMPUTE_UNITS,
                                       .max_group_items = RONDO_MAX_GROUP_ITEMS,
                                       .max_group_size = {1024, 1024, 64},
                                       .max_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX},
                                       .sub_group_items = 1,
                                       .memory_bytes = RONDO__VIRTUAL_MEMORY_BYTES,
                                       .local_memory_bytes = 48 << 10,
                                       .has_double = true,
                                       .has_native_graphs = true};
    for (size_t i = 0; i < DEVICE_COUNT; i++) {
        devices[i].base = (rondo__stream_device){.device = model,
                                                 .driver = &rondo__virtual_driver,
                                                 .batching = &batching,
                                                 .lock = RONDO_LOCK_INIT(RONDO__RANK_POLLER)};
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

bool rondo__virtual_fault_fires_locked(rondo__virtual_device *device, rondo_fault fault)
{
    RONDO_ASSERT_HELD(&rondo__virtual_lock);
    return device->chances[fault] > 0 && --device->chances[fault] == 0;
}

/* The build for the scheduler leaves what the host may touch on the heap, where ThreadSanitizer
 * sees it being freed. */
static bool is_in_arena(rondo_memory_kind kind)
{
    return kind == RONDO_MEMORY_DEVICE || !RONDO_HAS_HOOK(item_checker);
}

/* The core asks for one byte more than it gives out, to keep blocks apart. In an arena the gaps do
 * that, and without the byte an allocation can end right at its guard. */
static rondo_status allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                             void **out_pointer)
{
    RONDO_TRY(rondo__virtual_accept_call((rondo__virtual_device *)device));
    RONDO_TRY(rondo__virtual_check_capture("an allocation"));
    if (!is_in_arena(kind)) {
        return rondo__ordinary_allocate(bytes, out_pointer);
    }
    RONDO_LOCK(&rondo__virtual_lock);
    *out_pointer = rondo__arena_allocate_locked(kind, bytes - 1);
    RONDO_UNLOCK(&rondo__virtual_lock);
    return *out_pointer
               ? RONDO_OK
               : RONDO_FAIL(RONDO_ERR_NO_MEMORY, "its %s no such room",
                            kind == RONDO_MEMORY_DEVICE ? "4 GiB have" : "host memory has");
}

static void deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer)
{
    RONDO_LOCK(&rondo__virtual_lock);
    rondo__virtual_check_capture_locked("a free");
    rondo__virtual_drain_locked((rondo__virtual_device *)device);
    if (is_in_arena(kind)) {
        rondo__arena_free_locked(pointer);
    }
    RONDO_UNLOCK(&rondo__virtual_lock);
    if (!is_in_arena(kind)) {
        rondo__ordinary_free(pointer);
    }
}

const rondo__backend rondo__virtual_backend = {
    RONDO__STREAM_BACKEND,    .discover = discover,
    .open = open_device,      .allocate = allocate,
    .deallocate = deallocate, .exchange_capture_mode = rondo__virtual_exchange_capture_mode,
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
    /* The greatest countdown wraps to 0, which is never. */
    ((rondo__virtual_device *)device)->chances[fault] = countdown + 1;
    RONDO_UNLOCK(&rondo__virtual_lock);
    return RONDO_OK;
}

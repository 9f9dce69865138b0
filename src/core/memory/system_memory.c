#include "core/memory/system_memory.h"

#include "base/error.h"
#include "core/device/device.h"
#include "core/upcalls/hooks.h"

#include <stdlib.h>

/* An allocation waits for freed memory until none has come back for this long. The work that holds
 * the memory may itself be waiting for the caller. */
#define PATIENCE_NS UINT64_C(5000000000)

enum { POLL_NS = 1000000 };

/* The counters are relaxed everywhere. Two only decide whether to ask the back end again, and
 * `held_bytes` is only reported. */

/* The block's share of the device's own memory. */
static size_t held_bytes(const rondo__block *block)
{
    return block->kind == RONDO_MEMORY_DEVICE ? block->capacity : 0;
}

void rondo__system_count(const rondo__block *block)
{
    atomic_fetch_add_explicit(&block->device->held_bytes, held_bytes(block), memory_order_relaxed);
}

rondo_status rondo__system_free_bytes(const char *call, rondo_device *device, uint64_t *out_bytes)
{
    if (!device->backend->free_memory) {
        const size_t held = atomic_load_explicit(&device->held_bytes, memory_order_relaxed);
        *out_bytes = held < device->memory_bytes ? device->memory_bytes - held : 0;
        return RONDO_OK;
    }
    RONDO_RELAX_CAPTURE(device);
    const rondo_status status = device->backend->free_memory(device, out_bytes);
    if (status != RONDO_OK) {
        rondo__set_error("%s: %s does not tell its free memory: %s", call, device->id,
                         rondo_last_error());
    }
    return status;
}

void rondo__system_expect(rondo__block *block)
{
    block->is_expected = true;
    atomic_fetch_add_explicit(&block->device->expected_bytes, block->capacity,
                              memory_order_relaxed);
}

/* rondo_free keeps to the driver's ordinary free, which also waits for any work of other libraries
 * that uses the block. A queue-ordered free has been given all of its dependencies. */
static bool free_may_wait(const rondo__block *block)
{
    return block->kind != RONDO_MEMORY_DEVICE || block->is_freed_by_host ||
           !block->device->can_free_without_waiting;
}

void rondo__system_release(rondo__block *block)
{
    if (rondo__device_has_streams(block->device) && free_may_wait(block)) {
        block->device->backend->streams->free_when_idle(block->device, block);
    } else {
        rondo__system_free(block);
    }
}

void rondo__system_free(rondo__block *block)
{
    rondo_device *device = block->device;
    const rondo__backend *backend = device->backend;
    void *pointer = (char *)rondo__block_pointer(block) - block->padding;
    RONDO_RELAX_CAPTURE(device);
    if (free_may_wait(block)) {
        backend->deallocate(device, rondo__device_memory_kind(device, block->kind), pointer);
    } else {
        backend->deallocate_without_waiting(device, pointer);
    }
    RONDO_HOOK(block, block, RONDO__BLOCK_RETURNED, 0, NULL);
    atomic_fetch_add_explicit(&device->returned_bytes, block->capacity, memory_order_relaxed);
    atomic_fetch_sub_explicit(&device->held_bytes, held_bytes(block), memory_order_relaxed);
    if (block->is_expected) {
        atomic_fetch_sub_explicit(&device->expected_bytes, block->capacity, memory_order_relaxed);
    }
    free(block);
}

size_t rondo__system_reclaim(rondo_device *device)
{
    const size_t pooled_bytes = rondo__block_pool_trim(device);
    if (RONDO_HAS_HOOK(reclaim)) {
        rondo__hooks.reclaim();
    }
    if (rondo__device_has_streams(device)) {
        device->backend->streams->free_postponed(device);
    }
    return pooled_bytes + atomic_load_explicit(&device->expected_bytes, memory_order_relaxed);
}

static size_t returned_bytes(const rondo_device *device)
{
    return atomic_load_explicit(&device->returned_bytes, memory_order_relaxed);
}

/* Waits until more memory has gone back to the system than `seen_bytes`. Returns false if none is
 * to come, or patience runs out. */
static bool await_return(rondo_device *device, size_t seen_bytes, size_t *out_busy_bytes)
{
    for (const uint64_t deadline_ns = rondo__now_ns() + PATIENCE_NS;;) {
        *out_busy_bytes = rondo__system_reclaim(device);
        if (returned_bytes(device) != seen_bytes) {
            return true;
        }
        if (*out_busy_bytes == 0 || rondo__now_ns() >= deadline_ns) {
            return false;
        }
        rondo__sleep_for(POLL_NS);
    }
}

static rondo_status allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                             void **out_pointer, size_t *out_busy_bytes)
{
    RONDO_RELAX_CAPTURE(device);
    size_t seen_bytes = returned_bytes(device);
    rondo_status status = device->backend->allocate(device, kind, bytes, out_pointer);
    if (status != RONDO_ERR_NO_MEMORY || bytes - 1 > device->memory_bytes) {
        return status;
    }
    /* Other threads may go on freeing for ever, so only what is freed by now is waited for. */
    const size_t goal_bytes = rondo__system_reclaim(device) + returned_bytes(device);
    while (status == RONDO_ERR_NO_MEMORY && seen_bytes < goal_bytes &&
           await_return(device, seen_bytes, out_busy_bytes)) {
        seen_bytes = returned_bytes(device);
        status = device->backend->allocate(device, kind, bytes, out_pointer);
    }
    return status;
}

rondo_status rondo__system_allocate(const char *call, rondo_device *device, rondo_memory_kind kind,
                                    size_t capacity, void **out_pointer)
{
    const rondo_memory_kind native = rondo__device_memory_kind(device, kind);
    size_t busy_bytes = 0;
    const rondo_status status =
        capacity < PTRDIFF_MAX ? allocate(device, native, capacity + 1, out_pointer, &busy_bytes)
                               : RONDO_FAIL(RONDO_ERR_NO_MEMORY, "was the size negative?");
    if (status != RONDO_OK) {
        rondo__set_error("%s: %s for %zu bytes on %s: %s", call,
                         status == RONDO_ERR_NO_MEMORY ? "out of memory" : "no memory", capacity,
                         device->id, rondo_last_error());
    }
    if (status == RONDO_ERR_NO_MEMORY && busy_bytes > 0) {
        rondo__set_error("%s; %zu freed bytes are held back for work that is still pending",
                         rondo_last_error(), busy_bytes);
    }
    return status;
}

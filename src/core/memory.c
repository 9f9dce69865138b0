#include "core/memory.h"

#include "base/lock.h"
#include "base/ranges.h"
#include "core/device.h"
#include "core/process.h"

#include <stdlib.h>

/* Its span has one byte more than users asked for, so that a pointer just past the end is known as
 * an overrun, and not taken for ordinary host memory. */
typedef struct allocation {
    rondo__span span;
    rondo_device *device;
    rondo_memory_kind kind;
} allocation;

static rondo__lock registry = RONDO_LOCK_INIT(RONDO__RANK_REGISTRY);
static rondo__ranges allocations;       /* guard, for changes: registry */
static _Atomic size_t live_allocations; /* relaxed everywhere: a statistic */

static size_t size_of(const allocation *block)
{
    return block->span.end - block->span.begin - 1;
}

static bool find(const void *pointer, size_t bytes, allocation *out_block)
{
    const rondo__span span = {(uintptr_t)pointer, (uintptr_t)pointer + bytes};
    return rondo__ranges_find(&allocations, span, out_block, sizeof *out_block);
}

static bool enrol(allocation block)
{
    allocation *entry = malloc(sizeof *entry);
    if (!entry) {
        return false;
    }
    *entry = block;
    RONDO_LOCK(&registry);
    const bool inserted = rondo__ranges_insert(&allocations, &entry->span);
    RONDO_UNLOCK(&registry);
    if (!inserted) {
        free(entry);
    }
    return inserted;
}

rondo_status rondo_malloc(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                          void **out_pointer)
{
    RONDO_CLEAR_RESULT(__func__, out_pointer);
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    if ((unsigned)kind > RONDO_MEMORY_SHARED) {
        return RONDO_REFUSE("%s: memory kind %d is unknown; use the RONDO_MEMORY_ constants",
                            __func__, (int)kind);
    }
    if (bytes == 0) {
        return RONDO_OK;
    }
    void *pointer = bytes < PTRDIFF_MAX ? device->backend->allocate(device, kind, bytes + 1) : NULL;
    if (!pointer) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "%s: out of memory for %zu bytes on %s", __func__,
                          bytes, device->id);
    }
    if (!enrol((allocation){{(uintptr_t)pointer, (uintptr_t)pointer + bytes + 1}, device, kind})) {
        device->backend->deallocate(device, kind, pointer);
        return RONDO_OUT_OF_MEMORY(__func__);
    }
    atomic_fetch_add_explicit(&live_allocations, 1, memory_order_relaxed);
    *out_pointer = pointer;
    return RONDO_OK;
}

static rondo_status withdraw_locked(const char *call, const rondo_device *device, void *pointer,
                                    allocation *out_block)
{
    RONDO_ASSERT_HELD(&registry);
    if (!find(pointer, 1, out_block)) {
        return RONDO_REFUSE("%s: %p is unknown: rondo_malloc did not give it, or it was freed "
                            "already",
                            call, pointer);
    }
    if (out_block->span.begin != (uintptr_t)pointer) {
        return RONDO_REFUSE("%s: %p points inside the allocation at %p; free that instead", call,
                            pointer, (void *)out_block->span.begin);
    }
    if (out_block->device != device) {
        return RONDO_REFUSE("%s: %p belongs to %s, not to %s", call, pointer, out_block->device->id,
                            device->id);
    }
    free(rondo__ranges_remove(&allocations, out_block->span));
    return RONDO_OK;
}

rondo_status rondo_free(rondo_device *device, void *pointer)
{
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    if (!pointer) {
        return RONDO_OK;
    }
    allocation block;
    RONDO_LOCK(&registry);
    const rondo_status status = withdraw_locked(__func__, device, pointer, &block);
    RONDO_UNLOCK(&registry);
    RONDO_TRY(status);

    device->backend->deallocate(device, block.kind, pointer);
    atomic_fetch_sub_explicit(&live_allocations, 1, memory_order_relaxed);
    return RONDO_OK;
}

rondo_status rondo__memory_check(const char *call, const char *name, const void *pointer,
                                 size_t bytes)
{
    if (bytes == 0) {
        return RONDO_OK;
    }
    if (!pointer) {
        return RONDO_REFUSE("%s: %s is NULL", call, name);
    }
    const uintptr_t begin = (uintptr_t)pointer;
    if (bytes > PTRDIFF_MAX || bytes > UINTPTR_MAX - begin) {
        return RONDO_REFUSE("%s: %s, %zu bytes at %p, overflows the address space", call, name,
                            bytes, pointer);
    }
    allocation block;
    if (find(pointer, bytes, &block) &&
        (begin < block.span.begin || begin + bytes >= block.span.end)) {
        find(pointer, 1, &block); /* of several that it touches, name the one that it starts in */
        return RONDO_REFUSE("%s: %s, %zu bytes at %p, overruns the allocation of %zu bytes at %p",
                            call, name, bytes, pointer, size_of(&block), (void *)block.span.begin);
    }
    return RONDO_OK;
}

size_t rondo__memory_live_count(void)
{
    return atomic_load_explicit(&live_allocations, memory_order_relaxed);
}

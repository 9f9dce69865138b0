#include "core/memory/block.h"

#include "base/error.h"
#include "base/lock.h"
#include "core/device/device.h"
#include "core/device/live.h"
#include "core/device/process.h"
#include "core/event/event.h"
#include "core/memory/system_memory.h"
#include "core/upcalls/hooks.h"

#include <stdlib.h>

static rondo__lock registry = RONDO_LOCK_INIT(RONDO__RANK_REGISTRY);
static rondo__ranges blocks; /* guard, for changes: registry */

static rondo__block *block_of(rondo__span *span)
{
    return span ? (rondo__block *)(void *)((char *)span - offsetof(rondo__block, span)) : NULL;
}

static void destroy(rondo__resource *resource, rondo__garbage *garbage)
{
    rondo__block *block = (rondo__block *)resource;
    RONDO_LOCK(&registry);
    rondo__ranges_remove(&blocks, &block->span);
    RONDO_UNLOCK(&registry);
    RONDO_HOOK(reuse, block);
    RONDO_HOOK(block, block, RONDO__BLOCK_DESTROYED, 0, NULL);
    rondo__resource_drop(block->heap, garbage);
    rondo__event_release(block->earlier_free);
    RONDO_HOOK_OR(rondo__system_release(block), release_block, block);
    rondo__live_add(RONDO_OBJECT_ALLOCATION, -1);
}

static bool register_block(rondo__block *block)
{
    RONDO_LOCK(&registry);
    const bool inserted = rondo__ranges_insert(&blocks, &block->span);
    RONDO_UNLOCK(&registry);
    return inserted;
}

rondo_status rondo__block_create(const char *call, rondo_device *device, rondo_memory_kind kind,
                                 size_t alignment, size_t capacity, rondo__block **out_block)
{
    rondo__block *block = malloc(sizeof *block);
    if (!block) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    const size_t slack = alignment > RONDO_MEMORY_ALIGNMENT ? alignment : 0;
    const size_t whole = capacity < SIZE_MAX - slack ? capacity + slack : SIZE_MAX;
    void *pointer;
    const rondo_status status = rondo__system_allocate(call, device, kind, whole, &pointer);
    if (status != RONDO_OK) {
        free(block);
        return status;
    }
    const size_t padding = slack ? -(uintptr_t)pointer % alignment : 0;
    const uintptr_t begin = (uintptr_t)pointer + padding;
    *block = (rondo__block){.span = {begin, begin + capacity + 1},
                            .capacity = capacity,
                            .padding = padding,
                            .device = device,
                            .kind = kind,
                            .reach = capacity};
    rondo__resource_init(&block->resource, destroy);
    rondo__system_count(block);
    if (!register_block(block)) {
        rondo__system_release(block);
        return RONDO_OUT_OF_MEMORY(call);
    }
    RONDO_HOOK(block, block, RONDO__BLOCK_CREATED, 0, NULL);
    rondo__live_add(RONDO_OBJECT_ALLOCATION, 1);
    *out_block = block;
    return RONDO_OK;
}

void rondo__block_give_out(rondo__block *block, size_t bytes)
{
    /* relaxed: users order these before their use of the pointer. */
    atomic_store_explicit(&block->bytes, bytes, memory_order_relaxed);
    atomic_store_explicit(&block->in_use, true, memory_order_relaxed);
}

static rondo_status claim(const char *call, const rondo_device *device, void *pointer,
                          const rondo__resource *heap, rondo__block *block)
{
    if (block && rondo__block_pointer(block) != pointer) {
        return RONDO_REFUSE("%s: %p points inside the allocation at %p; free that instead", call,
                            pointer, rondo__block_pointer(block));
    }
    if (block && block->device != device) {
        return RONDO_REFUSE("%s: %p belongs to device %s, not to %s", call, pointer,
                            block->device->id, device->id);
    }
    if (block && block->heap != heap) {
        return RONDO_REFUSE(block->heap ? "%s: %p belongs to a graph, which frees it; only that "
                                          "graph can record a free of it"
                                        : "%s: %p was not allocated in this graph, whose every "
                                          "launch would free it again; free it on a live queue",
                            call, pointer);
    }
    /* relaxed: it only picks the one thread that frees. */
    if (!block || !atomic_exchange_explicit(&block->in_use, false, memory_order_relaxed)) {
        return RONDO_REFUSE("%s: %p is unknown: Rondo did not allocate it, or it was freed already",
                            call, pointer);
    }
    return RONDO_OK;
}

rondo_status rondo__block_claim(const char *call, const rondo_device *device, void *pointer,
                                const rondo__resource *heap, rondo__block **out_block)
{
    const rondo__ranges_reader reader = rondo__ranges_enter(&blocks);
    rondo__block *block = block_of(rondo__ranges_find(reader, (uintptr_t)pointer, 1));
    const rondo_status status = claim(call, device, pointer, heap, block);
    rondo__ranges_leave(reader);
    *out_block = status == RONDO_OK ? block : NULL;
    return status;
}

void rondo__block_unclaim(rondo__block *block)
{
    /* relaxed: as for the claim. */
    atomic_store_explicit(&block->in_use, true, memory_order_relaxed);
}

rondo_status rondo__memory_check(const char *call, rondo_device *device, const char *name,
                                 const void *pointer, size_t bytes, rondo__reach *out_reach)
{
    *out_reach = (rondo__reach){.owner = device};
    const uintptr_t begin = (uintptr_t)pointer;
    if (bytes == 0) {
        return RONDO_OK;
    }
    if (!pointer) {
        return RONDO_REFUSE("%s: %s is NULL", call, name);
    }
    if (bytes > PTRDIFF_MAX || bytes > UINTPTR_MAX - begin) {
        return RONDO_REFUSE("%s: %s, %zu bytes at %p, overflows the address space", call, name,
                            bytes, pointer);
    }
    const rondo__ranges_reader reader = rondo__ranges_enter(&blocks);
    rondo__span *span = rondo__ranges_find(reader, begin, 1);
    const rondo__block *block = block_of(span ? span : rondo__ranges_find(reader, begin, bytes));
    const uintptr_t base = block ? block->span.begin : 0;
    const size_t size = block ? atomic_load_explicit(&block->bytes, memory_order_relaxed) : 0;
    rondo_device *owner = block ? block->device : NULL;
    rondo_memory_kind kind = block ? block->kind : RONDO_MEMORY_HOST;
    rondo__ranges_leave(reader);

    if (!base && device->backend->classify) {
        const rondo__pointer_kind vendors = device->backend->classify(device, pointer);
        owner = vendors == RONDO__UNKNOWN_POINTER ? NULL : device;
        kind = vendors == RONDO__VENDOR_DEVICE_POINTER ? RONDO_MEMORY_DEVICE : RONDO_MEMORY_HOST;
    }
    *out_reach = (rondo__reach){
        owner, kind, owner && kind == RONDO_MEMORY_DEVICE && owner->backend->has_own_memory,
        base != 0};
    if (base && (begin < base || begin + bytes > base + size)) {
        return RONDO_REFUSE("%s: %s, %zu bytes at %p, overruns the allocation of %zu bytes at %p",
                            call, name, bytes, pointer, size, (void *)base);
    }
    return RONDO_OK;
}

bool rondo__memory_reaches(const rondo_device *device, const void *pointer)
{
    const rondo__ranges_reader reader = rondo__ranges_enter(&blocks);
    const rondo__block *block = block_of(rondo__ranges_find(reader, (uintptr_t)pointer, 1));
    const bool reaches = block && (block->device == device ||
                                   (block->kind != RONDO_MEMORY_DEVICE &&
                                    rondo__device_reaches(device, block->device, block->kind)));
    rondo__ranges_leave(reader);
    return reaches;
}

/* The start of the block around `pointer`, with its `reach` or its `bytes`. */
static rondo__span extent_around(const void *pointer, bool is_reach)
{
    const rondo__ranges_reader reader = rondo__ranges_enter(&blocks);
    const rondo__block *block = block_of(rondo__ranges_find(reader, (uintptr_t)pointer, 1));
    rondo__span extent = {0, 0};
    if (block) {
        /* relaxed: as in rondo__block_give_out. */
        const size_t size =
            atomic_load_explicit(is_reach ? &block->reach : &block->bytes, memory_order_relaxed);
        extent = (rondo__span){block->span.begin, block->span.begin + size};
    }
    rondo__ranges_leave(reader);
    return extent;
}

rondo__span rondo__memory_around(const void *pointer)
{
    return extent_around(pointer, false);
}

rondo__span rondo__memory_reach(const void *pointer)
{
    return extent_around(pointer, true);
}

bool rondo_memory_find(const void *pointer, rondo_allocation *out_allocation)
{
    rondo_allocation found = {0};
    if (!rondo__forked) {
        const rondo__ranges_reader reader = rondo__ranges_enter(&blocks);
        const rondo__block *block = block_of(rondo__ranges_find(reader, (uintptr_t)pointer, 1));
        /* relaxed: as in rondo__block_give_out. */
        if (block && atomic_load_explicit(&block->in_use, memory_order_relaxed)) {
            const size_t bytes = atomic_load_explicit(&block->bytes, memory_order_relaxed);
            if ((uintptr_t)pointer - block->span.begin < bytes) {
                found = (rondo_allocation){rondo__block_pointer(block), bytes, block->device,
                                           block->kind};
            }
        }
        rondo__ranges_leave(reader);
    }
    if (out_allocation) {
        *out_allocation = found;
    }
    return found.start;
}

rondo_status rondo__memory_kind_check(const char *call, rondo_memory_kind kind)
{
    if ((unsigned)kind > RONDO_MEMORY_SHARED) {
        return RONDO_REFUSE("%s: memory kind %d is unknown; use the RONDO_MEMORY_ constants", call,
                            (int)kind);
    }
    return RONDO_OK;
}

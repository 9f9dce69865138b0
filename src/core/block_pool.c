#include "core/block_pool.h"

#include "core/device.h"
#include "core/event.h"
#include "core/live.h"

#include <stdlib.h>

enum {
    IDLE_LIMIT_BYTES = 256 << 20,
    LEAST_CAPACITY = 256,
    LOOKS = 8, /* from each end of a ring, so that the time of a call does not grow with the pool */
};

/* Sizes have three significant bits. */
static unsigned step_shift(size_t bytes)
{
    return 61 - (unsigned)__builtin_clzll(bytes);
}

size_t rondo__block_capacity(size_t bytes)
{
    if (bytes <= LEAST_CAPACITY || bytes >= PTRDIFF_MAX) {
        return bytes < LEAST_CAPACITY ? LEAST_CAPACITY : bytes;
    }
    const size_t step = (size_t)1 << step_shift(bytes);
    return (bytes + step - 1) & ~(step - 1);
}

static rondo__block **ring_for(rondo__block_pool *pool, rondo_memory_kind kind, size_t capacity)
{
    const unsigned shift = step_shift(capacity);
    return &pool->newest[kind][4 * (size_t)shift + (capacity >> shift) % 4];
}

rondo__block *rondo__block_pool_find_locked(rondo__block_pool *pool, rondo_memory_kind kind,
                                            size_t capacity, uint64_t queue_id)
{
    RONDO_ASSERT_HELD(&pool->lock);
    rondo__block **ring = ring_for(pool, kind, capacity);
    rondo__block *recent = *ring;
    for (int look = 0; recent && look < LOOKS; look++, recent = recent->older) {
        if ((queue_id && recent->freed_on == queue_id) || rondo__event_is_done(recent->freed)) {
            return recent;
        }
    }
    /* Turning the ring keeps a few stuck frees from hiding the others for ever. */
    for (int look = 0; *ring && look < LOOKS; look++) {
        *ring = (*ring)->newer;
        if (rondo__event_is_done((*ring)->freed)) {
            return *ring;
        }
    }
    return NULL;
}

void rondo__block_pool_take_locked(rondo__block_pool *pool, rondo__block *block)
{
    RONDO_ASSERT_HELD(&pool->lock);
    rondo__block **ring = ring_for(pool, block->kind, block->capacity);
    if (*ring == block) {
        *ring = block->older == block ? NULL : block->older;
    }
    block->older->newer = block->newer;
    block->newer->older = block->older;
    block->earlier_free = block->freed;
    block->freed = NULL;
    pool->bytes -= block->capacity;
    rondo__live_add(RONDO_OBJECT_ALLOCATION, 1);
}

void rondo__block_pool_put_locked(rondo__block_pool *pool, rondo__block *block, rondo_event *freed,
                                  uint64_t queue_id)
{
    RONDO_ASSERT_HELD(&pool->lock);
    rondo__block **ring = ring_for(pool, block->kind, block->capacity);
    block->older = *ring ? *ring : block;
    block->newer = *ring ? (*ring)->newer : block;
    block->older->newer = block;
    block->newer->older = block;
    *ring = block;
    block->freed = rondo__event_retain(freed);
    rondo__event_release(block->earlier_free);
    block->earlier_free = NULL;
    block->freed_on = queue_id;
    block->generation++;
    pool->bytes += block->capacity;
    rondo__live_add(RONDO_OBJECT_ALLOCATION, -1);
}

typedef struct eviction {
    rondo__resource resource;
    rondo__block *block; /* a reference */
    uint64_t generation;
} eviction;

static void evict(rondo__resource *resource, rondo__garbage *garbage)
{
    const eviction *order = (eviction *)resource;
    rondo__block *block = order->block;
    rondo__block_pool *pool = &block->device->pool;
    RONDO_LOCK(&pool->lock);
    if (block->freed && block->generation == order->generation && pool->bytes > IDLE_LIMIT_BYTES) {
        rondo__block_pool_take_locked(pool, block);
        rondo__resource_drop(block, garbage);
    }
    RONDO_UNLOCK(&pool->lock);
    rondo__resource_drop(block, garbage);
    free(resource);
}

bool rondo__block_pool_plan_locked(const rondo__block_pool *pool, rondo__block *block,
                                   rondo__resource **out_eviction)
{
    RONDO_ASSERT_HELD(&pool->lock);
    *out_eviction = NULL;
    if (pool->bytes + block->capacity <= IDLE_LIMIT_BYTES) {
        return true;
    }
    eviction *order = malloc(sizeof *order);
    if (order) {
        rondo__resource_init(&order->resource, evict);
        order->block = rondo__resource_retain(block);
        order->generation = block->generation + 1;
        *out_eviction = &order->resource;
    }
    return order;
}

void rondo__block_pool_cancel_locked(rondo__resource *order)
{
    if (order) {
        rondo__garbage none = {0}; /* the caller holds the block too */
        rondo__resource_drop(((eviction *)order)->block, &none);
        free(order);
    }
}

static void trim_ring_locked(rondo__block_pool *pool, rondo__block *block, rondo__garbage *garbage)
{
    for (const rondo__block *last = block ? block->newer : NULL; block;) {
        rondo__block *next = block == last ? NULL : block->older;
        if (rondo__event_is_done(block->freed)) {
            rondo__block_pool_take_locked(pool, block);
            rondo__resource_drop(block, garbage);
        }
        block = next;
    }
}

bool rondo__block_pool_trim(rondo_device *device)
{
    rondo__block_pool *pool = &device->pool;
    rondo__garbage garbage = {0};
    RONDO_LOCK(&pool->lock);
    for (int kind = 0; pool->bytes > 0 && kind < RONDO__MEMORY_KINDS; kind++) {
        for (int size_class = 0; size_class < RONDO__BLOCK_CLASSES; size_class++) {
            trim_ring_locked(pool, pool->newest[kind][size_class], &garbage);
        }
    }
    RONDO_UNLOCK(&pool->lock);
    const bool any = garbage.plain;
    rondo__garbage_collect(&garbage);
    return any;
}

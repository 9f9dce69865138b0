/* Each device's pool of blocks that a live queue has freed, or will have. */
#ifndef RONDO_CORE_BLOCK_POOL_H
#define RONDO_CORE_BLOCK_POOL_H

#include "base/lock.h"
#include "core/block.h"

enum { RONDO__BLOCK_CLASSES = 4 * 64, RONDO__MEMORY_KINDS = RONDO_MEMORY_SHARED + 1 };

typedef struct rondo__block_pool {
    rondo__lock lock; /* also orders the launches that share a graph's blocks */

    /* Guard: lock */
    size_t bytes;
    rondo__block *newest[RONDO__MEMORY_KINDS][RONDO__BLOCK_CLASSES]; /* each in a ring */
} rondo__block_pool;

/* The capacity of a queue-ordered block for `bytes`: at most a quarter more, and at least 256. */
size_t rondo__block_capacity(size_t bytes);

/* A block whose free is complete, or earlier in the in-order queue `queue_id`, which may be 0.
 * Looks at a few only, and leaves the block in the pool. */
rondo__block *rondo__block_pool_find_locked(rondo__block_pool *pool, rondo_memory_kind kind,
                                            size_t capacity, uint64_t queue_id);

/* The pool's reference to the block goes to the caller, and from the caller. */
void rondo__block_pool_take_locked(rondo__block_pool *pool, rondo__block *block);
void rondo__block_pool_put_locked(rondo__block_pool *pool, rondo__block *block, rondo_event *freed,
                                  uint64_t queue_id);

/* Call this before putting `block`. If that will overfill the pool, it gives a resource for the
 * free to hold, which throws the block out unless it has been used again. False when out of memory.
 */
bool rondo__block_pool_plan_locked(const rondo__block_pool *pool, rondo__block *block,
                                   rondo__resource **out_eviction);

/* Takes that back, if the block is not put after all. */
void rondo__block_pool_cancel_locked(rondo__resource *order);

/* Frees the blocks whose free is complete. True if there were any. */
bool rondo__block_pool_trim(rondo_device *device);

#endif

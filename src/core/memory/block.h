/* A block is one allocation from a back end. A registry finds the block that contains any address,
 * without a lock. */
#ifndef RONDO_CORE_MEMORY_BLOCK_H
#define RONDO_CORE_MEMORY_BLOCK_H

#include "base/ranges.h"
#include "core/memory/resource.h"

#include <rondo/memory.h>

typedef struct rondo__block {
    rondo__resource resource; /* its last release frees the memory */

    /* One byte longer than `capacity`, so that a pointer just past the end is recognised as an
     * overrun, and not taken for ordinary host memory. */
    rondo__span span;
    size_t capacity;
    size_t padding; /* from the start of the back end's allocation, for the sake of alignment */
    rondo_device *device;
    rondo_memory_kind kind;
    bool queue_ordered;

    _Atomic size_t bytes;  /* what copies and fills may touch */
    _Atomic size_t reach;  /* the same or more, while an earlier allocation may still be in use */
    _Atomic bool in_use;   /* given out and not freed; whoever clears it does the freeing */
    rondo__resource *heap; /* a reference, if the block belongs to a graph; set before first use */

    bool is_expected;      /* see rondo__system_expect */
    bool is_freed_by_host; /* by rondo_free, and not in a queue's order */

    /* Guard: the pool's lock, or its graph's */
    struct rondo__block *newer, *older; /* while it is free */

    /* For the pool; see block_pool.h */
    bool is_pooled;
    uint32_t pending_frees;
    rondo_event *earlier_free;     /* a reference to the last use before this allocation, or NULL */
    const rondo__resource *anchor; /* a ticket or NULL */
    uint64_t idle_since;

    /* In a pool: the id of a queue with a command that follows `earlier_free`, or is that event. In
     * a graph: the node of its latest free. */
    uint64_t freed_on;
    bool reused; /* in a graph: it was taken behind a free, which its next must not overtake */
} rondo__block;

static inline void *rondo__block_pointer(const rondo__block *block)
{
    return (void *)block->span.begin;
}

/* Makes a block that is not yet in use. `alignment` is 0 or a power of two. Takes the registry's
 * lock. */
rondo_status rondo__block_create(const char *call, rondo_device *device, rondo_memory_kind kind,
                                 size_t alignment, size_t capacity, rondo__block **out_block);

void rondo__block_give_out(rondo__block *block, size_t bytes);

/* Finds the block in use that starts at `pointer` and belongs to `heap`, which is NULL for one of
 * no graph, and clears `in_use`. Of racing callers one succeeds. Takes no lock. */
rondo_status rondo__block_claim(const char *call, const rondo_device *device, void *pointer,
                                const rondo__resource *heap, rondo__block **out_block);

/* Takes a claim back. */
void rondo__block_unclaim(rondo__block *block);

/* Who can touch some memory. */
typedef struct rondo__reach {
    rondo_device *owner; /* NULL for ordinary host memory */
    rondo_memory_kind kind;
    bool is_private; /* the host cannot */
    bool is_block;   /* Rondo allocated it */
} rondo__reach;

/* Refuses `bytes` at `pointer` unless they touch no block, or lie within one. `name` is what the
 * message calls them. It may ask the driver of `device` about memory that is in no block. */
rondo_status rondo__memory_check(const char *call, rondo_device *device, const char *name,
                                 const void *pointer, size_t bytes, rondo__reach *out_reach);

/* Whether a kernel on a device with its own memory may use `pointer`. Takes no lock. */
bool rondo__memory_reaches(const rondo_device *device, const void *pointer);

/* The allocation that `pointer` lies in, or just behind; all zero if there is none. Takes no lock.
 */
rondo__span rondo__memory_around(const void *pointer);

/* The same, but as far as any pending kernel may rightly touch it. */
rondo__span rondo__memory_reach(const void *pointer);

rondo_status rondo__memory_kind_check(const char *call, rondo_memory_kind kind);

#endif

/* A block is one allocation from a back end, and its entry in the registry of all of them. */
#ifndef RONDO_CORE_BLOCK_H
#define RONDO_CORE_BLOCK_H

#include "base/ranges.h"
#include "core/resource.h"

#include <rondo/memory.h>

typedef struct rondo__block {
    rondo__resource resource; /* its last release frees the memory */

    /* Has one byte more than `capacity`, so that a pointer just past the end is known as an
     * overrun, and not taken for ordinary host memory. */
    rondo__span span;
    size_t capacity;
    rondo_device *device;
    rondo_memory_kind kind;
    bool queue_ordered;

    _Atomic size_t bytes;  /* what copies and fills may touch */
    _Atomic bool in_use;   /* given out and not freed; whoever clears it does the freeing */
    rondo__resource *heap; /* a reference, if the block belongs to a graph; set before first use */

    /* While it is in use, if it was taken behind a free that may still be pending. Its next free
     * must not overtake that one. Live, a reference to it; in a graph, `freed_on` stays. */
    rondo_event *earlier_free;
    bool reused;

    /* While it is free. Guard: the pool's lock, or its graph's. */
    struct rondo__block *newer, *older;
    rondo_event *freed; /* in a pool: a reference to its free; NULL once it is taken out */
    uint64_t
        freed_on; /* in a pool: the id of that free's queue, if in-order; in a graph: its node */
    uint64_t generation; /* counts its stays in the pool */
} rondo__block;

static inline void *rondo__block_pointer(const rondo__block *block)
{
    return (void *)block->span.begin;
}

/* Makes a block that is not yet in use. Takes the registry's lock. */
rondo_status rondo__block_create(const char *call, rondo_device *device, rondo_memory_kind kind,
                                 size_t capacity, rondo__block **out_block);

void rondo__block_give_out(rondo__block *block, size_t bytes);

/* Finds the block in use that starts at `pointer` and belongs to `heap`, which is NULL for one of
 * no graph, and clears `in_use`. Of racing callers one succeeds. Takes no lock. */
rondo_status rondo__block_claim(const char *call, const rondo_device *device, void *pointer,
                                const rondo__resource *heap, rondo__block **out_block);

/* Who can touch some memory. */
typedef struct rondo__reach {
    rondo_device *owner; /* NULL for ordinary host memory */
    rondo_memory_kind kind;
    bool is_private; /* the host cannot */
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

rondo_status rondo__memory_kind_check(const char *call, rondo_memory_kind kind);

#endif

/* The bytes of Rondo's allocations that nothing has written: a bitmap for each page, in a hash
 * table. Every instrumented write removes its bytes, whichever thread makes it. Since the C library
 * and other uninstrumented code write unseen, bytes count as unwritten only while their word also
 * holds what the runtime filled it with. A word that holds all of that filling counts in any case,
 * since only a copy of unwritten bytes puts it there.
 *
 * A program may allocate and write on several threads before it calls rondo_sim_explore, so this
 * needs no run token. A page's record is never removed, and serves each block that lies there. */
#ifndef RONDO_SIM_KERNEL_UNWRITTEN_H
#define RONDO_SIM_KERNEL_UNWRITTEN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIM_UNWRITTEN_PAGE_BYTES = 4096, SIM_UNWRITTEN_BUCKETS = 1024 };

extern struct sim_unwritten_page *_Atomic rondo__sim_unwritten_buckets[SIM_UNWRITTEN_BUCKETS];

void rondo__sim_unwritten_remove(uintptr_t address, size_t bytes);
bool rondo__sim_unwritten_has(uintptr_t address, size_t bytes);

/* Whether some byte of the filling has this value. */
bool rondo__sim_unwritten_is_filling(uint8_t byte);

static inline struct sim_unwritten_page *_Atomic *sim_unwritten_bucket(uintptr_t address)
{
    return &rondo__sim_unwritten_buckets[address / SIM_UNWRITTEN_PAGE_BYTES %
                                         SIM_UNWRITTEN_BUCKETS];
}

/* The fast path of the next two. relaxed: a block is made before it is used. */
static inline bool sim_unwritten_may_have(uintptr_t address)
{
    return atomic_load_explicit(sim_unwritten_bucket(address), memory_order_relaxed) != NULL;
}

/* Comes before a write. */
static inline void sim_unwritten_remove(const volatile void *address, size_t bytes)
{
    if (sim_unwritten_may_have((uintptr_t)address)) {
        rondo__sim_unwritten_remove((uintptr_t)address, bytes);
    }
}

/* Whether all of the bytes are unwritten. */
static inline bool sim_unwritten_has(uintptr_t address, size_t bytes)
{
    return sim_unwritten_may_have(address) && rondo__sim_unwritten_has(address, bytes);
}

#endif

/* Shadow memory for the accesses of items: a happens-before race detector, exact to the byte.
 *
 * For each byte it keeps the last plain write, and two accesses of each other kind that nothing
 * has been ordered after. Two are enough where barriers give all of the order. If they come from
 * different groups, any later access is unordered with one of them; and otherwise they come from
 * one group between two barriers, where any access is by another item than one of them. Where
 * sub-group barriers or releases order some items, or scopes differ, the two may miss a race that
 * another order of the items shows. No race is ever invented. Needs the run token. */
#ifndef RONDO_SIM_KERNEL_SHADOW_H
#define RONDO_SIM_KERNEL_SHADOW_H

#include "sim/kernel/item_order.h"

typedef enum sim_use {
    SIM_USE_READ,
    SIM_USE_WRITE,
    SIM_USE_ATOMIC_READ,
    SIM_USE_ATOMIC_WRITE, /* or a read-modify-write */
    SIM_USE_COUNT,
} sim_use;

static inline bool sim_use_is_atomic(sim_use use)
{
    return use >= SIM_USE_ATOMIC_READ;
}

/* An access that the running item is about to make. */
typedef struct sim_item_access {
    uintptr_t address;
    size_t bytes;
    sim_use use;
    const void *site;
} sim_item_access;

/* An earlier access that races with one. */
typedef struct sim_rival {
    sim_stamp stamp;
    sim_use use;
    uintptr_t address; /* of the first bytes that they share */
    size_t bytes;
} sim_rival;

enum { SIM_SHADOW_CACHE_SLOTS = 32 };

/* Starts as zero. */
typedef struct sim_shadow {
    sim_arena arena;
    struct sim_shadow_region *tree;
    struct sim_shadow_block *newest;
    struct sim_shadow_block *cache[SIM_SHADOW_CACHE_SLOTS];
} sim_shadow;

/* Records the access, with the group's `time`. Returns true, and a rival, if it races. */
bool rondo__sim_shadow_add(sim_shadow *shadow, const sim_group_order *order,
                           const sim_item_access *access, uint32_t time, sim_rival *out_rival);

/* Whether any of the bytes has been written. */
bool rondo__sim_shadow_is_written(sim_shadow *shadow, uintptr_t address, size_t bytes);

/* What has been released to the atomic at `address`. The caller may change it. */
sim_item_clock *rondo__sim_shadow_released(sim_shadow *shadow, uintptr_t address);

/* A hash of the addresses and the present values of all bytes that have been written. The bytes of
 * a new allocation's filling count as zeros, so that a mere copy of them changes nothing. */
uint64_t rondo__sim_shadow_hash_written(const sim_shadow *shadow);

/* The first forgets the accesses to some bytes. The second forgets all, and frees the memory. */
void rondo__sim_shadow_forget(sim_shadow *shadow, uintptr_t address, size_t bytes);
void rondo__sim_shadow_clear(sim_shadow *shadow);

#endif

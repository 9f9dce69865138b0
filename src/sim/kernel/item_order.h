/* Happens-before among the items of one launch. Only barriers, and atomics and fences that release
 * and acquire, create it.
 *
 * Each work-group has a logical time, and each access is stamped with its group, its item and that
 * time. A barrier advances the time, and notes it: whatever its items did at an earlier time is
 * before whatever they do next. So barriers cost no more than a counter, and only releases need
 * vector clocks.
 *
 * Atomics and fences have scopes, as in the heterogeneous-race-free models with scope inclusion: a
 * release reaches an acquire only if the scope of each includes the other's item. So an atomic has
 * one clock for the device, one for each work-group and one for each sub-group. A release or an
 * acquire uses those of its own item that are no wider than its scope. Needs the run token. */
#ifndef RONDO_SIM_KERNEL_ITEM_ORDER_H
#define RONDO_SIM_KERNEL_ITEM_ORDER_H

#include "protocol/kernel.h"
#include "sim/kernel/item_clock.h"

#include <stdbool.h>

/* Who made an access, where and when. All zero stands for none. */
typedef struct sim_stamp {
    uint64_t site : 50; /* a return address */
    uint64_t scope : 2; /* of an atomic access */
    uint64_t item : 12;
    uint32_t group; /* counted in the order of starting */
    uint32_t time;
} sim_stamp;

/* A clock for each scope that holds more than one item. */
typedef struct sim_scoped_clocks {
    sim_item_clock of[SIM_SCOPE_ITEM];
} sim_scoped_clocks;

typedef struct sim_item_clocks {
    sim_item_clock known;     /* what it has acquired */
    sim_scoped_clocks fenced; /* what its release fences publish */
    sim_scoped_clocks loaded; /* what its next acquire fence acquires */
    uint32_t fence_time;      /* of its last release fence, until an atomic write has carried it */
} sim_item_clocks;

/* The state of one running group. */
typedef struct sim_group_order {
    sim_arena *group_arena, *launch_arena;
    uint32_t group, item_count, sub_group_items;
    uint32_t item;   /* that is running */
    sim_scope scope; /* of its atomics and fences */
    uint32_t now;    /* from 1 */
    uint32_t barrier_time;

    /* Each is NULL until it is needed. */
    uint32_t *sub_group_barrier_times;
    sim_item_clocks *clocks;
} sim_group_order;

/* The part of the next function that looks beyond the group's own barriers. */
bool rondo__sim_order_reaches(const sim_group_order *order, sim_stamp earlier);

/* Whether `earlier` happens before what the running item does next. An empty stamp does. */
static inline bool sim_order_covers(const sim_group_order *order, sim_stamp earlier)
{
    if (earlier.time == 0 ||
        (earlier.group == order->group &&
         (earlier.time < order->barrier_time || earlier.item == order->item))) {
        return true;
    }
    return (order->clocks || order->sub_group_barrier_times) &&
           rondo__sim_order_reaches(order, earlier);
}

/* The narrowest scope of the running item that includes the item of `other`. */
static inline sim_scope sim_order_common_scope(const sim_group_order *order, sim_stamp other)
{
    const uint32_t item = other.item;
    return other.group != order->group ? SIM_SCOPE_DEVICE
           : item == order->item       ? SIM_SCOPE_ITEM
           : item / order->sub_group_items == order->item / order->sub_group_items
               ? SIM_SCOPE_SUB_GROUP
               : SIM_SCOPE_WORK_GROUP;
}

void rondo__sim_order_pass_barrier(sim_group_order *order, uint32_t first, uint32_t count);

/* Turns a group of one item into one of `count`, whose first has that item's past. */
void rondo__sim_order_widen(sim_group_order *order, uint32_t count);

/* The running item reads or writes an atomic with the memory order `kind`. `released` is what has
 * been released to that atomic. The result of a write is what it adds to that, and is often all
 * NULL. */
void rondo__sim_order_load(sim_group_order *order, sim_scoped_clocks released, int kind);
sim_scoped_clocks rondo__sim_order_store(sim_group_order *order, int kind);

/* The time to stamp on the running item's atomic write. Whoever acquires a fence through the write
 * may then reset the atomic, as the last group of a reduction does. So the first write after a
 * release fence counts as before it. */
uint32_t rondo__sim_order_time_of_store(sim_group_order *order);

void rondo__sim_order_fence(sim_group_order *order, int kind);

#endif

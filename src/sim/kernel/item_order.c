/* A clock has three kinds of key: an item, a sub-group and a whole group. An entry says that all
 * which those items did before its time is known. So a release publishes what barriers have
 * ordered before it in two entries, however many items took part. */
#include "sim/kernel/item_order.h"

#include "sim/report/verdict.h"

enum { FIRST_SUB_GROUP = 1 << 12, WHOLE_GROUP = 1 << 13, MAX_CLOCK_BYTES = 1 << 30 };

static uint64_t key_of(uint32_t group, uint32_t who)
{
    return (uint64_t)group << 32 | who;
}

static bool acquires(int kind)
{
    return kind != __ATOMIC_RELAXED && kind != __ATOMIC_RELEASE;
}

static bool releases(int kind)
{
    return kind >= __ATOMIC_RELEASE;
}

static uint32_t sub_group_barrier_time(const sim_group_order *order)
{
    const uint32_t *times = order->sub_group_barrier_times;
    return times ? times[order->item / order->sub_group_items] : 0;
}

bool rondo__sim_order_reaches(const sim_group_order *order, sim_stamp earlier)
{
    const uint32_t item = earlier.item;
    const uint32_t sub_group = item / order->sub_group_items;
    if (earlier.group == order->group && sub_group == order->item / order->sub_group_items &&
        earlier.time < sub_group_barrier_time(order)) {
        return true;
    }
    sim_item_clock known = order->clocks ? order->clocks[order->item].known : NULL;
    const uint32_t whos[] = {item, FIRST_SUB_GROUP + sub_group, WHOLE_GROUP};
    for (size_t i = 0; known && i < sizeof whos / sizeof *whos; i++) {
        if (earlier.time < rondo__sim_item_clock_time(known, key_of(earlier.group, whos[i]))) {
            return true;
        }
    }
    return false;
}

static void join(const sim_group_order *order, sim_item_clock *into, sim_item_clock from)
{
    *into = rondo__sim_item_clock_join(order->launch_arena, *into, from);
}

void rondo__sim_order_pass_barrier(sim_group_order *order, uint32_t first, uint32_t count)
{
    order->now++;
    if (count == order->item_count) {
        order->barrier_time = order->now;
    } else {
        if (!order->sub_group_barrier_times) {
            order->sub_group_barrier_times =
                rondo__sim_arena_take(order->group_arena, order->item_count * sizeof(uint32_t));
        }
        order->sub_group_barrier_times[first / order->sub_group_items] = order->now;
    }
    sim_item_clock pooled = NULL;
    for (uint32_t i = first; order->clocks && i < first + count; i++) {
        join(order, &pooled, order->clocks[i].known);
    }
    for (uint32_t i = first; pooled && i < first + count; i++) {
        order->clocks[i].known = pooled;
    }
}

static sim_item_clocks *own_clocks(sim_group_order *order)
{
    if (!order->clocks) {
        order->clocks =
            rondo__sim_arena_take(order->group_arena, order->item_count * sizeof *order->clocks);
    }
    return &order->clocks[order->item];
}

void rondo__sim_order_widen(sim_group_order *order, uint32_t count)
{
    const sim_item_clocks *first = order->clocks;
    order->item_count = order->sub_group_items = count;
    order->clocks = NULL;
    if (first) {
        *own_clocks(order) = *first;
    }
}

/* All that happens before the running item's present. */
static sim_item_clock snapshot(sim_group_order *order)
{
    sim_arena *arena = order->launch_arena;
    if (arena->bytes > MAX_CLOCK_BYTES) {
        rondo__sim_unsupported("a kernel whose releases and fences need more than 1 GiB of clocks");
    }
    const uint32_t group = order->group;
    const uint32_t sub_group = FIRST_SUB_GROUP + order->item / order->sub_group_items;
    sim_item_clock clock = own_clocks(order)->known;
    clock =
        rondo__sim_item_clock_raise(arena, clock, key_of(group, WHOLE_GROUP), order->barrier_time);
    clock = rondo__sim_item_clock_raise(arena, clock, key_of(group, sub_group),
                                        sub_group_barrier_time(order));
    return rondo__sim_item_clock_raise(arena, clock, key_of(group, order->item), ++order->now);
}

/* Puts a snapshot in the place of each clock that the running item's scope reaches. */
static void release_into(sim_group_order *order, sim_scoped_clocks *clocks)
{
    sim_item_clock past = snapshot(order);
    for (sim_scope scope = order->scope; scope < SIM_SCOPE_ITEM; scope++) {
        clocks->of[scope] = past;
    }
}

void rondo__sim_order_load(sim_group_order *order, sim_scoped_clocks released, int kind)
{
    for (sim_scope scope = 0; scope < SIM_SCOPE_ITEM; scope++) {
        if (released.of[scope]) {
            sim_item_clocks *own = own_clocks(order);
            const bool is_acquired = acquires(kind) && scope >= order->scope;
            join(order, is_acquired ? &own->known : &own->loaded.of[scope], released.of[scope]);
        }
    }
}

sim_scoped_clocks rondo__sim_order_store(sim_group_order *order, int kind)
{
    sim_scoped_clocks added =
        order->clocks ? order->clocks[order->item].fenced : (sim_scoped_clocks){0};
    if (releases(kind)) {
        release_into(order, &added);
    }
    return added;
}

uint32_t rondo__sim_order_time_of_store(sim_group_order *order)
{
    if (!order->clocks) {
        return order->now;
    }
    const uint32_t time = order->clocks[order->item].fence_time;
    order->clocks[order->item].fence_time = 0;
    const bool has_passed_barrier =
        time < order->barrier_time || time < sub_group_barrier_time(order);
    return time == 0 || has_passed_barrier ? order->now : time;
}

void rondo__sim_order_fence(sim_group_order *order, int kind)
{
    sim_item_clocks *own = own_clocks(order);
    for (sim_scope scope = order->scope; acquires(kind) && scope < SIM_SCOPE_ITEM; scope++) {
        join(order, &own->known, own->loaded.of[scope]);
    }
    if (releases(kind)) {
        own->fence_time = order->now;
        release_into(order, &own->fenced);
    }
}

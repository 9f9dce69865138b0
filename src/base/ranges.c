#include "base/ranges.h"

#include <search.h>
#include <string.h>

enum { SIDE = 1, READER = 2 };

/* Spans that overlap are equal. */
static int compare(const void *left, const void *right)
{
    const rondo__span *a = left;
    const rondo__span *b = right;
    return (a->begin >= b->end) - (a->end <= b->begin);
}

bool rondo__ranges_find(rondo__ranges *ranges, rondo__span span, void *out_entry, size_t bytes)
{
    /* acquire: pairs with the exchange in turn_door. */
    const uint64_t side =
        atomic_fetch_add_explicit(&ranges->door, READER, memory_order_acquire) & SIDE;
    void *const *node = tfind(&span, &ranges->trees[side], compare);
    if (node) {
        memcpy(out_entry, *node, bytes);
    }
    /* release: pairs with the load in turn_door, after which the writer changes this side. */
    atomic_fetch_add_explicit(&ranges->came_out[side], 1, memory_order_release);
    return node != NULL;
}

static uint64_t unread_side(rondo__ranges *ranges)
{
    /* relaxed: only writers change the side, and they take turns. */
    return (atomic_load_explicit(&ranges->door, memory_order_relaxed) & SIDE) ^ SIDE;
}

static void **unread_tree(rondo__ranges *ranges)
{
    return &ranges->trees[unread_side(ranges)];
}

static void turn_door(rondo__ranges *ranges)
{
    /* release: publishes the changed tree, and the count zeroed at the last turn, to readers. */
    const uint64_t door =
        atomic_exchange_explicit(&ranges->door, unread_side(ranges), memory_order_release);
    _Atomic uint64_t *came_out = &ranges->came_out[door & SIDE];
    /* acquire: pairs with the readers' last operation. */
    while (atomic_load_explicit(came_out, memory_order_acquire) != door / READER) {
        rondo__yield();
    }
    atomic_store_explicit(came_out, 0, memory_order_relaxed);
}

bool rondo__ranges_insert(rondo__ranges *ranges, rondo__span *entry)
{
    if (!tsearch(entry, unread_tree(ranges), compare)) {
        return false;
    }
    turn_door(ranges);
    if (!tsearch(entry, unread_tree(ranges), compare)) {
        turn_door(ranges);
        tdelete(entry, unread_tree(ranges), compare);
        return false;
    }
    return true;
}

rondo__span *rondo__ranges_remove(rondo__ranges *ranges, rondo__span span)
{
    void *const *node = tfind(&span, unread_tree(ranges), compare);
    if (!node) {
        return NULL;
    }
    rondo__span *entry = *node;
    tdelete(entry, unread_tree(ranges), compare);
    turn_door(ranges);
    tdelete(entry, unread_tree(ranges), compare);
    return entry;
}

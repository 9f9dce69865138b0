#include "base/ranges.h"

#include <search.h>

enum { SIDE = 1, READER = 2 };

/* Spans that overlap are equal. */
static int compare(const void *left, const void *right)
{
    const rondo__span *a = left;
    const rondo__span *b = right;
    return (a->begin >= b->end) - (a->end <= b->begin);
}

/* Any stripe is correct, so the scheduler need not explore this choice. The sanitizer must not see
 * it either, since logical threads share their real thread's variables. */
__attribute__((no_sanitize("thread"))) static unsigned own_stripe(void)
{
    static unsigned threads;
    static _Thread_local unsigned own_number; /* from 1 */
    if (!own_number) {
        own_number = __atomic_add_fetch(&threads, 1, __ATOMIC_RELAXED);
    }
    return own_number % RONDO__READ_STRIPES;
}

rondo__ranges_reader rondo__ranges_enter(rondo__ranges *ranges)
{
    rondo__read_stripe *stripe = &ranges->stripes[own_stripe()];
    /* acquire: pairs with the exchange in toggle_stripe. */
    const uint64_t side =
        atomic_fetch_add_explicit(&stripe->version, READER, memory_order_acquire) & SIDE;
    return (rondo__ranges_reader){&ranges->trees[side], &stripe->departures[side]};
}

void rondo__ranges_leave(rondo__ranges_reader reader)
{
    /* release: pairs with the load in toggle_stripe, after which the writer changes this side. */
    atomic_fetch_add_explicit(reader.departures, 1, memory_order_release);
}

rondo__span *rondo__ranges_find(rondo__ranges_reader reader, uintptr_t begin, size_t bytes)
{
    const rondo__span span = {begin, begin + bytes};
    void *const *node = tfind(&span, reader.tree, compare);
    return node ? *node : NULL;
}

static void **inactive_tree(rondo__ranges *ranges)
{
    return &ranges->trees[ranges->active_side ^ SIDE];
}

static void toggle_stripe(rondo__read_stripe *stripe, unsigned side)
{
    /* release: publishes the changed tree to readers, with the departure count that the previous
     * toggle reset. */
    const uint64_t version = atomic_exchange_explicit(&stripe->version, side, memory_order_release);
    if (version < READER) {
        return;
    }
    _Atomic uint64_t *departures = &stripe->departures[version & SIDE];
    /* acquire: pairs with the readers' last operation. */
    while (atomic_load_explicit(departures, memory_order_acquire) != version / READER) {
        rondo__yield();
    }
    atomic_store_explicit(departures, 0, memory_order_relaxed);
}

static void toggle_version(rondo__ranges *ranges)
{
    ranges->active_side ^= SIDE;
    for (int i = 0; i < RONDO__READ_STRIPES; i++) {
        toggle_stripe(&ranges->stripes[i], ranges->active_side);
    }
}

bool rondo__ranges_insert(rondo__ranges *ranges, rondo__span *entry)
{
    if (!tsearch(entry, inactive_tree(ranges), compare)) {
        return false;
    }
    toggle_version(ranges);
    if (!tsearch(entry, inactive_tree(ranges), compare)) {
        toggle_version(ranges);
        tdelete(entry, inactive_tree(ranges), compare);
        return false;
    }
    return true;
}

void rondo__ranges_remove(rondo__ranges *ranges, const rondo__span *entry)
{
    tdelete(entry, inactive_tree(ranges), compare);
    toggle_version(ranges);
    tdelete(entry, inactive_tree(ranges), compare);
}

#include "base/lane.h"

#define BUSY ((rondo__link *)1)

void rondo__lane_push(rondo__lane *lane, rondo__link *link)
{
    rondo__link *top = NULL; /* a guess, which spares fetching the line twice */
    do {
        link->next = top;
        /* seq_cst: publishes the work to take_inbox, and is one side of the handshake in crew.h. */
    } while (!atomic_compare_exchange_weak_explicit(&lane->inbox, &top, link, memory_order_seq_cst,
                                                    memory_order_relaxed));
}

static rondo__link *take_inbox(rondo__lane *lane)
{
    /* acquire: pairs with the push. release: whoever sees the inbox empty also sees BUSY. */
    rondo__link *newest = atomic_exchange_explicit(&lane->inbox, NULL, memory_order_acq_rel);
    rondo__link *oldest = NULL;
    while (newest) {
        rondo__link *link = newest;
        newest = link->next;
        link->next = oldest;
        oldest = link;
    }
    return oldest;
}

rondo__link *rondo__lane_take(rondo__lane *lane,
                              bool (*wanted)(const rondo__link *link, const void *data),
                              const void *data)
{
    if (!rondo__lane_has_work(lane)) {
        return NULL;
    }
    /* acquire: takes the list from the store below. */
    rondo__link *first = atomic_exchange_explicit(&lane->backlog, BUSY, memory_order_acquire);
    if (first == BUSY) {
        return NULL;
    }
    if (!first) {
        first = take_inbox(lane);
    }
    const bool take = first && (!wanted || wanted(first, data));
    /* release: hands the list to the next taker's exchange. */
    atomic_store_explicit(&lane->backlog, take ? first->next : first, memory_order_release);
    return take ? first : NULL;
}

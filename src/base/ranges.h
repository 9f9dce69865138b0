/* A set of disjoint address ranges with wait-free lookup and a single writer at a time, built with
 * the Left-Right technique.
 *
 * There are two copies of a search tree, and a version index that names the copy that readers use.
 * The writer changes the inactive copy, toggles the version index, waits until every earlier reader
 * has departed, and repeats the change on the other copy. No tree changes while it is read, so no
 * deferred reclamation is needed.
 *
 * The read indicator is striped. Threads take stripes in turn, so that readers write no common
 * cache line until they outnumber the stripes. Each stripe has its own copy of the version index,
 * in one word with its count of arrivals, and the writer toggles the stripes one after another.
 *
 * Progress. Readers are wait-free, and make two atomic operations wherever the ranges lie. The
 * writer waits for lookups that have begun, which run no user code and take no lock. */
#ifndef RONDO_BASE_RANGES_H
#define RONDO_BASE_RANGES_H

#include "base/os/os.h"

/* An entry, which the caller owns and does not change while it is in the set. */
typedef struct rondo__span {
    uintptr_t begin, end;
} rondo__span;

/* Under the scheduler, each stripe adds steps to every change, and two show all that more would. */
#ifdef RONDO__SCHEDULED
enum { RONDO__READ_STRIPES = 2 };
#else
enum { RONDO__READ_STRIPES = 32 };
#endif

typedef struct rondo__read_stripe {
    _Alignas(
        RONDO__CACHE_LINE) _Atomic uint64_t version; /* arrivals since the toggle << 1 | side */
    _Atomic uint64_t departures[2];                  /* readers that have left each side */
} rondo__read_stripe;

/* Starts as zero. */
typedef struct rondo__ranges {
    void *trees[2];
    unsigned active_side; /* the writer's own copy */
    rondo__read_stripe stripes[RONDO__READ_STRIPES];
} rondo__ranges;

/* A read guard. Lookups happen between entering and leaving, and the entries found stay valid until
 * the reader leaves. */
typedef struct rondo__ranges_reader {
    void *const *tree;
    _Atomic uint64_t *departures;
} rondo__ranges_reader;

rondo__ranges_reader rondo__ranges_enter(rondo__ranges *ranges);
void rondo__ranges_leave(rondo__ranges_reader reader);

/* Returns some entry that overlaps the `bytes` at `begin`, or NULL. `bytes` must not be 0. */
rondo__span *rondo__ranges_find(rondo__ranges_reader reader, uintptr_t begin, size_t bytes);

/* The caller serialises these two. Inserting returns false, with no change, when out of memory.
 * After removing, no reader has the entry any more. */
bool rondo__ranges_insert(rondo__ranges *ranges, rondo__span *entry);
void rondo__ranges_remove(rondo__ranges *ranges, const rondo__span *entry);

#endif

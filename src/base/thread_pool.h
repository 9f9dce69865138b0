/* The idle protocol of a work-stealing thread pool. Each worker takes work from its own run queue,
 * steals from the others when that is empty, and sleeps when all are empty.
 *
 * A worker is working, searching or asleep, and `state` counts the last two. `state` changes only
 * when a worker runs out of work or finds some again, so a busy pool shares no written cache line.
 *
 * Invariant. If a run queue has work and a worker is asleep, then a worker is searching, or some
 * thread is about to wake one. Three steps maintain the invariant:
 *   - a producer pushes, and then reads `state`;
 *   - a worker counts itself asleep, and then checks the run queues;
 *   - the last searcher to find work stops counting itself, and then checks the run queues.
 * Each step is one side of a Dekker-style handshake: a write to one word, and then a read of the
 * other. All these operations are seq_cst, so of two threads that race, at least one sees the
 * other's write, and no wake-up is lost.
 *
 * A sleeper that leaves the pool becomes a searcher first, so it leaves by the third step.
 *
 * Scanning the run queues takes their cache lines from the threads that push. So, as in Tokio, at
 * most half of the workers scan at once. The other searchers stand by, and watch only `scanners`.
 * They stay awake so that the next large kernel need not wake them one by one. The invariant does
 * not depend on that count, since every searcher looks at the run queues before it sleeps. */
#ifndef RONDO_BASE_THREAD_POOL_H
#define RONDO_BASE_THREAD_POOL_H

#include "base/run_queue.h"

/* Set the run queues before the first push; the rest starts as zero. */
typedef struct rondo__thread_pool {
    _Alignas(RONDO__CACHE_LINE) rondo__run_queue *run_queues;
    uint32_t run_queue_count;
    _Alignas(RONDO__CACHE_LINE) _Atomic uint32_t state; /* searching | asleep << 16 */
    _Atomic uint32_t wake_ups;                          /* sent and not yet taken; a futex */
    _Alignas(RONDO__CACHE_LINE) _Atomic uint32_t scanners;
} rondo__thread_pool;

/* One worker thread's private state. */
typedef struct rondo__worker {
    rondo__thread_pool *thread_pool;
    uint32_t run_queue;
    bool searching;

    /* A streak is the work that it does between two searches. */
    uint32_t jobs_run; /* which the pool's user may count, modulo 2^32 */
    uint32_t streak_start;
    uint64_t last_poll_ns;
} rondo__worker;

/* Adds work to the run queue at `index`, and wakes a worker unless one is searching. */
void rondo__thread_pool_push(rondo__thread_pool *thread_pool, uint32_t index, rondo__link *link);

/* Returns work, from the worker's own run queue if that has any. Sleeps until there is work, or
 * returns NULL after the deadline. The pool then no longer relies on the worker, which may exit. */
rondo__link *rondo__worker_find_until(rondo__worker *worker, uint64_t deadline_ns);

static inline rondo__link *rondo__worker_find(rondo__worker *worker)
{
    return rondo__worker_find_until(worker, RONDO__NO_DEADLINE);
}

/* After a streak of tiny jobs, a worker that finds no more pauses before it searches. Call this
 * where that would only delay other work. */
static inline void rondo__worker_end_streak(rondo__worker *worker)
{
    worker->streak_start = worker->jobs_run;
}

/* Counts the worker as searching ahead of rondo__worker_find. Call it before telling other threads
 * that the work in hand is done: their next push then wakes nobody. */
void rondo__worker_start_search(rondo__worker *worker);

/* Undoes rondo__worker_start_search, if the worker got work in some other way. */
void rondo__worker_stop_search(rondo__worker *worker);

#endif

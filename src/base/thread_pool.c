#include "base/thread_pool.h"

#include "base/inlining.h"
#include "base/lock.h"

enum {
    SEARCHING = 1,
    ASLEEP = 1 << 16,

    /* About ten times what a wake-up costs its sender. */
    SEARCH_NS = 50000,

    /* A worker that polls without pausing takes each command as it is submitted, and every step of
     * both threads is then a cache miss. With a pause, the worker finds a chain of commands. */
    POLL_INTERVAL_NS = 1500,

    /* A worker that runs out of work after a streak of tiny jobs has caught up with the thread that
     * makes them ready. Each such meeting costs that thread several cache misses, so the worker
     * lets it get well ahead. Between chiplets this takes a third off the time of a chain. */
    LEAST_STREAK_JOBS = 8,
    TINY_JOB_NS = 250,
    STREAK_PAUSE_NS = 10000,

    /* Scanning so few costs less than counting the scanners. */
    UNCAPPED_RUN_QUEUES = 2,

    /* How long a worker that wants to leave waits for a wake-up that is on its way. */
    WAKE_UP_NS = 10000000,
};

static bool has_work(rondo__thread_pool *thread_pool)
{
    for (uint32_t index = 0; index < thread_pool->run_queue_count; index++) {
        if (rondo__run_queue_has_work(&thread_pool->run_queues[index])) {
            return true;
        }
    }
    return false;
}

/* Wakes a sleeping worker unless one is searching. The sender counts the sleeper as searching at
 * once, so that further pushes wake no more workers. */
static void notify(rondo__thread_pool *thread_pool)
{
    /* seq_cst: the handshake in thread_pool.h. */
    uint32_t state = atomic_load_explicit(&thread_pool->state, memory_order_seq_cst);
    while (state % ASLEEP == 0 && state >= ASLEEP) {
        /* relaxed: any worker that this value counts as searching also stops searching after the
         * load above. */
        if (atomic_compare_exchange_weak_explicit(&thread_pool->state, &state,
                                                  state - ASLEEP + SEARCHING, memory_order_relaxed,
                                                  memory_order_relaxed)) {
            /* release: pairs with sleep_until_woken, so that the sleeper's next change of `state`
             * comes after this one. */
            atomic_fetch_add_explicit(&thread_pool->wake_ups, 1, memory_order_release);
            rondo__futex_wake_one(&thread_pool->wake_ups);
            return;
        }
    }
}

void rondo__thread_pool_push(rondo__thread_pool *thread_pool, uint32_t index, rondo__link *link)
{
    rondo__run_queue_push(&thread_pool->run_queues[index], link);
    notify(thread_pool);
}

/* Turns a sleeper into a searcher, as notify does. Fails if every sleeper has been sent a wake-up.
 */
static bool wake_self(rondo__thread_pool *thread_pool)
{
    /* relaxed: the handshake is with the end of the search, which comes after this. */
    uint32_t state = atomic_load_explicit(&thread_pool->state, memory_order_relaxed);
    while (state >= ASLEEP) {
        if (atomic_compare_exchange_weak_explicit(&thread_pool->state, &state,
                                                  state - ASLEEP + SEARCHING, memory_order_relaxed,
                                                  memory_order_relaxed)) {
            /* This thread may have consumed a futex wake that another sleeper needs. */
            rondo__futex_wake_one(&thread_pool->wake_ups);
            return true;
        }
    }
    return false;
}

/* False if the deadline came first. Either way, the worker is then counted as searching. */
static bool sleep_until_woken(rondo__thread_pool *thread_pool, uint64_t deadline_ns)
{
    RONDO_ASSERT_UNLOCKED();
    /* seq_cst: the handshake in thread_pool.h. */
    atomic_fetch_add_explicit(&thread_pool->state, ASLEEP - SEARCHING, memory_order_seq_cst);
    if (has_work(thread_pool)) {
        notify(thread_pool); /* perhaps this very worker */
        rondo__yield();      /* a preempted consumer may hold the work */
    }
    uint32_t wake_ups = 1;
    /* acquire: pairs with notify. */
    while (!atomic_compare_exchange_weak_explicit(&thread_pool->wake_ups, &wake_ups, wake_ups - 1,
                                                  memory_order_acquire, memory_order_relaxed)) {
        if (wake_ups > 0) {
            continue;
        }
        if (deadline_ns != RONDO__NO_DEADLINE && rondo__now_ns() >= deadline_ns) {
            if (wake_self(thread_pool)) {
                return false;
            }
            deadline_ns = rondo__now_ns() + WAKE_UP_NS;
        }
        rondo__futex_wait(&thread_pool->wake_ups, 0, deadline_ns);
        wake_ups = 1;
    }
    return true;
}

void rondo__worker_start_search(rondo__worker *worker)
{
    if (!worker->searching) {
        worker->searching = true;
        /* relaxed: the handshake is with the end of the search, which comes after this. */
        atomic_fetch_add_explicit(&worker->thread_pool->state, SEARCHING, memory_order_relaxed);
    }
}

void rondo__worker_stop_search(rondo__worker *worker)
{
    if (worker->searching) {
        worker->searching = false;
        rondo__thread_pool *thread_pool = worker->thread_pool;
        /* seq_cst: the handshake in thread_pool.h. */
        const uint32_t state =
            atomic_fetch_sub_explicit(&thread_pool->state, SEARCHING, memory_order_seq_cst);
        if (state % ASLEEP == SEARCHING && state >= ASLEEP && has_work(thread_pool)) {
            notify(thread_pool);
        }
    }
}

static rondo__link *take_or_steal(const rondo__worker *worker)
{
    const rondo__thread_pool *thread_pool = worker->thread_pool;
    uint32_t index = worker->run_queue;
    do {
        rondo__link *found = rondo__run_queue_take(&thread_pool->run_queues[index], NULL, NULL);
        if (found) {
            return found;
        }
        index = index + 1 == thread_pool->run_queue_count ? 0 : index + 1;
    } while (index != worker->run_queue);
    return NULL;
}

/* Takes one of the places for scanners, if one is free. */
static bool start_scan(rondo__thread_pool *thread_pool)
{
    /* relaxed, on every access to `scanners`: the count guards no data. */
    uint32_t scanners = atomic_load_explicit(&thread_pool->scanners, memory_order_relaxed);
    return scanners < (thread_pool->run_queue_count + 1) / 2 &&
           atomic_compare_exchange_strong_explicit(&thread_pool->scanners, &scanners, scanners + 1,
                                                   memory_order_relaxed, memory_order_relaxed);
}

/* Polls for work for a while, or stands by. */
static rondo__link *search(rondo__worker *worker)
{
    rondo__thread_pool *thread_pool = worker->thread_pool;
    const bool is_capped = thread_pool->run_queue_count > UNCAPPED_RUN_QUEUES;
    const uint64_t end_ns = rondo__now_ns() + SEARCH_NS;
    bool scans = !is_capped;
    rondo__link *found = NULL;
    while (!found && (worker->last_poll_ns = rondo__spin_for(POLL_INTERVAL_NS)) < end_ns) {
        scans = scans || start_scan(thread_pool);
        found = scans ? take_or_steal(worker) : NULL;
    }
    if (!scans) {
        return take_or_steal(worker); /* every scanner may have been preempted */
    }
    if (is_capped) {
        atomic_fetch_sub_explicit(&thread_pool->scanners, 1, memory_order_relaxed);
    }
    return found;
}

static void pause_after_streak(rondo__worker *worker)
{
    const uint32_t jobs = worker->jobs_run - worker->streak_start;
    if (jobs >= LEAST_STREAK_JOBS &&
        rondo__now_ns() - worker->last_poll_ns < (uint64_t)jobs * TINY_JOB_NS) {
        rondo__worker_start_search(worker);
        rondo__spin_for(STREAK_PAUSE_NS);
    }
    rondo__worker_end_streak(worker);
}

RONDO__OUT_OF_LINE rondo__link *rondo__worker_find_until(rondo__worker *worker,
                                                         uint64_t deadline_ns)
{
    rondo__link *found = take_or_steal(worker);
    if (!found) {
        pause_after_streak(worker);
    }
    for (bool in_time = true; !found && in_time;) {
        rondo__worker_start_search(worker);
        found = search(worker);
        if (!found) {
            in_time = sleep_until_woken(worker->thread_pool, deadline_ns);
            found = take_or_steal(worker);
        }
    }
    rondo__worker_stop_search(worker);
    return found;
}

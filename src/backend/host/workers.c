/* A work-stealing thread pool. Each worker has a run queue, and steals from the others when its own
 * is empty.
 *
 * A thread that completes a command puts the first command that becomes ready into its LIFO slot
 * and runs it next, as in Go and Tokio. So a chain of commands stays on one worker and touches no
 * run queue. Any further ready commands are pushed round-robin, starting with the thread's own run
 * queue.
 *
 * A command of many pieces is divided by lazy binary splitting. It is halved, and one half offered
 * to thieves, until every worker can have a subrange. After that a worker halves its subrange only
 * when its own run queue is empty, which shows that a thief has been there. Work thus spreads in
 * logarithmic time and balances itself, without a shared counter. */
#include "backend/host/workers.h"

#include "base/error.h"
#include "base/inlining.h"
#include "base/os/float_mode.h"
#include "base/thread_pool.h"
#include "core/command/pieces.h"
#include "core/event/wait.h"
#include "core/upcalls/replay.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A worker whose LIFO slot never empties takes a fair look at the run queues, so that nothing
     * starves. It does so once both have passed since the last look. Switching sooner scatters tiny
     * jobs over the workers, and doubles the time of a grid. The scheduler's runs are short, and
     * must see such switches too. */
    JOBS_PER_FAIR_LOOK = 32,
#ifdef RONDO__SCHEDULED
    TIME_SLICE_NS = 0,
#else
    TIME_SLICE_NS = 200000,
#endif

    /* A waiter, who takes no fair looks, runs a chain in parts of this many steps. */
    WAITER_CHAIN_STEPS = 1024,

    /* A worker runs its part of a command in this many runs, and may split between them. The length
     * of one run bounds the imbalance. */
    RUNS_PER_WORKER = 32,

    /* A waiter runs kernels only with this much stack, twice what a kernel may use. */
    HELPER_STACK_BYTES = 2 << 20,
};

/* A range of a job's pieces. The whole job's pending count is the number of its unfinished
 * subranges. */
typedef struct subrange {
    rondo__job job;
    rondo__job *whole;
    size_t first, end;
} subrange;

/* The state of any thread that dispatches jobs, whether or not it is a worker. */
typedef struct dispatcher {
    uint32_t next_run_queue, last_run_queue;
    bool lifo_slot_is_open;
    rondo__job *lifo_slot;
} dispatcher;

/* A worker's account of its fair looks. */
typedef struct fairness {
    uint32_t looks;
    uint32_t checked_at; /* its count of jobs run, when it last read the clock */
    uint64_t slice_end_ns;
} fairness;

static rondo__thread_pool thread_pool;
static _Thread_local dispatcher own_dispatcher;

static void push_round_robin(dispatcher *self, rondo__job *job)
{
    self->last_run_queue = self->next_run_queue;
    self->next_run_queue =
        self->next_run_queue + 1 == thread_pool.run_queue_count ? 0 : self->next_run_queue + 1;
    rondo__thread_pool_push(&thread_pool, self->last_run_queue, &job->link);
}

void rondo__workers_dispatch(rondo_device *device, rondo__job *job)
{
    (void)device;
    dispatcher *self = &own_dispatcher;
    if (self->lifo_slot_is_open) {
        self->lifo_slot_is_open = false;
        self->lifo_slot = job;
    } else {
        push_round_robin(self, job);
    }
}

RONDO__OUT_OF_LINE static void report_failure(rondo__job *job, const rondo__work *work)
{
    rondo__job_report(job, rondo__pieces_failure(work, rondo__job_label(job)));
}

static void run_pieces(rondo__job *job, rondo__kind kind, const rondo__work *work, size_t first,
                       size_t end)
{
    if (!RONDO_RUN_PIECES(rondo__hooks.actor_of(job), kind, work, first, end)) {
        report_failure(job, work);
    }
}

/* Completes the job. Returns the first job that this makes ready, or NULL. */
static rondo__job *complete_and_take_next(dispatcher *self, rondo__job *job)
{
    self->lifo_slot_is_open = true;
    self->lifo_slot = NULL;
    if (job->kind == RONDO__GRAPH_LAUNCH || job->kind == RONDO__RESUME) {
        rondo__replay_advance((rondo_event *)job);
    } else {
        rondo__job_did_run(job);
    }
    self->lifo_slot_is_open = false;
    return self->lifo_slot;
}

static rondo__job *finish(rondo__worker *worker, dispatcher *self, rondo__job *job)
{
    if (rondo__kind_is_device_work(job->kind) && !rondo__event_has_successor((rondo_event *)job) &&
        !rondo__run_queue_has_work(&thread_pool.run_queues[worker->run_queue])) {
        rondo__worker_start_search(worker);
    }
    if (job->kind == RONDO__STEP && rondo__step_is_leaf(job)) {
        rondo__worker_end_streak(worker); /* the next launch may come at once */
    }
    self->next_run_queue = worker->run_queue;
    return complete_and_take_next(self, job);
}

/* Out of memory only means that the caller runs these pieces too. */
static bool offer_subrange(uint32_t run_queue, rondo__job *whole, size_t first, size_t end)
{
    rondo__slab_slot slot;
    subrange *offered = rondo__slab_allocate(sizeof *offered, &slot);
    if (offered) {
        *offered = (subrange){{.kind = RONDO__SUBRANGE, .slot = slot}, whole, first, end};
        /* relaxed: the caller's own subrange keeps the count above zero. */
        atomic_fetch_add_explicit(&whole->pending_count, 1, memory_order_relaxed);
        rondo__thread_pool_push(&thread_pool, run_queue, &offered->job.link);
    }
    return offered;
}

RONDO__OUT_OF_LINE static rondo__job *run_subrange(rondo__worker *worker, dispatcher *self,
                                                   rondo__job *whole, size_t first, size_t end)
{
    const rondo__work *work;
    const rondo__kind kind = rondo__job_work(whole, &work);
    const size_t part = rondo__pieces_count(kind, work) / thread_pool.run_queue_count;
    const size_t run = part / RUNS_PER_WORKER + 1;
    while (first < end) {
        const size_t middle = first + (end - first) / 2;
        if (end - first > run && thread_pool.run_queue_count > 1 &&
            (end - first > part ||
             !rondo__run_queue_has_work(&thread_pool.run_queues[worker->run_queue])) &&
            offer_subrange(worker->run_queue, whole, middle, end)) {
            end = middle;
            continue;
        }
        const size_t stop = end - first > run ? first + run : end;
        run_pieces(whole, kind, work, first, stop);
        first = stop;
    }
    return rondo__job_count_down(whole, 1) ? finish(worker, self, whole) : NULL;
}

/* Goes on from `*job`, which has run, through at most `most` steps of small kernels, each a
 * successor of the one before. Leaves the last that ran in `*job`, and returns their number. */
static uint32_t run_chain(dispatcher *self, rondo__job **job, uint32_t most)
{
    const uint32_t first_run_queue = self->next_run_queue;
    const rondo__work *work;
    rondo__job *next = (*job)->kind == RONDO__STEP && !rondo__observers
                           ? rondo__step_pass_to_one_group(*job, &work)
                           : NULL;
    if (!next) {
        return 0;
    }
    rondo__float_reset();
    const rondo__float_state mode = rondo__float_save();
    uint32_t count = 0;
    do {
        *job = next;
        self->next_run_queue = first_run_queue;
        rondo__float_reset_as(&mode);
        if (!RONDO_HOOK_OR(rondo__pieces_run_groups(work, 0, 1), run_pieces,
                           rondo__hooks.actor_of(next), RONDO__KERNEL, work, 0, 1)) {
            report_failure(next, work);
        }
    } while (++count < most && (next = rondo__step_pass_to_one_group(next, &work)));
    return count;
}

/* Returns the job to run next, or NULL. */
static rondo__job *run_job(rondo__worker *worker, dispatcher *self, rondo__job *job)
{
    if (job->kind == RONDO__SUBRANGE) {
        const subrange *taken = (subrange *)job;
        rondo__job *whole = taken->whole;
        const size_t first = taken->first;
        const size_t end = taken->end;
        rondo__slab_free(job, job->slot);
        return run_subrange(worker, self, whole, first, end);
    }
    const rondo__work *work;
    const rondo__kind kind = rondo__job_work(job, &work);
    rondo__job_will_run(job);
    if (rondo__kind_is_device_work(kind)) {
        const size_t pieces = rondo__pieces_count(kind, work);
        if (pieces > 1) {
            /* relaxed: pushing a subrange publishes the count. */
            atomic_store_explicit(&job->pending_count, 1, memory_order_relaxed);
            return run_subrange(worker, self, job, 0, pieces);
        }
        run_pieces(job, kind, work, 0, pieces);
    }
    self->next_run_queue = worker->run_queue;
    worker->jobs_run += run_chain(self, &job, JOBS_PER_FAIR_LOOK - 1);
    return finish(worker, self, job);
}

/* Once the time slice is over, puts `lifo_slot`, which may be NULL, behind a job that waits in some
 * run queue or in the worker's own. Returns the job to run next. */
RONDO__OUT_OF_LINE static rondo__job *take_fairly(const rondo__worker *worker, fairness *fair,
                                                  rondo__job *lifo_slot)
{
    fair->checked_at = worker->jobs_run;
    const uint64_t now_ns = TIME_SLICE_NS > 0 ? rondo__now_ns() : 0;
    if (now_ns < fair->slice_end_ns) {
        return lifo_slot;
    }
    fair->slice_end_ns = now_ns + TIME_SLICE_NS;
    const uint32_t run_queue = (worker->run_queue + ++fair->looks) % thread_pool.run_queue_count;
    rondo__link *waiting = rondo__run_queue_take(&thread_pool.run_queues[run_queue], NULL, NULL);
    if (!waiting) {
        waiting = rondo__run_queue_take(&thread_pool.run_queues[worker->run_queue], NULL, NULL);
    }
    if (waiting && lifo_slot) {
        rondo__thread_pool_push(&thread_pool, worker->run_queue, &lifo_slot->link);
    }
    return waiting ? (rondo__job *)waiting : lifo_slot;
}

RONDO__FLATTEN static void *work(void *run_queue)
{
    rondo__worker worker = {.thread_pool = &thread_pool,
                            .run_queue =
                                (uint32_t)((rondo__run_queue *)run_queue - thread_pool.run_queues)};
    dispatcher *self = &own_dispatcher;
    rondo__thread_name("rondo-worker");
    rondo__job *job = NULL;
    fairness fair = {0};
    for (;;) {
        if (!job) {
            job = (rondo__job *)rondo__worker_find(&worker);
        } else if (worker.searching) {
            rondo__worker_stop_search(&worker);
        }
        worker.jobs_run++;
        job = run_job(&worker, self, job);
        if (worker.jobs_run - fair.checked_at >= JOBS_PER_FAIR_LOOK) {
            job = take_fairly(&worker, &fair, job);
        }
    }
    return NULL;
}

/* If only some of the threads start, they still run everything, since each steals from every run
 * queue. */
rondo_status rondo__workers_start(rondo_device *device)
{
    const size_t bytes = device->compute_units * sizeof *thread_pool.run_queues;
    thread_pool.run_queues = aligned_alloc(RONDO__CACHE_LINE, bytes);
    if (!thread_pool.run_queues) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    }
    memset(thread_pool.run_queues, 0, bytes);
    thread_pool.run_queue_count = device->compute_units;

    const int error = rondo__thread_start(work, &thread_pool.run_queues[0]);
    if (error) {
        free(thread_pool.run_queues);
        return RONDO_FAIL(
            RONDO_ERR_LIMIT,
            "the system gives no thread for a worker (%s); raise the limit on threads "
            "or memory",
            strerror(error));
    }
    for (uint32_t i = 1;
         i < thread_pool.run_queue_count && !rondo__thread_start(work, &thread_pool.run_queues[i]);
         i++) {
    }
    return RONDO_OK;
}

/* A waiter runs only commands that it is waiting for, and the steps of such a launch. It leaves
 * work of several pieces to the workers, if there are several, since they finish it sooner. */
static bool suits_waiter(const rondo__link *link, const void *event)
{
    const rondo__job *job = (const rondo__job *)link;
    if (job->kind == RONDO__GRAPH_LAUNCH) {
        return rondo__event_covers(event, (const rondo_event *)job);
    }
    if (job->kind != RONDO__STEP && !rondo__kind_is_device_work(job->kind)) {
        return false;
    }
    const rondo__work *work;
    const rondo__kind kind = rondo__job_work(job, &work);
    return rondo__kind_is_device_work(kind) &&
           rondo__event_covers(event, job->kind == RONDO__STEP ? rondo__step_launch(job)
                                                               : (const rondo_event *)job) &&
           (thread_pool.run_queue_count == 1 || rondo__pieces_count(kind, work) <= 1);
}

/* A waiter takes back the job that it has just pushed, so submit-and-wait involves no other
 * thread. */
RONDO__FLATTEN void rondo__workers_help(rondo_device *device, const rondo_event *event)
{
    (void)device;
    if (rondo__stack_room_bytes() < HELPER_STACK_BYTES) {
        return;
    }
    dispatcher *self = &own_dispatcher;
    rondo__link *link =
        rondo__run_queue_take(&thread_pool.run_queues[self->last_run_queue], suits_waiter, event);
    if (!link) {
        return;
    }
    const rondo__float_state callers = rondo__float_save();
    while (link) {
        rondo__job *job = (rondo__job *)link;
        const rondo__work *work;
        const rondo__kind kind = rondo__job_work(job, &work);
        rondo__job_will_run(job);
        if (rondo__kind_is_device_work(kind)) {
            run_pieces(job, kind, work, 0, rondo__pieces_count(kind, work));
        }
        run_chain(self, &job, WAITER_CHAIN_STEPS);
        rondo__job *next = complete_and_take_next(self, job);
        link = next && suits_waiter(&next->link, event) ? &next->link : NULL;
        if (next && !link) {
            push_round_robin(self, next);
        }
    }
    rondo__float_restore(callers);
}

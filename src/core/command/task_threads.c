/* An elastic thread pool that always keeps one thread spare: the last free thread starts another
 * before it enters a callback. So a blocked task starves no other, submitters never start a thread
 * after the first two, and a thread is always left to notice if the system refuses more. Spare
 * threads beyond two retire after a second. */
#include "core/command/task_threads.h"

#include "base/error.h"
#include "base/inlining.h"
#include "base/lock.h"
#include "base/once.h"
#include "base/os/float_mode.h"
#include "base/os/guard.h"
#include "base/thread_pool.h"
#include "core/command/host_transfer.h"
#include "core/event/wait.h"
#include "core/upcalls/replay.h"

#include <rondo/command.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    FIRST_THREADS = 2,
    RETRY_NS = 10000000,

    /* With no thread to be had, tasks wait this long for any running one to end, and then fail. */
    PATIENCE_NS = 1000000000,

    /* Starting a thread costs some 50 microseconds, which is nothing once in this time. */
    RETIRE_NS = 1000000000,

    /* At the limit of threads, this long with no task ending is reported. */
    STALL_NS = 2000000000,
};

/* The fields of `threads`. They share a word so that a thread retires in one step. */
enum {
    FREE = 1,          /* counts threads that are not in a callback */
    ALIVE = 1 << 12,   /* counts all threads */
    WATCHED = 1 << 24, /* watch_limit is running, or has made its report */
};

static rondo__run_queue run_queue;
static rondo__thread_pool thread_pool = {.run_queues = &run_queue, .run_queue_count = 1};
static rondo__once started;

/* relaxed everywhere: these guard no data. */
static _Atomic uint32_t threads;
static _Atomic uint32_t ended_count;

typedef struct task_thread {
    rondo__worker worker;
    const rondo_event *current;
    bool lifo_slot_is_open; /* it will run the next job that it makes ready */
    rondo__job *lifo_slot;
    uint64_t stalled_since_ns; /* when it was first refused a thread with this `ended_count` */
    uint32_t ended_when_stalled;
    uint64_t retire_ns; /* 0 unless threads were in surplus whenever it last looked for work */
} task_thread;

static _Thread_local task_thread *self;

static void *serve(void *unused);

static uint32_t load_threads(void)
{
    return atomic_load_explicit(&threads, memory_order_relaxed);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a failed exchange writes `*seen`. */
static bool replace_threads(uint32_t *seen, uint32_t wanted)
{
    return atomic_compare_exchange_weak_explicit(&threads, seen, wanted, memory_order_relaxed,
                                                 memory_order_relaxed);
}

static uint32_t free_in(uint32_t word)
{
    return word % ALIVE;
}

static uint32_t alive_in(uint32_t word)
{
    return word % WATCHED / ALIVE;
}

bool rondo__tasks_are_held_back(void)
{
    const uint32_t seen = load_threads();
    return alive_in(seen) - free_in(seen) == RONDO_MAX_RUNNING_HOST_TASKS &&
           rondo__run_queue_has_work(&run_queue);
}

/* Runs while no thread is free. The tasks may only be slow, so it reports a stall and fails none.
 */
static void *watch_limit(void *unused)
{
    rondo__thread_name("rondo-limit");
    uint32_t seen;
    do {
        const uint32_t ended = atomic_load_explicit(&ended_count, memory_order_relaxed);
        rondo__sleep_for(STALL_NS);
        if (rondo__tasks_are_held_back() &&
            atomic_load_explicit(&ended_count, memory_order_relaxed) == ended) {
            dprintf(STDERR_FILENO,
                    "rondo: %d host tasks are running, which is the limit, and none has returned "
                    "for two seconds. Others are waiting to start, so the program will hang if the "
                    "running ones wait for them. Order tasks by events instead of blocking them.\n",
                    RONDO_MAX_RUNNING_HOST_TASKS);
            break;
        }
        seen = load_threads();
    } while (free_in(seen) == 0 || !replace_threads(&seen, seen - WATCHED));
    return unused;
}

static void start_watching_limit(void)
{
    if (!(atomic_fetch_or_explicit(&threads, WATCHED, memory_order_relaxed) & WATCHED) &&
        rondo__thread_start(watch_limit, NULL) != 0) {
        atomic_fetch_sub_explicit(&threads, WATCHED, memory_order_relaxed);
    }
}

/* Returns 0 or an errno. At the limit it adds none, and tasks queue up. */
static int add_thread(void)
{
    uint32_t seen = load_threads();
    do {
        if (alive_in(seen) == RONDO_MAX_RUNNING_HOST_TASKS) {
            start_watching_limit();
            return 0;
        }
    } while (!replace_threads(&seen, seen + ALIVE + FREE));
    const int error = rondo__thread_start(serve, NULL);
    if (error) {
        atomic_fetch_sub_explicit(&threads, ALIVE + FREE, memory_order_relaxed);
    }
    return error;
}

static bool may_enter_callback(void)
{
    const uint32_t before = atomic_fetch_sub_explicit(&threads, FREE, memory_order_relaxed);
    if (free_in(before) > 1 || add_thread() == 0) {
        return true;
    }
    atomic_fetch_add_explicit(&threads, FREE, memory_order_relaxed);
    return false;
}

static bool is_out_of_patience(task_thread *thread)
{
    const uint32_t ended = atomic_load_explicit(&ended_count, memory_order_relaxed);
    if (!thread->stalled_since_ns || thread->ended_when_stalled != ended) {
        thread->stalled_since_ns = rondo__now_ns();
        thread->ended_when_stalled = ended;
    }
    return rondo__now_ns() - thread->stalled_since_ns >= PATIENCE_NS;
}

static rondo__outcome call_task(const rondo__job *job, const rondo__task_work *work)
{
    const rondo__guarded call = RONDO_GUARDED_CALL(work->task, work->data);
    if (call.returned && (int)call.result == 0) {
        return 0;
    }
    char number[16];
    snprintf(number, sizeof number, "%d", (int)call.result);
    const char *how = call.returned ? "returned" : "threw";
    const char *what = call.returned ? number : rondo__exception_take();
    const char *label = rondo__job_label(job);
    return label ? rondo__outcome_make(RONDO_ERR_TASK_FAILED, "host task \"%s\" %s %s", label, how,
                                       what)
                 : rondo__outcome_make(RONDO_ERR_TASK_FAILED, "a host task %s %s", how, what);
}

static rondo__outcome starved(void)
{
    return rondo__outcome_make(RONDO_ERR_LIMIT,
                               "a host task found every thread busy for a second, and the system "
                               "gives no more threads; raise the limit on threads or memory");
}

/* The signals that the submitter of a command left unblocked; 0 only if it has no callback. */
static rondo__signals unblocked_for(const rondo_event *command)
{
    if (command->flags & RONDO__HAS_CLEANUP) {
        return rondo__event_extras(command)->unblocked;
    }
    const rondo__work *work = rondo__event_work(command);
    if (command->job.kind == RONDO__HOST_TASK) {
        return work->task.unblocked;
    }
    return command->job.kind == RONDO__GRAPH_LAUNCH ? work->holder.unblocked : 0;
}

static void run_callbacks(task_thread *thread, rondo__job *job, bool has_thread)
{
    RONDO_ASSERT_UNLOCKED();
    rondo_event *command = job->kind == RONDO__STEP ? NULL : (rondo_event *)job;
    thread->current = command ? command : rondo__step_launch(job);
    RONDO_HOOK(callbacks, job, true);
    const rondo__signals unblocked = unblocked_for(thread->current);
    if (unblocked) {
        rondo__signals_unblock(unblocked);
    }
    rondo__float_reset();
    const rondo__work *work;
    const rondo__kind kind = rondo__job_work(job, &work);
    if (rondo__work_is_task(kind, work) && !(command && rondo__event_outcome(command))) {
        rondo__job_will_run(job);
        rondo__job_report(job, kind != RONDO__HOST_TASK ? rondo__host_transfer(job, kind, work)
                               : has_thread             ? call_task(job, &work->task)
                                                        : starved());
        if (command) {
            rondo__command_has_ended(command);
        }
    }
    if (command) {
        rondo__command_clean_up(command);
    }
    if (unblocked) {
        rondo__signals_block(); /* before anyone can learn that the job is complete */
    }
    RONDO_HOOK(callbacks, job, false);
    thread->current = NULL;
}

static void serve_one(task_thread *thread, rondo__job *job)
{
    if (may_enter_callback()) {
        thread->stalled_since_ns = 0;
        run_callbacks(thread, job, true);
        atomic_fetch_add_explicit(&ended_count, 1, memory_order_relaxed);
        atomic_fetch_add_explicit(&threads, FREE, memory_order_relaxed);
    } else if (is_out_of_patience(thread)) {
        run_callbacks(thread, job, false);
    } else {
        rondo__thread_pool_push(&thread_pool, 0, &job->link);
        rondo__sleep_for(RETRY_NS);
        return;
    }
    rondo__worker_start_search(&thread->worker);
    thread->lifo_slot_is_open = !rondo__run_queue_has_work(&run_queue);
    if (job->kind == RONDO__STEP) {
        rondo__step_did_run(job);
    } else {
        rondo__event_complete((rondo_event *)job);
    }
    thread->lifo_slot_is_open = false;
}

static bool retire(void)
{
    uint32_t seen = load_threads();
    while (free_in(seen) > FIRST_THREADS) {
        if (replace_threads(&seen, seen - ALIVE - FREE)) {
            return true;
        }
    }
    return false;
}

/* Returns NULL once the thread has retired. Finding a job does not postpone retirement: sleepers
 * are woken in turn, so a trickle of tasks would keep them all alive. */
static rondo__job *find_job(task_thread *thread)
{
    rondo__link *found;
    do {
        if (free_in(load_threads()) <= FIRST_THREADS) {
            thread->retire_ns = 0;
        } else if (!thread->retire_ns) {
            thread->retire_ns = rondo__now_ns() + RETIRE_NS;
        }
        found = rondo__worker_find_until(&thread->worker, thread->retire_ns ? thread->retire_ns
                                                                            : RONDO__NO_DEADLINE);
    } while (!found && !retire());
    return (rondo__job *)found;
}

static void *serve(void *unused)
{
    task_thread thread = {.worker.thread_pool = &thread_pool};
    self = &thread;
    rondo__thread_name("rondo-task");
    for (rondo__job *job; (job = thread.lifo_slot ? thread.lifo_slot : find_job(&thread));) {
        thread.lifo_slot = NULL;
        rondo__worker_stop_search(&thread.worker);
        serve_one(&thread, job);
    }
    self = NULL; /* the destructors of users' thread-local variables may still call in */
    return unused;
}

static rondo_status start_first_threads(void *call)
{
    while (alive_in(load_threads()) < FIRST_THREADS) {
        const int error = add_thread();
        if (error) {
            return RONDO_FAIL(RONDO_ERR_LIMIT,
                              "%s: the system gives no thread for host tasks (%s); raise the limit "
                              "on threads or memory",
                              (const char *)call, strerror(error));
        }
    }
    return RONDO_OK;
}

RONDO__OUT_OF_LINE rondo_status rondo__tasks_start(const char *call)
{
    return rondo__once_run(&started, start_first_threads, (void *)call);
}

RONDO__OUT_OF_LINE void rondo__tasks_dispatch(rondo__job *job)
{
    task_thread *thread = self;
    if (thread && thread->lifo_slot_is_open) {
        thread->lifo_slot_is_open = false;
        thread->lifo_slot = job;
    } else {
        rondo__thread_pool_push(&thread_pool, 0, &job->link);
    }
}

/* One driver does such a copy alone, and it runs none of the user's code. */
static bool suits_waiter(const rondo__link *link, const void *event)
{
    const rondo_event *command = (const rondo_event *)link;
    if (command->job.kind != RONDO__COPY || command->flags & RONDO__HAS_CLEANUP) {
        return false;
    }
    const rondo__work *work = rondo__event_work(command);
    const rondo__route route = work->copy.route;
    return (route.to_device || route.from_device) && !route.staged &&
           rondo__event_covers(event, command);
}

/* Waking a task thread, and being woken by it, takes longer than a small copy. */
bool rondo__tasks_help(const rondo_event *event)
{
    rondo_event *copy = (rondo_event *)rondo__run_queue_take(&run_queue, suits_waiter, event);
    if (copy) {
        RONDO_KEEP_LAST_ERROR();
        rondo__job_will_run(&copy->job);
        rondo__job_report(&copy->job,
                          rondo__host_transfer(&copy->job, RONDO__COPY, rondo__event_work(copy)));
        rondo__command_has_ended(copy);
        rondo__event_complete(copy);
    }
    return copy;
}

const rondo_event *rondo__tasks_current(void)
{
    return self ? self->current : NULL;
}

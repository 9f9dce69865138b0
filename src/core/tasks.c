/* One thread is always spare: the last free thread starts another before it enters a callback. So
 * a blocked task starves nobody, submitters never start a thread once the first two run, and there
 * is someone left to notice when the system refuses more. */
#include "core/tasks.h"

#include "base/crew.h"
#include "base/error.h"
#include "base/lock.h"
#include "base/once.h"
#include "core/assist.h"
#include "core/replay.h"

#include <rondo/command.h>
#include <string.h>

enum {
    FIRST_THREADS = 2,
    RETRY_NS = 10000000,

    /* With no thread to be had, tasks wait this long for any running one to end, and then fail. */
    PATIENCE_NS = 1000000000,
};

static rondo__lane lane;
static rondo__crew crew = {.lanes = &lane, .lane_count = 1};
static rondo__once started;

/* relaxed everywhere: these guard no data. */
static _Atomic uint32_t thread_count;
static _Atomic int32_t free_count; /* threads that are not in a callback */
static _Atomic uint32_t ended_count;

typedef struct task_thread {
    rondo__member member;
    const rondo_event *current;
    bool keeping; /* it is completing a command, and will take one job that this makes ready */
    rondo__job *kept;
    uint64_t stalled_since_ns; /* when it was first refused a thread with this `ended_count` */
    uint32_t ended_when_stalled;
} task_thread;

static _Thread_local task_thread *self;

static void *serve(void *unused);

/* Returns 0 or an errno. At the limit there is nothing to do, and tasks queue up. */
static int add_thread(void)
{
    int error = 0;
    if (atomic_fetch_add_explicit(&thread_count, 1, memory_order_relaxed) <
        RONDO_MAX_RUNNING_HOST_TASKS) {
        atomic_fetch_add_explicit(&free_count, 1, memory_order_relaxed);
        error = rondo__thread_start(serve, NULL);
        if (!error) {
            return 0;
        }
        atomic_fetch_sub_explicit(&free_count, 1, memory_order_relaxed);
    }
    atomic_fetch_sub_explicit(&thread_count, 1, memory_order_relaxed);
    return error;
}

static bool may_enter_callback(void)
{
    if (atomic_fetch_sub_explicit(&free_count, 1, memory_order_relaxed) > 1 || add_thread() == 0) {
        return true;
    }
    atomic_fetch_add_explicit(&free_count, 1, memory_order_relaxed);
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
    const int result = work->task(work->data);
    if (result == 0) {
        return 0;
    }
    const char *label = rondo__job_label(job);
    return label ? rondo__outcome_make(RONDO_ERR_TASK_FAILED, "host task \"%s\" returned %d", label,
                                       result)
                 : rondo__outcome_make(RONDO_ERR_TASK_FAILED, "a host task returned %d", result);
}

static rondo__outcome starved(void)
{
    return rondo__outcome_make(RONDO_ERR_LIMIT,
                               "a host task found every thread busy for a second, and the system "
                               "gives no more threads; raise the limit on threads or memory");
}

static void run_callbacks(task_thread *thread, rondo__job *job, bool has_thread)
{
    RONDO_ASSERT_UNLOCKED();
    rondo_event *command = job->kind == RONDO__STEP ? NULL : (rondo_event *)job;
    thread->current = command ? command : rondo__step_launch(job);
    RONDO_LOGICALLY(rondo__logical_enter(job));
    const rondo__work *work;
    const rondo__kind kind = rondo__job_work(job, &work);
    if (rondo__work_is_task(kind, work) && !(command && rondo__event_outcome(command))) {
        rondo__job_will_run(job);
        rondo__job_report(job, kind != RONDO__HOST_TASK ? rondo__assist(job, kind, work)
                               : has_thread             ? call_task(job, &work->task)
                                                        : starved());
        if (command) {
            rondo__command_has_ended(command);
        }
    }
    if (command) {
        rondo__command_clean_up(command);
    }
    RONDO_LOGICALLY(rondo__logical_leave(job));
    thread->current = NULL;
}

static void serve_one(task_thread *thread, rondo__job *job)
{
    if (may_enter_callback()) {
        thread->stalled_since_ns = 0;
        run_callbacks(thread, job, true);
        atomic_fetch_add_explicit(&ended_count, 1, memory_order_relaxed);
        atomic_fetch_add_explicit(&free_count, 1, memory_order_relaxed);
    } else if (is_out_of_patience(thread)) {
        run_callbacks(thread, job, false);
    } else {
        rondo__crew_push(&crew, 0, &job->link);
        _Atomic uint32_t never_woken = 0;
        rondo__futex_wait(&never_woken, 0, rondo__now_ns() + RETRY_NS);
        return;
    }
    rondo__member_start_search(&thread->member);
    thread->keeping = !rondo__lane_has_work(&lane);
    if (job->kind == RONDO__STEP) {
        rondo__step_did_run(job);
    } else {
        rondo__event_complete((rondo_event *)job);
    }
    thread->keeping = false;
}

static void *serve(void *unused)
{
    task_thread thread = {.member.crew = &crew};
    self = &thread;
    rondo__thread_name("rondo-task");
    for (;;) {
        rondo__job *job =
            thread.kept ? thread.kept : (rondo__job *)rondo__member_find(&thread.member);
        thread.kept = NULL;
        rondo__member_stop_search(&thread.member);
        serve_one(&thread, job);
    }
    return unused;
}

static rondo_status start_first_threads(void *call)
{
    while (atomic_load_explicit(&thread_count, memory_order_relaxed) < FIRST_THREADS) {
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

rondo_status rondo__tasks_start(const char *call)
{
    return rondo__once_run(&started, start_first_threads, (void *)call);
}

void rondo__tasks_dispatch(rondo__job *job)
{
    task_thread *thread = self;
    if (thread && thread->keeping) {
        thread->keeping = false;
        thread->kept = job;
    } else {
        rondo__crew_push(&crew, 0, &job->link);
    }
}

const rondo_event *rondo__tasks_current(void)
{
    return self ? self->current : NULL;
}

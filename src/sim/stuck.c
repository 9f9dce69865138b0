#include "stuck.h"

#include "os.h"
#include "run.h"
#include "sanitizer.h"
#include "stack.h"

#include <inttypes.h>
#include <string.h>

static const char *const waits_for[] = {
    [SIM_WAIT_SLEEP] = "sleeps",
    [SIM_WAIT_THREAD] = "waits to join thread",
    [SIM_WAIT_ALL_THREADS] = "has exited, and waits for all other threads",
    [SIM_WAIT_ONCE] = "waits for the one-time initialisation",
    [SIM_WAIT_MUTEX] = "waits for the mutex",
    [SIM_WAIT_SPIN_LOCK] = "waits for the spin lock",
    [SIM_WAIT_RWLOCK] = "waits for the read-write lock",
    [SIM_WAIT_CONDITION] = "waits on the condition variable",
    [SIM_WAIT_SEMAPHORE] = "waits on the semaphore",
    [SIM_WAIT_BARRIER] = "waits at the barrier",
    [SIM_WAIT_FUTEX] = "waits on the futex",
};

static sim_verdict stuck_with;
static uint64_t stuck_after_steps;
static size_t reported;

sim_thread *rondo__sim_stuck_begin(sim_verdict verdict, uint64_t steps)
{
    stuck_with = verdict;
    stuck_after_steps = steps;
    rondo__sim_run_judge(verdict);
    return rondo__sim_threads.items[0];
}

static void print_heading(void)
{
    if (stuck_with == SIM_DEADLOCK) {
        rondo__sim_say("rondo: deadlock: every thread is blocked\n");
    } else {
        rondo__sim_say("rondo: livelock: still running after %" PRIu64 " steps\n"
                       "  (if the program just needs more, raise --max-steps or %s)\n",
                       stuck_after_steps, SIM_ENV_MAX_STEPS);
    }
}

static void print_object(const void *object)
{
    char name[256];
    __sanitizer_symbolize_global(object, "%g", name, sizeof name);
    if (name[0] && name[0] != '<' && strcmp(name, "??") != 0) {
        rondo__sim_say(" in `%s`", name);
    } else {
        rondo__sim_say(" at %p", object);
    }
}

static void print_holder(const sim_thread *self, int kernel_id)
{
    for (size_t i = 0; i < rondo__sim_threads.count; i++) {
        const sim_thread *thread = rondo__sim_threads.items[i];
        if (thread->kernel_id == kernel_id) {
            rondo__sim_say(", held by thread %u%s", thread->number,
                           thread == self ? " itself" : "");
            return;
        }
    }
    rondo__sim_say(", held by a thread that has ended");
}

static void print_activity(const sim_thread *self)
{
    const sim_wait *wait = self->wait;
    rondo__sim_say("  thread %u %s", self->number, wait ? waits_for[wait->kind] : "is running");
    if (wait && wait->kind == SIM_WAIT_THREAD) {
        rondo__sim_say(" %u", ((const sim_thread *)wait->object)->number);
    } else if (wait && wait->kind != SIM_WAIT_SLEEP && wait->kind != SIM_WAIT_ALL_THREADS) {
        print_object(wait->object);
    }
    if (wait && wait->holder && *wait->holder) {
        print_holder(self, *wait->holder);
    }
    rondo__sim_say("\n");
}

void rondo__sim_stuck_report(sim_thread *self)
{
    if (stuck_with == SIM_NO_VERDICT) {
        return;
    }
    rondo__sim_run_step_aside();
    if (reported == 0) {
        print_heading();
    }
    print_activity(self);
    rondo__sim_print_stack(NULL);
    if (++reported < rondo__sim_threads.count) {
        rondo__sim_baton_pass(rondo__sim_threads.items[reported]);
        rondo__sim_baton_await(self);
    }
    rondo__sim_run_abandon();
}

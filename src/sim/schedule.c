#include "schedule.h"

#include "clock.h"
#include "crash.h"
#include "random.h"
#include "run.h"
#include "strategy.h"
#include "stuck.h"

static const sim_strategy *const portfolio[] = {&rondo__sim_random_walk, &rondo__sim_pct};

static const sim_strategy *strategy;
static uint64_t step_limit;
static uint64_t steps;
static uint64_t hash;
static uint64_t quiet_steps; /* since any thread made progress */
static uint64_t patience;    /* after this many idle steps, a thread seems to spin */

void rondo__sim_schedule_start(uint64_t seed, uint64_t max_steps)
{
    rondo__sim_random_start(seed);
    step_limit = max_steps;
    patience = rondo__sim_random_scale(4, 8);
    strategy = portfolio[rondo__sim_random_below(sizeof portfolio / sizeof *portfolio)];
    strategy->start();

    sim_thread *self = rondo__sim_admit();
    self->handle = pthread_self();
    rondo__sim_baton_pass(self);
    rondo__sim_enter(self);
}

sim_thread *rondo__sim_admit(void)
{
    sim_thread *thread = rondo__sim_thread_add();
    if (!thread) {
        rondo__sim_unsupported("more than 4096 threads at once");
    }
    if (strategy->admit) {
        strategy->admit(thread);
    }
    return thread;
}

/* Ends the waits that have timed out, and lists who can run. Returns the next deadline. */
static uint64_t list_runnable(sim_thread_list *runnable)
{
    uint64_t next_deadline = SIM_NEVER;
    runnable->count = 0;
    for (size_t i = 0; i < rondo__sim_threads.count; i++) {
        sim_thread *thread = rondo__sim_threads.items[i];
        if (thread->wait && thread->wait->deadline <= rondo__sim_now()) {
            thread->wait = NULL;
            thread->timed_out = true;
        }
        if (!thread->wait) {
            runnable->items[runnable->count++] = thread;
        } else if (thread->wait->deadline < next_deadline) {
            next_deadline = thread->wait->deadline;
        }
    }
    return next_deadline;
}

static void record_step(const sim_thread *chosen, sim_operation operation)
{
    hash = rondo__sim_mix(hash + ((uint64_t)chosen->number << 8 | operation));
    hash = rondo__sim_mix(hash + rondo__sim_now());
    rondo__sim_run_note_step(hash, ++steps);
}

/* Who gets the baton. If the run is stuck, that is the first thread to report. */
static sim_thread *choose(sim_thread *current, sim_operation operation, bool yielding)
{
    static sim_thread_list runnable;

    rondo__sim_clock_tick(quiet_steps++);
    uint64_t next_deadline = list_runnable(&runnable);
    if (runnable.count == 0) {
        if (next_deadline == SIM_NEVER) {
            return rondo__sim_stuck_begin(SIM_DEADLOCK, steps);
        }
        rondo__sim_clock_jump(next_deadline);
        list_runnable(&runnable);
    }
    if (steps == step_limit) {
        return rondo__sim_stuck_begin(SIM_LIVELOCK, steps);
    }
    sim_choice choice = {
        .runnable = &runnable, .current = current, .operation = operation, .yielding = yielding};
    sim_thread *chosen = runnable.count == 1 ? runnable.items[0] : strategy->choose(&choice);
    record_step(chosen, operation);
    return chosen;
}

static void switch_to(sim_thread *next)
{
    sim_thread *self = rondo__sim_self;
    self->plain_reads = 0;
    if (next != self) {
        rondo__sim_baton_pass(next);
        rondo__sim_baton_await(self);
    }
    rondo__sim_stuck_report(self);
}

void rondo__sim_enter(sim_thread *self)
{
    rondo__sim_baton_await(self);
    rondo__sim_self = self;
    rondo__sim_crash_prepare_thread(self);
    rondo__sim_stuck_report(self);
}

void rondo__sim_leave(void)
{
    rondo__sim_progress();
    rondo__sim_thread_remove(rondo__sim_self);
    rondo__sim_self = NULL;
    if (rondo__sim_threads.count > 0) {
        rondo__sim_baton_bequeath(choose(NULL, SIM_OP_END, false));
    }
}

void rondo__sim_step(sim_operation operation)
{
    sim_thread *self = rondo__sim_self;
    bool yielding = operation == SIM_OP_YIELD || ++self->idle_steps >= patience;
    if (yielding) {
        self->idle_steps = 0;
    }
    switch_to(choose(self, operation, yielding));
}

void rondo__sim_progress(void)
{
    rondo__sim_self->idle_steps = 0;
    quiet_steps = 0;
}

bool rondo__sim_block(const sim_wait *wait)
{
    sim_thread *self = rondo__sim_self;
    self->wait = wait;
    self->timed_out = false;
    switch_to(choose(NULL, SIM_OP_BLOCK, false));
    return !self->timed_out;
}

size_t rondo__sim_wake(const void *object, size_t limit, uint32_t bits)
{
    static sim_thread_list waiters;

    waiters.count = 0;
    for (size_t i = 0; i < rondo__sim_threads.count; i++) {
        sim_thread *thread = rondo__sim_threads.items[i];
        const sim_wait *wait = thread->wait;
        if (wait && wait->object == object && (bits & ~wait->ignored_bits)) {
            waiters.items[waiters.count++] = thread;
        }
    }
    while (waiters.count > limit) {
        size_t spared = rondo__sim_random_below(waiters.count);
        waiters.items[spared] = waiters.items[--waiters.count];
    }
    for (size_t i = 0; i < waiters.count; i++) {
        waiters.items[i]->wait = NULL;
    }
    return waiters.count;
}

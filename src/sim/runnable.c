#include "runnable.h"

#include "choice.h"
#include "clock.h"
#include "descriptor.h"
#include "outside.h"
#include "run.h"
#include "timer.h"

enum { NS_PER_MS = 1000000, MAX_DEADLINES_PER_DELAY = 3 };

static sim_thread_list runnable;
static uint64_t delay_left_ns;

void rondo__sim_runnable_start(void)
{
    delay_left_ns = rondo__sim_exchange->plan.max_delay_ms * NS_PER_MS;
}

static uint64_t deadline_after(uint64_t time)
{
    uint64_t next = rondo__sim_timer_next(time);
    for (size_t i = 0; i < rondo__sim_threads.count; i++) {
        const sim_thread *thread = rondo__sim_threads.items[i];
        if (thread->wait && !thread->woken && thread->wait->deadline > time &&
            thread->wait->deadline < next) {
            next = thread->wait->deadline;
        }
    }
    return next;
}

static void list_runnable(void)
{
    rondo__sim_timer_fire();
    rondo__sim_descriptor_review(false);
    runnable.count = 0;
    for (size_t i = 0; i < rondo__sim_threads.count; i++) {
        sim_thread *thread = rondo__sim_threads.items[i];
        if (thread->wait && thread->wait->deadline <= rondo__sim_now()) {
            thread->timed_out = true;
        }
        if (sim_can_run(thread)) {
            runnable.items[runnable.count++] = thread;
        }
    }
}

static bool wake_resting_thread(void)
{
    sim_thread *first = rondo__sim_threads.items[0];
    if (first->wait && first->wait->kind == SIM_WAIT_REST) {
        first->woken = true;
    }
    return first->woken;
}

/* While no thread can run. False if that will never change. */
static bool pass_time(void)
{
    uint64_t deadline = deadline_after(rondo__sim_now());
    if (rondo__sim_descriptor_review(true) || rondo__sim_outside_await(deadline)) {
        return true;
    }
    if (wake_resting_thread()) {
        return true;
    }
    if (deadline == SIM_NEVER) {
        return false;
    }
    rondo__sim_clock_jump(deadline);
    return true;
}

/* The threads that can run may be held up, as on a busy machine, until some deadlines have passed.
 * That makes a timeout early from their point of view, and a sleep that has ended late. */
static void consider_delay(void)
{
    uint64_t now = rondo__sim_now();
    uint64_t deadlines[MAX_DEADLINES_PER_DELAY + 1] = {now};
    uint32_t count = 1;
    for (; count <= MAX_DEADLINES_PER_DELAY; count++) {
        deadlines[count] = deadline_after(deadlines[count - 1]);
        if (deadlines[count] - now > delay_left_ns) {
            break;
        }
    }
    uint64_t until = deadlines[rondo__sim_choose(SIM_CHOICE_DELAY, count)];
    if (until > now) {
        delay_left_ns -= until - now;
        rondo__sim_note(&(sim_deed){.operation = SIM_OP_DELAYED, .value = until - now});
        rondo__sim_clock_jump(until);
        list_runnable();
    }
}

const sim_thread_list *rondo__sim_runnable(void)
{
    for (list_runnable(); runnable.count == 0; list_runnable()) {
        if (!pass_time()) {
            return &runnable;
        }
    }
    consider_delay();
    return &runnable;
}

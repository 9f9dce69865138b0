#include "core/event/wait.h"

#include "base/os/placement.h"
#include "core/command/task_threads.h"
#include "core/device/device.h"
#include "core/device/process.h"
#include "core/event/issue.h"
#include "core/event/phase.h"

#include <rondo/command.h>

enum {
    SPIN_NS = 50000, /* a few times what sleeping and being woken takes */
    LOOK_INTERVAL_NS = 50,
};

static bool is_complete(const rondo_event *event)
{
    while (!rondo__event_is_done(event)) {
        /* relaxed: see complete_one. */
        if (atomic_load_explicit(&event->stage, memory_order_relaxed) != RONDO__FINISHING) {
            return false;
        }
        rondo__yield(); /* its queue may already say so, and DONE is a few instructions away */
    }
    return true;
}

bool rondo__event_poll(rondo_event *event)
{
    if (is_complete(event)) {
        RONDO_HOOK(seen, event);
        return true;
    }
    rondo__event_expedite(event);
    return false;
}

bool rondo__event_covers(const rondo_event *event, const rondo_event *command)
{
    /* While `event` is pending, only it or an earlier command of its in-order queue can be ready.
     */
    return command == event || rondo__phase_contains(event, command) ||
           (event->flags & RONDO__IN_ORDER && command->queue == event->queue &&
            !rondo__event_is_done(event));
}

static bool spin_until_done(const rondo_event *event, uint64_t deadline_ns)
{
    if (rondo__placement_cpu_count() == 1) {
        return false; /* the thread that will complete the event needs this processor */
    }
    uint64_t now_ns = rondo__now_ns();
    const uint64_t end_ns = now_ns + SPIN_NS < deadline_ns ? now_ns + SPIN_NS : deadline_ns;
    while (now_ns < end_ns) {
        now_ns = rondo__spin_for(LOOK_INTERVAL_NS);
        if (rondo__event_is_done(event)) {
            return true;
        }
    }
    return false;
}

static bool sleep_until_done(rondo_event *event, uint64_t deadline_ns)
{
    /* relaxed: the bit and DONE share a word, so either this sees DONE or the completer sees the
     * bit. The caller reads the state again, with acquire. */
    uintptr_t state = atomic_load_explicit(&event->state, memory_order_relaxed);
    while (!(state & (RONDO__DONE | RONDO__SLEEPER)) &&
           !atomic_compare_exchange_weak_explicit(&event->state, &state, state | RONDO__SLEEPER,
                                                  memory_order_relaxed, memory_order_relaxed)) {
    }
    /* acquire: pairs with the store in complete_one. */
    while (state != RONDO__DONE && !atomic_load_explicit(&event->woken, memory_order_acquire)) {
        if (deadline_ns != RONDO__NO_DEADLINE && rondo__now_ns() >= deadline_ns) {
            break;
        }
        rondo__futex_wait(&event->woken, 0, deadline_ns);
    }
    return is_complete(event);
}

static rondo_status time_out(const char *call)
{
    rondo__set_error("%s: the time ran out while work was still pending", call);
    if (rondo__tasks_are_held_back()) {
        rondo__set_error(
            "%s; %d host tasks are running, which is the limit, and others wait for one "
            "of them to return",
            rondo_last_error(), RONDO_MAX_RUNNING_HOST_TASKS);
    }
    return RONDO_ERR_TIMEOUT;
}

rondo_status rondo__event_await(const char *call, rondo_event *event, rondo_device *helped,
                                uint64_t deadline_ns)
{
    if (is_complete(event)) {
        return RONDO_OK;
    }
    RONDO_ASSERT_UNLOCKED();
    const rondo_event *own = rondo__tasks_current();
    if (own && rondo__event_covers(event, own)) {
        return RONDO_FAIL(RONDO_ERR_DEADLOCK,
                          "%s: a host task or cleanup callback waits on %s, which cannot complete "
                          "before it returns; submit what follows as a later command",
                          call, event == own ? "its own event" : "a later event of its queue");
    }
    if (helped && deadline_ns == RONDO__NO_DEADLINE) {
        helped->backend->help(helped, event);
        if (rondo__event_is_done(event)) {
            return RONDO_OK;
        }
    }
    rondo__event_expedite(event);
    if (spin_until_done(event, deadline_ns) || sleep_until_done(event, deadline_ns)) {
        return RONDO_OK;
    }
    return time_out(call);
}

rondo_status rondo__event_report(const char *call, const rondo_event *event)
{
    const rondo__outcome outcome = rondo__event_outcome(event);
    return outcome ? rondo__outcome_report(outcome, call, rondo__event_label(event)) : RONDO_OK;
}

uint64_t rondo__deadline_after(uint64_t timeout_ns)
{
    const uint64_t now_ns = rondo__now_ns();
    return timeout_ns < RONDO__NO_DEADLINE - now_ns ? now_ns + timeout_ns : RONDO__NO_DEADLINE - 1;
}

static rondo_status enter_live(const char *call, const rondo_event *event)
{
    RONDO_TRY(rondo__enter(call, event, "the event"));
    if (rondo__is_node(event)) {
        return RONDO_REFUSE("%s: the event is %s, which was recorded and never completes; use the "
                            "event of a launch",
                            call, rondo__node_name(event).text);
    }
    return RONDO_OK;
}

static rondo_status wait_until(const char *call, rondo_event *event, uint64_t deadline_ns)
{
    RONDO_TRY(enter_live(call, event));
    rondo_device *device = event->queue ? rondo__device_by_slot(event->job.device) : NULL;
    RONDO_OBSERVE_WAIT(wait, call, NULL, event);
    RONDO_TRY(rondo__event_await(call, event, device, deadline_ns));
    wait.complete = true;
    RONDO_HOOK(seen, event);
    return rondo__event_report(call, event);
}

rondo_status rondo_event_wait(rondo_event *event)
{
    return wait_until(__func__, event, RONDO__NO_DEADLINE);
}

rondo_status rondo_event_wait_for(rondo_event *event, uint64_t timeout_ns)
{
    return wait_until(__func__, event, rondo__deadline_after(timeout_ns));
}

rondo_status rondo_event_status(rondo_event *event)
{
    RONDO_TRY(enter_live(__func__, event));
    return rondo__event_poll(event) ? rondo__event_report(__func__, event) : RONDO_NOT_READY;
}

bool rondo_event_is_complete(rondo_event *event)
{
    RONDO_OBSERVE_USE(event, "the event");
    return !event || rondo__forked || rondo__is_node(event) || rondo__event_poll(event);
}

bool rondo_event_is_running(rondo_event *event)
{
    /* relaxed: the answer orders nothing. */
    return !rondo_event_is_complete(event) &&
           atomic_load_explicit(&event->stage, memory_order_relaxed) != RONDO__WAITING;
}

static void give(uint64_t *out_ns, uint64_t ns)
{
    if (out_ns) {
        *out_ns = ns;
    }
}

rondo_status rondo_event_times(rondo_event *event, uint64_t *out_submit_ns, uint64_t *out_start_ns,
                               uint64_t *out_end_ns)
{
    RONDO_TRY(enter_live(__func__, event));
    if (!(event->flags & RONDO__PROFILED) || event->flags & RONDO__TIMES_UNASKED) {
        return RONDO_REFUSE("%s: the event is not that of a command on a profiling queue; create "
                            "the queue with RONDO_QUEUE_PROFILING",
                            __func__);
    }
    if (!rondo__event_poll(event)) {
        return RONDO_NOT_READY;
    }
    const rondo__extras *extras = rondo__event_extras(event);
    give(out_submit_ns, extras->submit_ns);
    give(out_start_ns, extras->start_ns);
    give(out_end_ns, extras->end_ns);
    return RONDO_OK;
}

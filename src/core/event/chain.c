#include "core/event/chain.h"

#include "base/inlining.h"
#include "core/command/task_threads.h"
#include "core/device/device.h"
#include "core/event/issue.h"
#include "core/memory/resource.h"
#include "core/queue/queue.h"

static void inherit(rondo_event *event, rondo__outcome outcome)
{
    if (outcome) {
        rondo__outcome_keep_first(&event->outcome, rondo__outcome_skip(outcome));
    }
}

static void push_ready(rondo__link **ready, rondo_event *event)
{
    event->job.link.next = *ready;
    *ready = &event->job.link;
}

/* Propagates the decrement through batch and phase before completing either, so that no waiter sees
 * a complete batch that its phase still counts. */
static void count_down_groups(rondo_event *group, uint32_t count, rondo__link **ready)
{
    while (group && rondo__job_count_down(&group->job, count)) {
        rondo_event *parent = group->group;
        if (parent) {
            inherit(parent, rondo__event_outcome(group));
            RONDO_HOOK(depends, parent, group);
        }
        group->group = NULL;
        push_ready(ready, group);
        group = parent;
        count = 1;
    }
}

static void count_down_successors(rondo__edge *next, rondo__outcome outcome, rondo__link **ready)
{
    while (next) {
        const rondo__edge edge = *next; /* it may be freed once it is counted down */
        rondo_event *successor = rondo__edge_successor(&edge);
        if (!(edge.successor & RONDO__ORDER_ONLY)) {
            inherit(successor, outcome);
        }
        if (rondo__job_count_down(&successor->job, 1)) {
            push_ready(ready, successor);
        }
        next = edge.next;
    }
}

static void complete_one(rondo_event *event, rondo__link **ready)
{
    const rondo__outcome outcome = rondo__event_outcome(event);
    if (outcome && event->queue) {
        rondo__outcome_keep_first(&event->queue->error, rondo__outcome_retain(outcome));
    }
    RONDO_HOOK(completion, event);
    if (event->group) {
        /* relaxed: whoever learns of this from the group's count has acquired it from there. */
        atomic_store_explicit(&event->stage, RONDO__FINISHING, memory_order_relaxed);
        inherit(event->group, outcome);
        RONDO_HOOK(depends, event->group, event);
        count_down_groups(event->group, 1, ready);
    }

    /* release: publishes the command's writes and outcome to all who see DONE.
     * acquire: takes the edges from rondo__edge_builder_add. */
    const uintptr_t state =
        atomic_exchange_explicit(&event->state, RONDO__DONE, memory_order_acq_rel);
    RONDO_ASSERT(state != RONDO__DONE, "an event completed twice");
    if (state & RONDO__SLEEPER) {
        /* release: a waiter that reads this then sees DONE; see sleep_until_done. */
        atomic_store_explicit(&event->woken, 1, memory_order_release);
        rondo__futex_wake_all(&event->woken);
    }
    count_down_successors(rondo__first_edge(state), outcome, ready);
    rondo__event_release(event);
}

/* NULL unless the command is of a kind that holds a resource. */
static rondo__holder_work *holder_of(const rondo_event *command)
{
    const rondo__kind kind = command->job.kind;
    const bool holds = kind == RONDO__GRAPH_LAUNCH || kind == RONDO__MALLOC || kind == RONDO__FREE;
    return holds ? rondo__event_work(command) : NULL;
}

/* Drops the resource that the command holds. True if cleanup callbacks remain, which this thread
 * must not run. */
static bool drop_resource(rondo_event *command)
{
    rondo__holder_work *holder = holder_of(command);
    if (holder) {
        RONDO_HOOK(dropping_resource, command);
        rondo__garbage garbage = {0};
        rondo__resource_drop(holder->held, &garbage);
        rondo__garbage_sweep(&garbage);
        holder->held = garbage.callbacks;
    }
    return command->flags & RONDO__HAS_CLEANUP || (holder && holder->held);
}

void rondo__command_clean_up(rondo_event *command)
{
    if (command->flags & RONDO__HAS_CLEANUP) {
        const rondo__extras *extras = rondo__event_extras(command);
        RONDO_HOOK(cleanup, command);
        rondo__cleanup_call(extras->cleanup, extras->cleanup_data, &command->outcome);
    }
    const rondo__holder_work *holder = holder_of(command);
    if (holder) {
        rondo__garbage_collect(
            &(rondo__garbage){.callbacks = holder->held, .outcome = &command->outcome});
    }
}

/* Gives a profiled command a start and an end of now, unless a device has timed it. */
static void note_instant(rondo_event *command)
{
    if (command->flags & RONDO__PROFILED && !rondo__event_extras(command)->end_ns) {
        rondo__extras *extras = rondo__event_extras(command);
        extras->start_ns = extras->end_ns = rondo__now_ns();
    }
}

static void finish_one(rondo_event *event, rondo__link **ready)
{
    if (drop_resource(event)) {
        rondo__tasks_dispatch(&event->job);
    } else {
        complete_one(event, ready);
    }
}

static void inherit_queue_error(rondo_event *event, const rondo_event *command)
{
    if (command->flags & RONDO__IN_ORDER) {
        /* acquire: pairs with rondo__outcome_keep_first. Each earlier command is complete, or was
         * issued and can fail only with its device. No later one has started. */
        inherit(event, atomic_load_explicit(&command->queue->error, memory_order_acquire));
    }
}

RONDO__OUT_OF_LINE static void start_issue(rondo_event *issue, rondo__link **ready)
{
    rondo_event *command = rondo__issue_work(issue)->command;

    inherit_queue_error(issue, command);
    const rondo__issuing result = rondo__issue_run(issue);
    if (result == RONDO__ON_DEVICE) {
        complete_one(issue, ready);
    }
    if (result != RONDO__NO_WORK) {
        return;
    }
    const rondo__outcome failure = rondo__event_outcome(issue);
    if (failure) {
        rondo__outcome_keep_first(&command->outcome, rondo__outcome_retain(failure));
        rondo__issue_work(issue)->command = NULL;
        rondo__edge_builder edge_builder = rondo__issue_edge_builder_again(issue);
        rondo__edge_builder_add(&edge_builder, command,
                                RONDO__ORDER_ONLY); /* it is not counted down yet */
    } else {
        complete_one(issue, ready);
    }
    if (rondo__job_count_down(&command->job, 1)) {
        push_ready(ready, command);
    }
}

/* Starts an event whose pending count has reached zero. */
static void start_one(rondo_event *event, rondo__link **ready)
{
    inherit_queue_error(event, event);
    const rondo__kind kind = event->job.kind;
    const bool skipped = rondo__event_outcome(event);
    const bool streamed = event->flags & RONDO__STREAMED;
    const bool has_work = !skipped && !streamed && rondo__kind_is_device_work(kind) &&
                          !rondo__work_is_empty(kind, rondo__event_work(event));
    if (!skipped && rondo__work_is_task(kind, rondo__event_work(event))) {
        rondo__tasks_dispatch(&event->job);
    } else if (has_work || (kind == RONDO__GRAPH_LAUNCH && !streamed) || kind == RONDO__RESUME) {
        rondo__device_dispatch(&event->job); /* even a skipped launch has its marks to complete */
    } else if (kind == RONDO__ISSUE && rondo__issue_work(event)->command) {
        start_issue(event, ready);
    } else if (kind == RONDO__SENTINEL) {
        rondo__queue_destroy(event->queue);
    } else {
        note_instant(event);
        finish_one(event, ready);
    }
}

static void start_all(rondo__link *ready)
{
    while (ready) {
        rondo_event *event = (rondo_event *)ready;
        ready = ready->next;
        start_one(event, &ready);
    }
}

void rondo__event_complete(rondo_event *event)
{
    rondo__link *ready = NULL;
    complete_one(event, &ready);
    start_all(ready);
}

void rondo__group_count_down(rondo_event *group, uint32_t count)
{
    rondo__link *ready = NULL;
    count_down_groups(group, count, &ready);
    start_all(ready);
}

static void finish(rondo_event *command)
{
    rondo__link *ready = NULL;
    finish_one(command, &ready);
    start_all(ready);
}

void rondo__command_did_run(rondo_event *command)
{
    rondo__command_has_ended(command);
    finish(command);
}

void rondo__command_ran_nothing(rondo_event *command)
{
    note_instant(command);
    finish(command);
}

void rondo__issue_resume(rondo_event *issue)
{
    issue->job.link.next = NULL;
    start_all(&issue->job.link);
}

void rondo__command_retire(rondo_event *command)
{
    if (rondo__job_count_down(&command->job, 1)) {
        command->job.link.next = NULL;
        start_all(&command->job.link);
    }
}

void rondo__edge_builder_add(rondo__edge_builder *edge_builder, rondo_event *dependency,
                             rondo__edge_kind kind)
{
    if (!dependency) {
        return;
    }
    RONDO_HOOK(depends, edge_builder->event, dependency);
    /* acquire, here and on failure below: on DONE, pairs with the exchange in complete_one. */
    uintptr_t state = atomic_load_explicit(&dependency->state, memory_order_acquire);
    if (dependency->flags & RONDO__STREAMED && state != RONDO__DONE && !edge_builder->is_lazy) {
        rondo__event_expedite(dependency); /* no stream will order this */
    }
    while (state != RONDO__DONE) {
        RONDO_ASSERT(edge_builder->unused > 0, "an event has more edges than it has room for");
        rondo__edge *edge = edge_builder->edge;
        edge->next = rondo__first_edge(state);
        edge->successor = (uintptr_t)edge_builder->event | kind;
        /* release: publishes the edge and its event to that exchange. C11 lets success be no weaker
         * than failure, hence its acquire. */
        if (atomic_compare_exchange_weak_explicit(&dependency->state, &state,
                                                  (uintptr_t)edge | (state & RONDO__SLEEPER),
                                                  memory_order_acq_rel, memory_order_acquire)) {
            edge_builder->edge++;
            edge_builder->unused--;
            return;
        }
    }
    if (kind == RONDO__CARRIES_FAILURE) {
        inherit(edge_builder->event, rondo__event_outcome(dependency));
    }
}

RONDO__OUT_OF_LINE static void start_now(rondo_event *event)
{
    rondo__link *ready = NULL;
    start_one(event, &ready);
    start_all(ready);
}

/* The count that was reserved for this last edge has kept the event from starting until now. */
void rondo__edge_builder_end(rondo__edge_builder *edge_builder, rondo_event *dependency,
                             rondo__edge_kind kind)
{
    rondo__edge_builder_add(edge_builder, dependency, kind);
    if (edge_builder->unused == edge_builder->capacity ||
        (edge_builder->unused > 0 &&
         rondo__job_count_down(&edge_builder->event->job, edge_builder->unused))) {
        start_now(edge_builder->event);
    }
}

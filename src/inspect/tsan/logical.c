#include "inspect/tsan/logical.h"

#include "core/command/pieces.h"
#include "core/upcalls/replay.h"
#include "core/upcalls/segment.h"
#include "core/upcalls/view.h"
#include "inspect/hazard/access.h"
#include "inspect/report/wording.h"
#include "inspect/tsan/fibers.h"

#include <string.h>

/* An event's parts. Only a launch has more than the first. */
enum { WHOLE, START, FIRST_STEP };

static rondo__hook_table observers; /* the table as it was before this file added to it */

static _Thread_local struct {
    const rondo__job *job;
    uint32_t node;
} issuing;

static rondo__logical_thread_name part_of(const rondo_event *event, uint32_t part)
{
    return (rondo__logical_thread_name){event, part};
}

static rondo__logical_thread_name name_of(rondo__actor actor)
{
    return part_of(actor.event, actor.part);
}

static rondo__actor actor_of(const rondo__job *job)
{
    return job->kind == RONDO__STEP
               ? (rondo__actor){rondo__step_launch(job), FIRST_STEP + rondo__step_index(job)}
               : (rondo__actor){(const rondo_event *)job, WHOLE};
}

uint32_t rondo__actor_step(rondo__actor actor)
{
    return actor.part >= FIRST_STEP ? actor.part - FIRST_STEP : RONDO__NO_INDEX;
}

static void on_issuing(const rondo__job *job)
{
    issuing.job = job;
    issuing.node = 0;
}

static void on_issuing_node(uint32_t node)
{
    issuing.node = node;
}

static void on_actor_being_issued(rondo__actor *out_actor)
{
    if (!issuing.job) {
        *out_actor = (rondo__actor){0};
        return;
    }
    const rondo__segment *segment = rondo__job_segment(issuing.job);
    const rondo__job *job = issuing.job;
    for (uint32_t i = 0; !segment && i < issuing.node; i++) { /* the commands of a batch */
        job = (const rondo__job *)job->link.next;
    }
    *out_actor = actor_of(job);
    if (segment) {
        out_actor->part = FIRST_STEP + segment->steps[issuing.node];
    }
}

/* The fiber gets its own copy of the work, since it is unordered with the next user of the
 * command's memory. */
typedef struct pieces {
    rondo__kind kind;
    size_t first, end;
    rondo__work work;
    char rest[RONDO_MAX_ARGS_BYTES];
} pieces;

_Static_assert(sizeof(pieces) <= RONDO__FIBER_DATA_BYTES, "a fiber has room for them");

static bool run_pieces(const void *data)
{
    const pieces *some = data;
    return rondo__pieces_run(some->kind, &some->work, some->first, some->end);
}

static bool on_run_pieces(rondo__actor actor, rondo__kind kind, const rondo__work *work,
                          size_t first, size_t end)
{
    if (!actor.event || !rondo__logical_threads_are_on()) {
        return rondo__pieces_run(kind, work, first, end);
    }
    pieces some;
    some.kind = kind;
    some.first = first;
    some.end = end;
    some.work = *work;
    const size_t rest_bytes = rondo__work_rest_bytes(kind, work);
    memcpy(some.rest, rondo__work_rest(work), rest_bytes);
    return rondo__logical_thread_run(name_of(actor), run_pieces, &some,
                                     offsetof(pieces, rest) + rest_bytes);
}

static void on_foreign_work(bool starts)
{
    if (rondo__logical_threads_are_on()) {
        (starts ? rondo__logical_thread_join_all : rondo__logical_thread_extend_all)();
    }
}

static void on_callbacks(const rondo__job *job, bool starts)
{
    if (rondo__logical_threads_are_on()) {
        (starts ? rondo__logical_thread_join
                : rondo__logical_thread_extend)(name_of(actor_of(job)));
        rondo__logical_thread_lend_title(name_of(actor_of(job)), starts);
    }
}

/* A story names a host task without a label after its function. */
static void entitle(rondo__logical_thread_name name, rondo__kind kind, const rondo__work *work,
                    const char *label)
{
    const char *kernel_name = rondo__kernel_name_of(kind, work);
    if (label || kernel_name) {
        rondo__logical_thread_entitle(name, rondo__title_of(kind, kernel_name, label).text);
    }
}

static rondo__logical_thread_name step_of(const rondo_event *launch, uint32_t index)
{
    return part_of(launch, FIRST_STEP + index);
}

static void follow_preds(rondo__logical_thread_name name, const rondo_event *launch,
                         const rondo__step_view *step)
{
    for (uint32_t i = 0; i < step->pred_count; i++) {
        rondo__logical_thread_follow(name, step_of(launch, step->preds[i]));
    }
}

static void add_steps(const rondo_event *launch, const void *site)
{
    const rondo__resource *snapshot = rondo__view_launch(launch);
    rondo__logical_thread_prepare(part_of(launch, START), site);
    rondo__logical_thread_follow(part_of(launch, WHOLE), part_of(launch, START));
    for (uint32_t i = 0; i < rondo__view_size(snapshot); i++) {
        const rondo__step_view step = rondo__view_step(snapshot, i);
        const rondo__logical_thread_name own = step_of(launch, i);
        /* A copy or a fill has no lines of its own, so only its recording tells it from the rest.
         */
        const bool is_transfer = step.kind == RONDO__COPY || step.kind == RONDO__FILL;
        rondo__logical_thread_prepare(own, is_transfer && step.note ? rondo__note_site(step.note)
                                                                    : site);
        entitle(own, step.kind, step.work, step.label);
        follow_preds(own, launch, &step);
        if (step.pred_count == 0) {
            rondo__logical_thread_follow(own, part_of(launch, START));
        }
        if (step.is_last) {
            rondo__logical_thread_follow(part_of(launch, WHOLE), own);
        }
        const rondo_event *bound =
            rondo__kind_is_external(step.kind) ? rondo__view_binding(launch, i) : NULL;
        if (bound && step.kind == RONDO__EXTERNAL_MARK) {
            rondo__logical_thread_follow(part_of(bound, WHOLE), own);
        } else if (bound) {
            rondo__logical_thread_follow(own, part_of(bound, WHOLE));
        }
    }
}

static bool read_condition(const void *data)
{
    return rondo__condition_holds(*(const uint32_t *const *)data);
}

static bool on_read_condition(const rondo__job *step, const uint32_t *value)
{
    return rondo__logical_threads_are_on()
               ? rondo__logical_thread_run(name_of(actor_of(step)), read_condition, &value,
                                           sizeof value)
               : rondo__condition_holds(value);
}

/* A body's steps come right after its condition. Each lies in the node, or in a step of the body.
 */
static uint32_t end_of_body(const rondo__resource *snapshot, uint32_t condition)
{
    const uint32_t node = rondo__view_step(snapshot, condition).owner;
    uint32_t end = condition + 1;
    for (; end < rondo__view_size(snapshot); end++) {
        const uint32_t owner = rondo__view_step(snapshot, end).owner;
        if (owner != node && owner <= condition) {
            break;
        }
    }
    return end;
}

/* Unrolls a loop by one iteration, which gets new logical threads. The while node keeps its own,
 * since later steps follow that already. */
static void on_repeating(const rondo__job *step)
{
    if (!rondo__logical_threads_are_on()) {
        return;
    }
    const rondo_event *launch = rondo__step_launch(step);
    const rondo__resource *snapshot = rondo__view_launch(launch);
    const uint32_t condition = rondo__step_index(step);
    const uint32_t end = end_of_body(snapshot, condition);
    const uint32_t node = rondo__view_step(snapshot, condition).owner;
    const rondo__step_view while_node = rondo__view_step(snapshot, node);

    rondo__logical_thread_renew(step_of(launch, condition));
    if (end > condition + 1) {
        follow_preds(step_of(launch, condition), launch, &while_node);
    }
    for (uint32_t i = condition + 1; i < end; i++) {
        rondo__logical_thread_renew(step_of(launch, i));
    }
    for (uint32_t i = condition + 1; i < end; i++) {
        const rondo__step_view inner = rondo__view_step(snapshot, i);
        follow_preds(step_of(launch, i), launch, &inner);
    }
    follow_preds(step_of(launch, node), launch, &while_node);
}

static void on_submitted(rondo_event *command, const rondo__request *request,
                         const rondo_options *options, rondo_event *external)
{
    if (observers.submitted) {
        observers.submitted(command, request, options, external);
    }
    if (rondo__logical_threads_are_on()) {
        rondo__logical_thread_prepare(part_of(command, WHOLE), request->site);
        entitle(part_of(command, WHOLE), command->job.kind, rondo__event_work(command),
                rondo__event_label(command));
        if (command->job.kind == RONDO__GRAPH_LAUNCH) {
            add_steps(command, request->site);
        }
    }
}

/* Other kinds of event only implement an order that these already have. */
static bool has_logical_thread(const rondo_event *event)
{
    return rondo__logical_threads_are_on() && event->job.kind <= RONDO__BATCH;
}

static void on_depends(const rondo_event *event, const rondo_event *dependency)
{
    if (has_logical_thread(event)) {
        rondo__logical_thread_follow(
            part_of(event, event->job.kind == RONDO__GRAPH_LAUNCH ? START : WHOLE),
            part_of(dependency, WHOLE));
    }
}

/* The latest command's event takes on the order that the barrier would have had. Commands that
 * already follow that event keep following the command alone. */
static void on_barrier_skipped(const rondo_event *latest, const rondo_options *options)
{
    if (!has_logical_thread(latest)) {
        return;
    }
    const rondo__logical_thread_name barrier = part_of(latest, WHOLE);
    rondo__logical_thread_renew(barrier);
    rondo__logical_thread_prepare(barrier, NULL);
    for (size_t i = 0; options && i < options->after_count; i++) {
        if (options->after[i] && options->after[i] != latest) {
            rondo__logical_thread_follow(barrier, part_of(options->after[i], WHOLE));
        }
    }
    rondo__logical_thread_settle(barrier);
}

static void on_acquired(const rondo_event *event)
{
    if (event && has_logical_thread(event)) {
        rondo__logical_thread_join(part_of(event, WHOLE));
    }
}

static void on_seen(const rondo_event *event)
{
    on_acquired(event);
    if (observers.seen) {
        observers.seen(event);
    }
}

/* This thread may be about to free what the work has used, or to hand that to a callback. */
static void on_dropping_resource(const rondo_event *holder)
{
    const rondo__resource *snapshot =
        holder->job.kind == RONDO__GRAPH_LAUNCH ? rondo__view_launch(holder) : NULL;
    bool frees = holder->job.kind == RONDO__FREE;
    for (uint32_t i = 0; snapshot && !frees && i < rondo__view_size(snapshot); i++) {
        frees = rondo__view_step(snapshot, i).holds;
    }
    if (frees) {
        on_acquired(holder);
    }
}

static void on_completion(rondo_event *event)
{
    if (observers.completion) {
        observers.completion(event);
    }
    if (!has_logical_thread(event)) {
        return;
    }
    if (event->job.kind == RONDO__USER) {
        rondo__logical_thread_extend(part_of(event, WHOLE));
    }
    rondo__logical_thread_settle(part_of(event, WHOLE));
}

static void on_destruction(const rondo_event *event)
{
    if (has_logical_thread(event)) {
        rondo__logical_thread_forget(event);
    }
}

void rondo__logical_install(rondo__hook_table *hooks)
{
    observers = *hooks;
    hooks->actor_of = actor_of;
    hooks->submitted = on_submitted;
    hooks->completion = on_completion;
    hooks->seen = on_seen;
    hooks->depends = on_depends;
    hooks->barrier_skipped = on_barrier_skipped;
    hooks->acquired = on_acquired;
    hooks->dropping_resource = on_dropping_resource;
    hooks->destruction = on_destruction;
    hooks->callbacks = on_callbacks;
    hooks->run_pieces = on_run_pieces;
    hooks->read_condition = on_read_condition;
    hooks->repeating = on_repeating;
    hooks->issuing = on_issuing;
    hooks->issuing_node = on_issuing_node;
    hooks->actor_being_issued = on_actor_being_issued;
    hooks->foreign_work = on_foreign_work;
}

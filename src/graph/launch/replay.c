/* Replay: running a launch as a dataflow graph, by dependency counting.
 *
 * Each step has a pending count of unfinished predecessors, as a live command does, and the thread
 * that counts it down to zero starts the step. Steps with work go to the device or to a thread for
 * host tasks; the others are finished in a loop here. Completion is counted in two levels, so that
 * no counter is contended by every step: each page counts its unfinished leaves, and the launch
 * counts the pages that have any. Nothing is allocated.
 *
 * On a device with streams the steps are, where possible, the few parts of a partition; see
 * exec/partition.h.
 *
 * A loop runs its body's steps again in place, since each has been reset by the time that the while
 * node is ready. Every iteration passes through the device's run queue or a thread for host tasks,
 * so even a loop with nothing to run takes turns with other work.
 *
 * The launch keeps the topology alive, and cannot complete while a step is pending or a leaf is
 * uncounted. So after a thread has counted down or dispatched its last successor, it must not touch
 * the topology again. */
#include "core/upcalls/replay.h"
#include "base/inlining.h"

#include "core/command/pieces.h"
#include "core/command/task_threads.h"
#include "core/device/device.h"
#include "core/upcalls/view.h"
#include "graph/exec/partition.h"
#include "graph/launch/bindings.h"

/* Neighbouring steps tend to become ready in turn, and another core often had their states last. */
enum { PREFETCH_BYTES = 3 * RONDO__CACHE_LINE };

static uint32_t index_of(const rondo__step_state *step)
{
    return (uint32_t)(step - step->topology->states);
}

/* The step's index in the pages, or RONDO__NO_STEP for a segment. */
static inline uint32_t origin_of(const rondo__step_state *step)
{
    const rondo__partition *partition = step->topology->parts_of;
    const uint32_t index = index_of(step);
    if (!partition) {
        return index;
    }
    return index < partition->segment_count
               ? RONDO__NO_STEP
               : partition->host_steps[index - partition->segment_count];
}

static bool has_failed(const rondo__step_state *step)
{
    /* relaxed, on every access to `failed`: the step's pending count or its run queue orders it. */
    return atomic_load_explicit(&step->job.failed, memory_order_relaxed);
}

/* Resets the step's pending count for the next launch. */
static void rearm(rondo__step_state *step)
{
    /* relaxed: this launch's completion orders the store before the next launch. */
    atomic_store_explicit(&step->job.pending_count, step->pred_count, memory_order_relaxed);
}

rondo__kind rondo__step_work(const rondo__job *step, const rondo__work **out_work)
{
    const rondo__step_state *state = (const rondo__step_state *)step;
    *out_work = rondo__pages_work(state->topology->pages, origin_of(state));
    return rondo__pages_entry(state->topology->pages, origin_of(state))->kind;
}

const char *rondo__step_label(const rondo__job *step)
{
    const rondo__step_state *state = (const rondo__step_state *)step;
    return rondo__pages_step(state->topology->pages, origin_of(state)).label;
}

uint32_t rondo__step_index(const rondo__job *step)
{
    return origin_of((const rondo__step_state *)step);
}

const rondo_event *rondo__step_launch(const rondo__job *step)
{
    return ((const rondo__step_state *)step)->topology->launch;
}

void rondo__step_fail(rondo__job *step, rondo__outcome failure)
{
    rondo__step_state *state = (rondo__step_state *)step;
    rondo__outcome_keep_first(&state->topology->launch->outcome, failure);
    atomic_store_explicit(&step->failed, true, memory_order_relaxed);
}

static rondo_event **bindings_of(const rondo_event *launch)
{
    return ((const rondo__work *)rondo__event_work(launch))->holder.bindings;
}

static void complete_mark(rondo_event *mark, const rondo_event *launch, bool skipped)
{
    if (skipped) {
        /* acquire: pairs with rondo__outcome_keep_first, as other steps may still be failing. */
        const rondo__outcome cause = atomic_load_explicit(&launch->outcome, memory_order_acquire);
        rondo__outcome_keep_first(&mark->outcome, rondo__outcome_skip(cause));
    }
    rondo__event_complete(mark);
}

/* Starts an external mark or wait. True if the step now waits for an event outside the launch. */
RONDO__OUT_OF_LINE static bool start_external(rondo__step_state *step, rondo__kind kind)
{
    const rondo__topology *topology = step->topology;
    rondo_event *bound =
        bindings_of(topology->launch)[rondo__topology_external_slot(topology, origin_of(step))];
    if (!bound) {
        return false;
    }
    if (kind == RONDO__EXTERNAL_MARK) {
        complete_mark(bound, topology->launch, has_failed(step));
        return false;
    }
    rondo__resume_work *resume = rondo__event_work(bound);
    rondo_event *awaited = resume->awaited;
    resume->step = &step->job;
    rondo__edge_builder edge_builder = rondo__edge_builder_begin(bound, &resume->edge, 1);
    rondo__edge_builder_end(&edge_builder, awaited, RONDO__CARRIES_FAILURE);
    rondo__event_release(awaited);
    return true;
}

void rondo__step_decide(rondo__job *step, bool holds)
{
    const rondo__step_state *state = (const rondo__step_state *)step;
    state->topology->jumps[index_of(state)].is_taken = !holds;
}

static rondo__step_state *target_of(const rondo__step_state *step)
{
    return &step->topology->states[step->topology->jumps[index_of(step)].target];
}

static void pass(rondo__step_state *step, rondo__link **passed)
{
    step->job.link.next = *passed;
    *passed = &step->job.link;
}

/* Starts a condition, or starts it again from its while node. */
RONDO__OUT_OF_LINE static void start_condition(rondo__step_state *step, rondo__kind kind,
                                               rondo__link **passed)
{
    const bool is_repeat = kind == RONDO__WHILE;
    if (is_repeat) {
        rearm(step);
        step = target_of(step);
        RONDO_HOOK(repeating, &step->job);
    } else {
        RONDO_HOOK(step, &target_of(step)->job, true);
    }
    const rondo__work *work = rondo__pages_work(step->topology->pages, origin_of(step));
    if (rondo__work_is_task(RONDO__CONDITION, work)) {
        rondo__tasks_dispatch(&step->job);
        return;
    }
    const uint32_t *value = work->condition.value;
    const bool holds =
        RONDO_HOOK_OR(rondo__condition_holds(value), read_condition, &step->job, value);
    rondo__step_decide(&step->job, holds);
    if (holds && is_repeat) {
        rondo__device_dispatch(&step->job); /* only to yield to other work */
    } else {
        pass(step, passed);
    }
}

/* Returns the step whose successors go next: the step itself, or the node of a condition that is
 * 0. */
RONDO__OUT_OF_LINE static rondo__step_state *follow_jump(rondo__step_state *step)
{
    rondo__jump *jump = &step->topology->jumps[index_of(step)];
    if (jump->is_taken) {
        jump->is_taken = false;
        rearm(step);
        step = target_of(step);
    }
    const rondo__work *work;
    if (RONDO_HAS_HOOK(step) && jump->target != RONDO__NO_STEP &&
        rondo__kind_is_conditional(rondo__step_work(&step->job, &work))) {
        RONDO_HOOK(step, &step->job, false);
    }
    return step;
}

/* Starts a step whose predecessors have all finished. A step with nothing to run or wait for is
 * pushed on `passed`, for the caller to finish. */
static inline void start(rondo__step_state *step, rondo__link **passed)
{
    const rondo__topology *topology = step->topology;
    const uint32_t origin = origin_of(step);
    rondo__kind kind;
    bool runs = !has_failed(step);
    bool on_host = false;
    if (origin == RONDO__NO_STEP) {
        kind =
            topology->parts_of->segments[index_of(step)].has_work ? RONDO__KERNEL : RONDO__BARRIER;
    } else {
        const rondo__page_entry *entry = rondo__pages_entry(topology->pages, origin);
        kind = entry->kind;
        runs &= !rondo__entry_is_disabled(entry);
        on_host = kind != RONDO__KERNEL &&
                  rondo__work_is_task(kind, rondo__pages_work(topology->pages, origin));
    }
    if (runs && (kind == RONDO__CONDITION || kind == RONDO__WHILE)) {
        start_condition(step, kind, passed);
    } else if (runs && on_host) {
        rondo__tasks_dispatch(&step->job);
    } else if (runs && rondo__kind_is_device_work(kind)) {
        rondo__device_dispatch(&step->job);
    } else if (!rondo__kind_is_external(kind) || !start_external(step, kind)) {
        pass(step, passed);
    }
}

RONDO__OUT_OF_LINE static void count_leaf(rondo__topology *topology, uint32_t page)
{
    rondo_event *launch = topology->launch;
    if (rondo__job_count_down(&topology->page_counts[page], 1)) {
        /* relaxed: the launch's completion orders the store before the next launch. */
        atomic_store_explicit(&topology->page_counts[page].pending_count,
                              topology->page_leaves[page], memory_order_relaxed);
        if (rondo__job_count_down(&launch->job, 1)) {
            rondo__bindings_free(bindings_of(launch));
            rondo__command_did_run(launch);
        }
    }
}

static inline void count_down(rondo__step_state *states, rondo__steps succs, bool failed,
                              rondo__link **passed)
{
    for (const uint32_t *succ = succs.first; succ < succs.end; succ++) {
        rondo__step_state *next = &states[*succ];
        rondo__prefetch_for_writing((const char *)((uintptr_t)next + PREFETCH_BYTES));
        if (failed) {
            atomic_store_explicit(&next->job.failed, true, memory_order_relaxed);
        }
        if (rondo__job_count_down(&next->job, 1)) {
            start(next, passed);
        }
    }
}

static inline void finish_step(rondo__step_state *step, rondo__link **passed)
{
    rondo__topology *topology = step->topology;
    rondo__step_state *states = topology->states;
    step = topology->jumps ? follow_jump(step) : step;
    const uint32_t index = index_of(step);
    const rondo__steps succs = rondo__topology_succs(topology, index);
    const bool failed = has_failed(step);

    rearm(step);
    if (failed) {
        atomic_store_explicit(&step->job.failed, false, memory_order_relaxed);
    }
    if (succs.first == succs.end) {
        count_leaf(topology, index / RONDO__PAGE_STEPS);
    }
    count_down(states, succs, failed, passed);
}

static void finish_steps(rondo__link *passed)
{
    while (passed) {
        rondo__step_state *step = (rondo__step_state *)passed;
        passed = passed->next;
        finish_step(step, &passed);
    }
}

void rondo__step_did_run(rondo__job *step)
{
    RONDO_HOOK(step, step, false);
    step->link.next = NULL;
    finish_steps(&step->link);
}

/* The step's work if it is an enabled kernel, or else NULL. */
static const rondo__work *kernel_at(const rondo__topology *topology, uint32_t index)
{
    const rondo__page_entry *entry = rondo__pages_entry(topology->pages, index);
    const bool runs = entry->kind == RONDO__KERNEL && !rondo__entry_is_disabled(entry);
    return runs ? rondo__pages_work(topology->pages, index) : NULL;
}

rondo__job *rondo__step_pass_in_chain(rondo__job *step)
{
    rondo__step_state *state = (rondo__step_state *)step;
    if (state->next_in_chain == RONDO__NO_STEP || has_failed(state)) {
        return NULL;
    }
    const rondo__work *work = kernel_at(state->topology, state->next_in_chain);
    if (!work || rondo__work_is_empty(RONDO__KERNEL, work)) {
        return NULL;
    }
    rearm(state);
    return &state->topology->states[state->next_in_chain].job;
}

/* Whether the caller is the step's last predecessor to finish, and the others have not failed. It
 * changes nothing, since the last to count a job down does not write. */
static bool awaits_only_caller(rondo__step_state *step)
{
    /* relaxed: rondo__job_count_down acquires. */
    return atomic_load_explicit(&step->job.pending_count, memory_order_relaxed) == 1 &&
           rondo__job_count_down(&step->job, 1) && !has_failed(step);
}

rondo__job *rondo__step_pass_to_one_group(rondo__job *step, const rondo__work **out_work)
{
    rondo__step_state *state = (rondo__step_state *)step;
    const rondo__topology *topology = state->topology;
    rondo__step_state *states = topology->states;
    uint32_t next = state->next_in_chain;
    rondo__steps others = {NULL, NULL};
    if (next == RONDO__NO_STEP) {
        others = rondo__topology_succs(topology, index_of(state));
        if (others.first == others.end || !awaits_only_caller(&states[*others.first])) {
            return NULL;
        }
        next = *others.first++;
    }
    const rondo__work *work = *out_work = kernel_at(topology, next);
    if (!work || !rondo__kernel_is_one_group(&work->kernel) || has_failed(state)) {
        return NULL;
    }
    rearm(state);
    if (others.first != others.end) {
        rondo__link *passed = NULL;
        count_down(states, others, false, &passed);
        finish_steps(passed);
    }
    return &states[next].job;
}

bool rondo__step_is_leaf(const rondo__job *step)
{
    const rondo__step_state *state = (const rondo__step_state *)step;
    const rondo__steps succs = rondo__topology_succs(state->topology, index_of(state));
    return succs.first == succs.end;
}

static void skip_launch(rondo_event *launch, const rondo__topology *topology)
{
    for (uint32_t slot = 0; slot < topology->externals.count; slot++) {
        rondo_event *bound = bindings_of(launch)[slot];
        if (bound && bound->job.kind == RONDO__RESUME) {
            rondo__binding_discard(bound);
        } else if (bound) {
            complete_mark(bound, launch, true);
        }
    }
    rondo__bindings_free(bindings_of(launch));
    rondo__command_ran_nothing(launch);
}

static void begin_launch(rondo_event *launch)
{
    const rondo__work *work = rondo__event_work(launch);
    const rondo__snapshot *snapshot = (rondo__snapshot *)work->holder.held;
    const rondo__partition *partition = rondo__partition_for(snapshot);
    rondo__topology *topology = partition ? partition->parts : snapshot->topology;
    if (rondo__event_outcome(launch) || topology->roots.count == 0) {
        skip_launch(launch, topology);
        return;
    }
    topology->launch = launch;
    topology->pages = snapshot->pages;
    /* relaxed: dispatching a root publishes it. */
    atomic_store_explicit(&launch->job.pending_count, topology->leaf_pages, memory_order_relaxed);

    rondo__link *passed = NULL;
    for (const uint32_t *root = topology->roots.items, *end = root + topology->roots.count;
         root < end; root++) {
        start(&topology->states[*root], &passed);
    }
    finish_steps(passed);
}

RONDO__OUT_OF_LINE void rondo__replay_advance(rondo_event *event)
{
    if (event->job.kind == RONDO__GRAPH_LAUNCH) {
        begin_launch(event);
        return;
    }
    rondo__job *step = ((const rondo__resume_work *)rondo__event_work(event))->step;
    rondo__job_report(step, rondo__outcome_retain(rondo__event_outcome(event)));
    rondo__event_destroy(event);
    rondo__step_did_run(step);
}

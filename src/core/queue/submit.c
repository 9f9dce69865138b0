#include "core/queue/submit.h"

#include "base/inlining.h"
#include "core/command/task_threads.h"
#include "core/device/device.h"
#include "core/event/issue.h"
#include "core/event/phase.h"
#include "core/queue/options.h"

#include <string.h>

/* One live command, on its way through this file. */
typedef struct submission {
    rondo_queue *queue;
    const rondo__request *request;
    const rondo_options *options;
    bool wants_event;
    bool is_plain;         /* see rondo__submit_kernel */
    uint32_t edge_count;   /* starts as 1, for the queue's order */
    rondo_event *external; /* a reference, taken out of the queue's slot */

    rondo_event *command; /* NULL until it is placed */
    rondo__edge *edges;
    rondo__place place;
} submission;

static size_t aligned(size_t bytes)
{
    return (bytes + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
}

/* Counts an edge for each listed event that is pending: a complete one stays so, and needs none.
 * False if one is a node, so that the command cannot be live. */
static bool count_edges(submission *s)
{
    for (size_t i = 0; i < s->options->after_count; i++) {
        const rondo_event *event = s->options->after[i];
        if (event && rondo__is_node(event)) {
            return false;
        }
        s->edge_count += event && !rondo__event_is_done(event);
    }
    return true;
}

static unsigned flags_for(const submission *s)
{
    const unsigned order = rondo__queue_is_in_order(s->queue) ? RONDO__IN_ORDER : 0;
    return s->is_plain
               ? order
               : order | (s->queue->flags & RONDO_QUEUE_PROFILING ? RONDO__PROFILED : 0) |
                     (s->options->cleanup ? RONDO__HAS_CLEANUP : 0) | s->queue->observed_flags;
}

RONDO__OUT_OF_LINE static void write_extras(rondo_event *command, const rondo_options *options,
                                            size_t label_bytes)
{
    rondo__extras *extras = rondo__event_extras(command);
    extras->cleanup = options->cleanup;
    extras->cleanup_data = options->cleanup_data;
    if (options->cleanup) {
        extras->unblocked = rondo__signals_unblocked();
    }
    extras->end_ns = 0;
    extras->submit_ns = command->flags & RONDO__PROFILED ? rondo__now_ns() : 0;
    memcpy(extras->label, options->label ? options->label : "", label_bytes);
    if (command->flags & RONDO__OBSERVED) {
        memset(rondo__event_tag(command), 0, RONDO__TAG_BYTES);
    }
}

/* Whether a stream can order the command. On an out-of-order queue, a command without device work
 * has no stream. */
static bool is_streamed(const submission *s)
{
    const rondo__request *request = s->request;
    if (!rondo__device_has_streams(s->queue->device) ||
        rondo__work_is_task(request->kind, &request->work)) {
        return false;
    }
    if (request->kind == RONDO__GRAPH_LAUNCH) {
        return request->is_one_segment;
    }
    return rondo__kind_is_device_work(request->kind) || rondo__queue_is_in_order(s->queue);
}

static rondo_event *build(submission *s)
{
    const rondo__request *request = s->request;
    const char *label = s->is_plain ? NULL : s->options->label;
    const unsigned flags = flags_for(s);
    const bool streamed = !s->is_plain && is_streamed(s);
    const bool has_extras =
        label || streamed || flags & (RONDO__PROFILED | RONDO__HAS_CLEANUP | RONDO__OBSERVED);
    const size_t label_bytes = label ? strlen(label) + 1 : 1;
    const size_t extras_offset = sizeof(rondo_event) + sizeof(rondo__work) +
                                 aligned(request->rest_bytes) +
                                 (flags & RONDO__OBSERVED ? RONDO__TAG_BYTES : 0);
    const size_t edges_offset =
        extras_offset + (has_extras ? aligned(sizeof(rondo__extras) + label_bytes) : 0);

    /* One reference until it completes, one for an in-order tail, and one for the caller. */
    const uint32_t references = 1U + !!(flags & RONDO__IN_ORDER) + s->wants_event;
    rondo_event *command = rondo__event_create(
        request->kind, edges_offset + s->edge_count * sizeof(rondo__edge), references);
    if (!command) {
        return NULL;
    }
    command->job.device = s->queue->device->slot;
    command->queue = s->queue;
    command->flags = (uint8_t)flags;
    rondo__work *work = rondo__event_work(command);
    *work = request->work;
    if (request->rest_bytes) {
        memcpy(work + 1, request->rest, request->rest_bytes);
    }
    if (has_extras) {
        command->extras_offset = (uint16_t)extras_offset;
        write_extras(command, s->options, label_bytes);
    }
    if (streamed && !rondo__issue_create(command, s->edge_count,
                                         s->wants_event || request->kind == RONDO__MARK)) {
        rondo__event_destroy(command);
        return NULL;
    }
    s->edges = (rondo__edge *)(void *)((char *)command + edges_offset);
    return command;
}

static rondo__placing place_in_order(submission *s, const rondo_event *command, bool locked)
{
    rondo_queue *queue = s->queue;
    const rondo__tail next = rondo__tail_make(command) + (locked ? RONDO__TAIL_LOCKED : 0);
    rondo__tail tail = atomic_load_explicit(&queue->tail, memory_order_relaxed);
    do {
        if (tail & RONDO__TAIL_LOCKED && !locked) {
            return RONDO__NEEDS_LOCK;
        }
        /* acq_rel: publishes this command to the next submitter, and takes the previous one. */
    } while (!atomic_compare_exchange_weak_explicit(&queue->tail, &tail, next, memory_order_acq_rel,
                                                    memory_order_relaxed));

    /* A failure travels by the queue's error, which can be cleared, and not by this edge. */
    s->place = (rondo__place){rondo__tail_event(tail), RONDO__ORDER_ONLY, tail};
    return RONDO__PLACED;
}

static rondo__placing place_out_of_order(submission *s, rondo_event *command, bool locked)
{
    rondo__place place = {0}; /* a pointer into `s` would keep all of that out of registers */
    const rondo__placing result = rondo__phase_place(s->queue, command, locked, &place);
    s->place = place;
    return result;
}

static rondo__placing build_and_place(submission *s, bool locked)
{
    rondo_event *command = build(s);
    if (!command) {
        return RONDO__NO_ROOM;
    }
    const rondo__placing result = rondo__queue_is_in_order(s->queue)
                                      ? place_in_order(s, command, locked)
                                      : place_out_of_order(s, command, locked);
    if (result == RONDO__PLACED) {
        s->command = command;
        RONDO_HOOK(placed, command);
    } else {
        rondo__issue_abandon(command);
        rondo__event_destroy(command);
    }
    return result;
}

static rondo_status place_locked(submission *s)
{
    rondo__participant *participant = s->request->participant;
    count_edges(s);
    if (participant) {
        RONDO_TRY(participant->prepare(participant, NULL));
        s->edge_count += participant->after_count;
    }
    s->edge_count += (s->queue->external ? 1U : 0) + (s->request->also_after ? 1U : 0);
    build_and_place(s, true);
    if (participant) {
        participant->conclude(participant, NULL, s->command);
    }
    return s->command ? RONDO_OK : RONDO_OUT_OF_MEMORY(s->request->call);
}

/* `issue` is NULL for the command's own edges. */
static inline void link_dependencies(const submission *s, rondo__edge_builder *edge_builder,
                                     rondo_event *issue)
{
#define FOLLOWED(event) (issue ? rondo__issue_follow(issue, event) : (event))
    const rondo__participant *participant = s->is_plain ? NULL : s->request->participant;
    for (size_t i = 0; i < s->options->after_count; i++) {
        rondo__edge_builder_add(edge_builder, FOLLOWED(s->options->after[i]),
                                RONDO__CARRIES_FAILURE);
    }
    for (uint32_t i = 0; participant && i < participant->after_count; i++) {
        rondo__edge_builder_add(edge_builder, FOLLOWED(participant->after[i]),
                                participant->edge_kind);
    }
    if (!s->is_plain && (s->external || s->request->also_after)) {
        rondo__edge_builder_add(edge_builder, FOLLOWED(s->external), RONDO__CARRIES_FAILURE);
        rondo__edge_builder_add(edge_builder, FOLLOWED(s->request->also_after),
                                RONDO__CARRIES_FAILURE);
    }
    rondo__edge_builder_end(edge_builder, FOLLOWED(s->place.after), s->place.edge_kind);
#undef FOLLOWED
}

static void link_command(const submission *s)
{
    const rondo_device *device = s->queue->device; /* a linked command may release its queue */
    struct rondo__stream *stream = s->is_plain ? NULL : s->queue->stream;
    rondo_event *issue = s->is_plain ? NULL : rondo__issue_of(s->command);
    rondo__edge_builder edge_builder =
        rondo__edge_builder_begin(s->command, s->edges, s->edge_count);
    RONDO_HOOK(submitted, s->command, s->request, s->options, s->external);
    if (issue) {
        rondo__edge_builder_hold(&edge_builder);
    }
    link_dependencies(s, &edge_builder, NULL);
    if (issue) {
        edge_builder = rondo__issue_edge_builder_begin(issue, s->edge_count);
        link_dependencies(s, &edge_builder, issue);
    }
    rondo__tail_release(s->place.replaced);
    if (stream) {
        device->backend->streams->submitted(stream, s->request->kind == RONDO__KERNEL);
    }
}

static void hand_out_and_link(const submission *s, rondo_event **out_event)
{
    if (out_event) {
        *out_event = s->command; /* before it can start: a host task may read its own event */
    }
    link_command(s);
}

/* The slow path: recording, external events, participants and checks. */
RONDO__OUT_OF_LINE RONDO__FLATTEN static rondo_status
submit_under_lock(rondo_queue *queue, const rondo__request *request, const rondo_options *options,
                  rondo_event **out_event)
{
    submission s = {queue, request, options, out_event, .edge_count = 1};
    RONDO_LOCK_QUEUE(queue);
    bool live;
    rondo_status status = rondo__record_locked(queue, request, options, out_event, &live);
    if (live) {
        status = place_locked(&s);
    }
    if (status == RONDO_OK) {
        s.external = queue->external;
        queue->external = NULL;
    }
    rondo__queue_unlock(queue);
    RONDO_TRY(status);
    if (out_event) {
        RONDO_HOOK(given, s.command ? s.command : *out_event, "event", 0, request->site);
    }
    if (s.command) {
        hand_out_and_link(&s, out_event);
    }
    rondo__dependency_release(s.external);
    return RONDO_OK;
}

static rondo__placing try_without_lock(submission *s)
{
    if (!s->is_plain && rondo__observers & RONDO__PENDING) {
        RONDO_HOOK(request, s->request, s->options);
        return RONDO__NEEDS_LOCK; /* so that the checks see commands in the queue's order */
    }
    if (!s->is_plain && (s->request->participant || s->request->also_after)) {
        return RONDO__NEEDS_LOCK;
    }
    /* Testing the tail here avoids building a command in vain. Placing it tests the tail again. */
    if (rondo__queue_needs_lock(s->queue) || !count_edges(s)) {
        return RONDO__NEEDS_LOCK;
    }
    return build_and_place(s, false);
}

static const rondo_options no_options;

RONDO__OUT_OF_LINE rondo_status rondo__submit_implicit_barrier(const char *call, rondo_queue *queue,
                                                               rondo_event **out_event)
{
    const rondo__request request = {.call = call, .kind = RONDO__BARRIER};
    submission s = {queue, &request, &no_options, out_event, .edge_count = 1};
    RONDO_LOCK_QUEUE(queue);
    const bool no_room =
        !rondo__recording_continues_locked(queue) && build_and_place(&s, true) != RONDO__PLACED;
    rondo__queue_unlock(queue);
    if (out_event) {
        *out_event = s.command;
    }
    if (s.command) {
        link_command(&s);
    }
    return no_room ? RONDO_OUT_OF_MEMORY(call) : RONDO_OK;
}

static rondo_status submit(rondo_queue *queue, const rondo__request *request,
                           const rondo_options *options, rondo_event **out_event, bool is_plain)
{
    submission s = {queue, request, options, out_event, is_plain, .edge_count = 1};
    const rondo__placing result = try_without_lock(&s);
    if (result == RONDO__NEEDS_LOCK) {
        return submit_under_lock(queue, request, options, out_event);
    }
    if (result == RONDO__NO_ROOM) {
        return RONDO_OUT_OF_MEMORY(request->call);
    }
    hand_out_and_link(&s, out_event);
    return RONDO_OK;
}

RONDO__OUT_OF_LINE RONDO__FLATTEN rondo_status rondo__submit(rondo_queue *queue,
                                                             const rondo__request *request,
                                                             const rondo_options *options,
                                                             rondo_event **out_event)
{
    if (options) {
        RONDO_TRY(rondo__options_check(request->call, options));
    }
    options = options ? options : &no_options;
    if (request->kind == RONDO__HOST_TASK || options->cleanup) {
        RONDO_TRY(rondo__tasks_start(request->call));
    }
    if (rondo__work_is_task(request->kind, &request->work) ||
        request->kind == RONDO__GRAPH_LAUNCH) {
        RONDO_TRY(rondo__cover_foreign_work(request->call, queue));
    }
    return submit(queue, request, options, out_event, false);
}

/* A plain command is a kernel that needs no extras, and has no dependencies but its list and its
 * queue's order. Each call of `submit` below becomes a copy of the one path, without the tests that
 * its constant arguments decide. */
RONDO__FLATTEN rondo_status rondo__submit_kernel(rondo_queue *queue, const rondo__request *request,
                                                 const rondo_options *options,
                                                 rondo_event **out_event)
{
    if (rondo__observers || queue->flags & RONDO_QUEUE_PROFILING ||
        rondo__device_has_streams(queue->device)) {
        return rondo__submit(queue, request, options, out_event);
    }
    if (!options) {
        return submit(queue, request, &no_options, out_event, true);
    }
    RONDO_TRY(rondo__options_check(request->call, options));
    return options->label || options->cleanup ? rondo__submit(queue, request, options, out_event)
                                              : submit(queue, request, options, out_event, true);
}

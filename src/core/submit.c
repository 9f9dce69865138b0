#include "core/submit.h"

#include "core/device.h"
#include "core/epoch.h"
#include "core/options.h"
#include "core/tasks.h"

#include <string.h>

/* One call, on its way through this file. */
typedef struct submission {
    rondo_queue *queue;
    const rondo__request *request;
    const rondo_options *options;
    bool wants_event;

    rondo_event *command;
    rondo__edge *edges;
    uint32_t edge_count;
    rondo_event *external; /* a reference, taken out of the queue's slot */
    rondo__place place;
} submission;

static size_t aligned(size_t bytes)
{
    return (bytes + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
}

/* A complete event needs no edge, and stays complete. */
static uint32_t count_pending(const rondo_options *options)
{
    uint32_t pending = 0;
    for (size_t i = 0; i < options->after_count; i++) {
        pending += options->after[i] && !rondo__event_is_done(options->after[i]);
    }
    return pending;
}

static uint8_t flags_for(const submission *s)
{
    const bool in_order = rondo__queue_is_in_order(s->queue);
    return (uint8_t)((in_order ? RONDO__IN_ORDER : 0) |
                     (in_order || s->request->kind == RONDO__BARRIER ? RONDO__COVERS_QUEUE : 0) |
                     (s->queue->flags & RONDO_QUEUE_PROFILING ? RONDO__PROFILED : 0) |
                     (s->options->cleanup ? RONDO__HAS_CLEANUP : 0));
}

static void write_extras(rondo_event *command, const rondo_options *options, size_t label_bytes)
{
    rondo__extras *extras = rondo__event_extras(command);
    extras->cleanup = options->cleanup;
    extras->cleanup_data = options->cleanup_data;
    extras->submit_ns = command->flags & RONDO__PROFILED ? rondo__now_ns() : 0;
    memcpy(extras->label, options->label ? options->label : "", label_bytes);
}

static bool build(submission *s)
{
    const rondo__request *request = s->request;
    const char *label = s->options->label;
    const uint8_t flags = flags_for(s);
    const bool has_extras = label || flags & (RONDO__PROFILED | RONDO__HAS_CLEANUP);
    const size_t label_bytes = label ? strlen(label) + 1 : 1;
    const size_t extras_offset =
        sizeof(rondo_event) + aligned(request->head_bytes + request->rest_bytes);
    const size_t edges_offset =
        extras_offset + (has_extras ? aligned(sizeof(rondo__extras) + label_bytes) : 0);

    /* One reference until it completes, one for an in-order tail, and one for the caller. */
    const uint32_t references = 1U + !!(flags & RONDO__IN_ORDER) + s->wants_event;
    rondo_event *command = rondo__event_create(
        request->kind, edges_offset + s->edge_count * sizeof(rondo__edge), references);
    if (!command) {
        return false;
    }
    command->job.device = s->queue->device->slot;
    command->queue = s->queue;
    command->flags = flags;
    char *work = rondo__event_work(command);
    if (request->head_bytes) {
        memcpy(work, request->head, request->head_bytes);
    }
    if (request->rest_bytes) {
        memcpy(work + request->head_bytes, request->rest, request->rest_bytes);
    }
    if (has_extras) {
        command->extras_offset = (uint16_t)extras_offset;
        write_extras(command, s->options, label_bytes);
    }
    s->command = command;
    s->edges = (rondo__edge *)(void *)((char *)command + edges_offset);
    return true;
}

static rondo__placing place_in_order(submission *s, bool locked)
{
    const rondo__tail next = rondo__tail_make(s->command) + (locked ? RONDO__TAIL_LOCKED : 0);
    rondo__tail tail = atomic_load_explicit(&s->queue->tail, memory_order_relaxed);
    do {
        if (tail & RONDO__TAIL_LOCKED && !locked) {
            return RONDO__NEEDS_LOCK;
        }
        /* acq_rel: publishes this command to the next submitter, and takes the previous one. */
    } while (!atomic_compare_exchange_weak_explicit(&s->queue->tail, &tail, next,
                                                    memory_order_acq_rel, memory_order_relaxed));

    /* A failure travels by the queue's error, which can be cleared, and not by this edge. */
    s->place = (rondo__place){rondo__tail_event(tail), RONDO__ORDER_ONLY, tail};
    return RONDO__PLACED;
}

static rondo__placing build_and_place(submission *s, bool locked)
{
    if (!build(s)) {
        return RONDO__NO_ROOM;
    }
    const rondo__placing result = rondo__queue_is_in_order(s->queue)
                                      ? place_in_order(s, locked)
                                      : rondo__epoch_place(s->queue, s->command, locked, &s->place);
    if (result != RONDO__PLACED) {
        rondo__event_destroy(s->command);
    }
    return result;
}

static rondo__placing place_under_lock(submission *s)
{
    rondo_queue *queue = s->queue;
    RONDO_LOCK_QUEUE(queue);
    s->edge_count += queue->external != NULL;
    const rondo__placing result = build_and_place(s, true);
    if (result == RONDO__PLACED) {
        s->external = queue->external;
        queue->external = NULL;
    }
    rondo__queue_unlock(queue);
    return result;
}

static void link_command(const submission *s)
{
    rondo__linker linker = rondo__linker_begin(s->command, s->edges, s->edge_count);
    for (size_t i = 0; i < s->options->after_count; i++) {
        rondo__linker_add(&linker, s->options->after[i], RONDO__CARRIES_FAILURE);
    }
    if (s->external) {
        rondo__linker_add(&linker, s->external, RONDO__CARRIES_FAILURE);
        rondo__event_release(s->external);
    }
    rondo__linker_end(&linker, s->place.after, s->place.edge_kind);
    rondo__tail_release(s->place.replaced);
}

rondo_status rondo__submit(rondo_queue *queue, const rondo__request *request,
                           const rondo_options *options, rondo_event **out_event)
{
    static const rondo_options no_options;
    rondo_options checked;
    if (options) {
        RONDO_TRY(rondo__options_read(request->call, options, &checked));
    }
    options = options ? &checked : &no_options;
    if (request->kind == RONDO__HOST_TASK || options->cleanup) {
        RONDO_TRY(rondo__tasks_start(request->call));
    }

    submission s;
    s.queue = queue;
    s.request = request;
    s.options = options;
    s.wants_event = out_event;
    s.edge_count = count_pending(options) + 1;
    s.external = NULL;

    rondo__placing result = build_and_place(&s, false);
    if (result == RONDO__NEEDS_LOCK) {
        result = place_under_lock(&s);
    }
    if (result != RONDO__PLACED) {
        return RONDO_OUT_OF_MEMORY(request->call);
    }
    if (out_event) {
        *out_event = s.command; /* before it can start: a host task may read its own event */
    }
    link_command(&s);
    return RONDO_OK;
}

/* The recording branch of the submit path, where a command becomes a node.
 *
 * The submit path has already locked the queue, and the queue joins a recording here, under that
 * same lock. A command can lead into a recording through its list of dependencies, the external
 * event or a marker. None of these routes locks the queue itself, so none can lock it twice. */
#include "base/chunk_cache.h"
#include "base/inlining.h"
#include "graph/record/recording.h"

#include <stdlib.h>

typedef struct submission {
    rondo_queue *queue;
    const rondo__request *request;
    const rondo_options *options;
    rondo_event **out_event;
} submission;

/* The listed events, then the external one, then a marker's. Any may be NULL. */
static size_t dependency_count(const submission *e)
{
    return e->options->after_count + 2;
}

static const rondo_event *dependency(const submission *e, size_t i)
{
    if (i < e->options->after_count) {
        return e->options->after[i];
    }
    return i == e->options->after_count ? e->queue->external : e->request->also_after;
}

static const char *route(const submission *e, size_t i)
{
    if (i < e->options->after_count) {
        return "its list";
    }
    return i == e->options->after_count ? "the queue's external event" : "a marker";
}

/* The index of the first dependency that is a node, or dependency_count. */
static size_t first_node(const submission *e)
{
    size_t i = 0;
    while (i < dependency_count(e) && !(dependency(e, i) && rondo__is_node(dependency(e, i)))) {
        i++;
    }
    return i;
}

static bool is_foreign(const rondo_event *event, const rondo_graph *graph)
{
    return event && (!rondo__is_node(event) || rondo__node_of(event)->graph != graph);
}

/* Naming another graph's node takes its lock, so `graph` is not locked here. */
__attribute__((cold)) RONDO__OUT_OF_LINE static rondo_status refuse_foreign(const submission *e,
                                                                            rondo_graph *graph)
{
    size_t i = 0;
    while (!is_foreign(dependency(e, i), graph)) {
        i++;
    }
    const rondo_event *event = dependency(e, i);
    const bool live = !rondo__is_node(event);
    return RONDO_REFUSE(
        "%s: on %s, a command for %s depends on %s, through %s; %s", e->request->call,
        rondo__queue_name_locked(e->queue).text, rondo__graph_name(graph).text,
        (live ? rondo__event_name(event) : rondo__node_name(event)).text, route(e, i),
        live ? "a recording cannot depend on live work, so list that when you "
               "launch, or wait on an external marker"
             : "a recording cannot depend on another graph");
}

static inline bool take_node(const rondo_event *event, const rondo_graph *graph, uint32_t **next)
{
    if (is_foreign(event, graph)) {
        return false;
    }
    if (event) {
        *(*next)++ = rondo__node_of(event)->index;
    }
    return true;
}

/* Puts the dependencies in the graph's scratch, which has room. False if one is foreign. */
static bool take_dependencies_locked(const submission *e, rondo_graph *graph)
{
    uint32_t *next = graph->scratch.items;
    for (size_t i = 0; i < e->options->after_count; i++) {
        if (!take_node(e->options->after[i], graph, &next)) {
            return false;
        }
    }
    const bool taken = take_node(e->queue->external, graph, &next) &&
                       take_node(e->request->also_after, graph, &next);
    graph->scratch.count = (uint32_t)(next - graph->scratch.items);
    return taken;
}

__attribute__((cold)) RONDO__OUT_OF_LINE static rondo_status
refuse_ended_locked(const submission *e, const rondo_graph *graph)
{
    if (e->queue->recording.graph) {
        return RONDO_REFUSE("%s: the queue is a builder of %s, which has been released",
                            e->request->call, rondo__graph_name_locked(graph).text);
    }
    const size_t i = first_node(e);
    const uint32_t node = rondo__node_of(dependency(e, i))->index;
    return RONDO_REFUSE(
        "%s: on %s, the command depends on %s of %s, through %s, but that recording "
        "has ended; %s",
        e->request->call, rondo__queue_name_locked(e->queue).text,
        rondo__graph_node_name_locked(graph, node).text, rondo__graph_name_locked(graph).text,
        route(e, i),
        i == e->options->after_count ? "set the external event again, or to NULL"
                                     : "begin recording on this queue, or depend on a launch");
}

/* Adds what the queue orders the command behind. The scratch has room for one more. */
static bool add_queue_order(rondo__kind kind, const rondo__recorder *recorder,
                            rondo__indices *preds)
{
    if (recorder->in_order || !rondo__kind_follows_earlier(kind)) {
        if (recorder->barrier != RONDO__NO_STEP) {
            RONDO_ARRAY_PUSH(preds, recorder->barrier);
        }
        return true;
    }
    if (!RONDO_ARRAY_RESERVE(preds, recorder->uncovered.count)) {
        return false;
    }
    for (uint32_t i = 0; i < recorder->uncovered.count; i++) {
        RONDO_ARRAY_PUSH(preds, recorder->uncovered.items[i]);
    }
    return true;
}

static bool make_room(const rondo__draft *draft)
{
    rondo_graph *graph = draft->graph;
    if (!rondo__adjacency_reserve(&graph->adjacency, 1, draft->preds->count) ||
        !(draft->recorder->in_order || RONDO_ARRAY_RESERVE(&draft->recorder->uncovered, 1))) {
        return false;
    }
    if (draft->index < graph->node_pages.count * RONDO__PAGE_STEPS) {
        return true;
    }
    if (!RONDO_ARRAY_RESERVE(&graph->node_pages, 1) || !RONDO_ARRAY_RESERVE(&graph->pages, 1)) {
        return false;
    }
    rondo__node *nodes = rondo__chunk_allocate(RONDO__PAGE_STEPS * sizeof *nodes);
    if (nodes) {
        RONDO_ARRAY_PUSH(&graph->node_pages, nodes);
        RONDO_ARRAY_PUSH(&graph->pages, NULL);
    }
    return nodes;
}

static rondo_status check_limits(const char *call, const rondo__draft *draft)
{
    const rondo_graph *graph = draft->graph;
    if (draft->index >= RONDO_MAX_GRAPH_NODES ||
        rondo__graph_edge_count_locked(graph) + draft->preds->count > RONDO_MAX_GRAPH_EDGES) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "%s: %s would pass the limit of %d nodes or %d edges",
                          call, rondo__graph_name_locked(graph).text, RONDO_MAX_GRAPH_NODES,
                          RONDO_MAX_GRAPH_EDGES);
    }
    return RONDO_OK;
}

/* Stores the draft's step. This is the last part of recording a node that can fail. */
static rondo_status append_step(const submission *e, rondo__draft *draft)
{
    const char *call = e->request->call;
    rondo__indices_sort(draft->preds);
    RONDO_TRY(check_limits(call, draft));
    if (!make_room(draft)) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    if (e->options->cleanup) {
        draft->step.cleanup = rondo__cleanup_create(e->options->cleanup, e->options->cleanup_data);
        if (!draft->step.cleanup) {
            return RONDO_OUT_OF_MEMORY(call);
        }
    }
    rondo__page **page = &draft->graph->pages.items[draft->index / RONDO__PAGE_STEPS];
    const uint32_t guess_bytes = draft->index >= RONDO__PAGE_STEPS ? page[-1]->used_bytes : 0;
    if (!rondo__page_append(page, &draft->step, guess_bytes)) {
        free(draft->step.cleanup); /* nobody else has it, and it holds nothing */
        return RONDO_OUT_OF_MEMORY(call);
    }
    if (draft->step.cleanup) {
        rondo__resource_drop(draft->step.cleanup, &(rondo__garbage){0}); /* the page holds it now */
    }
    return RONDO_OK;
}

static rondo_event *commit_node(const rondo__draft *draft)
{
    rondo_graph *graph = draft->graph;
    rondo__recorder *recorder = draft->recorder;
    const rondo__indices preds = *draft->preds;
    for (uint32_t i = 0; i < preds.count; i++) {
        RONDO_ARRAY_PUSH(&graph->adjacency.preds, preds.items[i]);
    }
    rondo__adjacency_close_step(&graph->adjacency, recorder->sequence);

    recorder->latest = draft->index;
    if (recorder->in_order || rondo__kind_holds_back_later(draft->step.kind)) {
        recorder->barrier = draft->index;
    }
    if (!recorder->in_order) {
        if (rondo__kind_follows_earlier(draft->step.kind)) {
            recorder->uncovered.count = 0;
        }
        RONDO_ARRAY_PUSH(&recorder->uncovered, draft->index);
    }
    rondo_event *node = rondo__graph_node_locked(graph, draft->index);
    *(rondo__node *)(void *)node = (rondo__node){graph, draft->index, RONDO__NODE};
    return node;
}

static rondo_status add_node_locked(const submission *e, rondo_graph *graph,
                                    rondo__recorder *recorder)
{
    const rondo__request *request = e->request;
    rondo__draft draft = {.graph = graph,
                          .recorder = recorder,
                          .index = rondo__graph_size_locked(graph),
                          .step = {.kind = request->kind,
                                   .rest_bytes = request->rest_bytes,
                                   .work = &request->work,
                                   .rest = request->rest,
                                   .label = e->options->label},
                          .preds = &graph->scratch};
    if (!add_queue_order(request->kind, recorder, draft.preds)) {
        return RONDO_OUT_OF_MEMORY(request->call);
    }
    rondo__participant *participant = request->participant;
    if (participant) {
        RONDO_TRY(participant->prepare(participant, &draft));
    }
    draft.step.note = RONDO_HOOK_OR(NULL, recorded, request, e->options);
    const rondo_status status = append_step(e, &draft);
    RONDO_HOOK(drop_note, draft.step.note);
    if (status == RONDO_OK && !e->queue->recording.graph) {
        rondo__recording_join(graph, e->queue, recorder); /* first: the node is part of it */
    }
    rondo_event *node = status == RONDO_OK ? commit_node(&draft) : NULL;
    if (participant) {
        participant->conclude(participant, &draft, node);
    }
    if (e->out_event) {
        *e->out_event = rondo__dependency_retain(node);
    }
    return status;
}

RONDO__OUT_OF_LINE static rondo_status join_and_add_locked(const submission *e, rondo_graph *graph)
{
    bool admitted = false;
    for (uint32_t i = 0; i < graph->scratch.count; i++) {
        admitted |= rondo__recording_admits(graph, graph->scratch.items[i]);
    }
    if (!admitted) {
        return refuse_ended_locked(e, graph);
    }
    rondo__recorder *recorder;
    bool is_new;
    RONDO_TRY(
        rondo__recording_find_recorder(e->request->call, graph, e->queue, &recorder, &is_new));
    const rondo_status status = add_node_locked(e, graph, recorder);
    if (status != RONDO_OK && is_new) {
        rondo__recording_abandon_new_recorder(graph);
    }
    return status;
}

static rondo_status record_into_locked(const submission *e, rondo_graph *graph, bool *out_foreign)
{
    if (graph->released) {
        return refuse_ended_locked(e, graph);
    }
    graph->scratch.count = 0;
    if (!RONDO_ARRAY_RESERVE(&graph->scratch, dependency_count(e) + 1)) {
        return RONDO_OUT_OF_MEMORY(e->request->call);
    }
    *out_foreign = !take_dependencies_locked(e, graph);
    if (*out_foreign) {
        return RONDO_ERR_INVALID;
    }
    return e->queue->recording.graph ? add_node_locked(e, graph, e->queue->recording.recorder)
                                     : join_and_add_locked(e, graph);
}

/* Returns the graph that the command belongs in, locked; or NULL if it is live. */
static rondo_graph *lock_target(const submission *e)
{
    rondo__recording *recording = &e->queue->recording;
    if (recording->graph) {
        RONDO_LOCK(&recording->graph->lock);
        if (rondo__recording_is_open(recording)) {
            return recording->graph;
        }
        RONDO_UNLOCK(&recording->graph->lock);
        rondo__recording_leave(recording);
    }
    const size_t i = first_node(e);
    if (i == dependency_count(e)) {
        return NULL;
    }
    rondo_graph *graph = rondo__node_of(dependency(e, i))->graph;
    RONDO_LOCK(&graph->lock);
    return graph;
}

RONDO__OUT_OF_LINE RONDO__FLATTEN rondo_status rondo__record_locked(rondo_queue *queue,
                                                                    const rondo__request *request,
                                                                    const rondo_options *options,
                                                                    rondo_event **out_event,
                                                                    bool *out_live)
{
    const submission e = {queue, request, options, out_event};
    rondo_graph *graph = lock_target(&e);
    *out_live = !graph;
    if (!graph) {
        return RONDO_OK;
    }
    bool foreign = false;
    const rondo_status status = record_into_locked(&e, graph, &foreign);
    RONDO_UNLOCK(&graph->lock);
    return foreign ? refuse_foreign(&e, graph) : status;
}

/* A graph's lifetime and names. */
#include "graph/record/graph.h"

#include "base/chunk_cache.h"
#include "base/inlining.h"
#include "core/device/live.h"

#include <stdlib.h>

static _Atomic uint64_t last_id;

rondo_status rondo_graph_create(rondo_device *device, rondo_graph **out_graph)
{
    RONDO_CLEAR_RESULT(__func__, out_graph);
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    rondo_graph *graph = malloc(sizeof *graph);
    if (!graph) {
        return RONDO_OUT_OF_MEMORY(__func__);
    }
    /* relaxed: the id only has to be unique. */
    *graph = (rondo_graph){.device = device,
                           .id = atomic_fetch_add_explicit(&last_id, 1, memory_order_relaxed) + 1,
                           .handles = 1,
                           .references = 1,
                           .lock = RONDO_LOCK_INIT(RONDO__RANK_GRAPH)};
    rondo__live_add(RONDO_OBJECT_GRAPH, 1);
    RONDO_OBSERVE_GIVEN(graph, "graph");
    *out_graph = graph;
    return RONDO_OK;
}

void rondo__graph_add_reference(rondo_graph *graph)
{
    /* relaxed: the caller has a reference already. */
    atomic_fetch_add_explicit(&graph->references, 1, memory_order_relaxed);
}

void rondo__graph_drop_reference(rondo_graph *graph)
{
    /* acq_rel: every holder's use comes before the free. */
    if (atomic_fetch_sub_explicit(&graph->references, 1, memory_order_acq_rel) == 1) {
        for (uint32_t i = 0; i < graph->node_pages.count; i++) {
            rondo__node *nodes = graph->node_pages.items[i];
            RONDO_HOOK_OR(rondo__chunk_free(nodes), dispose, nodes, RONDO__PAGE_STEPS,
                          sizeof *nodes);
        }
        free(graph->node_pages.items);
        free(graph->label);
        rondo__dispose(graph, 1, sizeof *graph);
        rondo__live_add(RONDO_OBJECT_GRAPH, -1);
    }
}

void rondo__node_retain(rondo_event *node)
{
    rondo__graph_add_reference(rondo__node_of(node)->graph);
}

void rondo__node_release(rondo_event *node)
{
    rondo__graph_drop_reference(rondo__node_of(node)->graph);
}

rondo_graph *rondo_graph_retain(rondo_graph *graph)
{
    RONDO_OBSERVE_RETAIN(graph);
    if (graph) {
        /* relaxed: the caller has a handle already. */
        atomic_fetch_add_explicit(&graph->handles, 1, memory_order_relaxed);
    }
    return graph;
}

bool rondo__graph_try_retain(rondo_graph *graph)
{
    /* relaxed: the caller's reference keeps the struct alive, and its lock orders the contents. */
    size_t handles = atomic_load_explicit(&graph->handles, memory_order_relaxed);
    while (handles > 0 &&
           !atomic_compare_exchange_weak_explicit(&graph->handles, &handles, handles + 1,
                                                  memory_order_relaxed, memory_order_relaxed)) {
    }
    return handles > 0;
}

static void free_contents_locked(rondo_graph *graph, rondo__garbage *garbage)
{
    for (uint32_t i = 0; i < graph->pages.count; i++) {
        rondo__resource_drop(graph->pages.items[i], garbage);
    }
    for (uint32_t i = 0; i < graph->child_graphs.count; i++) {
        rondo__resource_drop(graph->child_graphs.items[i].child, garbage);
    }
    rondo__resource_drop(graph->heap, garbage);
    rondo__graph_free_recorders_locked(graph);
    rondo__adjacency_free(&graph->adjacency);
    rondo__edges_free(&graph->edges);
    free(graph->pages.items);
    free(graph->child_graphs.items);
    free(graph->heap_uses.items);
    free(graph->scratch.items);
}

void rondo_graph_release(rondo_graph *graph)
{
    RONDO_OBSERVE_RELEASE(graph);
    /* acq_rel: every holder's calls come before the end. */
    if (!graph || rondo__forked ||
        atomic_fetch_sub_explicit(&graph->handles, 1, memory_order_acq_rel) != 1) {
        return;
    }
    rondo__garbage garbage = {0};
    RONDO_LOCK(&graph->lock);
    graph->released = true;
    atomic_store_explicit(&graph->serial, 0, memory_order_relaxed); /* see recording.c */
    free_contents_locked(graph, &garbage);
    RONDO_UNLOCK(&graph->lock);
    if (graph->destroy_data) {
        rondo__cleanup_call(graph->destroy_data, graph->data, NULL);
    }
    rondo__graph_drop_reference(graph);
    rondo__garbage_collect(&garbage);
}

rondo_status rondo_graph_set_label(rondo_graph *graph, const char *label)
{
    char *copy;
    RONDO_TRY(rondo__enter(__func__, graph, "the graph"));
    RONDO_TRY(rondo__label_copy(__func__, label, &copy));
    RONDO_LOCK(&graph->lock);
    free(graph->label);
    graph->label = copy;
    RONDO_UNLOCK(&graph->lock);
    return RONDO_OK;
}

uint64_t rondo_graph_id(const rondo_graph *graph)
{
    RONDO_OBSERVE_USE(graph, "the graph");
    return graph ? graph->id : 0;
}

rondo_status rondo_graph_set_data(rondo_graph *graph, void *data, void (*destroy)(void *data))
{
    RONDO_TRY(rondo__enter(__func__, graph, "the graph"));
    if (!data) {
        return RONDO_REFUSE("%s: the data is NULL", __func__);
    }
    rondo_status status = RONDO_OK;
    RONDO_LOCK(&graph->lock);
    if (graph->data) {
        status =
            RONDO_REFUSE("%s: %s has data already", __func__, rondo__graph_name_locked(graph).text);
    } else {
        graph->data = data;
        graph->destroy_data = destroy;
    }
    RONDO_UNLOCK(&graph->lock);
    return status;
}

void *rondo_graph_data(rondo_graph *graph)
{
    RONDO_OBSERVE_USE(graph, "the graph");
    if (!graph || rondo__forked) {
        return NULL;
    }
    RONDO_LOCK(&graph->lock);
    void *data = graph->data;
    RONDO_UNLOCK(&graph->lock);
    return data;
}

rondo_status rondo__graph_index_of(const char *call, rondo_graph *graph, const rondo_event *node,
                                   const char *name, uint32_t *out_index)
{
    RONDO_TRY(rondo__enter(call, node, name));
    if (!rondo__is_node(node)) {
        return RONDO_REFUSE("%s: %s is %s, not a node of %s", call, name,
                            rondo__event_name(node).text, rondo__graph_name(graph).text);
    }
    if (rondo__node_of(node)->graph != graph) {
        return RONDO_REFUSE("%s: %s is %s, which is foreign to %s", call, name,
                            rondo__node_name(node).text, rondo__graph_name(graph).text);
    }
    *out_index = rondo__node_of(node)->index;
    return RONDO_OK;
}

RONDO__OUT_OF_LINE rondo__name rondo__graph_name_locked(const rondo_graph *graph)
{
    RONDO_ASSERT_HELD(&graph->lock);
    return rondo__name_of("graph", graph->label, graph->id);
}

rondo__name rondo__graph_name(rondo_graph *graph)
{
    RONDO_LOCK(&graph->lock);
    const rondo__name name = rondo__graph_name_locked(graph);
    RONDO_UNLOCK(&graph->lock);
    return name;
}

rondo__name rondo__graph_node_name_locked(const rondo_graph *graph, uint32_t index)
{
    RONDO_ASSERT_HELD(&graph->lock);
    const char *label = graph->released ? NULL : rondo__pages_step(graph->pages.items, index).label;
    return rondo__name_of("node", label, index);
}

rondo__name rondo__node_name(const rondo_event *node)
{
    rondo_graph *graph = rondo__node_of(node)->graph;
    RONDO_LOCK(&graph->lock);
    const rondo__name name =
        rondo__name_within(rondo__graph_node_name_locked(graph, rondo__node_of(node)->index),
                           rondo__graph_name_locked(graph));
    RONDO_UNLOCK(&graph->lock);
    return name;
}

rondo__name rondo__sequence_name(const rondo__sequence *sequence)
{
    return sequence->queue_id == RONDO__BUILDER_ID && !sequence->label
               ? (rondo__name){"the builder"}
               : rondo__name_of("queue", sequence->label, sequence->queue_id);
}

const char *rondo__kind_name(rondo__kind kind)
{
    static const char *const names[] = {
        [RONDO__KERNEL] = "a kernel",
        [RONDO__COPY] = "a copy",
        [RONDO__FILL] = "a fill",
        [RONDO__NATIVE] = "a native command",
        [RONDO__HOST_TASK] = "a host task",
        [RONDO__BARRIER] = "a barrier",
        [RONDO__PARTIAL_BARRIER] = "a partial barrier",
        [RONDO__GRAPH_LAUNCH] = "a subgraph",
        [RONDO__MARK] = "a mark",
        [RONDO__WAIT_MARKER] = "a wait on a marker",
        [RONDO__EXTERNAL_MARK] = "an external mark",
        [RONDO__EXTERNAL_WAIT] = "an external wait",
        [RONDO__MALLOC] = "a malloc",
        [RONDO__FREE] = "a free",
        [RONDO__WHILE] = "a while node",
        [RONDO__IF] = "an if node",
        [RONDO__CONDITION] = "a condition",
    };
    return names[kind];
}

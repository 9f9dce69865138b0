#include "graph/record/subgraph.h"

#include "graph/marker.h"

#include <string.h>

/* A subgraph's entry step counts too, so that empty subgraphs cannot multiply without limit. */
static uint32_t steps_of(const rondo__snapshot *child)
{
    return rondo__snapshot_size(child) + 1;
}

static size_t size_of(const rondo__snapshot *child)
{
    return (size_t)steps_of(child) + child->topology->adjacency.preds.count;
}

/* The position of the heap's entry in `heap_uses`, or where it would be inserted. */
static uint32_t place_of(const rondo_graph *graph, const rondo__heap *heap)
{
    uint32_t low = 0;
    for (uint32_t high = graph->heap_uses.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (graph->heap_uses.items[middle].heap->id < heap->id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_used(const rondo_graph *graph, uint32_t place, const rondo__heap *heap)
{
    return place < graph->heap_uses.count && graph->heap_uses.items[place].heap == heap;
}

static rondo_status check_limits(const char *call, const rondo_graph *graph,
                                 const rondo__snapshot *child)
{
    if (child->topology->depth >= RONDO_MAX_SUBGRAPH_DEPTH) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "%s: subgraphs in %s would pass the depth limit of %d",
                          call, rondo__graph_name_locked(graph).text, RONDO_MAX_SUBGRAPH_DEPTH);
    }
    if (graph->nested_size + size_of(child) > RONDO_MAX_SUBGRAPH_SIZE) {
        return RONDO_FAIL(RONDO_ERR_LIMIT,
                          "%s: subgraphs would bring %zu nodes and edges to %s, past the limit of "
                          "%d; launch them one after another instead",
                          call, graph->nested_size + size_of(child),
                          rondo__graph_name_locked(graph).text, RONDO_MAX_SUBGRAPH_SIZE);
    }
    return rondo__externals_check_locked(call, graph, child->topology->externals.count);
}

rondo_status rondo__subgraph_prepare(const char *call, rondo__draft *draft,
                                     const rondo__snapshot *child)
{
    rondo_graph *graph = draft->graph;
    RONDO_TRY(check_limits(call, graph, child));
    if (rondo__kind_is_conditional(draft->step.kind) && child->topology->externals.count > 0) {
        return RONDO_REFUSE(
            "%s: the body has an external mark or wait, which must run exactly once "
            "in each launch; record that before or after the node",
            call);
    }
    if (graph->heap && rondo__heaps_have(&child->heaps, graph->heap)) {
        return RONDO_REFUSE(
            "%s: the subgraph uses the queue-ordered blocks of %s itself, and would "
            "run over them; record it into another graph",
            call, rondo__graph_name_locked(graph).text);
    }
    if (!RONDO_ARRAY_RESERVE(&graph->child_graphs, 1) ||
        !RONDO_ARRAY_RESERVE(&graph->heap_uses, child->heaps.count) ||
        !RONDO_ARRAY_RESERVE(draft->preds, child->heaps.count)) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    /* Subgraphs that share blocks must not overlap, any more than launches may. */
    for (uint32_t i = 0; i < child->heaps.count; i++) {
        const uint32_t place = place_of(graph, child->heaps.items[i]);
        if (is_used(graph, place, child->heaps.items[i])) {
            RONDO_ARRAY_PUSH(draft->preds, graph->heap_uses.items[place].node);
        }
    }
    return RONDO_OK;
}

void rondo__subgraph_commit(const rondo__draft *draft, rondo__snapshot *child)
{
    rondo_graph *graph = draft->graph;
    for (uint32_t i = 0; i < child->heaps.count; i++) {
        const uint32_t place = place_of(graph, child->heaps.items[i]);
        rondo__heap_use *use = &graph->heap_uses.items[place];
        if (!is_used(graph, place, child->heaps.items[i])) {
            memmove(use + 1, use, (graph->heap_uses.count++ - place) * sizeof *use);
        }
        *use = (rondo__heap_use){child->heaps.items[i], draft->index};
    }
    RONDO_ARRAY_PUSH(&graph->child_graphs,
                     ((rondo__child_graph){graph->nested_steps, draft->index, child}));
    graph->nested_steps += steps_of(child);
    graph->nested_size += (uint32_t)size_of(child);
    graph->external_count += child->topology->externals.count;
    graph->has_conditionals |=
        rondo__kind_is_conditional(draft->step.kind) || child->topology->jumps;
    if (graph->depth <= child->topology->depth) {
        graph->depth = child->topology->depth + 1;
    }
}

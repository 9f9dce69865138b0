#include "graph/flatten.h"

static uint32_t child_size(const rondo__nest *nest)
{
    return rondo__outline_size(&nest->child->shape->outline);
}

/* Adds the node's predecessors in the graph. */
static void push_preds(const rondo_graph *graph, uint32_t node, rondo__outline *outline)
{
    const rondo__edges *edges = &graph->edges;
    if (edges->added_count == 0) {
        const rondo__steps preds = rondo__outline_preds(&graph->outline, node);
        for (const uint32_t *pred = preds.first; pred < preds.end; pred++) {
            RONDO_ARRAY_PUSH(&outline->preds, *pred);
        }
        return;
    }
    for (uint32_t arc = edges->vertices.items[node].first[RONDO__BACKWARD]; arc != RONDO__NO_ARC;
         arc = edges->arcs.items[arc].next[RONDO__BACKWARD]) {
        RONDO_ARRAY_PUSH(&outline->preds, edges->arcs.items[arc].leads_to[RONDO__BACKWARD]);
    }
}

static void push_last_steps(const rondo__nest *nest, uint32_t entry, rondo__outline *outline)
{
    const rondo__shape *child = nest->child->shape;
    for (uint32_t step = 0; step < child_size(nest); step++) {
        if (child->succ_start[step] == child->succ_start[step + 1]) {
            RONDO_ARRAY_PUSH(&outline->preds, entry + 1 + step);
        }
    }
    if (child_size(nest) == 0) {
        RONDO_ARRAY_PUSH(&outline->preds, entry);
    }
}

static void lay_out_nest(const rondo_graph *graph, const rondo__nest *nest, rondo__outline *outline)
{
    const rondo__outline *child = &nest->child->shape->outline;
    const uint32_t entry = rondo__outline_size(outline);
    const uint32_t entry_strand = outline->strands.count;

    rondo__outline_add_strand(outline, (rondo__strand){RONDO__ENTRY_ID, nest->node, NULL});
    for (uint32_t i = 0; i < child->strands.count; i++) {
        rondo__strand strand = child->strands.items[i];
        strand.owner = strand.owner == RONDO__NO_STEP ? nest->node : entry + 1 + strand.owner;
        rondo__outline_add_strand(outline, strand);
    }

    push_preds(graph, nest->node, outline);
    rondo__outline_close_step(outline, entry_strand);
    for (uint32_t step = 0; step < rondo__outline_size(child); step++) {
        const rondo__steps preds = rondo__outline_preds(child, step);
        for (const uint32_t *pred = preds.first; pred < preds.end; pred++) {
            RONDO_ARRAY_PUSH(&outline->preds, entry + 1 + *pred);
        }
        if (preds.first == preds.end) {
            RONDO_ARRAY_PUSH(&outline->preds, entry);
        }
        rondo__outline_close_step(outline, entry_strand + 1 + child->strand_of.items[step]);
    }
}

static bool reserve_all(rondo_graph *graph, rondo__outline *outline)
{
    size_t strands = graph->outline.strands.count;
    for (uint32_t i = 0; i < graph->nests.count; i++) {
        strands += 1 + graph->nests.items[i].child->shape->outline.strands.count;
    }
    /* A nested step gains at most one edge from the entry, and one to the subgraph node. */
    const size_t preds =
        rondo__graph_edge_count_locked(graph) + graph->nested_size + graph->nested_steps;
    return (graph->edges.added_count == 0 || rondo__edges_catch_up_locked(graph)) &&
           RONDO_ARRAY_RESERVE(&outline->strands, strands) &&
           rondo__outline_reserve(outline, rondo__graph_size_locked(graph) + graph->nested_steps,
                                  preds);
}

bool rondo__flatten_locked(rondo_graph *graph, rondo__outline *outline)
{
    RONDO_ASSERT_HELD(&graph->lock);
    if (!reserve_all(graph, outline)) {
        return false;
    }
    for (uint32_t i = 0; i < graph->outline.strands.count; i++) {
        rondo__outline_add_strand(outline, graph->outline.strands.items[i]);
    }
    if (rondo__graph_is_flat_locked(graph)) {
        return rondo__indices_copy(&outline->strand_of, &graph->outline.strand_of) &&
               rondo__indices_copy(&outline->pred_end, &graph->outline.pred_end) &&
               rondo__indices_copy(&outline->preds, &graph->outline.preds);
    }
    const uint32_t own_count = rondo__graph_size_locked(graph);
    uint32_t nest = 0;
    for (uint32_t node = 0; node < own_count; node++) {
        if (nest < graph->nests.count && graph->nests.items[nest].node == node) {
            push_last_steps(&graph->nests.items[nest], own_count + graph->nests.items[nest].first,
                            outline);
            nest++;
        } else {
            push_preds(graph, node, outline);
        }
        rondo__outline_close_step(outline, graph->outline.strand_of.items[node]);
    }
    for (nest = 0; nest < graph->nests.count; nest++) {
        lay_out_nest(graph, &graph->nests.items[nest], outline);
    }
    return true;
}

/* The nest that holds the step `offset` places behind the graph's own nodes. */
static const rondo__nest *nest_at(const rondo_graph *graph, uint32_t offset)
{
    const rondo__nest *nest = graph->nests.items;
    for (uint32_t count = graph->nests.count; count > 1; count -= count / 2) {
        nest += nest[count / 2].first <= offset ? count / 2 : 0;
    }
    return nest;
}

rondo__step rondo__inlaid_step(const rondo__snapshot *child, uint32_t index)
{
    rondo__step step = rondo__pages_step(child->pages, index);
    step.flags = step.flags ? RONDO__DISABLED : 0;
    return step;
}

rondo__step rondo__flat_step(const void *graph, uint32_t index)
{
    static const rondo__work no_work;
    const rondo_graph *from = graph;
    if (index < rondo__graph_size_locked(from)) {
        return rondo__pages_step(from->pages.items, index);
    }
    const uint32_t offset = index - rondo__graph_size_locked(from);
    const rondo__nest *nest = nest_at(from, offset);
    if (offset == nest->first) {
        return (rondo__step){.kind = RONDO__PARTIAL_BARRIER, .work = &no_work};
    }
    return rondo__inlaid_step(nest->child, offset - nest->first - 1);
}

rondo__name rondo__flat_name_locked(const rondo_graph *graph, uint32_t index)
{
    if (index < rondo__graph_size_locked(graph)) {
        return rondo__graph_node_name_locked(graph, index);
    }
    const uint32_t offset = index - rondo__graph_size_locked(graph);
    const rondo__nest *nest = nest_at(graph, offset);
    const rondo__name outer = rondo__graph_node_name_locked(graph, nest->node);
    if (offset == nest->first) {
        return outer;
    }
    const char *label = rondo__flat_step(graph, index).label;
    return rondo__name_within(rondo__name_of("node", label, offset - nest->first - 1), outer);
}

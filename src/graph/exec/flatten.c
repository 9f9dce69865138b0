#include "graph/exec/flatten.h"

static uint32_t child_size(const rondo__child_graph *child_graph)
{
    return rondo__adjacency_size(&child_graph->child->topology->adjacency);
}

/* Adds the node's predecessors in the graph. */
static void push_preds(const rondo_graph *graph, uint32_t node, rondo__adjacency *adjacency)
{
    const rondo__edges *edges = &graph->edges;
    if (edges->added_count == 0) {
        const rondo__steps preds = rondo__adjacency_preds(&graph->adjacency, node);
        for (const uint32_t *pred = preds.first; pred < preds.end; pred++) {
            RONDO_ARRAY_PUSH(&adjacency->preds, *pred);
        }
        return;
    }
    for (uint32_t arc = edges->vertices.items[node].first[RONDO__BACKWARD]; arc != RONDO__NO_ARC;
         arc = edges->arcs.items[arc].next[RONDO__BACKWARD]) {
        RONDO_ARRAY_PUSH(&adjacency->preds, edges->arcs.items[arc].leads_to[RONDO__BACKWARD]);
    }
}

static void push_last_steps(const rondo__child_graph *child_graph, uint32_t entry,
                            rondo__adjacency *adjacency)
{
    const rondo__topology *child = child_graph->child->topology;
    for (uint32_t step = 0; step < child_size(child_graph); step++) {
        if (child->succ_start[step] == child->succ_start[step + 1]) {
            RONDO_ARRAY_PUSH(&adjacency->preds, entry + 1 + step);
        }
    }
    if (child_size(child_graph) == 0) {
        RONDO_ARRAY_PUSH(&adjacency->preds, entry);
    }
}

static void lay_out_child_graph(const rondo_graph *graph, const rondo__child_graph *child_graph,
                                rondo__adjacency *adjacency)
{
    const rondo__adjacency *child = &child_graph->child->topology->adjacency;
    const uint32_t entry = rondo__adjacency_size(adjacency);
    const uint32_t entry_sequence = adjacency->sequences.count;

    rondo__adjacency_add_sequence(adjacency,
                                  (rondo__sequence){RONDO__ENTRY_ID, child_graph->node, NULL});
    for (uint32_t i = 0; i < child->sequences.count; i++) {
        rondo__sequence sequence = child->sequences.items[i];
        sequence.owner =
            sequence.owner == RONDO__NO_STEP ? child_graph->node : entry + 1 + sequence.owner;
        rondo__adjacency_add_sequence(adjacency, sequence);
    }

    push_preds(graph, child_graph->node, adjacency);
    rondo__adjacency_close_step(adjacency, entry_sequence);
    for (uint32_t step = 0; step < rondo__adjacency_size(child); step++) {
        const rondo__steps preds = rondo__adjacency_preds(child, step);
        for (const uint32_t *pred = preds.first; pred < preds.end; pred++) {
            RONDO_ARRAY_PUSH(&adjacency->preds, entry + 1 + *pred);
        }
        if (preds.first == preds.end) {
            RONDO_ARRAY_PUSH(&adjacency->preds, entry);
        }
        rondo__adjacency_close_step(adjacency, entry_sequence + 1 + child->sequence_of.items[step]);
    }
}

static bool reserve_all(rondo_graph *graph, rondo__adjacency *adjacency)
{
    size_t sequences = graph->adjacency.sequences.count;
    for (uint32_t i = 0; i < graph->child_graphs.count; i++) {
        sequences += 1 + graph->child_graphs.items[i].child->topology->adjacency.sequences.count;
    }
    /* A nested step gains at most one edge from the entry, and one to the subgraph node. */
    const size_t preds =
        rondo__graph_edge_count_locked(graph) + graph->nested_size + graph->nested_steps;
    return (graph->edges.added_count == 0 || rondo__edges_catch_up_locked(graph)) &&
           RONDO_ARRAY_RESERVE(&adjacency->sequences, sequences) &&
           rondo__adjacency_reserve(adjacency,
                                    rondo__graph_size_locked(graph) + graph->nested_steps, preds);
}

bool rondo__flatten_locked(rondo_graph *graph, rondo__adjacency *adjacency)
{
    RONDO_ASSERT_HELD(&graph->lock);
    if (!reserve_all(graph, adjacency)) {
        return false;
    }
    for (uint32_t i = 0; i < graph->adjacency.sequences.count; i++) {
        rondo__adjacency_add_sequence(adjacency, graph->adjacency.sequences.items[i]);
    }
    if (rondo__graph_is_flat_locked(graph)) {
        return rondo__indices_copy(&adjacency->sequence_of, &graph->adjacency.sequence_of) &&
               rondo__indices_copy(&adjacency->pred_end, &graph->adjacency.pred_end) &&
               rondo__indices_copy(&adjacency->preds, &graph->adjacency.preds);
    }
    const uint32_t own_count = rondo__graph_size_locked(graph);
    uint32_t child_graph = 0;
    for (uint32_t node = 0; node < own_count; node++) {
        if (child_graph < graph->child_graphs.count &&
            graph->child_graphs.items[child_graph].node == node) {
            push_last_steps(&graph->child_graphs.items[child_graph],
                            own_count + graph->child_graphs.items[child_graph].first, adjacency);
            child_graph++;
        } else {
            push_preds(graph, node, adjacency);
        }
        rondo__adjacency_close_step(adjacency, graph->adjacency.sequence_of.items[node]);
    }
    for (child_graph = 0; child_graph < graph->child_graphs.count; child_graph++) {
        lay_out_child_graph(graph, &graph->child_graphs.items[child_graph], adjacency);
    }
    return true;
}

/* The child graph that holds the step `offset` places behind the graph's own nodes. */
static const rondo__child_graph *child_graph_at(const rondo_graph *graph, uint32_t offset)
{
    const rondo__child_graph *child_graph = graph->child_graphs.items;
    for (uint32_t count = graph->child_graphs.count; count > 1; count -= count / 2) {
        child_graph += child_graph[count / 2].first <= offset ? count / 2 : 0;
    }
    return child_graph;
}

rondo__step rondo__inlined_step(const rondo__snapshot *child, uint32_t index)
{
    rondo__step step = rondo__pages_step(child->pages, index);
    step.flags = step.flags ? RONDO__DISABLED : 0;
    return step;
}

static rondo__step entry_of(rondo__step node)
{
    static const rondo__work no_work;
    if (!rondo__kind_is_conditional(node.kind)) {
        return (rondo__step){.kind = RONDO__PARTIAL_BARRIER, .work = &no_work};
    }
    return (rondo__step){
        .kind = RONDO__CONDITION, .work = node.work, .label = node.label, .note = node.note};
}

rondo__step rondo__flat_step(const void *graph, uint32_t index)
{
    const rondo_graph *from = graph;
    if (index < rondo__graph_size_locked(from)) {
        return rondo__pages_step(from->pages.items, index);
    }
    const uint32_t offset = index - rondo__graph_size_locked(from);
    const rondo__child_graph *child_graph = child_graph_at(from, offset);
    if (offset == child_graph->first) {
        return entry_of(rondo__pages_step(from->pages.items, child_graph->node));
    }
    return rondo__inlined_step(child_graph->child, offset - child_graph->first - 1);
}

rondo__name rondo__flat_name_locked(const rondo_graph *graph, uint32_t index)
{
    if (index < rondo__graph_size_locked(graph)) {
        return rondo__graph_node_name_locked(graph, index);
    }
    const uint32_t offset = index - rondo__graph_size_locked(graph);
    const rondo__child_graph *child_graph = child_graph_at(graph, offset);
    const rondo__name outer = rondo__graph_node_name_locked(graph, child_graph->node);
    if (offset == child_graph->first) {
        return outer;
    }
    const char *label = rondo__flat_step(graph, index).label;
    return rondo__name_within(rondo__name_of("node", label, offset - child_graph->first - 1),
                              outer);
}

#include "graph/exec/externals.h"

#include <stdlib.h>

typedef struct ordering {
    rondo__snapshot *snapshot;
    uint32_t *step_of; /* for each step of the graph */
    uint32_t *walked;  /* 0 until a step is entered, then 1 + its predecessors visited */
    uint32_t *stack;
} ordering;

static void invert(const uint32_t *map, uint32_t size, uint32_t *inverse)
{
    for (uint32_t step = 0; step < size; step++) {
        inverse[map ? map[step] : step] = step;
    }
}

/* Appends the graph's step `target` after any of its ancestors that are not listed yet, by an
 * iterative depth-first search in post-order. */
static void append(const ordering *o, uint32_t target)
{
    uint32_t height = 0;
    if (!o->walked[o->step_of[target]]) {
        o->walked[o->step_of[target]] = 1;
        o->stack[height++] = o->step_of[target];
    }
    while (height > 0) {
        const uint32_t step = o->stack[height - 1];
        const rondo__steps preds = rondo__adjacency_preds(&o->snapshot->topology->adjacency, step);
        const uint32_t *pred = preds.first + (o->walked[step]++ - 1);
        if (pred == preds.end) {
            height--;
            if (rondo__kind_is_external(rondo__pages_entry(o->snapshot->pages, step)->kind)) {
                RONDO_ARRAY_PUSH(&o->snapshot->external_order, step);
            }
        } else if (!o->walked[*pred]) {
            o->walked[*pred] = 1;
            o->stack[height++] = *pred;
        }
    }
}

bool rondo__externals_order_locked(rondo__snapshot *snapshot, const rondo_graph *graph,
                                   const uint32_t *map)
{
    if (graph->external_count == 0) {
        return true;
    }
    const uint32_t size = rondo__snapshot_size(snapshot);
    uint32_t *room = calloc(size, 3 * sizeof *room);
    if (!room || !RONDO_ARRAY_RESERVE(&snapshot->external_order, graph->external_count)) {
        free(room);
        return false;
    }
    const ordering o = {snapshot, room, room + size, room + 2 * (size_t)size};
    invert(map, size, o.step_of);

    const uint32_t own_count = rondo__graph_size_locked(graph);
    const rondo__child_graph *child_graph = graph->child_graphs.items;
    for (uint32_t node = 0; node < own_count; node++) {
        const rondo__kind kind = rondo__pages_entry(graph->pages.items, node)->kind;
        if (rondo__kind_has_child_graph(kind)) {
            const rondo__indices *inner = &child_graph->child->external_order;
            for (uint32_t i = 0; i < inner->count; i++) {
                append(&o, own_count + child_graph->first + 1 + inner->items[i]);
            }
            child_graph++;
        } else if (rondo__kind_is_external(kind)) {
            append(&o, node);
        }
    }
    free(room);
    return true;
}

/* A step outside a subgraph is before all of the subgraph's steps, after them all, or unordered
 * with each. So the child's externals can fill the positions of the old ones in any order that is
 * valid for the child. */
bool rondo__externals_graft(const rondo__snapshot *parent, const rondo__snapshot *child,
                            uint32_t first, const uint32_t *map, rondo__indices *out_order)
{
    const uint32_t size = rondo__snapshot_size(child);
    uint32_t *step_of = calloc((size_t)size + 1, sizeof *step_of);
    const bool has_room = step_of && RONDO_ARRAY_RESERVE(out_order, parent->external_order.count);
    if (has_room) {
        invert(map, size, step_of);
        const uint32_t *inner = child->external_order.items;
        for (uint32_t i = 0; i < parent->external_order.count; i++) {
            const uint32_t step = parent->external_order.items[i];
            RONDO_ARRAY_PUSH(out_order, step - first < size ? first + step_of[*inner++] : step);
        }
    }
    free(step_of);
    return has_room;
}

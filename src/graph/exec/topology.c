#include "graph/exec/topology.h"

#include "base/chunk_cache.h"
#include "core/device/device.h"
#include "core/device/live.h"
#include "graph/exec/flatten.h"
#include "graph/exec/partition.h"

#include <stdlib.h>
#include <string.h>

static void destroy(rondo__resource *resource, rondo__garbage *garbage)
{
    rondo__topology *topology = (rondo__topology *)resource;
    for (uint32_t i = 0; i < topology->inlined_children.count; i++) {
        rondo__resource_drop(topology->inlined_children.items[i].child, garbage);
    }
    rondo__partition_destroy(topology->partition, rondo__device_by_slot(topology->device), garbage);
    rondo__adjacency_free(&topology->adjacency);
    rondo__chunk_free(topology->succ_start);
    rondo__chunk_free(topology->succs);
    free(topology->roots.items);
    free(topology->page_leaves);
    free(topology->inlined_children.items);
    free(topology->externals.items);
    free(topology->jumps);
    rondo__chunk_free(topology->states);
    free(topology->page_counts);
    if (!topology->parts_of) {
        rondo__live_add(RONDO_OBJECT_EXEC, -1);
    }
    free(topology);
}

/* Transposes the CSR of predecessors into one of successors, by a counting sort of the edges. */
static bool find_successors(rondo__topology *topology)
{
    const rondo__adjacency *adjacency = &topology->adjacency;
    const uint32_t size = rondo__adjacency_size(adjacency);
    const uint32_t *preds = adjacency->preds.items;
    const uint32_t edge_count = adjacency->preds.count;
    const size_t start_bytes = ((size_t)size + 2) * sizeof(uint32_t);
    uint32_t *start = topology->succ_start = rondo__chunk_allocate(start_bytes);
    uint32_t *succs = topology->succs =
        rondo__chunk_allocate(((size_t)edge_count + 1) * sizeof *succs);
    if (!start || !succs) {
        return false;
    }
    memset(start, 0, start_bytes);
    for (size_t edge = 0; edge < edge_count; edge++) {
        start[(size_t)preds[edge] + 2]++;
    }
    for (size_t step = 0; step < size; step++) {
        start[step + 2] += start[step + 1];
    }
    size_t edge = 0;
    for (uint32_t step = 0; step < size; step++) {
        for (const size_t end = adjacency->pred_end.items[step]; edge < end; edge++) {
            succs[start[(size_t)preds[edge] + 1]++] = step;
        }
    }
    return true;
}

static uint32_t pred_count(const rondo__topology *topology, uint32_t step)
{
    const uint32_t *ends = topology->adjacency.pred_end.items;
    return ends[step] - (step ? ends[step - 1] : 0);
}

/* Parts of a partition form no chains, since they have no entries of their own in the pages. */
static uint32_t next_in_chain(const rondo__topology *topology, rondo__steps succs)
{
    const bool is_link = succs.end - succs.first == 1 && pred_count(topology, *succs.first) == 1;
    return is_link && !topology->parts_of ? *succs.first : RONDO__NO_STEP;
}

static bool prepare_states(rondo__topology *topology)
{
    const uint32_t size = rondo__adjacency_size(&topology->adjacency);
    const size_t pages = rondo__page_count(size);
    topology->states = rondo__chunk_allocate(((size_t)size + 1) * sizeof *topology->states);
    topology->page_leaves = calloc(pages + 1, sizeof *topology->page_leaves);
    topology->page_counts = calloc(pages + 1, sizeof *topology->page_counts);
    if (!topology->states || !topology->page_leaves || !topology->page_counts) {
        return false;
    }
    for (uint32_t step = 0; step < size; step++) {
        const uint32_t count = pred_count(topology, step);
        const rondo__steps succs = rondo__topology_succs(topology, step);
        topology->states[step] = (rondo__step_state){
            .job = {.pending_count = count, .kind = RONDO__STEP, .device = topology->device},
            .topology = topology,
            .pred_count = count,
            .next_in_chain = next_in_chain(topology, succs)};
        if (count == 0) {
            if (!RONDO_ARRAY_RESERVE(&topology->roots, 1)) {
                return false;
            }
            RONDO_ARRAY_PUSH(&topology->roots, step);
        }
        if (succs.first == succs.end) {
            topology->page_leaves[step / RONDO__PAGE_STEPS]++;
        }
    }
    for (size_t page = 0; page < pages; page++) {
        atomic_init(&topology->page_counts[page].pending_count, topology->page_leaves[page]);
        topology->leaf_pages += topology->page_leaves[page] > 0;
    }
    return true;
}

static bool note_inlined_children(rondo__topology *topology, const rondo_graph *graph)
{
    if (!RONDO_ARRAY_RESERVE(&topology->inlined_children, graph->child_graphs.count)) {
        return false;
    }
    for (uint32_t i = 0; i < graph->child_graphs.count; i++) {
        const rondo__child_graph *child_graph = &graph->child_graphs.items[i];
        const rondo__inlined_child inlined_child = {
            child_graph->node, topology->own_count + child_graph->first + 1,
            rondo__resource_retain(child_graph->child->topology)};
        RONDO_ARRAY_PUSH(&topology->inlined_children, inlined_child);
    }
    return true;
}

static bool find_externals(rondo__topology *topology, const rondo_graph *graph)
{
    if (!RONDO_ARRAY_RESERVE(&topology->externals, graph->external_count)) {
        return false;
    }
    for (uint32_t step = 0; topology->externals.count < graph->external_count; step++) {
        if (rondo__kind_is_external(rondo__flat_step(graph, step).kind)) {
            RONDO_ARRAY_PUSH(&topology->externals, step);
        }
    }
    return true;
}

static bool allocate_jumps(rondo__topology *topology)
{
    const uint32_t size = rondo__adjacency_size(&topology->adjacency);
    topology->jumps = reallocarray(NULL, size, sizeof *topology->jumps);
    for (uint32_t step = 0; topology->jumps && step < size; step++) {
        topology->jumps[step] = (rondo__jump){.target = RONDO__NO_STEP};
    }
    return topology->jumps;
}

static bool find_jumps(rondo__topology *topology, const rondo_graph *graph)
{
    if (!allocate_jumps(topology)) {
        return false;
    }
    for (uint32_t step = topology->own_count; step < rondo__adjacency_size(&topology->adjacency);
         step++) {
        if (rondo__flat_step(graph, step).kind == RONDO__CONDITION) {
            const uint32_t node = rondo__topology_owner(topology, step);
            topology->jumps[step].target = node;
            topology->jumps[node].target = step;
        }
    }
    return true;
}

/* Only the conditionals that are left to the host have parts of their own. */
static bool find_jumps_of_parts(rondo__topology *topology, const rondo__topology *whole)
{
    const rondo__partition *partition = topology->parts_of;
    if (!allocate_jumps(topology)) {
        return false;
    }
    for (uint32_t i = 0; i < partition->host_step_count; i++) {
        const uint32_t target = whole->jumps[partition->host_steps[i]].target;
        if (target != RONDO__NO_STEP) {
            topology->jumps[partition->segment_count + i].target = partition->part_of[target];
        }
    }
    return true;
}

static bool pages_have_callbacks(rondo__page *const *pages, uint32_t step_count)
{
    bool have = false;
    for (uint32_t i = 0; i < rondo__page_count(step_count); i++) {
        have |= pages[i]->has_callbacks;
    }
    return have;
}

static bool has_callbacks(const rondo_graph *graph)
{
    bool has = pages_have_callbacks(graph->pages.items, rondo__graph_size_locked(graph));
    for (uint32_t i = 0; i < graph->child_graphs.count; i++) {
        const rondo__snapshot *child = graph->child_graphs.items[i].child;
        has |= pages_have_callbacks(child->pages, rondo__snapshot_size(child));
    }
    return has;
}

rondo__topology *rondo__topology_create_locked(rondo_graph *graph, rondo__garbage *garbage)
{
    rondo__topology *topology = calloc(1, sizeof *topology);
    if (!topology) {
        return NULL;
    }
    rondo__resource_init(&topology->resource, destroy);
    rondo__live_add(RONDO_OBJECT_EXEC, 1);
    topology->own_count = rondo__graph_size_locked(graph);
    topology->depth = graph->depth;
    topology->device = graph->device->slot;
    if (rondo__flatten_locked(graph, &topology->adjacency) && find_successors(topology) &&
        prepare_states(topology) && note_inlined_children(topology, graph) &&
        find_externals(topology, graph) &&
        (!graph->has_conditionals || find_jumps(topology, graph))) {
        topology->has_callbacks = has_callbacks(graph);
        return topology;
    }
    rondo__resource_drop(topology, garbage);
    return NULL;
}

rondo__topology *rondo__topology_create_of_parts(const rondo__topology *whole,
                                                 const rondo__partition *partition,
                                                 rondo__adjacency *adjacency,
                                                 rondo__garbage *garbage)
{
    rondo__topology *topology = malloc(sizeof *topology);
    if (!topology) {
        return NULL;
    }
    *topology =
        (rondo__topology){.adjacency = *adjacency, .device = whole->device, .parts_of = partition};
    *adjacency = (rondo__adjacency){0};
    rondo__resource_init(&topology->resource, destroy);
    if (!find_successors(topology) || !prepare_states(topology) ||
        !rondo__indices_copy(&topology->externals, &whole->externals) ||
        (whole->jumps && !find_jumps_of_parts(topology, whole))) {
        rondo__resource_drop(topology, garbage);
        return NULL;
    }
    return topology;
}

const rondo__inlined_child *rondo__topology_inlined_child(const rondo__topology *topology,
                                                          uint32_t node)
{
    if (topology->inlined_children.count == 0) {
        return NULL;
    }
    return bsearch(&node, topology->inlined_children.items, topology->inlined_children.count,
                   sizeof *topology->inlined_children.items, rondo__compare_index);
}

uint32_t rondo__topology_external_slot(const rondo__topology *topology, uint32_t step)
{
    const uint32_t *found = bsearch(&step, topology->externals.items, topology->externals.count,
                                    sizeof step, rondo__compare_index);
    return (uint32_t)(found - topology->externals.items);
}

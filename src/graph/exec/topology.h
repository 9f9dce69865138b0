/* An executable's topology: the edges among its steps, with child graphs inlined. No update changes
 * the topology.
 *
 * The graph's own nodes keep their numbers. After them, each subgraph has an entry step and then a
 * copy of its child's steps. The entry takes over the subgraph node's predecessors, and the
 * subgraph node follows the child's last steps. So the code that runs a launch knows nothing of
 * nesting.
 *
 * A while or if node is inlined in the same way, and its entry is a RONDO__CONDITION step. The
 * edges stay acyclic, and describe one run of the body. Only replay knows the two jumps: from a
 * condition that is 0 to its node, and from a while node back to its condition. */
#ifndef RONDO_GRAPH_EXEC_TOPOLOGY_H
#define RONDO_GRAPH_EXEC_TOPOLOGY_H

#include "core/event/job.h"
#include "core/memory/resource.h"
#include "graph/exec/adjacency.h"
#include "graph/exec/page.h"

/* A subgraph node of the finalized graph itself. */
typedef struct rondo__inlined_child {
    uint32_t node;
    uint32_t first;                /* the child's step 0; the entry is just before it */
    struct rondo__topology *child; /* a reference */
} rondo__inlined_child;

/* A step's state in the running launch. It is reset for the next launch as soon as the step has
 * run. */
typedef struct rondo__step_state {
    rondo__job job;

    /* Never change */
    struct rondo__topology *topology;
    uint32_t pred_count;
    uint32_t next_in_chain; /* its only successor, if that has no other predecessor; or none */
} rondo__step_state;

/* What a step needs besides, in a topology with conditional nodes. */
typedef struct rondo__jump {
    uint32_t target; /* from a condition to its node and back; RONDO__NO_STEP for other steps */
    bool is_taken;   /* in the running launch: the condition has just been found to be 0 */
} rondo__jump;

typedef struct rondo__topology {
    rondo__resource resource;

    /* Never change */
    rondo__adjacency adjacency;
    uint32_t own_count; /* the finalized graph's nodes */
    uint32_t depth;
    uint8_t device;
    bool has_callbacks;   /* a step was finalized with a host task or a cleanup */
    uint32_t *succ_start; /* for each step and one more: where its successors start in `succs` */
    uint32_t *succs;
    rondo__indices roots;
    uint32_t *page_leaves; /* for each page, its steps that have no successor */
    uint32_t leaf_pages;   /* pages that have any */
    RONDO_ARRAY(rondo__inlined_child) inlined_children;
    rondo__indices externals;                /* the external marks and waits, by step */
    rondo__jump *jumps;                      /* for each step; NULL without conditional nodes */
    struct rondo__partition *partition;      /* or NULL; see partition.h */
    const struct rondo__partition *parts_of; /* set if its steps are that partition's parts */

    /* Belong to the running launch: those of one executable never overlap */
    rondo_event *launch;
    rondo__page *const *pages;
    rondo__step_state *states;
    rondo__job *page_counts; /* only their pending counts: each page's unfinished leaves */
} rondo__topology;

static inline rondo__steps rondo__topology_succs(const rondo__topology *topology, uint32_t step)
{
    return (rondo__steps){topology->succs + topology->succ_start[step],
                          topology->succs + topology->succ_start[step + 1]};
}

/* The subgraph or conditional node that the step lies in, or RONDO__NO_STEP. */
static inline uint32_t rondo__topology_owner(const rondo__topology *topology, uint32_t step)
{
    const rondo__adjacency *adjacency = &topology->adjacency;
    return adjacency->sequences.items[adjacency->sequence_of.items[step]].owner;
}

/* NULL when out of memory. */
rondo__topology *rondo__topology_create_locked(rondo_graph *graph, rondo__garbage *garbage);

/* Moves `adjacency` into a new topology, and leaves it empty. NULL when out of memory. */
rondo__topology *rondo__topology_create_of_parts(const rondo__topology *whole,
                                                 const struct rondo__partition *partition,
                                                 rondo__adjacency *adjacency,
                                                 rondo__garbage *garbage);

/* NULL unless `node` is a subgraph node. */
const rondo__inlined_child *rondo__topology_inlined_child(const rondo__topology *topology,
                                                          uint32_t node);

/* The place of an external mark or wait in `externals`. */
uint32_t rondo__topology_external_slot(const rondo__topology *topology, uint32_t step);

#endif

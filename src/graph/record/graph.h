/* A graph under construction.
 *
 * A graph has two reference counts. Releasing the last user handle frees everything that was
 * recorded. The lock, the name and the node handles remain for as long as a node, a queue or a
 * dynamic parameter refers to the graph. */
#ifndef RONDO_GRAPH_RECORD_GRAPH_H
#define RONDO_GRAPH_RECORD_GRAPH_H

#include "base/lock.h"
#include "core/queue/submit.h"
#include "core/upcalls/recording.h"
#include "graph/exec/snapshot.h"
#include "graph/record/edges.h"

/* What users hold as a recorded event. Its references are counted on the graph. */
typedef struct rondo__node {
    rondo_graph *graph;
    uint32_t index;
    uint8_t kind; /* RONDO__NODE */
} rondo__node;

_Static_assert(offsetof(rondo__node, kind) == offsetof(rondo__job, kind), "see rondo__is_node");

/* One queue's recording state in the graph. It outlasts the recording and the queue itself. */
typedef struct rondo__recorder {
    uint64_t queue_id;
    uint32_t sequence;
    bool in_order;

    uint32_t latest;          /* or RONDO__NO_STEP */
    uint32_t barrier;         /* the latest node that holds back later ones, or RONDO__NO_STEP */
    rondo__indices uncovered; /* out-of-order: what the next full barrier follows */

    uint32_t reached, reached_in_search; /* see graph/record/blocks.c */
} rondo__recorder;

/* A subgraph node. */
typedef struct rondo__child_graph {
    uint32_t first; /* of its steps, counted from the end of the graph's own */
    uint32_t node;
    rondo__snapshot *child; /* a reference */
} rondo__child_graph;

/* The latest subgraph node that uses another graph's blocks. */
typedef struct rondo__heap_use {
    const rondo__heap *heap;
    uint32_t node;
} rondo__heap_use;

struct rondo_graph {
    rondo_device *device;
    uint64_t id;
    _Atomic size_t handles;
    _Atomic size_t references; /* nodes, queues, dynamic parameters, and one for all handles */

    /* Of the open recording, or 0. Written under `lock`; queues read it under their own. */
    _Atomic uint64_t serial;

    /* Guard, from here on: lock */
    rondo__lock lock;
    char *label;
    bool released;
    uint64_t last_serial;
    uint32_t recording_start; /* the first node of the open recording */
    size_t recording_queues;  /* that are in the open recording */
    void *data;               /* see rondo_graph_set_data */
    void (*destroy_data)(void *data);

    RONDO_ARRAY(rondo__node *) node_pages;    /* each has RONDO__PAGE_STEPS, and never moves */
    RONDO_ARRAY(rondo__page *) pages;         /* the full ones may be shared */
    rondo__adjacency adjacency;               /* the edges that recording made */
    rondo__edges edges;                       /* those and the added ones, once asked for */
    RONDO_ARRAY(rondo__recorder *) recorders; /* by sequence */
    void *recorders_by_id;                    /* a search tree */
    rondo__indices scratch;

    RONDO_ARRAY(rondo__child_graph) child_graphs;
    RONDO_ARRAY(rondo__heap_use) heap_uses; /* by the heap's id */
    uint32_t nested_steps, nested_size, depth;
    uint32_t external_count; /* marks and waits, those of subgraphs included */
    bool has_conditionals;   /* in subgraphs too */

    rondo__heap *heap;                 /* a reference; NULL before the first malloc */
    struct rondo__block *newest_freed; /* the list of blocks that a later malloc may take */
};

/* A node that is being recorded and has not been committed yet. */
struct rondo__draft {
    rondo_graph *graph;
    rondo__recorder *recorder;
    uint32_t index;
    rondo__step step;
    rondo__indices *preds; /* a participant may add to them */
};

static inline uint32_t rondo__graph_size_locked(const rondo_graph *graph)
{
    return rondo__adjacency_size(&graph->adjacency);
}

/* Recorded and added ones. */
static inline size_t rondo__graph_edge_count_locked(const rondo_graph *graph)
{
    return (size_t)graph->adjacency.preds.count + graph->edges.added_count;
}

static inline const rondo__node *rondo__node_of(const rondo_event *event)
{
    return (const rondo__node *)(const void *)event;
}

/* Gives no reference. */
static inline rondo_event *rondo__graph_node_locked(const rondo_graph *graph, uint32_t index)
{
    rondo__node *page = graph->node_pages.items[index / RONDO__PAGE_STEPS];
    return (rondo_event *)(void *)&page[index % RONDO__PAGE_STEPS];
}

static inline rondo__recorder *rondo__graph_recorder_of_locked(const rondo_graph *graph,
                                                               uint32_t index)
{
    return graph->recorders.items[graph->adjacency.sequence_of.items[index]];
}

void rondo__graph_add_reference(rondo_graph *graph);
void rondo__graph_drop_reference(rondo_graph *graph);

/* Adds a handle to a graph that the caller has only a reference to. False if it has none left. */
bool rondo__graph_try_retain(rondo_graph *graph);

/* Gives the index of a node of `graph`, or refuses. `name` is what the message calls the argument.
 * The graph is not locked. */
rondo_status rondo__graph_index_of(const char *call, rondo_graph *graph, const rondo_event *node,
                                   const char *name, uint32_t *out_index);

rondo__name rondo__graph_name(rondo_graph *graph);
rondo__name rondo__graph_name_locked(const rondo_graph *graph);
rondo__name rondo__graph_node_name_locked(const rondo_graph *graph, uint32_t index);
rondo__name rondo__sequence_name(const rondo__sequence *sequence);

/* "a kernel", "an external mark" */
const char *rondo__kind_name(rondo__kind kind);

void rondo__graph_free_recorders_locked(rondo_graph *graph);

#endif

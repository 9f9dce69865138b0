/* Command graphs: record commands once, and finalize them into an executable (exec.h).
 *
 * A command submitted to a recording queue does not run. It becomes a node, ordered exactly as the
 * same calls would be live, and its event is that node. A submission that depends on a node, by its
 * list, the external event or a marker, first puts its queue into that node's recording.
 *
 * Refused, with the recording unharmed: depending on a live event or on another graph's node while
 * recording, and joining a recording that has ended. A queue that records into a graph takes any of
 * that graph's nodes, and a builder's nodes can be joined at any time. */
#ifndef RONDO_GRAPH_H
#define RONDO_GRAPH_H

#include <rondo/launch.h>
#include <rondo/status.h>

/* Limits of a graph. A call that would exceed one gives RONDO_ERR_LIMIT. */
enum {
    RONDO_MAX_GRAPH_NODES = 1 << 26,
    RONDO_MAX_GRAPH_EDGES = 1 << 28,
    RONDO_MAX_EXTERNAL_NODES = 4096, /* marks and waits, those of subgraphs included */
    RONDO_MAX_SUBGRAPH_DEPTH = 64,
    RONDO_MAX_SUBGRAPH_SIZE = 1 << 22, /* nodes and edges that all its subgraphs bring to a graph */
};

/* Creates an empty graph for `device`. */
RONDO_API rondo_status rondo_graph_create(rondo_device *device, rondo_graph **out_graph);

/* Adds a reference to `graph`, and returns it. */
RONDO_API rondo_graph *rondo_graph_retain(rondo_graph *graph);

/* Drops a reference. Releasing the last handle ends the recording, and the graph's builders refuse
 * commands from then on. Executables keep working. Node handles still identify nodes in updates,
 * but messages name those nodes by number. */
RONDO_API void rondo_graph_release(rondo_graph *graph);

/* Names the graph in messages. The label is copied, and NULL removes it. */
RONDO_API rondo_status rondo_graph_set_label(rondo_graph *graph, const char *label);

/* Messages name a graph that has no label by its id. Ids increase from 1; NULL has 0. */
RONDO_API uint64_t rondo_graph_id(const rondo_graph *graph);

/* Attaches the caller's data to a graph, for a library that is built on Rondo and must find its own
 * state from a queue or a node. Releasing the graph's last handle calls `destroy(data)`, unless
 * `destroy` is NULL. Refused if `data` is NULL, or if the graph has data already. */
RONDO_API rondo_status rondo_graph_set_data(rondo_graph *graph, void *data,
                                            void (*destroy)(void *data));

/* The attached data, or NULL. */
RONDO_API void *rondo_graph_data(rondo_graph *graph);

/* Makes `queue` record into `graph`. Refused if the queue is already recording, or belongs to
 * another device. A queue that has recorded into this graph before continues where it left off. */
RONDO_API rondo_status rondo_graph_begin_recording(rondo_graph *graph, rondo_queue *queue);

/* Ends the recording atomically: every queue that records into `graph`, except its builders,
 * becomes live again. Does nothing if no queue is recording. */
RONDO_API rondo_status rondo_graph_end_recording(rondo_graph *graph);

/* Makes one queue live again. The recording ends if no other queue is in it. Does nothing if the
 * queue is live. Refused if it records into another graph, or is a builder. */
RONDO_API rondo_status rondo_graph_end_queue_recording(rondo_graph *graph, rondo_queue *queue);

/* Whether any queue records into `graph`. Builders do not count. */
RONDO_API bool rondo_graph_is_recording(rondo_graph *graph);

/* Gives a handle of the graph that a command would go into, if it were submitted to `queue` now
 * with `options`: the graph that the queue records into, or else the graph of a node that is listed
 * or is the external event. Gives NULL and RONDO_OK if the command would be live, or if that graph
 * has been released. */
RONDO_API rondo_status rondo_queue_graph(rondo_queue *queue, const rondo_options *options,
                                         rondo_graph **out_graph);

/* Gives a handle of the graph that has `event` as a node. Gives NULL and RONDO_OK for a live event.
 * Refused if the graph has been released. */
RONDO_API rondo_status rondo_event_graph(rondo_event *event, rondo_graph **out_graph);

/* Explicit building: gives an out-of-order queue that always records into `graph`. All of a graph's
 * builders act as one queue. */
RONDO_API rondo_status rondo_graph_builder(rondo_graph *graph, rondo_queue **out_queue);

/* Makes `to` follow `from`, whichever is older. A repeated edge does nothing. Refused for an edge
 * to itself or to a foreign node, and for one that would close a cycle, whose nodes are named. */
RONDO_API rondo_status rondo_graph_add_edge(rondo_graph *graph, rondo_event *from, rondo_event *to);

/* The next two calls change a node of the graph. Executables that were finalized earlier keep the
 * old node, until they are updated. */

/* Replaces a kernel node's range and arguments, which are checked as for rondo_launch. If `args` is
 * NULL, the node keeps its own. */
RONDO_API rondo_status rondo_graph_set_launch(rondo_graph *graph, rondo_event *node,
                                              rondo_range range, const rondo_args *args);

/* Gives `node` the command of `source`, with its label, regions and cleanup callback, and leaves
 * the edges alone. `source` is a node of any graph of the same device, so a command that is
 * recorded into a spare graph can replace any part of a node. The callback still runs once, when
 * its last user is gone. Refused unless each is a kernel, copy, fill, native command or host task,
 * and if the source's graph has been released. */
RONDO_API rondo_status rondo_graph_set_command(rondo_graph *graph, rondo_event *node,
                                               rondo_event *source);

/* Creates an executable from a snapshot of the graph, so the graph may grow and be finalized again.
 * `flags` must be 0. */
RONDO_API rondo_status rondo_graph_finalize(rondo_graph *graph, uint32_t flags,
                                            rondo_exec **out_exec);

/* Queries. A node always has the same handle, and the caller must release each handle that a query
 * gives. */

/* The command that a node was recorded from. */
typedef enum rondo_node_kind {
    RONDO_NODE_KERNEL,
    RONDO_NODE_COPY,
    RONDO_NODE_FILL,
    RONDO_NODE_NATIVE,
    RONDO_NODE_HOST_TASK,
    RONDO_NODE_BARRIER,
    RONDO_NODE_PARTIAL_BARRIER,
    RONDO_NODE_SUBGRAPH,
    RONDO_NODE_MARK,
    RONDO_NODE_WAIT_MARKER,
    RONDO_NODE_EXTERNAL_MARK,
    RONDO_NODE_EXTERNAL_WAIT,
    RONDO_NODE_MALLOC,
    RONDO_NODE_FREE,
    RONDO_NODE_WHILE,
    RONDO_NODE_IF,
} rondo_node_kind;

/* The number of nodes. Each recorded command is one node, including a barrier or a whole
 * subgraph. */
RONDO_API size_t rondo_graph_node_count(rondo_graph *graph);

/* Gives the node at `index`. Nodes are numbered from 0 in the order of recording. Messages use that
 * number too. */
RONDO_API rondo_status rondo_graph_node(rondo_graph *graph, size_t index, rondo_event **out_node);

/* Gives the kind of a node of `graph`. */
RONDO_API rondo_status rondo_graph_node_kind(rondo_graph *graph, rondo_event *node,
                                             rondo_node_kind *out_kind);

/* Copies the node's label, which is empty if there is none. A capacity of RONDO_MAX_LABEL_BYTES + 1
 * always suffices; one that is too small gives RONDO_ERR_LIMIT. */
RONDO_API rondo_status rondo_graph_node_label(rondo_graph *graph, rondo_event *node,
                                              char *out_label, size_t capacity);

/* Copies a kernel node's argument struct. A capacity of RONDO_MAX_ARGS_BYTES always suffices; one
 * that is too small gives RONDO_ERR_LIMIT. */
RONDO_API rondo_status rondo_graph_node_args(rondo_graph *graph, rondo_event *node,
                                             rondo_args *out_args, size_t capacity);

/* List a node's direct predecessors, its direct successors, or the nodes that have no predecessor.
 * Each call gives the total count, and as many of the nodes as `capacity` allows, in the order of
 * recording. `out_nodes` may be NULL if `capacity` is 0. */
RONDO_API rondo_status rondo_graph_predecessors(rondo_graph *graph, rondo_event *node,
                                                rondo_event **out_nodes, size_t capacity,
                                                size_t *out_count);
RONDO_API rondo_status rondo_graph_successors(rondo_graph *graph, rondo_event *node,
                                              rondo_event **out_nodes, size_t capacity,
                                              size_t *out_count);
RONDO_API rondo_status rondo_graph_roots(rondo_graph *graph, rondo_event **out_nodes,
                                         size_t capacity, size_t *out_count);

#endif

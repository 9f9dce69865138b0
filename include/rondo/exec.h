/* Executables: finalized graphs, to launch and to update.
 *
 * An update applies wholly or not at all. It never waits for the device, and launches that were
 * already submitted keep the old values. */
#ifndef RONDO_EXEC_H
#define RONDO_EXEC_H

#include <rondo/command.h>
#include <rondo/launch.h>

/* Adds a reference to `exec`, and returns it. */
RONDO_API rondo_exec *rondo_exec_retain(rondo_exec *exec);

/* Drops a reference. Launches that were already submitted still run. */
RONDO_API void rondo_exec_release(rondo_exec *exec);

/* Runs `exec` as one command, whose independent nodes overlap even on an in-order queue. Launches
 * of one executable run one at a time, in the order of submission, on whichever queues; that
 * ordering does not itself propagate a failure. A failed node skips the nodes that follow it, and
 * gives the launch its error.
 *
 * On a recording queue it adds a subgraph: a snapshot of `exec` as it is now, which is not ordered
 * against the launches of `exec` itself, nor against other such subgraphs. Two subgraphs that share
 * queue-ordered blocks do get an ordinary edge between them. Refused if the queue and the
 * executable belong to different devices. */
RONDO_API rondo_status rondo_exec_launch(rondo_queue *queue, rondo_exec *exec,
                                         const rondo_options *options, rondo_event **out_event);

/* Record a conditional node: a subgraph that runs for as long as `*condition` is not 0, or once if
 * it is not 0. The condition is read when the node's predecessors are complete, and by a while node
 * again after each run of the body. A failure in the body ends the loop, and fails the node.
 *
 * `condition` may lie in any memory that a copy could read. Where this header speaks of a subgraph,
 * it means these nodes too. Refused on a live queue, for a condition that is not aligned, and for a
 * body that has an external mark or wait. */
RONDO_API rondo_status rondo_while(rondo_queue *queue, const uint32_t *condition, rondo_exec *body,
                                   const rondo_options *options, rondo_event **out_event);
RONDO_API rondo_status rondo_if(rondo_queue *queue, const uint32_t *condition, rondo_exec *body,
                                const rondo_options *options, rondo_event **out_event);

/* Makes `exec` act as if it had been finalized from `graph` now, with every node enabled.
 *
 * Nodes pair by queue and position in that queue, never by content. A queue pairs with itself, a
 * builder with a builder, and the others in the order in which they joined. Paired nodes must have
 * the same kind, kernel and set of predecessors, and so must the nodes of paired subgraphs;
 * otherwise RONDO_ERR_MISMATCH names the first difference. Everything else may differ. */
RONDO_API rondo_status rondo_exec_update(rondo_exec *exec, rondo_graph *graph);

/* Like rondo_exec_update, but nodes pair by their number, whichever queues recorded them. Use it if
 * queues swap roles between recordings. The order in which threads record then matters. */
RONDO_API rondo_status rondo_exec_update_in_order(rondo_exec *exec, rondo_graph *graph);

/* Gives the listed nodes of `exec` the commands that they have in their graph now; see
 * rondo_graph_set_command. Each node stays enabled or disabled. Refused for a subgraph, mark, wait,
 * malloc or free, for a node whose kind has changed, and if the graph has been released. */
RONDO_API rondo_status rondo_exec_update_nodes(rondo_exec *exec, rondo_event *const *nodes,
                                               size_t count);

/* The bytes of all the queue-ordered blocks that the executable's nodes allocate. A block that
 * several nodes reuse counts once. */
RONDO_API rondo_status rondo_exec_memory_bytes(rondo_exec *exec, size_t *out_bytes);

/* The calls below update a single node. `node` is always an event of the graph that was finalized,
 * whatever updates have happened since. A node of another kind is refused. The values are checked
 * as for the command itself. The node keeps its label, its cleanup callback and whether it is
 * enabled. */

/* Replace a node's arguments; its range; its kernel, range and arguments together; its copy; or its
 * fill. */
RONDO_API rondo_status rondo_exec_set_args(rondo_exec *exec, rondo_event *node,
                                           const rondo_args *args);
RONDO_API rondo_status rondo_exec_set_range(rondo_exec *exec, rondo_event *node, rondo_range range);
RONDO_API rondo_status rondo_exec_set_kernel(rondo_exec *exec, rondo_event *node,
                                             const rondo_kernel *kernel, rondo_range range,
                                             const rondo_args *args);
RONDO_API rondo_status rondo_exec_set_copy(rondo_exec *exec, rondo_event *node, void *to,
                                           const void *from, size_t bytes);
RONDO_API rondo_status rondo_exec_set_copy_3d(rondo_exec *exec, rondo_event *node, void *to,
                                              rondo_pitch to_pitch, const void *from,
                                              rondo_pitch from_pitch, rondo_extent extent);
RONDO_API rondo_status rondo_exec_set_fill(rondo_exec *exec, rondo_event *node, void *to,
                                           const void *pattern, size_t pattern_bytes, size_t count);

/* Replaces a host task node's function and data. `cleanup`, unless NULL, replaces the node's
 * cleanup callback, and is given `data`. */
RONDO_API rondo_status rondo_exec_set_host_task(rondo_exec *exec, rondo_event *node,
                                                int (*task)(void *data), void *data,
                                                void (*cleanup)(void *data));

/* Replaces the marker of an external mark or wait. */
RONDO_API rondo_status rondo_exec_set_marker(rondo_exec *exec, rondo_event *node,
                                             rondo_marker *marker);

/* Replaces a subgraph node's contents with a snapshot of `child`, which must pair with the old
 * subgraph as in rondo_exec_update. Refused if `child` brings queue-ordered blocks that another
 * part of `exec` uses. */
RONDO_API rondo_status rondo_exec_set_subgraph(rondo_exec *exec, rondo_event *node,
                                               rondo_exec *child);

/* Replaces the address of a while or if node's condition. */
RONDO_API rondo_status rondo_exec_set_condition(rondo_exec *exec, rondo_event *node,
                                                const uint32_t *condition);

/* Enables or disables a node of any kind. A disabled node does no work, but still orders its
 * successors after its predecessors. */
RONDO_API rondo_status rondo_exec_set_enabled(rondo_exec *exec, rondo_event *node, bool enabled);

/* A dynamic parameter sets one value in the arguments of many kernel nodes:
 *
 *     rondo_dynamic_create(graph, sizeof(float), &time);
 *     rondo_dynamic_bind(time, node, "t");
 *     rondo_exec_set_dynamic(exec, time, &(float){0.5f}, sizeof(float)); */
typedef struct rondo_dynamic rondo_dynamic;

/* Creates a dynamic parameter of `bytes` bytes for the nodes of `graph`. Refused if `bytes` is 0 or
 * above RONDO_MAX_ARGS_BYTES. */
RONDO_API rondo_status rondo_dynamic_create(rondo_graph *graph, size_t bytes,
                                            rondo_dynamic **out_dynamic);

/* Add and drop a reference to a dynamic parameter. */
RONDO_API rondo_dynamic *rondo_dynamic_retain(rondo_dynamic *dynamic);
RONDO_API void rondo_dynamic_release(rondo_dynamic *dynamic);

/* Binds `dynamic` to the parameter called `name` of a kernel node of its graph, before or after
 * finalizing. Refused if the kernel has no such parameter of that size, or the graph has been
 * released. */
RONDO_API rondo_status rondo_dynamic_bind(rondo_dynamic *dynamic, rondo_event *node,
                                          const char *name);

/* Like rondo_dynamic_bind, for each kernel node recorded so far that has a parameter called `name`,
 * but none inside a subgraph. Refused if there is no such node, or if any such parameter has
 * another size. */
RONDO_API rondo_status rondo_dynamic_bind_all(rondo_dynamic *dynamic, const char *name);

/* Sets each bound parameter of the nodes that `exec` has. Refused if `bytes` is not the parameter's
 * size, if `exec` was finalized from another graph, or if a node now has a kernel without that
 * parameter. */
RONDO_API rondo_status rondo_exec_set_dynamic(rondo_exec *exec, rondo_dynamic *dynamic,
                                              const void *value, size_t bytes);

#endif

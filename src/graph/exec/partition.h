/* Partitioning an executable for a device with streams. The parts are a few segments of device
 * work, each of which can become one native graph, and the host steps between them.
 *
 * A host step is one that needs the host, such as a host task. Two other steps share a segment if
 * they have the same host steps as ancestors and the same host steps as descendants. So nothing
 * waits for a host task that it does not depend on, no host task waits for more than its own
 * ancestors, and the graph of parts is acyclic.
 *
 * A conditional node lies in one segment with its condition and its whole body, if the driver takes
 * that. Otherwise the node and its condition are host steps, with the body's parts between them. */
#ifndef RONDO_GRAPH_EXEC_PARTITION_H
#define RONDO_GRAPH_EXEC_PARTITION_H

#include "core/upcalls/segment.h"
#include "graph/exec/snapshot.h"

/* An executable that exceeds these limits has no partition, and is replayed step by step. */
enum { RONDO__MAX_PARTITION_STEPS = 1 << 15, RONDO__MAX_PARTITION_HOST_STEPS = 64 };

/* Parts are numbered with the segments first, and then the host steps in the order of their
 * indices. */
typedef struct rondo__partition {
    uint32_t segment_count, host_step_count;
    rondo__segment *segments;
    uint32_t host_steps[RONDO__MAX_PARTITION_HOST_STEPS]; /* steps */
    uint32_t *part_of;                                    /* for each step */
    rondo__topology *parts; /* the order among them, to replay; a reference */

    uint32_t *steps, *pred_start, *preds; /* what the segments point into */
    bool *skipped;
} rondo__partition;

/* Gives the topology of a new executable its partition, if it should have one. No lock is held.
 * False when out of memory. */
bool rondo__partition_make(const rondo__snapshot *snapshot);

void rondo__partition_destroy(rondo__partition *partition, rondo_device *device,
                              rondo__garbage *garbage);

/* Returns NULL if the snapshot has no partition, or if an update has turned a step of a segment
 * into a host step. */
const rondo__partition *rondo__partition_for(const rondo__snapshot *snapshot);

#endif

/* Upcalls into src/graph for segments. A segment is a set of an executable's steps with no host
 * step between them, which a device with streams can take as a whole. graph/exec/partition.c finds
 * segments, and defines these functions.
 *
 * A segment's launches reach the back end one at a time and in order, like those of its
 * executable. */
#ifndef RONDO_CORE_UPCALLS_SEGMENT_H
#define RONDO_CORE_UPCALLS_SEGMENT_H

#include "core/command/work.h"
#include "core/event/job.h"

typedef struct rondo__segment {
    /* Never change. A node is a place in `steps`, which has each after its predecessors. */
    uint32_t count;
    bool has_work;
    bool has_conditionals; /* so it cannot run node by node */
    const uint32_t *steps;
    const uint32_t *pred_start; /* for each node and one more: where its own start in `preds` */
    const uint32_t *preds;      /* nodes, without repeats */

    struct rondo__page *const *pages; /* of the launch at hand */

    /* The back end's */
    bool *skipped; /* room for a flag for each node */
    struct rondo__shadow_graph *shadow_graph;
} rondo__segment;

/* What a node does now: device work that is not empty, or else RONDO__BARRIER. A conditional is a
 * run of adjacent nodes: a RONDO__CONDITION, the body, and then a RONDO__WHILE or RONDO__IF. */
rondo__kind rondo__segment_work(const rondo__segment *segment, uint32_t node,
                                const rondo__work **out_work);

/* Never 0. While it stays the same, so does what the node does. */
uint64_t rondo__segment_stamp(const rondo__segment *segment, uint32_t node);

/* The segment that a step or a streamed launch stands for, with its pages set; else NULL. */
rondo__segment *rondo__job_segment(const rondo__job *job);

#endif

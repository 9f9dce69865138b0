/* The structure of a graph or an executable, without what its steps do. */
#ifndef RONDO_GRAPH_OUTLINE_H
#define RONDO_GRAPH_OUTLINE_H

#include "base/array.h"

#define RONDO__NO_STEP UINT32_MAX

/* Queue ids that no queue has. */
#define RONDO__BUILDER_ID UINT64_MAX
#define RONDO__ENTRY_ID (UINT64_MAX - 1) /* of the step before all of a subgraph's steps */

/* The steps that one queue recorded, by which an update pairs them. */
typedef struct rondo__strand {
    uint64_t queue_id;
    uint32_t owner; /* the subgraph step that they lie in, or RONDO__NO_STEP */
    char *label;    /* its own copy of the queue's, or NULL */
} rondo__strand;

/* Starts as zero. */
typedef struct rondo__outline {
    rondo__indices strand_of; /* for each step */
    rondo__indices pred_end;  /* for each step, where its predecessors end in `preds` */
    rondo__indices preds;     /* without repeats */

    /* Those of one owner stand together, in the order of joining, and after the owner's own. */
    RONDO_ARRAY(rondo__strand) strands;
} rondo__outline;

typedef struct rondo__steps {
    const uint32_t *first, *end;
} rondo__steps;

static inline uint32_t rondo__outline_size(const rondo__outline *outline)
{
    return outline->strand_of.count;
}

static inline rondo__steps rondo__outline_preds(const rondo__outline *outline, uint32_t step)
{
    const uint32_t *ends = outline->pred_end.items;
    return (rondo__steps){outline->preds.items + (step ? ends[step - 1] : 0),
                          outline->preds.items + ends[step]};
}

/* Makes room for this many more. False when out of memory. */
static inline bool rondo__outline_reserve(rondo__outline *outline, size_t steps, size_t preds)
{
    /* One spare predecessor, so that the array is never NULL. */
    return RONDO_ARRAY_RESERVE(&outline->strand_of, steps) &&
           RONDO_ARRAY_RESERVE(&outline->pred_end, steps) &&
           RONDO_ARRAY_RESERVE(&outline->preds, preds + 1);
}

/* Adds a step, whose predecessors are those pushed on `preds` since the last one. */
static inline void rondo__outline_close_step(rondo__outline *outline, uint32_t strand)
{
    RONDO_ARRAY_PUSH(&outline->strand_of, strand);
    RONDO_ARRAY_PUSH(&outline->pred_end, outline->preds.count);
}

/* Both copy the label. With no memory for that, messages use the queue's id. */
void rondo__strand_set_label(rondo__strand *strand, const char *label);
void rondo__outline_add_strand(rondo__outline *outline,
                               rondo__strand strand); /* where there is room */

void rondo__outline_free(rondo__outline *outline);

#endif

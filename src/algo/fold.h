/* The passes of reductions and scans, which other algorithms use too. */
#ifndef RONDO_ALGO_FOLD_H
#define RONDO_ALGO_FOLD_H

#include "algo/operators.h"

/* Arguments for a kernel with RONDO__SPAN_PARAMS. `initial` may be NULL. */
typedef struct rondo__fold {
    rondo__kernel_set kernels;
    void *to;
    const void *from, *carries, *initial;
    size_t count;
    uint32_t mode;
    const rondo_args *users_args;
    void *further[2]; /* the pointers that follow those parameters, in the library's own kernels */
    uint32_t further_count;
} rondo__fold;

rondo__spans rondo__fold_spans(const rondo__pass_builder *builder, const rondo__fold *fold);

void rondo__fold_launch(rondo__pass_builder *builder, size_t count, const rondo_kernel *kernel,
                        rondo__spans spans, const rondo__fold *fold);

/* Launches one work-group over all `fold->count` elements, unless there are none. */
void rondo__fold_launch_alone(rondo__pass_builder *builder, const rondo_kernel *kernel,
                              const rondo__fold *fold);

/* Replaces each count by the sum of those before it, in one work-group or in many. */
void rondo__scan_few_counts(rondo__pass_builder *builder, uint64_t *counts, size_t count);
void rondo__scan_counts(rondo__pass_builder *builder, uint64_t *counts, size_t count);

#endif

/* The passes of stream compaction, which other algorithms use too. */
#ifndef RONDO_ALGO_SELECT_H
#define RONDO_ALGO_SELECT_H

#include "algo/pass_builder.h"

/* Copies the elements whose flag byte is 1, in order, and counts them in `*kept`. */
void rondo__copy_flagged(rondo__pass_builder *builder, void *to, uint64_t *kept, const void *from,
                         size_t count, rondo__element element, const uint8_t *flags);

#endif

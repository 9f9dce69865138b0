/* The wavefront of problems.h on Rondo, live or recorded. */
#ifndef BENCH_GRID_H
#define BENCH_GRID_H

#include <rondo/rondo.h>

/* Gives a grid at its start, for free_memory. */
uint32_t *grid_create(rondo_queue *queue);
void grid_verify(rondo_queue *queue, const uint32_t *grid, int passes);

/* Submits a kernel for each cell to an out-of-order queue, ordered by events. */
void grid_submit(rondo_queue *queue, uint32_t *grid);

#endif

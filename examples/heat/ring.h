/* The ranks, in a ring. ring_mpi.c has MPI's, and ring_alone.c makes a ring of one without it. */
#ifndef HEAT_RING_H
#define HEAT_RING_H

#include <stdint.h>

typedef struct ring {
    uint32_t rank, size;
} ring;

ring join_ring(void);
void leave_ring(void);

/* Returns once every rank has called it. */
void meet_ranks(void);

/* Each has two rows: one for the rank above, or from it, and one for the rank below. Any thread may
 * call this, but one at a time. Gives 0, or MPI's error. */
int exchange_rows(const float *sent, float *received, uint32_t width);

#endif

/* The sizes, inputs and checks that Rondo and its peers share. A check ends the process if the
 * result is wrong.
 *
 * A task is as near to empty as lets it prove that it ran. Tasks that should follow one another add
 * 1 to a plain counter, so one that is lost or overlaps another leaves the count short. */
#ifndef BENCH_PROBLEMS_H
#define BENCH_PROBLEMS_H

#include "sizes.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void check_count(uint64_t count, uint64_t expected);

/* Which of the TURN_KERNELS a chain launches in each turn. The shuffled order never repeats, not
 * even from one run to the next. */
typedef int kernel_order(uint64_t turn);

static inline int first_kernel(uint64_t turn)
{
    (void)turn;
    return 0;
}

int kernels_in_rotation(uint64_t turn);
int kernels_at_random(uint64_t turn);

/* The updates of a chain, after its first launch: every `stride`th node changes counters in each
 * round. The other two give what the counters hold at the end. */
static inline int chain_node_moves(int round, int node, int stride)
{
    return round % 2 == 0 && node % stride == 0;
}

static inline uint64_t chain_nodes_moved(int stride)
{
    return (uint64_t)(GRAPH_CHAIN_UPDATES / 2) * (uint64_t)(GRAPH_CHAIN_NODES / stride);
}

static inline uint64_t chain_nodes_kept(int stride)
{
    return (uint64_t)(GRAPH_CHAIN_UPDATES + 1) * GRAPH_CHAIN_NODES - chain_nodes_moved(stride);
}

/* The wavefront: each cell adds the cells above it and to its left to itself. */
void grid_start(uint32_t *grid);
void grid_check(const uint32_t *grid, int passes);

static inline uint32_t *grid_cell(uint32_t *grid, size_t row, size_t column)
{
    return &grid[(row + 1) * GRID_STRIDE + column + 1];
}

static inline void grid_step(uint32_t *cell)
{
    GRID_STEP(cell);
}

/* The triad: a = b + TRIAD_SCALE * c. Each side fills the inputs with its own threads, which places
 * the pages near them, and makes one pass before it starts the clock. */
float *triad_array(void); /* in ordinary memory; free it */
void triad_check(const float *a);
double triad_gb_per_second(double elapsed_ns);

#ifdef __cplusplus
}
#endif

#endif

/* The sizes, inputs and checks that Rondo and its peers share. A check ends the process if the
 * result is wrong.
 *
 * A task is as near to empty as lets it prove that it ran. Tasks that should follow one another add
 * 1 to a plain counter, so one that is lost or overlaps another leaves the count short. */
#ifndef BENCH_PROBLEMS_H
#define BENCH_PROBLEMS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CHAIN_TASKS = 100000,
    ROUNDTRIPS = 20000,
    BARRIER_ROUNDS = 25000,
    BARRIERS_PER_ROUND = 4,

    GRAPH_CHAIN_NODES = 1000,
    GRAPH_CHAIN_REPLAYS = 100,
    GRAPH_GRID_REPLAYS = 10,

    GRID_SIDE = 128,
    GRID_CELLS = GRID_SIDE * GRID_SIDE,
    GRID_STRIDE = GRID_SIDE + 1, /* a border lies above and to the left */
    GRID_WORDS = GRID_STRIDE * GRID_STRIDE,

    TRIAD_FLOATS = 32 << 20,
    TRIAD_PASSES = 4,
    TRIAD_SCALE = 3,
};

void check_count(uint64_t count, uint64_t expected);

/* The wavefront: each cell adds the cells above it and to its left to itself. */
void grid_start(uint32_t *grid);
void grid_check(const uint32_t *grid, int passes);

static inline uint32_t *grid_cell(uint32_t *grid, size_t row, size_t column)
{
    return &grid[(row + 1) * GRID_STRIDE + column + 1];
}

static inline void grid_step(uint32_t *cell)
{
    *cell += cell[-1] + cell[-GRID_STRIDE];
}

/* The triad: a = b + TRIAD_SCALE * c. Each side fills the inputs with its own threads, which places
 * the pages near them, and makes one pass before it starts the clock. */
#define TRIAD_B(i) ((float)((i) % 1024))
#define TRIAD_C(i) ((float)((i) % 7))

float *triad_array(void); /* for the peers; free it */
void triad_check(const float *a);
double triad_gb_per_second(double elapsed_ns);

#ifdef __cplusplus
}
#endif

#endif

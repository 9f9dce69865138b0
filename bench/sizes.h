/* The sizes and formulas of problems.h, apart, so that kernels for a GPU can include them. */
#ifndef BENCH_SIZES_H
#define BENCH_SIZES_H

/* bench/compare also builds Rondo's side with 10. */
#ifndef SCALE
#define SCALE 1
#endif

enum {
    CHAIN_TASKS = 100000 * SCALE,
    ROUNDTRIPS = 20000 * SCALE,
    BARRIER_ROUNDS = 25000 * SCALE,
    BARRIERS_PER_ROUND = 4,
    TURN_KERNELS = 16,
    SUBMITTERS = 8,
    SUBMITTER_TASKS = 25000,
    CROSSINGS = 20000,
    HOST_TASK_PAIRS = 2000,

    GRAPH_CHAIN_NODES = 1000 * SCALE,
    GRAPH_CHAIN_REPLAYS = 100,
    GRAPH_CHAIN_UPDATES = 10,
    GRAPH_GRID_REPLAYS = 10,
    GRAPH_LOOP_TURNS = 20000,

    GRID_SIDE = SCALE == 10 ? 405 : 128,
    GRID_CELLS = GRID_SIDE * GRID_SIDE,
    GRID_STRIDE = GRID_SIDE + 1, /* a border lies above and to the left */
    GRID_WORDS = GRID_STRIDE * GRID_STRIDE,

    TRIAD_FLOATS = 32 << 20,
    TRIAD_PASSES = 4,
    TRIAD_SCALE = 3,
    GPU_MATRIX_SIDE = 4096,
};

#define EACH_TURN_KERNEL(X)                                                                        \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define GRID_STEP(cell) (*(cell) += (cell)[-1] + (cell)[-GRID_STRIDE])
#define TRIAD_B(i) ((float)((i) % 1024))
#define TRIAD_C(i) ((float)((i) % 7))

#endif

#include "problems.h"

#include "harness.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void check_count(uint64_t count, uint64_t expected)
{
    if (count != expected) {
        bench_exit(BENCH_EXIT_FAILED, "%" PRIu64 " of %" PRIu64 " tasks ran", count, expected);
    }
}

int kernels_in_rotation(uint64_t turn)
{
    return (int)(turn % TURN_KERNELS);
}

int kernels_at_random(uint64_t turn)
{
    static uint64_t state;
    state = state * UINT64_C(6364136223846793005) + (turn | 1);
    return (int)((state >> 40) % TURN_KERNELS);
}

void grid_start(uint32_t *grid)
{
    for (size_t i = 0; i < GRID_WORDS; i++) {
        grid[i] = (uint32_t)i + 1;
    }
}

void grid_check(const uint32_t *grid, int passes)
{
    uint32_t expected[GRID_WORDS];
    grid_start(expected);
    for (int pass = 0; pass < passes; pass++) {
        for (size_t i = 0; i < GRID_CELLS; i++) {
            grid_step(grid_cell(expected, i / GRID_SIDE, i % GRID_SIDE));
        }
    }
    if (memcmp(grid, expected, sizeof expected) != 0) {
        bench_exit(BENCH_EXIT_FAILED, "the grid differs from a plain loop's");
    }
}

float *triad_array(void)
{
    float *array = aligned_alloc(64, TRIAD_FLOATS * sizeof(float));
    if (!array) {
        bench_exit(BENCH_EXIT_USAGE, "no memory for the triad");
    }
    return array;
}

void triad_check(const float *a)
{
    for (size_t i = 0; i < TRIAD_FLOATS; i++) {
        if (a[i] != TRIAD_B(i) + TRIAD_SCALE * TRIAD_C(i)) {
            bench_exit(BENCH_EXIT_FAILED, "the triad is wrong at element %zu", i);
        }
    }
}

double triad_gb_per_second(double elapsed_ns)
{
    return 3.0 * sizeof(float) * TRIAD_FLOATS * TRIAD_PASSES / elapsed_ns;
}

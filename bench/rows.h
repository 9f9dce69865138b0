/* The input and the check of the workload rms_norm, which Rondo and its peer share. It scales each
 * row to a root mean square of 1, and applies a gain to each column. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "harness.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { ROWS = 4096, ROW_FLOATS = 4096, ROWS_FLOATS = ROWS * ROW_FLOATS, ROWS_PASSES = 4 };

#define ROWS_EPSILON 1e-5F

/* In ordinary memory; free it. Its first row also serves as the gains. */
static inline float *rows_input(void)
{
    float *x = aligned_alloc(64, ROWS_FLOATS * sizeof *x);
    if (!x) {
        bench_exit(BENCH_EXIT_USAGE, "no memory for the rows");
    }
    for (uint32_t i = 0; i < ROWS_FLOATS; i++) {
        x[i] = (float)(i % 61 + i / ROW_FLOATS % 64) - 30;
    }
    return x;
}

static inline void rows_check(const float *x, const float *y)
{
    for (size_t first = 0; first < ROWS_FLOATS; first += ROW_FLOATS) {
        uint64_t squares = 0;
        for (size_t i = first; i < first + ROW_FLOATS; i++) {
            squares += (uint32_t)(x[i] * x[i]);
        }
        const float scale = 1 / sqrtf((float)squares / ROW_FLOATS + ROWS_EPSILON);
        for (size_t i = 0; i < ROW_FLOATS; i++) {
            if (!(fabsf(y[first + i] - x[first + i] * scale * x[i]) < 1e-3F)) {
                bench_exit(BENCH_EXIT_FAILED, "the norm is wrong at element %zu", first + i);
            }
        }
    }
}

#endif

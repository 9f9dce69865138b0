/* The kernel of rms_norm.c, which has a work-group for each row. */
#ifndef BENCH_RMS_NORM_KERNEL_H
#define BENCH_RMS_NORM_KERNEL_H

#include <rondo/kernel.h>

enum { NORM_GROUP = 256 };

RONDO_SIZED_KERNEL((NORM_GROUP), normalise_rows, RONDO_VALUE(uint32_t, width),
                   RONDO_VALUE(float, epsilon), RONDO_IN(float, gain), RONDO_IN(float, x),
                   RONDO_OUT(float, y))
{
    RONDO_SUB_GROUPS(32);
    RONDO_PRIVATE(float, squares);
    const size_t first = RONDO_GROUP_ID(0) * width;
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_MINE(squares) = 0;
    }
    RONDO_FOR_EACH_INDEX(i, width) {
        RONDO_MINE(squares) += x[first + i] * x[first + i];
    }
    const float mean = RONDO_GROUP_REDUCE(ADD, RONDO_MINE(squares)) / (float)width;
    const float scale = 1 / sqrtf(mean + epsilon);
    RONDO_FOR_EACH_INDEX(i, width) {
        y[first + i] = x[first + i] * scale * gain[i];
    }
}

#endif

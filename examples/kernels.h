/* Three kernels in Rondo's dialect. This file also compiles as C++, CUDA and OpenCL C. */
#ifndef EXAMPLES_KERNELS_H
#define EXAMPLES_KERNELS_H

#include <rondo/kernel.h>

RONDO_KERNEL(saxpy, RONDO_VALUE(float, a), RONDO_IN(float, x), RONDO_INOUT(float, y))
{
    RONDO_FOR_EACH_ITEM(i) {
        y[i] += a * x[i];
    }
}

enum { TILE = 16 };

/* c = a * b for n x n matrices, over RONDO_RANGE(n, n). TILE must divide n. */
RONDO_SIZED_KERNEL((TILE, TILE), matmul, RONDO_IN(float, a), RONDO_IN(float, b),
                   RONDO_OUT(float, c))
{
    RONDO_LOCAL(float, a_tile[TILE][TILE]);
    RONDO_LOCAL(float, b_tile[TILE][TILE]);
    RONDO_PRIVATE(float, sum);
    const size_t n = RONDO_RANGE_SIZE(0);

    RONDO_FOR_EACH_ITEM(column, row) {
        RONDO_MINE(sum) = 0;
    }
    for (size_t step = 0; step < n; step += TILE) {
        RONDO_FOR_EACH_ITEM(column, row) {
            const size_t x = RONDO_LOCAL_ID(0);
            const size_t y = RONDO_LOCAL_ID(1);
            a_tile[y][x] = a[row * n + step + x];
            b_tile[y][x] = b[(step + y) * n + column];
        }
        RONDO_FOR_EACH_ITEM(column, row) {
            for (size_t k = 0; k < TILE; k++) {
                RONDO_MINE(sum) += a_tile[RONDO_LOCAL_ID(1)][k] * b_tile[k][RONDO_LOCAL_ID(0)];
            }
        }
    }
    RONDO_FOR_EACH_ITEM(column, row) {
        c[row * n + column] = RONDO_MINE(sum);
    }
}

enum { SCAN_GROUP = 256 };

/* Replaces each work-group's values by their running sums, and adds up all values in `total`. */
RONDO_SIZED_KERNEL((SCAN_GROUP), group_scan, RONDO_INOUT(uint32_t, values),
                   RONDO_INOUT(uint32_t, total))
{
    RONDO_LOCAL(uint32_t, sums[SCAN_GROUP]);
    RONDO_PRIVATE(uint32_t, left);

    RONDO_FOR_EACH_ITEM(i) {
        sums[RONDO_LOCAL_INDEX] = values[i];
    }
    for (size_t distance = 1; distance < SCAN_GROUP; distance *= 2) {
        RONDO_FOR_EACH_ITEM(i) {
            const size_t me = RONDO_LOCAL_INDEX;
            RONDO_MINE(left) = me >= distance ? sums[me - distance] : 0;
        }
        RONDO_FOR_EACH_ITEM(i) {
            sums[RONDO_LOCAL_INDEX] += RONDO_MINE(left);
        }
    }
    RONDO_FOR_EACH_ITEM(i) {
        values[i] = sums[RONDO_LOCAL_INDEX];
    }
    RONDO_LEADER {
        RONDO_ATOMIC_ADD(total, sums[SCAN_GROUP - 1]);
    }
}

#endif

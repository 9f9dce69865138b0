/* The workloads' kernels. */
#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#include "sizes.h"

#include <rondo/kernel.h>

RONDO_KERNEL(add_one, RONDO_INOUT(uint64_t, count))
{
    RONDO_LEADER {
        ++*count;
    }
}

/* Kernels that differ in name alone. Each counts only if the count shows that it is its turn. */
#define TURN_KERNEL(n)                                                                             \
    RONDO_KERNEL(turn_##n, RONDO_INOUT(uint64_t, count), RONDO_VALUE(uint64_t, turn))              \
    {                                                                                              \
        RONDO_LEADER {                                                                             \
            *count += *count == turn;                                                              \
        }                                                                                          \
    }
EACH_TURN_KERNEL(TURN_KERNEL)

RONDO_KERNEL(count_down, RONDO_INOUT(uint32_t, left))
{
    RONDO_LEADER {
        --*left;
    }
}

RONDO_KERNEL(nothing)
{
}

RONDO_KERNEL(step_cell, RONDO_INOUT(uint32_t, cell))
{
    RONDO_LEADER {
        GRID_STEP(cell);
    }
}

RONDO_KERNEL(fill_inputs, RONDO_OUT(float, b), RONDO_OUT(float, c))
{
    RONDO_FOR_EACH_ITEM(i) {
        b[i] = TRIAD_B(i);
        c[i] = TRIAD_C(i);
    }
}

RONDO_KERNEL(scale_add, RONDO_OUT(float, a), RONDO_IN(float, b), RONDO_IN(float, c))
{
    RONDO_FOR_EACH_ITEM(i) {
        a[i] = b[i] + TRIAD_SCALE * c[i];
    }
}

#endif

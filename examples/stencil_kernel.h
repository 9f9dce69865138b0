/* The kernel of stencil.c. A GPU needs kernels in a header of their own. */
#ifndef STENCIL_KERNEL_H
#define STENCIL_KERNEL_H

#include <rondo/kernel.h>

enum { WIDTH = 258, HEIGHT = 130, CELLS = WIDTH * HEIGHT, STEPS = 101 };

/* Each cell of a band becomes the mean of its neighbours. */
RONDO_KERNEL(spread, RONDO_IN(int, from), RONDO_OUT(int, to), RONDO_VALUE(int, first_row))
{
    RONDO_FOR_EACH_ITEM(x, y) {
        const size_t i = ((size_t)first_row + y) * WIDTH + 1 + x;
        to[i] = (from[i - 1] + from[i + 1] + from[i - WIDTH] + from[i + WIDTH]) / 4;
    }
}

#endif

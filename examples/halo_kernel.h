/* The kernel of halo.c. */
#ifndef HALO_KERNEL_H
#define HALO_KERNEL_H

#include <rondo/kernel.h>

enum { WIDTH = 256 };

/* Each cell becomes the mean of itself and those above and below. Row 0 is left to the caller. */
RONDO_KERNEL(smooth, RONDO_IN(int, from), RONDO_OUT(int, to))
{
    RONDO_FOR_EACH_ITEM(item) {
        const size_t i = WIDTH + item;
        to[i] = (from[i - WIDTH] + from[i] + from[i + WIDTH]) / 3;
    }
}

#endif

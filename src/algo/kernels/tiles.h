/* The elements that each item takes from a tile, in the library's own tiled kernels. */
#ifndef RONDO_ALGO_KERNELS_TILES_H
#define RONDO_ALGO_KERNELS_TILES_H

#include <rondo/operator.h>

enum {
    SELECT_RUN = 15,
    HISTOGRAM_RUN = 8,
    SORT_RUN = 15, /* so that an item's sixteen counts of four bits fill one register */

    SELECT_TILE = SELECT_RUN * RONDO__GROUP,
    HISTOGRAM_TILE = HISTOGRAM_RUN * RONDO__GROUP,
    SORT_TILE = SORT_RUN * RONDO__GROUP,
};

#endif

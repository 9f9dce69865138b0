/* The elements that each item takes from a tile, in the library's own tiled kernels. */
#ifndef RONDO_ALGO_KERNELS_TILES_H
#define RONDO_ALGO_KERNELS_TILES_H

#include <rondo/operator.h>

enum {
    SELECT_RUN = 15,
    HISTOGRAM_RUN = 8,
    SORT_RUN = 15, /* so that an item's sixteen counts of four bits fill one register */
    COUNTING_RUN = 16,

    /* For Onesweep: as many keys as local memory holds, or with values as the registers do. On an
     * H200, a run of 24 narrow keys is 6% slower. */
    NARROW_SWEEP_RUN = 28,
    PAIRS_SWEEP_RUN = 18,
    WIDE_SWEEP_RUN = 14,

    SELECT_TILE = SELECT_RUN * RONDO__GROUP,
    HISTOGRAM_TILE = HISTOGRAM_RUN * RONDO__GROUP,
    SORT_TILE = SORT_RUN * RONDO__GROUP,
    COUNTING_TILE = COUNTING_RUN * RONDO__GROUP,
};

#endif

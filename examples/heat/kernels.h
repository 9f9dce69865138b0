/* One step of a band of rows. The first and the last column keep their heat. */
#ifndef HEAT_KERNELS_H
#define HEAT_KERNELS_H

#include <rondo/kernel.h>

RONDO_FUNCTION float blend(RONDO_GLOBAL_SPACE const float *cell, float above, float below)
{
    return (cell[-1] + cell[0] + cell[1] + above + below) * 0.2f;
}

/* The rows that need no other rank. Over (width - 2, rows - 2). */
RONDO_KERNEL(spread_inside, RONDO_VALUE(uint32_t, width), RONDO_IN(float, from),
             RONDO_OUT(float, to))
{
    RONDO_FOR_EACH_ITEM(x, y) {
        const size_t i = (y + 1) * width + x + 1;
        to[i] = blend(&from[i], from[i - width], from[i + width]);
    }
}

/* The first and the last row. It reads and writes the messages where MPI has them, in pinned
 * memory, so no copy stands between the two. Over (width - 2, 2). */
RONDO_KERNEL(spread_edges, RONDO_VALUE(uint32_t, width), RONDO_VALUE(uint32_t, rows),
             RONDO_IN(float, from), RONDO_IN(float, received), RONDO_OUT(float, to),
             RONDO_OUT(float, sent))
{
    RONDO_FOR_EACH_ITEM(x, is_last) {
        const size_t i = is_last * (rows - 1) * width + x + 1;
        const size_t in_message = is_last * width + x + 1;
        const float heat = is_last ? blend(&from[i], from[i - width], received[in_message])
                                   : blend(&from[i], received[in_message], from[i + width]);
        to[i] = heat;
        sent[in_message] = heat;
    }
}

#endif

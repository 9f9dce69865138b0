/* An exclusive prefix sum across a work-group. Each item posts its count, the group runs TALLY_UP,
 * and then each item can read the sum of the counts before its own. Unlike
 * RONDO_GROUP_SCAN on OpenCL, it leaves the sort within the 32 KiB that every such device has. */
#ifndef RONDO_ALGO_KERNELS_TALLY_H
#define RONDO_ALGO_KERNELS_TALLY_H

#include "keys.h"

typedef struct tally {
    uint32_t counts[RONDO__PADDED(RONDO__GROUP)];
    uint32_t rows[RONDO__SIDE];
    uint32_t total;
} tally;

RONDO__DEFINE_RUN_SCAN(rondo_sum_u32, uint32_t)

RONDO_FUNCTION void tally_post(RONDO_LOCAL_SPACE tally *sums, uint32_t item, uint32_t count)
{
    sums->counts[RONDO__PADDED(item)] = count;
}

RONDO_FUNCTION uint32_t tally_scan(RONDO_LOCAL_SPACE uint32_t *row)
{
    return rondo__run_scan_rondo_sum_u32(0, 0, row, RONDO__SIDE, true);
}

#define TALLY_UP(sums)                                                                             \
    do {                                                                                           \
        RONDO_FOR_EACH_ITEM(i) {                                                                   \
            if (RONDO__ITEM < RONDO__SIDE) {                                                       \
                (sums)->rows[RONDO__ITEM] =                                                        \
                    tally_scan(&(sums)->counts[RONDO__PADDED(RONDO__ITEM * RONDO__SIDE)]);         \
            }                                                                                      \
        }                                                                                          \
        RONDO_LEADER {                                                                             \
            (sums)->total = tally_scan((sums)->rows);                                              \
        }                                                                                          \
    } while (0)

RONDO_FUNCTION uint32_t tally_before(RONDO_LOCAL_SPACE const tally *sums, uint32_t item)
{
    return sums->rows[item / RONDO__SIDE] + sums->counts[RONDO__PADDED(item)];
}

#endif

/* The last pass of min and max element. A reduction has left each span's extreme value, so one
 * work-group searches those values, and then the winning span. */
#ifndef RONDO_ALGO_KERNELS_EXTREME_H
#define RONDO_ALGO_KERNELS_EXTREME_H

#include "keys.h"

#define NO_INDEX (~(uint64_t)0)

typedef struct candidate {
    uint64_t rank, index;
} candidate;

RONDO_FUNCTION candidate best_key(key_format format, uint64_t flip,
                                  RONDO_GLOBAL_SPACE const uint8_t *keys, size_t i, size_t end)
{
    candidate best = {~(uint64_t)0, NO_INDEX};
    for (; i < end; i += RONDO__GROUP) {
        const uint64_t key = key_at(format, keys, i);
        const uint64_t rank = key_rank(format, key) ^ flip;
        if (!key_is_nan(format, key) && (rank < best.rank || best.index == NO_INDEX)) {
            best.rank = rank;
            best.index = i;
        }
    }
    return best;
}

/* `flip` is all ones for the greatest. With one span, there are no `extremes`. */
RONDO_SIZED_KERNEL((RONDO__GROUP), rondo__locate_extreme, RONDO_VALUE(rondo__spans, spans),
                   RONDO_VALUE(uint64_t, extreme_count), RONDO_VALUE(key_format, format),
                   RONDO_VALUE(uint64_t, flip), RONDO_IN(uint8_t, extremes),
                   RONDO_IN(uint8_t, keys), RONDO_OUT(uint64_t, index))
{
    RONDO_SUB_GROUPS(32);
    RONDO_PRIVATE(candidate, own);
    size_t found = 0;
    for (uint32_t round = extreme_count > 0 ? 0 : 1; round < 2; round++) {
        const size_t begin = round ? rondo__span_begin(spans, found) : 0;
        const size_t end = round ? rondo__span_end(spans, found) : extreme_count;
        RONDO_FOR_EACH_ITEM(i) {
            RONDO_MINE(own) = best_key(format, flip, round ? keys : extremes, begin + i, end);
        }
        const uint64_t rank = RONDO_GROUP_REDUCE(MIN, RONDO_MINE(own).rank);
        const uint64_t best = RONDO_GROUP_REDUCE(
            MIN, RONDO_MINE(own).rank == rank ? RONDO_MINE(own).index : NO_INDEX);
        found = best == NO_INDEX ? 0 : best;
    }
    RONDO_LEADER {
        *index = found;
    }
}

#endif

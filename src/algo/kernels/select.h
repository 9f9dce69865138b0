/* The tiled kernels for stream compaction (copy-if). A predicate leaves a flag byte for each
 * element, and these kernels count the flags and copy the flagged elements. */
#ifndef RONDO_ALGO_KERNELS_SELECT_H
#define RONDO_ALGO_KERNELS_SELECT_H

#include "keys.h"
#include "tiles.h"
#include "units.h"

/* How an element can compare with a value. A comparison is the set of outcomes that it accepts. */
enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 };

RONDO__INLINE bool is_accepted(key_format format, uint64_t key, uint64_t value, uint32_t accepted)
{
    const uint64_t rank = key_rank(format, key);
    const uint64_t pivot = key_rank(format, value);
    const uint32_t order = 1U << ((rank >= pivot) + (rank > pivot));
    const bool unordered = key_is_nan(format, key) || key_is_nan(format, value);
    return (accepted & (unordered ? (uint32_t)IS_UNORDERED : order)) != 0;
}

/* Inlined with a constant width, which leaves no branch between the loads. */
RONDO__INLINE void compare_share(uint32_t is_wide, rondo__spans spans, size_t span, uint32_t item,
                                 RONDO_GLOBAL_SPACE uint8_t *to_,
                                 RONDO_GLOBAL_SPACE const uint8_t *keys, key_format format,
                                 uint64_t value, uint32_t accepted)
{
    format.is_wide = is_wide;
    RONDO__MAP_SHARE(uint8_t, spans, span, item,
                     is_accepted(format, key_at(format, keys, i_), value, accepted));
}

RONDO_SIZED_KERNEL((RONDO__GROUP), rondo__compare, RONDO_VALUE(rondo__spans, spans),
                   RONDO_OUT(uint8_t, flags), RONDO_IN(uint8_t, keys),
                   RONDO_VALUE(key_format, format), RONDO_VALUE(uint64_t, value),
                   RONDO_VALUE(uint32_t, accepted))
{
    RONDO_FOR_EACH_ITEM(i) {
        if (format.is_wide) {
            compare_share(1, spans, RONDO_GROUP_ID(0), RONDO__ITEM, flags, keys, format, value,
                          accepted);
        } else {
            compare_share(0, spans, RONDO_GROUP_ID(0), RONDO__ITEM, flags, keys, format, value,
                          accepted);
        }
    }
}

RONDO_TRANSFORM_REDUCE(rondo_count_flags, uint8_t, rondo_sum_u64, flag)
{
    return flag;
}

/* Elements are copied as `units` pieces of `unit_bytes`. */
typedef struct selection {
    rondo__spans spans;
    uint32_t unit_bytes, units;
} selection;

/* The flags of the item's run, a bit each. */
RONDO__INLINE uint32_t gather_flags(RONDO_GLOBAL_SPACE const uint8_t *flags, uint32_t count,
                                    uint32_t item)
{
    uint32_t bits = 0;
    RONDO__UNROLL
    for (uint32_t k = 0; k < SELECT_RUN; k++) {
        bits |= (item * SELECT_RUN + k < count ? flags[item * SELECT_RUN + k] : 0U) << k;
    }
    return bits;
}

/* `starts` has the number kept before each span, unless there is only one. */
RONDO_SIZED_KERNEL((RONDO__GROUP), rondo__tiled_select, RONDO_VALUE(selection, job),
                   RONDO_IN(uint8_t, flags), RONDO_IN(uint64_t, starts), RONDO_IN(uint8_t, from),
                   RONDO_OUT(uint8_t, to), RONDO_OUT(uint64_t, kept))
{
    RONDO_SUB_GROUPS(32);
    RONDO_LOCAL(uint16_t, places[SELECT_TILE]); /* of the kept elements, in the tile */
    RONDO_PRIVATE(uint32_t, bits);
    RONDO_PRIVATE(uint32_t, rank);
    const size_t span = RONDO_GROUP_ID(0);
    const size_t end = rondo__span_end(job.spans, span);
    uint64_t next = span > 0 ? starts[span] : 0; /* where the tile's first goes */
    size_t at = rondo__span_begin(job.spans, span);
    do { /* one tile of the span at a time */
        const uint32_t count = rondo__tile_count(at, end, SELECT_TILE);
        RONDO_FOR_EACH_ITEM(i) {
            RONDO_MINE(bits) = gather_flags(flags + at, count, RONDO__ITEM);
        }
        const uint32_t total =
            RONDO_GROUP_SCAN(ADD, RONDO_MINE(rank), rondo_count_ones(RONDO_MINE(bits)));
        RONDO_FOR_EACH_ITEM(i) {
            for (uint32_t k = 0; k < SELECT_RUN; k++) {
                if (RONDO_MINE(bits) >> k & 1) {
                    places[RONDO_MINE(rank)++] = (uint16_t)(RONDO__ITEM * SELECT_RUN + k);
                }
            }
        }
        RONDO_FOR_EACH_INDEX(u, (size_t)total * job.units) {
            const uint32_t nth = job.units == 1 ? (uint32_t)u : (uint32_t)u / job.units;
            copy_unit(to, next * job.units + u, from, (at + places[nth] - nth) * job.units + u,
                      job.unit_bytes);
        }
        next += total;
        at += SELECT_TILE;
    } while (at < end);
    RONDO_LEADER {
        if (end == job.spans.count) {
            *kept = next;
        }
    }
}

#endif

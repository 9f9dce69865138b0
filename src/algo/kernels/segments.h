/* The kernels that flag the heads of segments, and that collect the segments' totals. */
#ifndef RONDO_ALGO_KERNELS_SEGMENTS_H
#define RONDO_ALGO_KERNELS_SEGMENTS_H

#include "keys.h"
#include "units.h"

/* The spans include the place past the last key, so `heads + 1` flags the ends of the runs. */
RONDO_SIZED_KERNEL((RONDO__GROUP), rondo__flag_runs, RONDO_VALUE(rondo__spans, spans),
                   RONDO_OUT(uint8_t, heads), RONDO_IN(uint8_t, keys),
                   RONDO_VALUE(key_format, format))
{
    const size_t begin = rondo__span_begin(spans, RONDO_GROUP_ID(0));
    RONDO_FOR_EACH_INDEX(place, rondo__span_end(spans, RONDO_GROUP_ID(0)) - begin) {
        const size_t i = begin + place;
        bool is_head = i == 0 || i + 1 == spans.count;
        if (!is_head) {
            const uint64_t key = key_at(format, keys, i);
            const uint64_t before = key_at(format, keys, i - 1);
            is_head = key_is_nan(format, key) || key_rank(format, key) != key_rank(format, before);
        }
        heads[i] = is_head;
    }
}

typedef struct segment_layout {
    uint64_t count, segments;
    uint32_t offset_bytes, unit_bytes;
} segment_layout;

/* No call has checked the offsets, so each is clamped to the array. */
RONDO_FUNCTION size_t offset_at(segment_layout layout, RONDO_GLOBAL_SPACE const void *offsets,
                                size_t i)
{
    const uint64_t offset = layout.offset_bytes == 8
                                ? ((RONDO_GLOBAL_SPACE const uint64_t *)offsets)[i]
                                : ((RONDO_GLOBAL_SPACE const uint32_t *)offsets)[i];
    return offset < layout.count ? offset : layout.count;
}

/* An item for each offset. Of several that are equal, only the last writes. */
RONDO_KERNEL(rondo__flag_offsets, RONDO_INOUT(uint8_t, heads), RONDO_IN(uint8_t, offsets),
             RONDO_VALUE(segment_layout, layout))
{
    RONDO_FOR_EACH_ITEM(i) {
        const size_t at = layout.segments ? offset_at(layout, offsets, i) : 0;
        if (at > 0 && at < layout.count &&
            (i == layout.segments || at != offset_at(layout, offsets, i + 1))) {
            heads[at] = 1;
        }
        if (i == 0) {
            heads[0] = 1;
        }
    }
}

/* An item for each segment, whose total is the last element of its inclusive scan. */
RONDO_KERNEL(rondo__collect_totals, RONDO_OUT(uint8_t, totals), RONDO_IN(uint8_t, scanned),
             RONDO_IN(uint8_t, empty_total), RONDO_IN(uint8_t, offsets),
             RONDO_VALUE(segment_layout, layout), RONDO_VALUE(uint32_t, units))
{
    RONDO_FOR_EACH_ITEM(i) {
        const size_t end = offset_at(layout, offsets, i + 1);
        const bool is_empty = end <= offset_at(layout, offsets, i);
        for (uint32_t u = 0; u < units; u++) {
            copy_unit(totals, i * units + u, is_empty ? empty_total : scanned,
                      is_empty ? u : (end - 1) * units + u, layout.unit_bytes);
        }
    }
}

#endif

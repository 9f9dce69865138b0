/* The built-in operators on the host: four kernels, which choose a loop for each span. */
#include "algo/host_loops.h"

/* What one work-group is to do. */
typedef struct host_span {
    const operator_loops *loops;
    size_t offset, count; /* in bytes, and in elements */
    size_t slot;          /* the offset of its total, or of its carry */
    size_t element_bytes;
    bool is_sum;
} host_span;

static host_span span_of(rondo__spans spans, size_t index)
{
    const uint32_t family = spans.variant / RONDO__VARIANTS;
    const size_t bytes = family == RONDO__FAMILY_U64 || family == RONDO__FAMILY_F64 ? 8 : 4;
    const size_t begin = rondo__span_begin(spans, index);
    return (host_span){&loops[family][spans.variant % RONDO__VARIANTS],
                       begin * bytes,
                       rondo__span_end(spans, index) - begin,
                       index * bytes,
                       bytes,
                       spans.variant % RONDO__VARIANTS == RONDO__SUM};
}

RONDO_SIZED_KERNEL((1), rondo__host_reduce, RONDO__SPAN_PARAMS(uint8_t, uint64_t))
{
    const host_span span = span_of(spans_, RONDO_GROUP_ID(0));
    span_loop *fold = HAS_WIDE_VECTORS() ? span.loops->wide_fold : span.loops->fold;
    fold(spans_.mode & RONDO__FROM_INITIAL ? &initial_ : NULL, (char *)to_ + span.slot,
         span.count ? from_ + span.offset : NULL, span.count, false);
}

RONDO_SIZED_KERNEL((1), rondo__host_scan, RONDO__SPAN_PARAMS(uint8_t, uint64_t))
{
    const host_span span = span_of(spans_, RONDO__SCANNED_SPAN);
    const void *start = spans_.mode & RONDO__FROM_INITIAL ? &initial_ : NULL;
    span_loop *scan = span.is_sum ? sum_scans[spans_.variant / RONDO__VARIANTS] : span.loops->scan;
    scan(spans_.mode & RONDO__FROM_CARRIES ? (const char *)carries_ + span.slot : start,
         (char *)to_ + span.offset, from_ + span.offset, span.count,
         spans_.mode & RONDO__EXCLUSIVE);
}

RONDO_SIZED_KERNEL((1), rondo__host_combine, RONDO__SPAN_PARAMS(uint8_t, uint64_t))
{
    const host_span span = span_of(spans_, RONDO_GROUP_ID(0));
    span.loops->combine((char *)to_ + span.offset, from_ + span.offset,
                        (const char *)carries_ + span.offset, span.count);
}

RONDO_SIZED_KERNEL((1), rondo__host_segmented_scan, RONDO__SEGMENT_PARAMS(uint8_t, uint64_t))
{
    const size_t index = RONDO__SCANNED_SPAN;
    const host_span span = span_of(spans_, index);
    const uint8_t *heads = heads_ + rondo__span_begin(spans_, index);
    const bool totals_only = spans_.mode & RONDO__TOTALS_ONLY;
    if (totals_only) {
        span_heads_[index] = memchr(heads, 1, span.count) != NULL;
    }
    span.loops->segmented_scan(
        spans_.mode & RONDO__FROM_INITIAL ? &initial_ : NULL,
        RONDO__HAS_CARRY(index) ? (const char *)carries_ + span.slot - span.element_bytes : NULL,
        (char *)to_ + (totals_only ? span.slot : span.offset), from_ + span.offset, heads,
        span.count, spans_.mode);
}

rondo__kernel_set rondo__host_kernels(uint32_t family, uint32_t variant)
{
    return (rondo__kernel_set){&rondo__host_reduce, &rondo__host_scan, &rondo__host_combine,
                               &rondo__host_segmented_scan,
                               .variant = family * RONDO__VARIANTS + variant};
}

/* Histogram kernels, with privatisation: if the bins fit in local memory, a work-group counts in
 * its own table and then adds that table to the global counts. */
#ifndef RONDO_ALGO_KERNELS_BINS_H
#define RONDO_ALGO_KERNELS_BINS_H

#include "keys.h"
#include "tiles.h"

enum { BY_SHIFT, BY_DIVISION, BY_FLOAT, BY_DOUBLE, BY_EDGES };
enum { LOCAL_BINS = 4096 };

#define NO_BIN (~0U)

typedef struct binning {
    rondo__spans spans;
    key_format format;
    uint64_t lowest, width; /* as keys; BY_SHIFT has the width's logarithm */
    uint32_t bins, method;
} binning;

/* The bound keeps the conversion defined, and is past the last bin. `x - lowest` can overflow for a
 * key that is in a bin. Both numbers are then so large that halving them is exact, and the second
 * attempt gives what the first would with a wider exponent. */
/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define DEFINE_FLOATING_BIN(tag, T, Bits, shift, infinity)                                         \
    RONDO__INLINE uint64_t tag##_bin(binning job, uint64_t key)                                    \
    {                                                                                              \
        const T x = rondo__##tag##_from_bits((Bits)(key >> (shift)));                              \
        const T lowest = rondo__##tag##_from_bits((Bits)(job.lowest >> (shift)));                  \
        const T width = rondo__##tag##_from_bits((Bits)(job.width >> (shift)));                    \
        const T bound = (T)3e9F;                                                                   \
        T bin = (x - lowest) / width;                                                              \
        if (bin >= bound && x - lowest == rondo__##tag##_from_bits(infinity)) {                    \
            bin = (x / 2 - lowest / 2) / width * 2;                                                \
        }                                                                                          \
        return x >= lowest && bin < bound ? (uint32_t)bin : NO_BIN;                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_FLOATING_BIN(f32, float, uint32_t, 32, RONDO__F32_INFINITY)

/* One less than the number of edges at or below the key, which wraps around if there are none. */
RONDO_FUNCTION uint64_t edge_bin(key_format format, RONDO_GLOBAL_SPACE const uint8_t *edges,
                                 uint32_t bins, uint64_t key)
{
    uint64_t below = 0;
    for (uint64_t left = (uint64_t)bins + 1; left > 0; left /= 2) {
        if (key_rank(format, key_at(format, edges, below + left / 2)) <= key_rank(format, key)) {
            below += left / 2 + 1;
            left--;
        }
    }
    return key_is_nan(format, key) ? NO_BIN : below - 1;
}

/* For all methods but BY_DOUBLE. The key is in no bin if this gives `job.bins` or more. */
RONDO__INLINE uint64_t bin_of(binning job, RONDO_GLOBAL_SPACE const uint8_t *edges, uint64_t key)
{
    if (job.method == BY_EDGES) {
        return edge_bin(job.format, edges, job.bins, key);
    }
    if (job.method == BY_FLOAT) {
        return f32_bin(job, key);
    }
    const uint64_t sign = job.format.is_signed ? KEY_SIGN : 0;
    const uint64_t offset = key - job.lowest;
    if ((key ^ sign) < (job.lowest ^ sign)) {
        return NO_BIN;
    }
    if (job.method == BY_SHIFT) {
        return offset >> job.width;
    }
    return job.format.is_wide ? offset / job.width
                              : (uint32_t)(offset >> 32) / (uint32_t)(job.width >> 32);
}

/* Adds to a 64-bit count by its halves, low one first, since some devices lack 64-bit atomics. The
 * additions are relaxed and have no partner: only the end of the kernel publishes the counts. */
RONDO_FUNCTION void add_to_bin(RONDO_GLOBAL_SPACE uint32_t *halves, size_t bin, uint32_t count)
{
    if (count > 0 && RONDO_ATOMIC_ADD(&halves[2 * bin], count) + count < count) {
        RONDO_ATOMIC_ADD(&halves[2 * bin + 1], 1U);
    }
}

#define HISTOGRAM_PARAMS                                                                           \
    RONDO_VALUE(binning, job), RONDO_IN(uint8_t, keys), RONDO_IN(uint8_t, edges),                  \
        RONDO_INOUT(uint32_t, halves)

/* `bin_of_key` is an expression of the parameters and `key`. The barrier before the last item loop
 * publishes the table's counts. */
#define DEFINE_TILED_HISTOGRAM(name, bin_of_key)                                                   \
    RONDO_SIZED_KERNEL((RONDO__GROUP), name, HISTOGRAM_PARAMS)                                     \
    {                                                                                              \
        RONDO_LOCAL(uint32_t, table[LOCAL_BINS]);                                                  \
        const uint32_t local_bins = job.bins <= LOCAL_BINS ? job.bins : 0;                         \
        const size_t begin = rondo__span_begin(job.spans, RONDO_GROUP_ID(0));                      \
        const size_t end = rondo__span_end(job.spans, RONDO_GROUP_ID(0));                          \
        RONDO_FOR_EACH_INDEX(bin, local_bins) {                                                    \
            table[bin] = 0;                                                                        \
        }                                                                                          \
        RONDO_FOR_EACH_ITEM(i) {                                                                   \
            for (size_t at = begin + RONDO__ITEM; at < end; at += HISTOGRAM_TILE) {                \
                uint64_t run[HISTOGRAM_RUN];                                                       \
                RONDO__UNROLL                                                                      \
                for (size_t k = 0; k < HISTOGRAM_RUN; k++) {                                       \
                    const size_t place = at + k * RONDO__GROUP;                                    \
                    run[k] = key_at(job.format, keys, place < end ? place : at);                   \
                }                                                                                  \
                RONDO__UNROLL                                                                      \
                for (size_t k = 0; k < HISTOGRAM_RUN; k++) {                                       \
                    const uint64_t key = run[k];                                                   \
                    const uint64_t bin = at + k * RONDO__GROUP < end ? (bin_of_key) : NO_BIN;      \
                    if (bin < local_bins) {                                                        \
                        RONDO_ATOMIC_ADD(&table[bin], 1U);                                         \
                    } else if (bin < job.bins) {                                                   \
                        add_to_bin(halves, bin, 1);                                                \
                    }                                                                              \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
        RONDO_FOR_EACH_INDEX(bin, local_bins) {                                                    \
            add_to_bin(halves, bin, table[bin]);                                                   \
        }                                                                                          \
    }

#endif

/* The kernels of ../numbers.c. */
#ifndef CONFORMANCE_KERNELS_NUMBERS_H
#define CONFORMANCE_KERNELS_NUMBERS_H

#include <rondo/kernel.h>

typedef struct conversions {
    float wide;
    rondo_half narrow;
    rondo_bfloat16 brain;
    float from_half, from_brain;
} conversions;

/* Narrows `wide` both ways, after it has widened what those fields held. */
RONDO_KERNEL(convert, RONDO_INOUT(conversions, all))
{
    RONDO_FOR_EACH_ITEM(i) {
        all[i].from_half = rondo_half_to_float(all[i].narrow);
        all[i].from_brain = rondo_bfloat16_to_float(all[i].brain);
        all[i].narrow = rondo_half_from_float(all[i].wide);
        all[i].brain = rondo_bfloat16_from_float(all[i].wide);
    }
}

RONDO_CONSTANT uint32_t patterns[] = {0, 1, 0x80000000, 0x00F0F000, 0xFFFFFFFF};

RONDO_FUNCTION uint32_t entry(RONDO_CONSTANT_SPACE const uint32_t *table, size_t i)
{
    return table[i];
}

/* Gives the three counts as pairs of decimal digits. */
RONDO_KERNEL(count_bits, RONDO_OUT(int, counts))
{
    RONDO_FOR_EACH_ITEM(i) {
        const uint32_t bits = entry(patterns, i);
        counts[i] = (int)(rondo_leading_zeros(bits) * 10000 + rondo_count_ones(bits) * 100 +
                          rondo_trailing_zeros(bits));
    }
}

#endif

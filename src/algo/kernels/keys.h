/* Numbers of any of the six types, compared by their bits. One kernel then serves all six, also on
 * a device that cannot compile `double`. */
#ifndef RONDO_ALGO_KERNELS_KEYS_H
#define RONDO_ALGO_KERNELS_KEYS_H

#include <rondo/operator.h>

/* A key is held in the top of 64 bits. */
#define KEY_SIGN ((uint64_t)1 << 63)

typedef struct key_format {
    uint64_t infinity; /* zero for an integer */
    uint32_t is_signed, is_wide;
} key_format;

RONDO_FUNCTION uint64_t key_at(key_format format, RONDO_GLOBAL_SPACE const uint8_t *keys, size_t i)
{
    RONDO_GLOBAL_SPACE const void *any = keys;
    return format.is_wide ? ((RONDO_GLOBAL_SPACE const uint64_t *)any)[i]
                          : (uint64_t)((RONDO_GLOBAL_SPACE const uint32_t *)any)[i] << 32;
}

RONDO_FUNCTION bool key_is_nan(key_format format, uint64_t key)
{
    return format.infinity && (key & ~KEY_SIGN) > format.infinity;
}

/* Ranks compare as the numbers do, so -0 has the rank of +0. Not for NaN. */
RONDO_FUNCTION uint64_t key_rank(key_format format, uint64_t key)
{
    if (format.infinity && key & KEY_SIGN) {
        return 0 - key;
    }
    return format.is_signed ? key ^ KEY_SIGN : key;
}

#endif

/* One kernel copies elements of any type, in units of 1, 4 or 8 bytes. */
#ifndef RONDO_ALGO_KERNELS_UNITS_H
#define RONDO_ALGO_KERNELS_UNITS_H

#include <rondo/operator.h>

RONDO__INLINE void copy_unit(RONDO_GLOBAL_SPACE void *to, size_t to_index,
                             RONDO_GLOBAL_SPACE const void *from, size_t index, uint32_t bytes)
{
    if (bytes == 8) {
        ((RONDO_GLOBAL_SPACE uint64_t *)to)[to_index] =
            ((RONDO_GLOBAL_SPACE const uint64_t *)from)[index];
    } else if (bytes == 4) {
        ((RONDO_GLOBAL_SPACE uint32_t *)to)[to_index] =
            ((RONDO_GLOBAL_SPACE const uint32_t *)from)[index];
    } else {
        ((RONDO_GLOBAL_SPACE uint8_t *)to)[to_index] =
            ((RONDO_GLOBAL_SPACE const uint8_t *)from)[index];
    }
}

#endif

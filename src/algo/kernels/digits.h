/* The parameters and digit extraction for one digit of the LSD radix sort, shared by the host's
 * kernels and the tiled ones. */
#ifndef RONDO_ALGO_KERNELS_DIGITS_H
#define RONDO_ALGO_KERNELS_DIGITS_H

#include <rondo/operator.h>

enum { DIGITS = 256 };

typedef struct sort_pass {
    rondo__spans spans;
    uint32_t key_bytes, value_bytes; /* the latter is zero with no values */
    uint32_t shift;

    /* These make a key's bits rise with the order. The second is also applied if the top bit is
     * set. */
    uint64_t flip, negative_flip;

    uint64_t negative_zero; /* it takes the digits of +0, so that the two tie; zero for integers */
    uint64_t last_key;      /* of the order, for filling up a tile */
} sort_pass;

/* With a branch on the top bit, the host took four times as long over random keys. */
/* NOLINTBEGIN(bugprone-macro-parentheses): Key is a type. */
#define DEFINE_DIGITS(width, Key)                                                                  \
    RONDO__INLINE Key width##_ordered(sort_pass pass, Key key)                                     \
    {                                                                                              \
        key = key == (Key)pass.negative_zero ? 0 : key;                                            \
        return key ^ (Key)pass.flip ^                                                              \
               ((Key)pass.negative_flip & (0 - (key >> (8 * sizeof key - 1))));                    \
    }                                                                                              \
    RONDO__INLINE uint32_t width##_digit(sort_pass pass, Key key)                                  \
    {                                                                                              \
        return (uint32_t)(width##_ordered(pass, key) >> pass.shift) & (DIGITS - 1);                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_DIGITS(narrow, uint32_t)
DEFINE_DIGITS(wide, uint64_t)

/* The table has a row for each digit and a column for each span, so its scan gives the places. */
#define COUNT_PARAMS                                                                               \
    RONDO_VALUE(sort_pass, pass), RONDO_IN(uint8_t, keys), RONDO_OUT(uint64_t, table)
#define SCATTER_PARAMS                                                                             \
    RONDO_VALUE(sort_pass, pass), RONDO_IN(uint64_t, table), RONDO_IN(uint8_t, keys),              \
        RONDO_OUT(uint8_t, keys_to), RONDO_IN(uint8_t, values), RONDO_OUT(uint8_t, values_to)

#endif

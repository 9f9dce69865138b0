/* Onesweep (Adinets and Merrill): an LSD radix sort that counts all digits first, and then reads
 * and writes the keys only once for each digit.
 *
 * A span is one tile, and a work-group has an item for each digit value. It sorts its tile by the
 * digit in local memory. Then each item finds by decoupled look-back how many keys with its digit
 * the earlier tiles have. The argument for progress is that of rondo/algorithm/look_back.h. */
#ifndef RONDO_ALGO_KERNELS_ONESWEEP_H
#define RONDO_ALGO_KERNELS_ONESWEEP_H

#include "digits.h"
#include "tiles.h"

#ifndef __OPENCL_C_VERSION__
#include "digit_states.h"

enum {
    LANES = 16, /* a counter has a bit for each lane above its count */
    SUB_GROUPS = DIGITS / LANES,
};

/* Each sub-group has a row of counters, one for each digit value. The padding gives a common digit
 * a different bank in each row. */
typedef uint32_t counter_rows[SUB_GROUPS][DIGITS + 1];

RONDO__INLINE uint32_t column_sum(counter_rows counters, uint32_t digit)
{
    uint32_t sum = 0;
    RONDO__UNROLL
    for (uint32_t row = 0; row < SUB_GROUPS; row++) {
        sum += counters[row][digit];
    }
    return sum;
}

RONDO__INLINE void scan_column(counter_rows counters, uint32_t digit, uint32_t place)
{
    RONDO__UNROLL
    for (uint32_t row = 0; row < SUB_GROUPS; row++) {
        const uint32_t count = counters[row][digit];
        counters[row][digit] = place;
        place += count;
    }
}

/* A sub-group takes a stretch of the tile, and ranks LANES consecutive keys in each round. */
#define LANE (RONDO__ITEM % LANES)
#define FIRST_INDEX (RONDO__ITEM / LANES * LANES * RUN + LANE)
#define COUNTER(digit) counters[RONDO__ITEM / LANES][digit]
#define OWN(k) RONDO_MINE(own)[k]

/* In a round, each lane adds 1 and its own bit to its digit's counter. The counter's change then
 * shows which lanes share the digit. On an H200 that is as fast as a ballot for each bit in inline
 * PTX, and twice as fast as match.any. RONDO_SUB_GROUP_MATCH takes twice the registers. */
RONDO__INLINE uint32_t lane_increment(uint32_t lane)
{
    return 0x10000U << lane | 1;
}

RONDO__INLINE uint32_t place_of(uint32_t before, uint32_t after, uint32_t lane)
{
    return (before & 0xFFFF) + rondo_count_ones((after - before) >> 16 & ((1U << lane) - 1));
}

RONDO__INLINE uint64_t load_value(const void *values, size_t i, uint32_t bytes)
{
    return bytes == 8 ? ((const uint64_t *)values)[i] : ((const uint32_t *)values)[i];
}

RONDO__INLINE void store_value(void *values, size_t i, uint32_t bytes, uint64_t value)
{
    if (bytes == 8) {
        ((uint64_t *)values)[i] = value;
    } else {
        ((uint32_t *)values)[i] = (uint32_t)value;
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */

/* `totals` starts as zeros, and gets a row for each digit of the key. */
#define DEFINE_COUNT_ALL(width, Key)                                                               \
    RONDO_SIZED_KERNEL((DIGITS), rondo__count_all_##width, RONDO_VALUE(sort_pass, pass),           \
                       RONDO_IN(Key, keys), RONDO_INOUT(uint64_t, totals))                         \
    {                                                                                              \
        RONDO_LOCAL(uint32_t, counts[sizeof(Key) * DIGITS]);                                       \
        const size_t end = rondo__span_end(pass.spans, RONDO_GROUP_ID(0));                         \
        RONDO_FOR_EACH_INDEX(i, sizeof(Key) * DIGITS) {                                            \
            counts[i] = 0;                                                                         \
        }                                                                                          \
        RONDO_FOR_EACH_ITEM(i) {                                                                   \
            size_t at = rondo__span_begin(pass.spans, RONDO_GROUP_ID(0)) + RONDO__ITEM;            \
            for (; at < end; at += COUNTING_TILE) {                                                \
                const uint32_t left = rondo__tile_count(at, end, COUNTING_TILE);                   \
                Key run[COUNTING_RUN];                                                             \
                RONDO__UNROLL                                                                      \
                for (uint32_t k = 0; k < COUNTING_RUN; k++) {                                      \
                    run[k] = k * DIGITS < left ? keys[at + (size_t)k * DIGITS] : 0;                \
                }                                                                                  \
                RONDO__UNROLL                                                                      \
                for (uint32_t k = 0; k < COUNTING_RUN; k++) {                                      \
                    const Key bits = width##_ordered(pass, run[k]);                                \
                    RONDO__UNROLL                                                                  \
                    for (uint32_t byte = 0; byte < sizeof(Key); byte++) {                          \
                        if (k * DIGITS < left) {                                                   \
                            RONDO_ATOMIC_ADD(&counts[byte * DIGITS + (uint8_t)(bits >> 8 * byte)], \
                                             1U);                                                  \
                        }                                                                          \
                    }                                                                              \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
        RONDO_FOR_EACH_INDEX(i, sizeof(Key) * DIGITS) {                                            \
            RONDO_ATOMIC_ADD(&totals[i], (uint64_t)counts[i]);                                     \
        }                                                                                          \
    }

/* `starts` is the exclusive scan of all the totals, so each row begins where the last ended.
 *
 * A group counts its tile's digits and publishes the counts early. It then ranks the keys into the
 * tile, which gives the earlier groups time, and only then looks back and writes the keys out.
 *
 * Values follow their keys through the tile, so a Slot holds either. For them, once a key is in the
 * tile, OWN(k) keeps its place in 16 bits, and above those the digit of the item's kth output. */
#define DEFINE_SWEEP(name, run, width, Key, Slot, value_bytes)                                     \
    RONDO_SIZED_KERNEL((DIGITS), name, RONDO_VALUE(sort_pass, pass), RONDO_IN(uint64_t, starts),   \
                       RONDO_IN(Key, keys), RONDO_OUT(Key, keys_to), RONDO_IN(uint8_t, values),    \
                       RONDO_OUT(uint8_t, values_to), RONDO_INOUT(uint64_t, tickets),              \
                       RONDO_INOUT(uint64_t, states))                                              \
    {                                                                                              \
        enum { RUN = (run) };                                                                      \
        RONDO_SUB_GROUPS(LANES);                                                                   \
        RONDO_LOCAL(Slot, tile[RUN * DIGITS]);                                                     \
        RONDO_LOCAL(counter_rows, counters);                                                       \
        RONDO_LOCAL(uint64_t, bases[DIGITS]); /* from a place in the sorted tile to the output */  \
        RONDO_PRIVATE(Key, own[RUN]);                                                              \
        RONDO_PRIVATE(uint32_t, total);                                                            \
        RONDO_PRIVATE(uint32_t, start);                                                            \
        RONDO_PRIVATE(uint32_t, before);                                                           \
        RONDO_FOR_EACH_ITEM(i) {                                                                   \
            RONDO__UNROLL                                                                          \
            for (uint32_t row = 0; row < SUB_GROUPS; row++) {                                      \
                counters[row][RONDO__ITEM] = 0;                                                    \
            }                                                                                      \
        }                                                                                          \
        const size_t span = RONDO_GROUP_BROADCAST(                                                 \
            RONDO__ITEM == 0 ? RONDO_ATOMIC_ADD(&tickets[pass.shift / 8], (uint64_t)1) : 0, 0);    \
        const size_t at = rondo__span_begin(pass.spans, span);                                     \
        const uint32_t count = (uint32_t)(rondo__span_end(pass.spans, span) - at);                 \
        RONDO_FOR_EACH_LANE(i) {                                                                   \
            const Key *first = keys + at + FIRST_INDEX;                                            \
            RONDO__UNROLL                                                                          \
            for (uint32_t k = 0; k < RUN; k++) {                                                   \
                OWN(k) = FIRST_INDEX + k * LANES < count ? first[(size_t)k * LANES]                \
                                                         : (Key)pass.last_key;                     \
            }                                                                                      \
            RONDO__UNROLL                                                                          \
            for (uint32_t k = 0; k < RUN; k++) {                                                   \
                RONDO_ATOMIC_ADD(&COUNTER(width##_digit(pass, OWN(k))), 1U);                       \
            }                                                                                      \
        }                                                                                          \
        RONDO_FOR_EACH_ITEM(i) {                                                                   \
            RONDO_MINE(total) = column_sum(counters, RONDO__ITEM);                                 \
            RONDO_ATOMIC_STORE(&states[span * DIGITS + RONDO__ITEM],                               \
                               sweep_state(pass, RONDO__AGGREGATE, RONDO_MINE(total)));            \
        }                                                                                          \
        RONDO_GROUP_SCAN(ADD, RONDO_MINE(start), RONDO_MINE(total));                               \
        RONDO_FOR_EACH_LANE(i) {                                                                   \
            scan_column(counters, RONDO__ITEM, RONDO_MINE(start));                                 \
        }                                                                                          \
        RONDO_BARRIER();                                                                           \
        RONDO__UNROLL                                                                              \
        for (uint32_t k = 0; k < RUN; k++) {                                                       \
            RONDO_FOR_EACH_LANE(i) {                                                               \
                RONDO_MINE(before) = COUNTER(width##_digit(pass, OWN(k)));                         \
            }                                                                                      \
            RONDO_FOR_EACH_LANE(i) {                                                               \
                RONDO_ATOMIC_ADD(&COUNTER(width##_digit(pass, OWN(k))), lane_increment(LANE));     \
            }                                                                                      \
            RONDO_FOR_EACH_LANE(i) {                                                               \
                const Key key = OWN(k);                                                            \
                const uint32_t place =                                                             \
                    place_of(RONDO_MINE(before), COUNTER(width##_digit(pass, key)), LANE);         \
                tile[place] = key;                                                                 \
                OWN(k) = place;                                                                    \
            }                                                                                      \
        }                                                                                          \
        RONDO_FOR_EACH_LANE(i) {                                                                   \
            uint64_t *state = &states[span * DIGITS + RONDO__ITEM];                                \
            const uint64_t earlier = look_back(pass, state, span);                                 \
            RONDO_ATOMIC_STORE(state,                                                              \
                               sweep_state(pass, RONDO__PREFIX, earlier + RONDO_MINE(total)));     \
            const uint64_t *row = starts + (size_t)pass.shift / 8 * DIGITS;                        \
            bases[RONDO__ITEM] = row[RONDO__ITEM] - row[0] + earlier - RONDO_MINE(start);          \
        }                                                                                          \
        RONDO_FOR_EACH_ITEM(i) {                                                                   \
            RONDO__UNROLL                                                                          \
            for (uint32_t k = 0; k < RUN; k++) {                                                   \
                const Key key = (Key)tile[RONDO__ITEM + k * DIGITS];                               \
                const uint32_t digit = width##_digit(pass, key);                                   \
                const uint64_t base = bases[digit] + RONDO__ITEM;                                  \
                OWN(k) |= digit << 16;                                                             \
                if (RONDO__ITEM + k * DIGITS < count) {                                            \
                    keys_to[base + (size_t)k * DIGITS] = key;                                      \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
        if (value_bytes) {                                                                         \
            RONDO_FOR_EACH_ITEM(i) {                                                               \
                const size_t first = at + FIRST_INDEX;                                             \
                RONDO__UNROLL                                                                      \
                for (uint32_t k = 0; k < RUN; k++) {                                               \
                    tile[OWN(k) & 0xFFFF] =                                                        \
                        FIRST_INDEX + k * LANES < count                                            \
                            ? (Slot)load_value(values, first + (size_t)k * LANES, value_bytes)     \
                            : 0;                                                                   \
                }                                                                                  \
            }                                                                                      \
            RONDO_FOR_EACH_ITEM(i) {                                                               \
                RONDO__UNROLL                                                                      \
                for (uint32_t k = 0; k < RUN; k++) {                                               \
                    const uint64_t base = bases[OWN(k) >> 16] + RONDO__ITEM;                       \
                    if (RONDO__ITEM + k * DIGITS < count) {                                        \
                        store_value(values_to, base + (size_t)k * DIGITS, value_bytes,             \
                                    tile[RONDO__ITEM + k * DIGITS]);                               \
                    }                                                                              \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_COUNT_ALL(narrow, uint32_t)
DEFINE_COUNT_ALL(wide, uint64_t)
DEFINE_SWEEP(rondo__sweep_4, NARROW_SWEEP_RUN, narrow, uint32_t, uint32_t, 0)
DEFINE_SWEEP(rondo__sweep_4_4, PAIRS_SWEEP_RUN, narrow, uint32_t, uint32_t, 4)
DEFINE_SWEEP(rondo__sweep_4_8, WIDE_SWEEP_RUN, narrow, uint32_t, uint64_t, 8)
DEFINE_SWEEP(rondo__sweep_8_any, WIDE_SWEEP_RUN, wide, uint64_t, uint64_t, pass.value_bytes)

#endif

#endif

/* Group operations in the dialect's usual form on the CPU: one loop gathers the operands into an
 * array, and plain loops work on that. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_HOST_GROUP_H
#define RONDO_KERNEL_HOST_GROUP_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators. */

#define RONDO__DECLARE_SLOTS uint64_t *const rondo__slots = NULL;

#define RONDO__TURNS_ALONG(item, d) for (item = 0; item < RONDO__EXTENT(d); item++)
#define RONDO__TURNS                                                                               \
    RONDO__TURNS_ALONG(rondo__item_z, 2)                                                           \
    RONDO__TURNS_ALONG(rondo__item_y, 1) RONDO__TURNS_ALONG(rondo__item_x, 0)

/* What every operation declares first. */
#define RONDO__BEGIN_OPERATION(value)                                                              \
    rondo_not_allowed_in_an_item_loop();                                                           \
    __attribute__((unused)) int rondo_not_allowed_in_an_item_loop;                                 \
    size_t rondo__item_x, rondo__item_y, rondo__item_z;                                            \
    RONDO__NAME_TYPE(value)                                                                        \
    RONDO__SHARED rondo__T rondo__values[RONDO_MAX_GROUP_ITEMS];                                   \
    const size_t rondo__all = RONDO__GROUP_ITEMS;

/* Fills the array with the items' operands, and the rest of the last sub-group with `filler`. */
#define RONDO__GATHER(op, filler, value)                                                           \
    for (size_t rondo__i = RONDO__STRIDE == rondo__all ? rondo__all : 0;                           \
         rondo__i < rondo__all || rondo__i % RONDO_SUB_GROUP_SIZE != 0; rondo__i++) {              \
        rondo__values[rondo__i] = (filler);                                                        \
    }                                                                                              \
    RONDO__TURNS                                                                                   \
    {                                                                                              \
        const rondo__T rondo__given = +(value);                                                    \
        rondo__values[RONDO_LOCAL_INDEX] = op(filler, rondo__given);                               \
    }
#define RONDO__AS_IS(filler, value) value

#define RONDO__EACH_SUB_GROUP                                                                      \
    for (rondo__T *rondo__lanes = rondo__values; rondo__lanes < rondo__values + rondo__all;        \
         rondo__lanes += RONDO_SUB_GROUP_SIZE)

/* Reduces into the first value, by folding the upper half onto the lower until one is left. */
#define RONDO__FOLD(op, values, count)                                                             \
    for (size_t rondo__left = (count); rondo__left > 1; rondo__left -= rondo__left / 2) {          \
        const rondo__T *rondo__upper = values + (rondo__left - rondo__left / 2);                   \
        for (size_t rondo__i = 0; rondo__i < rondo__left / 2; rondo__i++) {                        \
            values[rondo__i] = op(values[rondo__i], rondo__upper[rondo__i]);                       \
        }                                                                                          \
    }

#define RONDO__SCAN(op, values, count)                                                             \
    rondo__T rondo__total = op##_IDENTITY(rondo__T);                                               \
    for (size_t rondo__i = 0; rondo__i < (count); rondo__i++) {                                    \
        const rondo__T rondo__next = op(rondo__total, values[rondo__i]);                           \
        values[rondo__i] = rondo__total;                                                           \
        rondo__total = rondo__next;                                                                \
    }

#define RONDO__LANE_ZERO (RONDO_LOCAL_INDEX - RONDO_LANE)

/* clang-format off */
#define RONDO__GROUP_REDUCE(op, value)                                                             \
    RONDO__EXPRESSION(rondo__values[0],                                                            \
        RONDO__BEGIN_OPERATION(value)                                                              \
        RONDO__GATHER(op, op##_IDENTITY(rondo__T), value)                                          \
        RONDO__FOLD(op, rondo__values, rondo__all))

#define RONDO__GROUP_SCAN(op, to, value)                                                           \
    RONDO__EXPRESSION(rondo__total,                                                                \
        RONDO__BEGIN_OPERATION(value)                                                              \
        RONDO__GATHER(op, op##_IDENTITY(rondo__T), value)                                          \
        RONDO__SCAN(op, rondo__values, rondo__all)                                                 \
        RONDO__TURNS (to) = rondo__values[RONDO_LOCAL_INDEX];)

#define RONDO_GROUP_BROADCAST(value, index)                                                        \
    RONDO__EXPRESSION(rondo__values[(size_t)(index) % rondo__all],                                 \
        RONDO__BEGIN_OPERATION(value)                                                              \
        RONDO__GATHER(RONDO__AS_IS, 0, value))

#define RONDO__SUB_GROUP_REDUCE(op, to, value)                                                     \
    do {                                                                                           \
        RONDO__BEGIN_OPERATION(value)                                                              \
        RONDO__GATHER(op, op##_IDENTITY(rondo__T), value)                                          \
        RONDO__EACH_SUB_GROUP RONDO__FOLD(op, rondo__lanes, RONDO_SUB_GROUP_SIZE)                  \
        RONDO__TURNS (to) = rondo__values[RONDO__LANE_ZERO];                                       \
    } while (0)

#define RONDO__SUB_GROUP_SCAN(op, to, value)                                                       \
    do {                                                                                           \
        RONDO__BEGIN_OPERATION(value)                                                              \
        RONDO__GATHER(op, op##_IDENTITY(rondo__T), value)                                          \
        RONDO__EACH_SUB_GROUP {                                                                    \
            RONDO__SCAN(op, rondo__lanes, RONDO_SUB_GROUP_SIZE)                                    \
        }                                                                                          \
        RONDO__TURNS (to) = rondo__values[RONDO_LOCAL_INDEX];                                      \
    } while (0)

/* The lanes are all evaluated before any result is delivered, which could change them. */
#define RONDO_SUB_GROUP_SHUFFLE(to, value, lane)                                                   \
    do {                                                                                           \
        RONDO__BEGIN_OPERATION(value)                                                              \
        uint8_t rondo__from[RONDO_MAX_GROUP_ITEMS];                                                \
        RONDO__GATHER(RONDO__AS_IS, 0, value)                                                      \
        RONDO__TURNS rondo__from[RONDO_LOCAL_INDEX] =                                              \
            (uint8_t)((size_t)(lane) % RONDO_SUB_GROUP_SIZE);                                      \
        RONDO__TURNS (to) = rondo__values[RONDO__LANE_ZERO + rondo__from[RONDO_LOCAL_INDEX]];      \
    } while (0)

#define RONDO_SUB_GROUP_BALLOT(to, condition)                                                      \
    RONDO__SUB_GROUP_REDUCE(RONDO__OP_OR, to, ((condition) ? 1U : 0U) << RONDO_LANE)

/* The filler matches no value. */
#define RONDO_SUB_GROUP_MATCH(to, value, bits)                                                     \
    do {                                                                                           \
        RONDO__BEGIN_OPERATION(UINT64_MAX)                                                         \
        RONDO__GATHER(RONDO__AS_IS, UINT64_MAX, RONDO__LOW_BITS(value, bits))                      \
        RONDO__TURNS (to) = rondo__matches(&rondo__values[RONDO__LANE_ZERO], RONDO_SUB_GROUP_SIZE, \
                                           rondo__values[RONDO_LOCAL_INDEX]);                      \
    } while (0)
/* clang-format on */

/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint32_t rondo__matches(const uint64_t *lanes, size_t count, uint64_t value)
{
    uint32_t mask = 0;
    for (size_t lane = 0; lane < count; lane++) {
        mask |= (uint32_t)(lanes[lane] == value) << lane;
    }
    return mask;
}

#endif

/* Kernels that between them use all of the dialect, for every compiler that takes it. */
#ifndef TESTS_DIALECT_EVERY_FEATURE_H
#define TESTS_DIALECT_EVERY_FEATURE_H

#include "../../../examples/kernels.h"

RONDO_KERNEL(no_parameters)
{
}

typedef struct place {
    uint64_t range_size[3], group_count[3], group_size[3], group_id[3], local_id[3], local_index;
} place;

RONDO_KERNEL(locate, RONDO_OUT(place, places))
{
    RONDO_FOR_EACH_ITEM(x, y, z) {
        place mine;
        for (uint32_t d = 0; d < 3; d++) {
            mine.range_size[d] = RONDO_RANGE_SIZE(d);
            mine.group_count[d] = RONDO_GROUP_COUNT(d);
            mine.group_size[d] = RONDO_GROUP_SIZE(d);
            mine.group_id[d] = RONDO_GROUP_ID(d);
            mine.local_id[d] = RONDO_LOCAL_ID(d);
        }
        mine.local_index = RONDO_LOCAL_INDEX;
        places[(z * RONDO_RANGE_SIZE(1) + y) * RONDO_RANGE_SIZE(0) + x] = mine;
    }
}

RONDO_KERNEL(visit, RONDO_INOUT(uint32_t, visits))
{
    RONDO_FOR_EACH_ITEM(x, y, z) {
        RONDO_ATOMIC_ADD(&visits[(z * RONDO_RANGE_SIZE(1) + y) * RONDO_RANGE_SIZE(0) + x], 1U);
    }
}

typedef struct padded {
    uint8_t small;
    int64_t large;
} padded;

RONDO_KERNEL(echo, RONDO_VALUE(int8_t, a), RONDO_VALUE(double, b), RONDO_VALUE(uint16_t, c),
             RONDO_VALUE(padded, d), RONDO_VALUE(float, e), RONDO_OUT(double, seen))
{
    RONDO_LEADER {
        seen[0] = a;
        seen[1] = b;
        seen[2] = c;
        seen[3] = d.small;
        seen[4] = (double)d.large;
        seen[5] = e;
    }
}

#define FOUR_VALUES(p)                                                                             \
    RONDO_VALUE(int32_t, p##0), RONDO_VALUE(int32_t, p##1), RONDO_VALUE(int32_t, p##2),            \
        RONDO_VALUE(int32_t, p##3)
#define SUM_OF_FOUR(p) (p##0 + p##1 + p##2 + p##3)

RONDO_KERNEL(most_parameters, FOUR_VALUES(a), FOUR_VALUES(b), FOUR_VALUES(c), FOUR_VALUES(d),
             FOUR_VALUES(e), FOUR_VALUES(f), FOUR_VALUES(g), RONDO_VALUE(int32_t, h0),
             RONDO_VALUE(int32_t, h1), RONDO_VALUE(int32_t, h2), RONDO_OUT(int32_t, sum))
{
    RONDO_LEADER {
        *sum = SUM_OF_FOUR(a) + SUM_OF_FOUR(b) + SUM_OF_FOUR(c) + SUM_OF_FOUR(d) + SUM_OF_FOUR(e) +
               SUM_OF_FOUR(f) + SUM_OF_FOUR(g) + h0 + h1 + h2;
    }
}

RONDO_KERNEL(leave_early, RONDO_INOUT(uint32_t, steps))
{
    RONDO_FOR_EACH_ITEM(i) {
        if (i % 3 == 0) {
            break;
        }
        steps[i] += 1;
        if (i % 3 == 1) {
            continue;
        }
        steps[i] += 1;
    }
    RONDO_FOR_EACH_ITEM(i) {
        steps[i] += 10;
    }
}

enum { BRICK_X = 8, BRICK_Y = 4, BRICK_Z = 3, BRICK = BRICK_X * BRICK_Y * BRICK_Z };

RONDO_FUNCTION uint32_t fetch(const RONDO_GLOBAL_SPACE uint32_t *values, size_t i)
{
    return values[i];
}

RONDO_FUNCTION uint32_t largest(const RONDO_LOCAL_SPACE uint32_t *values)
{
    uint32_t best = 0;
    for (size_t i = 0; i < BRICK; i++) {
        best = values[i] > best ? values[i] : best;
    }
    return best;
}

/* Gives each value's distance from its group's largest. The groups lie in a row along x. */
RONDO_SIZED_KERNEL((BRICK_X, BRICK_Y, BRICK_Z), below_peak, RONDO_IN(uint32_t, values),
                   RONDO_OUT(uint32_t, gaps), RONDO_OUT(uint32_t, peaks))
{
    RONDO_LOCAL(uint32_t, brick[BRICK]);
    RONDO_PRIVATE(uint32_t, own);
    RONDO_PRIVATE(size_t, places[2]);
    const size_t first = RONDO_GROUP_ID(0) * BRICK;

    RONDO_FOR_EACH_ITEM(x, y, z) {
        RONDO_MINE(own) = fetch(values, first + RONDO_LOCAL_INDEX);
        RONDO_MINE(places)[0] = first;
        RONDO_MINE(places)[1] = RONDO_LOCAL_INDEX;
        brick[RONDO_LOCAL_INDEX] = RONDO_MINE(own);
    }
    RONDO_BARRIER();
    const uint32_t peak = largest(brick);
    RONDO_FOR_EACH_ITEM(x, y, z) {
        gaps[RONDO_MINE(places)[0] + RONDO_MINE(places)[1]] = peak - RONDO_MINE(own);
    }
    RONDO_LEADER {
        peaks[RONDO_GROUP_ID(0)] = peak;
    }
}

enum { ADDED, LEAST, MOST, ANDED, ORED, XORED, SWAPPED, SWAPPED_OUT, RETRIED, SLOTS };

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define APPLY_ATOMICS(T, slots, v)                                                                 \
    RONDO_ATOMIC_ADD(&slots[ADDED], v);                                                            \
    RONDO_ATOMIC_MIN(&slots[LEAST], v);                                                            \
    RONDO_ATOMIC_MAX(&slots[MOST], v);                                                             \
    RONDO_ATOMIC_AND(&slots[ANDED], v);                                                            \
    RONDO_ATOMIC_OR(&slots[ORED], v);                                                              \
    RONDO_ATOMIC_XOR(&slots[XORED], v);                                                            \
    RONDO_ATOMIC_XOR(&slots[SWAPPED_OUT], RONDO_ATOMIC_EXCHANGE(&slots[SWAPPED], v));              \
    for (T old = RONDO_ATOMIC_LOAD(&slots[RETRIED]), seen;                                         \
         (seen = RONDO_ATOMIC_CAS(&slots[RETRIED], old, old ^ v)) != old; old = seen) {            \
    }

/* All items work on `whole` in global memory, and each group on a local copy of its `parts`. */
#define ATOMICS_KERNEL(name, T)                                                                    \
    RONDO_KERNEL(name, RONDO_IN(T, values), RONDO_INOUT(T, whole), RONDO_INOUT(T, parts))          \
    {                                                                                              \
        RONDO_LOCAL(T, part[SLOTS]);                                                               \
        RONDO_LEADER {                                                                             \
            for (size_t slot = 0; slot < SLOTS; slot++) {                                          \
                part[slot] = parts[RONDO_GROUP_ID(0) * SLOTS + slot];                              \
            }                                                                                      \
        }                                                                                          \
        RONDO_FOR_EACH_ITEM(i) {                                                                   \
            APPLY_ATOMICS(T, whole, values[i])                                                     \
            APPLY_ATOMICS(T, part, values[i])                                                      \
        }                                                                                          \
        RONDO_LEADER {                                                                             \
            for (size_t slot = 0; slot < SLOTS; slot++) {                                          \
                parts[RONDO_GROUP_ID(0) * SLOTS + slot] = part[slot];                              \
            }                                                                                      \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

ATOMICS_KERNEL(atomics_i32, int32_t)
ATOMICS_KERNEL(atomics_u32, uint32_t)
ATOMICS_KERNEL(atomics_i64, int64_t)
ATOMICS_KERNEL(atomics_u64, uint64_t)

/* Each item draws a ticket from its group, and each group one from `total`. */
RONDO_KERNEL(float_tickets, RONDO_OUT(float, tickets), RONDO_INOUT(float, total))
{
    RONDO_LOCAL(float, drawn);
    RONDO_LOCAL(float, first);
    RONDO_LEADER {
        drawn = 0;
    }
    RONDO_FOR_EACH_ITEM(i) {
        tickets[i] = RONDO_ATOMIC_ADD(&drawn, 1.0F);
    }
    RONDO_LEADER {
        first = RONDO_ATOMIC_ADD(total, drawn);
    }
    RONDO_FOR_EACH_ITEM(i) {
        tickets[i] += first;
    }
}

enum { MATH_RESULTS = 55 };

#define ALL_MATH(x, y, whole, exponent)                                                            \
    acosf(x), acoshf(y), asinf(x), asinhf(x), atan2f(x, y), atanf(x), atanhf(x), cbrtf(y),         \
        ceilf(y), copysignf(x, -(y)), cosf(x), coshf(x), erfcf(x), erff(x), exp2f(x), expf(x),     \
        expm1f(x), fabsf(-(x)), fdimf(y, x), floorf(y), fmaf(x, y, x), fmaxf(x, y), fminf(x, y),   \
        fmodf(y, x), frexpf(y, &(exponent)[0]), hypotf(x, y), (float)ilogbf(y), ldexpf(x, 3),      \
        lgammaf(x), (float)llrintf(y), (float)llroundf(y), log10f(y), log1pf(x), log2f(y),         \
        logbf(y), logf(y), (float)lrintf(y), (float)lroundf(y), modff(y, &(whole)), nearbyintf(y), \
        nextafterf(x, y), powf(x, y), remainderf(y, x), remquof(y, x, &(exponent)[1]), rintf(y),   \
        roundf(y), scalblnf(x, 2), scalbnf(x, -2), sinf(x), sinhf(x), sqrtf(y), tanf(x), tanhf(x), \
        tgammaf(x), truncf(y)

RONDO_KERNEL(mathematics, RONDO_VALUE(float, x), RONDO_VALUE(float, y), RONDO_OUT(float, results))
{
    float whole;
    int exponent[2];
    const float all[MATH_RESULTS] = {ALL_MATH(x, y, whole, exponent)};
    RONDO_FOR_EACH_ITEM(i) {
        results[i] = all[i];
    }
}

/* The rest is only compiled here. The conformance suite runs these features on every back end. */

RONDO_CONSTANT float weights[] = {0.5F, 2};

/* NOLINTNEXTLINE(readability-non-const-parameter): the macro makes the pointer. */
RONDO_GROUP_FUNCTION(float, weighted_sum, RONDO_PRIVATE_PARAMETER(float, value))
{
    return RONDO_GROUP_REDUCE(ADD, RONDO_MINE(value) * weights[RONDO_LANE % 2]);
}

RONDO_SIZED_KERNEL((64), cooperate, RONDO_INOUT(rondo_half, halves),
                   RONDO_DYNAMIC_LOCAL(uint32_t, room), RONDO_INOUT(uint32_t, flag))
{
    RONDO_SUB_GROUPS(32);
    RONDO_PRIVATE(float, value);
    RONDO_PRIVATE(uint32_t, mask);
    RONDO_FOR_EACH_LANE(i) {
        RONDO_MINE(value) = rondo_half_to_float(halves[i]);
    }
    const float sum = RONDO_CALL(weighted_sum, RONDO_PASS(value));
    RONDO_SUB_GROUP_BALLOT(RONDO_MINE(mask), RONDO_MINE(value) > sum);
    RONDO_SUB_GROUP_MATCH(RONDO_MINE(mask), RONDO_MINE(mask), 4);
    RONDO_SUB_GROUP_SCAN(XOR, RONDO_MINE(mask), RONDO_MINE(mask));
    RONDO_SUB_GROUP_SHUFFLE(RONDO_MINE(value), RONDO_MINE(value),
                            rondo_count_ones(RONDO_MINE(mask)));
    RONDO_SUB_GROUP_REDUCE(MAX, RONDO_MINE(value), RONDO_MINE(value));
    const uint32_t least = RONDO_GROUP_SCAN(MIN, room[RONDO_LOCAL_INDEX], RONDO_MINE(mask));
    const uint32_t count = RONDO_GROUP_BROADCAST(room[RONDO_LOCAL_INDEX], least);
    RONDO_FOR_EACH_INDEX(i, count) {
        halves[i] = rondo_half_from_float(RONDO_MINE(value));
    }
    RONDO_LEADER {
        RONDO_FENCE();
        RONDO_ATOMIC_STORE_RELEASE(flag, RONDO_ATOMIC_LOAD_ACQUIRE(flag) + 1);
        RONDO_ATOMIC_ADD(flag, 1U);
    }
}

#endif

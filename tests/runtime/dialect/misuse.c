/* As it stands this file compiles. Each macro that it tests for puts in one mistake. */
#include <rondo/kernel.h>

RONDO_KERNEL(copy, RONDO_VALUE(float, scale), RONDO_IN(float, from), RONDO_OUT(float, to))
{
    RONDO_PRIVATE(float, kept);
    RONDO_PRIVATE(float, pair[2]);
    RONDO_BARRIER();
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_MINE(kept) = from[i];
#if defined(BARRIER_IN_ITEM_LOOP)
        RONDO_BARRIER();
#elif defined(NESTED_ITEM_LOOPS)
        RONDO_FOR_EACH_ITEM(j) {
        }
#elif defined(LEADER_IN_ITEM_LOOP)
        RONDO_LEADER {
        }
#elif defined(LOCAL_IN_ITEM_LOOP)
        RONDO_LOCAL(float, tile[4]);
#elif defined(SUBSCRIPT_INSIDE_MINE)
        RONDO_MINE(pair[1]) = 0;
#elif defined(WRITE_THROUGH_IN)
        from[i] = 0;
#endif
        RONDO_MINE(pair)[0] = scale;
        to[i] = RONDO_MINE(pair)[0] * RONDO_MINE(kept);
    }
    RONDO_LEADER {
#if defined(BARRIER_IN_LEADER)
        RONDO_BARRIER();
#endif
    }
#if defined(MINE_OUTSIDE_ITEM_LOOP)
    RONDO_MINE(kept) = 0;
#elif defined(LOCAL_ID_OUTSIDE_ITEM_LOOP)
    to[RONDO_LOCAL_ID(0)] = 0;
#endif
}

#ifndef LANES
#define LANES 32
#endif

/* The mistakes write through these pointers, and the analyzer lets an item loop run no item. */
/* NOLINTBEGIN(readability-non-const-parameter, clang-analyzer-core.*) */
RONDO_GROUP_FUNCTION(float, sum_of, RONDO_PRIVATE_PARAMETER(float, value))
{
#ifdef LOCAL_IN_GROUP_FUNCTION
    RONDO_LOCAL(float, tile[4]);
#endif
    return RONDO_GROUP_REDUCE(ADD, RONDO_MINE(value));
}

RONDO_KERNEL(share, RONDO_INOUT(float, values), RONDO_INOUT(uint64_t, count))
{
#ifndef NO_SUB_GROUPS
    RONDO_SUB_GROUPS(LANES);
#endif
    RONDO_PRIVATE(float, value);
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_MINE(value) = values[i];
#if defined(REDUCE_IN_ITEM_LOOP)
        values[i] = RONDO_GROUP_REDUCE(ADD, RONDO_MINE(value));
#elif defined(SHUFFLE_IN_ITEM_LOOP)
        RONDO_SUB_GROUP_SHUFFLE(values[i], RONDO_MINE(value), 0);
#elif defined(CALL_IN_ITEM_LOOP)
        values[i] = RONDO_CALL(sum_of, RONDO_PASS(value));
#endif
    }
    const float sum = RONDO_CALL(sum_of, RONDO_PASS(value));
    RONDO_LEADER {
        RONDO_ATOMIC_ADD(count, (uint64_t)sum);
    }
}
/* NOLINTEND(readability-non-const-parameter, clang-analyzer-core.*) */

#ifdef RONDO_ARGS
rondo_status launch(rondo_queue *queue, const float *from, float *to);

rondo_status launch(rondo_queue *queue, const float *from, float *to)
{
#if defined(TOO_FEW_ARGUMENTS)
#define VALUES 2.0F, from
#elif defined(TOO_MANY_ARGUMENTS)
#define VALUES 2.0F, from, to, to
#elif defined(POINTER_FOR_VALUE)
#define VALUES from, from, to
#elif defined(WRONG_POINTER_TYPE)
#define VALUES 2.0F, from, (int *)to
#elif defined(CONST_FOR_OUT)
#define VALUES 2.0F, to, from
#else
#define VALUES 2.0F, from, to
#endif
    return rondo_launch(queue, &copy, RONDO_RANGE(1), RONDO_ARGS(copy, VALUES), NULL, NULL);
}
#endif

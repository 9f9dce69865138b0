/* Item loops and group operations where each item runs the whole body: on a GPU, and under
 * `rondo cc`. Include rondo/kernel.h instead.
 *
 * The form supplies RONDO__THREAD_ID, RONDO__REGION, the barriers, and the operations among the
 * lanes of a warp, from lanes_in_memory.h or lanes_in_registers.h. */
#ifndef RONDO_KERNEL_THREADS_H
#define RONDO_KERNEL_THREADS_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarators and operators. */

#define RONDO__THREAD_IDS                                                                          \
    rondo__item_x = RONDO__THREAD_ID(0), rondo__item_y = RONDO__THREAD_ID(1),                      \
    rondo__item_z = RONDO__THREAD_ID(2)

/* Where the device chose the group size, the last group of a row has threads with no item. With
 * `&&`, a GPU would wait for each dimension's registers in turn. */
#define RONDO__HAS_ITEM                                                                            \
    (rondo__sized || (RONDO__IN_RANGE(rondo__item_x, 0) & RONDO__IN_RANGE(rondo__item_y, 1) &      \
                      RONDO__IN_RANGE(rondo__item_z, 2)))
#define RONDO__IN_RANGE(item, d) (RONDO__GLOBAL_ID(item, d) < RONDO_RANGE_SIZE(d) ? 1 : 0)

#define RONDO__ITEMS_3(barrier, x, y, z)                                                           \
    RONDO__REGION(barrier)                                                                         \
    for (size_t RONDO__THREAD_IDS, x = RONDO__GLOBAL_ID(rondo__item_x, 0),                         \
                                   y = RONDO__GLOBAL_ID(rondo__item_y, 1),                         \
                                   z = RONDO__GLOBAL_ID(rondo__item_z, 2),                         \
                                   rondo_not_allowed_in_an_item_loop = RONDO__HAS_ITEM;            \
         (void)x, (void)y, (void)z, rondo_not_allowed_in_an_item_loop;                             \
         rondo_not_allowed_in_an_item_loop = 0)

#define RONDO_FOR_EACH_INDEX(i, count)                                                             \
    RONDO__ITEMS_3(RONDO__BARRIER(), rondo__x, rondo__y, rondo__z)                                 \
    for (size_t rondo__end = (count), rondo__index_of_turn = RONDO__RANK(rondo__item_x);           \
         rondo__index_of_turn < rondo__end; rondo__index_of_turn += RONDO__STRIDE)                 \
        for (size_t i = rondo__index_of_turn, rondo__once = 1; (void)i, rondo__once;               \
             rondo__once = 0)

/* What every operation declares first. */
#define RONDO__BEGIN_OPERATION(value)                                                              \
    const size_t RONDO__THREAD_IDS;                                                                \
    __attribute__((unused)) const uint32_t rondo__me = (uint32_t)RONDO_LOCAL_INDEX,                \
                                           rondo__all = (uint32_t)RONDO__GROUP_ITEMS,              \
                                           rondo__width = (uint32_t)RONDO_SUB_GROUP_SIZE;          \
    RONDO__NAME_TYPE(value)

/* Evaluates the operand into rondo__own. */
#define RONDO__EVALUATE(op, value)                                                                 \
    __attribute__((unused)) int rondo_not_allowed_in_an_item_loop;                                 \
    const rondo__T rondo__given = RONDO__HAS_ITEM ? +(value) : op##_IDENTITY(rondo__T);            \
    rondo__T rondo__own = op(op##_IDENTITY(rondo__T), rondo__given);

/* The same for an operand that moves unchanged. */
#define RONDO__EVALUATE_AS_IS(value)                                                               \
    __attribute__((unused)) int rondo_not_allowed_in_an_item_loop;                                 \
    rondo__T rondo__own = RONDO__HAS_ITEM ? +(value) : 0;

#define RONDO__DELIVER(to, result)                                                                 \
    if (RONDO__HAS_ITEM) {                                                                         \
        (to) = (result);                                                                           \
    }

/* The first RONDO__WARP slots hold a value for each warp. */
#define RONDO__SLOT(index) (*(RONDO_LOCAL_SPACE rondo__T *)rondo__untyped(rondo__slots + (index)))

/* Folds the warps' values into rondo__total, and does `before_each` on the way. */
#define RONDO__FOLD_WARPS(op, before_each)                                                         \
    RONDO__BARRIER();                                                                              \
    for (uint32_t rondo__warp = 0; rondo__warp * RONDO__WARP < rondo__all; rondo__warp++) {        \
        const rondo__T rondo__part = RONDO__SLOT(rondo__warp);                                     \
        before_each;                                                                               \
        rondo__total = op(rondo__total, rondo__part);                                              \
    }

#define RONDO__ENDS_WARP (rondo__me % RONDO__WARP == RONDO__WARP - 1 || rondo__me + 1 == rondo__all)

/* clang-format off */
#define RONDO__GROUP_REDUCE(op, value)                                                             \
    RONDO__EXPRESSION(rondo__total,                                                                \
        RONDO__BEGIN_OPERATION(value)                                                              \
        rondo__T rondo__total = op##_IDENTITY(rondo__T);                                           \
        RONDO__REGION(RONDO__BARRIER()) {                                                          \
            RONDO__EVALUATE(op, value)                                                             \
            RONDO__LANES_REDUCE(op, RONDO__WARP, RONDO__ENDS_WARP)                                 \
            if (RONDO__ENDS_WARP) {                                                                \
                RONDO__SLOT(rondo__me / RONDO__WARP) = rondo__own;                                 \
            }                                                                                      \
            RONDO__FOLD_WARPS(op, (void)0)                                                         \
        })

#define RONDO__GROUP_SCAN(op, to, value)                                                           \
    RONDO__EXPRESSION(rondo__total,                                                                \
        RONDO__BEGIN_OPERATION(value)                                                              \
        rondo__T rondo__total = op##_IDENTITY(rondo__T);                                           \
        RONDO__REGION(RONDO__BARRIER()) {                                                          \
            RONDO__EVALUATE(op, value)                                                             \
            const rondo__T rondo__last = rondo__own;                                               \
            RONDO__LANES_SCAN(op, RONDO__WARP)                                                     \
            if (RONDO__ENDS_WARP) {                                                                \
                RONDO__SLOT(rondo__me / RONDO__WARP) = op(rondo__own, rondo__last);                \
            }                                                                                      \
            RONDO__FOLD_WARPS(op, if (rondo__warp == rondo__me / RONDO__WARP)                      \
                                      rondo__own = op(rondo__total, rondo__own))                   \
            RONDO__DELIVER(to, rondo__own)                                                         \
        })

#define RONDO_GROUP_BROADCAST(value, index)                                                        \
    RONDO__EXPRESSION(rondo__result,                                                               \
        RONDO__BEGIN_OPERATION(value)                                                              \
        rondo__T rondo__result = 0;                                                                \
        RONDO__REGION(RONDO__BARRIER()) {                                                          \
            RONDO__EVALUATE_AS_IS(value)                                                           \
            if (rondo__me == (size_t)(index) % rondo__all) {                                       \
                RONDO__SLOT(0) = rondo__own;                                                       \
            }                                                                                      \
            RONDO__BARRIER();                                                                      \
            rondo__result = RONDO__SLOT(0);                                                        \
        })

/* The rest of the arguments turn the operand into a result, in rondo__own. */
#define RONDO__IN_SUB_GROUP(to, value, ...)                                                        \
    do {                                                                                           \
        RONDO__BEGIN_OPERATION(value)                                                              \
        RONDO__REGION(RONDO__SUB_GROUP_BARRIER()) {                                                \
            __VA_ARGS__                                                                            \
            RONDO__DELIVER(to, rondo__own)                                                         \
        }                                                                                          \
    } while (0)

#define RONDO__SUB_GROUP_REDUCE(op, to, value)                                                     \
    RONDO__IN_SUB_GROUP(to, value, RONDO__EVALUATE(op, value)                                      \
                                   RONDO__LANES_REDUCE(op, rondo__width, 1))

#define RONDO__SUB_GROUP_SCAN(op, to, value)                                                       \
    RONDO__IN_SUB_GROUP(to, value, RONDO__EVALUATE(op, value) RONDO__LANES_SCAN(op, rondo__width))

#define RONDO_SUB_GROUP_SHUFFLE(to, value, lane)                                                   \
    RONDO__IN_SUB_GROUP(to, value,                                                                 \
        RONDO__EVALUATE_AS_IS(value)                                                               \
        const uint32_t rondo__from = RONDO__HAS_ITEM ? (uint32_t)(lane) % rondo__width : 0;        \
        RONDO__LANES_SHUFFLE(rondo__from))

#define RONDO_SUB_GROUP_BALLOT(to, condition)                                                      \
    RONDO__IN_SUB_GROUP(to, 0U, RONDO__EVALUATE_AS_IS((condition) ? 1U : 0U) RONDO__LANES_BALLOT)

#define RONDO_SUB_GROUP_MATCH(to, value, bits)                                                     \
    RONDO__IN_SUB_GROUP(to, 0U, RONDO__EVALUATE_AS_IS((uint32_t)(value)) RONDO__LANES_MATCH(bits))
/* clang-format on */

/* NOLINTEND(bugprone-macro-parentheses) */

#endif

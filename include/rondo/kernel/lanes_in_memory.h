/* The operations among a warp's lanes that threads.h needs, through local memory: for OpenCL C 1.2,
 * which has no sub-groups, and for `rondo cc`. Include rondo/kernel.h instead.
 *
 * Each turns rondo__own into its result. Every item writes its own slot, and reads those of its
 * sub-group. The barrier that starts the next operation keeps the slots until all have read. */
#ifndef RONDO_KERNEL_LANES_IN_MEMORY_H
#define RONDO_KERNEL_LANES_IN_MEMORY_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators. */

#define RONDO__DECLARE_SLOTS                                                                       \
    RONDO__LOCAL_STORAGE(uint64_t, rondo__slots[RONDO__WARP + RONDO_MAX_GROUP_ITEMS])

#define RONDO__PUBLISH                                                                             \
    RONDO__SLOT(RONDO__WARP + rondo__me) = rondo__own;                                             \
    RONDO__SUB_GROUP_BARRIER();

/* Folds the sub-group's slots below `end`. */
#define RONDO__FOLD_LANES(op, width, end)                                                          \
    RONDO__PUBLISH                                                                                 \
    rondo__own = op##_IDENTITY(rondo__T);                                                          \
    for (uint32_t rondo__other = rondo__me & ~((width)-1U); rondo__other < (end);                  \
         rondo__other++) {                                                                         \
        const rondo__T rondo__theirs = RONDO__SLOT(RONDO__WARP + rondo__other);                    \
        rondo__own = op(rondo__own, rondo__theirs);                                                \
    }

#define RONDO__END_OF_LANES(width)                                                                 \
    ((rondo__me | ((width)-1U)) < rondo__all ? (rondo__me | ((width)-1U)) + 1 : rondo__all)

/* Only the items for which `is_needed` holds get the result. */
#define RONDO__LANES_REDUCE(op, width, is_needed)                                                  \
    RONDO__FOLD_LANES(op, width, (is_needed) ? RONDO__END_OF_LANES(width) : 0)

#define RONDO__LANES_SCAN(op, width) RONDO__FOLD_LANES(op, width, rondo__me)

#define RONDO__LANES_SHUFFLE(lane)                                                                 \
    RONDO__PUBLISH                                                                                 \
    rondo__own = RONDO__SLOT(RONDO__WARP + (rondo__me & ~(rondo__width - 1)) + (lane));

#define RONDO__LANES_BALLOT                                                                        \
    rondo__own <<= rondo__me % rondo__width;                                                       \
    RONDO__LANES_REDUCE(RONDO__OP_OR, rondo__width, 1)

/* A thread with no item publishes a value that matches none. */
#define RONDO__LANES_MATCH(bits)                                                                   \
    const uint64_t rondo__key =                                                                    \
        RONDO__HAS_ITEM ? RONDO__LOW_BITS(rondo__own, bits) : ~UINT64_C(0);                        \
    rondo__slots[RONDO__WARP + rondo__me] = rondo__key;                                            \
    RONDO__SUB_GROUP_BARRIER();                                                                    \
    rondo__own = 0;                                                                                \
    for (uint32_t rondo__other = rondo__me & ~(rondo__width - 1);                                  \
         rondo__other < RONDO__END_OF_LANES(rondo__width); rondo__other++) {                       \
        rondo__own |= (uint32_t)(rondo__slots[RONDO__WARP + rondo__other] == rondo__key)           \
                      << rondo__other % rondo__width;                                              \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif

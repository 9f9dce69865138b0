/* The dialect's usual form on the CPU: the body runs once for each work-group, and an item loop is
 * a loop that the compiler can vectorise. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_HOST_LOOPS_H
#define RONDO_KERNEL_HOST_LOOPS_H

/* The work-group that is running. Inlining turns it into registers and constants. */
typedef struct rondo__group {
    size_t items[3], size[3], count[3], id[3];
    bool in_item_loop; /* still set after the body if it returned from inside one */
} rondo__group;

static inline void rondo__group_set(rondo__group *group, int d, const rondo_range *range,
                                    size_t fixed_size, size_t *index)
{
    group->items[d] = range->items[d];
    group->size[d] = fixed_size ? fixed_size : range->group[d];
    /* The divisions are half of what a launch of one group costs, so they are avoided. */
    group->count[d] =
        group->items[d] <= group->size[d] ? 1 : (group->items[d] - 1) / group->size[d] + 1;
    group->id[d] = 0;
    if (*index > 0) {
        group->id[d] = *index % group->count[d];
        *index /= group->count[d];
    }
}

static inline rondo__group rondo__group_at(const rondo_range *range, size_t index, size_t x,
                                           size_t y, size_t z)
{
    rondo__group group;
    rondo__group_set(&group, 0, range, x, &index);
    rondo__group_set(&group, 1, range, y, &index);
    rondo__group_set(&group, 2, range, z, &index);
    group.in_item_loop = false;
    return group;
}

static inline void rondo__group_advance(rondo__group *group)
{
    if (++group->id[0] == group->count[0]) {
        group->id[0] = 0;
        if (++group->id[1] == group->count[1]) {
            group->id[1] = 0;
            group->id[2]++;
        }
    }
}

/* How many of a row's `items` have an index, if the first one's is `first`. */
static inline size_t rondo__row_length(size_t items, size_t first, size_t end)
{
    return first >= end ? 0 : end - first < items ? end - first : items;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

#define RONDO__BARRIER() (void)0
#define RONDO__SUB_GROUP_BARRIER() (void)0
#define RONDO__LOCAL_STORAGE(type, declarator) RONDO__SHARED type declarator;
#define RONDO__PRIVATE_SLOTS RONDO__GROUP_ITEMS
#define RONDO__PRIVATE_SLOT RONDO_LOCAL_INDEX
#define RONDO__IS_LEADER 1

#define RONDO__ALONG(item, d)                                                                      \
    for (size_t item = 0, item##_end = RONDO__EXTENT(d); item < item##_end; item++)

/* The innermost loop runs once, so that `break` ends one item's turn, as it does on a GPU. */
#define RONDO__ITEMS_3(barrier, x, y, z)                                                           \
    RONDO__REGION(barrier)                                                                         \
    RONDO__ALONG(rondo__item_z, 2)                                                                 \
    RONDO__ALONG(rondo__item_y, 1)                                                                 \
    RONDO__ALONG(rondo__item_x, 0)                                                                 \
    for (size_t x = RONDO__GLOBAL_ID(rondo__item_x, 0), y = RONDO__GLOBAL_ID(rondo__item_y, 1),    \
                z = RONDO__GLOBAL_ID(rondo__item_z, 2), rondo_not_allowed_in_an_item_loop = 1;     \
         (void)x, (void)y, (void)z, rondo_not_allowed_in_an_item_loop;                             \
         rondo_not_allowed_in_an_item_loop = 0)

/* The loop over the items is inside the loop over the turns, so that it visits neighbours. */
/* clang-format off */
#define RONDO_FOR_EACH_INDEX(i, count)                                                             \
    RONDO__REGION(RONDO__BARRIER())                                                                \
    for (size_t rondo__base = 0, rondo__end = (count); rondo__base < rondo__end;                   \
         rondo__base += RONDO__STRIDE)                                                             \
    RONDO__ALONG(rondo__item_z, 2)                                                                 \
    RONDO__ALONG(rondo__item_y, 1)                                                                 \
    for (size_t rondo__item_x = 0, rondo__row = rondo__base + RONDO__RANK(0),                      \
                rondo__length = rondo__row_length(RONDO__EXTENT(0), rondo__row, rondo__end);       \
         rondo__item_x < rondo__length; rondo__item_x++)                                           \
    for (size_t i = rondo__row + rondo__item_x, rondo_not_allowed_in_an_item_loop = 1;             \
         (void)i, rondo_not_allowed_in_an_item_loop; rondo_not_allowed_in_an_item_loop = 0)
/* clang-format on */

/* At -O2, gcc vectorises no loop whose length it does not know. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__)
#define RONDO__BODY_OPTIONS __attribute__((optimize("tree-vectorize", "vect-cost-model=dynamic")))
#else
#define RONDO__BODY_OPTIONS
#endif
#define RONDO__FUNCTION_OPTIONS

#define RONDO__MEMBER(kernel, access, type, name)                                                  \
    RONDO__IF_PASSED(access, (, rondo__args.name), (, (type)rondo__dynamic))
#define RONDO__DECLARE_DYNAMIC(k, access, type, name)                                              \
    RONDO__IF_PASSED(access, (),                                                                   \
                     (void *rondo__dynamic = __builtin_alloca_with_align(                          \
                          rondo__raw->kernel->footprint->dynamic_bytes, 512 /* bits */);))

#define RONDO__DEFINE_RUN(x, y, z, Args, ...)                                                      \
    __attribute__((unused)) static RONDO__BODY_OPTIONS bool RONDO__NAMED(run, __VA_ARGS__)(        \
        const rondo_args *rondo__raw, const rondo_range *rondo__launch, size_t rondo__first,       \
        size_t rondo__end)                                                                         \
    {                                                                                              \
        __attribute__((unused)) const Args rondo__args = *(const Args *)(const void *)rondo__raw;  \
        RONDO__EACH(RONDO__DECLARE_DYNAMIC, __VA_ARGS__)                                           \
        rondo__group rondo__at = rondo__group_at(rondo__launch, rondo__first, x, y, z);            \
        for (; rondo__first < rondo__end && !rondo__at.in_item_loop; rondo__first++) {             \
            RONDO__NAMED(body, __VA_ARGS__)                                                        \
            (&rondo__at, x != 0 RONDO__EACH(RONDO__MEMBER, __VA_ARGS__));                          \
            rondo__group_advance(&rondo__at);                                                      \
        }                                                                                          \
        return !rondo__at.in_item_loop;                                                            \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif

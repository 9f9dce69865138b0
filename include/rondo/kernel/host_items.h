/* The dialect's form under `rondo cc`: each item runs the whole body on the engine of items.h, as a
 * GPU's thread does. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_HOST_ITEMS_H
#define RONDO_KERNEL_HOST_ITEMS_H

#include <rondo/items.h>

/* Keeps -Wpedantic from objecting to __COUNTER__. */
#ifdef __clang__
#pragma clang system_header
#endif

/* One item's view of its work-group. */
typedef struct rondo__group {
    size_t items[3], size[3], count[3], id[3], local[3];
    size_t private_slots;
    const rondo_item *item;
    bool is_leader;
    bool in_item_loop; /* still set after the body if it returned from inside one */
} rondo__group;

/* Every item calls these two, and they touch nothing that it shares. */
#define RONDO__UNCHECKED static __attribute__((unused, noinline, no_sanitize("thread")))

RONDO__UNCHECKED void rondo__group_of(const rondo_item *item, rondo__group *out_group)
{
    for (int d = 0; d < 3; d++) {
        out_group->items[d] = item->group->items[d];
        out_group->size[d] = item->group->size[d];
        out_group->count[d] = item->group->count[d];
        out_group->id[d] = item->group->id[d];
        out_group->local[d] = item->local[d];
    }
    out_group->private_slots = 1;
    out_group->item = item;
    out_group->is_leader = item->index == 0;
    out_group->in_item_loop = false;
}

enum { RONDO__MARGIN_BYTES = 128 << 10 };

RONDO__UNCHECKED void rondo__declare_local(const rondo__group *group, const char *name,
                                           uintptr_t start, size_t bytes, const void *before,
                                           const void *after)
{
    const rondo_local local = {name, (void *)start, bytes, {before, after}, RONDO__MARGIN_BYTES,
                               true};
    rondo_item_declare_local(group->item, &local);
}

/* Gives the group its dynamic local memory, which like any other is at most 1 MiB. */
RONDO__UNCHECKED void *rondo__declare_dynamic(const rondo__group *group, const char *name,
                                              const rondo_args *args)
{
    __attribute__((
        aligned(64))) static char room[RONDO__MARGIN_BYTES + (1 << 20) + RONDO__MARGIN_BYTES];
    char *start = room + RONDO__MARGIN_BYTES;
    const size_t bytes = args->kernel->footprint->dynamic_bytes;
    rondo__declare_local(group, name, (uintptr_t)start, bytes, room, start + bytes);
    return start;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

#define RONDO__BARRIER() rondo_item_barrier(rondo__here->item, RONDO_SCOPE_WORK_GROUP, __COUNTER__)
#define RONDO__SUB_GROUP_BARRIER()                                                                 \
    rondo_item_barrier(rondo__here->item, RONDO_SCOPE_SUB_GROUP, __COUNTER__)
#define RONDO__THREAD_ID(d) rondo__here->local[d]

/* clang always lays out variables in the order of their definitions. */
#ifdef __clang__
#define RONDO__LAID_OUT RONDO__SHARED
#else
#define RONDO__LAID_OUT RONDO__SHARED __attribute__((no_reorder))
#endif

/* Only a static variable has one address for all items and keeps its name and type.
 *
 * A macro cannot take the name out of a declarator such as `tile[4][4]`. But read as an expression,
 * the declarator has an address, which is as far from the start as it would be in a struct. */
#define RONDO__LOCAL_STORAGE(type, declarator)                                                     \
    RONDO__LOCAL_BETWEEN(type, declarator, RONDO__CAT(rondo__margin_, __COUNTER__),                \
                         RONDO__CAT(rondo__margin_, __COUNTER__))
/* clang-format off */
#define RONDO__LOCAL_BETWEEN(type, declarator, before, after)                                      \
    RONDO__LAID_OUT static char before[RONDO__MARGIN_BYTES];                                       \
    RONDO__LAID_OUT static type declarator;                                                        \
    RONDO__LAID_OUT static char after[RONDO__MARGIN_BYTES];                                        \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Warray-bounds\"")                                           \
    {                                                                                              \
        struct rondo__measured {                                                                   \
            type declarator;                                                                       \
        };                                                                                         \
        rondo__declare_local(rondo__here, #declarator,                                             \
                             (uintptr_t)&declarator - offsetof(struct rondo__measured, declarator),\
                             sizeof(struct rondo__measured), before, after);                       \
    }                                                                                              \
    _Pragma("GCC diagnostic pop")
/* clang-format on */

/* With a length that it cannot see, the compiler does not warn that a value which one item loop
 * sets may be uninitialised in the next. */
#define RONDO__PRIVATE_SLOTS rondo__here->private_slots
#define RONDO__PRIVATE_SLOT (0 * rondo__item_x)

#define RONDO__IS_LEADER rondo__here->is_leader

/* gcc does not instrument a struct that a call takes from memory or returns into it. So it is made
 * to inline the kernel's functions, even in a build without optimisation. */
#ifdef __clang__
#define RONDO__INLINE_BODY
#else
#define RONDO__INLINE_BODY __attribute__((flatten))
#endif
#if defined(__clang__) || defined(__OPTIMIZE__)
#define RONDO__FUNCTION_OPTIONS
#else
#define RONDO__FUNCTION_OPTIONS __attribute__((optimize("Og", "inline")))
#endif
#define RONDO__BODY_OPTIONS RONDO__FUNCTION_OPTIONS

#define RONDO__MEMBER(kernel, access, type, name)                                                  \
    RONDO__IF_PASSED(access, (, rondo__args->name), (, (type)rondo__dynamic))
#define RONDO__DECLARE_DYNAMIC(kernel, access, type, name)                                         \
    RONDO__IF_PASSED(                                                                              \
        access, (),                                                                                \
        (void *rondo__dynamic = rondo__declare_dynamic(&rondo__at, #name, rondo__raw);))

/* The items read a copy of the arguments, so the sanitizer sees the command's own being read once.
 */
#define RONDO__DEFINE_RUN(x, y, z, Args, ...)                                                      \
    static RONDO__BODY_OPTIONS RONDO__INLINE_BODY bool RONDO__NAMED(one_item, __VA_ARGS__)(        \
        const rondo_item *rondo__item, const rondo_args *rondo__raw)                               \
    {                                                                                              \
        __attribute__((unused)) const Args *rondo__args = (const Args *)(const void *)rondo__raw;  \
        rondo__group rondo__at;                                                                    \
        rondo__group_of(rondo__item, &rondo__at);                                                  \
        RONDO__EACH(RONDO__DECLARE_DYNAMIC, __VA_ARGS__)                                           \
        RONDO__NAMED(body, __VA_ARGS__)                                                            \
        (&rondo__at, x != 0 RONDO__EACH(RONDO__MEMBER, __VA_ARGS__));                              \
        return !rondo__at.in_item_loop;                                                            \
    }                                                                                              \
    __attribute__((unused)) static bool RONDO__NAMED(run, __VA_ARGS__)(                            \
        const rondo_args *rondo__raw, const rondo_range *rondo__launch, size_t rondo__first,       \
        size_t rondo__end)                                                                         \
    {                                                                                              \
        static const rondo_items rondo__items = {RONDO__NAMED(one_item, __VA_ARGS__), RONDO__WARP, \
                                                 true, false};                                     \
        const Args rondo__args = *(const Args *)(const void *)rondo__raw;                          \
        return rondo_items_run(&rondo__items, &rondo__args.rondo__head, rondo__launch,             \
                               rondo__first, rondo__end);                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif

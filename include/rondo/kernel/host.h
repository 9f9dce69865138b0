/* The kernel dialect on the CPU, in C and C++. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_HOST_H
#define RONDO_KERNEL_HOST_H

#include <assert.h>
#include <math.h>
#include <rondo/kernel/footprint.h>
#include <rondo/kernel/forms.h>
#include <rondo/kernel/host_atomic.h>

/* `rondo cc` defines this. */
#ifdef RONDO__ITEMS_AS_THREADS
#include <rondo/kernel/host_items.h>
#include <rondo/kernel/lanes_in_memory.h>
#include <rondo/kernel/threads.h>
#else
#include <rondo/kernel/host_group.h>
#include <rondo/kernel/host_loops.h>
#endif

#define RONDO_FUNCTION static inline __attribute__((unused)) RONDO__FUNCTION_OPTIONS
#define RONDO_GLOBAL_SPACE
#define RONDO_LOCAL_SPACE
#define RONDO_CONSTANT_SPACE
#define RONDO_CONSTANT __attribute__((unused)) static const

#define RONDO__BUILT_IN static inline __attribute__((always_inline, unused))
#define RONDO__EXPRESSION(result, ...) (__extension__({ __VA_ARGS__ result; }))

#define RONDO__GROUP_FUNCTION RONDO__BUILT_IN RONDO__BODY_OPTIONS
#define RONDO__GROUP_PARAMETERS                                                                    \
    __attribute__((unused)) rondo__group *rondo__here, __attribute__((unused)) bool rondo__sized
#define RONDO__GROUP_ARGUMENTS rondo__here, rondo__sized

#define RONDO__SHARED __attribute__((aligned(64)))

#define RONDO_RANGE_SIZE(d) (rondo__here->items[d] + 0)
#define RONDO_GROUP_COUNT(d) (rondo__here->count[d] + 0)
#define RONDO_GROUP_SIZE(d) (rondo__here->size[d] + 0)
#define RONDO_GROUP_ID(d) (rondo__here->id[d] + 0)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

/* A variable-length array with a slot for each item that runs this copy of the body. The launch has
 * checked that it fits. */
/* clang-format off */
#define RONDO__PRIVATE_STORAGE(declaration)                                                        \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wvla\"")                                                    \
    __extension__ declaration[RONDO__PRIVATE_SLOTS];                                               \
    _Pragma("GCC diagnostic pop")
/* clang-format on */

/* Runs what follows once. Its condition is a local, so that even under a sanitizer the compiler
 * sees that a leader block does run, and does not warn that what it sets may be uninitialised. */
#define RONDO__REGION(barrier)                                                                     \
    for (bool rondo__turn =                                                                        \
             (rondo_not_allowed_in_an_item_loop(), barrier, rondo__here->in_item_loop = true);     \
         rondo__turn; rondo__turn = rondo__here->in_item_loop = false)

#define RONDO_LEADER                                                                               \
    RONDO__REGION(RONDO__BARRIER())                                                                \
    for (int rondo_not_allowed_in_an_item_loop = RONDO__IS_LEADER;                                 \
         rondo_not_allowed_in_an_item_loop; rondo_not_allowed_in_an_item_loop = 0)

#define RONDO__FIELD(kernel, access, type, name) RONDO__IF_PASSED(access, (type name;), ())
#define RONDO__ARGUMENT(kernel, access, type, name) RONDO__IF_PASSED(access, (, name), ())
#define RONDO__DESCRIBE(kernel, access, type, name)                                                \
    RONDO__IF_PASSED(access,                                                                       \
                     ({#name, offsetof(rondo__args_##kernel, name), sizeof(type), access}, ), ())

#define RONDO__BODY(...)                                                                           \
    RONDO__GROUP_FUNCTION void RONDO__NAMED(body, __VA_ARGS__)(                                    \
        RONDO__GROUP_PARAMETERS RONDO__EACH(RONDO__PARAMETER, __VA_ARGS__))

/* clang-tidy 14 misses that a pointer goes into the struct, and would ask every user for const. */
/* NOLINTBEGIN(readability-non-const-parameter) */
#define RONDO__DEFINE_ARGS(Args, ...)                                                              \
    typedef struct {                                                                               \
        rondo_args rondo__head;                                                                    \
        RONDO__EACH(RONDO__FIELD, __VA_ARGS__)                                                     \
    } Args;                                                                                        \
    RONDO_FUNCTION Args RONDO__NAMED(pack, __VA_ARGS__)(                                           \
        const rondo_kernel *rondo__kernel RONDO__EACH(RONDO__PASSED_PARAMETER, __VA_ARGS__))       \
    {                                                                                              \
        Args rondo__args = {{rondo__kernel} RONDO__EACH(RONDO__ARGUMENT, __VA_ARGS__)};            \
        return rondo__args;                                                                        \
    }                                                                                              \
    RONDO__ALIAS_PACK(RONDO__NAME(__VA_ARGS__))                                                    \
    RONDO__ASSERT_PLAIN(Args)                                                                      \
    static_assert(sizeof(Args) <= RONDO_MAX_ARGS_BYTES, "the kernel's arguments are too large");   \
    static_assert(__alignof__(Args) <= RONDO_MAX_ARGS_ALIGNMENT, "an argument is over-aligned")
/* NOLINTEND(readability-non-const-parameter) */

#ifdef __cplusplus
#define RONDO__ASSERT_PLAIN(Args)                                                                  \
    static_assert(__is_trivially_copyable(Args), "a kernel's arguments are copied as bytes");
#else
#define RONDO__ASSERT_PLAIN(Args)
#endif

#define RONDO__DESCRIBE_KERNEL(x, y, z, run, forms, footprint, ...)                                \
    static const rondo_param RONDO__NAMED(params, __VA_ARGS__)[] = {                               \
        RONDO__EACH(RONDO__DESCRIBE, __VA_ARGS__){"", 0, 0, RONDO_ACCESS_VALUE}};                  \
    __attribute__((unused)) static const rondo_kernel RONDO__NAME(__VA_ARGS__) = {                 \
        sizeof(rondo_kernel),                                                                      \
        RONDO__STRING(RONDO__NAME(__VA_ARGS__)),                                                   \
        __LINE__,                                                                                  \
        RONDO__NAMED(params, __VA_ARGS__),                                                         \
        sizeof RONDO__NAMED(params, __VA_ARGS__) / sizeof(rondo_param) - 1,                        \
        sizeof(RONDO__NAMED(args, __VA_ARGS__)),                                                   \
        {x, y, z},                                                                                 \
        run,                                                                                       \
        forms,                                                                                     \
        footprint}

#define RONDO__DEFINE(x, y, z, ...)                                                                \
    RONDO__DEFINE_ARGS(RONDO__NAMED(args, __VA_ARGS__), __VA_ARGS__);                              \
    RONDO__BODY(__VA_ARGS__);                                                                      \
    RONDO__DEFINE_RUN(x, y, z, RONDO__NAMED(args, __VA_ARGS__), __VA_ARGS__)                       \
    RONDO__DEFINE_FOOTPRINT(__VA_ARGS__);                                                          \
    RONDO__DECLARE_FORMS(RONDO__NAME(__VA_ARGS__));                                                \
    RONDO__DESCRIBE_KERNEL(x, y, z, RONDO__HOST_FORM(RONDO__NAMED(run, __VA_ARGS__)),              \
                           &RONDO__NAMED(forms, __VA_ARGS__),                                      \
                           &RONDO__NAMED(footprint, __VA_ARGS__), __VA_ARGS__);                    \
    RONDO__DEFINE_FORMS(RONDO__NAME(__VA_ARGS__))                                                  \
    RONDO__BODY(__VA_ARGS__)

#define RONDO_KERNEL_SIGNATURE(...)                                                                \
    RONDO__DEFINE_ARGS(RONDO__NAMED(args, __VA_ARGS__), __VA_ARGS__);                              \
    RONDO__DESCRIBE_KERNEL(0, 0, 0, NULL, NULL, NULL, __VA_ARGS__)

#define RONDO_KERNEL(...) RONDO__DEFINE(0, 0, 0, __VA_ARGS__)
#define RONDO_SIZED_KERNEL(size, ...) RONDO__DEFINE_SIZED(RONDO__XYZ size, __VA_ARGS__)
#define RONDO__DEFINE_SIZED(...) RONDO__DEFINE(__VA_ARGS__)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif

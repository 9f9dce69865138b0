/* The built-in operators on one storage type form a family, whose kernels take the operator as a
 * parameter. That makes four sets of kernels to compile, and not thirty-six. */
#ifndef RONDO_ALGO_KERNELS_FAMILY_H
#define RONDO_ALGO_KERNELS_FAMILY_H

#include <rondo/operator.h>

/* The members, as X(variant, operator). Signed integers differ from unsigned ones only in min and
 * max. */
#define RONDO__ARITHMETIC_MEMBERS(X, tag)                                                          \
    X(0, rondo_sum_##tag) X(1, rondo_product_##tag) X(2, rondo_min_##tag) X(3, rondo_max_##tag)
#define RONDO__INTEGER_MEMBERS(X, bits)                                                            \
    RONDO__ARITHMETIC_MEMBERS(X, u##bits)                                                          \
    X(4, rondo_and_u##bits)                                                                        \
    X(5, rondo_or_u##bits) X(6, rondo_xor_u##bits) X(7, rondo_min_i##bits) X(8, rondo_max_i##bits)
#define RONDO__FLOATING_MEMBERS(X, bits)                                                           \
    RONDO__ARITHMETIC_MEMBERS(X, f##bits) X(4, least_f##bits) X(5, greatest_f##bits)

enum { RONDO__LEAST = 4, RONDO__SIGNED_MIN = 7, RONDO__VARIANTS = 9 }; /* each, then its opposite */

/* Like min and max, but the result is NaN if no element is a number, which tells that case from an
 * infinite element. */
#define RONDO__DEFINE_EXTREMES(tag, T, nan)                                                        \
    RONDO__DEFINE_BUILTIN(least_##tag, T, rondo__##tag##_from_bits(nan),                           \
                          RONDO__FLOATING_EXTREME(a_, <, b_))                                      \
    RONDO__DEFINE_BUILTIN(greatest_##tag, T, rondo__##tag##_from_bits(nan),                        \
                          RONDO__FLOATING_EXTREME(a_, >, b_))

RONDO__DEFINE_EXTREMES(f32, float, ~0U)
RONDO__WITH_DOUBLE(RONDO__DEFINE_EXTREMES(f64, double, ~(uint64_t)0))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

#define RONDO__IDENTITY_CASE(variant, op)                                                          \
    case variant:                                                                                  \
        return (Stored)rondo__identity_##op(0);
#define RONDO__COMBINE_CASE(variant, op)                                                           \
    case variant:                                                                                  \
        return (Stored)rondo__combine_##op(0, (RONDO__T(op))a, (RONDO__T(op))b);

/* On a GPU, each hot loop is compiled for each variant. The virtual device does without. */
#ifdef RONDO_KERNEL_HOST_H
#define RONDO__FLOATING_VARIANTS(...) RONDO__AS_VARIANT(spans_.variant, __VA_ARGS__)
#define RONDO__INTEGER_VARIANTS RONDO__FLOATING_VARIANTS
#else
#define RONDO__VARIANT_CASE(variant, ...)                                                          \
    case variant:                                                                                  \
        RONDO__AS_VARIANT(variant, __VA_ARGS__);                                                   \
        break;
#define RONDO__THREE_CASES(first, ...)                                                             \
    RONDO__VARIANT_CASE(first, __VA_ARGS__)                                                        \
    RONDO__VARIANT_CASE(first + 1, __VA_ARGS__) RONDO__VARIANT_CASE(first + 2, __VA_ARGS__)
#define RONDO__FLOATING_VARIANTS(...)                                                              \
    switch (spans_.variant) {                                                                      \
        RONDO__THREE_CASES(0, __VA_ARGS__) RONDO__THREE_CASES(3, __VA_ARGS__)                      \
    }
#define RONDO__INTEGER_VARIANTS(...)                                                               \
    switch (spans_.variant) {                                                                      \
        RONDO__THREE_CASES(0, __VA_ARGS__)                                                         \
        RONDO__THREE_CASES(3, __VA_ARGS__) RONDO__THREE_CASES(6, __VA_ARGS__)                      \
    }
#endif

#define RONDO__DEFINE_FAMILY(family, T, KIND, bits)                                                \
    typedef T RONDO__T(family);                                                                    \
    RONDO_FUNCTION T rondo__identity_##family(uint32_t variant)                                    \
    {                                                                                              \
        typedef T Stored;                                                                          \
        switch (variant) {                                                                         \
        default:                                                                                   \
            RONDO__##KIND##_MEMBERS(RONDO__IDENTITY_CASE, bits)                                    \
        }                                                                                          \
    }                                                                                              \
    RONDO__COMBINE(family, a, b)                                                                   \
    {                                                                                              \
        typedef T Stored;                                                                          \
        switch (variant_) {                                                                        \
        default:                                                                                   \
            RONDO__##KIND##_MEMBERS(RONDO__COMBINE_CASE, bits)                                     \
        }                                                                                          \
    }                                                                                              \
    RONDO__DEFINE_PLAIN_READ(family)                                                               \
    RONDO__DEFINE_TILED_REDUCE(family, T, family, RONDO__##KIND##_VARIANTS, x)                     \
    RONDO__DEFINE_TILED_SCAN(family, RONDO__##KIND##_VARIANTS)                                     \
    RONDO__DEFINE_SINGLE_PASS_SCAN(family, RONDO__##KIND##_VARIANTS)                               \
    RONDO__DEFINE_TILED_SEGMENTED_SCAN(family, RONDO__##KIND##_VARIANTS)                           \
    RONDO__DEFINE_TILED_COMBINE(family, T, RONDO__##KIND##_VARIANTS)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif

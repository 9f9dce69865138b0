/* The loops of each built-in operator on the host, for host_operators.c alone.
 *
 * Reductions are compiled again for AVX2, which is chosen at run time and gives the same bits. */
#ifndef RONDO_ALGO_HOST_LOOPS_H
#define RONDO_ALGO_HOST_LOOPS_H

#include "algo/kernels/family.h"
#include "algo/operators.h"

#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define WIDE_VECTORS __attribute__((target("avx2")))
#define HAS_WIDE_VECTORS() CPU_FEATURE_ACTIVE(AVX2)
#else
#define WIDE_VECTORS
#define HAS_WIDE_VECTORS() false
#endif

/* `start` points to the initial value, or is NULL for the operator's identity. */
typedef void span_loop(const void *start, void *to, const void *from, size_t count, bool exclusive);
typedef void pair_loop(void *to, const void *left, const void *right, size_t count);

typedef void segment_loop(const void *start, const void *carry, void *to, const void *from,
                          const uint8_t *heads, size_t count, uint32_t mode);

typedef struct operator_loops {
    span_loop *fold, *wide_fold, *scan;
    pair_loop *combine;
    segment_loop *segmented_scan;
} operator_loops;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and attributes. */

#define DEFINE_FOLD(name, op, attributes)                                                          \
    attributes static void name(const void *start, void *to, const void *from, size_t count,       \
                                RONDO__UNUSED bool exclusive)                                      \
    {                                                                                              \
        *(RONDO__T(op) *)to = rondo__span_fold_##op(start_##op(start), from, 0, count);            \
    }

#define DEFINE_LOOPS(variant, op)                                                                  \
    RONDO__DEFINE_PLAIN_READ(op)                                                                   \
    RONDO__DEFINE_SPAN_FOLD(op, RONDO__T(op), op, x)                                               \
    RONDO__DEFINE_SPAN_SCAN(op, RONDO__T(op))                                                      \
    RONDO__DEFINE_SEGMENTED_SPAN_SCAN(op, RONDO__T(op))                                            \
    RONDO__INLINE RONDO__T(op) start_##op(const void *start)                                       \
    {                                                                                              \
        RONDO__T(op) value = rondo__identity_##op(0);                                              \
        if (start) {                                                                               \
            memcpy(&value, start, sizeof value);                                                   \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
    DEFINE_FOLD(fold_##op, op, )                                                                   \
    DEFINE_FOLD(wide_fold_##op, op, WIDE_VECTORS)                                                  \
    static void scan_##op(const void *start, void *to, const void *from, size_t count,             \
                          bool exclusive)                                                          \
    {                                                                                              \
        rondo__span_scan_##op(start_##op(start), to, from, 0, count, exclusive);                   \
    }                                                                                              \
    static void segmented_scan_##op(const void *start, const void *carry, void *to,                \
                                    const void *from, const uint8_t *heads, size_t count,          \
                                    uint32_t mode)                                                 \
    {                                                                                              \
        rondo__segmented_span_scan_##op(start_##op(start), start_##op(carry), to, from, heads,     \
                                        count, mode);                                              \
    }                                                                                              \
    static void combine_##op(void *to, const void *left, const void *right, size_t count)          \
    {                                                                                              \
        for (size_t i = 0; i < count; i++) {                                                       \
            ((RONDO__T(op) *)to)[i] = rondo__combine_##op(0, ((const RONDO__T(op) *)left)[i],      \
                                                          ((const RONDO__T(op) *)right)[i]);       \
        }                                                                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

RONDO__INTEGER_MEMBERS(DEFINE_LOOPS, 32)
RONDO__INTEGER_MEMBERS(DEFINE_LOOPS, 64)
RONDO__FLOATING_MEMBERS(DEFINE_LOOPS, 32)
RONDO__FLOATING_MEMBERS(DEFINE_LOOPS, 64)

#define LIST_LOOPS(variant, op)                                                                    \
    [variant] = {fold_##op, wide_fold_##op, scan_##op, combine_##op, segmented_scan_##op},

static const operator_loops loops[][RONDO__VARIANTS] = {
    [RONDO__FAMILY_U32] = {RONDO__INTEGER_MEMBERS(LIST_LOOPS, 32)},
    [RONDO__FAMILY_U64] = {RONDO__INTEGER_MEMBERS(LIST_LOOPS, 64)},
    [RONDO__FAMILY_F32] = {RONDO__FLOATING_MEMBERS(LIST_LOOPS, 32)},
    [RONDO__FAMILY_F64] = {RONDO__FLOATING_MEMBERS(LIST_LOOPS, 64)},
};

/* A sum is scanned 16 bytes at a time, which every processor's vectors hold. Each vector is scanned
 * on its own, so only one addition waits for the one before. `SHIFTED` moves lanes up by one. */
#ifdef __clang__
#define AFTER_ZEROS(v, Index, ...) __builtin_shufflevector(zeros, v, __VA_ARGS__)
#else
#define AFTER_ZEROS(v, Index, ...)                                                                 \
    __builtin_shuffle(zeros, v, (Index __attribute__((vector_size(16)))){__VA_ARGS__})
#endif
#define NARROW_SHIFTED(v) AFTER_ZEROS(v, int32_t, 3, 4, 5, 6)
#define NARROW_SCAN(v) ((v) += NARROW_SHIFTED(v), (v) + AFTER_ZEROS(v, int32_t, 2, 3, 4, 5))
#define WIDE_SHIFTED(v) AFTER_ZEROS(v, int64_t, 1, 2)
#define WIDE_SCAN(v) ((v) + WIDE_SHIFTED(v))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and macros. */
#define DEFINE_SUM_SCAN(op, WIDTH)                                                                 \
    static void vector_scan_##op(const void *start, void *to, const void *from, size_t count,      \
                                 bool exclusive)                                                   \
    {                                                                                              \
        typedef RONDO__T(op) T;                                                                    \
        typedef T vector __attribute__((vector_size(16)));                                         \
        const size_t lanes = sizeof(vector) / sizeof(T);                                           \
        const vector zeros = {0};                                                                  \
        vector before = zeros + start_##op(start);                                                 \
        size_t i = 0;                                                                              \
        for (; count - i >= lanes; i += lanes) {                                                   \
            vector sums;                                                                           \
            memcpy(&sums, (const T *)from + i, sizeof sums);                                       \
            sums = WIDTH##_SCAN(sums);                                                             \
            const vector scanned = before + (exclusive ? WIDTH##_SHIFTED(sums) : sums);            \
            memcpy((T *)to + i, &scanned, sizeof scanned);                                         \
            before += sums[lanes - 1];                                                             \
        }                                                                                          \
        rondo__span_scan_##op(before[0], to, from, i, count, exclusive);                           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SUM_SCAN(rondo_sum_u32, NARROW)
DEFINE_SUM_SCAN(rondo_sum_u64, WIDE)
DEFINE_SUM_SCAN(rondo_sum_f32, NARROW)
DEFINE_SUM_SCAN(rondo_sum_f64, WIDE)

static span_loop *const sum_scans[] = {
    [RONDO__FAMILY_U32] = vector_scan_rondo_sum_u32,
    [RONDO__FAMILY_U64] = vector_scan_rondo_sum_u64,
    [RONDO__FAMILY_F32] = vector_scan_rondo_sum_f32,
    [RONDO__FAMILY_F64] = vector_scan_rondo_sum_f64,
};

#endif

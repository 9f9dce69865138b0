/* The dialect's atomics on the CPU. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_HOST_ATOMIC_H
#define RONDO_KERNEL_HOST_ATOMIC_H

#include <stdint.h>

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter) */

/* In C++ the names are overloads; in C each carries its type, and _Generic chooses. */
#ifdef __cplusplus
#define RONDO__TYPED(operation, tag) rondo__atomic_##operation
#define RONDO__CHOOSE(operation, p) rondo__atomic_##operation
#define RONDO__CHOOSE_ADD(p) rondo__atomic_add
extern "C++" {
#else
#define RONDO__TYPED(operation, tag) rondo__atomic_##operation##_##tag
/* clang-format off */
#define RONDO__INTEGERS(operation)                                                                 \
    int32_t: RONDO__TYPED(operation, i32), uint32_t: RONDO__TYPED(operation, u32),                 \
    int64_t: RONDO__TYPED(operation, i64), uint64_t: RONDO__TYPED(operation, u64)
#define RONDO__CHOOSE(operation, p) _Generic(*(p), RONDO__INTEGERS(operation))
#define RONDO__CHOOSE_ADD(p)                                                                        \
    _Generic(*(p), RONDO__INTEGERS(add), float: rondo__atomic_add_f32,                             \
             double: rondo__atomic_add_f64)
/* clang-format on */
#endif

/* Inlined even without optimisation, so that the address of an atomic leads to the kernel's line.
 */
#define RONDO__ATOMIC_FUNCTION static inline __attribute__((always_inline))

/* An operation that the processor lacks: replace `old` by `next` until nobody interferes. */
#define RONDO__ATOMIC_LOOP(operation, tag, T, next)                                                \
    RONDO__ATOMIC_FUNCTION T RONDO__TYPED(operation, tag)(T * p, T v)                              \
    {                                                                                              \
        T old;                                                                                     \
        T desired;                                                                                 \
        __atomic_load(p, &old, __ATOMIC_RELAXED);                                                  \
        do {                                                                                       \
            desired = (next);                                                                      \
        } while (                                                                                  \
            !__atomic_compare_exchange(p, &old, &desired, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
        return old;                                                                                \
    }

#define RONDO__ATOMICS(tag, T)                                                                     \
    RONDO__ATOMIC_LOOP(min, tag, T, v < old ? v : old)                                             \
    RONDO__ATOMIC_LOOP(max, tag, T, v > old ? v : old)                                             \
    RONDO__ATOMIC_FUNCTION T RONDO__TYPED(add, tag)(T * p, T v)                                    \
    {                                                                                              \
        return __atomic_fetch_add(p, v, __ATOMIC_RELAXED);                                         \
    }                                                                                              \
    RONDO__ATOMIC_FUNCTION T RONDO__TYPED(cas, tag)(T * p, T old, T desired)                       \
    {                                                                                              \
        __atomic_compare_exchange_n(p, &old, desired, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);      \
        return old;                                                                                \
    }

RONDO__ATOMICS(i32, int32_t)
RONDO__ATOMICS(u32, uint32_t)
RONDO__ATOMICS(i64, int64_t)
RONDO__ATOMICS(u64, uint64_t)
RONDO__ATOMIC_LOOP(add, f32, float, old + v)
RONDO__ATOMIC_LOOP(add, f64, double, old + v)

/* gcc warns that ThreadSanitizer ignores fences, but the scheduler does not. */
#pragma GCC diagnostic push
#if !defined(__clang__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wtsan"
#endif
RONDO__ATOMIC_FUNCTION void RONDO_FENCE(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
#pragma GCC diagnostic pop

#ifdef __cplusplus
}
#endif

/* NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter) */

#define RONDO_ATOMIC_ADD(p, v) RONDO__CHOOSE_ADD(p)((p), (v))
#define RONDO_ATOMIC_MIN(p, v) RONDO__CHOOSE(min, p)((p), (v))
#define RONDO_ATOMIC_MAX(p, v) RONDO__CHOOSE(max, p)((p), (v))
#define RONDO_ATOMIC_CAS(p, expected, desired) RONDO__CHOOSE(cas, p)((p), (expected), (desired))
#define RONDO_ATOMIC_AND(p, v) __atomic_fetch_and((p), (v), __ATOMIC_RELAXED)
#define RONDO_ATOMIC_OR(p, v) __atomic_fetch_or((p), (v), __ATOMIC_RELAXED)
#define RONDO_ATOMIC_XOR(p, v) __atomic_fetch_xor((p), (v), __ATOMIC_RELAXED)
#define RONDO_ATOMIC_EXCHANGE(p, v) __atomic_exchange_n((p), (v), __ATOMIC_RELAXED)
#define RONDO_ATOMIC_LOAD(p) __atomic_load_n((p), __ATOMIC_RELAXED)
#define RONDO_ATOMIC_LOAD_ACQUIRE(p) __atomic_load_n((p), __ATOMIC_ACQUIRE)
#define RONDO_ATOMIC_STORE(p, v) __atomic_store_n((p), (v), __ATOMIC_RELAXED)
#define RONDO_ATOMIC_STORE_RELEASE(p, v) __atomic_store_n((p), (v), __ATOMIC_RELEASE)

#endif

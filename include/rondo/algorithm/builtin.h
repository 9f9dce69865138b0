/* What the built-in operators compute. Include rondo/operator.h instead. */
#ifndef RONDO_ALGORITHM_BUILTIN_H
#define RONDO_ALGORITHM_BUILTIN_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

/* Not every GPU compiler has <math.h>, or its INFINITY. */
#define RONDO__DEFINE_FROM_BITS(tag, T, Bits)                                                      \
    RONDO_FUNCTION T rondo__##tag##_from_bits(Bits bits_)                                          \
    {                                                                                              \
        union {                                                                                    \
            Bits bits;                                                                             \
            T value;                                                                               \
        } both_ = {bits_};                                                                         \
        return both_.value;                                                                        \
    }

#define RONDO__DEFINE_BUILTIN(op, T, identity, result)                                             \
    RONDO__DECLARE_OPERATOR(op, T, identity)                                                       \
    RONDO__COMBINE(op, a_, b_)                                                                     \
    {                                                                                              \
        return result;                                                                             \
    }

/* Of two numbers, `a` unless `b` is beyond it, or `a` is NaN. */
#define RONDO__INTEGER_EXTREME(a, beyond, b) ((b beyond a) ? b : a)
#define RONDO__FLOATING_EXTREME(a, beyond, b) (((b beyond a) | (a != a)) ? b : a)

/* Arithmetic is done in `Wrapping`. */
#define RONDO__DEFINE_ARITHMETIC(tag, T, Wrapping, EXTREME, least, greatest)                       \
    RONDO__DEFINE_BUILTIN(rondo_sum_##tag, T, 0, (T)((Wrapping)a_ + (Wrapping)b_))                 \
    RONDO__DEFINE_BUILTIN(rondo_product_##tag, T, 1, (T)((Wrapping)a_ * (Wrapping)b_))             \
    RONDO__DEFINE_BUILTIN(rondo_min_##tag, T, greatest, EXTREME(a_, <, b_))                        \
    RONDO__DEFINE_BUILTIN(rondo_max_##tag, T, least, EXTREME(a_, >, b_))

#define RONDO__DEFINE_INTEGER(tag, T, Wrapping, least)                                             \
    RONDO__DEFINE_ARITHMETIC(tag, T, Wrapping, RONDO__INTEGER_EXTREME, (T)(least), ~(T)(least))    \
    RONDO__DEFINE_BUILTIN(rondo_and_##tag, T, ~(T)0, (a_ & b_))                                    \
    RONDO__DEFINE_BUILTIN(rondo_or_##tag, T, 0, a_ | b_)                                           \
    RONDO__DEFINE_BUILTIN(rondo_xor_##tag, T, 0, a_ ^ b_)

#define RONDO__DEFINE_FLOATING(tag, T, Bits, infinity)                                             \
    RONDO__DEFINE_FROM_BITS(tag, T, Bits)                                                          \
    RONDO__DEFINE_ARITHMETIC(tag, T, T, RONDO__FLOATING_EXTREME,                                   \
                             -rondo__##tag##_from_bits(infinity),                                  \
                             rondo__##tag##_from_bits(infinity))

/* NOLINTEND(bugprone-macro-parentheses) */

#define RONDO__F32_INFINITY 0x7F800000U
#define RONDO__F64_INFINITY ((uint64_t)0x7FF << 52)

RONDO__DEFINE_INTEGER(i32, int32_t, uint32_t, 1U << 31)
RONDO__DEFINE_INTEGER(u32, uint32_t, uint32_t, 0)
RONDO__DEFINE_INTEGER(i64, int64_t, uint64_t, (uint64_t)1 << 63)
RONDO__DEFINE_INTEGER(u64, uint64_t, uint64_t, 0)
RONDO__DEFINE_FLOATING(f32, float, uint32_t, RONDO__F32_INFINITY)
RONDO__WITH_DOUBLE(RONDO__DEFINE_FLOATING(f64, double, uint64_t, RONDO__F64_INFINITY))

#endif

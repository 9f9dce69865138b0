/* A type's *shape* is what the algorithms' type checks know of it: its size, and the kinds of
 * number that it may stand for. Zero means unknown. Include rondo/algorithm.h instead. */
#ifndef RONDO_ALGORITHM_SHAPE_H
#define RONDO_ALGORITHM_SHAPE_H

#include <rondo/status.h>

#define RONDO__SIGNED 1U
#define RONDO__UNSIGNED 2U
#define RONDO__INTEGER (RONDO__SIGNED | RONDO__UNSIGNED)
#define RONDO__FLOATING 4U
#define RONDO__COMPOUND 8U
#define RONDO__ANY_KIND 15U

#define RONDO__SHAPED(bytes, kinds) ((uint32_t)(bytes) << 4 | (kinds))
#define RONDO__RAW_BYTES RONDO__SHAPED(1, RONDO__INTEGER) /* plain char, and std::byte */

/* The shape of a type, and of what an expression points to. Neither evaluates anything. A pointer
 * to void, to a pointer or to an array gives zero, and so does NULL. */
#define RONDO__SHAPE(T) RONDO__SHAPE_AT((T *)0) /* NOLINT(bugprone-macro-parentheses) */

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

template <typename T_,
          bool = std::is_void<T_>::value || std::is_pointer<T_>::value || std::is_array<T_>::value>
struct rondo__type_shape : std::integral_constant<uint32_t, 0> {
};
template <typename T_> struct rondo__type_shape<T_, false> {
    static constexpr bool has_either_sign =
        std::is_enum<T_>::value || std::is_same<T_, char>::value;
    static constexpr uint32_t kinds = has_either_sign                     ? RONDO__INTEGER
                                      : std::is_floating_point<T_>::value ? RONDO__FLOATING
                                      : std::is_signed<T_>::value         ? RONDO__SIGNED
                                      : std::is_unsigned<T_>::value       ? RONDO__UNSIGNED
                                                                          : RONDO__COMPOUND;
    static constexpr uint32_t value = RONDO__SHAPED(sizeof(T_), kinds);
};
template <typename T_> rondo__type_shape<typename std::remove_cv<T_>::type> rondo__shape_at(T_ *);
rondo__type_shape<void> rondo__shape_at(...);
}
#define RONDO__SHAPE_AT(p) decltype(rondo__shape_at(p))::value
#else
/* clang-format off */
#define RONDO__SHAPE_AT(p) RONDO__SHAPE_OF(*RONDO__TYPED_POINTER((__typeof__((void)0, (p)))0))
#define RONDO__IS_POINTER(x) (__builtin_classify_type(x) == __builtin_classify_type((void *)0))
#define RONDO__TYPED_POINTER(p)                                                                    \
    _Generic(p, void *: (void **)0, const void *: (void **)0,                                      \
             default: __builtin_choose_expr(RONDO__IS_POINTER(p), p, (void **)0))
#define RONDO__SHAPE_OF(x)                                                                         \
    (RONDO__IS_POINTER(x) ? 0 : RONDO__SHAPED(sizeof(x), _Generic(x,                               \
        char: RONDO__INTEGER, signed char: RONDO__SIGNED, short: RONDO__SIGNED,                    \
        int: RONDO__SIGNED, long: RONDO__SIGNED, long long: RONDO__SIGNED,                         \
        _Bool: RONDO__UNSIGNED, unsigned char: RONDO__UNSIGNED, unsigned short: RONDO__UNSIGNED,   \
        unsigned: RONDO__UNSIGNED, unsigned long: RONDO__UNSIGNED,                                 \
        unsigned long long: RONDO__UNSIGNED, float: RONDO__FLOATING, double: RONDO__FLOATING,      \
        long double: RONDO__FLOATING, default: RONDO__COMPOUND)))
/* clang-format on */
#endif

/* Makes this thread's next algorithm refuse; see typed.h. `taker` names the operator or function,
 * and is NULL for a rondo_type or a size. */
RONDO_API void rondo__note_mismatch(const char *array, uint32_t given, const char *taker,
                                    uint32_t wanted);

#endif

/* The operators of vec, its swizzles and marray. */
#ifndef RONDO_SYCL_MATH_OPERATORS_HPP
#define RONDO_SYCL_MATH_OPERATORS_HPP

#include <sycl/math/elementwise.hpp>

namespace sycl::detail
{

/* The element types that an operator takes. A std::byte counts as a number, as it did in the first
 * revisions of SYCL 2020. */
template <class T> using any_element = std::true_type;
template <class T> using non_floats = std::bool_constant<!is_floating<T>>;

/* The array that two operands have in common, or void. One may be a scalar that converts to the
 * other's elements. Two different arrays of one element are left to the scalars' operators. */
template <class L, class R> constexpr auto *find_common_array()
{
    if constexpr (is_array<L> && std::is_same_v<evaluated_t<L>, evaluated_t<R>>) {
        return static_cast<evaluated_t<L> *>(nullptr);
    } else {
        constexpr bool left = is_array<L> && std::is_convertible_v<const R &, element_t<L>>;
        constexpr bool right = is_array<R> && std::is_convertible_v<const L &, element_t<R>>;
        using Common = std::conditional_t<left, evaluated_t<L>, evaluated_t<R>>;
        return static_cast<std::conditional_t<left != right, Common, void> *>(nullptr);
    }
}

template <template <class> class Family, class V>
using if_takes = std::enable_if_t<is_array<V> && Family<element_t<V>>::value, evaluated_t<V>>;

template <template <class> class Family, class L, class R>
using common_array_t = if_takes<Family, std::remove_pointer_t<decltype(find_common_array<L, R>())>>;

/* A swizzle says for itself whether it can be assigned, since even a const one may be. */
template <class X, class = void> inline constexpr bool is_writable = !std::is_const_v<X>;
template <class X>
inline constexpr bool is_writable<X, std::void_t<decltype(X::is_writable)>> = X::is_writable;

template <class X, class V>
using if_assignable = std::enable_if_t<is_writable<X> && std::is_same_v<evaluated_t<X>, V>, X>;

template <class X>
using if_countable =
    if_assignable<X,
                  std::enable_if_t<!std::is_same_v<element_t<X>, bool>, if_takes<any_element, X>>>;

/* An array as it is, and a scalar converted to an element of V. */
template <class V, class X> constexpr decltype(auto) as_operand(const X &x)
{
    if constexpr (std::is_same_v<evaluated_t<X>, V>) {
        return x;
    } else {
        return static_cast<element_t<V>>(x);
    }
}

/* The type in which an operator computes. C++ would multiply unsigned shorts as ints, which can
 * overflow. Compilers warn of arithmetic on bools, and std::byte has none. */
template <class T>
using promoted_t = std::conditional_t<std::is_same_v<T, unsigned short> ||
                                          std::is_same_v<T, bool> || std::is_same_v<T, std::byte>,
                                      unsigned, T>;

template <class T> constexpr promoted_t<T> promoted(const T &x)
{
    return static_cast<promoted_t<T>>(x);
}

template <class X, class V> constexpr X &store_result(X &to, const V &from)
{
    if constexpr (std::is_base_of_v<V, X>) {
        static_cast<V &>(to) = from;
    } else {
        to = from;
    }
    return to;
}

/* Compilers warn when a floating-point value is taken as a condition. */
template <class T> constexpr auto as_condition(const T &x)
{
    if constexpr (is_floating<T>) {
        return x != 0;
    } else {
        return promoted(x);
    }
}

namespace operators
{

/* In a compound assignment, L is const for a temporary swizzle. The whole result is computed before
 * any of it is stored, so the operands may overlap. The default for R serves a list in braces. */
#define RONDO_SYCL_ARITHMETIC(Family, op, assign_op)                                               \
    template <class L, class R, class V = common_array_t<Family, L, R>>                            \
    constexpr V operator op(const L &lhs, const R &rhs)                                            \
    {                                                                                              \
        using T = element_t<V>;                                                                    \
        const auto &left = as_operand<V>(lhs);                                                     \
        const auto &right = as_operand<V>(rhs);                                                    \
        return map_elements<V>([](const T &a, const T &b) { return promoted(a) op promoted(b); },  \
                               left, right);                                                       \
    }                                                                                              \
    template <class L, class R = evaluated_t<L>, class V = common_array_t<Family, L, R>>           \
    constexpr if_assignable<L, V> &operator assign_op(L &lhs, const R &rhs)                        \
    {                                                                                              \
        return store_result(lhs, operators::operator op(lhs, rhs));                                \
    }
RONDO_SYCL_ARITHMETIC(any_element, +, +=)
RONDO_SYCL_ARITHMETIC(any_element, -, -=)
RONDO_SYCL_ARITHMETIC(any_element, *, *=)
RONDO_SYCL_ARITHMETIC(any_element, /, /=)
RONDO_SYCL_ARITHMETIC(non_floats, %, %=)
RONDO_SYCL_ARITHMETIC(non_floats, <<, <<=)
RONDO_SYCL_ARITHMETIC(non_floats, >>, >>=)
RONDO_SYCL_ARITHMETIC(non_floats, &, &=)
RONDO_SYCL_ARITHMETIC(non_floats, |, |=)
RONDO_SYCL_ARITHMETIC(non_floats, ^, ^=)
#undef RONDO_SYCL_ARITHMETIC

#define RONDO_SYCL_PREDICATE(op, expression)                                                       \
    template <class L, class R, class V = common_array_t<any_element, L, R>>                       \
    constexpr mask_t<V> operator op(const L &lhs, const R &rhs)                                    \
    {                                                                                              \
        using T = element_t<V>;                                                                    \
        return test_elements<V>([](const T &a, const T &b) { return expression; },                 \
                                as_operand<V>(lhs), as_operand<V>(rhs));                           \
    }
RONDO_SYCL_PREDICATE(==, a == b)
RONDO_SYCL_PREDICATE(!=, a != b)
RONDO_SYCL_PREDICATE(<, a < b)
RONDO_SYCL_PREDICATE(>, a > b)
RONDO_SYCL_PREDICATE(<=, a <= b)
RONDO_SYCL_PREDICATE(>=, a >= b)
RONDO_SYCL_PREDICATE(&&, as_condition(a) && as_condition(b))
RONDO_SYCL_PREDICATE(||, as_condition(a) || as_condition(b))
#undef RONDO_SYCL_PREDICATE

#define RONDO_SYCL_UNARY(Family, op)                                                               \
    template <class X, class V = if_takes<Family, X>> constexpr V operator op(const X &x)          \
    {                                                                                              \
        return map_elements<V>([](const element_t<V> &a) { return op promoted(a); }, x);           \
    }
RONDO_SYCL_UNARY(any_element, +)
RONDO_SYCL_UNARY(any_element, -)
RONDO_SYCL_UNARY(non_floats, ~)
#undef RONDO_SYCL_UNARY

template <class X, class V = if_takes<any_element, X>> constexpr mask_t<V> operator!(const X &x)
{
    return test_elements<V>([](const element_t<V> &a) { return !as_condition(a); }, x);
}

#define RONDO_SYCL_COUNT(op, assign_op)                                                            \
    template <class X> constexpr if_countable<X> &operator op(X &x)                                \
    {                                                                                              \
        return operators::operator assign_op(x, static_cast<element_t<X>>(1));                     \
    }                                                                                              \
    template <class X> constexpr evaluated_t<if_countable<X>> operator op(X &x, int)               \
    {                                                                                              \
        evaluated_t<X> old = x;                                                                    \
        operators::operator op(x);                                                                 \
        return old;                                                                                \
    }
RONDO_SYCL_COUNT(++, +=)
RONDO_SYCL_COUNT(--, -=)
#undef RONDO_SYCL_COUNT

} // namespace operators
} // namespace sycl::detail

#endif

/* Operators and functions for the algorithms of algorithm.h, in the dialect of kernel.h. Like
 * kernels, they run on the host as they are, and on a GPU from a header that rondo_add_kernels
 * names.
 *
 * Built in, for a TYPE of i32, u32, i64, u64, f32 or f64
 *     rondo_sum_TYPE, rondo_product_TYPE            integers wrap around
 *     rondo_min_TYPE, rondo_max_TYPE                NaN is passed over
 *     rondo_and_TYPE, rondo_or_TYPE, rondo_xor_TYPE for integers
 *
 * Each macro stands before a function's body. `a`, `b` and `x` name its arguments.
 *     RONDO_OPERATOR(name, T, a, b, identity)       returns a T; `identity` is an initialiser
 *     RONDO_ACTION(name, T, x, params...)           `x` points to the element
 *     RONDO_TRANSFORM(name, From, To, x, params...) returns a To
 *     RONDO_PREDICATE(name, T, x, params...)        returns a bool
 *     RONDO_TRANSFORM_REDUCE(name, From, op, x, params...)   returns what the operator `op` takes
 *
 * `params` are as for a kernel, and RONDO_ARGS(name, values...) gives their values. In all but an
 * operator, RONDO_INDEX is the element's index.
 *
 *     RONDO_TRANSFORM_REDUCE(dot, float, rondo_sum_f32, x, RONDO_IN(float, y))
 *     {
 *         return x * y[RONDO_INDEX];
 *     } */
#ifndef RONDO_OPERATOR_H
#define RONDO_OPERATOR_H

/* The other headers depend on spans.h but leave including it to this file, because a GPU form
 * embeds the text of each include. */
#include <rondo/algorithm/spans.h>

#include <rondo/algorithm/builtin.h>
#include <rondo/algorithm/elementwise.h>
#include <rondo/algorithm/look_back.h>
#include <rondo/algorithm/reduce.h>
#include <rondo/algorithm/scan.h>
#include <rondo/algorithm/segmented.h>

/* The index of the current element, in the body of any function but an operator. */
#define RONDO_INDEX (rondo__index + 0)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */
/* NOLINTBEGIN(readability-non-const-parameter): as in kernel/host.h */

/* Defines an associative operator on T. The last argument initialises its identity, and the body
 * that follows returns the combination of `a` and `b`. */
#define RONDO_OPERATOR(name, T, a, b, ...)                                                         \
    RONDO__DECLARE_OPERATOR(name, T, __VA_ARGS__)                                                  \
    RONDO__COMBINE(name, a, b);                                                                    \
    RONDO__DEFINE_PLAIN_READ(name)                                                                 \
    RONDO__DEFINE_TILED_REDUCE(name, T, name, RONDO__ONLY_VARIANT, x)                              \
    RONDO__DEFINE_TILED_SCAN(name, RONDO__ONLY_VARIANT)                                            \
    RONDO__DEFINE_SINGLE_PASS_SCAN(name, RONDO__ONLY_VARIANT)                                      \
    RONDO__DEFINE_TILED_SEGMENTED_SCAN(name, RONDO__ONLY_VARIANT)                                  \
    RONDO__DEFINE_TILED_COMBINE(name, RONDO__T(name), RONDO__ONLY_VARIANT)                         \
    RONDO__ON_HOST(RONDO__DEFINE_SERIAL_REDUCE(name, T, name, x) RONDO__DEFINE_SERIAL_SCAN(name)   \
                       RONDO__DEFINE_SERIAL_SEGMENTED_SCAN(name) RONDO__DEFINE_HOST_COMBINE(name)  \
                           RONDO__DESCRIBE_OPERATOR(name))                                         \
    RONDO__COMBINE(name, a, b)

/* RONDO_ACTION(name, T, x, params...) defines a function for rondo_for_each. `x` points to the
 * element. */
#define RONDO_ACTION(name, T, ...)                                                                 \
    RONDO__APPLY(name, void, RONDO_GLOBAL_SPACE T *, __VA_ARGS__);                                 \
    RONDO__DEFINE_ACTION(name, T, __VA_ARGS__)                                                     \
    RONDO__ON_HOST(                                                                                \
        RONDO__DESCRIBE_FUNCTION(name, RONDO__ACTION, T, T, each, each, NULL, __VA_ARGS__))        \
    RONDO__APPLY(name, void, RONDO_GLOBAL_SPACE T *, __VA_ARGS__)

/* RONDO_TRANSFORM(name, From, To, x, params...) defines a function for rondo_transform. The body
 * returns a To for the element `x`. */
#define RONDO_TRANSFORM(name, From, To, ...)                                                       \
    RONDO__APPLY(name, To, From, __VA_ARGS__);                                                     \
    RONDO__DEFINE_TILED_MAP(name, From, To, __VA_ARGS__)                                           \
    RONDO__ON_HOST(RONDO__DEFINE_HOST_MAP(name, From, To, __VA_ARGS__) RONDO__DESCRIBE_FUNCTION(   \
        name, RONDO__TRANSFORM, From, To, each, tiled_map, NULL, __VA_ARGS__))                     \
    RONDO__APPLY(name, To, From, __VA_ARGS__)

/* RONDO_PREDICATE(name, T, x, params...) defines a function for rondo_copy_if. The body returns
 * whether to keep the element `x`. */
#define RONDO_PREDICATE(name, T, ...)                                                              \
    RONDO__APPLY(name, bool, T, __VA_ARGS__);                                                      \
    RONDO__DEFINE_TILED_MAP(name, T, uint8_t, __VA_ARGS__)                                         \
    RONDO__ON_HOST(RONDO__DEFINE_HOST_MAP(name, T, uint8_t, __VA_ARGS__) RONDO__DESCRIBE_FUNCTION( \
        name, RONDO__PREDICATE, T, uint8_t, each, tiled_map, NULL, __VA_ARGS__))                   \
    RONDO__APPLY(name, bool, T, __VA_ARGS__)

/* RONDO_TRANSFORM_REDUCE(name, From, op, x, params...) defines a function for
 * rondo_transform_reduce. The body maps the element `x` to a value of the type that the operator
 * `op` takes. */
#define RONDO_TRANSFORM_REDUCE(name, From, op, ...)                                                \
    RONDO__APPLY(name, RONDO__T(op), From, __VA_ARGS__);                                           \
    RONDO__DEFINE_TILED_REDUCE(name, From, op, RONDO__ONLY_VARIANT, __VA_ARGS__)                   \
    RONDO__ON_HOST(RONDO__DEFINE_SERIAL_REDUCE(name, From, op, __VA_ARGS__)                        \
                       RONDO__DESCRIBE_FUNCTION(name, RONDO__TRANSFORM_REDUCE, From, RONDO__T(op), \
                                                serial_reduce, tiled_reduce, &op, __VA_ARGS__))    \
    RONDO__APPLY(name, RONDO__T(op), From, __VA_ARGS__)

/* NOLINTEND(readability-non-const-parameter) */
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

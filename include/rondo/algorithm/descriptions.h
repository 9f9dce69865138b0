/* How types, operators and functions are described to the library. Include rondo/algorithm.h
 * instead. The structs are filled by macros only, and their fields are only ever appended. */
#ifndef RONDO_ALGORITHM_DESCRIPTIONS_H
#define RONDO_ALGORITHM_DESCRIPTIONS_H

#include <rondo/algorithm/shape.h>
#include <rondo/launch.h>
#include <string.h>

/* The element types that the built-in operators, comparisons, histograms and sorts take. */
typedef enum rondo_type {
    RONDO_I32,
    RONDO_U32,
    RONDO_I64,
    RONDO_U64,
    RONDO_F32,
    RONDO_F64,
} rondo_type;

/* The size limit of an operator's element type. */
enum { RONDO_MAX_OPERAND_BYTES = 64 };

typedef struct rondo__element {
    uint32_t bytes, alignment, is_double;
} rondo__element;

enum { RONDO__SERIAL, RONDO__TILED, RONDO__FORMS }; /* see spans.h */

enum { RONDO__SUM, RONDO__PRODUCT, RONDO__MIN, RONDO__MAX, RONDO__AND, RONDO__OR, RONDO__XOR };

/* An associative operator and its identity: a built-in one, or one that RONDO_OPERATOR defines. */
typedef struct rondo_operator {
    size_t size; /* sizeof(rondo_operator) as it was compiled */
    const char *name;
    rondo__element element;
    uint32_t type, operation; /* of a built-in one, whose kernels are NULL: the library has them */
    const rondo_kernel *reduce[RONDO__FORMS], *scan[RONDO__FORMS], *combine[RONDO__FORMS];
    const rondo_kernel *segmented_scan[RONDO__FORMS], *single_pass_scan;
    uint32_t shape;
} rondo_operator;

enum { RONDO__ACTION, RONDO__TRANSFORM, RONDO__PREDICATE, RONDO__TRANSFORM_REDUCE };

/* A function of one element, as defined by RONDO_ACTION, RONDO_TRANSFORM, RONDO_PREDICATE or
 * RONDO_TRANSFORM_REDUCE. */
typedef struct rondo_function {
    size_t size; /* sizeof(rondo_function) as it was compiled */
    const char *name;
    uint32_t kind;
    rondo__element from, to;
    const rondo_kernel *kernels[RONDO__FORMS]; /* the user's parameters follow the library's */
    const rondo_operator *op;                  /* of a transform-reduce */
    uint32_t from_shape, to_shape;
} rondo_function;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */
/* clang-format off */

#ifdef __cplusplus
#define RONDO__ELEMENT(T) {sizeof(T), alignof(T), __is_same(T, double)}
#else
#define RONDO__ELEMENT(T) {sizeof(T), _Alignof(T), _Generic((T *)0, double *: 1, default: 0)}
#endif

#define RONDO__DESCRIBE_OPERATOR(op)                                                               \
    static_assert(sizeof(RONDO__T(op)) <= RONDO_MAX_OPERAND_BYTES,                                 \
                  "an operator's type may have 64 bytes at most");                                 \
    __attribute__((unused)) static const rondo_operator op = {                                     \
        sizeof(rondo_operator), #op, RONDO__ELEMENT(RONDO__T(op)), 0, 0,                           \
        {&rondo__serial_reduce_##op, &rondo__tiled_reduce_##op},                                   \
        {&rondo__serial_scan_##op, &rondo__tiled_scan_##op},                                       \
        {&rondo__each_##op, &rondo__tiled_combine_##op},                                           \
        {&rondo__serial_segmented_scan_##op, &rondo__tiled_segmented_scan_##op},                   \
        &rondo__single_pass_scan_##op, RONDO__SHAPE(RONDO__T(op))};

/* The typedef and the function are what RONDO_ARGS looks for. */
/* NOLINTBEGIN(readability-non-const-parameter): as in kernel/host.h */
#define RONDO__DESCRIBE_FUNCTION(name, kind, From, To, serial, tiled, op, ...)                     \
    __attribute__((unused)) static const rondo_function name = {                                   \
        sizeof(rondo_function), #name, kind, RONDO__ELEMENT(From), RONDO__ELEMENT(To),             \
        {&rondo__##serial##_##name, &rondo__##tiled##_##name}, op,                                 \
        RONDO__SHAPE(From), RONDO__SHAPE(To)};                                                     \
    typedef rondo__args_rondo__##tiled##_##name rondo__args_##name;                                \
    RONDO_FUNCTION rondo__args_##name rondo__pack_##name(                                          \
        const rondo_function *function_ RONDO__PARAMS(__VA_ARGS__))                                \
    {                                                                                              \
        rondo__args_##name args_;                                                                  \
        memset((void *)&args_, 0, sizeof args_);                                                   \
        args_.rondo__head.kernel = function_->kernels[RONDO__TILED];                               \
        RONDO__EACH(RONDO__STORE_ARGUMENT, __VA_ARGS__)                                            \
        return args_;                                                                              \
    } \
    RONDO__ALIAS_PACK(name)
/* NOLINTEND(readability-non-const-parameter) */
#define RONDO__STORE_ARGUMENT(x, access, type, name) args_.name = name;

/* Of the operations on integers, only min and max depend on the sign. */
#define RONDO__DESCRIBE_BUILTIN(op, T, type, operation)                                            \
    __attribute__((unused)) static const rondo_operator op = {                                     \
        sizeof(rondo_operator), #op, RONDO__ELEMENT(T), type, operation,                           \
        {NULL, NULL}, {NULL, NULL}, {NULL, NULL}, {NULL, NULL}, NULL,                              \
        RONDO__SHAPE(T) | (type >= RONDO_F32 || operation == RONDO__MIN || operation == RONDO__MAX \
                               ? 0 : RONDO__INTEGER)};

/* clang-format on */

#define RONDO__DESCRIBE_ARITHMETIC(tag, T, type)                                                   \
    RONDO__DESCRIBE_BUILTIN(rondo_sum_##tag, T, type, RONDO__SUM)                                  \
    RONDO__DESCRIBE_BUILTIN(rondo_product_##tag, T, type, RONDO__PRODUCT)                          \
    RONDO__DESCRIBE_BUILTIN(rondo_min_##tag, T, type, RONDO__MIN)                                  \
    RONDO__DESCRIBE_BUILTIN(rondo_max_##tag, T, type, RONDO__MAX)

#define RONDO__DESCRIBE_INTEGER(tag, T, type)                                                      \
    RONDO__DESCRIBE_ARITHMETIC(tag, T, type)                                                       \
    RONDO__DESCRIBE_BUILTIN(rondo_and_##tag, T, type, RONDO__AND)                                  \
    RONDO__DESCRIBE_BUILTIN(rondo_or_##tag, T, type, RONDO__OR)                                    \
    RONDO__DESCRIBE_BUILTIN(rondo_xor_##tag, T, type, RONDO__XOR)

/* NOLINTEND(bugprone-macro-parentheses) */

RONDO__DESCRIBE_INTEGER(i32, int32_t, RONDO_I32)
RONDO__DESCRIBE_INTEGER(u32, uint32_t, RONDO_U32)
RONDO__DESCRIBE_INTEGER(i64, int64_t, RONDO_I64)
RONDO__DESCRIBE_INTEGER(u64, uint64_t, RONDO_U64)
RONDO__DESCRIBE_ARITHMETIC(f32, float, RONDO_F32)
RONDO__DESCRIBE_ARITHMETIC(f64, double, RONDO_F64)

#endif

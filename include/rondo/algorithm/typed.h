/* Checks each array's C type against the operator, function or rondo_type that a call names.
 * Include rondo/algorithm.h instead.
 *
 * Each algorithm has a macro of its own name, which passes that argument through a check. If the
 * optimiser can see a mismatch, the build fails. Otherwise the check leaves a note, and the call
 * that follows on this thread refuses. Every argument is evaluated once. */
#ifndef RONDO_ALGORITHM_TYPED_H
#define RONDO_ALGORITHM_TYPED_H

#if __has_attribute(error)
RONDO__EXTERN __attribute__((error("an array's type does not fit this algorithm's operator, "
                                   "function or rondo_type"))) void
rondo_type_mismatch(void);
#else
#define rondo_type_mismatch() (void)0
#endif

#define RONDO__CHECKER static inline __attribute__((always_inline, unused))

RONDO__CHECKER void rondo__check_shape(const char *array, uint32_t given, const char *taker,
                                       uint32_t wanted)
{
    const int fits = !given || !wanted || given == RONDO__RAW_BYTES ||
                     ((given ^ wanted) <= RONDO__ANY_KIND && (given & wanted & RONDO__ANY_KIND));
    if (__builtin_constant_p(fits) && !fits) {
        rondo_type_mismatch();
    }
    if (!fits) {
        rondo__note_mismatch(array, given, taker, wanted);
    }
}

/* Each of these returns its first argument. One that is invalid is left for the call to refuse. */

RONDO__CHECKER const rondo_operator *rondo__fit_operator(const rondo_operator *op,
                                                         const char *array, uint32_t given)
{
    if (op && op->size >= sizeof *op) {
        rondo__check_shape(array, given, op->name, op->shape);
    }
    return op;
}

RONDO__CHECKER const rondo_function *rondo__fit_argument(const rondo_function *function,
                                                         const char *array, uint32_t given)
{
    if (function && function->size >= sizeof *function) {
        rondo__check_shape(array, given, function->name, function->from_shape);
    }
    return function;
}

RONDO__CHECKER const rondo_function *rondo__fit_result(const rondo_function *function,
                                                       const char *array, uint32_t given)
{
    if (function && function->size >= sizeof *function && function->kind != RONDO__PREDICATE) {
        rondo__check_shape(array, given, function->name,
                           function->op ? function->op->shape : function->to_shape);
    }
    return function;
}

RONDO__CHECKER rondo_type rondo__fit_type(rondo_type type, const char *array, uint32_t given)
{
    const uint32_t wanted = type == RONDO_I32   ? RONDO__SHAPE(int32_t)
                            : type == RONDO_U32 ? RONDO__SHAPE(uint32_t)
                            : type == RONDO_I64 ? RONDO__SHAPE(int64_t)
                            : type == RONDO_U64 ? RONDO__SHAPE(uint64_t)
                            : type == RONDO_F32 ? RONDO__SHAPE(float)
                            : type == RONDO_F64 ? RONDO__SHAPE(double)
                                                : 0;
    rondo__check_shape(array, given, NULL, wanted);
    return type;
}

RONDO__CHECKER size_t rondo__fit_size(size_t bytes, const char *array, uint32_t given)
{
    if (bytes == 4 || bytes == 8) {
        rondo__check_shape(array, given, NULL, RONDO__SHAPED(bytes, RONDO__ANY_KIND));
    }
    return bytes;
}

/* RONDO__FIT(kind, taker, name, array, ...) checks one to three arrays, each after its name. */
#define RONDO__FIT(kind, taker, ...)                                                               \
    RONDO__CAT(RONDO__FIT_, RONDO__COUNT(__VA_ARGS__))(kind, taker, __VA_ARGS__)
#define RONDO__FIT_2(kind, taker, name, array)                                                     \
    rondo__fit_##kind((taker), "the " name, RONDO__SHAPE_AT(array))
#define RONDO__FIT_4(kind, taker, name, array, ...)                                                \
    RONDO__FIT_2(kind, RONDO__FIT_2(kind, taker, name, array), __VA_ARGS__)
#define RONDO__FIT_6(kind, taker, name, array, ...)                                                \
    RONDO__FIT_4(kind, RONDO__FIT_2(kind, taker, name, array), __VA_ARGS__)

/* The third argument from a call's end. A comma between braces splits an argument, as in
 * &(interval){0, 1}, so with more arguments than expected these give NULL. */
#define RONDO__FIRST_OF_3(...)                                                                     \
    RONDO__SECOND(RONDO__CAT(RONDO__IF_, RONDO__COUNT(__VA_ARGS__)), RONDO__NULL, ~)(__VA_ARGS__)
#define RONDO__SECOND_OF_4(first, ...) RONDO__FIRST_OF_3(__VA_ARGS__)
#define RONDO__IF_3 ~, RONDO__FIRST
#define RONDO__SECOND(...) RONDO__SECOND_NOW(__VA_ARGS__)
#define RONDO__SECOND_NOW(first, second, ...) second
#define RONDO__NULL(...) NULL

#define RONDO__FIT_FOLD(op, to, from, ...)                                                         \
    RONDO__FIT(operator, op, "input", from, "output", to, "initial value",                         \
               RONDO__FIRST_OF_3(__VA_ARGS__))

#define rondo_for_each(policy, elements, count, action, ...)                                       \
    rondo_for_each(policy, elements, count, RONDO__FIT(argument, action, "array", elements),       \
                   __VA_ARGS__)

#define rondo_transform(policy, to, from, count, transform, ...)                                   \
    rondo_transform(                                                                               \
        policy, to, from, count,                                                                   \
        RONDO__FIT(result, RONDO__FIT(argument, transform, "input", from), "output", to),          \
        __VA_ARGS__)

#define rondo_combine(policy, to, left, right, count, op, ...)                                     \
    rondo_combine(                                                                                 \
        policy, to, left, right, count,                                                            \
        RONDO__FIT(operator, op, "left input", left, "right input", right, "output", to),          \
        __VA_ARGS__)

#define rondo_reduce(policy, to, from, count, op, ...)                                             \
    rondo_reduce(policy, to, from, count, RONDO__FIT_FOLD(op, to, from, __VA_ARGS__), __VA_ARGS__)

#define rondo_transform_reduce(policy, to, from, count, function, ...)                             \
    rondo_transform_reduce(policy, to, from, count,                                                \
                           RONDO__FIT(result, RONDO__FIT(argument, function, "input", from),       \
                                      "output", to, "initial value",                               \
                                      RONDO__SECOND_OF_4(__VA_ARGS__)),                            \
                           __VA_ARGS__)

#define rondo_inclusive_scan(policy, to, from, count, op, ...)                                     \
    rondo_inclusive_scan(policy, to, from, count, RONDO__FIT_FOLD(op, to, from, __VA_ARGS__),      \
                         __VA_ARGS__)

#define rondo_exclusive_scan(policy, to, from, count, op, ...)                                     \
    rondo_exclusive_scan(policy, to, from, count, RONDO__FIT_FOLD(op, to, from, __VA_ARGS__),      \
                         __VA_ARGS__)

#define RONDO__SEGMENTED(call, policy, to, from, count, offsets, segments, offset_type, op, ...)   \
    call(policy, to, from, count, offsets, segments,                                               \
         RONDO__FIT(type, offset_type, "array of offsets", offsets),                               \
         RONDO__FIT_FOLD(op, to, from, __VA_ARGS__), __VA_ARGS__)
#define rondo_segmented_reduce(...) RONDO__SEGMENTED(rondo_segmented_reduce, __VA_ARGS__)
#define rondo_segmented_inclusive_scan(...)                                                        \
    RONDO__SEGMENTED(rondo_segmented_inclusive_scan, __VA_ARGS__)
#define rondo_segmented_exclusive_scan(...)                                                        \
    RONDO__SEGMENTED(rondo_segmented_exclusive_scan, __VA_ARGS__)

#define rondo_reduce_by_key(policy, keys_to, to, runs, keys, from, count, key_type, op, ...)       \
    rondo_reduce_by_key(                                                                           \
        policy, keys_to, to, runs, keys, from, count,                                              \
        RONDO__FIT(type, key_type, "input of keys", keys, "output of keys", keys_to),              \
        RONDO__FIT_FOLD(op, to, from, __VA_ARGS__), __VA_ARGS__)

#define rondo_unique(policy, to, kept, from, count, key_type, ...)                                 \
    rondo_unique(policy, to, kept, from, count,                                                    \
                 RONDO__FIT(type, key_type, "input", from, "output", to), __VA_ARGS__)

#define rondo_copy_if(policy, to, kept, from, count, predicate, ...)                               \
    rondo_copy_if(policy, to, kept, from, count,                                                   \
                  RONDO__FIT(argument, predicate, "input", from, "output", to), __VA_ARGS__)

#define rondo_copy_where(policy, to, kept, from, count, key_type, ...)                             \
    rondo_copy_where(policy, to, kept, from, count,                                                \
                     RONDO__FIT(type, key_type, "input", from, "output", to, "value",              \
                                RONDO__SECOND_OF_4(__VA_ARGS__)),                                  \
                     __VA_ARGS__)

#define rondo_min_element(policy, index, from, count, key_type, ...)                               \
    rondo_min_element(policy, index, from, count, RONDO__FIT(type, key_type, "input", from),       \
                      __VA_ARGS__)

#define rondo_max_element(policy, index, from, count, key_type, ...)                               \
    rondo_max_element(policy, index, from, count, RONDO__FIT(type, key_type, "input", from),       \
                      __VA_ARGS__)

#define rondo_histogram(policy, counts, bins, from, count, key_type, lowest, width, ...)           \
    rondo_histogram(                                                                               \
        policy, counts, bins, from, count,                                                         \
        RONDO__FIT(type, key_type, "input", from, "lowest value", lowest, "width", width), lowest, \
        width, __VA_ARGS__)

#define rondo_histogram_edges(policy, counts, bins, from, count, key_type, ...)                    \
    rondo_histogram_edges(policy, counts, bins, from, count,                                       \
                          RONDO__FIT(type, key_type, "input", from, "array of edges",              \
                                     RONDO__FIRST_OF_3(__VA_ARGS__)),                              \
                          __VA_ARGS__)

#define rondo_sort(policy, to, from, count, key_type, ...)                                         \
    rondo_sort(policy, to, from, count, RONDO__FIT(type, key_type, "input", from, "output", to),   \
               __VA_ARGS__)

#define rondo_sort_pairs(policy, keys_to, values_to, keys, values, count, key_type, bytes, ...)    \
    rondo_sort_pairs(                                                                              \
        policy, keys_to, values_to, keys, values, count,                                           \
        RONDO__FIT(type, key_type, "input", keys, "output", keys_to),                              \
        RONDO__FIT(size, bytes, "input of values", values, "output of values", values_to),         \
        __VA_ARGS__)

#endif

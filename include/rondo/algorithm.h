/* Parallel algorithms. docs/runtime/algorithms.md is the guide.
 *
 *     rondo_reduce(rondo_policy_default(), &total, x, n, &rondo_sum_f32, NULL, NULL, NULL);
 *
 * Each algorithm is submitted to the queue of a policy (policy.h), and ends with (options,
 * out_event) like any command: it does not wait, and it can be recorded. operator.h has the
 * operators and functions.
 *
 * Arrays are memory that the device's kernels can reach. A `result`, `kept`, `runs`, `index` or
 * `counts` may also be ordinary host memory. `initial`, `value`, `lowest` and `width` each point to
 * one element on the host, which the call copies. A count may be zero, and the arrays then NULL.
 *
 * These are refused before anything runs: a count that overflows or overruns an allocation, a
 * pointer that is not aligned for its elements, and an output that overlaps another array, except
 * where it may be the very same array. A type that the device lacks gives RONDO_ERR_UNSUPPORTED.
 * With no room for scratch memory the call gives RONDO_ERR_NO_MEMORY, and has touched nothing.
 *
 * A pointer whose type does not fit the call's operator, function or rondo_type is refused too, and
 * fails the build if the optimiser can see that. Pointers to void and to char fit anything. */
#ifndef RONDO_ALGORITHM_H
#define RONDO_ALGORITHM_H

#include <rondo/algorithm/descriptions.h>
#include <rondo/operator.h>
#include <rondo/policy.h>

/* Limits of the algorithms. A call that exceeds one gives RONDO_ERR_LIMIT. */
#define RONDO_MAX_BINS (UINT64_C(1) << 31)
enum { RONDO_MAX_COPIED_BYTES = 1 << 20 }; /* in one element of rondo_copy_if */

/* Calls a RONDO_ACTION on each element. Here and below, `args` is RONDO_ARGS(function, values...),
 * or NULL if the function has no parameters. */
RONDO_API rondo_status rondo_for_each(rondo_policy *policy, void *elements, size_t count,
                                      const rondo_function *action, const rondo_args *args,
                                      const rondo_options *options, rondo_event **out_event);

/* Sets to[i] = transform(from[i]), for a RONDO_TRANSFORM. `to` may be `from` if both element types
 * have the same size. */
RONDO_API rondo_status rondo_transform(rondo_policy *policy, void *to, const void *from,
                                       size_t count, const rondo_function *transform,
                                       const rondo_args *args, const rondo_options *options,
                                       rondo_event **out_event);

/* Sets to[i] = op(left[i], right[i]). `to` may be the same array as either input. */
RONDO_API rondo_status rondo_combine(rondo_policy *policy, void *to, const void *left,
                                     const void *right, size_t count, const rondo_operator *op,
                                     const rondo_options *options, rondo_event **out_event);

/* Combines `initial` and all the elements into `*result`, with an operator that is associative and
 * commutative. A NULL `initial` means the operator's identity. On one device, the same input gives
 * the same bits in every run, with any number of threads; so does every other reduction and scan
 * below. */
RONDO_API rondo_status rondo_reduce(rondo_policy *policy, void *result, const void *from,
                                    size_t count, const rondo_operator *op, const void *initial,
                                    const rondo_options *options, rondo_event **out_event);

/* Like rondo_reduce, but combines the values that a RONDO_TRANSFORM_REDUCE returns for the
 * elements. */
RONDO_API rondo_status rondo_transform_reduce(rondo_policy *policy, void *result, const void *from,
                                              size_t count, const rondo_function *function,
                                              const rondo_args *args, const void *initial,
                                              const rondo_options *options,
                                              rondo_event **out_event);

/* Prefix scans. to[i] combines `initial` and the elements up to from[i]; the inclusive scan
 * includes from[i], and the exclusive scan does not. The operator need only be associative. `to`
 * may be `from`. */
RONDO_API rondo_status rondo_inclusive_scan(rondo_policy *policy, void *to, const void *from,
                                            size_t count, const rondo_operator *op,
                                            const void *initial, const rondo_options *options,
                                            rondo_event **out_event);
RONDO_API rondo_status rondo_exclusive_scan(rondo_policy *policy, void *to, const void *from,
                                            size_t count, const rondo_operator *op,
                                            const void *initial, const rondo_options *options,
                                            rondo_event **out_event);

/* Sets to[s] to the combination of `initial` and segment s, which has the elements from offsets[s]
 * up to offsets[s + 1]. `offsets` has `segments + 1` integers in ascending order, like the row
 * offsets of a sparse matrix. A segment may be empty, and an offset outside the array counts as its
 * end. The operator need only be associative. */
RONDO_API rondo_status rondo_segmented_reduce(rondo_policy *policy, void *to, const void *from,
                                              size_t count, const void *offsets, size_t segments,
                                              rondo_type offset_type, const rondo_operator *op,
                                              const void *initial, const rondo_options *options,
                                              rondo_event **out_event);

/* Prefix scans that start again from `initial` at each of the `offsets`, which are as for
 * rondo_segmented_reduce. All `count` elements are scanned. `to` may be `from`. */
RONDO_API rondo_status rondo_segmented_inclusive_scan(
    rondo_policy *policy, void *to, const void *from, size_t count, const void *offsets,
    size_t segments, rondo_type offset_type, const rondo_operator *op, const void *initial,
    const rondo_options *options, rondo_event **out_event);
RONDO_API rondo_status rondo_segmented_exclusive_scan(
    rondo_policy *policy, void *to, const void *from, size_t count, const void *offsets,
    size_t segments, rondo_type offset_type, const rondo_operator *op, const void *initial,
    const rondo_options *options, rondo_event **out_event);

/* For each run of consecutive equal keys, writes the run's first key, and the combination of
 * `initial` and the run's values. Counts the runs in `*runs`. Keys compare as with C's ==, so each
 * NaN is a run. Both outputs must have room for `count`; what lies past the runs is left alone. The
 * operator need only be associative. */
RONDO_API rondo_status rondo_reduce_by_key(rondo_policy *policy, void *keys_to, void *values_to,
                                           uint64_t *runs, const void *keys_from,
                                           const void *values_from, size_t count,
                                           rondo_type key_type, const rondo_operator *op,
                                           const void *initial, const rondo_options *options,
                                           rondo_event **out_event);

/* Copies the first element of each run of consecutive equal elements, as rondo_reduce_by_key does
 * with its keys. */
RONDO_API rondo_status rondo_unique(rondo_policy *policy, void *to, uint64_t *kept,
                                    const void *from, size_t count, rondo_type type,
                                    const rondo_options *options, rondo_event **out_event);

/* Copies the elements for which a RONDO_PREDICATE holds, in order, and counts them in `*kept`. `to`
 * must have room for `count`; what lies past the copies is left alone. */
RONDO_API rondo_status rondo_copy_if(rondo_policy *policy, void *to, uint64_t *kept,
                                     const void *from, size_t count,
                                     const rondo_function *predicate, const rondo_args *args,
                                     const rondo_options *options, rondo_event **out_event);

/* C's six comparisons, for rondo_copy_where. */
typedef enum rondo_comparison {
    RONDO_LESS,
    RONDO_LESS_EQUAL,
    RONDO_EQUAL,
    RONDO_NOT_EQUAL,
    RONDO_GREATER_EQUAL,
    RONDO_GREATER,
} rondo_comparison;

/* Like rondo_copy_if, with the built-in predicate `element < *value` or another of C's
 * comparisons. */
RONDO_API rondo_status rondo_copy_where(rondo_policy *policy, void *to, uint64_t *kept,
                                        const void *from, size_t count, rondo_type type,
                                        rondo_comparison comparison, const void *value,
                                        const rondo_options *options, rondo_event **out_event);

/* Sets `*index` to the index of the first least, or greatest, element. -0 equals +0, and NaN is
 * ignored. If the array is empty or holds only NaN, the index is 0. */
RONDO_API rondo_status rondo_min_element(rondo_policy *policy, uint64_t *index, const void *from,
                                         size_t count, rondo_type type,
                                         const rondo_options *options, rondo_event **out_event);
RONDO_API rondo_status rondo_max_element(rondo_policy *policy, uint64_t *index, const void *from,
                                         size_t count, rondo_type type,
                                         const rondo_options *options, rondo_event **out_event);

/* Sets `counts[b]` to the number of elements x for which (x - *lowest) / *width, rounded down, is
 * b. That is exact for integers, and otherwise rounded as in the type, except that the difference
 * cannot overflow. Elements in no bin, NaN among them, are not counted. Refused unless both values
 * are finite, and the width above zero. */
RONDO_API rondo_status rondo_histogram(rondo_policy *policy, uint64_t *counts, size_t bins,
                                       const void *from, size_t count, rondo_type type,
                                       const void *lowest, const void *width,
                                       const rondo_options *options, rondo_event **out_event);

/* Like rondo_histogram, but bin b counts the elements x with edges[b] <= x < edges[b + 1]. `edges`
 * has `bins + 1` elements, in ascending order. */
RONDO_API rondo_status rondo_histogram_edges(rondo_policy *policy, uint64_t *counts, size_t bins,
                                             const void *from, size_t count, rondo_type type,
                                             const void *edges, const rondo_options *options,
                                             rondo_event **out_event);

/* The direction of a sort. */
typedef enum rondo_order { RONDO_ASCENDING, RONDO_DESCENDING } rondo_order;

/* A stable radix sort. `to` may be `from`. Floating-point keys keep their bits, and the two zeros
 * tie: -NaN < -infinity < ... < -0 = +0 < ... < +infinity < +NaN. */
RONDO_API rondo_status rondo_sort(rondo_policy *policy, void *to, const void *from, size_t count,
                                  rondo_type type, rondo_order order, const rondo_options *options,
                                  rondo_event **out_event);

/* Like rondo_sort, and also moves a value of 4 or 8 bytes with each key. Each output may be the
 * same array as its input. */
RONDO_API rondo_status rondo_sort_pairs(rondo_policy *policy, void *keys_to, void *values_to,
                                        const void *keys_from, const void *values_from,
                                        size_t count, rondo_type key_type, size_t value_bytes,
                                        rondo_order order, const rondo_options *options,
                                        rondo_event **out_event);

#ifndef RONDO__DEFINES_ALGORITHMS
#include <rondo/algorithm/typed.h>
#endif

#endif

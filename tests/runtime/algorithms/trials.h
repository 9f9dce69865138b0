/* Seeded trials of an algorithm against a plain loop, on the conformance suite's fixture.
 *
 * ALGORITHMS_SEED picks other inputs, and ALGORITHMS_ROUNDS repeats each case with more.
 * ALGORITHMS_COUNT gives every trial that count, and the device's own spans. Past 1,300,000, sums
 * of floats are no longer exact, and fail. */
#ifndef TESTS_ALGORITHMS_TRIALS_H
#define TESTS_ALGORITHMS_TRIALS_H

#include "algo/tiling.h"
#include "runtime/conformance/fixture.h"

#include <rondo/algorithm.h>

enum { EVERY_WAY = BOTH_KINDS | SUBMIT_ONLY, TYPES = RONDO_F64 + 1 };

extern rondo_policy *policy; /* of the running case */

/* The first makes `policy` from a new queue, and gives that. */
rondo_queue *open_policy(void);
void close_policy(void);

/* Between those two, chooses whether scans and sorts take the single-pass kernels, if they can. */
void look_back_if(bool is_wanted);

/* Calls `trial` with counts of 0, 1 and around each boundary, and at least `least_trials` times.
 * `turn` counts up from a random start, so that it can choose a type or an operator. Where the
 * single-pass kernels can run, half of a case's runs use them. */
void run_trials(void (*trial)(size_t count, size_t turn), rondo__tiling cut, size_t least_trials);

uint64_t random_bits(void);
size_t random_below(size_t limit);

/* Random bytes that the host and kernels reach, a few elements off any alignment. */
void *new_array(size_t count, size_t element_bytes);

/* An array of numbers that are random, few, special (NaN, zeros, limits), sorted, reversed or all
 * equal. Tame floating-point ones are small and whole, so that sums are exact in any order. */
void *new_numbers(rondo_type type, size_t count, bool tame);

/* One of the array's elements, or a special number. */
void pick_number(void *out_number, rondo_type type, const void *numbers, size_t count);

/* Ordinary memory, which lasts as long as the trial. */
void *copy_of(const void *array, size_t bytes);

/* Where a call may put its result: in either kind of memory. */
void *new_result(size_t count, size_t element_bytes);

/* Runs what was submitted, and checks that nothing was written around the trial's arrays. */
void finish_trial(void);

size_t type_bytes(rondo_type type);

/* Exact for all six types. */
long double number_at(rondo_type type, const void *numbers, size_t i);

/* For qsort, in the order that rondo_sort promises. */
int compare_numbers(rondo_type type, const void *a, const void *b);

#define assert_same(got, wanted, count, element_bytes)                                             \
    check_same((got), (wanted), (count), (element_bytes), __FILE__, __LINE__)
void check_same(const void *got, const void *wanted, size_t count, size_t element_bytes,
                const char *file, int at_line);

#endif

/* Arrays whose type does not fit the call. This file is not optimised, so each is refused as it
 * runs; mismatches.bats has those that fail the build. */
#include "functions.h"
#include "trials.h"

enum { N = 8 };

#define END NULL, no_event()
#define UP RONDO_ASCENDING

static union {
    float *f32;
    double *f64;
    int32_t *i32;
    uint32_t *u32;
    uint64_t *u64;
    uint8_t *u8;
    line *lines;
    char *raw;
    void *any;
} a, b, c, d;
static uint64_t count;

static void begin(void)
{
    open_policy();
    a.any = new_host_memory(N * sizeof(sums));
    b.any = new_host_memory(N * sizeof(sums));
    c.any = new_host_memory(N * sizeof(sums));
    d.any = new_host_memory(N * sizeof(sums));
}

CASE(an_operator_refuses_other_types, ONCE)
{
    const rondo_operator *sum = &rondo_sum_f32;
    begin();
    assert_refused(rondo_reduce(policy, b.f32, a.f64, N, sum, NULL, END),
                   "the input points to 8-byte floating-point numbers, but "
                   "rondo_sum_f32 is for 4-byte floating-point numbers");
    assert_refused(rondo_reduce(policy, b.f64, a.f32, N, sum, NULL, END), "the output points");
    assert_refused(rondo_reduce(policy, b.f32, a.f32, N, sum, &(int){0}, END), "initial value");
    assert_refused(rondo_reduce(policy, b.u32, a.u8, N, &rondo_sum_u32, NULL, END), "1-byte");
    assert_refused(rondo_reduce(policy, b.u32, a.i32, N, &rondo_min_u32, NULL, END),
                   "4-byte signed");
    assert_refused(rondo_reduce(policy, b.f64, a.lines, N, &rondo_sum_f64, NULL, END), "structs");
    assert_refused(rondo_inclusive_scan(policy, b.u64, a.lines, N, &compose, NULL, END), "compose");
    assert_refused(rondo_exclusive_scan(policy, b.f32, a.i32, N, sum, NULL, END), "the input");
    assert_refused(rondo_combine(policy, c.f32, a.f32, b.u32, N, sum, END), "right input");
    assert_refused(
        rondo_segmented_reduce(policy, b.f64, a.f32, N, c.u32, 1, RONDO_U32, sum, NULL, END),
        "the output points");
    assert_refused(rondo_segmented_inclusive_scan(policy, b.f32, a.f64, N, c.u32, 1, RONDO_U32, sum,
                                                  NULL, END),
                   "the input points");
    assert_refused(rondo_segmented_exclusive_scan(policy, b.f32, a.f32, N, c.u32, 1, RONDO_U64, sum,
                                                  NULL, END),
                   "offsets points");
    assert_refused(rondo_reduce_by_key(policy, c.u32, d.f32, &count, a.u32, b.f64, N, RONDO_U32,
                                       sum, NULL, END),
                   "the input points");
    close_policy();
}

CASE(a_function_refuses_other_types, ONCE)
{
    begin();
    assert_refused(rondo_for_each(policy, a.f64, N, &stamp, RONDO_ARGS(stamp, 1), END), "stamp");
    assert_refused(rondo_transform(policy, b.u32, a.f32, N, &negate, NULL, END), "the input");
    assert_refused(rondo_transform(policy, b.u64, a.u32, N, &negate, NULL, END), "the output");
    assert_refused(rondo_copy_if(policy, b.u32, &count, a.u32, N, &is_warm, NULL, END), "3-byte");
    assert_refused(
        rondo_copy_if(policy, b.f32, &count, a.u32, N, &is_below, RONDO_ARGS(is_below, 1), END),
        "the output");
    assert_refused(rondo_transform_reduce(policy, b.lines, a.u32, N, &sum_powers, NULL, NULL, END),
                   "64-byte structs");
    assert_refused(rondo_transform_reduce(policy, b.u64, a.u32, N, &dot_product,
                                          RONDO_ARGS(dot_product, a.u32, 0), c.f64, END),
                   "initial value");
    close_policy();
}

CASE(a_rondo_type_refuses_other_types, ONCE)
{
    begin();
    assert_refused(rondo_sort(policy, b.i32, a.i32, N, RONDO_U32, UP, END),
                   "call is for 4-byte unsigned");
    assert_refused(rondo_sort_pairs(policy, a.f32, b.u32, a.f32, b.u32, N, RONDO_I32, 4, UP, END),
                   "the input points");
    assert_refused(rondo_sort_pairs(policy, a.f32, b.f64, a.f32, b.f64, N, RONDO_F32, 4, UP, END),
                   "input of values");
    assert_refused(rondo_min_element(policy, &count, a.f64, N, RONDO_F32, END), "the input points");
    assert_refused(rondo_max_element(policy, &count, a.u64, N, RONDO_F64, END), "the input points");
    assert_refused(rondo_unique(policy, b.u64, &count, a.u32, N, RONDO_U32, END), "the output");
    assert_refused(
        rondo_copy_where(policy, b.f32, &count, a.f32, N, RONDO_F32, RONDO_LESS, &(double){1}, END),
        "the value");
    assert_refused(rondo_histogram(policy, b.u64, N, a.f32, N, RONDO_F32, c.f32, &(int){1}, END),
                   "the width");
    assert_refused(rondo_histogram_edges(policy, b.u64, 1, a.f32, N, RONDO_F32, c.f64, END),
                   "edges");
    assert_refused(rondo_reduce_by_key(policy, c.u32, d.f32, &count, a.u64, b.f32, N, RONDO_U32,
                                       &rondo_sum_f32, NULL, END),
                   "input of keys");
    close_policy();
}

CASE(untyped_memory_and_a_sign_that_does_not_matter_are_taken, ONCE)
{
    begin();
    assert_refused(rondo_sort(policy, a.f32, a.f32, N, RONDO_U32, UP, END), "points to");
    a.i32[0] = -5;
    a.i32[1] = 2;
    const rondo_operator *ops[] = {&rondo_sum_u32, NULL};
    const rondo_operator **next = ops;
    int32_t *to = b.i32;
    assert_ok(rondo_reduce(policy, to++, a.i32, 2, *next++, NULL, NULL, NULL));
    assert_ok(rondo_reduce(policy, c.any, a.raw, 2, &rondo_min_i32, 0, NULL, NULL));
    assert_ok(
        rondo_inclusive_scan(policy, d.lines, a.lines, 1, &compose, &(line){1, 1}, NULL, NULL));
    finish();
    assert_true(to == b.i32 + 1 && next == ops + 1); /* each argument is evaluated once */
    assert_true(b.i32[0] == -3 && c.i32[0] == -5 && d.i32[1] == -3);
    close_policy();
}

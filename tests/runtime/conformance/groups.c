/* The dialect's group operations, group functions and dynamic local memory. */
#include "kernels/groups.h"
#include "fixture.h"
#include "graphs.h"

#include <string.h>

static void run(const rondo_kernel *kernel, rondo_range range, const rondo_args *args)
{
    assert_ok(rondo_launch(new_queue(), kernel, range, args, NULL, NULL));
    finish();
}

static uint64_t scrambled(size_t i)
{
    const uint64_t bits = (i + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return (bits ^ bits >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 3;
}

/* Groups of 15 x 5 items are two whole warps and a part of one. */
enum { GROUP_X = 15, GROUP_Y = 5, GROUP = GROUP_X * GROUP_Y, ITEMS = 2 * GROUP };

/* The global id of an item of two such groups, which lie side by side. */
static size_t id_of(size_t group, size_t index)
{
    return index / GROUP_X * 2 * GROUP_X + group * GROUP_X + index % GROUP_X;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define FOLDING_CASE(op, T, lanes, identity, combined, value_at)                                   \
    static T fold_##op##_plainly(const T *values, size_t group, size_t first, size_t end)          \
    {                                                                                              \
        T a = identity;                                                                            \
        for (size_t index = first; index < end && index < GROUP; index++) {                        \
            const T b = values[id_of(group, index)];                                               \
            a = combined;                                                                          \
        }                                                                                          \
        return a;                                                                                  \
    }                                                                                              \
    CASE(reductions_and_scans_by_##op, SUBMIT_ONLY)                                                \
    {                                                                                              \
        T *values = new_host_memory(ITEMS * sizeof(T));                                            \
        T *results = new_host_memory(sizeof(T) * ITEMS * RESULTS);                                 \
        for (size_t i = 0; i < ITEMS; i++) {                                                       \
            values[i] = value_at;                                                                  \
        }                                                                                          \
        run(&fold_##op, RONDO_GROUPED(RONDO_RANGE(2 * GROUP_X, GROUP_Y), GROUP_X, GROUP_Y),        \
            RONDO_ARGS(fold_##op, values, results));                                               \
        for (size_t i = 0; i < ITEMS; i++) {                                                       \
            const size_t group = i / GROUP, index = i % GROUP, first = index - index % lanes;      \
            const T wanted[RESULTS] = {                                                            \
                [REDUCED] = fold_##op##_plainly(values, group, 0, GROUP),                          \
                [SCANNED] = fold_##op##_plainly(values, group, 0, index),                          \
                [SCAN_TOTAL] = fold_##op##_plainly(values, group, 0, GROUP),                       \
                [SUB_REDUCED] = fold_##op##_plainly(values, group, first, first + lanes),          \
                [SUB_SCANNED] = fold_##op##_plainly(values, group, first, index)};                 \
            assert_memory_equal(&results[id_of(group, index) * RESULTS], wanted, sizeof wanted);   \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The sums are exact in any order. */
FOLDING_CASE(add, double, 32, 0, a + b, (double)(scrambled(i) >> 20))
FOLDING_CASE(min, int32_t, 8, INT32_MAX, b < a ? b : a, (int32_t)scrambled(i))
FOLDING_CASE(max, float, 16, -INFINITY, fmaxf(a, b), i % 7 ? -(float)(scrambled(i) % 999 + 1) : NAN)
FOLDING_CASE(and, uint64_t, 2, UINT64_MAX, (a & b), ~(UINT64_C(1) << scrambled(i) % 64))

/* The device's choice of size is unknown, but each group's total shows where it ends. */
CASE(items_past_the_range_take_no_part, SUBMIT_ONLY)
{
    enum { COUNT = 1031 };
    double *ones = new_host_memory((COUNT + RONDO_MAX_GROUP_ITEMS) * sizeof *ones);
    double(*results)[RESULTS] = new_host_memory((COUNT + 1) * sizeof *results);
    for (size_t i = 0; i < COUNT + RONDO_MAX_GROUP_ITEMS; i++) {
        ones[i] = 1;
    }
    run(&fold_add, RONDO_RANGE(COUNT), RONDO_ARGS(fold_add, ones, results[0]));
    const size_t size = (size_t)results[0][REDUCED];
    assert_in_range(size, 2, RONDO_MAX_GROUP_ITEMS);
    for (size_t i = 0; i < COUNT; i++) {
        const size_t index = i % size;
        const double in_group = fmin((double)size, (double)(COUNT - (i - index)));
        const double wanted[RESULTS] = {in_group, (double)index, in_group,
                                        fmin(32, in_group - (double)(index - index % 32)),
                                        (double)(index % 32)};
        assert_memory_equal(results[i], wanted, sizeof wanted);
    }
    assert_true(results[COUNT][REDUCED] == 0);
}

CASE(lanes_exchange_values_and_votes, SUBMIT_ONLY)
{
    enum { LAST_LANES = GROUP % LANES };
    uint64_t *values = new_host_memory(ITEMS * sizeof *values);
    exchanged *got = new_host_memory(ITEMS * sizeof *got);
    for (size_t i = 0; i < ITEMS; i++) {
        values[i] = scrambled(i);
    }
    run(&exchange, RONDO_GROUPED(RONDO_RANGE(ITEMS), GROUP),
        RONDO_ARGS(exchange, values, LAST_LANES, got));
    for (size_t i = 0; i < ITEMS; i++) {
        const uint32_t index = (uint32_t)(i % GROUP);
        const uint64_t *lanes = &values[i - index % LANES];
        exchanged wanted = {.broadcast = values[i - index + LAST_LANES - 1],
                            .shuffled = lanes[values[i] % LAST_LANES],
                            .lane = index % LANES,
                            .sub_group = index / LANES};
        for (uint32_t lane = 0; lane < LANES && index - wanted.lane + lane < GROUP; lane++) {
            wanted.ballot |= (uint32_t)(lanes[lane] >> 8 & 1) << lane;
            wanted.peers |= (uint32_t)((lanes[lane] ^ values[i]) % (1 << MATCHED_BITS) == 0)
                            << lane;
        }
        assert_memory_equal(&got[i], &wanted, sizeof wanted);
    }
}

CASE(indices_are_dealt_out_in_turn, SUBMIT_ONLY)
{
    static const uint32_t counts[] = {0, 7, GROUP, 3 * GROUP + 17};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        const size_t count = counts[c];
        int *takers = new_cells(2 * count + 1);
        run(&deal, RONDO_GROUPED(RONDO_RANGE(2 * GROUP_X, GROUP_Y), GROUP_X, GROUP_Y),
            RONDO_ARGS(deal, counts[c], takers));
        for (size_t i = 0; i < 2 * count; i++) {
            assert_int_equal(takers[i], i % count % 5 ? 1 + 2 * (i % count % GROUP) : 1);
        }
        assert_int_equal(takers[2 * count], 0);
    }
}

/* The range is a prime, so the last group is short whatever size the device chooses. */
CASE(a_short_group_takes_every_index, SUBMIT_ONLY)
{
    enum { COUNT = 300, RANGE = 1031, MOST_GROUPS = RANGE / 32 };
    int *takers = new_cells((size_t)COUNT * MOST_GROUPS);
    run(&deal, RONDO_RANGE(RANGE), RONDO_ARGS(deal, COUNT, takers));
    size_t taken = 0;
    while (takers[taken] % 2 == 1) {
        taken++;
    }
    assert_true(taken > COUNT && taken % COUNT == 0);
    assert_int_equal(takers[taken], 0);
    assert_int_equal(takers[taken - 1], 1 + 2 * ((COUNT - 1) % 7)); /* 7 items are left over */
}

CASE(group_functions_have_loops_and_operations_and_call_others, SUBMIT_ONLY)
{
    int *cells = new_cells((size_t)2 * CALLERS);
    int *sums = new_cells(2);
    for (int i = 0; i < 2 * CALLERS; i++) {
        cells[i] = i + 1000;
    }
    run(&call_helpers, RONDO_RANGE(2 * CALLERS), RONDO_ARGS(call_helpers, cells, sums));
    for (int i = 0; i < 2 * CALLERS; i++) {
        assert_int_equal(cells[i], CALLERS - 1 - i % CALLERS);
        assert_int_equal(sums[i / CALLERS], CALLERS * (CALLERS - 1) / 2);
    }
}

CASE(a_group_function_may_be_called_in_uniform_branches, SUBMIT_ONLY)
{
    for (int way = 0; way < 2; way++) {
        int *cells = new_cells(2048);
        run(&call_in_branches, RONDO_RANGE(1031), RONDO_ARGS(call_in_branches, way, cells));
        for (int i = 0; i < 2048; i++) {
            assert_int_equal(cells[i], i < 1031 ? i % 2 * (way ? 2 : 7) : 0);
        }
    }
}

static const rondo_kernel *with_local(size_t bytes)
{
    const rondo_kernel *kernel;
    assert_ok(rondo_kernel_with_local(&reverse_any, bytes, &kernel));
    return kernel;
}

CASE(each_launch_has_its_own_size_of_dynamic_local_memory, SUBMIT_ONLY)
{
    static const uint32_t counts[] = {5, 3001, 0, 5};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        const int count = (int)counts[c];
        const rondo_kernel *kernel = with_local(counts[c] * sizeof(int));
        int *cells = new_cells(2 * counts[c] + 1);
        for (int i = 0; i < 2 * count; i++) {
            cells[i] = i;
        }
        run(kernel, RONDO_GROUPED(RONDO_RANGE(32), 16),
            RONDO_ARGS_FOR(kernel, reverse_any, counts[c], cells));
        for (int i = 0; i < 2 * count; i++) {
            assert_int_equal(cells[i], i - i % count + count - 1 - i % count);
        }
        assert_ptr_equal(kernel, with_local(counts[c] * sizeof(int)));
    }
}

static rondo_graph *record_reversal(uint32_t count, int *cells)
{
    rondo_graph *graph = new_graph();
    const rondo_kernel *kernel = with_local(count * sizeof(int));
    assert_ok(rondo_launch(new_builder(graph), kernel, RONDO_GROUPED(RONDO_RANGE(16), 16),
                           RONDO_ARGS_FOR(kernel, reverse_any, count, cells), NULL, NULL));
    return graph;
}

CASE(an_update_changes_the_size_of_dynamic_local_memory, ONCE)
{
    enum { COUNT = 3001 };
    int *cells = new_cells(COUNT);
    for (int i = 0; i < COUNT; i++) {
        cells[i] = i;
    }
    rondo_exec *exec = finalize(record_reversal(5, cells));
    assert_ok(rondo_exec_update(exec, record_reversal(COUNT, cells)));
    run_exec(exec);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(cells[i], COUNT - 1 - i);
    }
}

CASE(dynamic_local_memory_needs_a_size_that_fits, SUBMIT_ONLY)
{
    rondo_queue *queue = new_queue();
    const rondo_kernel *kernel;
    assert_int_equal(rondo_launch(queue, &reverse_any, RONDO_RANGE(1),
                                  RONDO_ARGS(reverse_any, 0, NULL), NULL, NULL),
                     RONDO_ERR_INVALID);
    assert_message("reverse_any.*rondo_kernel_with_local");
    assert_int_equal(rondo_kernel_with_local(&deal, 4, &kernel), RONDO_ERR_INVALID);
    assert_message("deal.*no RONDO_DYNAMIC_LOCAL");
    assert_int_equal(rondo_kernel_with_local(with_local(4), 8, &kernel), RONDO_ERR_INVALID);
    assert_int_equal(rondo_kernel_with_local(&reverse_any, SIZE_MAX, &kernel), RONDO_ERR_LIMIT);
    assert_null(kernel);

    uint64_t most;
    assert_ok(rondo_device_query(device, RONDO_DEVICE_LOCAL_MEMORY_BYTES, &most));
    if (most < 256 << 10) { /* a CUDA kernel may have up to 227 KiB */
        kernel = with_local(1 << 20);
        assert_int_equal(rondo_launch(queue, kernel, RONDO_RANGE(1),
                                      RONDO_ARGS_FOR(kernel, reverse_any, 0, NULL), NULL, NULL),
                         RONDO_ERR_LIMIT);
        assert_message("reverse_any.*1048576.*local memory");
    }
}

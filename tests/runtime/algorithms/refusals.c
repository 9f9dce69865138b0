/* Bad input, which is refused before anything runs. */
#include "core/upcalls/backend.h"
#include "functions.h"
#include "trials.h"

enum { N = 100 };

static rondo_queue *queue;
static uint32_t *a, *b;
static void *wide, *result; /* of uint64_t, but the cases use them as anything */

/* The queue records, so that the end of a case can see that it was given nothing. */
static rondo_graph *begin(void)
{
    queue = open_policy();
    a = new_host_memory(N * sizeof *a);
    b = new_host_memory(N * sizeof *b);
    wide = new_host_memory(N * sizeof(uint64_t));
    result = new_host_memory(sizeof(uint64_t));
    rondo_graph *graph = new_graph();
    assert_ok(rondo_graph_begin_recording(graph, queue));
    return graph;
}

static void end(rondo_graph *graph)
{
    assert_int_equal(rondo_graph_node_count(graph), 0);
    close_policy();
}

#define END NULL, no_event()
#define UP RONDO_ASCENDING

/* Every call, with a count that is too great for `a`. */
static void refuse_count(size_t n, const char *cause)
{
    const uint32_t one = 1;
    const rondo_operator *sum = &rondo_sum_u32;
    assert_refused(rondo_for_each(policy, wide, n, &stamp, RONDO_ARGS(stamp, 1), END), cause);
    assert_refused(rondo_transform(policy, b, a, n, &negate, NULL, END), cause);
    assert_refused(rondo_combine(policy, b, a, a, n, sum, END), cause);
    assert_refused(rondo_reduce(policy, result, a, n, sum, NULL, END), cause);
    assert_refused(rondo_transform_reduce(policy, wide, a, n, &sum_powers, NULL, NULL, END), cause);
    assert_refused(rondo_inclusive_scan(policy, b, a, n, sum, NULL, END), cause);
    assert_refused(rondo_exclusive_scan(policy, b, a, n, sum, NULL, END), cause);
    assert_refused(rondo_copy_if(policy, b, result, a, n, &is_below, RONDO_ARGS(is_below, 1), END),
                   cause);
    assert_refused(rondo_copy_where(policy, b, result, a, n, RONDO_U32, RONDO_LESS, &one, END),
                   cause);
    assert_refused(rondo_min_element(policy, result, a, n, RONDO_U32, END), cause);
    assert_refused(rondo_max_element(policy, result, a, n, RONDO_U32, END), cause);
    assert_refused(rondo_histogram(policy, wide, N, a, n, RONDO_U32, &one, &one, END), cause);
    assert_refused(rondo_histogram_edges(policy, wide, 3, a, n, RONDO_U32, b, END), cause);
    assert_refused(rondo_sort(policy, b, a, n, RONDO_U32, UP, END), cause);
    assert_refused(rondo_sort_pairs(policy, a, b, a, b, n, RONDO_U32, 4, UP, END), cause);
    assert_refused(rondo_unique(policy, b, result, a, n, RONDO_U32, END), cause);
    assert_refused(rondo_reduce_by_key(policy, b, wide, result, a, a, n, RONDO_U32, sum, NULL, END),
                   cause);
    assert_refused(rondo_segmented_reduce(policy, b, a, n, wide, 1, RONDO_U64, sum, NULL, END),
                   cause);
    assert_refused(rondo_segmented_inclusive_scan(policy, b, a, 1, a, n, RONDO_U32, sum, NULL, END),
                   cause);
}

CASE(a_count_that_overflows_or_overruns, ONCE)
{
    rondo_graph *graph = begin();
    refuse_count(N + 1, "overruns the allocation");
    refuse_count(SIZE_MAX, "overflows");
    refuse_count(SIZE_MAX / 4 + 2, "overflows"); /* wraps around to one element */

    const uint32_t one = 1;
    assert_refused(rondo_sort(policy, b + 1, a, N, RONDO_U32, UP, END), "the output,.*overruns");
    assert_refused(rondo_sort_pairs(policy, a, (void *)b, a, wide, N, RONDO_U32, 8, UP, END),
                   "output of values.*overruns");
    assert_refused(rondo_reduce(policy, (uint32_t *)result + 2, a, N, &rondo_sum_u32, NULL, END),
                   "result.*overruns");
    assert_refused(rondo_histogram(policy, result, 2, a, N, RONDO_U32, &one, &one, END),
                   "counts.*overruns");
    assert_refused(rondo_histogram_edges(policy, wide, N, a, N, RONDO_U32, b, END),
                   "edges.*overruns");
    assert_status(RONDO_ERR_LIMIT, rondo_histogram(policy, wide, RONDO_MAX_BINS + 1, a, N,
                                                   RONDO_U32, &one, &one, NULL, NULL));
    end(graph);
}

CASE(an_illegal_overlap, ONCE)
{
    rondo_graph *graph = begin();
    const uint32_t one = 1;
    const rondo_operator *sum = &rondo_sum_u32;
    assert_refused(rondo_transform(policy, a + 1, a, 9, &negate, NULL, END),
                   "overlaps.*same array");
    assert_refused(rondo_transform(policy, wide, wide, 9, &join, RONDO_ARGS(join, a), END),
                   "overlaps");
    assert_refused(rondo_combine(policy, b, a, b + 8, 9, sum, END), "right input.*overlaps");
    assert_refused(rondo_reduce(policy, a + 8, a, 9, sum, NULL, END), "overlaps the result");
    assert_refused(rondo_inclusive_scan(policy, a, a + 1, 9, sum, NULL, END), "overlaps");
    assert_refused(rondo_copy_where(policy, a, result, a, 9, RONDO_U32, RONDO_LESS, &one, END),
                   "overlaps the output");
    assert_refused(rondo_copy_where(policy, wide, wide, a, 9, RONDO_U32, RONDO_LESS, &one, END),
                   "overlaps the number kept");
    assert_refused(rondo_max_element(policy, (uint64_t *)wide + 3, wide, 9, RONDO_U64, END),
                   "overlaps the index");
    assert_refused(rondo_histogram(policy, wide, 2, wide, 9, RONDO_U32, &one, &one, END),
                   "overlaps");
    assert_refused(rondo_unique(policy, a, result, a, 9, RONDO_U32, END), "overlaps");
    assert_refused(rondo_segmented_reduce(policy, a, a, 9, b, 9, RONDO_U32, sum, NULL, END),
                   "overlaps");
    assert_refused(rondo_segmented_exclusive_scan(policy, b, a, 9, b, 8, RONDO_U32, sum, NULL, END),
                   "offsets.*overlaps");
    assert_refused(rondo_sort(policy, a + 8, a, 9, RONDO_U32, UP, END), "overlaps");
    assert_refused(rondo_sort_pairs(policy, a, a, a, a, 9, RONDO_U32, 4, UP, END), "overlaps");
    assert_refused(rondo_sort_pairs(policy, b, a, a, b, 9, RONDO_U32, 4, UP, END), "overlaps");
    end(graph);
}

CASE(a_missing_or_mistaken_argument, ONCE)
{
    rondo_graph *graph = begin();
    const rondo_operator *sum = &rondo_sum_u32;
    static const rondo_operator no_operator;
    assert_refused(rondo_reduce(NULL, result, a, N, sum, NULL, END), "policy is NULL");
    assert_refused(rondo_reduce(policy, NULL, a, 0, sum, NULL, END), "result is NULL");
    assert_refused(rondo_reduce(policy, result, NULL, N, sum, NULL, END), "input is NULL");
    assert_refused(rondo_reduce(policy, result, a, N, NULL, NULL, END), "operator is NULL");
    assert_refused(rondo_reduce(policy, result, a, N, &no_operator, NULL, END), "not an operator");
    assert_refused(rondo_reduce(policy, result, (char *)a + 2, 9, sum, NULL, END), "not aligned");
    assert_refused(rondo_reduce(policy, result, a, N, sum, NULL, &(rondo_options){0}, no_event()),
                   "options->size");
    assert_refused(rondo_transform(policy, b, a, N, NULL, NULL, END), "function is NULL");
    assert_refused(rondo_transform(policy, b, wide, N, &is_warm, NULL, END),
                   "is_warm. is a RONDO_PREDICATE.*RONDO_TRANSFORM");
    assert_refused(rondo_transform(policy, wide, a, N, &join, NULL, END), "join. has parameters");
    assert_refused(rondo_transform(policy, b, a, N, &negate, RONDO_ARGS(join, a), END),
                   "another function");
    assert_refused(rondo_sort(policy, b, a, N, (rondo_type)6, UP, END), "type 6 is unknown");
    assert_refused(rondo_sort(policy, b, a, N, RONDO_U32, (rondo_order)2, END), "order 2");
    assert_refused(rondo_sort_pairs(policy, a, b, a, b, 9, RONDO_U32, 2, UP, END), "not 4 or 8");
    assert_refused(
        rondo_copy_where(policy, b, result, a, N, RONDO_U32, (rondo_comparison)6, a, END),
        "comparison 6");
    assert_refused(rondo_copy_where(policy, b, result, a, N, RONDO_U32, RONDO_LESS, NULL, END),
                   "value is NULL");
    assert_refused(rondo_segmented_reduce(policy, b, a, N, wide, 1, RONDO_F64, sum, NULL, END),
                   "use integers");
    end(graph);
}

CASE(bins_that_make_no_sense, ONCE)
{
    rondo_graph *graph = begin();
    const float floats[] = {1, 0, -0.0F, -1, NAN, INFINITY};
    for (size_t i = 1; i < COUNT_OF(floats); i++) {
        assert_refused(
            rondo_histogram(policy, wide, N, (float *)a, N, RONDO_F32, floats, &floats[i], END),
            i < 4 ? "above zero" : "finite");
    }
    assert_refused(
        rondo_histogram(policy, wide, N, (float *)a, N, RONDO_F32, &floats[4], floats, END),
        "finite");
    assert_refused(
        rondo_histogram(policy, wide, N, (int *)a, N, RONDO_I32, (int *)a, &(int){-1}, END),
        "above zero");
    assert_refused(rondo_histogram(policy, wide, N, (int *)a, N, RONDO_I32, (int *)a, NULL, END),
                   "width is NULL");
    end(graph);
}

CASE(ordinary_memory_that_the_device_cannot_reach, ONCE)
{
    rondo_graph *graph = begin();
    uint32_t ordinary[4] = {4, 3, 2, 1};
    if (device_is_host()) {
        assert_ok(rondo_graph_end_recording(graph));
        assert_ok(rondo_sort(policy, ordinary, ordinary, 4, RONDO_U32, UP, NULL, NULL));
        assert_ok(rondo_policy_wait(policy));
        assert_int_equal(ordinary[0], 1);
    } else {
        assert_refused(rondo_sort(policy, a, ordinary, 4, RONDO_U32, UP, END),
                       "input.*cannot reach");
        assert_refused(rondo_sort(policy, ordinary, a, 4, RONDO_U32, UP, END),
                       "output.*cannot reach");
        assert_refused(rondo_transform(policy, wide, a, 4, &join, RONDO_ARGS(join, ordinary), END),
                       "high.*cannot reach");
    }
    end(graph);
}

CASE(memory_that_only_another_device_can_reach, ONCE)
{
    rondo_graph *graph = begin();
    rondo_device *other;
    void *foreign;
    assert_ok(rondo_device_select("virtual:1", &other));
    assert_ok(rondo_malloc(other, RONDO_MEMORY_DEVICE, N * sizeof *a, &foreign));
    assert_refused(rondo_sort(policy, a, foreign, N, RONDO_U32, UP, END), "input.*cannot reach");
    assert_ok(rondo_free(other, foreign));
    end(graph);
}

/* The software Level Zero driver can really lack it. Any other device is told that it does. */
CASE(a_type_that_the_device_lacks, ONCE)
{
    rondo_graph *graph = begin();
    const bool had = device->has_double;
    device->has_double = false;
    const rondo_status statuses[] = {
        rondo_reduce(policy, result, wide, 0, &rondo_sum_f64, NULL, NULL, NULL),
        rondo_sort(policy, wide, wide, N, RONDO_F64, UP, NULL, NULL),
        rondo_histogram(policy, result, 1, wide, N, RONDO_F64, wide, &(double){1}, NULL, NULL)};
    device->has_double = had;
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_status(RONDO_ERR_UNSUPPORTED, statuses[i]);
    }
    assert_message("double, which .* lacks");
    end(graph);
}

/* A driver without it refuses a whole module for one kernel that computes in double. */
CASE(float_needs_no_double, ONCE)
{
    open_policy();
    float *x = memcpy(new_host_memory(3 * sizeof *x), (float[]){4, 1, 2}, 3 * sizeof *x);
    const float one = 1;
    float sum = 0;
    uint64_t counts[2] = {0};
    assert_ok(rondo_reduce(policy, &sum, x, 3, &rondo_sum_f32, NULL, NULL, NULL));
    assert_ok(rondo_histogram(policy, counts, 2, x, 3, RONDO_F32, &one, &one, NULL, NULL));
    assert_ok(rondo_sort(policy, x, x, 3, RONDO_F32, UP, NULL, NULL));
    finish();
    assert_true(sum == 7 && counts[0] == 1 && counts[1] == 1 && x[0] == 1 && x[2] == 4);
    close_policy();
}

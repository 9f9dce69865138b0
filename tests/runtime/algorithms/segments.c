/* Segmented reduce and scan, reduce by key, and unique. */
#include "functions.h"
#include "trials.h"

/* An operator with its plain C twin, on elements of at most 8 bytes. */
typedef struct twin {
    const rondo_operator *op;
    size_t bytes;
    uint64_t identity;
    uint64_t (*apply)(uint64_t a, uint64_t b);
} twin;

static uint64_t add(uint64_t a, uint64_t b)
{
    return a + b;
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return (int64_t)b < (int64_t)a ? b : a;
}

/* Of lines, whose scale is the low half. */
static uint64_t compose_lines(uint64_t first, uint64_t then)
{
    return (uint32_t)(first * then) | ((first >> 32) * then + (then >> 32)) << 32;
}

static uint64_t add_doubles(uint64_t a, uint64_t b)
{
    const double sum = rondo__f64_from_bits(a) + rondo__f64_from_bits(b);
    memcpy(&a, &sum, sizeof a);
    return a;
}

static const twin twins[] = {{&rondo_sum_u32, 4, 0, add},
                             {&compose, 8, 1, compose_lines},
                             {&rondo_min_i64, 8, INT64_MAX, least},
                             {&rondo_sum_f64, 8, 0, add_doubles}};

static uint64_t element_at(const twin *op, const char *elements, size_t i)
{
    uint64_t element = 0;
    memcpy(&element, elements + i * op->bytes, op->bytes);
    return element;
}

/* An odd scale loses nothing of the lines before it. */
static char *new_elements(const twin *op, size_t count)
{
    if (op->apply == add_doubles) {
        return new_numbers(RONDO_F64, count, true);
    }
    char *elements = new_array(count, op->bytes);
    for (size_t i = 0; i < count; i++) {
        elements[i * op->bytes] |= 1;
    }
    return elements;
}

/* Segments are empty, short or longer than a span. They may miss both ends of the array, and the
 * last may overrun it. `offsets` has room for `most + 1`. Returns the number of segments. */
static size_t cut(size_t *offsets, size_t most, size_t count)
{
    const size_t longest = (size_t[]){2, 40, count / 3 + 2, count + 2}[random_below(4)];
    size_t segments = 0;
    offsets[0] = random_below(2) * random_below(count / 2 + 1);
    for (; segments < most && offsets[segments] <= count; segments++) {
        offsets[segments + 1] = offsets[segments] + (random_below(4) ? random_below(longest) : 0);
    }
    return segments;
}

static void offsets_trial(size_t count, size_t turn)
{
    const twin *op = &twins[turn % COUNT_OF(twins)];
    const rondo_type type = (rondo_type)random_below(RONDO_F32);
    size_t *cuts = new_result(count + 4, sizeof *cuts);
    const size_t segments = cut(cuts, count + random_below(4), count);
    char *offsets = new_array(segments + 1, type_bytes(type));
    for (size_t s = 0; s <= segments; s++) {
        memcpy(offsets + s * type_bytes(type), &cuts[s], type_bytes(type));
    }
    const char *initial = random_below(2) ? new_elements(op, 1) : NULL;
    const uint64_t start = initial ? element_at(op, initial, 0) : op->identity;
    const char *input = new_elements(op, count);
    char *totals = new_array(segments, op->bytes);
    char *inclusive = new_array(count, op->bytes);
    char *exclusive = memcpy(new_array(count, op->bytes), input, count * op->bytes);
    assert_ok(rondo_segmented_reduce(policy, totals, input, count, offsets, segments, type, op->op,
                                     initial, NULL, NULL));
    assert_ok(rondo_segmented_inclusive_scan(policy, inclusive, input, count, offsets, segments,
                                             type, op->op, initial, NULL, NULL));
    assert_ok(rondo_segmented_exclusive_scan(policy, exclusive, exclusive, count, offsets, segments,
                                             type, op->op, initial, NULL, NULL));
    finish_trial();

    uint64_t running = start;
    for (size_t i = 0, s = 0; i < count; i++) {
        for (; segments > 0 && s <= segments && cuts[s] == i; s++) {
            running = start;
        }
        assert_same(exclusive + i * op->bytes, &running, 1, op->bytes);
        running = op->apply(running, element_at(op, input, i));
        assert_same(inclusive + i * op->bytes, &running, 1, op->bytes);
    }
    for (size_t s = 0; s < segments; s++) {
        running = start;
        for (size_t i = cuts[s]; i < cuts[s + 1] && i < count; i++) {
            running = op->apply(running, element_at(op, input, i));
        }
        assert_same(totals + s * op->bytes, &running, 1, op->bytes);
    }
}

CASE(segmented_reduce_and_scans_match_plain_loops, EVERY_WAY)
{
    run_trials(offsets_trial, rondo__fold_tiling(8), 0);
}

static void keys_trial(size_t count, size_t turn)
{
    const twin *op = &twins[random_below(COUNT_OF(twins))];
    const rondo_type type = (rondo_type)(turn % TYPES);
    const size_t bytes = type_bytes(type);
    const size_t mean_run = (size_t[]){1, 5, count / 3 + 1}[random_below(3)];
    char *keys = new_numbers(type, count, false);
    for (size_t i = 1; i < count; i++) {
        if (random_below(mean_run)) {
            memcpy(keys + i * bytes, keys + (i - 1) * bytes, bytes);
        }
    }
    const char *initial = random_below(2) ? new_elements(op, 1) : NULL;
    const char *values = new_elements(op, count);
    char *keys_to = new_array(count, bytes);
    char *unique = memcpy(new_array(count, bytes), keys_to, count * bytes);
    char *totals = new_array(count, op->bytes);
    char *wanted_keys = copy_of(keys_to, count * bytes);
    char *wanted_totals = copy_of(totals, count * op->bytes);
    uint64_t *runs = new_result(2, sizeof *runs);
    assert_ok(rondo_reduce_by_key(policy, keys_to, totals, &runs[0], keys, values, count, type,
                                  op->op, initial, NULL, NULL));
    assert_ok(rondo_unique(policy, unique, &runs[1], keys, count, type, NULL, NULL));
    finish_trial();

    uint64_t wanted_runs = 0;
    uint64_t running = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || number_at(type, keys, i) != number_at(type, keys, i - 1)) {
            memcpy(wanted_keys + wanted_runs++ * bytes, keys + i * bytes, bytes);
            running = initial ? element_at(op, initial, 0) : op->identity;
        }
        running = op->apply(running, element_at(op, values, i));
        memcpy(wanted_totals + (wanted_runs - 1) * op->bytes, &running, op->bytes);
    }
    assert_same(runs, ((uint64_t[]){wanted_runs, wanted_runs}), 2, sizeof *runs);
    assert_same(keys_to, wanted_keys, count, bytes);
    assert_same(unique, wanted_keys, count, bytes);
    assert_same(totals, wanted_totals, count, op->bytes);
}

CASE(reduce_by_key_and_unique_match_plain_loops, EVERY_WAY)
{
    run_trials(keys_trial, rondo__select_tiling, 0);
}

CASE(the_two_zeros_are_one_run_and_each_nan_is_its_own, ONCE)
{
    const float numbers[] = {-0.0F, 0.0F, NAN, NAN, 1, 1};
    open_policy();
    float *keys = memcpy(new_array(6, sizeof *keys), numbers, sizeof numbers);
    float *unique = new_array(6, sizeof *unique);
    uint64_t count;
    assert_ok(rondo_unique(policy, unique, &count, keys, 6, RONDO_F32, NULL, NULL));
    finish_trial();
    assert_int_equal(count, 4);
    assert_same(unique, ((float[]){-0.0F, NAN, NAN, 1}), 4, sizeof *unique);
    close_policy();
}

CASE(offsets_outside_the_array_count_as_its_end, ONCE)
{
    const int32_t wild[] = {1, -7, INT32_MAX, 3, 2};
    open_policy();
    int32_t *offsets = memcpy(new_array(5, sizeof *offsets), wild, sizeof wild);
    uint32_t *ones = memcpy(new_array(4, sizeof *ones), (uint32_t[]){1, 1, 1, 1}, 4 * sizeof *ones);
    uint32_t *totals = new_array(4, sizeof *totals);
    assert_ok(rondo_segmented_reduce(policy, totals, ones, 4, offsets, 2, RONDO_I32, &rondo_sum_u32,
                                     NULL, NULL, NULL));
    finish_trial();
    assert_same(totals, ((uint32_t[]){3, 0}), 2, sizeof *totals);

    /* Out of order they give no particular totals, but nothing outside the arrays is written. */
    assert_ok(rondo_segmented_reduce(policy, totals, ones, 4, offsets, 4, RONDO_I32, &rondo_sum_u32,
                                     NULL, NULL, NULL));
    finish_trial();
    close_policy();
}

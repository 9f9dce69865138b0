/* A least-significant-digit (LSD) radix sort, one byte at a time. The number of digits is even, and
 * the first goes to scratch memory, so the output may be the input.
 *
 * Where work-groups may wait for one another, this is Onesweep. Elsewhere each digit takes three
 * steps: count the digit's values in each span, scan the counts, and scatter the keys. */
#include "algo/kernels/sort.h"
#include "algo/check.h"
#include "algo/fold.h"
#include "algo/host_sort.h"
#include "algo/kernels/onesweep.h"

RONDO__LINK_FORMS(onesweep);
RONDO__LINK_FORMS(sort);

typedef struct sorting {
    void *keys_to, *values_to;
    const void *keys, *values;
    size_t count;
    rondo_type type;
    rondo_order order;
    uint32_t value_bytes;
} sorting;

static sort_pass first_pass(const sorting *job)
{
    const key_format format = rondo__type_format(job->type);
    const uint32_t key_bytes = rondo__type_element(job->type).bytes;
    const uint64_t top = (uint64_t)1 << (8 * key_bytes - 1);
    sort_pass pass;
    memset(&pass, 0, sizeof pass); /* its padding too, so that equal arguments compare equal */
    pass.key_bytes = key_bytes;
    pass.value_bytes = job->value_bytes;
    pass.flip = (job->order == RONDO_DESCENDING ? UINT64_MAX : 0) ^ (format.is_signed ? top : 0);
    pass.negative_flip = format.infinity ? top - 1 : 0;
    pass.negative_zero = format.infinity ? top : 0;
    pass.last_key = ~pass.flip ^ (~pass.flip & top ? pass.negative_flip : 0);
    return pass;
}

/* The sorting by one digit. Its arrays take turns between the spare ones and the output. */
static sorting digit_step(const sorting *job, const sorting *spare, uint32_t byte)
{
    sorting step = byte % 2 ? *job : *spare;
    const sorting *previous = byte % 2 ? spare : job;
    step.keys = byte ? previous->keys_to : job->keys;
    step.values = byte ? previous->values_to : job->values;
    return step;
}

static void count_and_scatter(rondo__pass_builder *builder, const sorting *job,
                              const sorting *spare)
{
    const rondo__sort_kernels kernels =
        builder->form == RONDO__SERIAL
            ? rondo__host_sort_kernels()
            : (rondo__sort_kernels){&rondo__tiled_count_digits, &rondo__tiled_scatter};
    sort_pass pass = first_pass(job);
    pass.spans = rondo__pass_builder_spans(builder, job->count, rondo__sort_tiling);
    const size_t spans = rondo__span_count(pass.spans);
    uint64_t *table = rondo__pass_builder_scratch(builder, spans * DIGITS * sizeof *table);
    for (uint32_t byte = 0; byte < pass.key_bytes; byte++) {
        const sorting step = digit_step(job, spare, byte);
        pass.shift = 8 * byte;
        rondo__pass_builder_launch_described(builder, spans, kernels.count,
                                             (const void *const[]){&pass, &step.keys, &table, NULL},
                                             NULL);
        rondo__scan_counts(builder, table, spans * DIGITS);
        rondo__pass_builder_launch_described(builder, spans, kernels.scatter,
                                             (const void *const[]){&pass, &table, &step.keys,
                                                                   &step.keys_to, &step.values,
                                                                   &step.values_to, NULL},
                                             NULL);
    }
}

typedef struct sweep_kernels {
    const rondo_kernel *count, *sweep;
    size_t run;
} sweep_kernels;

static sweep_kernels sweep_kernels_for(sort_pass pass)
{
    static const sweep_kernels narrow[] = {
        {&rondo__count_all_narrow, &rondo__sweep_4, NARROW_SWEEP_RUN},
        {&rondo__count_all_narrow, &rondo__sweep_4_4, PAIRS_SWEEP_RUN},
        {&rondo__count_all_narrow, &rondo__sweep_4_8, WIDE_SWEEP_RUN}};
    static const sweep_kernels wide = {&rondo__count_all_wide, &rondo__sweep_8_any, WIDE_SWEEP_RUN};
    return pass.key_bytes == 8 ? wide : narrow[pass.value_bytes / 4];
}

static void onesweep(rondo__pass_builder *builder, const sorting *job, const sorting *spare)
{
    sort_pass pass = first_pass(job);
    const sweep_kernels kernels = sweep_kernels_for(pass);
    const rondo__spans tiles = {.count = job->count, .length = kernels.run * DIGITS};
    const size_t total_count = job->count ? pass.key_bytes * DIGITS : 0;

    /* The tickets, the totals and the states lie together, so that one fill clears them. */
    const size_t words = job->count ? DIGITS + total_count + rondo__span_count(tiles) * DIGITS : 0;
    uint64_t *tickets = rondo__pass_builder_scratch(builder, words * sizeof *tickets);
    uint64_t *totals = tickets ? tickets + DIGITS : NULL;
    uint64_t *states = tickets ? totals + total_count : NULL;
    rondo__pass_builder_zero(builder, tickets, words * sizeof *tickets);

    pass.spans = rondo__pass_builder_spans(builder, job->count, rondo__counting_tiling);
    rondo__pass_builder_launch_described(builder, rondo__span_count(pass.spans), kernels.count,
                                         (const void *const[]){&pass, &job->keys, &totals, NULL},
                                         NULL);
    rondo__scan_few_counts(builder, totals, total_count);
    pass.spans = tiles;
    for (uint32_t byte = 0; byte < pass.key_bytes; byte++) {
        const sorting step = digit_step(job, spare, byte);
        pass.shift = 8 * byte;
        rondo__pass_builder_launch_described(
            builder, rondo__span_count(tiles), kernels.sweep,
            (const void *const[]){&pass, &totals, &step.keys, &step.keys_to, &step.values,
                                  &step.values_to, &tickets, &states, NULL},
            NULL);
    }
}

static void sort_passes(rondo__pass_builder *builder, const void *data)
{
    const sorting *job = data;
    sorting spare = *job;
    spare.keys_to =
        rondo__pass_builder_scratch(builder, job->count * rondo__type_element(job->type).bytes);
    spare.values_to = rondo__pass_builder_scratch(builder, job->count * job->value_bytes);
    (builder->looks_back ? onesweep : count_and_scatter)(builder, job, &spare);
}

static rondo_status sort(rondo__pass_builder *builder, const sorting *job)
{
    RONDO_TRY(rondo__check_type(builder, job->type));
    if ((unsigned)job->order > RONDO_DESCENDING) {
        return RONDO_REFUSE("%s: order %d is unknown; use RONDO_ASCENDING or RONDO_DESCENDING",
                            builder->call, (int)job->order);
    }
    const rondo__element key = rondo__type_element(job->type);
    const rondo__element value = {job->value_bytes, job->value_bytes, false};
    const size_t value_count = job->value_bytes ? job->count : 0;
    RONDO_CHECK_OPERANDS(
        builder, {"the input", job->keys, job->count, key, RONDO__INPUT, 1},
        {"the output", job->keys_to, job->count, key, RONDO__OUTPUT, 1},
        {"the input of values", job->values, value_count, value, RONDO__INPUT, 2},
        {"the output of values", job->values_to, value_count, value, RONDO__OUTPUT, 2});
    return rondo__pass_builder_run(builder, sort_passes, job);
}

rondo_status rondo_sort(rondo_policy *policy, void *to, const void *from, size_t count,
                        rondo_type type, rondo_order order, const rondo_options *options,
                        rondo_event **out_event)
{
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    return sort(&builder, &(sorting){to, NULL, from, NULL, count, type, order, 0});
}

rondo_status rondo_sort_pairs(rondo_policy *policy, void *keys_to, void *values_to,
                              const void *keys_from, const void *values_from, size_t count,
                              rondo_type key_type, size_t value_bytes, rondo_order order,
                              const rondo_options *options, rondo_event **out_event)
{
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    if (value_bytes != 4 && value_bytes != 8) {
        return RONDO_REFUSE("%s: a value has %zu bytes, not 4 or 8; sort indices instead", __func__,
                            value_bytes);
    }
    return sort(&builder, &(sorting){keys_to, values_to, keys_from, values_from, count, key_type,
                                     order, (uint32_t)value_bytes});
}

/* Reduce and scan. A reduction reduces each span, and then one work-group combines the spans'
 * totals.
 *
 * Where work-groups may wait for one another, a scan is a single pass with decoupled look-back.
 * Elsewhere it is a reduce-then-scan, which goes over the spans again and starts each from its
 * carry. In neither does the order of combining depend on the schedule. */
#include "algo/fold.h"

#include "algo/check.h"

rondo__spans rondo__fold_spans(const rondo__pass_builder *builder, const rondo__fold *fold)
{
    return rondo__pass_builder_spans(builder, fold->count,
                                     rondo__fold_tiling(fold->kernels.element.bytes));
}

void rondo__fold_launch(rondo__pass_builder *builder, size_t count, const rondo_kernel *kernel,
                        rondo__spans spans, const rondo__fold *fold)
{
    char initial[RONDO_MAX_OPERAND_BYTES] = {0};
    spans.variant = fold->kernels.variant;
    spans.mode = fold->mode;
    if (fold->initial) {
        memcpy(initial, fold->initial, fold->kernels.element.bytes);
        spans.mode |= RONDO__FROM_INITIAL;
    }
    const void *from = rondo__unless_empty(fold->from, spans.count);
    const void *values[8] = {&spans, initial, &from, &fold->to, &fold->carries};
    for (uint32_t i = 0; i < fold->further_count; i++) {
        values[5 + i] = &fold->further[i];
    }
    rondo__pass_builder_launch_described(builder, count, kernel, values, fold->users_args);
}

void rondo__fold_launch_alone(rondo__pass_builder *builder, const rondo_kernel *kernel,
                              const rondo__fold *fold)
{
    const rondo__spans all = {.count = fold->count, .length = fold->count};
    rondo__fold_launch(builder, fold->count > 0, kernel, all, fold);
}

typedef struct reduction {
    rondo__fold fold;
    const rondo_kernel *first; /* the operator's, or a transform-reduce's */
} reduction;

static void reduce_passes(rondo__pass_builder *builder, const void *data)
{
    const reduction *job = data;
    const uint32_t bytes = job->fold.kernels.element.bytes;
    const rondo__spans spans =
        rondo__pass_builder_spans(builder, job->fold.count, rondo__reduce_tiling(bytes));
    const size_t total_count = rondo__partial_count(spans);
    void *totals = rondo__pass_builder_scratch(builder, total_count * bytes);

    rondo__fold first = job->fold;
    const rondo__fold last = {first.kernels, rondo__pass_builder_result(builder, first.to, bytes),
                              totals, .initial = first.initial, .count = total_count};
    first.to = total_count ? totals : last.to;
    first.mode = RONDO__INTERLEAVED;
    first.initial = total_count ? NULL : last.initial;
    rondo__fold_launch(builder, total_count ? total_count : 1, job->first, spans, &first);
    rondo__fold_launch_alone(builder, last.kernels.reduce, &last);
}

static void reduce_then_scan(rondo__pass_builder *builder, rondo__fold fold)
{
    const rondo__kernel_set kernels = fold.kernels;
    const rondo__spans spans = rondo__fold_spans(builder, &fold);
    const size_t total_count = rondo__partial_count(spans);
    void *totals = rondo__pass_builder_scratch(builder, total_count * kernels.element.bytes);

    rondo__fold_launch(builder, total_count, kernels.is_commutative ? kernels.reduce : kernels.scan,
                       spans,
                       &(rondo__fold){kernels, totals, fold.from, .mode = RONDO__TOTALS_ONLY});
    rondo__fold_launch_alone(builder, kernels.scan,
                             &(rondo__fold){kernels, totals, totals, .initial = fold.initial,
                                            .count = total_count, .mode = RONDO__EXCLUSIVE});
    fold.carries = totals;
    fold.mode |= total_count ? RONDO__FROM_CARRIES : 0;
    rondo__fold_launch(builder, rondo__span_count(spans), kernels.scan, spans, &fold);
}

static void scan_in_one_pass(rondo__pass_builder *builder, rondo__fold fold)
{
    const size_t bytes = fold.kernels.element.bytes;
    const rondo__spans tiles = {.count = fold.count, .length = RONDO__LONG_TILE(bytes)};
    const size_t states = rondo__partial_count(tiles);
    const size_t state_bytes = states ? (states + 1) * RONDO__STATE_STRIDE * sizeof(uint64_t) : 0;
    fold.further[fold.further_count++] = rondo__pass_builder_scratch(builder, state_bytes);
    rondo__pass_builder_zero(builder, fold.further[0], state_bytes);
    rondo__fold_launch(builder, rondo__span_count(tiles), fold.kernels.single_pass_scan, tiles,
                       &fold);
}

static void scan_passes(rondo__pass_builder *builder, const void *data)
{
    const rondo__fold *fold = data;
    if (builder->looks_back && fold->kernels.single_pass_scan) {
        scan_in_one_pass(builder, *fold);
    } else {
        reduce_then_scan(builder, *fold);
    }
}

static rondo__fold counts_in_place(const rondo__pass_builder *builder, uint64_t *counts,
                                   size_t count)
{
    rondo__fold fold = {rondo__counting_kernels(builder), .count = count, .mode = RONDO__EXCLUSIVE};
    fold.from = fold.to = counts;
    return fold;
}

void rondo__scan_few_counts(rondo__pass_builder *builder, uint64_t *counts, size_t count)
{
    const rondo__fold fold = counts_in_place(builder, counts, count);
    rondo__fold_launch_alone(builder, fold.kernels.scan, &fold);
}

void rondo__scan_counts(rondo__pass_builder *builder, uint64_t *counts, size_t count)
{
    const rondo__fold fold = counts_in_place(builder, counts, count);
    reduce_then_scan(builder, fold);
}

static rondo_status reduce(rondo__pass_builder *builder, const reduction *job,
                           rondo__element from_element)
{
    const rondo__fold *fold = &job->fold;
    RONDO_CHECK_OPERANDS(builder,
                         {"the input", fold->from, fold->count, from_element, RONDO__INPUT, 0},
                         {"the result", fold->to, 1, fold->kernels.element, RONDO__RESULT, 0});
    return rondo__pass_builder_run(builder, reduce_passes, job);
}

rondo_status rondo_reduce(rondo_policy *policy, void *result, const void *from, size_t count,
                          const rondo_operator *op, const void *initial,
                          const rondo_options *options, rondo_event **out_event)
{
    rondo__pass_builder builder;
    reduction job = {.fold = {.to = result, .from = from, .initial = initial, .count = count}};
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    RONDO_TRY(rondo__operator_kernels(&builder, op, &job.fold.kernels));
    job.first = job.fold.kernels.reduce;
    return reduce(&builder, &job, job.fold.kernels.element);
}

rondo_status rondo_transform_reduce(rondo_policy *policy, void *result, const void *from,
                                    size_t count, const rondo_function *function,
                                    const rondo_args *args, const void *initial,
                                    const rondo_options *options, rondo_event **out_event)
{
    rondo__pass_builder builder;
    reduction job = {
        .fold = {
            .to = result, .from = from, .initial = initial, .count = count, .users_args = args}};
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    RONDO_TRY(rondo__check_function(&builder, function, RONDO__TRANSFORM_REDUCE, args));
    RONDO_TRY(rondo__operator_kernels(&builder, function->op, &job.fold.kernels));
    job.first = function->kernels[builder.form];
    return reduce(&builder, &job, function->from);
}

static rondo_status scan(rondo__pass_builder *builder, const rondo_operator *op, rondo__fold fold)
{
    RONDO_TRY(rondo__operator_kernels(builder, op, &fold.kernels));
    const rondo__element element = fold.kernels.element;
    RONDO_CHECK_OPERANDS(builder, {"the input", fold.from, fold.count, element, RONDO__INPUT, 1},
                         {"the output", fold.to, fold.count, element, RONDO__OUTPUT, 1});
    return rondo__pass_builder_run(builder, scan_passes, &fold);
}

rondo_status rondo_inclusive_scan(rondo_policy *policy, void *to, const void *from, size_t count,
                                  const rondo_operator *op, const void *initial,
                                  const rondo_options *options, rondo_event **out_event)
{
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    return scan(&builder, op,
                (rondo__fold){.to = to, .from = from, .initial = initial, .count = count});
}

rondo_status rondo_exclusive_scan(rondo_policy *policy, void *to, const void *from, size_t count,
                                  const rondo_operator *op, const void *initial,
                                  const rondo_options *options, rondo_event **out_event)
{
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    return scan(
        &builder, op,
        (rondo__fold){
            .to = to, .from = from, .initial = initial, .count = count, .mode = RONDO__EXCLUSIVE});
}

/* Reduce and scan. Both first reduce each span, and then one work-group takes the spans' totals. A
 * scan goes over the spans again. That reads the input twice, but no group waits for another, and
 * the order of combining never depends on the schedule. */
#include "algo/fold.h"

#include "algo/check.h"

rondo__spans rondo__fold_spans(const rondo__agenda *agenda, const rondo__fold *fold)
{
    return rondo__agenda_spans(agenda, fold->count, rondo__fold_cut(fold->kernels.element.bytes));
}

void rondo__fold_launch(rondo__agenda *agenda, size_t count, const rondo_kernel *kernel,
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
    const void *const values[] = {&spans, initial, &from, &fold->to, &fold->carries, NULL};
    rondo__agenda_launch_described(agenda, count, kernel, values, fold->users_args);
}

/* Gives all of `fold->count` to one work-group, if there are any. */
static void launch_alone(rondo__agenda *agenda, const rondo_kernel *kernel, const rondo__fold *fold)
{
    const rondo__spans all = {.count = fold->count, .length = fold->count};
    rondo__fold_launch(agenda, fold->count > 0, kernel, all, fold);
}

typedef struct reduction {
    rondo__fold fold;
    const rondo_kernel *first; /* the operator's, or a transform-reduce's */
} reduction;

static void reduce_steps(rondo__agenda *agenda, const void *data)
{
    const reduction *job = data;
    const uint32_t bytes = job->fold.kernels.element.bytes;
    const rondo__spans spans = rondo__fold_spans(agenda, &job->fold);
    const size_t total_count = rondo__partial_count(spans);
    void *totals = rondo__agenda_scratch(agenda, total_count * bytes);

    rondo__fold first = job->fold;
    const rondo__fold last = {first.kernels, rondo__agenda_result(agenda, first.to, bytes), totals,
                              .initial = first.initial, .count = total_count};
    first.to = total_count ? totals : last.to;
    first.initial = total_count ? NULL : last.initial;
    rondo__fold_launch(agenda, total_count ? total_count : 1, job->first, spans, &first);
    launch_alone(agenda, last.kernels.reduce, &last);
}

static void scan_steps(rondo__agenda *agenda, const void *data)
{
    rondo__fold fold = *(const rondo__fold *)data;
    const rondo__kernel_set kernels = fold.kernels;
    const rondo__spans spans = rondo__fold_spans(agenda, &fold);
    const size_t total_count = rondo__partial_count(spans);
    void *totals = rondo__agenda_scratch(agenda, total_count * kernels.element.bytes);

    rondo__fold_launch(agenda, total_count, kernels.is_commutative ? kernels.reduce : kernels.scan,
                       spans,
                       &(rondo__fold){kernels, totals, fold.from, .mode = RONDO__TOTALS_ONLY});
    launch_alone(agenda, kernels.scan,
                 &(rondo__fold){kernels, totals, totals, .initial = fold.initial,
                                .count = total_count, .mode = RONDO__EXCLUSIVE});
    fold.carries = totals;
    fold.mode |= total_count ? RONDO__FROM_CARRIES : 0;
    rondo__fold_launch(agenda, rondo__span_count(spans), kernels.scan, spans, &fold);
}

static rondo__fold counts_in_place(const rondo__agenda *agenda, uint64_t *counts, size_t count)
{
    rondo__fold fold = {rondo__counting_kernels(agenda), .count = count, .mode = RONDO__EXCLUSIVE};
    fold.from = fold.to = counts;
    return fold;
}

void rondo__scan_few_counts(rondo__agenda *agenda, uint64_t *counts, size_t count)
{
    const rondo__fold fold = counts_in_place(agenda, counts, count);
    launch_alone(agenda, fold.kernels.scan, &fold);
}

void rondo__scan_counts(rondo__agenda *agenda, uint64_t *counts, size_t count)
{
    const rondo__fold fold = counts_in_place(agenda, counts, count);
    scan_steps(agenda, &fold);
}

static rondo_status reduce(rondo__agenda *agenda, const reduction *job, rondo__element from_element)
{
    const rondo__fold *fold = &job->fold;
    RONDO_CHECK_OPERANDS(agenda,
                         {"the input", fold->from, fold->count, from_element, RONDO__INPUT, 0},
                         {"the result", fold->to, 1, fold->kernels.element, RONDO__RESULT, 0});
    return rondo__agenda_run(agenda, reduce_steps, job);
}

rondo_status rondo_reduce(rondo_policy *policy, void *result, const void *from, size_t count,
                          const rondo_operator *op, const void *initial,
                          const rondo_options *options, rondo_event **out_event)
{
    rondo__agenda agenda;
    reduction job = {.fold = {.to = result, .from = from, .initial = initial, .count = count}};
    RONDO_OPEN_AGENDA(&agenda, policy, options, out_event);
    RONDO_TRY(rondo__operator_kernels(&agenda, op, &job.fold.kernels));
    job.first = job.fold.kernels.reduce;
    return reduce(&agenda, &job, job.fold.kernels.element);
}

rondo_status rondo_transform_reduce(rondo_policy *policy, void *result, const void *from,
                                    size_t count, const rondo_function *function,
                                    const rondo_args *args, const void *initial,
                                    const rondo_options *options, rondo_event **out_event)
{
    rondo__agenda agenda;
    reduction job = {
        .fold = {
            .to = result, .from = from, .initial = initial, .count = count, .users_args = args}};
    RONDO_OPEN_AGENDA(&agenda, policy, options, out_event);
    RONDO_TRY(rondo__check_function(&agenda, function, RONDO__TRANSFORM_REDUCE, args));
    RONDO_TRY(rondo__operator_kernels(&agenda, function->op, &job.fold.kernels));
    job.first = function->kernels[agenda.form];
    return reduce(&agenda, &job, function->from);
}

static rondo_status scan(rondo__agenda *agenda, const rondo_operator *op, rondo__fold fold)
{
    RONDO_TRY(rondo__operator_kernels(agenda, op, &fold.kernels));
    const rondo__element element = fold.kernels.element;
    RONDO_CHECK_OPERANDS(agenda, {"the input", fold.from, fold.count, element, RONDO__INPUT, 1},
                         {"the output", fold.to, fold.count, element, RONDO__OUTPUT, 1});
    return rondo__agenda_run(agenda, scan_steps, &fold);
}

rondo_status rondo_inclusive_scan(rondo_policy *policy, void *to, const void *from, size_t count,
                                  const rondo_operator *op, const void *initial,
                                  const rondo_options *options, rondo_event **out_event)
{
    rondo__agenda agenda;
    RONDO_OPEN_AGENDA(&agenda, policy, options, out_event);
    return scan(&agenda, op,
                (rondo__fold){.to = to, .from = from, .initial = initial, .count = count});
}

rondo_status rondo_exclusive_scan(rondo_policy *policy, void *to, const void *from, size_t count,
                                  const rondo_operator *op, const void *initial,
                                  const rondo_options *options, rondo_event **out_event)
{
    rondo__agenda agenda;
    RONDO_OPEN_AGENDA(&agenda, policy, options, out_event);
    return scan(
        &agenda, op,
        (rondo__fold){
            .to = to, .from = from, .initial = initial, .count = count, .mode = RONDO__EXCLUSIVE});
}

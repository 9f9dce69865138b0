/* Segmented scan and reduce, reduce by key, and unique. Each first flags the heads of its segments,
 * from offsets or from keys. A reduction is then a segmented scan into scratch memory, from which
 * each segment's last element is copied. Work is divided by elements, so the time does not depend
 * on how long the segments are. */
#include "algo/kernels/segments.h"

#include "algo/check.h"
#include "algo/fold.h"
#include "algo/select.h"

RONDO__LINK_FORMS(any_type);

typedef struct segmentation {
    rondo__fold fold;
    const void *keys; /* or the offsets */
    rondo_type key_type;
    size_t segments;
    void *keys_to;
    uint64_t *runs;
} segmentation;

/* Reduce-then-scan, as in fold.c. */
static void scan_segments(rondo__pass_builder *builder, rondo__fold fold, uint8_t *heads)
{
    const rondo__kernel_set kernels = fold.kernels;
    const rondo__spans spans = rondo__fold_spans(builder, &fold);
    const size_t total_count = rondo__partial_count(spans);
    void *totals = rondo__pass_builder_scratch(builder, total_count * kernels.element.bytes);
    uint8_t *span_heads = rondo__pass_builder_scratch(builder, total_count);

    rondo__fold_launch(builder, total_count, kernels.segmented_scan, spans,
                       &(rondo__fold){kernels, totals, fold.from, .initial = fold.initial,
                                      .mode = RONDO__TOTALS_ONLY, .further = {heads, span_heads},
                                      2});
    rondo__fold_launch_alone(
        builder, kernels.segmented_scan,
        &(rondo__fold){kernels, totals, totals, .count = total_count, .further = {span_heads}, 1});
    rondo__fold_launch(builder, rondo__span_count(spans), kernels.segmented_scan, spans,
                       &(rondo__fold){kernels, fold.to, fold.from, totals, fold.initial,
                                      .mode = fold.mode | RONDO__FROM_CARRIES, .further = {heads},
                                      1});
}

/* Returns the inclusive scan, in scratch memory. */
static void *scan_into_scratch(rondo__pass_builder *builder, rondo__fold fold, uint8_t *heads)
{
    fold.to = rondo__pass_builder_scratch(builder, fold.count * fold.kernels.element.bytes);
    scan_segments(builder, fold, heads);
    return fold.to;
}

static segment_layout layout_of(const segmentation *job)
{
    return (segment_layout){job->fold.count, job->segments,
                            rondo__type_element(job->key_type).bytes,
                            rondo__unit_bytes(job->fold.kernels.element)};
}

static uint8_t *flag_offsets(rondo__pass_builder *builder, const segmentation *job)
{
    const size_t bytes = (job->fold.count + 3) / 4 * 4;
    uint8_t *heads = rondo__pass_builder_scratch(builder, bytes);
    rondo__pass_builder_zero(builder, heads, bytes);
    rondo__pass_builder_launch(builder, bytes ? job->segments + 1 : 0,
                               RONDO_ARGS(rondo__flag_offsets, heads,
                                          rondo__unless_empty(job->keys, job->segments),
                                          layout_of(job)));
    return heads;
}

static void scan_passes(rondo__pass_builder *builder, const void *data)
{
    const segmentation *job = data;
    scan_segments(builder, job->fold, flag_offsets(builder, job));
}

static void reduce_passes(rondo__pass_builder *builder, const void *data)
{
    const segmentation *job = data;
    const rondo__kernel_set kernels = job->fold.kernels;
    const segment_layout layout = layout_of(job);
    const void *scanned = scan_into_scratch(builder, job->fold, flag_offsets(builder, job));

    /* Only a kernel knows the identity of a user's operator. */
    void *empty_total = rondo__pass_builder_scratch(builder, kernels.element.bytes);
    rondo__fold_launch(builder, 1, kernels.reduce, (rondo__spans){.length = 1},
                       &(rondo__fold){kernels, empty_total, .initial = job->fold.initial});
    rondo__pass_builder_launch(builder, job->segments,
                               RONDO_ARGS(rondo__collect_totals, job->fold.to, scanned, empty_total,
                                          job->keys, layout,
                                          kernels.element.bytes / layout.unit_bytes));
}

static rondo_status find_kernels(const rondo__pass_builder *builder, const rondo_operator *op,
                                 segmentation *job)
{
    RONDO_TRY(rondo__operator_kernels(builder, op, &job->fold.kernels));
    return rondo__check_type(builder, job->key_type);
}

static rondo_status run_with_offsets(rondo__pass_builder *builder, rondo__pass_list *pass_list,
                                     const rondo_operator *op, segmentation job)
{
    RONDO_TRY(find_kernels(builder, op, &job));
    if (rondo__type_format(job.key_type).infinity) {
        return RONDO_REFUSE("%s: the offsets have a floating-point type; use integers",
                            builder->call);
    }
    const rondo__fold *fold = &job.fold;
    const bool is_scan = pass_list == scan_passes;
    const size_t offsets = job.segments + (job.segments > 0 && job.segments < SIZE_MAX);
    RONDO_CHECK_OPERANDS(
        builder,
        {"the input", fold->from, fold->count, fold->kernels.element, RONDO__INPUT, is_scan},
        {"the array of offsets", job.keys, offsets, rondo__type_element(job.key_type), RONDO__INPUT,
         0},
        {"the output", fold->to, is_scan ? fold->count : job.segments, fold->kernels.element,
         RONDO__OUTPUT, is_scan});
    return rondo__pass_builder_run(builder, pass_list, &job);
}

rondo_status rondo_segmented_reduce(rondo_policy *policy, void *to, const void *from, size_t count,
                                    const void *offsets, size_t segments, rondo_type offset_type,
                                    const rondo_operator *op, const void *initial,
                                    const rondo_options *options, rondo_event **out_event)
{
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    const rondo__fold fold = {.to = to, .from = from, .initial = initial, .count = count};
    return run_with_offsets(&builder, reduce_passes, op,
                            (segmentation){fold, offsets, offset_type, .segments = segments});
}

rondo_status rondo_segmented_inclusive_scan(rondo_policy *policy, void *to, const void *from,
                                            size_t count, const void *offsets, size_t segments,
                                            rondo_type offset_type, const rondo_operator *op,
                                            const void *initial, const rondo_options *options,
                                            rondo_event **out_event)
{
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    const rondo__fold fold = {.to = to, .from = from, .initial = initial, .count = count};
    return run_with_offsets(&builder, scan_passes, op,
                            (segmentation){fold, offsets, offset_type, .segments = segments});
}

rondo_status rondo_segmented_exclusive_scan(rondo_policy *policy, void *to, const void *from,
                                            size_t count, const void *offsets, size_t segments,
                                            rondo_type offset_type, const rondo_operator *op,
                                            const void *initial, const rondo_options *options,
                                            rondo_event **out_event)
{
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    const rondo__fold fold = {
        .to = to, .from = from, .initial = initial, .count = count, .mode = RONDO__EXCLUSIVE};
    return run_with_offsets(&builder, scan_passes, op,
                            (segmentation){fold, offsets, offset_type, .segments = segments});
}

/* Copies the first key of each run, and returns the flags of the heads. */
static uint8_t *copy_first_keys(rondo__pass_builder *builder, const segmentation *job)
{
    const size_t count = job->fold.count;
    const rondo__spans flags =
        rondo__pass_builder_spans(builder, count ? count + 1 : 0, rondo__select_tiling);
    uint8_t *heads = rondo__pass_builder_scratch(builder, flags.count);
    uint64_t *runs = rondo__pass_builder_result(builder, job->runs, sizeof *runs);
    rondo__pass_builder_launch(
        builder, rondo__span_count(flags),
        RONDO_ARGS(rondo__flag_runs, flags, heads, job->keys, rondo__type_format(job->key_type)));
    rondo__copy_flagged(builder, job->keys_to, runs, job->keys, count,
                        rondo__type_element(job->key_type), heads);
    return heads;
}

static void unique_passes(rondo__pass_builder *builder, const void *job)
{
    copy_first_keys(builder, job);
}

static void by_key_passes(rondo__pass_builder *builder, const void *data)
{
    const segmentation *job = data;
    uint8_t *heads = copy_first_keys(builder, job);
    const void *scanned = scan_into_scratch(builder, job->fold, heads);
    uint64_t *runs_again = rondo__pass_builder_scratch(builder, sizeof *runs_again);
    rondo__copy_flagged(builder, job->fold.to, runs_again, scanned, job->fold.count,
                        job->fold.kernels.element, heads ? heads + 1 : NULL);
}

rondo_status rondo_reduce_by_key(rondo_policy *policy, void *keys_to, void *values_to,
                                 uint64_t *runs, const void *keys_from, const void *values_from,
                                 size_t count, rondo_type key_type, const rondo_operator *op,
                                 const void *initial, const rondo_options *options,
                                 rondo_event **out_event)
{
    rondo__pass_builder builder;
    segmentation job = {{.to = values_to, .from = values_from, .initial = initial, .count = count},
                        keys_from,
                        key_type,
                        .keys_to = keys_to};
    job.runs = runs;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    RONDO_TRY(find_kernels(&builder, op, &job));
    const rondo__element key = rondo__type_element(key_type);
    const rondo__element value = job.fold.kernels.element;
    RONDO_CHECK_OPERANDS(&builder, {"the input of keys", keys_from, count, key, RONDO__INPUT, 0},
                         {"the input", values_from, count, value, RONDO__INPUT, 0},
                         {"the output of keys", keys_to, count, key, RONDO__OUTPUT, 0},
                         {"the output", values_to, count, value, RONDO__OUTPUT, 0},
                         {"the number of runs", runs, 1, RONDO__COUNTER, RONDO__RESULT, 0});
    return rondo__pass_builder_run(&builder, by_key_passes, &job);
}

rondo_status rondo_unique(rondo_policy *policy, void *to, uint64_t *kept, const void *from,
                          size_t count, rondo_type type, const rondo_options *options,
                          rondo_event **out_event)
{
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    RONDO_TRY(rondo__check_type(&builder, type));
    const rondo__element key = rondo__type_element(type);
    RONDO_CHECK_OPERANDS(&builder, {"the input", from, count, key, RONDO__INPUT, 0},
                         {"the output", to, count, key, RONDO__OUTPUT, 0},
                         {"the number kept", kept, 1, RONDO__COUNTER, RONDO__RESULT, 0});
    return rondo__pass_builder_run(
        &builder, unique_passes,
        &(segmentation){{.count = count}, from, type, .keys_to = to, .runs = kept});
}

/* Stream compaction (copy-if): flag each element, count each span's flags, scan the counts, and
 * copy. So a predicate runs once for each element, and the user's program holds only that one
 * kernel. */
#include "algo/select.h"

#include "algo/check.h"
#include "algo/fold.h"
#include "algo/host_select.h"

RONDO__LINK_FORMS(any_type);

typedef struct filter {
    void *to;
    uint64_t *kept;
    const void *from;
    size_t count;
    rondo__element element;

    const rondo_function *predicate; /* or NULL, for the comparison below */
    const rondo_args *users_args;

    rondo_type type;
    uint64_t value;
    uint32_t accepted;
} filter;

static void flag_pass(rondo__pass_builder *builder, const filter *job, uint8_t *flags)
{
    const rondo__spans each = rondo__pass_builder_map_spans(builder, job->count);
    if (job->predicate) {
        const rondo_kernel *kernel = job->predicate->kernels[builder->form];
        rondo__pass_builder_launch_described(builder, rondo__map_launch_count(kernel, each), kernel,
                                             (const void *const[]){&each, &flags, &job->from, NULL},
                                             job->users_args);
    } else if (builder->form == RONDO__SERIAL) {
        const rondo__spans spans =
            rondo__pass_builder_spans(builder, job->count, rondo__select_tiling);
        rondo__pass_builder_launch(builder, rondo__span_count(spans),
                                   RONDO_ARGS(rondo__serial_compare, spans, flags, job->from,
                                              job->type, job->value, job->accepted));
    } else {
        rondo__pass_builder_launch(builder, rondo__span_count(each),
                                   RONDO_ARGS(rondo__compare, each, flags, job->from,
                                              rondo__type_format(job->type), job->value,
                                              job->accepted));
    }
}

void rondo__copy_flagged(rondo__pass_builder *builder, void *to, uint64_t *kept, const void *from,
                         size_t count, rondo__element element, const uint8_t *flags)
{
    const rondo__spans spans = rondo__pass_builder_spans(builder, count, rondo__select_tiling);
    const size_t start_count = rondo__partial_count(spans);
    uint64_t *starts = rondo__pass_builder_scratch(builder, start_count * sizeof *starts);

    rondo__fold_launch(builder, start_count, rondo_count_flags.kernels[builder->form], spans,
                       &(rondo__fold){.to = starts, .from = flags});
    rondo__scan_few_counts(builder, starts, start_count);

    const selection copying = {spans, rondo__unit_bytes(element),
                               element.bytes / rondo__unit_bytes(element)};
    from = rondo__unless_empty(from, count);
    to = count ? to : NULL;
    rondo__pass_builder_launch(
        builder, start_count ? start_count : 1,
        builder->form == RONDO__SERIAL
            ? RONDO_ARGS(rondo__serial_select, copying, flags, starts, from, to, kept)
            : RONDO_ARGS(rondo__tiled_select, copying, flags, starts, from, to, kept));
}

static void filter_passes(rondo__pass_builder *builder, const void *data)
{
    const filter *job = data;
    uint8_t *flags = rondo__pass_builder_scratch(builder, job->count);
    uint64_t *kept = rondo__pass_builder_result(builder, job->kept, sizeof *kept);
    flag_pass(builder, job, flags);
    rondo__copy_flagged(builder, job->to, kept, job->from, job->count, job->element, flags);
}

static rondo_status run_filter(rondo__pass_builder *builder, const filter *job)
{
    if (job->element.bytes > RONDO_MAX_COPIED_BYTES) {
        return RONDO_FAIL(
            RONDO_ERR_LIMIT,
            "%s: an element has %u bytes, past the limit of %d; select indices instead",
            builder->call, job->element.bytes, RONDO_MAX_COPIED_BYTES);
    }
    RONDO_CHECK_OPERANDS(builder,
                         {"the input", job->from, job->count, job->element, RONDO__INPUT, 0},
                         {"the output", job->to, job->count, job->element, RONDO__OUTPUT, 0},
                         {"the number kept", job->kept, 1, RONDO__COUNTER, RONDO__RESULT, 0});
    return rondo__pass_builder_run(builder, filter_passes, job);
}

rondo_status rondo_copy_if(rondo_policy *policy, void *to, uint64_t *kept, const void *from,
                           size_t count, const rondo_function *predicate, const rondo_args *args,
                           const rondo_options *options, rondo_event **out_event)
{
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    RONDO_TRY(rondo__check_function(&builder, predicate, RONDO__PREDICATE, args));
    return run_filter(
        &builder, &(filter){to, kept, from, count, predicate->from, predicate, .users_args = args});
}

rondo_status rondo_copy_where(rondo_policy *policy, void *to, uint64_t *kept, const void *from,
                              size_t count, rondo_type type, rondo_comparison comparison,
                              const void *value, const rondo_options *options,
                              rondo_event **out_event)
{
    static const uint32_t accepted[] = {
        [RONDO_LESS] = IS_LESS,
        [RONDO_LESS_EQUAL] = IS_LESS | IS_EQUAL,
        [RONDO_EQUAL] = IS_EQUAL,
        [RONDO_NOT_EQUAL] = IS_LESS | IS_GREATER | IS_UNORDERED,
        [RONDO_GREATER_EQUAL] = IS_GREATER | IS_EQUAL,
        [RONDO_GREATER] = IS_GREATER,
    };
    rondo__pass_builder builder;
    RONDO_OPEN_PASS_BUILDER(&builder, policy, options, out_event);
    RONDO_TRY(rondo__check_type(&builder, type));
    if ((unsigned)comparison > RONDO_GREATER) {
        return RONDO_REFUSE("%s: comparison %d is unknown; use one such as RONDO_LESS", __func__,
                            (int)comparison);
    }
    filter job = {to, NULL, from, count, rondo__type_element(type), .type = type};
    job.kept = kept;
    job.accepted = accepted[comparison];
    RONDO_TRY(rondo__read_key(&builder, "the value", value, type, &job.value));
    return run_filter(&builder, &job);
}

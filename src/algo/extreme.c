/* Min and max element, at the speed of a reduction. */
#include "algo/kernels/extreme.h"

#include "algo/check.h"
#include "algo/fold.h"

RONDO__LINK_FORMS(any_type);

typedef struct search {
    uint64_t *index;
    const void *from;
    size_t count;
    rondo_type type;
    bool greatest;
} search;

static void search_steps(rondo__agenda *agenda, const void *data)
{
    const search *job = data;
    rondo__fold fold = {rondo__extreme_kernels(agenda, job->type, job->greatest),
                        .from = rondo__unless_empty(job->from, job->count), .count = job->count};
    const rondo__spans spans = rondo__fold_spans(agenda, &fold);
    const size_t extremes = rondo__partial_count(spans);
    fold.to = rondo__agenda_scratch(agenda, extremes * fold.kernels.element.bytes);
    uint64_t *index = rondo__agenda_result(agenda, job->index, sizeof *index);

    rondo__fold_launch(agenda, extremes, fold.kernels.reduce, spans, &fold);
    rondo__agenda_launch(agenda, 1,
                         RONDO_ARGS(rondo__locate_extreme, spans, extremes,
                                    rondo__type_format(job->type), job->greatest ? UINT64_MAX : 0,
                                    fold.to, fold.from, index));
}

static rondo_status find(rondo__agenda *agenda, const search *job)
{
    RONDO_TRY(rondo__check_type(agenda, job->type));
    RONDO_CHECK_OPERANDS(
        agenda,
        {"the input", job->from, job->count, rondo__type_element(job->type), RONDO__INPUT, 0},
        {"the index", job->index, 1, RONDO__COUNTER, RONDO__RESULT, 0});
    return rondo__agenda_run(agenda, search_steps, job);
}

rondo_status rondo_min_element(rondo_policy *policy, uint64_t *index, const void *from,
                               size_t count, rondo_type type, const rondo_options *options,
                               rondo_event **out_event)
{
    rondo__agenda agenda;
    RONDO_OPEN_AGENDA(&agenda, policy, options, out_event);
    return find(&agenda, &(search){index, from, count, type, false});
}

rondo_status rondo_max_element(rondo_policy *policy, uint64_t *index, const void *from,
                               size_t count, rondo_type type, const rondo_options *options,
                               rondo_event **out_event)
{
    rondo__agenda agenda;
    RONDO_OPEN_AGENDA(&agenda, policy, options, out_event);
    return find(&agenda, &(search){index, from, count, type, true});
}

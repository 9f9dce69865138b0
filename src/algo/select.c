/* Copy-if: flag each element, count each span's flags, scan the counts, and copy. So a predicate
 * runs once for each element, and the user's program holds only that one kernel. */
#include "algo/kernels/select.h"

#include "algo/check.h"
#include "algo/fold.h"

RONDO__LINK_FORMS(any_type);

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define DEFINE_COMPARE(tag, T)                                                                     \
    static void compare_##tag(uint8_t *restrict flags, const void *from, size_t count,             \
                              uint64_t key, uint32_t accepted)                                     \
    {                                                                                              \
        T value;                                                                                   \
        memcpy(&value, (char *)&key + sizeof key - sizeof value, sizeof value);                    \
        const uint8_t unordered = (accepted & IS_UNORDERED) != 0;                                  \
        const uint8_t less = unordered ^ ((accepted & IS_LESS) != 0);                              \
        const uint8_t equal = unordered ^ ((accepted & IS_EQUAL) != 0);                            \
        const uint8_t greater = unordered ^ ((accepted & IS_GREATER) != 0);                        \
        for (size_t i = 0; i < count; i++) {                                                       \
            const T x = ((const T *)from)[i];                                                      \
            flags[i] = (uint8_t)(unordered ^ ((less & (x < value)) | (equal & (x == value)) |      \
                                              (greater & (x > value))));                           \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_COMPARE(i32, int32_t)
DEFINE_COMPARE(u32, uint32_t)
DEFINE_COMPARE(i64, int64_t)
DEFINE_COMPARE(u64, uint64_t)
DEFINE_COMPARE(f32, float)
DEFINE_COMPARE(f64, double)

/* Unlike rondo__compare it has a loop for each type, which the compiler can vectorise. */
RONDO_SIZED_KERNEL((1), rondo__serial_compare, RONDO_VALUE(rondo__spans, spans),
                   RONDO_OUT(uint8_t, flags), RONDO_IN(uint8_t, from), RONDO_VALUE(uint32_t, type),
                   RONDO_VALUE(uint64_t, value), RONDO_VALUE(uint32_t, accepted))
{
    static void (*const loops[])(uint8_t *, const void *, size_t, uint64_t, uint32_t) = {
        [RONDO_I32] = compare_i32, [RONDO_U32] = compare_u32, [RONDO_I64] = compare_i64,
        [RONDO_U64] = compare_u64, [RONDO_F32] = compare_f32, [RONDO_F64] = compare_f64};
    const size_t begin = rondo__span_begin(spans, RONDO_GROUP_ID(0));
    loops[type](flags + begin, from + begin * rondo__type_element((rondo_type)type).bytes,
                rondo__span_end(spans, RONDO_GROUP_ID(0)) - begin, value, accepted);
}

/* Copies every element, and moves on only past the kept ones, which needs no branch. The last one
 * is kept, so nothing is written past them. */
RONDO__INLINE size_t keep_flagged(uint8_t *to, size_t next, const uint8_t *from,
                                  const uint8_t *flags, size_t i, size_t end, size_t bytes)
{
    for (; i < end; i++) {
        memcpy(to + next * bytes, from + i * bytes, bytes);
        next += flags[i];
    }
    return next;
}

RONDO_SIZED_KERNEL((1), rondo__serial_select, RONDO_VALUE(selection, job), RONDO_IN(uint8_t, flags),
                   RONDO_IN(uint64_t, starts), RONDO_IN(uint8_t, from), RONDO_OUT(uint8_t, to),
                   RONDO_OUT(uint64_t, kept))
{
    const size_t span = RONDO_GROUP_ID(0);
    const size_t bytes = (size_t)job.unit_bytes * job.units;
    const size_t begin = rondo__span_begin(job.spans, span);
    size_t end = rondo__span_end(job.spans, span);
    while (end > begin && !flags[end - 1]) {
        end--;
    }
    size_t next = span > 0 ? starts[span] : 0;
    next = bytes == 4   ? keep_flagged(to, next, from, flags, begin, end, 4)
           : bytes == 8 ? keep_flagged(to, next, from, flags, begin, end, 8)
                        : keep_flagged(to, next, from, flags, begin, end, bytes);
    if (span + 1 == RONDO_GROUP_COUNT(0)) {
        *kept = next;
    }
}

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

static void flag_step(rondo__agenda *agenda, const filter *job, rondo__spans spans, uint8_t *flags)
{
    const rondo__spans each = rondo__agenda_map_spans(agenda, job->count);
    if (job->predicate) {
        const rondo_kernel *kernel = job->predicate->kernels[agenda->form];
        rondo__agenda_launch_described(agenda, rondo__map_launch_count(kernel, each), kernel,
                                       (const void *const[]){&each, &flags, &job->from, NULL},
                                       job->users_args);
    } else if (agenda->form == RONDO__SERIAL) {
        rondo__agenda_launch(agenda, rondo__span_count(spans),
                             RONDO_ARGS(rondo__serial_compare, spans, flags, job->from, job->type,
                                        job->value, job->accepted));
    } else {
        rondo__agenda_launch(agenda, rondo__span_count(each),
                             RONDO_ARGS(rondo__compare, each, flags, job->from,
                                        rondo__type_format(job->type), job->value, job->accepted));
    }
}

static void filter_steps(rondo__agenda *agenda, const void *data)
{
    const filter *job = data;
    const rondo__spans spans = rondo__agenda_spans(agenda, job->count, rondo__select_cut);
    const size_t start_count = rondo__span_count(spans) > 1 ? rondo__span_count(spans) : 0;
    uint8_t *flags = rondo__agenda_scratch(agenda, job->count);
    uint64_t *starts = rondo__agenda_scratch(agenda, start_count * sizeof *starts);
    uint64_t *kept = rondo__agenda_result(agenda, job->kept, sizeof *kept);

    flag_step(agenda, job, spans, flags);
    rondo__fold_launch(agenda, start_count, rondo_count_flags.kernels[agenda->form], spans,
                       &(rondo__fold){.to = starts, .from = flags});
    rondo__scan_few_counts(agenda, starts, start_count);

    const uint32_t alignment = job->element.alignment;
    const uint32_t unit_bytes = alignment >= 8 ? 8 : alignment == 4 ? 4 : 1;
    const selection copying = {spans, unit_bytes, job->element.bytes / unit_bytes};
    const void *from = rondo__unless_empty(job->from, job->count);
    void *to = job->count ? job->to : NULL;
    rondo__agenda_launch(
        agenda, start_count ? start_count : 1,
        agenda->form == RONDO__SERIAL
            ? RONDO_ARGS(rondo__serial_select, copying, flags, starts, from, to, kept)
            : RONDO_ARGS(rondo__tiled_select, copying, flags, starts, from, to, kept));
}

static rondo_status run_filter(rondo__agenda *agenda, const filter *job)
{
    if (job->element.bytes > RONDO_MAX_COPIED_BYTES) {
        return RONDO_FAIL(
            RONDO_ERR_LIMIT,
            "%s: an element has %u bytes, past the limit of %d; select indices instead",
            agenda->call, job->element.bytes, RONDO_MAX_COPIED_BYTES);
    }
    RONDO_CHECK_OPERANDS(agenda,
                         {"the input", job->from, job->count, job->element, RONDO__INPUT, 0},
                         {"the output", job->to, job->count, job->element, RONDO__OUTPUT, 0},
                         {"the number kept", job->kept, 1, RONDO__COUNTER, RONDO__RESULT, 0});
    return rondo__agenda_run(agenda, filter_steps, job);
}

rondo_status rondo_copy_if(rondo_policy *policy, void *to, uint64_t *kept, const void *from,
                           size_t count, const rondo_function *predicate, const rondo_args *args,
                           const rondo_options *options, rondo_event **out_event)
{
    rondo__agenda agenda;
    RONDO_TRY(rondo__agenda_open(&agenda, __func__, policy, options, out_event));
    RONDO_TRY(rondo__check_function(&agenda, predicate, RONDO__PREDICATE, args));
    return run_filter(
        &agenda, &(filter){to, kept, from, count, predicate->from, predicate, .users_args = args});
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
    rondo__agenda agenda;
    RONDO_TRY(rondo__agenda_open(&agenda, __func__, policy, options, out_event));
    RONDO_TRY(rondo__check_type(&agenda, type));
    if ((unsigned)comparison > RONDO_GREATER) {
        return RONDO_REFUSE("%s: comparison %d is unknown; use one such as RONDO_LESS", __func__,
                            (int)comparison);
    }
    filter job = {to,
                  kept,
                  from,
                  count,
                  rondo__type_element(type),
                  .type = type,
                  .accepted = accepted[comparison]};
    RONDO_TRY(rondo__read_key(&agenda, "the value", value, type, &job.value));
    return run_filter(&agenda, &job);
}

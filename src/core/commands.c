/* Each command checks its own arguments here, and then takes the one submit path. */
#include "core/memory.h"
#include "core/submit.h"

#include <rondo/command.h>

rondo_status rondo_copy(rondo_queue *queue, void *to, const void *from, size_t bytes,
                        const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    RONDO_TRY(rondo__memory_check(__func__, "the destination", to, bytes));
    RONDO_TRY(rondo__memory_check(__func__, "the source", from, bytes));
    if ((uintptr_t)to - (uintptr_t)from < bytes || (uintptr_t)from - (uintptr_t)to < bytes) {
        return RONDO_REFUSE(
            "%s: the %zu bytes at %p and at %p overlap; copy through a third buffer", __func__,
            bytes, to, from);
    }
    const rondo__copy_work work = {to, from, bytes};
    const rondo__request request = {__func__, RONDO__COPY, &work, sizeof work, NULL, 0};
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_fill(rondo_queue *queue, void *to, const void *pattern, size_t pattern_bytes,
                        size_t count, const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    if (pattern_bytes > RONDO_MAX_PATTERN_BYTES) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "%s: the pattern has %zu bytes, past the limit of %d",
                          __func__, pattern_bytes, RONDO_MAX_PATTERN_BYTES);
    }
    if (count > 0 && (!pattern || pattern_bytes == 0)) {
        return RONDO_REFUSE("%s: the pattern is %s", __func__, pattern ? "empty" : "NULL");
    }
    size_t bytes;
    if (__builtin_mul_overflow(pattern_bytes, count, &bytes)) {
        return RONDO_REFUSE("%s: the size of %zu patterns of %zu bytes overflows", __func__, count,
                            pattern_bytes);
    }
    RONDO_TRY(rondo__memory_check(__func__, "the destination", to, bytes));

    const rondo__fill_work work = {to, count > 0 ? pattern_bytes : 0, count};
    const rondo__request request = {__func__,    RONDO__FILL, &work,
                                    sizeof work, pattern,     work.pattern_bytes};
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_host_task(rondo_queue *queue, int (*task)(void *data), void *data,
                             const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    if (!task) {
        return RONDO_REFUSE("%s: the task is NULL", __func__);
    }
    const rondo__task_work work = {task, data};
    const rondo__request request = {__func__, RONDO__HOST_TASK, &work, sizeof work, NULL, 0};
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_barrier(rondo_queue *queue, const rondo_options *options,
                           rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    const rondo__request request = {.call = __func__, .kind = RONDO__BARRIER};
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_partial_barrier(rondo_queue *queue, const rondo_options *options,
                                   rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    const rondo__request request = {.call = __func__, .kind = RONDO__PARTIAL_BARRIER};
    return rondo__submit(queue, &request, options, out_event);
}

/* Each command checks its own arguments here, and then takes the one submit path. */
#include "core/block.h"
#include "core/queue.h"
#include "core/submit.h"

#include <rondo/command.h>

rondo_status rondo__request_copy(rondo__request *request, const rondo_device *device, void *to,
                                 const void *from, size_t bytes)
{
    const char *call = request->call;
    RONDO_TRY(rondo__memory_check(call, device, "the destination", to, bytes,
                                  &request->uses_foreign_memory));
    RONDO_TRY(rondo__memory_check(call, device, "the source", from, bytes,
                                  &request->uses_foreign_memory));
    if ((uintptr_t)to - (uintptr_t)from < bytes || (uintptr_t)from - (uintptr_t)to < bytes) {
        return RONDO_REFUSE(
            "%s: the %zu bytes at %p and at %p overlap; copy through a third buffer", call, bytes,
            to, from);
    }
    request->work.copy = (rondo__copy_work){to, from, bytes};
    return RONDO_OK;
}

rondo_status rondo__request_fill(rondo__request *request, const rondo_device *device, void *to,
                                 const void *pattern, size_t pattern_bytes, size_t count)
{
    const char *call = request->call;
    if (pattern_bytes > RONDO_MAX_PATTERN_BYTES) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "%s: the pattern has %zu bytes, past the limit of %d",
                          call, pattern_bytes, RONDO_MAX_PATTERN_BYTES);
    }
    if (count > 0 && (!pattern || pattern_bytes == 0)) {
        return RONDO_REFUSE("%s: the pattern is %s", call, pattern ? "empty" : "NULL");
    }
    size_t bytes;
    if (__builtin_mul_overflow(pattern_bytes, count, &bytes)) {
        return RONDO_REFUSE("%s: the size of %zu patterns of %zu bytes overflows", call, count,
                            pattern_bytes);
    }
    RONDO_TRY(rondo__memory_check(call, device, "the destination", to, bytes,
                                  &request->uses_foreign_memory));

    request->rest = pattern;
    request->rest_bytes = count > 0 ? (uint32_t)pattern_bytes : 0;
    request->work.fill = (rondo__fill_work){to, request->rest_bytes, count};
    return RONDO_OK;
}

rondo_status rondo__request_host_task(rondo__request *request, int (*task)(void *data), void *data)
{
    if (!task) {
        return RONDO_REFUSE("%s: the task is NULL", request->call);
    }
    request->work.task = (rondo__task_work){task, data};
    return RONDO_OK;
}

rondo_status rondo_copy(rondo_queue *queue, void *to, const void *from, size_t bytes,
                        const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    rondo__request request = rondo__request_of(__func__, RONDO__COPY);
    RONDO_TRY(rondo__request_copy(&request, queue->device, to, from, bytes));
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_fill(rondo_queue *queue, void *to, const void *pattern, size_t pattern_bytes,
                        size_t count, const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    rondo__request request = rondo__request_of(__func__, RONDO__FILL);
    RONDO_TRY(rondo__request_fill(&request, queue->device, to, pattern, pattern_bytes, count));
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_host_task(rondo_queue *queue, int (*task)(void *data), void *data,
                             const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    rondo__request request = rondo__request_of(__func__, RONDO__HOST_TASK);
    RONDO_TRY(rondo__request_host_task(&request, task, data));
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_barrier(rondo_queue *queue, const rondo_options *options,
                           rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    const rondo__request request = rondo__request_of(__func__, RONDO__BARRIER);
    return rondo__submit(queue, &request, options, out_event);
}

rondo_status rondo_partial_barrier(rondo_queue *queue, const rondo_options *options,
                                   rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    const rondo__request request = rondo__request_of(__func__, RONDO__PARTIAL_BARRIER);
    return rondo__submit(queue, &request, options, out_event);
}

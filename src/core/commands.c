/* Host tasks and barriers. */
#include "core/queue.h"
#include "core/submit.h"

#include <rondo/command.h>

rondo_status rondo__request_host_task(rondo__request *request, int (*task)(void *data), void *data)
{
    if (!task) {
        return RONDO_REFUSE("%s: the task is NULL", request->call);
    }
    request->work.task = (rondo__task_work){task, data};
    return RONDO_OK;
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

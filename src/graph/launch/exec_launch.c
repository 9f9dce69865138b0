/* Submitting an executable: live, as a launch, or while recording, as a subgraph or as the body
 * of a conditional node.
 *
 * A launch follows the executable's previous launch, the previous launch to use each of its heaps
 * of blocks, and the earlier commands of its queue. As a participant in the submission's two-phase
 * commit, it takes its position in all these orders atomically, under their locks. Otherwise two
 * launches could each get ahead of the other in one order, and deadlock. */
#include "core/device/device.h"
#include "core/event/issue.h"
#include "core/queue/queue.h"
#include "graph/exec/exec.h"
#include "graph/exec/partition.h"
#include "graph/launch/bindings.h"
#include "graph/record/subgraph.h"

typedef struct launch_participant {
    rondo__participant participant;
    rondo__request *request;
    rondo_exec *exec;
    rondo__snapshot *snapshot;
    rondo_event *previous;       /* `participant.after` points here unless there are heaps */
    rondo__slab_slot after_slot; /* the allocation of `after` if there are heaps */
    rondo__garbage garbage;
} launch_participant;

static rondo_status follow_heaps(launch_participant *launch)
{
    const rondo__heaps *heaps = &launch->snapshot->heaps;
    rondo_event **after =
        rondo__slab_allocate((heaps->count + 1) * sizeof *after, &launch->after_slot);
    if (!after) {
        return RONDO_OUT_OF_MEMORY(launch->request->call);
    }
    RONDO_LOCK(&launch->exec->device->pool.lock);
    after[0] = launch->previous;
    for (uint32_t i = 0; i < heaps->count; i++) {
        after[i + 1] = rondo__event_retain(heaps->items[i]->last_launch);
    }
    launch->participant.after = after;
    launch->participant.after_count = heaps->count + 1;
    return RONDO_OK;
}

static rondo_status prepare_live(launch_participant *launch)
{
    rondo_exec *exec = launch->exec;
    rondo__holder_work *work = &launch->request->work.holder;
    RONDO_LOCK(&exec->lock);
    launch->snapshot = exec->snapshot;
    launch->previous = rondo__event_retain(exec->last_launch);
    launch->participant.after_count = 1;

    rondo_status status =
        rondo__bindings_create(launch->request->call, launch->snapshot, &work->bindings);
    if (status == RONDO_OK && launch->snapshot->heaps.count > 0) {
        status = follow_heaps(launch);
        if (status != RONDO_OK) {
            rondo__bindings_discard(work->bindings, launch->snapshot);
        }
    }
    if (status != RONDO_OK) {
        RONDO_UNLOCK(&exec->lock);
        return status;
    }
    work->held = &launch->snapshot->resource;
    work->unblocked = launch->snapshot->topology->has_callbacks ? rondo__signals_unblocked() : 0;
    const rondo__partition *partition = rondo__partition_for(launch->snapshot);
    launch->request->is_one_segment = partition && partition->host_step_count == 0;
    return RONDO_OK;
}

/* The next launch may come on any queue and depend on the last one, so the last launch counts as
 * having a holder. */
static void become_last(rondo_event **last_launch, rondo_event *command)
{
    if (*last_launch && (*last_launch)->queue == command->queue) {
        rondo__event_count_holder(*last_launch, -1);
    }
    rondo__event_count_holder(command, 1);
    rondo__event_release(*last_launch);
    *last_launch = rondo__event_retain(command);
}

static void conclude_live(launch_participant *launch, rondo_event *command)
{
    rondo__snapshot *snapshot = launch->snapshot;
    rondo_event **bindings = launch->request->work.holder.bindings;
    if (command) {
        rondo__resource_retain(snapshot);
        become_last(&launch->exec->last_launch, command);
        for (uint32_t i = 0; i < snapshot->heaps.count; i++) {
            become_last(&snapshot->heaps.items[i]->last_launch, command);
        }
        rondo__bindings_publish(bindings, snapshot);
    } else {
        rondo__bindings_discard(bindings, snapshot);
    }
    if (snapshot->heaps.count > 0) {
        RONDO_UNLOCK(&launch->exec->device->pool.lock);
    }
    RONDO_UNLOCK(&launch->exec->lock);
}

static rondo_status prepare(rondo__participant *participant, rondo__draft *draft)
{
    launch_participant *launch = (launch_participant *)participant;
    if (!draft && rondo__kind_is_conditional(launch->request->kind)) {
        return RONDO_REFUSE("%s: the queue is live, and only a graph can have conditional nodes; "
                            "record the node, and launch the graph",
                            launch->request->call);
    }
    if (!draft) {
        return prepare_live(launch);
    }
    launch->snapshot = rondo__exec_snapshot(launch->exec);
    const rondo_status status =
        rondo__subgraph_prepare(launch->request->call, draft, launch->snapshot);
    if (status != RONDO_OK) {
        rondo__resource_drop(launch->snapshot, &launch->garbage);
    }
    return status;
}

static void conclude(rondo__participant *participant, rondo__draft *draft, rondo_event *accepted)
{
    launch_participant *launch = (launch_participant *)participant;
    if (!draft) {
        conclude_live(launch, accepted);
    } else if (accepted) {
        rondo__subgraph_commit(draft, launch->snapshot);
    } else {
        rondo__resource_drop(launch->snapshot, &launch->garbage);
    }
}

static rondo_status submit(rondo_queue *queue, rondo__request *request, rondo_exec *exec,
                           const rondo_options *options, rondo_event **out_event)
{
    RONDO_TRY(rondo__exec_check_device(request->call, exec, "the queue", queue->device));
    launch_participant launch = {
        {prepare, conclude, &launch.previous, 0, RONDO__ORDER_ONLY}, request, .exec = exec};
    request->participant = &launch.participant;
    const rondo_status status = rondo__submit(queue, request, options, out_event);
    request->participant = NULL;

    for (uint32_t i = 0; i < launch.participant.after_count; i++) {
        rondo__event_release(launch.participant.after[i]);
    }
    if (launch.participant.after != &launch.previous) {
        rondo__slab_free(launch.participant.after, launch.after_slot);
    }
    rondo__garbage_collect(&launch.garbage);
    return status;
}

rondo_status rondo_exec_launch(rondo_queue *queue, rondo_exec *exec, const rondo_options *options,
                               rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    RONDO_TRY(rondo__enter(__func__, exec, "the executable"));
    rondo__request request = rondo__request_of(__func__, RONDO__GRAPH_LAUNCH);
    return submit(queue, &request, exec, options, out_event);
}

static RONDO__IN_CALL rondo_status submit_conditional(const char *call, rondo__kind kind,
                                                      rondo_queue *queue, const uint32_t *condition,
                                                      rondo_exec *body,
                                                      const rondo_options *options,
                                                      rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(call, queue, out_event));
    RONDO_TRY(rondo__enter(call, body, "the body"));
    rondo__request request = rondo__request_of(call, kind);
    request.work.condition.repeats = kind == RONDO__WHILE;
    RONDO_TRY(rondo__request_condition(&request, queue->device, condition));
    return submit(queue, &request, body, options, out_event);
}

rondo_status rondo_while(rondo_queue *queue, const uint32_t *condition, rondo_exec *body,
                         const rondo_options *options, rondo_event **out_event)
{
    return submit_conditional(__func__, RONDO__WHILE, queue, condition, body, options, out_event);
}

rondo_status rondo_if(rondo_queue *queue, const uint32_t *condition, rondo_exec *body,
                      const rondo_options *options, rondo_event **out_event)
{
    return submit_conditional(__func__, RONDO__IF, queue, condition, body, options, out_event);
}

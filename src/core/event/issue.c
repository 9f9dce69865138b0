#include "core/event/issue.h"

#include "core/device/device.h"
#include "core/queue/queue.h"

bool rondo__issue_create(rondo_event *command, uint32_t edge_count, bool has_holder)
{
    const size_t bytes = sizeof(rondo_event) + sizeof(rondo__issue) +
                         edge_count * (sizeof(rondo_event *) + sizeof(rondo__edge));
    rondo_event *issue = rondo__event_create(RONDO__ISSUE, bytes, 2); /* the command holds one */
    if (issue) {
        const bool has_waiter =
            command->flags & RONDO__HAS_CLEANUP || !(command->flags & RONDO__IN_ORDER);
        issue->job.device = command->job.device;
        *rondo__issue_work(issue) = (rondo__issue){.command = command,
                                                   .queue_stream = command->queue->stream,
                                                   .holders = has_holder,
                                                   .has_waiter = has_waiter};
        rondo__event_extras(command)->issue = issue;
        command->flags |= RONDO__STREAMED;
    }
    return issue;
}

void rondo__issue_abandon(rondo_event *command)
{
    rondo__event_release(rondo__issue_of(command));
}

rondo__edge_builder rondo__issue_edge_builder_begin(rondo_event *issue, uint32_t edge_count)
{
    return rondo__edge_builder_begin(issue, (void *)&rondo__issue_work(issue)->follows[edge_count],
                                     edge_count);
}

rondo__edge_builder rondo__issue_edge_builder_again(rondo_event *issue)
{
    return rondo__edge_builder_begin(issue, (void *)rondo__issue_work(issue)->follows, 1);
}

rondo_event *rondo__issue_follow(rondo_event *issue, rondo_event *dependency)
{
    rondo_event *earlier = dependency ? rondo__issue_of(dependency) : NULL;
    if (!earlier || earlier->job.device != issue->job.device || rondo__event_is_done(dependency)) {
        return dependency;
    }
    rondo__issue *work = rondo__issue_work(issue);
    if (dependency->queue != work->command->queue) {
        rondo__event_count_holder(dependency, 1); /* this issue may be held back for long */
    }
    work->follows[work->follow_count++] = rondo__event_retain(earlier);
    return earlier;
}

static void release_follows(const rondo__issue *work)
{
    for (uint32_t i = 0; i < work->follow_count; i++) {
        rondo__event_release(work->follows[i]);
    }
}

rondo__issuing rondo__issue_run(rondo_event *issue)
{
    rondo__issue *work = rondo__issue_work(issue);
    rondo_device *device = rondo__device_by_slot(issue->job.device);
    const bool needed =
        !rondo__event_outcome(issue) || work->command->queue->flags & RONDO_QUEUE_NATIVE;
    const rondo__issuing result =
        needed ? device->backend->streams->issue(device, issue) : RONDO__NO_WORK;
    if (result != RONDO__HELD) {
        release_follows(work);
    }
    return result;
}

/* The caller keeps `issue` from firing, so its edges stay, and none of its successors can start. */
rondo_event *rondo__issue_next_in_queue(const rondo_event *issue)
{
    /* acquire: takes the edges, and their event, from rondo__edge_builder_add. */
    const rondo__edge *edge =
        rondo__first_edge(atomic_load_explicit(&issue->state, memory_order_acquire));
    rondo_event *next = edge ? rondo__edge_successor(edge) : NULL;
    uint32_t edge_count = 0;
    for (; edge && rondo__edge_successor(edge) == next; edge = edge->next) {
        edge_count++;
    }
    /* acquire: as in rondo__job_count_down, which the other dependencies have called. */
    const bool is_ready =
        next && !edge && next->job.kind == RONDO__ISSUE &&
        atomic_load_explicit(&next->job.pending_count, memory_order_acquire) == edge_count;
    return is_ready && !rondo__event_outcome(next) &&
                   rondo__issue_work(next)->queue_stream == rondo__issue_work(issue)->queue_stream
               ? next
               : NULL;
}

void rondo__issue_take_along(rondo_event *issue)
{
    release_follows(rondo__issue_work(issue));
    rondo__issue_work(issue)->command = NULL;
}

void rondo__event_expedite(const rondo_event *event)
{
    rondo_event *issue = rondo__issue_of(event);
    if (issue && !atomic_exchange_explicit(&rondo__issue_work(issue)->has_waiter, true,
                                           memory_order_relaxed)) {
        rondo_device *device = rondo__device_by_slot(issue->job.device);
        device->backend->streams->expedite(device);
    }
}

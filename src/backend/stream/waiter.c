/* A thread that waits with no time limit blocks in the driver, and retires the work itself. */
#include "backend/stream/stream.h"

#include "base/error.h"
#include "core/command/task_threads.h"
#include "core/event/wait.h"

/* Submit-and-wait is one blocking driver call, with no native event and no other thread. False if
 * the command is not on a stream, or the driver fails. */
static bool finish_command(rondo_device *device, const rondo_event *event)
{
    const rondo_event *issued = rondo__issue_of(event);
    const rondo__issue *issue = rondo__issue_work(issued);
    while (!rondo__event_is_done(issued)) {
        if (!issue->queue_stream || !rondo__batch_flush(issue->queue_stream)) {
            return false;
        }
    }
    if (rondo__event_outcome(issued)) {
        return false;
    }
    rondo__stream_device *self = rondo__stream_device_of(device);
    rondo__stream *stream = issue->stream;
    RONDO_LOCK(&stream->lock);
    const bool is_last = stream->issued == issue->serial && stream->retired < issue->serial;
    RONDO_UNLOCK(&stream->lock);

    RONDO_RELAX_CAPTURE(device);
    RONDO_KEEP_LAST_ERROR();
    rondo_status status;
    /* Another thread may be about to put a successor on the stream. */
    if (is_last && stream->use == RONDO__PRIVATE && !rondo__event_has_successor(event)) {
        status = self->driver->finish_stream(device, stream->native);
    } else {
        rondo__native_event *native_event;
        status = rondo__native_event_behind(self, issue, &native_event);
        if (native_event) {
            status = self->driver->finish_event(device, native_event->native);
            rondo__native_event_release(native_event);
        }
    }
    if (rondo__stream_check(self, status) == RONDO_OK) {
        rondo__stream_retire(self, stream, issue->serial);
    }
    return status == RONDO_OK;
}

/* The caller keeps `command` from completing. To bound the cost, this reads only one edge. */
static bool is_needed_by(const rondo_event *event, const rondo_event *command)
{
    /* acquire: takes the edge from rondo__edge_builder_add. */
    const rondo__edge *edge =
        rondo__first_edge(atomic_load_explicit(&command->state, memory_order_acquire));
    return rondo__event_covers(event, command) || (edge && rondo__edge_successor(edge) == event);
}

/* Finishes a command that `event` needs, and that is the last on its stream. */
static bool finish_earlier(rondo_device *device, const rondo_event *event)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    rondo_event *found = NULL;
    RONDO_LOCK(&self->lock);
    for (rondo__stream *each = self->active_streams; each && !found; each = each->next_active) {
        RONDO_LOCK(&each->lock);
        rondo__job *job = each->first_op ? each->last_op->job : NULL;
        rondo_event *command = job && job->kind != RONDO__STEP ? (rondo_event *)job : NULL;
        if (command && rondo__issue_of(command) && is_needed_by(event, command)) {
            found = rondo__event_retain(command);
        }
        RONDO_UNLOCK(&each->lock);
    }
    RONDO_UNLOCK(&self->lock);
    const bool has_retired = found && finish_command(device, found);
    rondo__event_release(found);
    return has_retired;
}

/* An event that goes to no stream is that of an out-of-order queue's wait, or of work on the host.
 * What this leaves falls to the poller and the task threads. */
void rondo__stream_help(rondo_device *device, const rondo_event *event)
{
    if (rondo__issue_of(event)) {
        while (!finish_command(device, event) && rondo__tasks_help(event)) {
        }
        return;
    }
    while (!rondo__event_is_done(event) &&
           (rondo__tasks_help(event) || finish_earlier(device, event))) {
    }
}

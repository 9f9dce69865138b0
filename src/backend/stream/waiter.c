/* A thread that waits with no time limit blocks in the driver, and retires the work itself. */
#include "backend/stream/stream.h"

#include "base/error.h"
#include "core/event/phase.h"

/* Submit-and-wait is one blocking driver call, with no native event and no other thread. */
static void finish_command(rondo_device *device, const rondo_event *event)
{
    const rondo_event *issued = rondo__issue_of(event);
    const rondo__issue *issue = rondo__issue_work(issued);
    while (!rondo__event_is_done(issued)) {
        if (!issue->queue_stream || !rondo__batch_flush(issue->queue_stream)) {
            return;
        }
    }
    if (rondo__event_outcome(issued)) {
        return;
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
}

/* A reference to a command of the phase that is the last on its stream, or NULL. */
static rondo_event *last_command_in(rondo__stream_device *device, const rondo_event *phase)
{
    rondo_event *found = NULL;
    RONDO_LOCK(&device->lock);
    for (rondo__stream *each = device->active_streams; each && !found; each = each->next_active) {
        RONDO_LOCK(&each->lock);
        rondo__job *job = each->first_op ? each->last_op->job : NULL;
        rondo_event *command = job && job->kind != RONDO__STEP ? (rondo_event *)job : NULL;
        if (command && rondo__issue_of(command) && rondo__phase_contains(phase, command)) {
            found = rondo__event_retain(command);
        }
        RONDO_UNLOCK(&each->lock);
    }
    RONDO_UNLOCK(&device->lock);
    return found;
}

/* The wait of an out-of-order queue is for a phase. What this leaves of it falls to the poller. */
void rondo__stream_help(rondo_device *device, const rondo_event *event)
{
    if (rondo__issue_of(event)) {
        finish_command(device, event);
        return;
    }
    for (int i = 0; i < RONDO__SHARED_STREAMS && !rondo__event_is_done(event); i++) {
        rondo_event *command = last_command_in(rondo__stream_device_of(device), event);
        if (!command) {
            return;
        }
        finish_command(device, command);
        rondo__event_release(command);
    }
}

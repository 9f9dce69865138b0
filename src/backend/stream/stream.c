/* A device's streams, and waiting on one. */
#include "backend/stream/stream.h"

#include "base/error.h"

#include <stdlib.h>

static rondo_status create_stream(rondo__stream_device *device, rondo__stream **out_stream)
{
    rondo__stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    }
    const rondo_status status = rondo__stream_check(
        device, device->driver->create_stream(&device->device, &stream->native));
    if (status != RONDO_OK) {
        free(stream);
        return status;
    }
    *out_stream = stream;
    return RONDO_OK;
}

rondo_status rondo__stream_open(rondo_device *device)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    for (size_t i = 0; i < RONDO__SHARED_STREAMS; i++) {
        if (!self->shared[i]) { /* an earlier attempt may have got this far */
            RONDO_TRY(create_stream(self, &self->shared[i]));
        }
    }
    return rondo__monitor_start(self);
}

rondo_status rondo__stream_open_queue(rondo_device *device, rondo__stream **out_stream)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    RONDO_LOCK(&self->lock);
    *out_stream = self->free_streams;
    if (*out_stream) {
        self->free_streams = (*out_stream)->next_free;
    }
    RONDO_UNLOCK(&self->lock);
    return *out_stream ? RONDO_OK : create_stream(self, out_stream);
}

void rondo__stream_close_queue(rondo_device *device, rondo__stream *stream)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    RONDO_LOCK(&self->lock);
    stream->next_free = self->free_streams;
    self->free_streams = stream;
    RONDO_UNLOCK(&self->lock);
}

/* Submit-and-wait is one blocking driver call, with no native event and no other thread. */
void rondo__stream_help(rondo_device *device, const rondo_event *event)
{
    const rondo_event *issued = rondo__issue_of(event);
    if (!issued || !rondo__event_is_done(issued) || rondo__event_outcome(issued)) {
        return;
    }
    rondo__stream_device *self = rondo__stream_device_of(device);
    const rondo__issue *issue = rondo__issue_work(issued);
    rondo__stream *stream = issue->stream;
    RONDO_LOCK(&self->lock);
    const bool is_last = stream->issued == issue->serial && stream->landed < issue->serial;
    RONDO_UNLOCK(&self->lock);

    rondo_status status;
    if (is_last) {
        status = self->driver->finish_stream(device, stream->native);
    } else {
        rondo__fence *fence;
        status = rondo__fence_behind(self, issue, &fence);
        if (fence) {
            status = self->driver->finish_event(device, fence->native);
            rondo__fence_release(self, fence);
        }
    }
    if (rondo__stream_check(self, status) == RONDO_OK) {
        rondo__stream_land(self, stream, issue->serial);
    }
}

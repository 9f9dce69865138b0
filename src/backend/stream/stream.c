/* Creating and pooling a device's streams. */
#include "backend/stream/stream.h"

#include "base/error.h"
#include "base/text.h"

#include <stdlib.h>

static rondo_status create_stream(rondo__stream_device *device, rondo__stream_use use,
                                  uint32_t stream_class, rondo__stream **out_stream)
{
    rondo__stream *stream = aligned_alloc(_Alignof(rondo__stream), sizeof *stream);
    if (!stream) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    }
    *stream = (rondo__stream){.device = device,
                              .use = use,
                              .stream_class = stream_class,
                              .lock = RONDO_LOCK_INIT(RONDO__RANK_STREAM)};
    const rondo_status status =
        use == RONDO__ADOPTED
            ? RONDO_OK
            : rondo__stream_check(device, device->driver->create_stream(
                                              &device->device, stream_class, &stream->native));
    if (status != RONDO_OK) {
        free(stream);
        return status;
    }
    *out_stream = stream;
    return RONDO_OK;
}

static rondo_status take_stream(rondo__stream_device *device, rondo__stream_use use,
                                uint32_t stream_class, rondo__stream **out_stream)
{
    RONDO_LOCK(&device->lock);
    *out_stream = device->free_streams[use][stream_class];
    if (*out_stream) {
        device->free_streams[use][stream_class] = (*out_stream)->next_free;
    }
    RONDO_UNLOCK(&device->lock);
    return *out_stream ? RONDO_OK : create_stream(device, use, stream_class, out_stream);
}

typedef struct sharing {
    rondo__stream_device *device;
    uint32_t stream_class;
} sharing;

static rondo_status create_shared(void *data)
{
    const sharing *s = data;
    rondo__stream **streams = s->device->shared[s->stream_class];
    for (size_t i = 0; i < RONDO__SHARED_STREAMS; i++) {
        if (!streams[i]) { /* an earlier attempt may have got this far */
            RONDO_TRY(create_stream(s->device, RONDO__PRIVATE, s->stream_class, &streams[i]));
        }
    }
    return RONDO_OK;
}

rondo_status rondo__stream_open(rondo_device *device)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    const rondo__text batching = rondo__text_of(getenv("RONDO_BATCHING"));
    if (rondo__text_is(batching, "off")) {
        self->batching = NULL;
    } else if (batching.length > 0 && !rondo__text_is(batching, "on")) {
        return RONDO_REFUSE("RONDO_BATCHING is \"%.*s\"; give \"on\" or \"off\"", batching.length,
                            batching.start);
    }
    return rondo__poller_start(self);
}

static rondo_status adopt(rondo__stream_device *device, rondo__stream *stream, void *handle)
{
    if (device->driver->wrap_stream) {
        return device->driver->wrap_stream(&device->device, handle, &stream->native);
    }
    stream->native = handle;
    return RONDO_OK;
}

rondo_status rondo__stream_open_queue(rondo_device *device,
                                      const rondo__stream_descriptor *descriptor,
                                      rondo__stream **out_stream, void **out_native)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    RONDO_RELAX_CAPTURE(device);
    sharing s = {self, rondo__stream_class_of(descriptor->flags)};
    if (descriptor->adopts) {
        if (!self->driver->check_stream) {
            return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "its driver adopts none");
        }
        RONDO_TRY(self->driver->check_stream(device, descriptor));
    }
    RONDO_TRY(rondo__once_run(&self->has_shared[s.stream_class], create_shared, &s));
    if (descriptor->flags & RONDO_QUEUE_OUT_OF_ORDER) {
        return RONDO_OK;
    }
    const rondo__stream_use use = descriptor->adopts                       ? RONDO__ADOPTED
                                  : descriptor->flags & RONDO_QUEUE_NATIVE ? RONDO__LENT
                                                                           : RONDO__PRIVATE;
    rondo__stream *stream;
    RONDO_TRY(take_stream(self, use, s.stream_class, &stream));
    const rondo_status status =
        descriptor->adopts ? adopt(self, stream, descriptor->native) : RONDO_OK;
    if (status != RONDO_OK) {
        rondo__stream_close_queue(device, stream);
        return status;
    }
    *out_stream = stream;
    if (use != RONDO__PRIVATE) {
        *out_native =
            self->driver->lend_stream ? self->driver->lend_stream(stream->native) : stream->native;
    }
    return RONDO_OK;
}

void rondo__stream_close_queue(rondo_device *device, rondo__stream *stream)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    rondo__batch_forget(stream);
    RONDO_LOCK(&self->lock);
    stream->next_free = self->free_streams[stream->use][stream->stream_class];
    self->free_streams[stream->use][stream->stream_class] = stream;
    RONDO_UNLOCK(&self->lock);
}

rondo_status rondo__stream_transfer(rondo_device *device, rondo__kind kind, const rondo__work *work)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    RONDO_RELAX_CAPTURE(device);
    rondo__stream *stream;
    RONDO_TRY(take_stream(self, RONDO__PRIVATE, 0, &stream));
    const rondo_status taken = self->driver->enqueue(device, stream->native, kind, work);
    const rondo_status finished = rondo__stream_drain(self, stream);
    rondo__stream_close_queue(device, stream);
    return rondo__stream_check(self, finished == RONDO_OK ? taken : finished);
}

const rondo__stream_calls rondo__stream_layer = {
    .open_queue = rondo__stream_open_queue,
    .close_queue = rondo__stream_close_queue,
    .issue = rondo__stream_issue,
    .submitted = rondo__batch_note_submission,
    .expedite = rondo__stream_expedite,
    .transfer = rondo__stream_transfer,
    .free_when_idle = rondo__stream_free_when_idle,
    .free_postponed = rondo__stream_free_postponed,
    .open_segment = rondo__stream_open_segment,
    .close_segment = rondo__stream_close_segment,
    .health = rondo__stream_health,
};

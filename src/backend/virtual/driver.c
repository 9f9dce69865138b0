/* The calls of the virtual driver. It checks the rules of driver.h that a real one would punish
 * with a wrong result or a hang, and aborts on a breach. */
#include "backend/virtual/arena.h"
#include "backend/virtual/engine.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool kept, const char *breach)
{
    if (!kept) {
        fprintf(stderr, "rondo: the virtual driver was misused: %s\n", breach);
        abort();
    }
}

static rondo__virtual_device *self(rondo_device *device)
{
    RONDO_ASSERT_UNLOCKED();
    return (rondo__virtual_device *)device;
}

static rondo_status accept_call(rondo__virtual_device *device)
{
    RONDO_LOCK(&rondo__virtual_lock);
    const bool refused = rondo__virtual_strikes_locked(device, RONDO_FAULT_REFUSE_CALL);
    RONDO_UNLOCK(&rondo__virtual_lock);
    return refused ? RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory, as was injected") : RONDO_OK;
}

static rondo_status create(rondo_device *device, size_t bytes, void **out_object)
{
    RONDO_TRY(accept_call(self(device)));
    *out_object = calloc(1, bytes);
    return *out_object ? RONDO_OK : RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
}

static rondo_status create_stream(rondo_device *device, void **out_stream)
{
    return create(device, sizeof(rondo__virtual_stream), out_stream);
}

static rondo_status create_event(rondo_device *device, bool timed, void **out_event)
{
    RONDO_TRY(create(device, sizeof(rondo__virtual_event), out_event));
    ((rondo__virtual_event *)*out_event)->timed = timed;
    return RONDO_OK;
}

static void note_event_use_locked(const rondo__operation *operation)
{
    rondo__virtual_event *event = operation->event;
    if (operation->type == RONDO__DO_RECORD) {
        require(event->state != RONDO__RECORDED,
                "an event was reused before its record was passed");
        require(event->waits == 0, "an event was reused while a stream still waits on it");
        event->state = RONDO__RECORDED;
    } else if (operation->type == RONDO__DO_WAIT) {
        require(event->state != RONDO__NEVER_RECORDED,
                "a stream waits on an event that was never recorded");
        event->waits++;
    }
}

static rondo_status add(rondo__virtual_device *device, rondo__virtual_stream *stream,
                        const rondo__operation *model, const void *rest, size_t rest_bytes)
{
    RONDO_TRY(accept_call(device));
    rondo__pool_slot slot;
    rondo__operation *operation = rondo__pool_allocate(sizeof *operation + rest_bytes, &slot);
    if (!operation) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    }
    *operation = *model;
    operation->slot = slot;
    if (rest_bytes) {
        memcpy(operation + 1, rest, rest_bytes);
    }

    RONDO_LOCK(&rondo__virtual_lock);
    if (device->loss[0]) { /* as on a real device, only a wait or a query tells */
        rondo__pool_free(operation, slot);
    } else {
        note_event_use_locked(operation);
        if (!stream->first) {
            stream->next_busy = device->busy_streams;
            device->busy_streams = stream;
        }
        *(stream->first ? &stream->last->next : &stream->first) = operation;
        stream->last = operation;
        stream->added++;
        rondo__virtual_offer_locked(device);
    }
    RONDO_UNLOCK(&rondo__virtual_lock);
    return RONDO_OK;
}

static rondo_status enqueue(rondo_device *device, void *stream, rondo__kind kind,
                            const rondo__work *work)
{
    require(rondo__kind_is_device_work(kind) && !rondo__work_is_empty(kind, work),
            "it was given no work");
    const void *rest = rondo__work_rest(work);
    const size_t rest_bytes = kind == RONDO__KERNEL ? ((const rondo_args *)rest)->kernel->args_bytes
                              : kind == RONDO__FILL ? work->fill.pattern_bytes
                                                    : 0;
    const rondo__operation operation = {.type = RONDO__DO_WORK, .kind = kind, .work = *work};
    return add(self(device), stream, &operation, rest, rest_bytes);
}

static rondo_status record(rondo_device *device, void *stream, void *event)
{
    return add(self(device), stream, &(rondo__operation){.type = RONDO__DO_RECORD, .event = event},
               NULL, 0);
}

static rondo_status wait(rondo_device *device, void *stream, void *event)
{
    return add(self(device), stream, &(rondo__operation){.type = RONDO__DO_WAIT, .event = event},
               NULL, 0);
}

/* A loss is told only once nothing runs any more, since users will then free their memory. */
static rondo_status verdict_locked(const rondo__virtual_device *device, bool passed)
{
    if (device->loss[0]) {
        return device->running ? RONDO_NOT_READY : RONDO_FAIL(RONDO_ERR_DEVICE, "%s", device->loss);
    }
    if (passed) {
        rondo__arena_shut_if_idle_locked();
    }
    return passed ? RONDO_OK : RONDO_NOT_READY;
}

static rondo_status query_locked(const rondo__virtual_device *device,
                                 const rondo__virtual_event *event)
{
    require(event->state != RONDO__NEVER_RECORDED || device->loss[0],
            "an event was asked about that was never recorded");
    return verdict_locked(device, event->state == RONDO__PASSED);
}

static rondo_status query(rondo_device *device, void *event)
{
    const rondo__virtual_device *own = self(device);
    RONDO_LOCK(&rondo__virtual_lock);
    const rondo_status status = query_locked(own, event);
    RONDO_UNLOCK(&rondo__virtual_lock);
    return status;
}

static rondo_status finish_event(rondo_device *device, void *event)
{
    rondo__virtual_device *own = self(device);
    rondo_status status;
    RONDO_LOCK(&rondo__virtual_lock);
    while ((status = query_locked(own, event)) == RONDO_NOT_READY) {
        rondo__bell_await_locked(&own->progress_bell);
    }
    RONDO_UNLOCK(&rondo__virtual_lock);
    return status;
}

static rondo_status finish_stream(rondo_device *device, void *native)
{
    rondo__virtual_device *own = self(device);
    const rondo__virtual_stream *stream = native;
    rondo_status status;
    RONDO_LOCK(&rondo__virtual_lock);
    const uint64_t added = stream->added;
    while ((status = verdict_locked(own, stream->passed >= added)) == RONDO_NOT_READY) {
        rondo__bell_await_locked(&own->progress_bell);
    }
    RONDO_UNLOCK(&rondo__virtual_lock);
    return status;
}

static uint64_t event_time_ns(rondo_device *device, void *native)
{
    (void)self(device);
    const rondo__virtual_event *event = native;
    RONDO_LOCK(&rondo__virtual_lock);
    require(event->timed && event->state == RONDO__PASSED, "an event has no time yet");
    const uint64_t time_ns = event->time_ns;
    RONDO_UNLOCK(&rondo__virtual_lock);
    return time_ns;
}

const rondo__driver rondo__virtual_driver = {
    .create_stream = create_stream,
    .create_event = create_event,
    .enqueue = enqueue,
    .record = record,
    .wait = wait,
    .query = query,
    .finish_event = finish_event,
    .finish_stream = finish_stream,
    .event_time_ns = event_time_ns,
};

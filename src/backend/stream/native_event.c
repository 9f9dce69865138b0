/* Native events: the driver's own events, which are pooled and recorded only on demand.
 *
 * A native event returns to its stream's free list once it has been seen complete and has no
 * references. An op that waits on one keeps a reference until the waiting stream has passed it, so
 * a driver never sees it reused too early.
 *
 * Native events are never freed (type-stable memory). So an issue event can point to one without a
 * reference, and check under the lock whether it still covers the command. */
#include "backend/stream/stream.h"

#include "base/error.h"

#include <stdlib.h>

void rondo__native_event_release_locked(rondo__native_event *native_event)
{
    rondo__stream *stream = native_event->stream;
    RONDO_ASSERT_HELD(&stream->lock);
    RONDO_ASSERT(native_event->references > 0, "a native event's reference count underflowed");
    if (--native_event->references == 0) {
        native_event->next = stream->free_native_events[native_event->timed];
        stream->free_native_events[native_event->timed] = native_event;
    }
}

void rondo__native_event_release(rondo__native_event *native_event)
{
    if (native_event) {
        RONDO_LOCK(&native_event->stream->lock);
        rondo__native_event_release_locked(native_event);
        RONDO_UNLOCK(&native_event->stream->lock);
    }
}

static rondo_status create_native_event(rondo__stream_device *device, rondo__stream *stream,
                                        bool timed, rondo__native_event **out_native_event)
{
    rondo__native_event *native_event = malloc(sizeof *native_event);
    if (!native_event) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    }
    *native_event = (rondo__native_event){.stream = stream, .timed = timed, .references = 1};
    const rondo_status status =
        device->driver->create_event(&device->device, timed, &native_event->native);
    if (status != RONDO_OK) {
        free(native_event);
        rondo__stream_check(device, status);
        return status;
    }
    *out_native_event = native_event;
    return RONDO_OK;
}

void rondo__stream_cover_issues_locked(rondo__stream *stream, rondo__native_event *native_event)
{
    while (stream->uncovered) {
        rondo_event *issue = stream->uncovered;
        stream->uncovered = rondo__issue_work(issue)->next_uncovered;
        rondo__issue_work(issue)->native_event = native_event;
        rondo__event_release(issue);
    }
}

rondo_status rondo__native_event_record(rondo__stream_device *device, rondo__stream *stream,
                                        bool timed, rondo__native_event **out_native_event)
{
    *out_native_event = NULL;
    RONDO_LOCK(&stream->lock);
    const uint64_t serial = stream->issued;
    const uint64_t earlier_native_events = stream->native_event_count;
    rondo__native_event *native_event = stream->free_native_events[timed];
    if (native_event) {
        stream->free_native_events[timed] = native_event->next;
        native_event->references = 1;
    }
    RONDO_UNLOCK(&stream->lock);
    if (!native_event) {
        RONDO_TRY(create_native_event(device, stream, timed, &native_event));
    }
    const rondo_status status =
        device->driver->record(&device->device, stream->native, native_event->native);
    if (status != RONDO_OK) {
        rondo__native_event_release(native_event);
        return rondo__stream_check(device, status);
    }

    RONDO_LOCK(&stream->lock);
    atomic_store_explicit(&native_event->time_ns, 0,
                          memory_order_relaxed); /* the lock publishes it */
    native_event->next = NULL;
    native_event->references++;
    native_event->outstanding = true;
    native_event->serial = serial;
    native_event->follows_all = stream->native_event_count++ == earlier_native_events;
    *(stream->first_native_event ? &stream->last_native_event->next : &stream->first_native_event) =
        native_event;
    stream->last_native_event = native_event;
    if (stream->issued == serial) {
        rondo__stream_cover_issues_locked(stream, native_event);
    }
    const bool activates = !stream->active;
    RONDO_UNLOCK(&stream->lock);
    if (activates) {
        rondo__poller_activate(device, stream);
    }
    *out_native_event = native_event;
    return RONDO_OK;
}

static bool covers(const rondo__native_event *native_event, const rondo__issue *issue)
{
    return native_event && native_event->outstanding && native_event->serial >= issue->serial;
}

/* False if the command is neither covered nor retired. */
static bool find_cover(const rondo__issue *issue, rondo__native_event **out_native_event)
{
    rondo__stream *stream = issue->stream;
    RONDO_LOCK(&stream->lock);
    const bool retired = stream->retired >= issue->serial;
    rondo__native_event *const known[] = {issue->native_event, stream->first_native_event,
                                          stream->last_native_event};
    *out_native_event = NULL;
    for (size_t i = 0; !retired && !*out_native_event && i < sizeof known / sizeof *known; i++) {
        if (covers(known[i], issue)) {
            *out_native_event = known[i];
            known[i]->references++;
        }
    }
    RONDO_UNLOCK(&stream->lock);
    return retired || *out_native_event;
}

rondo_status rondo__native_event_behind(rondo__stream_device *device, const rondo__issue *issue,
                                        rondo__native_event **out_native_event)
{
    /* Another thread may put later work on the stream while this one records. That thread covers
     * the command first, so the second search finds the earlier of the two native events. */
    while (!find_cover(issue, out_native_event)) {
        rondo__native_event *recorded;
        RONDO_TRY(rondo__native_event_record(device, issue->stream, false, &recorded));
        rondo__native_event_release(recorded);
    }
    return RONDO_OK;
}

void rondo__native_event_record_if_needed(rondo__stream_device *device, rondo__stream *stream)
{
    bool uncovered = false;
    RONDO_LOCK(&stream->lock);
    for (const rondo_event *issue = stream->uncovered; issue && !uncovered;
         issue = rondo__issue_work(issue)->next_uncovered) {
        uncovered = rondo__issue_needs_native_event(rondo__issue_work(issue));
    }
    RONDO_UNLOCK(&stream->lock);

    rondo__native_event *native_event; /* on failure, a later one serves */
    if (uncovered && rondo__native_event_record(device, stream, false, &native_event) == RONDO_OK) {
        rondo__native_event_release(native_event);
    }
}

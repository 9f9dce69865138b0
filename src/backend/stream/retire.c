/* Retiring ops that the device has finished, and handling the loss of a device.
 *
 * Any thread may retire ops, and several may do so at once. Each takes its own ops off the stream's
 * list, and the core completes the commands in dependency order. Once the device is lost, every
 * outstanding op and every later command fails with that error. */
#include "backend/stream/stream.h"

#include "base/error.h"
#include "core/upcalls/replay.h"

/* A query contends with submitters inside the driver, so one query may stand for this many native
 * events. */
enum { NATIVE_EVENTS_PER_QUERY = 16 };

enum { RETRY_NS = 1000000 };

static rondo__outcome loss_of(rondo__stream_device *device)
{
    /* acquire: pairs with rondo__outcome_keep_first, below. */
    return atomic_load_explicit(&device->lost, memory_order_acquire);
}

rondo_status rondo__stream_check(rondo__stream_device *device, rondo_status status)
{
    if (status == RONDO_ERR_DEVICE && !loss_of(device)) {
        rondo__outcome_keep_first(
            &device->lost,
            rondo__outcome_make(status, "%s is lost: %s", device->device.id, rondo_last_error()));
        rondo__stream_expedite(&device->device);
    }
    return status;
}

rondo_status rondo__stream_drain(rondo__stream_device *device, const rondo__stream *stream)
{
    for (;;) {
        const rondo_status status = device->driver->finish_stream(&device->device, stream->native);
        if (status == RONDO_OK || status == RONDO_ERR_DEVICE) {
            return rondo__stream_check(device, status);
        }
        rondo__sleep_for(RETRY_NS);
    }
}

rondo_status rondo__stream_health(const char *call, rondo_device *device)
{
    const rondo__outcome lost = loss_of(rondo__stream_device_of(device));
    if (!lost) {
        return RONDO_OK;
    }
    return call ? rondo__outcome_report(lost, call, NULL) : RONDO_ERR_DEVICE;
}

/* For a timed native event that has been passed. relaxed: any thread's reading will do. */
static uint64_t time_of(rondo__stream_device *device, rondo__native_event *native_event)
{
    uint64_t time_ns = atomic_load_explicit(&native_event->time_ns, memory_order_relaxed);
    if (!time_ns) {
        time_ns = device->driver->event_time_ns(&device->device, native_event->native);
        atomic_store_explicit(&native_event->time_ns, time_ns, memory_order_relaxed);
    }
    return time_ns;
}

static void note_times(rondo__stream_device *device, const rondo__stream_op *op, bool ran)
{
    rondo__extras *extras = rondo__event_extras((rondo_event *)op->job);
    uint64_t *const times[] = {&extras->start_ns, &extras->end_ns};
    const uint64_t now_ns = rondo__now_ns();
    for (size_t i = 0; i < 2; i++) {
        const uint64_t time_ns = ran && op->held[i] ? time_of(device, op->held[i]) : now_ns;
        /* A device's clock is matched to the host's only to some microseconds. So each time is
         * kept between now and `start_ns`, which at first is when the driver got the command. */
        const uint64_t earliest_ns = extras->start_ns;
        *times[i] = time_ns < earliest_ns ? earliest_ns : time_ns < now_ns ? time_ns : now_ns;
    }
}

static void retire_one(rondo__stream_device *device, rondo__stream_op *op, rondo__outcome failure)
{
    rondo__job *job = op->job;
    if (job && op->held[0]) {
        note_times(device, op, !failure);
    }
    rondo__native_event_release(op->held[0]);
    rondo__native_event_release(op->held[1]);
    rondo__instance_release(device, op->graph);
    if (op->from_poller) {
        atomic_fetch_sub_explicit(&device->poller_ops, 1, memory_order_relaxed);
    }
    const uint32_t job_count = job ? 1U + op->later_commands : 0;
    rondo__slab_free(op, op->slot);
    for (uint32_t i = 1; i <= job_count; i++) {
        rondo__job *next = i < job_count ? (rondo__job *)job->link.next : NULL;
        rondo__job_report(job, rondo__outcome_retain(failure));
        if (job->kind == RONDO__STEP) {
            rondo__step_did_run(job);
        } else {
            rondo__command_retire((rondo_event *)job);
        }
        job = next;
    }
}

static void retire(rondo__stream_device *device, rondo__stream *stream, uint64_t serial,
                   rondo__outcome failure)
{
    RONDO_LOCK(&stream->lock);
    rondo__stream_op *op = stream->first_op;
    size_t count = 0;
    for (; stream->first_op && stream->first_op->serial <= serial; count++) {
        stream->retired = stream->first_op->serial;
        stream->first_op = stream->first_op->next;
    }
    if (!stream->first_op) {
        rondo__stream_cover_issues_locked(stream, NULL);
    }
    RONDO_UNLOCK(&stream->lock);

    while (count-- > 0) {
        rondo__stream_op *next = op->next;
        retire_one(device, op, failure);
        op = next;
    }
}

void rondo__stream_retire(rondo__stream_device *device, rondo__stream *stream, uint64_t serial)
{
    retire(device, stream, serial, 0);
}

void rondo__stream_cover(rondo__stream_device *device, rondo__stream *stream)
{
    rondo__native_event *native_event;
    if (rondo__native_event_record(device, stream, false, &native_event) == RONDO_OK) {
        rondo__native_event_release(native_event);
        return;
    }
    RONDO_LOCK(&stream->lock);
    const uint64_t serial = stream->issued;
    RONDO_UNLOCK(&stream->lock);
    if (rondo__stream_drain(device, stream) == RONDO_OK) {
        retire(device, stream, serial, 0);
    }
}

/* Returns a later native event whose completion implies that of all before it in the list, or else
 * the first. */
static rondo__native_event *far_native_event_locked(const rondo__stream *stream)
{
    rondo__native_event *native_event = stream->first_native_event;
    for (int i = 1; native_event && i < NATIVE_EVENTS_PER_QUERY && native_event->next &&
                    native_event->next->follows_all;
         i++) {
        native_event = native_event->next;
    }
    return native_event;
}

static bool is_passed(rondo__stream_device *device, const rondo__native_event *native_event)
{
    return rondo__stream_check(
               device, device->driver->query(&device->device, native_event->native)) == RONDO_OK;
}

/* Reads the start time of a command that is still running. By its end the device's counter may have
 * wrapped, as Intel's does within minutes. */
static void note_start(rondo__stream_device *device, rondo__native_event *native_event)
{
    if (native_event->timed) {
        RONDO_LOCK(&native_event->stream->lock);
        const bool is_held = native_event->references > 1;
        RONDO_UNLOCK(&native_event->stream->lock);
        if (is_held) {
            time_of(device, native_event);
        }
    }
}

/* Takes the native events up to `last` off the list. */
static void recycle_native_events(rondo__stream *stream, const rondo__native_event *last)
{
    RONDO_LOCK(&stream->lock);
    for (bool more = true; more;) {
        rondo__native_event *native_event = stream->first_native_event;
        more = native_event != last;
        stream->first_native_event = native_event->next;
        native_event->outstanding = false;
        rondo__native_event_release_locked(native_event);
    }
    RONDO_UNLOCK(&stream->lock);
}

bool rondo__stream_poll(rondo__stream_device *device, rondo__stream *stream)
{
    RONDO_LOCK(&stream->lock);
    rondo__native_event *native_event =
        stream->first_native_event; /* only the poller takes these off */
    rondo__native_event *far = far_native_event_locked(stream);
    const bool needs_native_event = stream->first_op && stream->use == RONDO__PRIVATE;
    RONDO_UNLOCK(&stream->lock);

    const rondo__outcome lost = loss_of(device);
    if (lost) {
        retire(device, stream, UINT64_MAX, lost);
    } else if (!native_event) {
        if (needs_native_event) {
            rondo__stream_cover(device, stream);
        }
        return needs_native_event;
    } else if (is_passed(device, native_event)) {
        native_event = far != native_event && is_passed(device, far) ? far : native_event;
        retire(device, stream, native_event->serial, 0);
        note_start(device, native_event);
    } else {
        return false;
    }

    if (native_event) {
        recycle_native_events(stream, native_event);
    }
    return native_event;
}

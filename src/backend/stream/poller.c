/* The poller: one completion thread for each open device. It retires the ops that no waiter retires
 * itself, so that host tasks start, polls succeed and memory is freed. It also issues the steps of
 * launches that had to wait for the host. The only user code that it runs is the callbacks of
 * native commands. No driver ever calls back into Rondo. */
#include "backend/stream/stream.h"

#include "base/error.h"
#include "core/upcalls/replay.h"

#include <string.h>

enum {
    /* While the host is waiting, the poller spins for this long after any progress, and then polls
     * at the fast rate. */
    SPIN_NS = 100000,

    FAST_POLL_NS = 50000,

    /* Otherwise it polls slowly, so as not to contend with submitters for the driver. It goes on
     * for a few polls after the device falls idle, so that a loop of submit and wait never has to
     * wake it. */
    SLOW_POLL_NS = 8000000,
    IDLE_POLLS = 3,

    /* The poller issues no more jobs while this many of its ops are outstanding, which bounds their
     * memory. */
    MAX_OPS = 1024,
};

bool rondo__poller_notify_locked(rondo__stream_device *device, bool urgent)
{
    const bool wake = device->poller == RONDO__POLLER_ASLEEP ||
                      (urgent && device->poller == RONDO__POLLER_WAITING);
    device->is_expedited |= urgent;
    if (wake) {
        device->poller = RONDO__POLLER_AWAKE;
        /* relaxed: the lock orders all that the poller then reads. */
        atomic_fetch_add_explicit(&device->wake_ups, 1, memory_order_relaxed);
    }
    return wake;
}

void rondo__poller_activate(rondo__stream_device *device, rondo__stream *stream)
{
    RONDO_LOCK(&device->lock);
    if (!stream->active) {
        RONDO_LOCK(&stream->lock);
        stream->active = true;
        RONDO_UNLOCK(&stream->lock);
        stream->next_active = device->active_streams;
        device->active_streams = stream;
    }
    const bool wake = rondo__poller_notify_locked(device, false);
    RONDO_UNLOCK(&device->lock);
    if (wake) {
        rondo__poller_wake(device);
    }
}

void rondo__poller_wake(rondo__stream_device *device)
{
    rondo__futex_wake_one(&device->wake_ups);
}

void rondo__stream_expedite(rondo_device *device)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    RONDO_LOCK(&self->lock);
    const bool wake = self->active_streams && rondo__poller_notify_locked(self, true);
    RONDO_UNLOCK(&self->lock);
    if (wake) {
        rondo__poller_wake(self);
    }
}

void rondo__stream_dispatch(rondo_device *device, rondo__job *job)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    job->link.next = NULL;
    RONDO_LOCK(&self->lock);
    *(self->first_job ? &self->last_job->next : &self->first_job) = &job->link;
    self->last_job = &job->link;
    const bool wake = rondo__poller_notify_locked(self, true);
    RONDO_UNLOCK(&self->lock);
    if (wake) {
        rondo__poller_wake(self);
    }
}

static bool can_take_job_locked(const rondo__stream_device *device)
{
    return device->first_job &&
           atomic_load_explicit(&device->poller_ops, memory_order_relaxed) < MAX_OPS;
}

static rondo__job *take_job(rondo__stream_device *device)
{
    RONDO_LOCK(&device->lock);
    rondo__link *link = can_take_job_locked(device) ? device->first_job : NULL;
    if (link) {
        device->first_job = link->next;
    }
    RONDO_UNLOCK(&device->lock);
    return (rondo__job *)link;
}

/* Returns whether it made progress. */
static bool do_round(rondo__stream_device *device)
{
    bool progressed = false;
    rondo__job *job;
    for (int taken = 0; taken < MAX_OPS && (job = take_job(device)); taken++) {
        progressed = true;
        if (job->kind == RONDO__GRAPH_LAUNCH || job->kind == RONDO__RESUME) {
            rondo__job_will_run(job);
            rondo__replay_advance((rondo_event *)job);
        } else {
            rondo__stream_run_job(device, job);
        }
    }
    RONDO_LOCK(&device->lock);
    rondo__stream *stream = device->active_streams; /* others only add in front */
    RONDO_UNLOCK(&device->lock);
    for (; stream; stream = stream->next_active) {
        while (rondo__stream_poll(device, stream)) {
            progressed = true;
        }
    }
    rondo__stream_free_if_due(device);
    return progressed;
}

/* Drops idle streams from the list. Returns whether the host is waiting for anything. */
static bool tidy_locked(rondo__stream_device *device)
{
    bool urgent = device->first_job;
    for (rondo__stream **link = &device->active_streams; *link;) {
        rondo__stream *stream = *link;
        RONDO_LOCK(&stream->lock);
        if (device->is_expedited) {
            stream->urgent_serial = stream->issued;
        }
        urgent |= stream->retired < stream->urgent_serial;
        stream->active = stream->first_op || stream->first_native_event;
        RONDO_UNLOCK(&stream->lock);
        if (stream->active) {
            link = &stream->next_active;
        } else {
            *link = stream->next_active;
        }
    }
    device->is_expedited = false;
    return urgent;
}

static void *poll_device(void *data)
{
    rondo__stream_device *device = data;
    rondo__thread_name("rondo-poller");
    RONDO_RELAX_CAPTURE(&device->device);
    uint64_t progress_ns = 0;
    for (int idle_polls = 0;;) {
        if (do_round(device)) {
            progress_ns = rondo__now_ns();
        }
        const uint64_t now_ns = rondo__now_ns();
        RONDO_LOCK(&device->lock);
        const bool urgent = tidy_locked(device);
        const bool has_jobs = can_take_job_locked(device);
        const bool spin = urgent && now_ns - progress_ns < SPIN_NS;
        idle_polls =
            device->active_streams || device->postponed.newest || urgent ? 0 : idle_polls + 1;
        const bool asleep = idle_polls > IDLE_POLLS;
        device->poller = has_jobs || spin ? RONDO__POLLER_AWAKE
                         : asleep         ? RONDO__POLLER_ASLEEP
                                          : RONDO__POLLER_WAITING;
        const uint32_t wake_ups = atomic_load_explicit(&device->wake_ups, memory_order_relaxed);
        RONDO_UNLOCK(&device->lock);

        if (spin && !has_jobs) {
            rondo__yield();
        } else if (!has_jobs) {
            rondo__futex_wait(&device->wake_ups, wake_ups,
                              asleep ? RONDO__NO_DEADLINE
                                     : now_ns + (urgent ? FAST_POLL_NS : SLOW_POLL_NS));
            idle_polls = asleep ? 0 : idle_polls;
        }
    }
    return NULL;
}

rondo_status rondo__poller_start(rondo__stream_device *device)
{
    const int error = rondo__thread_start(poll_device, device);
    if (error) {
        return RONDO_FAIL(RONDO_ERR_LIMIT,
                          "the system gives no thread to watch it (%s); raise the limit on threads "
                          "or memory",
                          strerror(error));
    }
    return RONDO_OK;
}

/* Issuing a command: choosing its stream, making that stream wait for its dependencies on other
 * streams, and handing its work to the driver. A barrier adds only the waits that it needs, so it
 * makes no driver call if its dependencies are complete or on its own stream. */
#include "backend/stream/stream.h"

#include "base/error.h"
#include "core/queue/queue.h"
#include "core/upcalls/replay.h"

enum { CHAIN_STEPS = 256 }; /* per op, so that one launch cannot monopolise the poller */

/* Where a job is being issued. */
typedef struct destination {
    rondo__stream_device *device;
    rondo__stream *stream;
    rondo_event *issue; /* NULL if the poller issues the job */
} destination;

/* Records in the issue event that it is now last on the stream. */
static void place_locked(const destination *to)
{
    rondo__stream *stream = to->stream;
    rondo__issue *issue = rondo__issue_work(to->issue);
    issue->stream = stream;
    issue->serial = stream->issued;
    if (stream->retired == stream->issued) {
        return;
    }
    /* The newest issue event stays listed even if nothing needs a native event for it yet, since a
     * holder or a waiter may still appear. */
    rondo_event *before = stream->uncovered;
    if (before && !rondo__issue_needs_native_event(rondo__issue_work(before))) {
        stream->uncovered = rondo__issue_work(before)->next_uncovered;
        rondo__event_release(before);
    }
    issue->next_uncovered = stream->uncovered;
    stream->uncovered = rondo__event_retain(to->issue);
}

/* Call this after adding the command's op. A waiter sets its flag and then expedites the poller. So
 * either the poller finds the op, or the locks have ordered the flag before this load. */
static void expedite_if_awaited(rondo__stream_device *device, const rondo_event *issue)
{
    if (!issue ||
        atomic_load_explicit(&rondo__issue_work(issue)->has_waiter, memory_order_relaxed)) {
        rondo__stream_expedite(&device->device);
    }
}

/* `op` may be NULL. `last` says that nothing more is added for this command. */
static void add_op(const destination *to, rondo__stream_op *op, bool last)
{
    rondo__stream_device *device = to->device;
    rondo__stream *stream = to->stream;
    if (op && !to->issue) {
        op->from_poller = true;
        atomic_fetch_add_explicit(&device->poller_ops, 1, memory_order_relaxed);
    }
    RONDO_LOCK(&stream->lock);
    if (op) {
        op->serial = ++stream->issued;
        *(stream->first_op ? &stream->last_op->next : &stream->first_op) = op;
        stream->last_op = op;
        rondo__stream_cover_issues_locked(stream, NULL);
    }
    if (last && to->issue) {
        place_locked(to);
    }
    const bool activates = op && !stream->active;
    RONDO_UNLOCK(&stream->lock);
    if (activates) {
        rondo__poller_activate(device, stream);
    }
    expedite_if_awaited(device, to->issue);
}

static rondo_status make_op(rondo__job *job, rondo__stream_op **out_op)
{
    rondo__slab_slot slot;
    *out_op = rondo__slab_allocate(sizeof **out_op, &slot);
    if (!*out_op) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    }
    **out_op = (rondo__stream_op){.job = job, .slot = slot};
    return RONDO_OK;
}

/* Adds the op to the stream if the driver accepted it, and otherwise frees it. */
static rondo_status conclude(const destination *to, rondo__stream_op *op, rondo_status status)
{
    if (rondo__stream_check(to->device, status) == RONDO_OK) {
        add_op(to, op, op->job);
    } else {
        rondo__native_event_release(op->held[0]);
        rondo__slab_free(op, op->slot);
    }
    return status;
}

static rondo_status wait_for(const destination *to, const rondo__issue *earlier)
{
    rondo__stream_device *device = to->device;
    rondo__native_event *native_event = NULL;
    if (earlier->stream && earlier->stream != to->stream) { /* a failed one has no stream */
        RONDO_TRY(rondo__native_event_behind(device, earlier, &native_event));
    }
    rondo__stream_op *op = NULL;
    const rondo_status status = native_event ? make_op(NULL, &op) : RONDO_OK;
    if (!op) {
        rondo__native_event_release(native_event);
        return status;
    }
    op->held[0] = native_event;

    rondo__native_event_record_if_needed(device, to->stream);
    return conclude(
        to, op, device->driver->wait(&device->device, to->stream->native, native_event->native));
}

static rondo__outcome failure_of(rondo__stream_device *device, rondo_status status)
{
    /* acquire: pairs with rondo__outcome_keep_first, in rondo__stream_check. */
    const rondo__outcome lost = atomic_load_explicit(&device->lost, memory_order_acquire);
    if (lost || status == RONDO_OK) {
        return rondo__outcome_retain(lost);
    }
    return rondo__outcome_make(status, "%s did not take a command: %s", device->device.id,
                               rondo_last_error());
}

/* Kernels that follow a step in a straight line join its op, with no round trip to the host between
 * them. Returns the last step, whose retirement stands for them all. */
static rondo__job *enqueue_chain(const destination *to, rondo__job *step)
{
    rondo__stream_device *device = to->device;
    rondo_status status = RONDO_OK;
    rondo__job *next;
    for (int i = 0;
         i < CHAIN_STEPS && status == RONDO_OK && (next = rondo__step_pass_in_chain(step)); i++) {
        const rondo__work *work;
        const rondo__kind kind = rondo__step_work(step = next, &work);
        RONDO_HOOK(issuing, step);
        status = device->driver->enqueue(&device->device, to->stream->native, kind, work);
    }
    if (rondo__stream_check(device, status) != RONDO_OK) {
        rondo__step_fail(step, failure_of(device, status));
    }
    return step;
}

static bool has_work(const rondo__job *job)
{
    const rondo__segment *segment = rondo__job_segment(job);
    if (segment) {
        return segment->has_work;
    }
    const rondo__work *work;
    const rondo__kind kind = rondo__job_work(job, &work);
    return rondo__kind_is_device_work(kind) && !rondo__work_is_empty(kind, work);
}

/* A job that failed half way must not complete while its first half runs. */
static rondo_status drain_after(const destination *to, rondo_status status)
{
    if (rondo__stream_check(to->device, status) != RONDO_OK) {
        RONDO_KEEP_LAST_ERROR();
        rondo__stream_drain(to->device, to->stream);
    }
    return status;
}

static rondo_status enqueue_work(const destination *to, rondo__stream_op *op)
{
    rondo__stream_device *device = to->device;
    rondo__segment *segment = rondo__job_segment(op->job);
    if (segment) {
        return drain_after(to, rondo__segment_enqueue(device, to->stream, segment, &op->graph));
    }
    const rondo__work *work;
    const rondo__kind kind = rondo__job_work(op->job, &work);
    const rondo_status status =
        device->driver->enqueue(&device->device, to->stream->native, kind, work);
    if (status == RONDO_OK && op->job->kind == RONDO__STEP) {
        op->job = enqueue_chain(to, op->job);
    }
    return kind == RONDO__KERNEL ? status : drain_after(to, status);
}

static rondo_status enqueue(const destination *to, rondo__job *job, bool works)
{
    rondo__stream_device *device = to->device;
    const bool timed =
        job->kind != RONDO__STEP && ((const rondo_event *)job)->flags & RONDO__PROFILED;
    rondo__stream_op *op;
    RONDO_TRY(make_op(job, &op));
    if (to->issue) { /* the next command is probably like this one */
        rondo__slab_prefetch(job->slot);
        rondo__slab_prefetch(to->issue->job.slot);
        rondo__slab_prefetch(op->slot);
    }
    rondo__stream_begin_adding(device);
    rondo__native_event_record_if_needed(device, to->stream);
    rondo_status status = RONDO_OK;
    if (timed) {
        rondo__event_extras((rondo_event *)job)->start_ns = rondo__now_ns();
        status = rondo__native_event_record(device, to->stream, true, &op->held[0]);
    }
    if (status == RONDO_OK && works) {
        RONDO_HOOK(issuing, job);
        status = enqueue_work(to, op);
        RONDO_HOOK(issuing, NULL);
        rondo__batch_note_launch(&to->stream->batcher);
    }
    if (status == RONDO_OK && timed) {
        /* If this fails the work still runs, and the end is when it is seen to be done. */
        rondo__native_event_record(device, to->stream, true, &op->held[1]);
    }
    status = conclude(to, op, status);
    rondo__stream_end_adding(device);
    return status;
}

/* Once the op is added, the batch's commands may complete before their issue events fire. */
static void place_batch(const destination *to, const rondo__batch *batch, rondo__stream_op *op)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        rondo__issue *issue = rondo__issue_work(batch->issues[i]);
        issue->stream = to->stream;
        issue->serial = batch->serial;
        if (i > 0) {
            rondo__issue_take_along(batch->issues[i]);
        }
    }
    add_op(to, op, true);
    /* A waiter may have come since the batch was gathered. */
    for (uint32_t i = 0; i + 1 < batch->count; i++) {
        expedite_if_awaited(to->device, batch->issues[i]);
    }
}

bool rondo__stream_enqueue_batch(rondo__stream *stream, const rondo__batch *batch)
{
    rondo__stream_device *device = stream->device;
    const destination to = {device, stream, batch->issues[batch->count - 1]};
    rondo__link *commands = NULL;
    for (uint32_t i = batch->count; i-- > 0;) {
        rondo__link *link = &rondo__issue_work(batch->issues[i])->command->job.link;
        link->next = commands;
        commands = link;
    }
    rondo__stream_op *op;
    if (make_op((rondo__job *)commands, &op) != RONDO_OK) {
        return false;
    }
    op->later_commands = (uint8_t)(batch->count - 1);
    rondo__stream_begin_adding(device);
    rondo__native_event_record_if_needed(device, stream);
    RONDO_HOOK(issuing, op->job);
    const rondo_status status = rondo__stream_check(
        device, device->driver->launch_graph(&device->device, stream->native, batch->graph));
    RONDO_HOOK(issuing, NULL);
    if (status == RONDO_OK) {
        place_batch(&to, batch, op);
    } else {
        rondo__slab_free(op, op->slot);
    }
    rondo__stream_end_adding(device);
    return status == RONDO_OK;
}

/* Prefers a stream on which a dependency is last, which needs no native wait, and then an idle
 * stream. */
static rondo__stream *choose_shared(rondo__stream_device *device, const rondo_queue *queue,
                                    const rondo__issue *issue)
{
    rondo__stream *const *shared = device->shared[rondo__stream_class_of(queue->flags)];
    const uint32_t turn = atomic_fetch_add_explicit(&device->next_shared, 1, memory_order_relaxed);
    rondo__stream *chosen = shared[turn % RONDO__SHARED_STREAMS];
    int merit = 0;
    for (size_t i = 0; i < RONDO__SHARED_STREAMS && merit < 2; i++) {
        rondo__stream *stream = shared[i];
        RONDO_LOCK(&stream->lock);
        int own = !stream->first_op;
        for (uint32_t j = 0; issue && j < issue->follow_count; j++) {
            const rondo__issue *earlier = rondo__issue_work(issue->follows[j]);
            own = earlier->stream == stream && earlier->serial == stream->issued ? 2 : own;
        }
        RONDO_UNLOCK(&stream->lock);
        chosen = own > merit ? stream : chosen;
        merit = own > merit ? own : merit;
    }
    return chosen;
}

/* A command that fails or is skipped must still not complete before the user's own earlier work on
 * the stream, since whoever sees the error may free the memory of that work. An empty op keeps the
 * command pending until then. */
static void hold_behind_foreign_work(const destination *to, rondo__job *job)
{
    rondo__stream_op *op;
    if (make_op(job, &op) != RONDO_OK) {
        drain_after(to, RONDO_ERR_NO_MEMORY);
        return;
    }
    /* relaxed: the issue event has not counted the command down yet, and the stream's lock orders
     * the retirement. */
    atomic_fetch_add_explicit(&job->pending_count, 1, memory_order_relaxed);
    add_op(to, op, false);
}

rondo__issuing rondo__stream_issue(rondo_device *device, rondo_event *issue)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    const rondo__issue *work = rondo__issue_work(issue);
    rondo__job *job = &work->command->job;
    const rondo_queue *queue = work->command->queue;
    const destination to = {self, queue->stream ? queue->stream : choose_shared(self, queue, work),
                            issue};
    RONDO_RELAX_CAPTURE(device);
    RONDO_KEEP_LAST_ERROR();
    const bool works = has_work(job);
    const bool adds_op = works || to.stream->use != RONDO__PRIVATE;

    const rondo__outcome skipped = rondo__event_outcome(issue);
    rondo__outcome failure = skipped ? rondo__outcome_retain(skipped) : failure_of(self, RONDO_OK);
    if (self->batching && !failure && queue->stream && to.stream->use == RONDO__PRIVATE) {
        const rondo__issuing batched = rondo__batch_offer(to.stream, issue);
        if (batched != RONDO__NO_WORK) {
            return batched;
        }
    }
    rondo_status status = RONDO_OK;
    for (uint32_t i = 0; !failure && status == RONDO_OK && i < work->follow_count; i++) {
        status = wait_for(&to, rondo__issue_work(work->follows[i]));
    }
    if (!failure && status == RONDO_OK) {
        if (adds_op) {
            status = enqueue(&to, job, works);
        } else {
            add_op(&to, NULL, true);
        }
    }
    failure = failure || status == RONDO_OK ? failure : failure_of(self, status);
    if (failure) {
        rondo__outcome_keep_first(&issue->outcome, failure);
    }
    if (to.stream->use != RONDO__PRIVATE) {
        if (failure) {
            hold_behind_foreign_work(&to, job);
        }
        rondo__stream_cover(self, to.stream); /* the poller never records on this stream */
    }
    return adds_op && !failure ? RONDO__ON_DEVICE : RONDO__NO_WORK;
}

void rondo__stream_run_job(rondo__stream_device *device, rondo__job *job)
{
    RONDO_KEEP_LAST_ERROR();
    rondo__outcome failure = failure_of(device, RONDO_OK);
    if (!failure && has_work(job)) {
        const destination to = {device, choose_shared(device, rondo__step_launch(job)->queue, NULL),
                                NULL};
        const rondo_status status = enqueue(&to, job, true);
        if (status == RONDO_OK) {
            return;
        }
        failure = failure_of(device, status);
    }
    rondo__job_report(job, failure);
    rondo__step_did_run(job);
}

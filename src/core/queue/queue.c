#include "core/queue/queue.h"

#include "base/inlining.h"
#include "core/device/device.h"
#include "core/device/live.h"
#include "core/device/process.h"
#include "core/event/phase.h"
#include "core/queue/all_queues.h"

#include <stdlib.h>

enum {
    PRIORITIES = RONDO_QUEUE_HIGH_PRIORITY | RONDO_QUEUE_LOW_PRIORITY,
    KNOWN_FLAGS =
        RONDO_QUEUE_OUT_OF_ORDER | RONDO_QUEUE_PROFILING | PRIORITIES | RONDO_QUEUE_NATIVE,
};

static _Atomic uint64_t last_id;

rondo_status rondo__queue_create(const char *call, rondo_device *device,
                                 const rondo__stream_descriptor *descriptor,
                                 rondo_queue **out_queue)
{
    const bool has_streams = rondo__device_has_streams(device);
    if (descriptor->flags & RONDO_QUEUE_NATIVE && !has_streams) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "%s: %s has no streams", call, device->id);
    }
    RONDO_TRY(rondo__device_open(call, device));
    rondo__stream_descriptor timed = *descriptor;
    uint8_t observed_flags = rondo__observers ? RONDO__OBSERVED : 0;
    if (rondo__observers & RONDO__TRACE && !(descriptor->flags & RONDO_QUEUE_PROFILING) &&
        !descriptor->adopts) {
        timed.flags |= RONDO_QUEUE_PROFILING;
        observed_flags |= RONDO__TIMES_UNASKED;
        descriptor = &timed;
    }
    rondo_queue *queue = aligned_alloc(RONDO__CACHE_LINE, sizeof *queue);
    if (!queue) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    if (!rondo__tail_can_hold(queue)) { /* events come from the same allocator */
        free(queue);
        return RONDO_FAIL(
            RONDO_ERR_UNSUPPORTED,
            "%s: the heap's addresses do not fit in 48 bits; turn off pointer tagging", call);
    }
    *queue = (rondo_queue){.device = device,
                           .flags = descriptor->flags,
                           .observed_flags = observed_flags,
                           .handles = 1,
                           .lock = RONDO_LOCK_INIT(RONDO__RANK_QUEUE)};
    const rondo_status status =
        has_streams ? device->backend->streams->open_queue(device, descriptor, &queue->stream,
                                                           &queue->native_stream)
                    : RONDO_OK;
    if (status != RONDO_OK) {
        free(queue);
        return RONDO_FAIL(status, "%s: %s gave no stream: %s", call, device->id,
                          rondo_last_error());
    }
    if (!rondo__queue_is_in_order(queue) && !rondo__phase_open_first(queue)) {
        free(queue);
        return RONDO_OUT_OF_MEMORY(call);
    }
    queue->id = atomic_fetch_add_explicit(&last_id, 1, memory_order_relaxed) + 1; /* only unique */
    rondo__live_add(RONDO_OBJECT_QUEUE, 1);
    rondo__all_queues_add(queue);
    RONDO_HOOK(queue_made, queue);
    *out_queue = queue;
    return RONDO_OK;
}

rondo_status rondo_queue_create(rondo_device *device, uint32_t flags, rondo_queue **out_queue)
{
    RONDO_CLEAR_RESULT(__func__, out_queue);
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    if (flags & ~(uint32_t)KNOWN_FLAGS) {
        return RONDO_REFUSE("%s: flag 0x%x is unknown; use the RONDO_QUEUE_ constants", __func__,
                            flags & ~(uint32_t)KNOWN_FLAGS);
    }
    if ((flags & PRIORITIES) == PRIORITIES) {
        return RONDO_REFUSE("%s: the flags ask for both high and low priority", __func__);
    }
    if (flags & RONDO_QUEUE_NATIVE && flags & RONDO_QUEUE_OUT_OF_ORDER) {
        return RONDO_REFUSE("%s: a native queue is one stream, and cannot be out-of-order",
                            __func__);
    }
    RONDO_TRY(rondo__queue_create(__func__, device, &(rondo__stream_descriptor){.flags = flags},
                                  out_queue));
    RONDO_OBSERVE_GIVEN(*out_queue, "queue");
    return RONDO_OK;
}

static rondo__tail final_tail(const rondo_queue *queue)
{
    /* relaxed: the caller has acquired the last release, and nothing replaces the tail after it. */
    return atomic_load_explicit(&queue->tail, memory_order_relaxed);
}

rondo_event *rondo__queue_final_event(const rondo_queue *queue)
{
    rondo_event *event = rondo__tail_event(final_tail(queue));
    return rondo__queue_is_in_order(queue) ? event : rondo__phase_of(event);
}

RONDO__OUT_OF_LINE void rondo__queue_destroy(rondo_queue *queue)
{
    /* A later rondo_free follows this queue's work through the list's lock. */
    RONDO_HOOK(acquired, rondo__queue_final_event(queue));
    rondo__all_queues_remove(queue);
    rondo__tail_release(final_tail(queue));
    /* relaxed: every command that could set it has come before `sentinel`. */
    rondo__outcome_release(atomic_load_explicit(&queue->error, memory_order_relaxed));
    if (queue->stream) {
        queue->device->backend->streams->close_queue(queue->device, queue->stream);
    }
    RONDO_HOOK(queue_gone, queue);
    free(queue->label);
    rondo__dispose(queue, 1, sizeof *queue);
    rondo__live_add(RONDO_OBJECT_QUEUE, -1);
}

rondo_queue *rondo_queue_retain(rondo_queue *queue)
{
    RONDO_OBSERVE_RETAIN(queue);
    if (queue) {
        /* relaxed: the caller has a handle already. */
        atomic_fetch_add_explicit(&queue->handles, 1, memory_order_relaxed);
    }
    return queue;
}

void rondo__queue_release(rondo_queue *queue)
{
    /* acq_rel: every holder's calls happen before the sentinel destroys the queue. */
    const size_t before = atomic_fetch_sub_explicit(&queue->handles, 1, memory_order_acq_rel);
    RONDO_ASSERT(before > 0, "a queue's reference count underflowed");
    if (before != 1) {
        return;
    }
    rondo__dependency_release(queue->external);
    rondo__recording_leave(&queue->recording);
    if (!rondo__queue_is_in_order(queue)) {
        rondo__phase_close_last(final_tail(queue));
    }
    rondo_event *last = rondo__queue_final_event(queue);
    rondo__event_init(&queue->sentinel, RONDO__SENTINEL, 1);
    queue->sentinel.queue = queue;
    rondo__edge_builder edge_builder =
        rondo__edge_builder_begin(&queue->sentinel, &queue->sentinel_edge, 1);
    rondo__edge_builder_end(&edge_builder, last, RONDO__ORDER_ONLY);
}

void rondo_queue_release(rondo_queue *queue)
{
    RONDO_OBSERVE_RELEASE(queue);
    if (queue && !rondo__forked) {
        rondo__queue_release(queue);
    }
}

rondo_device *rondo_queue_device(const rondo_queue *queue)
{
    RONDO_OBSERVE_USE(queue, "the queue");
    return queue ? queue->device : NULL;
}

uint64_t rondo_queue_id(const rondo_queue *queue)
{
    RONDO_OBSERVE_USE(queue, "the queue");
    return queue ? queue->id : 0;
}

rondo_status rondo_queue_set_label(rondo_queue *queue, const char *label)
{
    char *copy;
    RONDO_TRY(rondo__enter(__func__, queue, "the queue"));
    RONDO_TRY(rondo__label_copy(__func__, label, &copy));
    RONDO_LOCK(&queue->lock);
    free(queue->label);
    queue->label = copy;
    RONDO_HOOK(queue_labelled, queue, copy);
    if (queue->recording.graph) {
        rondo__recording_set_label(&queue->recording, copy);
    }
    RONDO_UNLOCK(&queue->lock);
    return RONDO_OK;
}

rondo__name rondo__queue_name_locked(const rondo_queue *queue)
{
    RONDO_ASSERT_HELD(&queue->lock);
    return rondo__name_of("queue", queue->label, queue->id);
}

bool rondo_queue_is_recording(rondo_queue *queue)
{
    RONDO_OBSERVE_USE(queue, "the queue");
    if (!queue || rondo__forked || !rondo__queue_needs_lock(queue)) {
        return false;
    }
    RONDO_LOCK_QUEUE(queue);
    const bool recording = rondo__recording_continues_locked(queue);
    rondo__queue_unlock(queue);
    return recording;
}

void rondo__queue_hold_tail_locked(rondo_queue *queue)
{
    RONDO_ASSERT_HELD(&queue->lock);
    if (!rondo__queue_needs_lock(queue)) {
        /* relaxed: the holder reads the tail again, with the order that it needs. */
        atomic_fetch_or_explicit(&queue->tail, RONDO__TAIL_LOCKED, memory_order_relaxed);
    }
}

void rondo__queue_unlock(rondo_queue *queue)
{
    if (!queue->external && !queue->recording.graph) {
        /* release: a submission that finds the bit clear comes after what the holder did. */
        atomic_fetch_and_explicit(&queue->tail, ~RONDO__TAIL_LOCKED, memory_order_release);
    }
    RONDO_UNLOCK(&queue->lock);
}

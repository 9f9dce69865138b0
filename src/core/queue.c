#include "core/queue.h"

#include "core/device.h"
#include "core/epoch.h"
#include "core/process.h"

#include <stdlib.h>

enum { KNOWN_FLAGS = RONDO_QUEUE_OUT_OF_ORDER | RONDO_QUEUE_PROFILING };

static _Atomic size_t live_queues; /* relaxed everywhere: a statistic */

rondo_status rondo_queue_create(rondo_device *device, uint32_t flags, rondo_queue **out_queue)
{
    RONDO_CLEAR_RESULT(__func__, out_queue);
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    if (flags & ~(uint32_t)KNOWN_FLAGS) {
        return RONDO_REFUSE("%s: flag 0x%x is unknown; use the RONDO_QUEUE_ constants", __func__,
                            flags & ~(uint32_t)KNOWN_FLAGS);
    }
    RONDO_TRY(rondo__device_open(__func__, device));

    rondo_queue *queue = aligned_alloc(RONDO__CACHE_LINE, sizeof *queue);
    if (!queue) {
        return RONDO_OUT_OF_MEMORY(__func__);
    }
    *queue = (rondo_queue){
        .device = device, .flags = flags, .handles = 1, .lock = RONDO_LOCK_INIT(RONDO__RANK_QUEUE)};
    if (!rondo__queue_is_in_order(queue) && !rondo__epoch_open_first(queue)) {
        free(queue);
        return RONDO_OUT_OF_MEMORY(__func__);
    }
    atomic_fetch_add_explicit(&live_queues, 1, memory_order_relaxed);
    *out_queue = queue;
    return RONDO_OK;
}

void rondo__queue_destroy(rondo_queue *queue)
{
    /* relaxed: every command that could set it has come before `farewell`. */
    rondo__outcome_release(atomic_load_explicit(&queue->error, memory_order_relaxed));
    pthread_mutex_destroy(&queue->lock.mutex);
    free(queue);
    atomic_fetch_sub_explicit(&live_queues, 1, memory_order_relaxed);
}

size_t rondo__queue_live_count(void)
{
    return atomic_load_explicit(&live_queues, memory_order_relaxed);
}

rondo_queue *rondo_queue_retain(rondo_queue *queue)
{
    if (queue) {
        /* relaxed: the caller has a handle already. */
        atomic_fetch_add_explicit(&queue->handles, 1, memory_order_relaxed);
    }
    return queue;
}

void rondo_queue_release(rondo_queue *queue)
{
    /* acq_rel: every holder's calls come before the farewell. */
    if (!queue || rondo__forked ||
        atomic_fetch_sub_explicit(&queue->handles, 1, memory_order_acq_rel) != 1) {
        return;
    }
    rondo__event_release(queue->external);

    const rondo__tail tail = atomic_load_explicit(&queue->tail, memory_order_relaxed);
    rondo_event *last =
        rondo__queue_is_in_order(queue) ? rondo__tail_event(tail) : rondo__epoch_close_last(tail);
    rondo__event_init(&queue->farewell, RONDO__FAREWELL, 1);
    queue->farewell.queue = queue;
    rondo__linker linker = rondo__linker_begin(&queue->farewell, &queue->farewell_edge, 1);
    rondo__linker_end(&linker, last, RONDO__ORDER_ONLY);
    rondo__tail_release(tail);
}

rondo_device *rondo_queue_device(const rondo_queue *queue)
{
    return queue ? queue->device : NULL;
}

void rondo__queue_hold_tail_locked(rondo_queue *queue)
{
    RONDO_ASSERT_HELD(&queue->lock);
    /* relaxed: the holder reads the tail again, with the order that it needs. */
    atomic_fetch_or_explicit(&queue->tail, RONDO__TAIL_LOCKED, memory_order_relaxed);
}

void rondo__queue_unlock(rondo_queue *queue)
{
    if (!queue->external) {
        /* release: a submission that finds the bit clear comes after what the holder did. */
        atomic_fetch_and_explicit(&queue->tail, ~RONDO__TAIL_LOCKED, memory_order_release);
    }
    RONDO_UNLOCK(&queue->lock);
}

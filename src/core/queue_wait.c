/* Observing a queue from the host: waits, emptiness, its error, and its last and external events.
 */
#include "core/epoch.h"
#include "core/process.h"
#include "core/tasks.h"
#include "core/wait.h"

/* What covers a queue at one instant. Each is a reference or NULL. */
typedef struct cover {
    rondo_event *commands;
    rondo_event *external;
} cover;

static cover cover_in_order_locked(rondo_queue *queue)
{
    RONDO_ASSERT_HELD(&queue->lock);
    return (cover){rondo__tail_event(rondo__tail_retain(&queue->tail)),
                   rondo__event_retain(queue->external)};
}

static cover cover_in_order(rondo_queue *queue)
{
    const rondo__tail tail = rondo__tail_retain(&queue->tail);
    if (!(tail & RONDO__TAIL_LOCKED)) {
        return (cover){rondo__tail_event(tail), NULL};
    }
    rondo__event_release(rondo__tail_event(tail));
    RONDO_LOCK(&queue->lock);
    const cover both = cover_in_order_locked(queue);
    RONDO_UNLOCK(&queue->lock);
    return both;
}

static void release_cover(cover both)
{
    rondo__event_release(both.commands);
    rondo__event_release(both.external);
}

static bool poll_and_release(cover both)
{
    const bool complete = (!both.commands || rondo__event_poll(both.commands)) &&
                          (!both.external || rondo__event_poll(both.external));
    release_cover(both);
    return complete;
}

static rondo_status report_error(const char *call, rondo_queue *queue)
{
    /* relaxed: the wait has ordered every error that it covers, and the read below is the real one.
     */
    if (!atomic_load_explicit(&queue->error, memory_order_relaxed)) {
        return RONDO_OK;
    }
    RONDO_LOCK(&queue->lock); /* against rondo_queue_clear_error, which frees the message */
    /* acquire: pairs with rondo__outcome_keep_first. */
    const rondo_status status = rondo__outcome_report(
        atomic_load_explicit(&queue->error, memory_order_acquire), call, NULL);
    RONDO_UNLOCK(&queue->lock);
    return status;
}

static rondo_status await_cover(const char *call, rondo_queue *queue, cover both,
                                uint64_t deadline_ns)
{
    /* The external event goes first: a wait on the caller's own event must not block at all. */
    if (both.external) {
        RONDO_TRY(rondo__event_await(call, both.external, NULL, deadline_ns));
    }
    if (both.commands) {
        RONDO_TRY(rondo__event_await(call, both.commands, queue->device, deadline_ns));
    }
    if (both.external) {
        RONDO_LOCK_QUEUE(queue);
        if (queue->external == both.external) {
            rondo__event_release(queue->external);
            queue->external = NULL;
        }
        rondo__queue_unlock(queue);
    }
    RONDO_TRY(report_error(call, queue));
    return both.external ? rondo__event_report(call, both.external) : RONDO_OK;
}

static rondo_status wait_until(const char *call, rondo_queue *queue, uint64_t deadline_ns)
{
    RONDO_TRY(rondo__enter(call, queue, "the queue"));
    const rondo_event *own = rondo__tasks_current();
    if (own && own->queue == queue) {
        return RONDO_FAIL(
            RONDO_ERR_DEADLOCK,
            "%s: a host task or cleanup callback waits on its own queue, which cannot "
            "drain before it returns; submit what follows as a later command",
            call);
    }
    cover both = {NULL, NULL};
    if (rondo__queue_is_in_order(queue)) {
        both = cover_in_order(queue);
    } else if (!rondo__epoch_cover(queue, &both.commands)) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    const rondo_status status = await_cover(call, queue, both, deadline_ns);
    release_cover(both);
    return status;
}

rondo_status rondo_queue_wait(rondo_queue *queue)
{
    return wait_until(__func__, queue, RONDO__NO_DEADLINE);
}

rondo_status rondo_queue_wait_for(rondo_queue *queue, uint64_t timeout_ns)
{
    return wait_until(__func__, queue, rondo__deadline_after(timeout_ns));
}

bool rondo_queue_is_empty(rondo_queue *queue)
{
    if (!queue || rondo__forked) {
        return true;
    }
    return rondo__queue_is_in_order(queue) ? poll_and_release(cover_in_order(queue))
                                           : rondo__epoch_all_complete(queue);
}

static rondo_status clear_error_locked(const char *call, rondo_queue *queue)
{
    const bool in_order = rondo__queue_is_in_order(queue);
    if (!(in_order ? poll_and_release(cover_in_order_locked(queue))
                   : rondo__epoch_all_complete(queue))) {
        return RONDO_REFUSE("%s: the queue is not empty, so more may fail; wait on it first", call);
    }
    if (!in_order && !rondo__epoch_forget_barrier_locked(queue)) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    /* relaxed: no command is pending, and unlocking orders this before the next. */
    rondo__outcome_release(atomic_exchange_explicit(&queue->error, 0, memory_order_relaxed));
    return RONDO_OK;
}

rondo_status rondo_queue_clear_error(rondo_queue *queue)
{
    RONDO_TRY(rondo__enter(__func__, queue, "the queue"));
    RONDO_LOCK_QUEUE(queue);
    const rondo_status status = clear_error_locked(__func__, queue);
    rondo__queue_unlock(queue);
    return status;
}

static rondo_status enter_in_order(const char *call, const rondo_queue *queue)
{
    RONDO_TRY(rondo__enter(call, queue, "the queue"));
    if (!rondo__queue_is_in_order(queue)) {
        return RONDO_REFUSE("%s: the queue is out-of-order, and only in-order queues have last and "
                            "external events; use a barrier",
                            call);
    }
    return RONDO_OK;
}

rondo_status rondo_queue_set_external_event(rondo_queue *queue, rondo_event *event)
{
    RONDO_TRY(enter_in_order(__func__, queue));
    RONDO_LOCK_QUEUE(queue);
    rondo_event *replaced = queue->external;
    queue->external = rondo__event_retain(event);
    rondo__queue_unlock(queue);
    rondo__event_release(replaced);
    return RONDO_OK;
}

/* Even with no command, users get a join and not the external event itself: a handle to that would
 * let them signal it, if it is a user event, and keep its release from failing it. */
static rondo_event *join(cover both)
{
    rondo_event *event =
        rondo__event_create(RONDO__JOIN, sizeof *event + 2 * sizeof(rondo__edge), 2);
    if (event) {
        rondo__linker linker = rondo__linker_begin(event, rondo__event_work(event), 2);
        rondo__linker_add(&linker, both.commands, RONDO__CARRIES_FAILURE);
        rondo__linker_end(&linker, both.external, RONDO__CARRIES_FAILURE);
    }
    return event;
}

rondo_status rondo_queue_last_event(rondo_queue *queue, rondo_event **out_event)
{
    RONDO_CLEAR_RESULT(__func__, out_event);
    RONDO_TRY(enter_in_order(__func__, queue));
    const cover both = cover_in_order(queue);
    if (!both.external) {
        *out_event = both.commands;
        return RONDO_OK;
    }
    *out_event = join(both);
    release_cover(both);
    return *out_event ? RONDO_OK : RONDO_OUT_OF_MEMORY(__func__);
}

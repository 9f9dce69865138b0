/* Issue events, for devices that keep order themselves, in streams.
 *
 * A command for such a device can go to the driver as soon as its dependencies on that device have
 * gone there, long before they complete. So it has a second event, its issue event, which fires
 * when the driver has the command. The issue event depends on the issue events of those
 * dependencies, and on the completion of any others.
 *
 * The command's own event still depends on the completion of all its dependencies, and also waits
 * for the back end to retire it. So events complete in the same order as on the host, and skips,
 * errors and cleanups need no special rules.
 *
 * An issue event that fails or is skipped completes only after its command, so that its successors
 * find the failure in the usual place. */
#ifndef RONDO_CORE_EVENT_ISSUE_H
#define RONDO_CORE_EVENT_ISSUE_H

#include "core/event/chain.h"
#include "core/upcalls/backend.h"

typedef struct rondo__issue {
    rondo_event *command; /* alive until it retires; NULL once it has failed or been taken along */
    struct rondo__stream *queue_stream; /* its queue's own, or NULL; a stream outlives its queue */

    /* While either is set, the command gets a native event before later work goes on its stream.
     * Without one, a dependent would wait for that later work too. They guard no data, and are set
     * before the later work is submitted, so they are relaxed everywhere. */
    _Atomic int32_t holders; /* possible dependents; see rondo__event_count_holder */
    _Atomic bool has_waiter; /* something on the host waits for it now */

    /* The command's place on a stream, which the back end sets before this event completes */
    struct rondo__stream *stream;
    uint64_t serial;
    struct rondo__native_event *native_event;
    rondo_event *next_uncovered;

    /* References to the issue events that it depends on, until it has been issued. Its edges come
     * next in memory. */
    uint32_t follow_count;
    rondo_event *follows[];
} rondo__issue;

static inline rondo__issue *rondo__issue_work(const rondo_event *issue)
{
    return rondo__event_work(issue);
}

static inline bool rondo__issue_needs_native_event(const rondo__issue *issue)
{
    return atomic_load_explicit(&issue->holders, memory_order_relaxed) > 0 ||
           atomic_load_explicit(&issue->has_waiter, memory_order_relaxed);
}

/* NULL unless the event is a command that has one. */
static inline rondo_event *rondo__issue_of(const rondo_event *event)
{
    return event->flags & RONDO__STREAMED ? rondo__event_extras(event)->issue : NULL;
}

/* Counts a holder: anything through which another queue, or the host, may come to depend on the
 * event. One that is sure to do so need not be subtracted again. Accepts NULL, but not a node. */
static inline void rondo__event_count_holder(const rondo_event *event, int change)
{
    if (event && rondo__issue_of(event)) {
        atomic_fetch_add_explicit(&rondo__issue_work(rondo__issue_of(event))->holders, change,
                                  memory_order_relaxed);
    }
}

/* Gives a new command, which has extras, its issue event. False when out of memory. */
bool rondo__issue_create(rondo_event *command, uint32_t edge_count, bool has_holder);

/* Frees the issue event of a command that was refused. */
void rondo__issue_abandon(rondo_event *command);

/* These add the issue event's edges, after those of the command itself. */
rondo__edge_builder rondo__issue_edge_builder_begin(rondo_event *issue, uint32_t edge_count);
rondo_event *rondo__issue_follow(rondo_event *issue, rondo_event *dependency);

/* For one more edge, once all the others have been counted down. */
rondo__edge_builder rondo__issue_edge_builder_again(rondo_event *issue);

/* Hands the command to the back end, unless it is skipped and has no user's work on its stream to
 * wait for. */
rondo__issuing rondo__issue_run(rondo_event *issue);

/* Hands a command that the back end has held to it again, and starts all that this makes ready. */
void rondo__issue_resume(rondo_event *issue);

/* For a back end that issues several commands at once. The caller is issuing `issue`, or has it
 * from this function. Gives the issue event of the queue's next command, if that waits for nothing
 * else and nothing else waits for `issue`; otherwise NULL. */
rondo_event *rondo__issue_next_in_queue(const rondo_event *issue);

/* Says that such a command has gone to the driver with the one before. Its issue event then fires
 * with no call of the back end. */
void rondo__issue_take_along(rondo_event *issue);

/* Notes that a pending event of any kind has a waiter on the host, and expedites its device's
 * poller. Runs no work. */
void rondo__event_expedite(const rondo_event *event);

#endif

/* Events: the completion of a command, or of something that the host signals.
 *
 * A recorded command's event is a node of its graph, and never completes. Waiting on one, or asking
 * for its status or times, is refused. */
#ifndef RONDO_EVENT_H
#define RONDO_EVENT_H

#include <rondo/status.h>

/* Adds a reference to `event`, and returns it. */
RONDO_API rondo_event *rondo_event_retain(rondo_event *event);

/* Drops a reference. Never blocks or cancels. Releasing the last handle of an unsignalled user
 * event fails that event. */
RONDO_API void rondo_event_release(rondo_event *event);

/* Waits until the event is complete and its writes are visible. Returns the command's own error, or
 * RONDO_ERR_SKIPPED with a message that names the first cause. The calling thread may run kernels
 * that it is waiting for, but never runs a host task. Gives RONDO_ERR_DEADLOCK when a host task or
 * cleanup callback waits on its own event, or on a later one of its in-order queue. */
RONDO_API rondo_status rondo_event_wait(rondo_event *event);

/* Like rondo_event_wait, but runs no kernels, and gives RONDO_ERR_TIMEOUT after `timeout_ns`. */
RONDO_API rondo_status rondo_event_wait_for(rondo_event *event, uint64_t timeout_ns);

/* Polls the event, without blocking or running kernels. Returns RONDO_NOT_READY while the event is
 * pending, and afterwards what rondo_event_wait would return. */
RONDO_API rondo_status rondo_event_status(rondo_event *event);

/* Whether the status is anything but RONDO_NOT_READY, so true for NULL. */
RONDO_API bool rondo_event_is_complete(rondo_event *event);

/* Whether the event is pending, and its command has started on the host. A GPU does not say when it
 * starts one, so that is never running. The answer makes none of the command's writes visible. */
RONDO_API bool rondo_event_is_running(rondo_event *event);

/* Gives a command's times on CLOCK_MONOTONIC; any of the results may be NULL. A command that ran
 * nothing starts and ends at once. Gives RONDO_NOT_READY while it is pending. Refused unless the
 * event is that of a command on a queue with RONDO_QUEUE_PROFILING. */
RONDO_API rondo_status rondo_event_times(rondo_event *event, uint64_t *out_submit_ns,
                                         uint64_t *out_start_ns, uint64_t *out_end_ns);

/* Creates an event that the host signals, once, with rondo_user_event_complete or
 * rondo_user_event_fail. */
RONDO_API rondo_status rondo_user_event_create(rondo_event **out_event);

/* Signal a user event. Both calls are refused for a second signal, and for an event of another
 * kind. Failing gives the event RONDO_ERR_TASK_FAILED with `reason`, which may be NULL, in its
 * message. */
RONDO_API rondo_status rondo_user_event_complete(rondo_event *event);
RONDO_API rondo_status rondo_user_event_fail(rondo_event *event, const char *reason);

#endif

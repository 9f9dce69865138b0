/* How an out-of-order queue knows what has finished, with no list of its commands. */
#ifndef RONDO_CORE_EPOCH_H
#define RONDO_CORE_EPOCH_H

#include "core/queue.h"

/* Gives a new queue its tail. False when out of memory. */
bool rondo__epoch_open_first(rondo_queue *queue);

/* Ends the tail of a released queue. Returns an event that covers all its commands, which lives
 * until the caller releases `tail`. */
rondo_event *rondo__epoch_close_last(rondo__tail tail);

/* Counts `command` into the queue. `locked` says that the caller holds the tail. */
rondo__placing rondo__epoch_place(rondo_queue *queue, rondo_event *command, bool locked,
                                  rondo__place *out_place);

/* Gives a reference to an event that covers every command so far, or NULL if there are none.
 * False when out of memory. */
bool rondo__epoch_cover(rondo_queue *queue, rondo_event **out_event);

/* Keeps earlier failures from later commands, on an empty queue. False when out of memory. */
bool rondo__epoch_forget_failure_locked(rondo_queue *queue);

bool rondo__epoch_all_complete(rondo_queue *queue);

/* Whether `command`, whose job the caller holds, is counted in `epoch`. */
bool rondo__epoch_contains(const rondo_event *epoch, const rondo_event *command);

/* Drops what a batch holds, as it is destroyed. */
void rondo__batch_let_go(rondo_event *batch);

#endif

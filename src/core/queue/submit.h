/* The path that every submission takes: check the options, choose between running and recording,
 * build the command, and commit it. For a live command the commit is one compare-and-swap on the
 * queue's tail, and everything that can fail comes before it. */
#ifndef RONDO_CORE_QUEUE_SUBMIT_H
#define RONDO_CORE_QUEUE_SUBMIT_H

#include "core/device/process.h"
#include "core/event/chain.h"
#include "core/queue/queue.h"
#include "core/queue/request.h"

#include <rondo/options.h>

/* A node that is about to be added to a graph; see graph/record/graph.h. */
typedef struct rondo__draft rondo__draft;

/* A participant in a submission's two-phase commit: state that a launch, mark, malloc or free must
 * change atomically with taking its place in the queue. Both calls are made under the queue's lock.
 * `draft` is NULL for a live command; otherwise the graph is locked too. */
typedef struct rondo__participant {
    /* Does all that can fail, and may return holding locks of later ranks. */
    rondo_status (*prepare)(struct rondo__participant *participant, rondo__draft *draft);

    /* Follows each `prepare` that succeeded. `accepted` is the event or node; NULL means undo. */
    void (*conclude)(struct rondo__participant *participant, rondo__draft *draft,
                     rondo_event *accepted);

    /* Further dependencies of a live command, which `prepare` sets and the caller keeps alive. */
    rondo_event **after;
    uint32_t after_count;
    rondo__edge_kind edge_kind;
} rondo__participant;

/* Opens each call that submits. */
static inline rondo_status rondo__submit_enter(const char *call, const rondo_queue *queue,
                                               rondo_event **out_event)
{
    if (out_event) {
        *out_event = NULL;
    }
    return rondo__enter(call, queue, "the queue");
}

rondo_status rondo__submit(rondo_queue *queue, const rondo__request *request,
                           const rondo_options *options, rondo_event **out_event);

/* The same, and faster, for a kernel with no participant and no `also_after`. */
rondo_status rondo__submit_kernel(rondo_queue *queue, const rondo__request *request,
                                  const rondo_options *options, rondo_event **out_event);

/* Puts a barrier of Rondo's own on an in-order queue, unless that records. It leaves the external
 * event alone. `out_event` may be NULL. */
rondo_status rondo__submit_implicit_barrier(const char *call, rondo_queue *queue,
                                            rondo_event **out_event);

/* Makes the queue's tail cover the work that the user has put on its stream. A wait or a host task
 * needs this, since the stream does not order it. */
static inline rondo_status rondo__cover_foreign_work(const char *call, rondo_queue *queue)
{
    return queue->flags & RONDO_QUEUE_NATIVE ? rondo__submit_implicit_barrier(call, queue, NULL)
                                             : RONDO_OK;
}

#endif

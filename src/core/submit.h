/* The one submit path. Every command goes: read the options, build, take a place on the queue with
 * one compare-and-swap, link. All that can fail comes before that swap. */
#ifndef RONDO_CORE_SUBMIT_H
#define RONDO_CORE_SUBMIT_H

#include "core/process.h"
#include "core/work.h"

#include <rondo/options.h>

/* A command whose own arguments have been checked. Its work is `head` and then `rest`. */
typedef struct rondo__request {
    const char *call;
    rondo__kind kind;
    const void *head;
    size_t head_bytes;
    const void *rest;
    size_t rest_bytes;
} rondo__request;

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

#endif

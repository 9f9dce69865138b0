/* A command as a caller asks for it, with its own arguments checked. Submitting, recording and
 * updating a node all start from one. */
#ifndef RONDO_CORE_REQUEST_H
#define RONDO_CORE_REQUEST_H

#include "core/work.h"

typedef struct rondo__request {
    rondo__work work;
    const char *call;
    rondo__kind kind;
    uint32_t rest_bytes;
    bool uses_foreign_memory; /* a copy or fill that touches memory of no device of its back end */
    const void *rest;
    rondo_event *also_after;    /* as if it were listed; may be NULL */
    struct rondo__rider *rider; /* may be NULL; see submit.h */
    rondo_args no_values;       /* the rest, for a kernel that was given no arguments */
} rondo__request;

static inline rondo__request rondo__request_of(const char *call, rondo__kind kind)
{
    return (rondo__request){.call = call, .kind = kind};
}

/* Whether two different descriptions are copies of one kernel. */
bool rondo__kernel_is_copy(const rondo_kernel *a, const rondo_kernel *b);

/* Each completes a request that has its `call`, or refuses. */

rondo_status rondo__request_kernel(rondo__request *request, const rondo_device *device,
                                   const rondo_kernel *kernel, const rondo_range *range,
                                   const rondo_args *args);
rondo_status rondo__request_args(rondo__request *request, const rondo_kernel *kernel,
                                 const rondo_args *args); /* leaves the range alone */
rondo_status rondo__request_copy(rondo__request *request, const rondo_device *device, void *to,
                                 const void *from, size_t bytes);
rondo_status rondo__request_fill(rondo__request *request, const rondo_device *device, void *to,
                                 const void *pattern, size_t pattern_bytes, size_t count);
rondo_status rondo__request_host_task(rondo__request *request, int (*task)(void *data), void *data);

#endif

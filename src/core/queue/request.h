/* A request describes a command whose own arguments have been checked. Submitting, recording and
 * updating a node all start from one. */
#ifndef RONDO_CORE_QUEUE_REQUEST_H
#define RONDO_CORE_QUEUE_REQUEST_H

#include "core/command/work.h"
#include "core/queue/call_site.h"

/* The return address in the user's code. Valid in a public call, or in a function that is always
 * inlined into one. */
#define RONDO__CALLER rondo__call_site(__builtin_return_address(0))
#define RONDO__IN_CALL inline __attribute__((always_inline))

typedef struct rondo__request {
    rondo__work work;
    const char *call;
    rondo__kind kind;
    uint32_t rest_bytes;
    bool is_one_segment; /* a launch that a stream can take whole */
    const void *rest;
    rondo_event *also_after;                /* as if it were listed; may be NULL */
    struct rondo__participant *participant; /* may be NULL; see submit.h */
    rondo_args no_values;                   /* the rest, for a kernel that was given no arguments */
    const void *site;                       /* for observers, as are the next two */
    const void *allocated;                  /* the pointer of a recorded malloc */
    const void *freed;                      /* the pointer of a free */
} rondo__request;

static RONDO__IN_CALL rondo__request rondo__request_of(const char *call, rondo__kind kind)
{
    return (rondo__request){.call = call, .kind = kind, .site = RONDO__CALLER};
}

/* Refuses a pointer that is not a kernel. */
rondo_status rondo__kernel_check(const char *call, const rondo_kernel *kernel);

bool rondo__kernels_share_params(const rondo_kernel *a, const rondo_kernel *b);

/* Whether two different descriptions are copies of one kernel. */
bool rondo__kernel_is_copy(const rondo_kernel *a, const rondo_kernel *b);

/* Checks a kernel, and loads it. No lock is held. */
rondo_status rondo__kernel_prepare(const char *call, rondo_device *device,
                                   const rondo_kernel *kernel);

/* Each fills in a request that already has its `call`, or refuses. They may call the driver, so no
 * lock may be held, unless the kernel has been prepared. */

rondo_status rondo__request_kernel(rondo__request *request, rondo_device *device,
                                   const rondo_kernel *kernel, const rondo_range *range,
                                   const rondo_args *args);
rondo_status rondo__request_args(rondo__request *request, const rondo_kernel *kernel,
                                 const rondo_args *args); /* leaves the range alone */
rondo_status rondo__request_copy(rondo__request *request, rondo_device *device, void *to,
                                 const void *from, size_t bytes);
rondo_status rondo__request_box(rondo__request *request, rondo_device *device, void *to,
                                const void *from, size_t width_bytes,
                                rondo__box *box); /* which it tidies, and then points to */
rondo_status rondo__request_fill(rondo__request *request, rondo_device *device, void *to,
                                 const void *pattern, size_t pattern_bytes, size_t count);
rondo_status rondo__request_condition(rondo__request *request, rondo_device *device,
                                      const uint32_t *value); /* leaves `repeats` alone */
rondo_status rondo__request_native(rondo__request *request, const rondo_device *device,
                                   int (*enqueue)(void *stream, const void *data), const void *data,
                                   size_t data_bytes, uint32_t flags);
rondo_status rondo__request_host_task(rondo__request *request, int (*task)(void *data), void *data);

#endif

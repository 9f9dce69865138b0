/* A thin driver under the stream layer. It has no ordering logic: it gets only work whose
 * dependencies are complete or already with it, and no host task, callback or failure ever passes
 * through it. No ranked lock is held in any of these calls, and any thread may make them.
 *
 * A call that fails sets the last error to the reason alone. RONDO_ERR_DEVICE means that the device
 * is lost and runs nothing any more; after any other failure it is as it was. */
#ifndef RONDO_BACKEND_STREAM_DRIVER_H
#define RONDO_BACKEND_STREAM_DRIVER_H

#include "core/backend.h"

/* Streams and events are the driver's own handles. They are pooled, and never destroyed. */
typedef struct rondo__driver {
    rondo_status (*create_stream)(rondo_device *device, void **out_stream);
    rondo_status (*create_event)(rondo_device *device, bool timed, void **out_event);

    /* Each adds to the end of a stream, and does not wait. `work` is a kernel, copy or fill that is
     * not empty, and is not used after the call. An event is recorded again only after its last
     * record and every wait on that have been passed. */
    rondo_status (*enqueue)(rondo_device *device, void *stream, rondo__kind kind,
                            const rondo__work *work);
    rondo_status (*record)(rondo_device *device, void *stream, void *event);
    rondo_status (*wait)(rondo_device *device, void *stream, void *event);

    /* RONDO_OK, which makes the covered writes visible, or RONDO_NOT_READY. */
    rondo_status (*query)(rondo_device *device, void *event);

    /* Each blocks until all that was added before the call has run. */
    rondo_status (*finish_event)(rondo_device *device, void *event);
    rondo_status (*finish_stream)(rondo_device *device, void *stream);

    /* When a timed event that is complete was passed, on CLOCK_MONOTONIC. */
    uint64_t (*event_time_ns)(rondo_device *device, void *event);
} rondo__driver;

#endif

/* The interface between the stream layer and a vendor's driver. A driver has no ordering logic: it
 * is given only work whose dependencies are complete or already submitted to it, and it never sees
 * a host task, a cleanup or a failed dependency. Any thread may make these calls, and holds no
 * ranked lock in them.
 *
 * A call that fails sets the last error to the reason alone, and the caller adds the context.
 * RONDO_ERR_DEVICE means that the device is lost and runs nothing any more. Any other failure
 * leaves the device as it was. */
#ifndef RONDO_BACKEND_STREAM_DRIVER_H
#define RONDO_BACKEND_STREAM_DRIVER_H

#include "base/error.h"
#include "base/os/guard.h"
#include "core/upcalls/backend.h"

typedef struct rondo__graph_node {
    rondo__kind kind; /* as for `enqueue`, or RONDO__BARRIER if it only keeps the order */
    bool changed;     /* since the last call with these nodes */
    uint32_t pred_count;
    const uint32_t *preds; /* earlier nodes; they never change */
    rondo__work *work;
} rondo__graph_node;

/* The status by which a driver declines one launch of a graph. It never reaches the program. */
#define RONDO__RUN_NODE_BY_NODE RONDO_NOT_READY

/* Streams and events are the driver's own handles. They are pooled, and never destroyed. */
typedef struct rondo__driver {
    /* `flags` are those of a queue that ask for profiling or a priority. */
    rondo_status (*create_stream)(rondo_device *device, uint32_t flags, void **out_stream);
    rondo_status (*create_event)(rondo_device *device, bool timed, void **out_event);

    /* Each appends to a stream, and blocks only if the driver's own queue is full. `work` is a
     * non-empty kernel, copy, fill or native command, and is not used after the call. A copy may be
     * a box. If one side of a copy is ordinary host memory, `finish_stream` is the next call on
     * that stream. An event is recorded again only after the device has passed its last record and
     * every wait on that record. */
    rondo_status (*enqueue)(rondo_device *device, void *stream, rondo__kind kind,
                            const rondo__work *work);
    rondo_status (*record)(rondo_device *device, void *stream, void *event);
    rondo_status (*wait)(rondo_device *device, void *stream, void *event);

    /* If one of the next three fails with anything but RONDO_ERR_DEVICE, the work may still be
     * running, and the layer asks again later. */

    /* RONDO_OK, which makes the covered writes visible, or RONDO_NOT_READY. */
    rondo_status (*query)(rondo_device *device, void *event);

    /* Each blocks until all that was added before the call has run. */
    rondo_status (*finish_event)(rondo_device *device, void *event);
    rondo_status (*finish_stream)(rondo_device *device, void *stream);

    /* The time at which the device passed a timed event, on CLOCK_MONOTONIC. The event is
     * complete. */
    uint64_t (*event_time_ns)(rondo_device *device, void *event);

    /* Refuses a user's stream that it cannot adopt. NULL if it adopts none. */
    rondo_status (*check_stream)(rondo_device *device, const rondo__stream_descriptor *descriptor);

    /* For a driver whose streams wrap the vendor's handles. `wrap_stream` makes a stream from a
     * user's handle, and reuses `*stream` unless that is NULL. `lend_stream` returns a stream's
     * handle, on which the user may enqueue work from then on. */
    rondo_status (*wrap_stream)(rondo_device *device, void *handle, void **stream);
    void *(*lend_stream)(void *stream);

    /* For a device that `has_native_graphs`. One thread at a time uses a graph, its nodes last
     * through each launch call, its launches are ordered, and it is destroyed only once they have
     * all been passed. The layer runs the nodes one by one if creating fails, and creates again if
     * updating fails or is NULL. An update must not touch launches that were made before it; `idle`
     * says that they have all been passed. A launch may give RONDO__RUN_NODE_BY_NODE. */
    rondo_status (*create_graph)(rondo_device *device, const rondo__graph_node *nodes,
                                 uint32_t count, void **out_graph);
    rondo_status (*update_graph)(rondo_device *device, void *graph, const rondo__graph_node *nodes,
                                 uint32_t count, bool idle);
    rondo_status (*launch_graph)(rondo_device *device, void *stream, void *graph);
    void (*destroy_graph)(rondo_device *device, void *graph);

    /* Readies a new graph for launches on a stream. Call it before the graph's first update: CUDA
     * otherwise takes 300 ns more for each node, in every later launch. May be NULL. */
    void (*upload_graph)(rondo_device *device, void *stream, void *graph);
} rondo__driver;

/* How a driver enqueues a native command. */
static inline rondo_status rondo__native_call(const rondo__work *work, void *stream)
{
    const rondo__guarded call = RONDO_GUARDED_CALL(
        work->native.enqueue, stream, work->native.data_bytes ? rondo__work_rest(work) : NULL);
    if (!call.returned) {
        return RONDO_FAIL(RONDO_ERR_TASK_FAILED, "a native command threw %s",
                          rondo__exception_take());
    }
    const int result = (int)call.result;
    return result == 0 ? RONDO_OK
                       : RONDO_FAIL(RONDO_ERR_TASK_FAILED, "a native command returned %d", result);
}

#endif

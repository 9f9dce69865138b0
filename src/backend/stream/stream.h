/* The stream layer: everything that drivers with streams and native events have in common.
 *
 *     stream.c           creating and pooling streams
 *     enqueue.c          issuing a command, behind native waits for other streams
 *     batch.c            holding live kernels back, to issue many at once
 *     batch_cache.c      the native graphs that such batches go out as
 *     native_event.c     the driver's events, recorded only on demand
 *     retire.c           noticing that work is done, and device loss
 *     waiter.c           blocking in the driver, for a thread that waits
 *     poller.c           the completion thread, for when no waiter does that
 *     segment.c          parts of executables, as native graphs
 *     postponed_free.c   frees that wait until the device is idle
 *     compose.c          unusual fills and boxes, built from simpler work
 *
 * Everything that is added to a stream is a stream operation (op). An op gets its serial number
 * only after the driver has accepted it. So a native event that is recorded after reading serial n
 * covers every op up to n, and threads need no lock around their driver calls. */
#ifndef RONDO_BACKEND_STREAM_STREAM_H
#define RONDO_BACKEND_STREAM_STREAM_H

#include "backend/stream/batch.h"
#include "backend/stream/driver.h"
#include "core/event/issue.h"
#include "core/upcalls/segment.h"

#include <rondo/queue.h>

/* Out-of-order queues and the steps of launches are spread over this many streams. */
enum { RONDO__SHARED_STREAMS = 4 };

/* A stream's class is those flags of its queue that the driver needs to know. */
enum { RONDO__STREAM_CLASSES = RONDO_QUEUE_LOW_PRIORITY + RONDO_QUEUE_PROFILING + 1 };

/* A native event. It belongs to one stream for good. Guard: that stream's lock. */
typedef struct rondo__native_event {
    struct rondo__native_event *next; /* in its stream's list, or the free list */
    struct rondo__stream *stream;
    void *native;
    bool timed;
    bool outstanding;         /* it is in its stream's list */
    bool follows_all;         /* it was recorded after all that are before it in the list */
    uint32_t references;      /* callers, ops, and one while outstanding */
    uint64_t serial;          /* it covers the ops up to this one */
    _Atomic uint64_t time_ns; /* when it was passed, if that has been read; needs no lock */
} rondo__native_event;

/* Work or a wait, in a stream. */
typedef struct rondo__stream_op {
    struct rondo__stream_op *next;
    uint64_t serial;
    rondo__job *job;               /* NULL for a wait */
    rondo__native_event *held[2];  /* references or NULL: awaited, or start and end */
    struct rondo__instance *graph; /* a reference or NULL: the native graph that it launches */
    uint8_t later_commands;        /* of a batch; they are linked behind `job` */
    bool from_poller;
    rondo__slab_slot slot;
} rondo__stream_op;

/* After any flush, users may add work to a stream that is not private, or on CUDA capture it. So on
 * such a stream every command is an op and gets a native event at once, and the poller never
 * records on it. */
typedef enum rondo__stream_use {
    RONDO__PRIVATE,
    RONDO__LENT,
    RONDO__ADOPTED,
    RONDO__STREAM_USES
} rondo__stream_use;

typedef struct rondo__stream {
    _Alignas(RONDO__CACHE_LINE) void *native;
    struct rondo__stream_device *device;
    rondo__stream_use use;
    uint32_t stream_class;

    /* Guard: the device's lock */
    struct rondo__stream *next_free, *next_active;

    /* Guard: lock */
    rondo__lock lock;
    bool active; /* it is in the device's list; changing this takes the device's lock too */
    uint64_t issued, retired; /* serials */
    uint64_t urgent_serial;   /* the host may be waiting for an op up to this one */
    rondo__stream_op *first_op, *last_op;
    rondo__native_event *first_native_event, *last_native_event;
    rondo__native_event *free_native_events[2]; /* plain and timed */
    uint64_t native_event_count;                /* ever added */
    rondo_event *uncovered;                     /* references to the last op's issue events */

    rondo__batcher batcher;
} rondo__stream;

/* Kernels that follow each other in one queue. */
typedef struct rondo__batch {
    rondo_event *issues[RONDO__MAX_BATCH];
    uint32_t count;
    uint64_t serial; /* that its op will have */
    void *graph;     /* the driver's */
} rondo__batch;

/* Blocks whose memory is freed once the device is idle; see postponed_free.c. */
typedef struct rondo__postponed {
    rondo__block *newest;
    size_t weight_bytes, largest_bytes;
} rondo__postponed;

/* A driver's devices start with this. It sets `device`'s first fields, `driver`, `lock` and any
 * `batching`. */
typedef struct rondo__stream_device {
    rondo_device device;
    const rondo__driver *driver;
    const rondo__batching *batching; /* NULL unless it batches */
    rondo__once has_shared[RONDO__STREAM_CLASSES];
    rondo__stream *shared[RONDO__STREAM_CLASSES][RONDO__SHARED_STREAMS];
    _Atomic rondo__outcome lost; /* set once */
    _Atomic uint32_t wake_ups;   /* the futex that the poller sleeps on */
    _Atomic uint32_t gate;       /* a futex; see postponed_free.c */

    /* These guard no data, and are relaxed everywhere. */
    _Atomic uint32_t next_shared;
    _Atomic uint32_t batchers;      /* that streams have asked for */
    _Atomic uint32_t builds;        /* of graphs for batches, that are under way */
    _Atomic uint64_t builds_due_ns; /* when the first of those should have ended */
    _Atomic uint32_t poller_ops;    /* the outstanding ops that the poller added */

    /* Guard: lock */
    rondo__lock lock;
    bool is_expedited; /* the host has begun to wait since the poller last looked */
    rondo__stream *free_streams[RONDO__STREAM_USES][RONDO__STREAM_CLASSES];
    rondo__stream *active_streams; /* all that may have ops or native events */
    rondo__postponed postponed;
    rondo__link *first_job, *last_job; /* for the poller */
    enum { RONDO__POLLER_AWAKE, RONDO__POLLER_WAITING, RONDO__POLLER_ASLEEP } poller;
} rondo__stream_device;

static inline rondo__stream_device *rondo__stream_device_of(const rondo_device *device)
{
    return (rondo__stream_device *)device;
}

static inline uint32_t rondo__stream_class_of(uint32_t queue_flags)
{
    return queue_flags &
           (RONDO_QUEUE_PROFILING | RONDO_QUEUE_HIGH_PRIORITY | RONDO_QUEUE_LOW_PRIORITY);
}

/* The fields of rondo__backend that a driver leaves to this layer. Its `open` ends with
 * rondo__stream_open. */
#define RONDO__STREAM_BACKEND                                                                      \
    .has_own_memory = true, .dispatch = rondo__stream_dispatch, .help = rondo__stream_help,        \
    .streams = &rondo__stream_layer

extern const rondo__stream_calls rondo__stream_layer;

rondo_status rondo__stream_open(rondo_device *device);
rondo_status rondo__stream_open_queue(rondo_device *device,
                                      const rondo__stream_descriptor *descriptor,
                                      rondo__stream **out_stream, void **out_native);
void rondo__stream_close_queue(rondo_device *device, rondo__stream *stream);
rondo_status rondo__stream_health(const char *call, rondo_device *device);
rondo__issuing rondo__stream_issue(rondo_device *device, rondo_event *issue);
void rondo__stream_expedite(rondo_device *device);
void rondo__stream_dispatch(rondo_device *device, rondo__job *job);
void rondo__stream_help(rondo_device *device, const rondo_event *event);
rondo_status rondo__stream_transfer(rondo_device *device, rondo__kind kind,
                                    const rondo__work *work);
void rondo__stream_open_segment(rondo_device *device, rondo__segment *segment);
void rondo__stream_close_segment(rondo_device *device, rondo__segment *segment);
void rondo__stream_free_when_idle(rondo_device *device, rondo__block *block);
void rondo__stream_free_postponed(rondo_device *device);

/* postponed_free.c */

/* Call these before the driver calls that add a job's work, and after its op has been added. */
void rondo__stream_begin_adding(rondo__stream_device *device);
void rondo__stream_end_adding(rondo__stream_device *device);

/* Frees the postponed blocks if the device is idle, or if too many are waiting. */
void rondo__stream_free_if_due(rondo__stream_device *device);

/* compose.c, for a driver's `enqueue`. A simple fill has a pattern whose size is a power of two,
 * and is aligned to that. These take any fill or box, and enqueue copies and simple fills of up to
 * 4 bytes. */

bool rondo__fill_is_simple(const rondo__fill_work *fill, size_t max_pattern_bytes);
rondo_status rondo__compose_fill(rondo_device *device, void *stream, const rondo__work *work);
rondo_status rondo__compose_box(rondo_device *device, void *stream, const rondo__work *work);

/* segment.c */

/* Gives a reference to the native graph, if it launched one. A failure may leave work on the
 * stream. */
rondo_status rondo__segment_enqueue(rondo__stream_device *device, rondo__stream *stream,
                                    rondo__segment *segment, struct rondo__instance **out_instance);
void rondo__instance_release(rondo__stream_device *device, struct rondo__instance *instance);

/* enqueue.c */

/* Launches a batch's graph. If that fails, its commands are as they were. */
bool rondo__stream_enqueue_batch(rondo__stream *stream, const rondo__batch *batch);

/* Puts a step whose dependencies are all complete on a shared stream, or fails it. */
void rondo__stream_run_job(rondo__stream_device *device, rondo__job *job);

/* native_event.c. A function that returns a native event returns a reference to it. */

rondo_status rondo__native_event_record(rondo__stream_device *device, rondo__stream *stream,
                                        bool timed, rondo__native_event **out_native_event);

/* The earliest known native event that covers an issued command, or a new one; NULL if the
 * command's ops have retired. */
rondo_status rondo__native_event_behind(rondo__stream_device *device, const rondo__issue *issue,
                                        rondo__native_event **out_native_event);

/* Call this before adding to a stream. If anything may still come to depend on the stream's last
 * command, it records a native event now, so that the dependent will not also wait for later
 * work. */
void rondo__native_event_record_if_needed(rondo__stream_device *device, rondo__stream *stream);

/* The first accepts NULL. */
void rondo__native_event_release(rondo__native_event *native_event);
void rondo__native_event_release_locked(rondo__native_event *native_event);

/* Empties the stream's list of uncovered issue events, and points each at `native_event`, which may
 * be NULL. */
void rondo__stream_cover_issues_locked(rondo__stream *stream, rondo__native_event *native_event);

/* retire.c */

/* Passes a driver's result through, and notes the device's loss. */
rondo_status rondo__stream_check(rondo__stream_device *device, rondo_status status);

/* Blocks until all that is on a stream has run, or the device is lost. It asks again after any
 * other failure, since the caller is about to say that the work has ended. */
rondo_status rondo__stream_drain(rondo__stream_device *device, const rondo__stream *stream);

/* Retires a stream's ops up to `serial`, which the device has passed. */
void rondo__stream_retire(rondo__stream_device *device, rondo__stream *stream, uint64_t serial);

/* Records a native event behind the stream's ops. If that fails, nothing would ever show that they
 * are done, so it waits for them in the driver and retires them. */
void rondo__stream_cover(rondo__stream_device *device, rondo__stream *stream);

/* Retires every op that the stream's native events show to be done, and makes sure that a native
 * event covers the rest. True if it made progress. */
bool rondo__stream_poll(rondo__stream_device *device, rondo__stream *stream);

/* poller.c */

rondo_status rondo__poller_start(rondo__stream_device *device);

/* Has the poller poll a stream, which was not active when the caller added to it. */
void rondo__poller_activate(rondo__stream_device *device, rondo__stream *stream);

/* Asks the poller for another round. If this returns true, wake it after unlocking. */
bool rondo__poller_notify_locked(rondo__stream_device *device, bool urgent);
void rondo__poller_wake(rondo__stream_device *device);

#endif

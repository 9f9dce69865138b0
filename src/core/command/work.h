/* What a command does, as opposed to when it runs: a kind, and plain bytes that the command
 * owns. */
#ifndef RONDO_CORE_COMMAND_WORK_H
#define RONDO_CORE_COMMAND_WORK_H

#include "base/os/signals.h"

#include <rondo/command.h>
#include <rondo/graph.h>
#include <rondo/launch.h>

typedef enum rondo__kind {
    /* Commands that have work for a device */
    RONDO__KERNEL = RONDO_NODE_KERNEL,
    RONDO__COPY = RONDO_NODE_COPY,
    RONDO__FILL = RONDO_NODE_FILL,
    RONDO__NATIVE = RONDO_NODE_NATIVE,

    /* Other commands */
    RONDO__HOST_TASK = RONDO_NODE_HOST_TASK,
    RONDO__BARRIER = RONDO_NODE_BARRIER,
    RONDO__PARTIAL_BARRIER = RONDO_NODE_PARTIAL_BARRIER,
    RONDO__GRAPH_LAUNCH = RONDO_NODE_SUBGRAPH, /* of an executable */
    RONDO__MARK = RONDO_NODE_MARK,
    RONDO__WAIT_MARKER = RONDO_NODE_WAIT_MARKER,
    RONDO__EXTERNAL_MARK = RONDO_NODE_EXTERNAL_MARK,
    RONDO__EXTERNAL_WAIT = RONDO_NODE_EXTERNAL_WAIT,
    RONDO__MALLOC = RONDO_NODE_MALLOC,
    RONDO__FREE = RONDO_NODE_FREE,

    /* Only in graphs; see graph/exec/topology.h */
    RONDO__WHILE = RONDO_NODE_WHILE,
    RONDO__IF = RONDO_NODE_IF,
    RONDO__CONDITION, /* the step at which either of those reads its condition */

    /* Events with no command behind them */
    RONDO__USER,
    RONDO__JOIN,     /* completes when its dependencies have */
    RONDO__BATCH,    /* see phase.c */
    RONDO__SENTINEL, /* frees a released queue after its last command */
    RONDO__RESUME,   /* lets a launch go on past an external wait */
    RONDO__ISSUE,    /* see issue.h */

    /* Not events */
    RONDO__SUBRANGE, /* a job: some of a large command's pieces, for a thief */
    RONDO__STEP,     /* a job: one node, or one segment, of a running launch */
    RONDO__NODE,     /* the handle of a recorded command; see recording.h */
} rondo__kind;

static inline bool rondo__kind_is_device_work(rondo__kind kind)
{
    return kind <= RONDO__NATIVE;
}

static inline bool rondo__kind_is_external(rondo__kind kind)
{
    return kind == RONDO__EXTERNAL_MARK || kind == RONDO__EXTERNAL_WAIT;
}

static inline bool rondo__kind_is_conditional(rondo__kind kind)
{
    return kind == RONDO__WHILE || kind == RONDO__IF;
}

static inline bool rondo__kind_has_child_graph(rondo__kind kind)
{
    return kind == RONDO__GRAPH_LAUNCH || rondo__kind_is_conditional(kind);
}

/* The two ways in which a command can be ordered on an out-of-order queue. */

static inline bool rondo__kind_follows_earlier(rondo__kind kind)
{
    return kind == RONDO__BARRIER || kind == RONDO__MARK || kind == RONDO__EXTERNAL_MARK ||
           kind == RONDO__FREE;
}

static inline bool rondo__kind_holds_back_later(rondo__kind kind)
{
    return kind == RONDO__BARRIER || kind == RONDO__PARTIAL_BARRIER || kind == RONDO__WAIT_MARKER ||
           kind == RONDO__EXTERNAL_WAIT;
}

typedef struct rondo__kernel_work {
    size_t items[3];
    uint16_t group[3];
} rondo__kernel_work;

/* How a copy or fill reaches its memory. */
typedef struct rondo__route {
    bool host_driven; /* the queue's device cannot do it alone; see host_transfer.h */
    bool staged;      /* nor can any one device, so it goes through a buffer on the host */

    /* For each side that only a device can touch: that device's slot, plus 1. */
    uint8_t to_device, from_device;
} rondo__route;

typedef struct rondo__copy_work {
    void *to;
    const void *from;
    size_t bytes; /* of one row, if it is a box */
    bool is_box;
    bool is_prefetch; /* it only moves the pages at `to` to the device */
    rondo__route route;
} rondo__copy_work;

/* The rest of a copy that is not contiguous. Both pitches are set, even for one slice. */
typedef struct rondo__box {
    size_t rows, slices;
    rondo_pitch to, from;
} rondo__box;

typedef struct rondo__fill_work {
    void *to;
    size_t pattern_bytes;
    size_t count;
    rondo__route route;
} rondo__fill_work;

typedef struct rondo__native_work {
    int (*enqueue)(void *stream, const void *data);
    uint64_t serial; /* keeps two commands with the same bytes from sharing a capture */
    uint32_t data_bytes;
    bool capture;
} rondo__native_work;

typedef struct rondo__task_work {
    int (*task)(void *data);
    void *data;
    rondo__signals unblocked; /* by the submitter; a step has those of its launch instead */
} rondo__task_work;

/* For a conditional node, and for the step that reads its condition. */
typedef struct rondo__condition_work {
    const uint32_t *value;
    rondo__route route; /* of a copy from `value` */
    bool repeats;
} rondo__condition_work;

/* For a live launch, malloc or free, and for a hold. */
typedef struct rondo__holder_work {
    struct rondo__resource *held; /* a reference or NULL, dropped just before completion */
    rondo_event **bindings;       /* a launch's external marks and waits */
    rondo__signals unblocked;     /* by the submitter of a launch that has callbacks */
} rondo__holder_work;

/* A variable part, called the rest, follows in memory: a kernel's argument struct, a box, a fill's
 * pattern, or a native command's data. */
typedef union rondo__work {
    _Alignas(RONDO_MAX_ARGS_ALIGNMENT) rondo__kernel_work kernel;
    rondo__copy_work copy;
    rondo__fill_work fill;
    rondo__native_work native;
    rondo__task_work task;
    rondo__condition_work condition;
    rondo__holder_work holder;
} rondo__work;

/* For device work. */
static inline bool rondo__work_is_empty(rondo__kind kind, const rondo__work *work)
{
    if (kind == RONDO__KERNEL) {
        return !work->kernel.items[0] || !work->kernel.items[1] || !work->kernel.items[2];
    }
    return kind == RONDO__COPY ? work->copy.bytes == 0
                               : kind == RONDO__FILL && work->fill.count == 0;
}

static inline bool rondo__work_is_host_driven(rondo__kind kind, const rondo__work *work)
{
    return kind == RONDO__COPY ? work->copy.route.host_driven
                               : kind == RONDO__FILL && work->fill.route.host_driven;
}

/* Whether it runs on the threads of task_threads.h. */
static inline bool rondo__work_is_task(rondo__kind kind, const rondo__work *work)
{
    return kind == RONDO__HOST_TASK || rondo__work_is_host_driven(kind, work) ||
           (kind == RONDO__CONDITION && work->condition.route.from_device);
}

/* Whether it needs the host at each launch, and so cannot be part of a native graph. */
static inline bool rondo__work_resists_capture(rondo__kind kind, const rondo__work *work)
{
    return kind == RONDO__NATIVE      ? !work->native.capture
           : kind == RONDO__CONDITION ? work->condition.route.host_driven
                                      : rondo__work_is_host_driven(kind, work);
}

static inline const void *rondo__work_rest(const rondo__work *work)
{
    return work + 1;
}

/* For device work, and for a condition. */
static inline size_t rondo__work_rest_bytes(rondo__kind kind, const rondo__work *work)
{
    if (kind == RONDO__KERNEL) {
        return ((const rondo_args *)rondo__work_rest(work))->kernel->args_bytes;
    }
    if (kind == RONDO__COPY) {
        return work->copy.is_box ? sizeof(rondo__box) : 0;
    }
    return kind == RONDO__FILL     ? work->fill.pattern_bytes
           : kind == RONDO__NATIVE ? work->native.data_bytes
                                   : 0;
}

/* For a condition that the host can read. relaxed: the step's predecessors are ordered before it.
 * The load is atomic so that another thread may end a loop. */
static inline bool rondo__condition_holds(const uint32_t *value)
{
    return __atomic_load_n(value, __ATOMIC_RELAXED) != 0;
}

/* A kernel's work-groups in one dimension. The last may be short. */
static inline size_t rondo__work_groups(const rondo__work *work, int dimension)
{
    return (work->kernel.items[dimension] - 1) / work->kernel.group[dimension] + 1;
}

/* Any copy as a box. */
static inline rondo__box rondo__work_box(const rondo__work *work)
{
    const rondo_pitch tight = {work->copy.bytes, work->copy.bytes};
    return work->copy.is_box ? *(const rondo__box *)rondo__work_rest(work)
                             : (rondo__box){1, 1, tight, tight};
}

/* Where a row of a box starts, counting through all its slices. */
static inline size_t rondo__box_offset(const rondo__box *box, rondo_pitch pitch, size_t row)
{
    return row / box->rows * pitch.slice_bytes + row % box->rows * pitch.row_bytes;
}

#endif

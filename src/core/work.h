/* What a command does, apart from when: a kind, and plain bytes that the command owns. */
#ifndef RONDO_CORE_WORK_H
#define RONDO_CORE_WORK_H

#include <rondo/graph.h>
#include <rondo/launch.h>

typedef enum rondo__kind {
    /* Commands that have work for a device */
    RONDO__KERNEL = RONDO_NODE_KERNEL,
    RONDO__COPY = RONDO_NODE_COPY,
    RONDO__FILL = RONDO_NODE_FILL,

    /* Other commands */
    RONDO__HOST_TASK = RONDO_NODE_HOST_TASK,
    RONDO__BARRIER = RONDO_NODE_BARRIER,
    RONDO__PARTIAL_BARRIER = RONDO_NODE_PARTIAL_BARRIER,
    RONDO__LAUNCH = RONDO_NODE_SUBGRAPH, /* of an executable */
    RONDO__MARK = RONDO_NODE_MARK,
    RONDO__WAIT_MARKER = RONDO_NODE_WAIT_MARKER,
    RONDO__EXTERNAL_MARK = RONDO_NODE_EXTERNAL_MARK,
    RONDO__EXTERNAL_WAIT = RONDO_NODE_EXTERNAL_WAIT,
    RONDO__MALLOC = RONDO_NODE_MALLOC,
    RONDO__FREE = RONDO_NODE_FREE,

    /* Events with no command behind them */
    RONDO__USER,
    RONDO__JOIN,     /* completes when its dependencies have */
    RONDO__BATCH,    /* see epoch.c */
    RONDO__FAREWELL, /* frees a released queue after its last command */
    RONDO__RESUME,   /* lets a launch go on past an external wait */
    RONDO__ISSUE,    /* see issue.h */

    /* Not events */
    RONDO__SHARE, /* a job: some of a large command's pieces, for another worker */
    RONDO__STEP,  /* a job: one node of a running launch */
    RONDO__NODE,  /* the handle of a recorded command; see recording.h */
} rondo__kind;

static inline bool rondo__kind_is_device_work(rondo__kind kind)
{
    return kind <= RONDO__FILL;
}

static inline bool rondo__kind_is_external(rondo__kind kind)
{
    return kind == RONDO__EXTERNAL_MARK || kind == RONDO__EXTERNAL_WAIT;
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

/* Sets a work-group size of at most `room` items, filling x first. */
static inline void rondo__kernel_work_set_group(rondo__kernel_work *work, size_t room)
{
    for (int d = 0; d < 3; d++) {
        if (work->items[d] <= 1) {
            work->group[d] = 1;
        } else {
            work->group[d] = (uint16_t)(work->items[d] < room ? work->items[d] : room);
            room /= work->group[d];
        }
    }
}

typedef struct rondo__copy_work {
    void *to;
    const void *from;
    size_t bytes;
} rondo__copy_work;

typedef struct rondo__fill_work {
    void *to;
    size_t pattern_bytes;
    size_t count;
} rondo__fill_work;

typedef struct rondo__task_work {
    int (*task)(void *data);
    void *data;
} rondo__task_work;

/* For a live launch or free. */
typedef struct rondo__holder_work {
    struct rondo__resource *held; /* a reference or NULL, dropped just before completion */
    rondo_event **bindings;       /* a launch's external marks and waits */
} rondo__holder_work;

/* The rest follows in memory: a kernel's argument struct, or a fill's pattern. */
typedef union rondo__work {
    _Alignas(RONDO_MAX_ARGS_ALIGNMENT) rondo__kernel_work kernel;
    rondo__copy_work copy;
    rondo__fill_work fill;
    rondo__task_work task;
    rondo__holder_work holder;
} rondo__work;

/* For a kernel, copy or fill. */
static inline bool rondo__work_is_empty(rondo__kind kind, const rondo__work *work)
{
    if (kind == RONDO__KERNEL) {
        return !work->kernel.items[0] || !work->kernel.items[1] || !work->kernel.items[2];
    }
    return (kind == RONDO__COPY ? work->copy.bytes : work->fill.count) == 0;
}

static inline const void *rondo__work_rest(const rondo__work *work)
{
    return work + 1;
}

#endif

/* What a command does, apart from when: a kind, and plain bytes that the command owns. */
#ifndef RONDO_CORE_WORK_H
#define RONDO_CORE_WORK_H

#include <rondo/launch.h>

typedef enum rondo__kind {
    /* Work for a device */
    RONDO__KERNEL,
    RONDO__COPY,
    RONDO__FILL,

    /* Commands that the core carries out */
    RONDO__HOST_TASK,
    RONDO__BARRIER,
    RONDO__PARTIAL_BARRIER,

    /* Events with no command behind them */
    RONDO__USER,
    RONDO__JOIN,     /* completes when its dependencies have */
    RONDO__BATCH,    /* see epoch.c */
    RONDO__FAREWELL, /* frees a released queue after its last command */

    /* Jobs that are not events */
    RONDO__SHARE, /* some of a large command's pieces, for another worker */
} rondo__kind;

static inline bool rondo__kind_is_device_work(rondo__kind kind)
{
    return kind <= RONDO__FILL;
}

/* The kernel's argument struct follows. */
typedef struct rondo__kernel_work {
    _Alignas(RONDO_MAX_ARGS_ALIGNMENT) size_t items[3];
    uint16_t group[3];
} rondo__kernel_work;

static inline const rondo_args *rondo__kernel_work_args(const rondo__kernel_work *work)
{
    return (const rondo_args *)(const void *)(work + 1);
}

typedef struct rondo__copy_work {
    void *to;
    const void *from;
    size_t bytes;
} rondo__copy_work;

/* The pattern follows. */
typedef struct rondo__fill_work {
    void *to;
    size_t pattern_bytes;
    size_t count;
} rondo__fill_work;

typedef struct rondo__task_work {
    int (*task)(void *data);
    void *data;
} rondo__task_work;

#endif

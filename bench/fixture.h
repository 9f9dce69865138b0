/* What Rondo's workloads stand on: the chosen device, and calls that succeed or end the process. */
#ifndef BENCH_FIXTURE_H
#define BENCH_FIXTURE_H

#include "harness.h"

#include <rondo/rondo.h>

static inline void must(rondo_status status)
{
    if (status != RONDO_OK) {
        bench_exit(BENCH_EXIT_FAILED, "%s", rondo_last_error());
    }
}

void select_device(const char *selector);
bool device_is_host(void);
int cuda_ordinal(void); /* -1 on another back end */

rondo_queue *new_queue(uint32_t flags);
void *new_memory(rondo_memory_kind kind, size_t bytes);
void free_memory(void *memory);

/* Copies, after all that the queue holds, and waits. Kernels use device memory, as they would in
 * an application, so this is how a result is read. */
void copy_now(rondo_queue *queue, void *to, const void *from, size_t bytes);

/* An in-order queue, and the counter that its kernels add 1 to. */
typedef struct counted_queue {
    rondo_queue *queue;
    uint64_t *count;
} counted_queue;

counted_queue counted_queue_open(void);
void counted_queue_launch(const counted_queue *counted, rondo_event **out_event);

/* Waits, and checks that `expected` kernels ran. */
void counted_queue_close(const counted_queue *counted, uint64_t expected);

#endif

#include "fixture.h"

#include "kernels.h"
#include "problems.h"

static rondo_device *device;

void select_device(const char *selector)
{
    if (rondo_device_select(selector, &device) != RONDO_OK) {
        bench_exit(BENCH_EXIT_USAGE, "%s", rondo_last_error());
    }
}

rondo_queue *new_queue(uint32_t flags)
{
    rondo_queue *queue = NULL;
    must(rondo_queue_create(device, flags, &queue));
    return queue;
}

void *new_memory(rondo_memory_kind kind, size_t bytes)
{
    void *memory = NULL;
    must(rondo_malloc(device, kind, bytes, &memory));
    return memory;
}

void free_memory(void *memory)
{
    must(rondo_free(device, memory));
}

counted_queue counted_queue_open(void)
{
    counted_queue counted = {new_queue(RONDO_QUEUE_IN_ORDER),
                             new_memory(RONDO_MEMORY_HOST, sizeof(uint64_t))};
    *counted.count = 0;
    return counted;
}

void counted_queue_launch(const counted_queue *counted, rondo_event **out_event)
{
    must(rondo_launch(counted->queue, &add_one, RONDO_RANGE(1), RONDO_ARGS(add_one, counted->count),
                      NULL, out_event));
}

void counted_queue_close(const counted_queue *counted, uint64_t expected)
{
    must(rondo_queue_wait(counted->queue));
    check_count(*counted->count, expected);
    free_memory(counted->count);
    rondo_queue_release(counted->queue);
}

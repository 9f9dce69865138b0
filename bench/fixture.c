#include "fixture.h"

#include "kernels.h"
#include "problems.h"

#include <stdlib.h>
#include <string.h>

static rondo_device *device;

void select_device(const char *selector)
{
    if (rondo_device_select(selector, &device) != RONDO_OK) {
        bench_exit(BENCH_EXIT_USAGE, "%s", rondo_last_error());
    }
}

bool device_is_host(void)
{
    return strcmp(rondo_device_id(device), "host:0") == 0;
}

int cuda_ordinal(void)
{
    static const char prefix[] = "cuda:";
    const char *id = rondo_device_id(device);
    return strncmp(id, prefix, strlen(prefix)) == 0 ? (int)strtol(id + strlen(prefix), NULL, 10)
                                                    : -1;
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

void copy_now(rondo_queue *queue, void *to, const void *from, size_t bytes)
{
    must(rondo_queue_wait(queue));
    must(rondo_copy(queue, to, from, bytes, NULL, NULL));
    must(rondo_queue_wait(queue));
}

counted_queue counted_queue_open(void)
{
    const counted_queue counted = {new_queue(RONDO_QUEUE_IN_ORDER),
                                   new_memory(RONDO_MEMORY_DEVICE, sizeof(uint64_t))};
    must(rondo_fill(counted.queue, counted.count, "", 1, sizeof(uint64_t), NULL, NULL));
    must(rondo_queue_wait(counted.queue));
    return counted;
}

void counted_queue_launch(const counted_queue *counted, rondo_event **out_event)
{
    must(rondo_launch(counted->queue, &add_one, RONDO_RANGE(1), RONDO_ARGS(add_one, counted->count),
                      NULL, out_event));
}

void counted_queue_close(const counted_queue *counted, uint64_t expected)
{
    uint64_t count;
    copy_now(counted->queue, &count, counted->count, sizeof count);
    check_count(count, expected);
    free_memory(counted->count);
    rondo_queue_release(counted->queue);
}

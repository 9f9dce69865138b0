#include "app.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ARRAYS = 32 };

static void *arrays[MOST_ARRAYS];
static size_t array_count;

void quit(int status, const char *format, ...)
{
    char reason[2000];
    va_list values;
    va_start(values, format);
    vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, reason);
    exit(status);
}

void must(rondo_status status)
{
    if (status != RONDO_OK) {
        fail("%s", rondo_last_error());
    }
}

rondo_device *choose_device(void)
{
    rondo_device *device = NULL;
    const rondo_status status = rondo_device_select(NULL, &device);
    if (status == RONDO_ERR_INVALID || status == RONDO_ERR_NO_DEVICE) {
        refuse("%s", rondo_last_error());
    }
    must(status);
    return device;
}

void *new_array(size_t count, size_t bytes)
{
    void *array = calloc(count, bytes);
    if (!array) {
        fail("there is no room for %zu elements of %zu bytes; choose a smaller size", count, bytes);
    }
    return array;
}

static void *allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes)
{
    if (array_count == MOST_ARRAYS) {
        fail("there are more than %d arrays; raise MOST_ARRAYS", MOST_ARRAYS);
    }
    must(rondo_malloc(device, kind, bytes, &arrays[array_count]));
    return arrays[array_count++];
}

void *device_array(rondo_device *device, size_t count, size_t bytes)
{
    return allocate(device, RONDO_MEMORY_DEVICE, count * bytes);
}

void *pinned_array(rondo_device *device, size_t count, size_t bytes)
{
    return allocate(device, RONDO_MEMORY_HOST, count * bytes);
}

void free_arrays(rondo_device *device)
{
    while (array_count > 0) {
        must(rondo_free(device, arrays[--array_count]));
    }
}

rondo_queue *new_queue(rondo_device *device, const char *label, uint32_t flags)
{
    rondo_queue *queue = NULL;
    must(rondo_queue_create(device, flags, &queue));
    must(rondo_queue_set_label(queue, label));
    return queue;
}

float next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1; /* Knuth's multiplier */
    return (float)(*state >> 40) * 0x1p-23f - 1;
}

/* What the applications share, none of which is about their subjects. */
#ifndef EXAMPLES_SUPPORT_APP_H
#define EXAMPLES_SUPPORT_APP_H

#include <rondo/rondo.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Says why, and ends the process. Refusing is for wrong use. */
__attribute__((format(printf, 2, 3))) _Noreturn void quit(int status, const char *format, ...);
#define fail(...) quit(1, __VA_ARGS__)
#define refuse(...) quit(2, __VA_ARGS__)

/* Fails with Rondo's message, unless the status is RONDO_OK. */
void must(rondo_status status);

/* The device that RONDO_DEVICE names, or else the best. Refuses a name that fits none. */
rondo_device *choose_device(void);

/* Ordinary memory, zeroed. */
void *new_array(size_t count, size_t bytes);

/* Rondo's memory, which lasts until free_arrays. */
void *device_array(rondo_device *device, size_t count, size_t bytes);
void *pinned_array(rondo_device *device, size_t count, size_t bytes);
void free_arrays(rondo_device *device);

rondo_queue *new_queue(rondo_device *device, const char *label, uint32_t flags);

/* Uniform in [-1, 1), and the same on every machine. */
float next_random(uint64_t *state);

#endif

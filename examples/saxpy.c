/* y = a * x + y on the best device: copy in, compute and copy back, all on one in-order queue. */
#include "kernels.h"

#include <rondo/rondo.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000003 };

static void must(rondo_status status)
{
    if (status != RONDO_OK) {
        fprintf(stderr, "%s\n", rondo_last_error());
        exit(EXIT_FAILURE);
    }
}

static void compute(rondo_device *device, float a, const float *x, float *y)
{
    const size_t bytes = COUNT * sizeof(float);
    rondo_queue *queue = NULL;
    void *device_x = NULL;
    void *device_y = NULL;
    must(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue));
    must(rondo_malloc(device, RONDO_MEMORY_DEVICE, bytes, &device_x));
    must(rondo_malloc(device, RONDO_MEMORY_DEVICE, bytes, &device_y));

    must(rondo_copy(queue, device_x, x, bytes, NULL, NULL));
    must(rondo_copy(queue, device_y, y, bytes, NULL, NULL));
    must(rondo_launch(queue, &saxpy, RONDO_RANGE(COUNT), RONDO_ARGS(saxpy, a, device_x, device_y),
                      NULL, NULL));
    must(rondo_copy(queue, y, device_y, bytes, NULL, NULL));
    must(rondo_queue_wait(queue));

    must(rondo_free(device, device_x));
    must(rondo_free(device, device_y));
    rondo_queue_release(queue);
}

int main(void)
{
    static float x[COUNT];
    static float y[COUNT];
    static float expected[COUNT];
    const float a = 2;
    for (size_t i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = (float)(i % 100);
        expected[i] = a * x[i] + y[i];
    }

    rondo_device *device = NULL;
    must(rondo_device_select(NULL, &device));
    compute(device, a, x, y);

    for (size_t i = 0; i < COUNT; i++) {
        if (y[i] != expected[i]) {
            fprintf(stderr, "y[%zu] is %g, but a plain loop gives %g\n", i, y[i], expected[i]);
            return EXIT_FAILURE;
        }
    }
    printf("saxpy of %d floats on %s equals a plain loop's\n", COUNT, rondo_device_id(device));
    return EXIT_SUCCESS;
}

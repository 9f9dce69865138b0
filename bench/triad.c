/* Memory bandwidth through a kernel, in GB/s. */
#include "fixture.h"
#include "kernels.h"
#include "problems.h"
#include "workloads.h"

#include <stdlib.h>

double triad(void)
{
    rondo_queue *queue = new_queue(RONDO_QUEUE_IN_ORDER);
    float *a = new_memory(RONDO_MEMORY_DEVICE, TRIAD_FLOATS * sizeof(float));
    float *b = new_memory(RONDO_MEMORY_DEVICE, TRIAD_FLOATS * sizeof(float));
    float *c = new_memory(RONDO_MEMORY_DEVICE, TRIAD_FLOATS * sizeof(float));
    const rondo_range range = RONDO_RANGE(TRIAD_FLOATS);
    must(rondo_launch(queue, &fill_inputs, range, RONDO_ARGS(fill_inputs, b, c), NULL, NULL));
    must(rondo_launch(queue, &scale_add, range, RONDO_ARGS(scale_add, a, b, c), NULL, NULL));
    must(rondo_queue_wait(queue));

    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < TRIAD_PASSES; pass++) {
        must(rondo_launch(queue, &scale_add, range, RONDO_ARGS(scale_add, a, b, c), NULL, NULL));
    }
    must(rondo_queue_wait(queue));
    const double elapsed_ns = bench_now_ns() - start_ns;

    float *result = triad_array();
    copy_now(queue, result, a, TRIAD_FLOATS * sizeof(float));
    triad_check(result);
    free(result);
    free_memory(a);
    free_memory(b);
    free_memory(c);
    rondo_queue_release(queue);
    return triad_gb_per_second(elapsed_ns);
}

/* A kernel with a group reduction, in nanoseconds for each element. */
#include "fixture.h"
#include "rms_norm_kernel.h"
#include "rows.h"
#include "workloads.h"

static double time_passes(rondo_queue *queue, const float *x, float *y, int passes)
{
    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < passes; pass++) {
        must(rondo_launch(queue, &normalise_rows, RONDO_RANGE(ROWS * NORM_GROUP),
                          RONDO_ARGS(normalise_rows, ROW_FLOATS, ROWS_EPSILON, x, x, y), NULL,
                          NULL));
    }
    must(rondo_queue_wait(queue));
    return bench_now_ns() - start_ns;
}

double rms_norm(void)
{
    const size_t bytes = ROWS_FLOATS * sizeof(float);
    rondo_queue *queue = new_queue(RONDO_QUEUE_IN_ORDER);
    float *input = rows_input();
    float *result = rows_input();
    float *x = new_memory(RONDO_MEMORY_DEVICE, bytes);
    float *y = new_memory(RONDO_MEMORY_DEVICE, bytes);
    copy_now(queue, x, input, bytes);
    time_passes(queue, x, y, 1);
    const double elapsed_ns = time_passes(queue, x, y, ROWS_PASSES);

    copy_now(queue, result, y, bytes);
    rows_check(input, result);
    free(input);
    free(result);
    free_memory(x);
    free_memory(y);
    rondo_queue_release(queue);
    return elapsed_ns / ROWS_PASSES / ROWS_FLOATS;
}

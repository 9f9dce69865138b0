/* Heat spreading over a plate, with a command graph. Two queues each compute half of the rows. One
 * time step is recorded once each way, and one executable replays it, swapping buffers by update.
 */
#include "stencil_kernel.h"

#include <rondo/rondo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = (HEIGHT - 2) / 2 }; /* the plate's rim keeps its heat */

static void must(rondo_status status)
{
    if (status != RONDO_OK) {
        fprintf(stderr, "%s\n", rondo_last_error());
        exit(EXIT_FAILURE);
    }
}

/* RONDO_CHECK=hazards cannot know that the two bands are apart, unless it is told their regions. */
static void launch_band(rondo_queue *queue, const int *from, int *to, int first_row,
                        rondo_event *after, rondo_event **out_event)
{
    const size_t row_bytes = WIDTH * sizeof(int);
    const rondo_region regions[] = {
        RONDO_READS(from + (size_t)(first_row - 1) * WIDTH, (BAND_ROWS + 2) * row_bytes),
        RONDO_WRITES(to + (size_t)first_row * WIDTH, BAND_ROWS * row_bytes)};
    must(rondo_launch(
        queue, &spread, RONDO_RANGE(WIDTH - 2, BAND_ROWS), RONDO_ARGS(spread, from, to, first_row),
        RONDO_OPTIONS(.after = &after, .after_count = 1, .regions = regions, .region_count = 2),
        out_event));
}

/* One time step, which forks to `side` and joins again. It would work as well without a graph. */
static void submit_step(rondo_queue *queue, rondo_queue *side, const int *from, int *to)
{
    rondo_event *start = NULL;
    rondo_event *lower_half = NULL;

    must(rondo_barrier(queue, NULL, &start));
    launch_band(queue, from, to, 1, NULL, NULL);
    launch_band(side, from, to, 1 + BAND_ROWS, start, &lower_half);
    must(rondo_barrier(queue, RONDO_AFTER(lower_half), NULL));

    rondo_event_release(start);
    rondo_event_release(lower_half);
}

/* Nothing runs here. `side` joins the recording by depending on one of its events. */
static rondo_graph *record_step(rondo_queue *queue, rondo_queue *side, const int *from, int *to)
{
    rondo_graph *graph = NULL;
    must(rondo_graph_create(rondo_queue_device(queue), &graph));
    must(rondo_graph_begin_recording(graph, queue));
    submit_step(queue, side, from, to);
    must(rondo_graph_end_recording(graph));
    return graph;
}

static void simulate(rondo_device *device, int *plate)
{
    const size_t bytes = CELLS * sizeof(int);
    rondo_queue *queue = NULL;
    rondo_queue *side = NULL;
    void *buffers[2] = {NULL, NULL};
    must(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue));
    must(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &side));
    for (int i = 0; i < 2; i++) {
        must(rondo_malloc(device, RONDO_MEMORY_DEVICE, bytes, &buffers[i]));
        must(rondo_copy(queue, buffers[i], plate, bytes, NULL, NULL));
    }

    /* The two graphs have one shape, so either can update an executable made from the other. */
    rondo_graph *forth = record_step(queue, side, buffers[0], buffers[1]);
    rondo_graph *back = record_step(queue, side, buffers[1], buffers[0]);
    rondo_exec *exec = NULL;
    must(rondo_graph_finalize(forth, 0, &exec));

    /* The loop never waits: a launch keeps the values that it was submitted with. */
    for (int step = 0; step < STEPS; step++) {
        must(rondo_exec_launch(queue, exec, NULL, NULL));
        must(rondo_exec_update(exec, step % 2 == 0 ? back : forth));
    }
    must(rondo_copy(queue, plate, buffers[STEPS % 2], bytes, NULL, NULL));
    must(rondo_queue_wait(queue));

    rondo_exec_release(exec);
    rondo_graph_release(forth);
    rondo_graph_release(back);
    must(rondo_free(device, buffers[0]));
    must(rondo_free(device, buffers[1]));
    rondo_queue_release(queue);
    rondo_queue_release(side);
}

static void simulate_plainly(int *plate)
{
    static int old[CELLS];
    for (int step = 0; step < STEPS; step++) {
        memcpy(old, plate, sizeof old);
        for (int y = 1; y < HEIGHT - 1; y++) {
            for (int i = y * WIDTH + 1; i < (y + 1) * WIDTH - 1; i++) {
                plate[i] = (old[i - 1] + old[i + 1] + old[i - WIDTH] + old[i + WIDTH]) / 4;
            }
        }
    }
}

int main(void)
{
    static int plate[CELLS];
    static int expected[CELLS];
    for (int i = 0; i < CELLS; i++) {
        plate[i] = expected[i] = i % 1009 * 1000;
    }

    rondo_device *device = NULL;
    must(rondo_device_select(NULL, &device));
    simulate(device, plate);
    simulate_plainly(expected);

    for (int i = 0; i < CELLS; i++) {
        if (plate[i] != expected[i]) {
            fprintf(stderr, "cell %d is %d, but a plain loop gives %d\n", i, plate[i], expected[i]);
            return EXIT_FAILURE;
        }
    }
    printf("%d steps on a %d x %d plate on %s equal a plain loop's\n", STEPS, WIDTH, HEIGHT,
           rondo_device_id(device));
    return EXIT_SUCCESS;
}

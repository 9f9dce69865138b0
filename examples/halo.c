/* A halo exchange, and the commonest bug in one. A plate is cut in two, each half with its own
 * queue and a ghost row at each end. After each step a half sends its edge row into the other's
 * ghost row.
 *
 * With --forget-wait, the lower half does not wait for that row. Either of these finds that,
 * however the timing falls:
 *
 *     RONDO_CHECK=hazards ./halo --forget-wait
 *     rondo cc halo.c -o halo && rondo explore -- ./halo --forget-wait */
#include "halo_kernel.h"

#include <rondo/rondo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 4, ROWS = 32, HALF_CELLS = (ROWS + 2) * WIDTH, CELLS = (2 * ROWS + 2) * WIDTH };
#define ROW_BYTES (WIDTH * sizeof(int))

typedef struct half {
    rondo_queue *queue;
    int *cells[2];     /* for even and odd steps */
    rondo_event *sent; /* its latest edge row has reached the other half */
} half;

static bool forget_wait;

static void must(rondo_status status)
{
    if (status != RONDO_OK) {
        fprintf(stderr, "%s\n", rondo_last_error());
        exit(EXIT_FAILURE);
    }
}

static int *row(int *cells, size_t number)
{
    return cells + number * WIDTH;
}

static void compute(const half *own, int step, rondo_event *received)
{
    int *from = own->cells[step % 2];
    int *to = own->cells[1 - step % 2];
    must(rondo_launch(own->queue, &smooth, RONDO_RANGE(ROWS * WIDTH), RONDO_ARGS(smooth, from, to),
                      RONDO_OPTIONS(.after = &received, .after_count = 1,
                                    RONDO_REGIONS(RONDO_READS(from, (ROWS + 2) * ROW_BYTES),
                                                  RONDO_WRITES(row(to, 1), ROWS * ROW_BYTES))),
                      NULL));
}

static void send_row(half *own, int *ghost, const int *edge, const char *label)
{
    rondo_event_release(own->sent);
    must(rondo_copy(own->queue, ghost, edge, ROW_BYTES, RONDO_OPTIONS(.label = label), &own->sent));
}

static void simulate(half *upper, half *lower)
{
    for (int step = 0; step < STEPS; step++) {
        compute(upper, step, lower->sent);
        compute(lower, step, forget_wait ? NULL : upper->sent);

        int *above = upper->cells[1 - step % 2];
        int *below = lower->cells[1 - step % 2];
        send_row(upper, row(below, 0), row(above, ROWS), "halo down");
        send_row(lower, row(above, ROWS + 1), row(below, 1), "halo up");
    }
}

static half open_half(rondo_device *device, const char *label, const int *cells)
{
    half own = {0};
    must(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &own.queue));
    must(rondo_queue_set_label(own.queue, label));
    for (int i = 0; i < 2; i++) {
        void *memory = NULL;
        must(rondo_malloc(device, RONDO_MEMORY_DEVICE, HALF_CELLS * sizeof(int), &memory));
        must(rondo_copy(own.queue, memory, cells, HALF_CELLS * sizeof(int), NULL, NULL));
        own.cells[i] = memory;
    }
    must(rondo_queue_wait(own.queue));
    return own;
}

static void close_half(const half *own, int *out_rows)
{
    must(rondo_copy(own->queue, out_rows, row(own->cells[STEPS % 2], 1), ROWS * ROW_BYTES, NULL,
                    NULL));
    must(rondo_queue_wait(own->queue));
    must(rondo_free(rondo_queue_device(own->queue), own->cells[0]));
    must(rondo_free(rondo_queue_device(own->queue), own->cells[1]));
    rondo_event_release(own->sent);
    rondo_queue_release(own->queue);
}

static void simulate_plainly(int *plate)
{
    static int old[CELLS];
    for (int step = 0; step < STEPS; step++) {
        memcpy(old, plate, sizeof old);
        for (int i = WIDTH; i < CELLS - WIDTH; i++) {
            plate[i] = (old[i - WIDTH] + old[i] + old[i + WIDTH]) / 3;
        }
    }
}

int main(int argc, char **argv)
{
    forget_wait = argc == 2 && strcmp(argv[1], "--forget-wait") == 0;
    if (argc > 1 && !forget_wait) {
        fputs("usage: halo [--forget-wait]\n", stderr);
        return 2;
    }
    static int plate[CELLS];
    static int expected[CELLS];
    for (int i = 0; i < CELLS; i++) {
        plate[i] = expected[i] = i % 1009 * 1000;
    }
    simulate_plainly(expected);

    rondo_device *device = NULL;
    must(rondo_device_select(NULL, &device));
    half upper = open_half(device, "upper", plate);
    half lower = open_half(device, "lower", row(plate, ROWS));
    simulate(&upper, &lower);
    must(rondo_queue_wait(upper.queue));
    must(rondo_queue_wait(lower.queue));
    close_half(&upper, row(plate, 1));
    close_half(&lower, row(plate, ROWS + 1));

    const bool right = memcmp(plate, expected, sizeof plate) == 0;
    printf("%d steps on %s %s a plain loop's\n", STEPS, rondo_device_id(device),
           right ? "equal" : "differ from");
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}

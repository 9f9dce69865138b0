/* Kernels that come in bursts are held back and sent in batches. Each must still run once, in its
 * turn and with its own arguments, whoever ends the hold: the submitter, a waiter, or the batcher
 * when the program only polls. */
#include "stress.h"

static rondo_queue *queue;
static int *cells;

static void take_turns(void)
{
    int turn = 0;
    for (int burst = 0; burst < stress_size(200, 3); burst++) {
        for (int left = 5 + stress_pick(stress_size(150, 8)); left > 0; left--) {
            rondo_event *event = NULL;
            OK(stress_turn(queue, &cells[0], turn++, NULL, stress_pick(8) ? NULL : &event));
            rondo_event_release(event);
        }
        if (stress_pick(2)) {
            EVENTUALLY(rondo_queue_is_empty(queue));
        } else {
            OK(stress_wait_queue(queue));
        }
        EQUAL(cells[0], turn);
    }
}

static void cut_in(void)
{
    const int count = stress_size(2000, 2);
    for (int i = 0; i < count; i++) {
        stress_maybe_sleep();
        OK(stress_bump(queue, &cells[1], NULL, NULL));
    }
    OK(stress_wait_queue(queue));
    EQUAL(cells[1], count);
}

SCENARIO(batched_bursts, STRESS_ONCE, "bursts of kernels on one queue, from two threads")
{
    queue = stress_queue();
    cells = stress_cells(2);
    STRESS_RACE(take_turns, cut_in);
    rondo_queue_release(queue);
    stress_free(cells);
}

/* A native event cannot stand inside a batch. So a kernel whose event the program holds must end
 * its batch, or else its waiters and dependents would wait for the rest, which here never ends
 * before they do. */
#include "stress.h"

#include <string.h>

static void bump_often(rondo_queue *queue, int *cell, int count)
{
    for (int i = 0; i < count; i++) {
        OK(stress_bump(queue, cell, NULL, NULL));
    }
}

SCENARIO(batch_ends_at_event, STRESS_ONCE, "an event does not wait for the rest of its batch")
{
    if (strncmp(rondo_device_id(stress_device), "cuda", strlen("cuda")) != 0) {
        OK(rondo_device_select("virtual:0", &stress_device)); /* only those two batch */
    }
    rondo_queue *queue = stress_queue();
    rondo_queue *other = stress_queue();
    int *cells = stress_cells(4);
    int *flag = &cells[3];
    OK(stress_relay(other, &cells[0], &cells[2], NULL, NULL)); /* loading it waits for the GPU */
    OK(stress_wait_queue(other));

    const int before = stress_size(12, 3) + stress_pick(4);
    for (int round = 1; round <= stress_size(200, 4); round++) {
        const int bumps = round * (before + 1);
        rondo_event *early;
        bump_often(queue, &cells[0], before);
        OK(stress_bump(queue, &cells[0], NULL, &early));
        OK(rondo_launch(queue, &await_flag, RONDO_RANGE(1), RONDO_ARGS(await_flag, flag), NULL,
                        NULL));
        bump_often(queue, &cells[1], stress_size(5, 1));

        if (stress_pick(2)) {
            OK(stress_relay(other, &cells[0], &cells[2], RONDO_AFTER(early), NULL));
            OK(stress_wait_queue(other));
            EQUAL(cells[2], bumps + 1);
        }
        OK(stress_finish_event(early));
        EQUAL(cells[0], bumps);
        __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
        OK(stress_wait_queue(queue));
        *flag = 0;
    }
    rondo_queue_release(queue);
    rondo_queue_release(other);
    stress_free(cells);
}

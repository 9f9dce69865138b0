/* A kernel that follows another queue's command needs a native wait before it, which cannot stand
 * inside a batch. */
#include "stress.h"

SCENARIO(batch_across_queues, STRESS_ONCE, "a kernel among many follows another queue")
{
    rondo_queue *producer = stress_queue();
    rondo_queue *consumer = stress_queue();
    int *cells = stress_cells(3);
    const int around = stress_size(10, 1);
    for (int round = 1; round <= stress_size(300, 3); round++) {
        rondo_event *start = stress_user_event();
        rondo_event *produced;
        OK(stress_bump(producer, &cells[0], NULL, &produced));
        for (int i = 0; i < around; i++) {
            OK(stress_bump(consumer, &cells[2], RONDO_AFTER(i ? NULL : start), NULL));
        }
        OK(stress_relay(consumer, &cells[0], &cells[1], RONDO_AFTER(produced), NULL));
        for (int i = 0; i < around; i++) {
            OK(stress_bump(consumer, &cells[2], NULL, NULL));
        }
        OK(rondo_user_event_complete(start));
        OK(stress_wait_queue(consumer));
        EQUAL(cells[1], round + 1);
        EQUAL(cells[2], 2LL * around * round);
        STRESS_RELEASE(start, produced);
    }
    rondo_queue_release(producer);
    rondo_queue_release(consumer);
    stress_free(cells);
}

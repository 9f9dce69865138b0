/* A waiter takes a copy to ordinary memory from the task threads, and may take another waiter's. */
#include "stress.h"

static rondo_queue *queue;

static void count_and_read_back(void)
{
    int *counter;
    int seen = 0;
    OK(rondo_malloc(stress_device, RONDO_MEMORY_DEVICE, sizeof(int), (void **)&counter));
    OK(rondo_copy(queue, counter, &seen, sizeof(int), NULL, NULL));
    OK(rondo_queue_wait(queue));
    const int rounds = stress_size(500, 2);
    for (int round = 1; round <= rounds; round++) {
        rondo_event *counted, *copied;
        stress_maybe_sleep();
        OK(stress_bump(queue, counter, NULL, &counted));
        OK(rondo_copy(queue, &seen, counter, sizeof(int), RONDO_AFTER(counted), &copied));
        OK(stress_pick(2) ? rondo_queue_wait(queue) : rondo_event_wait(copied));
        EQUAL(seen, round);
        STRESS_RELEASE(counted, copied);
    }
    OK(rondo_free(stress_device, counter));
}

SCENARIO(waiter_copies, STRESS_BOTH_KINDS, "two threads wait for their copies on one queue")
{
    queue = stress_queue();
    STRESS_RACE(count_and_read_back, count_and_read_back);
    rondo_queue_release(queue);
}

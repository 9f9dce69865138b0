/* A long chain once overflowed the stack. It does if completing, skipping or destroying a command
 * reaches its neighbour by recursion. */
#include "stress.h"

#include <pthread.h>

enum chain { KERNELS, BARRIERS, SKIPPED_KERNELS };

static void run_chain(enum chain chain, int length)
{
    rondo_queue *queue = stress_queue();
    rondo_event *start = stress_user_event();
    rondo_event *last = rondo_event_retain(start);
    int *counter = stress_cells(1);

    for (int i = 0; i < length; i++) {
        rondo_event *next;
        if (chain == BARRIERS) {
            OK(rondo_barrier(queue, RONDO_AFTER(last), &next));
        } else {
            OK(stress_bump(queue, counter, RONDO_AFTER(last), &next));
        }
        rondo_event_release(last);
        last = next;
    }
    if (chain == SKIPPED_KERNELS) {
        OK(rondo_user_event_fail(start, "called off"));
        EXPECT(RONDO_ERR_SKIPPED, stress_wait_queue(queue));
    } else {
        OK(rondo_user_event_complete(start));
        OK(stress_wait_queue(queue));
    }
    EQUAL(*counter, chain == KERNELS ? length : 0);
    CHECK(rondo_event_is_complete(last));

    rondo_event_release(start);
    rondo_event_release(last);
    rondo_queue_release(queue);
    stress_free(counter);
}

static void *run_chains(void *unused)
{
    run_chain(KERNELS, stress_costly_size(1000000, 6));
    run_chain(BARRIERS, stress_costly_size(250000, 6));
    run_chain(SKIPPED_KERNELS, stress_costly_size(250000, 6));
    return unused;
}

SCENARIO(long_chain, STRESS_BOTH_KINDS, "a million chained commands, on a 64 KiB stack")
{
    pthread_attr_t small_stack;
    pthread_t thread;
    EQUAL(pthread_attr_init(&small_stack), 0);
    EQUAL(pthread_attr_setstacksize(&small_stack, (size_t)64 * 1024), 0);
    EQUAL(pthread_create(&thread, &small_stack, run_chains, NULL), 0);
    EQUAL(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&small_stack);
}

/* Listing thousands of long-complete events once stalled a submission. It does if the runtime walks
 * the history behind each of them. */
#include "stress.h"

#include <time.h>

enum { EVENTS = 20000 };

/* For two submissions. It is far above what they take under a sanitizer, and does not count the
 * time that a busy machine gives to others. */
enum { MAX_CPU_MS = 500 };

static long long cpu_ms(void)
{
    struct timespec used;
    EQUAL(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used), 0);
    return used.tv_sec * 1000LL + used.tv_nsec / 1000000;
}

SCENARIO(old_events, STRESS_BOTH_KINDS, "list thousands of complete events on another queue")
{
    static rondo_event *events[EVENTS];
    const int count = stress_size(EVENTS, 8);
    rondo_queue *old = stress_queue();
    rondo_queue *other = stress_queue();
    int *cells = stress_cells(2);

    for (int i = 0; i < count; i++) {
        OK(stress_bump(old, &cells[0], RONDO_AFTER(i ? events[i - 1] : NULL), &events[i]));
    }
    for (int round = 0; round < stress_size(50, 2); round++) {
        const rondo_options *all = RONDO_AFTER_N(events, (size_t)count);
        cells[1] = 0;
        OK(stress_relay(other, &cells[0], &cells[1], all, NULL));
        const long long began_ms = stress_small ? 0 : cpu_ms();
        OK(rondo_partial_barrier(other, all, NULL));
        OK(rondo_barrier(other, all, NULL));
        CHECK(stress_small || cpu_ms() - began_ms < MAX_CPU_MS);
        OK(stress_wait_queue(other));
        EQUAL(cells[1], count + 1);
        rondo_queue_release(old);
        old = NULL;
    }
    for (int i = 0; i < count; i++) {
        OK(rondo_event_status(events[i]));
        rondo_event_release(events[i]);
    }
    rondo_queue_release(other);
    stress_free(cells);
}

/* What the runtime takes besides time: memory, by the resident size, and CPU while idle. */
#include "fixture.h"
#include "kernels.h"
#include "workloads.h"

#include <time.h>

enum {
    PENDING_KERNELS = 1000000,
    BATCH_KERNELS = 1000,
    WARM_UP_BATCHES = 100,
    MEASURED_BATCHES = 10000,
};

/* Per empty kernel, while a user event holds them all back. */
double pending_bytes(void)
{
    const counted_queue counted = counted_queue_open();
    rondo_event *gate = NULL;
    must(rondo_user_event_create(&gate));
    must(rondo_barrier(counted.queue, RONDO_AFTER(gate), NULL));

    const double before = bench_resident_bytes();
    for (int i = 0; i < PENDING_KERNELS; i++) {
        must(rondo_launch(counted.queue, &nothing, RONDO_RANGE(1), NULL, NULL, NULL));
    }
    const double grown = bench_resident_bytes() - before;

    counted_queue_launch(&counted, NULL);
    if (rondo_queue_is_empty(counted.queue)) {
        bench_exit(BENCH_EXIT_FAILED, "the kernels did not wait for the user event");
    }
    must(rondo_user_event_complete(gate));
    rondo_event_release(gate);
    counted_queue_close(&counted, 1);
    return grown / PENDING_KERNELS;
}

/* At most two batches are pending. It waits on events, since a wait on the queue would give the
 * runtime a quiet moment to tidy up, which a busy program may never have. */
static void run_batches(const counted_queue *counted, int batches)
{
    rondo_event *previous = NULL;
    for (int batch = 0; batch < batches; batch++) {
        rondo_event *last = NULL;
        for (int i = 1; i <= BATCH_KERNELS; i++) {
            counted_queue_launch(counted, i == BATCH_KERNELS ? &last : NULL);
        }
        if (previous) {
            must(rondo_event_wait(previous));
            rondo_event_release(previous);
        }
        previous = last;
    }
    rondo_event_release(previous);
}

/* Over ten million kernels. */
double growth_kib(void)
{
    const counted_queue counted = counted_queue_open();
    run_batches(&counted, WARM_UP_BATCHES);
    const double before = bench_resident_bytes();
    run_batches(&counted, MEASURED_BATCHES);
    const double grown = bench_resident_bytes() - before;
    counted_queue_close(&counted, (uint64_t)(WARM_UP_BATCHES + MEASURED_BATCHES) * BATCH_KERNELS);
    return grown / 1024;
}

/* Of one core, over the second that follows some work. So it counts the workers' last spin. */
double idle_cpu_percent(void)
{
    const counted_queue counted = counted_queue_open();
    run_batches(&counted, WARM_UP_BATCHES);
    must(rondo_queue_wait(counted.queue));

    const clock_t before = clock();
    nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
    const double used_seconds = (double)(clock() - before) / CLOCKS_PER_SEC;

    counted_queue_close(&counted, (uint64_t)WARM_UP_BATCHES * BATCH_KERNELS);
    return 100 * used_seconds;
}

/* The cost of submitting, ordering and completing commands. The clock runs from the first
 * submission until the wait returns. */
#include "fixture.h"
#include "grid.h"
#include "kernels.h"
#include "problems.h"
#include "workloads.h"

#include <stdatomic.h>

static double finish(const counted_queue *counted, double start_ns, uint64_t kernels)
{
    must(rondo_queue_wait(counted->queue));
    const double elapsed_ns = bench_now_ns() - start_ns;
    counted_queue_close(counted, kernels);
    return elapsed_ns / (double)kernels;
}

#define LAUNCH_TURN(n)                                                                             \
    case n:                                                                                        \
        return rondo_launch(counted->queue, &turn_##n, RONDO_RANGE(1),                             \
                            RONDO_ARGS(turn_##n, counted->count, turn), NULL, out_event);

static inline rondo_status take_turn(const counted_queue *counted, int kernel, uint64_t turn,
                                     rondo_event **out_event)
{
    switch (kernel) {
    default:
        EACH_TURN_KERNEL(LAUNCH_TURN)
    }
}

static inline void submit_chain(const counted_queue *counted, uint64_t count, kernel_order *order)
{
    for (uint64_t turn = 0; turn < count; turn++) {
        must(take_turn(counted, order(turn), turn, NULL));
    }
}

static inline double run_chain(kernel_order *order)
{
    const counted_queue counted = counted_queue_open();
    const double start_ns = bench_now_ns();
    submit_chain(&counted, CHAIN_TASKS, order);
    return finish(&counted, start_ns, CHAIN_TASKS);
}

double chain(void)
{
    return run_chain(first_kernel);
}

double chain_mixed(void)
{
    return run_chain(kernels_in_rotation);
}

double chain_shuffled(void)
{
    return run_chain(kernels_at_random);
}

double chain_events(void)
{
    const counted_queue counted = counted_queue_open();
    const double start_ns = bench_now_ns();
    rondo_event *previous = NULL;
    for (uint64_t turn = 0; turn < CHAIN_TASKS; turn++) {
        rondo_event *event = NULL;
        must(take_turn(&counted, 0, turn, &event));
        rondo_event_release(previous);
        previous = event;
    }
    rondo_event_release(previous);
    return finish(&counted, start_ns, CHAIN_TASKS);
}

typedef struct submitters {
    counted_queue queues[SUBMITTERS];
    atomic_int taken;
} submitters;

static void *submit_own_chain(void *data)
{
    submitters *all = data;
    const counted_queue *own = &all->queues[all->taken++];
    submit_chain(own, SUBMITTER_TASKS, first_kernel);
    must(rondo_queue_wait(own->queue));
    return NULL;
}

double many_submitters(void)
{
    submitters all = {0};
    for (int i = 0; i < SUBMITTERS; i++) {
        all.queues[i] = counted_queue_open();
    }
    const double start_ns = bench_now_ns();
    bench_on_threads(SUBMITTERS, submit_own_chain, &all);
    const double elapsed_ns = bench_now_ns() - start_ns;
    for (int i = 0; i < SUBMITTERS; i++) {
        counted_queue_close(&all.queues[i], SUBMITTER_TASKS);
    }
    return elapsed_ns / SUBMITTERS / SUBMITTER_TASKS;
}

double roundtrip(void)
{
    const counted_queue counted = counted_queue_open();
    const double start_ns = bench_now_ns();
    for (int i = 0; i < ROUNDTRIPS; i++) {
        counted_queue_launch(&counted, NULL);
        must(rondo_queue_wait(counted.queue));
    }
    return finish(&counted, start_ns, ROUNDTRIPS);
}

static void *submit_half(void *counted)
{
    for (int i = 0; i < CHAIN_TASKS / 2; i++) {
        counted_queue_launch(counted, NULL);
    }
    return NULL;
}

double shared_queue(void)
{
    counted_queue counted = counted_queue_open();
    const double start_ns = bench_now_ns();
    bench_on_two_threads(submit_half, &counted);
    return finish(&counted, start_ns, CHAIN_TASKS);
}

/* Makes `to` wait for all that `from` holds. */
static void hand_over(const counted_queue *from, const counted_queue *to, bool busy)
{
    if (busy) {
        counted_queue_launch(from, NULL);
    }
    rondo_event *reached = NULL;
    must(rondo_barrier(from->queue, NULL, &reached));
    must(rondo_partial_barrier(to->queue, RONDO_AFTER(reached), NULL));
    rondo_event_release(reached);
}

/* Gives the time of one round. */
static double exchange_barriers(bool busy)
{
    const counted_queue first = counted_queue_open();
    const counted_queue second = counted_queue_open();
    const double start_ns = bench_now_ns();
    for (int i = 0; i < BARRIER_ROUNDS; i++) {
        hand_over(&first, &second, busy);
        hand_over(&second, &first, busy);
    }
    must(rondo_queue_wait(first.queue));
    const double elapsed_ns = bench_now_ns() - start_ns;

    if (!rondo_queue_is_empty(second.queue)) {
        bench_exit(BENCH_EXIT_FAILED, "the last barrier ended before one that it follows");
    }
    counted_queue_close(&first, busy ? BARRIER_ROUNDS : 0);
    counted_queue_close(&second, busy ? BARRIER_ROUNDS : 0);
    return elapsed_ns / BARRIER_ROUNDS;
}

double barrier_pingpong(void)
{
    return exchange_barriers(false) / BARRIERS_PER_ROUND;
}

double barrier_busy(void)
{
    return exchange_barriers(true);
}

/* Two queues take turns, and each kernel follows the event of the one before. */
double cross_queue(void)
{
    const counted_queue counted = counted_queue_open();
    rondo_queue *const queues[] = {new_queue(RONDO_QUEUE_IN_ORDER), counted.queue};
    const double start_ns = bench_now_ns();
    rondo_event *previous = NULL;
    for (int i = 0; i < CROSSINGS; i++) {
        rondo_event *event = NULL;
        must(rondo_launch(queues[i % 2], &add_one, RONDO_RANGE(1),
                          RONDO_ARGS(add_one, counted.count), RONDO_AFTER(previous), &event));
        rondo_event_release(previous);
        previous = event;
    }
    rondo_event_release(previous);
    rondo_queue_release(queues[0]);
    return finish(&counted, start_ns, CROSSINGS);
}

static int count_task(void *count)
{
    ++*(uint64_t *)count;
    return 0;
}

/* Per pair. */
double kernel_host_task(void)
{
    const counted_queue counted = counted_queue_open();
    uint64_t tasks = 0;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < HOST_TASK_PAIRS; i++) {
        counted_queue_launch(&counted, NULL);
        must(rondo_host_task(counted.queue, count_task, &tasks, NULL, NULL));
    }
    const double pair_ns = finish(&counted, start_ns, HOST_TASK_PAIRS);
    check_count(tasks, HOST_TASK_PAIRS);
    return pair_ns;
}

double wavefront(void)
{
    rondo_queue *queue = new_queue(RONDO_QUEUE_OUT_OF_ORDER);
    uint32_t *grid = grid_create(queue);

    const double start_ns = bench_now_ns();
    grid_submit(queue, grid);
    must(rondo_queue_wait(queue));
    const double elapsed_ns = bench_now_ns() - start_ns;

    grid_verify(queue, grid, 1);
    free_memory(grid);
    rondo_queue_release(queue);
    return elapsed_ns / GRID_CELLS;
}

/* The workloads of queues.c, graphs.c and triad.c on CUDA's driver API alone. */
#include "harness.h"
#include "problems.h"
#include "raw_driver.h"
#include "workloads.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { CAPTURE_RELAXED = 2, TRIAD_GROUP = 256 };

static void *upload(const void *data, size_t bytes)
{
    void *memory;
    raw_open();
    CU(cuMemAlloc_v2(&memory, bytes));
    CU(cuMemcpy(memory, data, bytes));
    CU(cuCtxSynchronize());
    return memory;
}

static void *new_counter(void)
{
    return upload(&(uint64_t){0}, sizeof(uint64_t));
}

static void close_counter(void *counter, uint64_t expected)
{
    uint64_t count;
    CU(cuCtxSynchronize());
    CU(cuMemcpy(&count, counter, sizeof count));
    CU(cuMemFree_v2(counter));
    check_count(count, expected);
}

static void launch(int stream, void *counter)
{
    CU(cuLaunchKernel(raw.add_one, 1, 1, 1, 1, 1, 1, 0, raw.streams[stream], (void *[]){&counter},
                      NULL));
}

static double finish(void *counter, double start_ns, uint64_t kernels)
{
    CU(cuStreamSynchronize(raw.streams[0]));
    const double elapsed_ns = bench_now_ns() - start_ns;
    close_counter(counter, kernels);
    return elapsed_ns / (double)kernels;
}

static void submit_chain(int stream, void *counter, uint64_t count, kernel_order *order,
                         bool with_events)
{
    for (uint64_t turn = 0; turn < count; turn++) {
        CU(cuLaunchKernel(raw.turns[order(turn)], 1, 1, 1, 1, 1, 1, 0, raw.streams[stream],
                          (void *[]){&counter, &turn}, NULL));
        if (with_events) {
            CU(cuEventRecord(raw.events[turn % 2], raw.streams[stream]));
        }
    }
}

static double run_chain(kernel_order *order, bool with_events)
{
    void *counter = new_counter();
    const double start_ns = bench_now_ns();
    submit_chain(0, counter, CHAIN_TASKS, order, with_events);
    return finish(counter, start_ns, CHAIN_TASKS);
}

double raw_chain(void)
{
    return run_chain(first_kernel, false);
}

double raw_chain_mixed(void)
{
    return run_chain(kernels_in_rotation, false);
}

double raw_chain_shuffled(void)
{
    return run_chain(kernels_at_random, false);
}

double raw_chain_events(void)
{
    return run_chain(first_kernel, true);
}

typedef struct submitters {
    void *counters[SUBMITTERS];
    atomic_int taken;
} submitters;

static void *submit_own_chain(void *data)
{
    submitters *all = data;
    const int own = all->taken++;
    CU(cuCtxSetCurrent(raw.context));
    submit_chain(own, all->counters[own], SUBMITTER_TASKS, first_kernel, false);
    CU(cuStreamSynchronize(raw.streams[own]));
    return NULL;
}

double raw_many_submitters(void)
{
    submitters all = {0};
    for (int i = 0; i < SUBMITTERS; i++) {
        all.counters[i] = new_counter();
    }
    const double start_ns = bench_now_ns();
    bench_on_threads(SUBMITTERS, submit_own_chain, &all);
    const double elapsed_ns = bench_now_ns() - start_ns;
    for (int i = 0; i < SUBMITTERS; i++) {
        close_counter(all.counters[i], SUBMITTER_TASKS);
    }
    return elapsed_ns / SUBMITTERS / SUBMITTER_TASKS;
}

double raw_roundtrip(void)
{
    void *counter = new_counter();
    const double start_ns = bench_now_ns();
    for (int i = 0; i < ROUNDTRIPS; i++) {
        launch(0, counter);
        CU(cuStreamSynchronize(raw.streams[0]));
    }
    return finish(counter, start_ns, ROUNDTRIPS);
}

/* Makes the other stream wait for all that this one holds. */
static void hand_over(int from)
{
    CU(cuEventRecord(raw.events[from], raw.streams[from]));
    CU(cuStreamWaitEvent(raw.streams[!from], raw.events[from], 0));
}

double raw_barrier_pingpong(void)
{
    raw_open();
    const double start_ns = bench_now_ns();
    for (int i = 0; i < BARRIER_ROUNDS; i++) {
        hand_over(0);
        hand_over(1);
    }
    CU(cuStreamSynchronize(raw.streams[0]));
    return (bench_now_ns() - start_ns) / BARRIER_ROUNDS / BARRIERS_PER_ROUND;
}

double raw_cross_queue(void)
{
    void *counter = new_counter();
    const double start_ns = bench_now_ns();
    for (int i = 0; i < CROSSINGS; i++) {
        hand_over(i % 2);
        launch(!(i % 2), counter);
    }
    return finish(counter, start_ns, CROSSINGS);
}

static void count_task(void *count)
{
    ++*(uint64_t *)count;
}

double raw_kernel_host_task(void)
{
    void *counter = new_counter();
    uint64_t tasks = 0;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < HOST_TASK_PAIRS; i++) {
        launch(0, counter);
        CU(cuLaunchHostFunc(raw.streams[0], count_task, &tasks));
    }
    const double pair_ns = finish(counter, start_ns, HOST_TASK_PAIRS);
    check_count(tasks, HOST_TASK_PAIRS);
    return pair_ns;
}

/* The nodes that move in this round take the second counter. */
static void *capture_chain(void *const counters[2], int round, int stride)
{
    void *graph;
    CU(cuStreamBeginCapture_v2(raw.streams[0], CAPTURE_RELAXED));
    for (int i = 0; i < GRAPH_CHAIN_NODES; i++) {
        launch(0, counters[chain_node_moves(round, i, stride)]);
    }
    CU(cuStreamEndCapture(raw.streams[0], &graph));
    return graph;
}

static void *build_chain(void *counter, double *out_node_ns)
{
    void *exec;
    const double start_ns = bench_now_ns();
    void *graph = capture_chain((void *[]){counter, counter}, 0, 1);
    CU(cuGraphInstantiateWithFlags(&exec, graph, 0));
    *out_node_ns = (bench_now_ns() - start_ns) / GRAPH_CHAIN_NODES;
    CU(cuGraphDestroy(graph));
    return exec;
}

static double replay(void *exec, int launches)
{
    const double start_ns = bench_now_ns();
    for (int i = 0; i < launches; i++) {
        CU(cuGraphLaunch(exec, raw.streams[0]));
        CU(cuStreamSynchronize(raw.streams[0]));
    }
    return (bench_now_ns() - start_ns) / launches / GRAPH_CHAIN_NODES;
}

static double build_and_replay(int launches, double *out_build_ns)
{
    void *counter = new_counter();
    void *exec = build_chain(counter, out_build_ns);
    const double node_ns = replay(exec, launches);
    CU(cuGraphExecDestroy(exec));
    close_counter(counter, (uint64_t)GRAPH_CHAIN_NODES * (uint64_t)launches);
    return node_ns;
}

double raw_graph_chain_replay(void)
{
    double build_ns;
    return build_and_replay(GRAPH_CHAIN_REPLAYS, &build_ns);
}

double raw_graph_chain_build(void)
{
    double build_ns;
    build_and_replay(1, &build_ns);
    return build_ns;
}

static double update_chain(int stride)
{
    void *const counters[] = {new_counter(), new_counter()};
    double build_ns;
    void *exec = build_chain(counters[0], &build_ns);
    replay(exec, 1);

    double elapsed_ns = 0;
    for (int round = 0; round < GRAPH_CHAIN_UPDATES; round++) {
        void *culprit;
        int result;
        const double start_ns = bench_now_ns();
        void *graph = capture_chain(counters, round, stride);
        CU(cuGraphExecUpdate(exec, graph, &culprit, &result));
        CU(cuGraphDestroy(graph));
        CU(cuGraphLaunch(exec, raw.streams[0]));
        elapsed_ns += bench_now_ns() - start_ns;
        CU(cuStreamSynchronize(raw.streams[0]));
    }
    CU(cuGraphExecDestroy(exec));
    close_counter(counters[0], chain_nodes_kept(stride));
    close_counter(counters[1], chain_nodes_moved(stride));
    return elapsed_ns / GRAPH_CHAIN_UPDATES / GRAPH_CHAIN_NODES;
}

double raw_graph_chain_update(void)
{
    return update_chain(1);
}

double raw_graph_chain_update_tenth(void)
{
    return update_chain(10);
}

static double time_passes(void *arrays[3], int passes)
{
    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < passes; pass++) {
        CU(cuLaunchKernel(raw.scale_add, TRIAD_FLOATS / TRIAD_GROUP, 1, 1, TRIAD_GROUP, 1, 1, 0,
                          raw.streams[0], (void *[]){&arrays[0], &arrays[1], &arrays[2]}, NULL));
    }
    CU(cuStreamSynchronize(raw.streams[0]));
    return bench_now_ns() - start_ns;
}

double raw_triad(void)
{
    const size_t bytes = TRIAD_FLOATS * sizeof(float);
    float *staged = triad_array();
    void *arrays[3];
    for (int array = 0; array < 3; array++) {
        for (size_t i = 0; i < TRIAD_FLOATS; i++) {
            staged[i] = array == 1 ? TRIAD_B(i) : TRIAD_C(i);
        }
        arrays[array] = upload(staged, bytes);
    }
    time_passes(arrays, 1);
    const double elapsed_ns = time_passes(arrays, TRIAD_PASSES);

    CU(cuMemcpy(staged, arrays[0], bytes));
    triad_check(staged);
    free(staged);
    for (int array = 0; array < 3; array++) {
        CU(cuMemFree_v2(arrays[array]));
    }
    return triad_gb_per_second(elapsed_ns);
}

/* The cost of graphs, per node. Each replay is waited for, as in the peers. */
#include "fixture.h"
#include "grid.h"
#include "kernels.h"
#include "problems.h"
#include "workloads.h"

enum { MANY_NODES = 1000000 };

static rondo_graph *begin_graph(rondo_queue *queue)
{
    rondo_graph *graph = NULL;
    must(rondo_graph_create(rondo_queue_device(queue), &graph));
    must(rondo_graph_begin_recording(graph, queue));
    return graph;
}

static rondo_exec *finalize(rondo_graph *graph)
{
    rondo_exec *exec = NULL;
    must(rondo_graph_end_recording(graph));
    must(rondo_graph_finalize(graph, 0, &exec));
    return exec;
}

/* Gives the time of one launch, and releases the executable. */
static double replay(rondo_queue *queue, rondo_exec *exec, int launches)
{
    const double start_ns = bench_now_ns();
    for (int i = 0; i < launches; i++) {
        must(rondo_exec_launch(queue, exec, NULL, NULL));
        must(rondo_queue_wait(queue));
    }
    const double elapsed_ns = bench_now_ns() - start_ns;
    rondo_exec_release(exec);
    return elapsed_ns / launches;
}

static rondo_graph *record_chain(const counted_queue *counted, int nodes)
{
    rondo_graph *graph = begin_graph(counted->queue);
    for (int i = 0; i < nodes; i++) {
        counted_queue_launch(counted, NULL);
    }
    return graph;
}

double graph_chain_replay(void)
{
    const counted_queue counted = counted_queue_open();
    rondo_graph *graph = record_chain(&counted, GRAPH_CHAIN_NODES);
    const double launch_ns = replay(counted.queue, finalize(graph), GRAPH_CHAIN_REPLAYS);
    rondo_graph_release(graph);
    counted_queue_close(&counted, (uint64_t)GRAPH_CHAIN_NODES * GRAPH_CHAIN_REPLAYS);
    return launch_ns / GRAPH_CHAIN_NODES;
}

double graph_chain_build(void)
{
    const counted_queue counted = counted_queue_open();
    const double start_ns = bench_now_ns();
    rondo_graph *graph = record_chain(&counted, GRAPH_CHAIN_NODES);
    rondo_exec *exec = finalize(graph);
    const double elapsed_ns = bench_now_ns() - start_ns;
    replay(counted.queue, exec, 1);
    rondo_graph_release(graph);
    counted_queue_close(&counted, GRAPH_CHAIN_NODES);
    return elapsed_ns / GRAPH_CHAIN_NODES;
}

/* Records the chain again, with every `stride`th node on the other counter than last time, updates
 * and launches. The driver sees an update at the launch, so the clock runs until it has that. */
static double update_chain(int stride)
{
    const counted_queue counted = counted_queue_open();
    const counted_queue other = counted_queue_open();
    const counted_queue moved = {counted.queue, other.count};
    rondo_graph *graph = record_chain(&counted, GRAPH_CHAIN_NODES);
    rondo_exec *exec = finalize(graph);
    rondo_graph_release(graph);
    replay(counted.queue, rondo_exec_retain(exec), 1);

    double elapsed_ns = 0;
    for (int round = 0; round < GRAPH_CHAIN_UPDATES; round++) {
        const double start_ns = bench_now_ns();
        graph = begin_graph(counted.queue);
        for (int i = 0; i < GRAPH_CHAIN_NODES; i++) {
            counted_queue_launch(chain_node_moves(round, i, stride) ? &moved : &counted, NULL);
        }
        must(rondo_graph_end_recording(graph));
        must(rondo_exec_update(exec, graph));
        rondo_graph_release(graph);
        must(rondo_exec_launch(counted.queue, exec, NULL, NULL));
        must(rondo_queue_flush(counted.queue));
        elapsed_ns += bench_now_ns() - start_ns;
        must(rondo_queue_wait(counted.queue));
    }
    rondo_exec_release(exec);
    counted_queue_close(&counted, chain_nodes_kept(stride));
    counted_queue_close(&other, chain_nodes_moved(stride));
    return elapsed_ns / GRAPH_CHAIN_UPDATES / GRAPH_CHAIN_NODES;
}

double graph_chain_update(void)
{
    return update_chain(1);
}

double graph_chain_update_tenth(void)
{
    return update_chain(10);
}

/* An iteration of a while node whose body is one kernel. */
double graph_loop(void)
{
    rondo_queue *queue = new_queue(RONDO_QUEUE_IN_ORDER);
    uint32_t *left = new_memory(RONDO_MEMORY_DEVICE, sizeof *left);
    uint32_t turns = GRAPH_LOOP_TURNS;
    copy_now(queue, left, &turns, sizeof turns);
    rondo_graph *graph = begin_graph(queue);
    must(
        rondo_launch(queue, &count_down, RONDO_RANGE(1), RONDO_ARGS(count_down, left), NULL, NULL));
    rondo_exec *body = finalize(graph);
    rondo_graph_release(graph);

    graph = begin_graph(queue);
    must(rondo_while(queue, left, body, NULL, NULL));
    const double launch_ns = replay(queue, finalize(graph), 1);
    rondo_graph_release(graph);
    rondo_exec_release(body);

    copy_now(queue, &turns, left, sizeof turns);
    check_count(GRAPH_LOOP_TURNS - turns, GRAPH_LOOP_TURNS);
    free_memory(left);
    rondo_queue_release(queue);
    return launch_ns / GRAPH_LOOP_TURNS;
}

/* Of a graph and its executable together, after a launch. */
double graph_node_bytes(void)
{
    const counted_queue counted = counted_queue_open();
    const double before = bench_resident_bytes();
    rondo_graph *graph = record_chain(&counted, MANY_NODES);
    rondo_exec *exec = finalize(graph);
    replay(counted.queue, rondo_exec_retain(exec), 1);
    const double grown = bench_resident_bytes() - before;
    rondo_exec_release(exec);
    rondo_graph_release(graph);
    counted_queue_close(&counted, MANY_NODES);
    return grown / MANY_NODES;
}

static rondo_graph *record_grid(rondo_queue *queue, uint32_t *grid)
{
    rondo_graph *graph = begin_graph(queue);
    grid_submit(queue, grid);
    must(rondo_graph_end_recording(graph));
    return graph;
}

typedef struct grid_times {
    double build_ns, update_ns, replay_ns;
} grid_times;

/* The update moves every node to a second grid. Its time is that of the call alone. */
static grid_times run_grid(bool update, int launches)
{
    rondo_queue *queue = new_queue(RONDO_QUEUE_OUT_OF_ORDER);
    uint32_t *grids[] = {grid_create(queue), grid_create(queue)};
    grid_times times = {0};

    double start_ns = bench_now_ns();
    rondo_graph *graph = record_grid(queue, grids[0]);
    rondo_exec *exec = finalize(graph);
    times.build_ns = (bench_now_ns() - start_ns) / GRID_CELLS;
    rondo_graph_release(graph);

    if (update) {
        graph = record_grid(queue, grids[1]);
        start_ns = bench_now_ns();
        must(rondo_exec_update(exec, graph));
        times.update_ns = (bench_now_ns() - start_ns) / GRID_CELLS;
        rondo_graph_release(graph);
    }
    times.replay_ns = replay(queue, exec, launches) / GRID_CELLS;

    grid_verify(queue, grids[update], launches);
    free_memory(grids[0]);
    free_memory(grids[1]);
    rondo_queue_release(queue);
    return times;
}

double graph_grid_replay(void)
{
    return run_grid(false, GRAPH_GRID_REPLAYS).replay_ns;
}

double graph_grid_build(void)
{
    return run_grid(false, 1).build_ns;
}

double graph_update(void)
{
    return run_grid(true, 1).update_ns;
}

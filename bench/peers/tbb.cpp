/* The workloads on oneTBB's flow graph, where a serial node stands for an in-order queue. It has no
 * event that a later task can depend on, so the workloads with events are absent.
 *
 * No node is `lightweight`: that runs the body inside try_put, and a submission must not. */
#include "../harness.h"
#include "../problems.h"

#include <cstdlib>
#include <deque>
#include <iterator>
#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/parallel_for.h>
#include <vector>

namespace
{

namespace flow = oneapi::tbb::flow;
using Node = flow::continue_node<flow::continue_msg>;

class Queue
{
  public:
    void submit()
    {
        node.try_put({});
    }

    void wait()
    {
        graph.wait_for_all();
    }

    double finish(double start_ns, uint64_t tasks)
    {
        wait();
        const double elapsed_ns = bench_now_ns() - start_ns;
        check_count(count, tasks);
        return elapsed_ns / static_cast<double>(tasks);
    }

  private:
    alignas(64) uint64_t count = 0;
    alignas(64) flow::graph graph;
    flow::function_node<flow::continue_msg> node{graph, flow::serial,
                                                 [this](flow::continue_msg) { count++; }};
};

double chain()
{
    Queue queue;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < CHAIN_TASKS; i++) {
        queue.submit();
    }
    return queue.finish(start_ns, CHAIN_TASKS);
}

double roundtrip()
{
    Queue queue;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < ROUNDTRIPS; i++) {
        queue.submit();
        queue.wait();
    }
    return queue.finish(start_ns, ROUNDTRIPS);
}

void *submit_half(void *queue)
{
    for (int i = 0; i < CHAIN_TASKS / 2; i++) {
        static_cast<Queue *>(queue)->submit();
    }
    return nullptr;
}

double shared_queue()
{
    Queue queue;
    const double start_ns = bench_now_ns();
    bench_on_two_threads(submit_half, &queue);
    return queue.finish(start_ns, CHAIN_TASKS);
}

/* Gives the time per node. */
double replay(flow::graph &graph, std::deque<Node> &nodes, int replays)
{
    const double start_ns = bench_now_ns();
    for (int i = 0; i < replays; i++) {
        nodes.front().try_put({});
        graph.wait_for_all();
    }
    return (bench_now_ns() - start_ns) / replays / static_cast<double>(nodes.size());
}

double graph_chain_replay()
{
    alignas(64) uint64_t count = 0;
    flow::graph graph;
    std::deque<Node> nodes;
    for (size_t i = 0; i < GRAPH_CHAIN_NODES; i++) {
        nodes.emplace_back(graph, [&count](flow::continue_msg) { count++; });
        if (i > 0) {
            flow::make_edge(nodes[i - 1], nodes[i]);
        }
    }
    const double node_ns = replay(graph, nodes, GRAPH_CHAIN_REPLAYS);
    check_count(count, uint64_t{GRAPH_CHAIN_NODES} * GRAPH_CHAIN_REPLAYS);
    return node_ns;
}

struct GridTimes {
    double build_ns, replay_ns;
};

GridTimes run_grid(int replays)
{
    std::vector<uint32_t> grid(GRID_WORDS);
    grid_start(grid.data());

    const double start_ns = bench_now_ns();
    flow::graph graph;
    std::deque<Node> nodes;
    for (size_t i = 0; i < GRID_CELLS; i++) {
        uint32_t *cell = grid_cell(grid.data(), i / GRID_SIDE, i % GRID_SIDE);
        nodes.emplace_back(graph, [cell](flow::continue_msg) { grid_step(cell); });
        if (i >= GRID_SIDE) {
            flow::make_edge(nodes[i - GRID_SIDE], nodes[i]);
        }
        if (i % GRID_SIDE > 0) {
            flow::make_edge(nodes[i - 1], nodes[i]);
        }
    }
    const double build_ns = (bench_now_ns() - start_ns) / double{GRID_CELLS};
    const double replay_ns = replay(graph, nodes, replays);
    grid_check(grid.data(), replays);
    return {build_ns, replay_ns};
}

template <typename Body> void for_each_float(Body body)
{
    using Range = oneapi::tbb::blocked_range<size_t>;
    oneapi::tbb::parallel_for(
        Range(0, TRIAD_FLOATS),
        [body](const Range &range) {
            for (size_t i = range.begin(); i != range.end(); i++) {
                body(i);
            }
        },
        oneapi::tbb::static_partitioner());
}

double triad()
{
    float *a = triad_array();
    float *b = triad_array();
    float *c = triad_array();
    const auto scale_add = [=](size_t i) { a[i] = b[i] + float{TRIAD_SCALE} * c[i]; };
    for_each_float([=](size_t i) {
        b[i] = TRIAD_B(i);
        c[i] = TRIAD_C(i);
    });
    for_each_float(scale_add);

    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < TRIAD_PASSES; pass++) {
        for_each_float(scale_add);
    }
    const double elapsed_ns = bench_now_ns() - start_ns;

    triad_check(a);
    std::free(a);
    std::free(b);
    std::free(c);
    return triad_gb_per_second(elapsed_ns);
}

void first_task()
{
    Queue queue;
    queue.submit();
    queue.finish(0, 1);
    bench_started();
}

} // namespace

int main(int argc, char **argv)
{
    const bench_workload workloads[] = {
        {"chain", chain, BENCH_REPEATED},
        {"roundtrip", roundtrip, BENCH_REPEATED},
        {"shared_queue", shared_queue, BENCH_REPEATED},
        {"graph_chain_replay", graph_chain_replay, BENCH_REPEATED},
        {"graph_grid_replay", [] { return run_grid(GRAPH_GRID_REPLAYS).replay_ns; },
         BENCH_REPEATED},
        {"graph_grid_build", [] { return run_grid(1).build_ns; }, BENCH_REPEATED},
        {"graph_grid_first_build", [] { return run_grid(1).build_ns; }, BENCH_ONCE},
        {"triad_GBps", triad, BENCH_REPEATED},
        {"startup_ms", bench_startup_ms, BENCH_REPEATED},
        {"startup_KiB", bench_startup_kib, BENCH_REPEATED},
    };
    const bench_suite suite = {workloads, std::size(workloads), first_task, nullptr, nullptr};
    return bench_main(argc, argv, &suite);
}

/* The workloads on Taskflow: dependent async tasks for live work, and task graphs for replays.
 *
 * A task's handle stands for an event. Tasks are silent, since a std::future would add a cost that
 * Taskflow's users avoid. A chain needs the handles anyway, so chain_events is the same code. */
#include "../harness.h"
#include "../problems.h"

#include <array>
#include <cstdlib>
#include <mutex>
#include <taskflow/algorithm/for_each.hpp>
#include <taskflow/taskflow.hpp>
#include <vector>

namespace
{

tf::Executor &executor()
{
    static tf::Executor instance;
    return instance;
}

/* An in-order queue is its latest task. */
class Queue
{
  public:
    void submit()
    {
        latest = executor().silent_dependent_async([this] { count++; }, latest);
    }

    /* A barrier here, and one on `to` that follows it. */
    void hand_over(Queue &to)
    {
        latest = executor().silent_dependent_async([] {}, latest);
        to.latest = executor().silent_dependent_async([] {}, to.latest, latest);
    }

    void check(uint64_t tasks) const
    {
        check_count(count, tasks);
        if (!latest.is_done()) {
            bench_exit(BENCH_EXIT_FAILED, "the last task is not done");
        }
    }

  private:
    alignas(64) uint64_t count = 0;
    alignas(64) tf::AsyncTask latest;
};

double wait_since(double start_ns, int operations)
{
    executor().wait_for_all();
    return (bench_now_ns() - start_ns) / operations;
}

double chain()
{
    Queue queue;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < CHAIN_TASKS; i++) {
        queue.submit();
    }
    const double task_ns = wait_since(start_ns, CHAIN_TASKS);
    queue.check(CHAIN_TASKS);
    return task_ns;
}

double roundtrip()
{
    alignas(64) uint64_t count = 0;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < ROUNDTRIPS; i++) {
        executor().silent_async([&count] { count++; });
        executor().wait_for_all();
    }
    const double task_ns = wait_since(start_ns, ROUNDTRIPS);
    check_count(count, ROUNDTRIPS);
    return task_ns;
}

void *submit_half(void *queue)
{
    static std::mutex guard;
    for (int i = 0; i < CHAIN_TASKS / 2; i++) {
        const std::lock_guard lock(guard);
        static_cast<Queue *>(queue)->submit();
    }
    return nullptr;
}

double shared_queue()
{
    Queue queue;
    const double start_ns = bench_now_ns();
    bench_on_two_threads(submit_half, &queue);
    const double task_ns = wait_since(start_ns, CHAIN_TASKS);
    queue.check(CHAIN_TASKS);
    return task_ns;
}

/* Gives the time of one round. */
double exchange_barriers(bool busy)
{
    std::array<Queue, 2> queues;
    const double start_ns = bench_now_ns();
    for (size_t turn = 0; turn < size_t{2} * BARRIER_ROUNDS; turn++) {
        Queue &from = queues[turn % 2];
        if (busy) {
            from.submit();
        }
        from.hand_over(queues[1 - turn % 2]);
    }
    const double round_ns = wait_since(start_ns, BARRIER_ROUNDS);
    for (const Queue &queue : queues) {
        queue.check(busy ? BARRIER_ROUNDS : 0);
    }
    return round_ns;
}

double barrier_pingpong()
{
    return exchange_barriers(false) / double{BARRIERS_PER_ROUND};
}

double wavefront()
{
    std::vector<uint32_t> grid(GRID_WORDS);
    grid_start(grid.data());

    const double start_ns = bench_now_ns();
    std::array<tf::AsyncTask, GRID_SIDE + 1> latest; /* of each column, after an empty one */
    for (size_t row = 0; row < GRID_SIDE; row++) {
        for (size_t column = 0; column < GRID_SIDE; column++) {
            uint32_t *cell = grid_cell(grid.data(), row, column);
            latest[column + 1] = executor().silent_dependent_async(
                [cell] { grid_step(cell); }, latest[column + 1], latest[column]);
        }
    }
    const double cell_ns = wait_since(start_ns, GRID_CELLS);
    grid_check(grid.data(), 1);
    return cell_ns;
}

/* Gives the time per node. */
double replay(tf::Taskflow &graph, int replays)
{
    const double start_ns = bench_now_ns();
    for (int i = 0; i < replays; i++) {
        executor().run(graph).wait();
    }
    return (bench_now_ns() - start_ns) / replays / static_cast<double>(graph.num_tasks());
}

double graph_chain_replay()
{
    alignas(64) uint64_t count = 0;
    tf::Taskflow graph;
    std::vector<tf::Task> nodes(GRAPH_CHAIN_NODES);
    for (tf::Task &node : nodes) {
        node = graph.emplace([&count] { count++; });
    }
    graph.linearize(nodes);
    const double node_ns = replay(graph, GRAPH_CHAIN_REPLAYS);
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
    tf::Taskflow graph;
    std::array<tf::Task, GRID_SIDE> latest; /* of each column */
    for (size_t row = 0; row < GRID_SIDE; row++) {
        for (size_t column = 0; column < GRID_SIDE; column++) {
            uint32_t *cell = grid_cell(grid.data(), row, column);
            tf::Task node = graph.emplace([cell] { grid_step(cell); });
            if (row > 0) {
                node.succeed(latest[column]);
            }
            if (column > 0) {
                node.succeed(latest[column - 1]);
            }
            latest[column] = node;
        }
    }
    const double build_ns = (bench_now_ns() - start_ns) / double{GRID_CELLS};
    const double replay_ns = replay(graph, replays);
    grid_check(grid.data(), replays);
    return {build_ns, replay_ns};
}

template <typename Body> void for_each_float(Body body)
{
    using Range = tf::IndexRange<size_t>;
    tf::Taskflow graph;
    graph.for_each_by_index(
        Range(0, TRIAD_FLOATS, 1),
        [body](const Range &range) {
            for (size_t i = range.begin(); i != range.end(); i++) {
                body(i);
            }
        },
        tf::StaticPartitioner());
    executor().run(graph).wait();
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
    uint64_t count = 0;
    executor().silent_async([&count] { count++; });
    executor().wait_for_all();
    bench_started();
    check_count(count, 1);
}

} // namespace

int main(int argc, char **argv)
{
    const bench_workload workloads[] = {
        {"chain", chain, BENCH_REPEATED},
        {"chain_events", chain, BENCH_REPEATED},
        {"roundtrip", roundtrip, BENCH_REPEATED},
        {"shared_queue", shared_queue, BENCH_REPEATED},
        {"barrier_pingpong", barrier_pingpong, BENCH_REPEATED},
        {"barrier_busy", [] { return exchange_barriers(true); }, BENCH_REPEATED},
        {"wavefront", wavefront, BENCH_REPEATED},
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

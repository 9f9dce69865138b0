/* The workloads in SYCL, for DPC++ and for Rondo.
 *
 * Work that needs no event goes through the extension's enqueue functions, which make none. Memory
 * is device USM, so the runtime tracks no accessors. DPC++ refuses to update a graph on its
 * CPU device. */
#include "../harness.h"
#include "sycl_device.hpp"

#include <array>
#include <sycl/sycl.hpp>
#include <vector>

namespace
{

namespace ext = sycl::ext::oneapi::experimental;

/* Queues that share events must share a context. */
sycl::queue new_queue(const sycl::property_list &properties)
{
    static const sycl::device device = bench_device();
    static const sycl::context context(device);
    return {context, device, properties};
}

class Counted
{
  public:
    // NOLINTNEXTLINE(misc-non-private-member-variables-in-classes): the workloads submit to it.
    sycl::queue queue = new_queue(sycl::property::queue::in_order());

    Counted()
    {
        queue.memset(count, 0, sizeof *count).wait();
    }

    void submit()
    {
        ext::single_task(queue, [count = count] { ++*count; });
    }

    sycl::event submit_with_event()
    {
        return queue.single_task([count = count] { ++*count; });
    }

    void close(uint64_t expected)
    {
        uint64_t counted = 0;
        queue.copy(count, &counted, 1).wait();
        check_count(counted, expected);
        sycl::free(count, queue);
    }

    double finish(double start_ns, int tasks)
    {
        queue.wait();
        const double task_ns = (bench_now_ns() - start_ns) / tasks;
        close(static_cast<uint64_t>(tasks));
        return task_ns;
    }

  private:
    uint64_t *count = sycl::malloc_device<uint64_t>(1, queue);
};

template <int tasks, typename Step> double repeat(Step step)
{
    Counted counted;
    const double start_ns = bench_now_ns();
    for (int i = 0; i < tasks; i++) {
        step(counted);
    }
    return counted.finish(start_ns, tasks);
}

double chain()
{
    return repeat<CHAIN_TASKS>([](Counted &counted) { counted.submit(); });
}

double chain_events()
{
    sycl::event previous;
    return repeat<CHAIN_TASKS>([&](Counted &counted) { previous = counted.submit_with_event(); });
}

double roundtrip()
{
    return repeat<ROUNDTRIPS>([](Counted &counted) {
        counted.submit();
        counted.queue.wait();
    });
}

void *submit_half(void *counted)
{
    for (int i = 0; i < CHAIN_TASKS / 2; i++) {
        static_cast<Counted *>(counted)->submit();
    }
    return nullptr;
}

double shared_queue()
{
    Counted counted;
    const double start_ns = bench_now_ns();
    bench_on_two_threads(submit_half, &counted);
    return counted.finish(start_ns, CHAIN_TASKS);
}

/* Gives the time of one round. */
double exchange_barriers(bool busy)
{
    std::array<Counted, 2> sides;
    std::vector<sycl::event> reached(1);
    const double start_ns = bench_now_ns();
    for (size_t turn = 0; turn < size_t{2} * BARRIER_ROUNDS; turn++) {
        Counted &from = sides[turn % 2];
        if (busy) {
            from.submit();
        }
        reached[0] = from.queue.ext_oneapi_submit_barrier();
        sides[1 - turn % 2].queue.ext_oneapi_submit_barrier(reached);
    }
    sides[0].queue.wait();
    const double round_ns = (bench_now_ns() - start_ns) / double{BARRIER_ROUNDS};
    for (Counted &side : sides) {
        side.close(busy ? BARRIER_ROUNDS : 0);
    }
    return round_ns;
}

class Grid
{
  public:
    // NOLINTNEXTLINE(misc-non-private-member-variables-in-classes): the workloads submit to it.
    sycl::queue queue = new_queue({});

    Grid()
    {
        grid_start(words.data());
        queue.copy(words.data(), grid, GRID_WORDS).wait();
    }

    void submit()
    {
        std::array<sycl::event, GRID_SIDE> latest; /* of each column */
        for (size_t row = 0; row < GRID_SIDE; row++) {
            for (size_t column = 0; column < GRID_SIDE; column++) {
                uint32_t *cell = grid_cell(grid, row, column);
                latest[column] = queue.submit([&](sycl::handler &handler) {
                    if (row > 0) {
                        handler.depends_on(latest[column]);
                    }
                    if (column > 0) {
                        handler.depends_on(latest[column - 1]);
                    }
                    handler.single_task([cell] { GRID_STEP(cell); });
                });
            }
        }
    }

    void close(int passes)
    {
        queue.copy(grid, words.data(), GRID_WORDS).wait();
        grid_check(words.data(), passes);
        sycl::free(grid, queue);
    }

  private:
    std::vector<uint32_t> words = std::vector<uint32_t>(GRID_WORDS);
    uint32_t *grid = sycl::malloc_device<uint32_t>(GRID_WORDS, queue);
};

double wavefront()
{
    Grid grid;
    const double start_ns = bench_now_ns();
    grid.submit();
    grid.queue.wait();
    const double cell_ns = (bench_now_ns() - start_ns) / double{GRID_CELLS};
    grid.close(1);
    return cell_ns;
}

struct GraphTimes {
    double build_ns, replay_ns;
};

/* Gives times per node. The graph skips the check for cycles, which recording cannot make. */
template <typename Submit>
GraphTimes run_graph(sycl::queue &queue, int nodes, int replays, Submit submit)
{
    const double start_ns = bench_now_ns();
    ext::command_graph graph(queue, {ext::property::graph::no_cycle_check()});
    graph.begin_recording(queue);
    submit();
    graph.end_recording();
    auto executable = graph.finalize();
    const double built_ns = bench_now_ns();
    for (int i = 0; i < replays; i++) {
        ext::execute_graph(queue, executable);
        queue.wait();
    }
    return {(built_ns - start_ns) / nodes, (bench_now_ns() - built_ns) / nodes / replays};
}

double graph_chain_replay()
{
    Counted counted;
    const GraphTimes times = run_graph(counted.queue, GRAPH_CHAIN_NODES, GRAPH_CHAIN_REPLAYS, [&] {
        for (int i = 0; i < GRAPH_CHAIN_NODES; i++) {
            counted.submit();
        }
    });
    counted.close(uint64_t{GRAPH_CHAIN_NODES} * GRAPH_CHAIN_REPLAYS);
    return times.replay_ns;
}

GraphTimes run_grid(int replays)
{
    Grid grid;
    const GraphTimes times = run_graph(grid.queue, GRID_CELLS, replays, [&] { grid.submit(); });
    grid.close(replays);
    return times;
}

double triad()
{
    sycl::queue queue = new_queue(sycl::property::queue::in_order());
    float *a = sycl::malloc_device<float>(TRIAD_FLOATS, queue);
    float *b = sycl::malloc_device<float>(TRIAD_FLOATS, queue);
    float *c = sycl::malloc_device<float>(TRIAD_FLOATS, queue);
    const sycl::range<1> all(TRIAD_FLOATS);
    const auto scale_add = [=](size_t i) { a[i] = b[i] + float{TRIAD_SCALE} * c[i]; };
    ext::parallel_for(queue, all, [=](size_t i) {
        b[i] = TRIAD_B(i);
        c[i] = TRIAD_C(i);
    });
    ext::parallel_for(queue, all, scale_add);
    queue.wait();

    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < TRIAD_PASSES; pass++) {
        ext::parallel_for(queue, all, scale_add);
    }
    queue.wait();
    const double elapsed_ns = bench_now_ns() - start_ns;

    check_triad_on(queue, a);
    for (float *array : {a, b, c}) {
        sycl::free(array, queue);
    }
    return triad_gb_per_second(elapsed_ns);
}

void first_task()
{
    Counted counted;
    counted.submit();
    counted.queue.wait();
    bench_started();
    counted.close(1);
}

} // namespace

int main(int argc, char **argv)
{
    const bench_workload workloads[] = {
        {"chain", chain, BENCH_REPEATED},
        {"chain_events", chain_events, BENCH_REPEATED},
        {"roundtrip", roundtrip, BENCH_REPEATED},
        {"shared_queue", shared_queue, BENCH_REPEATED},
        {"barrier_pingpong", [] { return exchange_barriers(false) / double{BARRIERS_PER_ROUND}; },
         BENCH_REPEATED},
        {"barrier_busy", [] { return exchange_barriers(true); }, BENCH_REPEATED},
        {"wavefront", wavefront, BENCH_REPEATED},
        {"graph_chain_replay", graph_chain_replay, BENCH_REPEATED},
        {"graph_grid_replay", [] { return run_grid(GRAPH_GRID_REPLAYS).replay_ns; },
         BENCH_REPEATED},
        {"graph_grid_build", [] { return run_grid(1).build_ns; }, BENCH_REPEATED},
        {"triad_GBps", triad, BENCH_REPEATED},
        {"startup_ms", bench_startup_ms, BENCH_REPEATED},
        {"startup_KiB", bench_startup_kib, BENCH_REPEATED},
    };
    const bench_suite suite = {workloads, std::size(workloads), first_task, nullptr, nullptr};
    return bench_main(argc, argv, &suite);
}

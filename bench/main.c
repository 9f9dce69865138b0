/* The program behind `rondo bench`. */
#include "fixture.h"
#include "workloads.h"

static void first_task(void)
{
    const counted_queue counted = counted_queue_open();
    counted_queue_launch(&counted, NULL);
    must(rondo_queue_wait(counted.queue));
    bench_started();
    counted_queue_close(&counted, 1);
}

int main(int argc, char **argv)
{
    static const bench_workload workloads[] = {
        {"chain", chain, BENCH_REPEATED},
        {"chain_events", chain_events, BENCH_REPEATED},
        {"roundtrip", roundtrip, BENCH_REPEATED},
        {"shared_queue", shared_queue, BENCH_REPEATED},
        {"barrier_pingpong", barrier_pingpong, BENCH_REPEATED},
        {"barrier_busy", barrier_busy, BENCH_REPEATED},
        {"wavefront", wavefront, BENCH_REPEATED},
        {"graph_chain_replay", graph_chain_replay, BENCH_REPEATED},
        {"graph_grid_replay", graph_grid_replay, BENCH_REPEATED},
        {"graph_grid_build", graph_grid_build, BENCH_REPEATED},
        {"graph_grid_first_build", graph_grid_build, BENCH_ONCE},
        {"graph_update", graph_update, BENCH_REPEATED},
        {"triad_GBps", triad, BENCH_REPEATED},
        {"startup_ms", bench_startup_ms, BENCH_REPEATED},
        {"startup_KiB", bench_startup_kib, BENCH_REPEATED},
        {"pending_bytes", pending_bytes, BENCH_ONCE},
        {"graph_node_bytes", graph_node_bytes, BENCH_ONCE},
        {"growth_KiB", growth_kib, BENCH_ONCE},
        {"idle_cpu_percent", idle_cpu_percent, BENCH_ONCE},
    };
    const bench_suite suite = {workloads, sizeof workloads / sizeof workloads[0], first_task,
                               select_device};
    return bench_main(argc, argv, &suite);
}

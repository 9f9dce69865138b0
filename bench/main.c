/* The program behind `rondo bench`. */
#include "fixture.h"
#include "workloads.h"

#include <string.h>

static void first_task(void)
{
    const counted_queue counted = counted_queue_open();
    counted_queue_launch(&counted, NULL);
    must(rondo_queue_wait(counted.queue));
    bench_started();
    counted_queue_close(&counted, 1);
}

/* Ten million kernels would take a GPU minutes, so it goes without the figures of footprint.c. The
 * host has no driver whose launches could differ or contend. */
static bool suits_device(const char *name)
{
    if (strncmp(name, "raw_", strlen("raw_")) == 0) {
        return cuda_ordinal() >= 0;
    }
    if (strstr(name, "_mixed") || strstr(name, "_shuffled") || strstr(name, "_submitters")) {
        return !device_is_host();
    }
    return device_is_host() || !(strstr(name, "_bytes") || strstr(name, "growth_"));
}

int main(int argc, char **argv)
{
    static const bench_workload workloads[] = {
        {"chain", chain, BENCH_REPEATED},
        {"raw_chain", raw_chain, BENCH_REPEATED},
        {"chain_mixed", chain_mixed, BENCH_REPEATED},
        {"raw_chain_mixed", raw_chain_mixed, BENCH_REPEATED},
        {"chain_shuffled", chain_shuffled, BENCH_REPEATED},
        {"raw_chain_shuffled", raw_chain_shuffled, BENCH_REPEATED},
        {"chain_events", chain_events, BENCH_REPEATED},
        {"raw_chain_events", raw_chain_events, BENCH_REPEATED},
        {"many_submitters", many_submitters, BENCH_REPEATED},
        {"raw_many_submitters", raw_many_submitters, BENCH_REPEATED},
        {"roundtrip", roundtrip, BENCH_REPEATED},
        {"raw_roundtrip", raw_roundtrip, BENCH_REPEATED},
        {"shared_queue", shared_queue, BENCH_REPEATED},
        {"barrier_pingpong", barrier_pingpong, BENCH_REPEATED},
        {"raw_barrier_pingpong", raw_barrier_pingpong, BENCH_REPEATED},
        {"barrier_busy", barrier_busy, BENCH_REPEATED},
        {"cross_queue", cross_queue, BENCH_REPEATED},
        {"raw_cross_queue", raw_cross_queue, BENCH_REPEATED},
        {"kernel_host_task", kernel_host_task, BENCH_REPEATED},
        {"raw_kernel_host_task", raw_kernel_host_task, BENCH_REPEATED},
        {"wavefront", wavefront, BENCH_REPEATED},
        {"graph_chain_replay", graph_chain_replay, BENCH_REPEATED},
        {"raw_graph_chain_replay", raw_graph_chain_replay, BENCH_REPEATED},
        {"graph_chain_build", graph_chain_build, BENCH_REPEATED},
        {"raw_graph_chain_build", raw_graph_chain_build, BENCH_REPEATED},
        {"graph_chain_update", graph_chain_update, BENCH_REPEATED},
        {"raw_graph_chain_update", raw_graph_chain_update, BENCH_REPEATED},
        {"graph_chain_update_tenth", graph_chain_update_tenth, BENCH_REPEATED},
        {"raw_graph_chain_update_tenth", raw_graph_chain_update_tenth, BENCH_REPEATED},
        {"graph_grid_replay", graph_grid_replay, BENCH_REPEATED},
        {"graph_grid_build", graph_grid_build, BENCH_REPEATED},
        {"graph_grid_first_build", graph_grid_build, BENCH_ONCE},
        {"graph_update", graph_update, BENCH_REPEATED},
        {"graph_loop", graph_loop, BENCH_REPEATED},
        {"raw_graph_loop", raw_graph_loop, BENCH_REPEATED},
        {"triad_GBps", triad, BENCH_REPEATED},
        {"raw_triad_GBps", raw_triad, BENCH_REPEATED},
        {"rms_norm", rms_norm, BENCH_REPEATED},
        {"reduce", reduce, BENCH_ONCE},
        {"scan", scan, BENCH_ONCE},
        {"sort", sort, BENCH_ONCE},
        {"startup_ms", bench_startup_ms, BENCH_REPEATED},
        {"startup_KiB", bench_startup_kib, BENCH_REPEATED},
        {"pending_bytes", pending_bytes, BENCH_ONCE},
        {"graph_node_bytes", graph_node_bytes, BENCH_ONCE},
        {"growth_KiB", growth_kib, BENCH_ONCE},
        {"idle_cpu_percent", idle_cpu_percent, BENCH_ONCE},
    };
    const bench_suite suite = {workloads, sizeof workloads / sizeof workloads[0], first_task,
                               select_device, suits_device};
    return bench_main(argc, argv, &suite);
}

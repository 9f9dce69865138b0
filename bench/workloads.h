/* Rondo's workloads. Each gives nanoseconds per operation, unless its name has a unit. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

/* queues.c */
double chain(void);
double chain_mixed(void);
double chain_shuffled(void);
double chain_events(void);
double many_submitters(void);
double roundtrip(void);
double shared_queue(void);
double barrier_pingpong(void);
double barrier_busy(void);
double cross_queue(void);
double kernel_host_task(void);
double wavefront(void);

/* graphs.c */
double graph_chain_replay(void);
double graph_chain_build(void);
double graph_chain_update(void);
double graph_chain_update_tenth(void);
double graph_grid_replay(void);
double graph_grid_build(void);
double graph_update(void);
double graph_loop(void);
double graph_node_bytes(void);

/* triad.c */
double triad(void);

/* rms_norm.c */
double rms_norm(void);

/* algorithms.c */
double reduce(void);
double scan(void);
double sort(void);

/* raw_cuda.c: the same workloads, with no Rondo in them */
double raw_chain(void);
double raw_chain_mixed(void);
double raw_chain_shuffled(void);
double raw_chain_events(void);
double raw_many_submitters(void);
double raw_roundtrip(void);
double raw_barrier_pingpong(void);
double raw_cross_queue(void);
double raw_kernel_host_task(void);
double raw_graph_chain_replay(void);
double raw_graph_chain_build(void);
double raw_graph_chain_update(void);
double raw_graph_chain_update_tenth(void);
double raw_triad(void);

/* raw_loop.c */
double raw_graph_loop(void);

/* footprint.c */
double pending_bytes(void);
double growth_kib(void);
double idle_cpu_percent(void);

#endif

/* The steps that most graph scenarios take. */
#include "stress.h"

rondo_graph *stress_graph(void)
{
    rondo_graph *graph;
    OK(rondo_graph_create(stress_device, &graph));
    return graph;
}

rondo_queue *stress_builder(rondo_graph *graph)
{
    rondo_queue *builder;
    OK(rondo_graph_builder(graph, &builder));
    return builder;
}

rondo_marker *stress_marker(void)
{
    rondo_marker *marker;
    OK(rondo_marker_create(&marker));
    return marker;
}

rondo_exec *stress_finalize(rondo_graph *graph)
{
    rondo_exec *exec;
    OK(rondo_graph_finalize(graph, 0, &exec));
    return exec;
}

rondo_graph *stress_record(rondo_queue *queue)
{
    rondo_graph *graph = stress_graph();
    OK(rondo_graph_begin_recording(graph, queue));
    return graph;
}

rondo_exec *stress_seal(rondo_graph *graph)
{
    rondo_exec *exec = stress_finalize(graph);
    rondo_graph_release(graph);
    return exec;
}

rondo_status stress_replay(rondo_queue *queue, rondo_exec *exec)
{
    rondo_event *launch;
    OK(rondo_exec_launch(queue, exec, NULL, &launch));
    return stress_finish_event(launch);
}

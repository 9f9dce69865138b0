/* Building and updating the driver's graphs. */
#include "rig.h"

/* The waits have a deadline, so they poll the driver and never block in it. */
static void update_many_times(void)
{
    enum { UPDATES = 100 };
    rondo_event **node = kept();
    rondo_exec *exec = new_pair(node);
    rondo_queue *queue = new_queue();
    for (int i = 0; i < UPDATES; i++) {
        assert_ok(rondo_exec_set_args(exec, *node, RONDO_ARGS(add_to_each, (float)i, NULL)));
        assert_completes(submit_launch(queue, exec, NULL));
    }
    assert_int_equal(mock->graph_launches, UPDATES);
    assert_int_equal(mock->argument_blocks, 2);
}

CASE_WITH(any_updates_leak_nothing, update_many_times, "")
CASE_WITH(hip_6_3_updates_leak_nothing, update_many_times, "MOCK_GPU_VERSION=60300000")

CASE(any_plain_copy_can_become_a_box_and_back, FRESH_PROCESS)
{
    start("");
    char *to = new_memory(RONDO_MEMORY_DEVICE, 64);
    char *from = new_memory(RONDO_MEMORY_DEVICE, 64);
    rondo_graph *graph = new_graph();
    rondo_queue *chain = new_chain(graph);
    rondo_event **node = kept();
    assert_ok(try_kernel(chain, NULL));
    assert_ok(rondo_copy(chain, to, from, 64, NULL, node));
    rondo_exec *exec = finalize(graph);
    run_exec(exec);
    const rondo_pitch pitch = {16, 64};
    assert_ok(rondo_exec_set_copy_3d(exec, *node, to, pitch, from, pitch, (rondo_extent){8, 4, 1}));
    run_exec(exec);
    assert_ok(rondo_exec_set_copy(exec, *node, to, from, 64));
    run_exec(exec);
    assert_int_equal(mock->graph_launches, 3);
}

CASE(any_graph_that_the_driver_does_not_build_runs_node_by_node, FRESH_PROCESS)
{
    static const char *const calls[] = {"capture_end", "exec_create"};
    start("");
    for (int i = 0; i < 2; i++) {
        fail_next(calls[i], RONDO__GPU_OUT_OF_MEMORY);
        run_exec(new_pair(NULL));
        assert_int_equal(mock->launches, 2 * (i + 1));
    }
    assert_int_equal(mock->graph_launches, 0);
}

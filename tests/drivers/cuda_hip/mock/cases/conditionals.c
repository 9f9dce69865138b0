/* While and if nodes. The mock's graphs do no work, so these cases look at what the driver is
 * given. Each kernel that stands just before a conditional, or last in a loop, is the setter. */
#include "rig.h"

static rondo_exec *new_kernels(int count)
{
    rondo_graph *graph = new_graph();
    rondo_queue *chain = new_chain(graph);
    for (int i = 0; i < count; i++) {
        assert_ok(try_kernel(chain, NULL));
    }
    return finalize(graph);
}

/* A fill, the loop and a kernel. */
static rondo_exec *new_loop(const uint32_t *condition, rondo_exec *body, rondo_event **out_node)
{
    rondo_graph *graph = new_graph();
    rondo_queue *chain = new_chain(graph);
    assert_ok(rondo_fill(chain, new_cells(1), "", 1, 1, NULL, NULL));
    assert_ok(rondo_while(chain, condition, body, NULL, out_node));
    assert_ok(try_kernel(chain, NULL));
    return finalize(graph);
}

static uint32_t *new_condition(void)
{
    return new_memory(RONDO_MEMORY_DEVICE, sizeof(uint32_t));
}

/* A loop of two iterations, as the host runs it: the body's copies shift zeros in. */
static void assert_host_runs_loop(void)
{
    uint32_t *values = new_host_memory(3 * sizeof *values);
    values[0] = values[1] = 1;
    rondo_graph *body = new_graph();
    rondo_queue *chain = new_chain(body);
    assert_ok(rondo_copy(chain, &values[0], &values[1], sizeof *values, NULL, NULL));
    submit_task(chain, count_task, new_cells(1), NULL); /* so that each copy is done at once */
    assert_ok(rondo_copy(chain, &values[1], &values[2], sizeof *values, NULL, NULL));
    run_exec(new_loop(values, finalize(body), NULL));
    assert_int_equal(values[0], 0);
}

/* The condition is 0, so the host launches only the kernel behind the loop. */
static void assert_host_decides(void)
{
    rondo_exec *exec = new_loop(new_host_memory(sizeof(uint32_t)), new_kernels(1), NULL);
    const int launches = mock->launches;
    const int graph_launches = mock->graph_launches;
    run_exec(exec);
    assert_int_equal(mock->launches, launches + 1);
    assert_int_equal(mock->graph_launches, graph_launches);
}

CASE(cuda_gets_a_loop_in_one_graph, FRESH_PROCESS)
{
    start("MOCK_GPU_WAITS=0");
    run_exec(new_loop(new_condition(), new_kernels(2), NULL));
    assert_string_equal(mock->shape, "fill kernel<1 while<2 kernel<3 {kernel kernel<1 early<2}");
    assert_int_equal(mock->graph_launches, 1);
    assert_int_equal(mock->launches, 0);
}

CASE(cuda_gets_nested_conditionals_with_their_edges, FRESH_PROCESS)
{
    start("MOCK_GPU_ARCHITECTURE=80");
    rondo_graph *body = new_graph();
    rondo_queue *builder = new_builder(body);
    assert_ok(rondo_if(builder, new_condition(), new_kernels(1), NULL, NULL));
    assert_ok(rondo_while(builder, new_condition(), new_kernels(0), NULL, NULL));
    run_exec(new_loop(new_condition(), finalize(body), NULL));
    assert_string_equal(mock->shape, "fill kernel<1 while<2 kernel<3 "
                                     "{kernel while<1 kernel if<3 kernel<2<4 {kernel} {kernel}}");
}

CASE(cuda_changes_a_bodys_kernel_in_place_and_builds_again_for_a_condition, FRESH_PROCESS)
{
    start("MOCK_GPU_ARCHITECTURE=80");
    rondo_graph *body = new_graph();
    rondo_event **nodes[] = {kept(), kept()};
    assert_ok(try_kernel(new_builder(body), nodes[0]));
    rondo_exec *child = finalize(body);
    rondo_exec *exec = new_loop(new_condition(), child, nodes[1]);
    assert_ok(rondo_exec_set_args(child, *nodes[0], RONDO_ARGS(add_to_each, 123, NULL)));
    assert_ok(rondo_exec_set_subgraph(exec, *nodes[1], child));
    run_exec(exec);
    assert_int_equal(mock->kernel_nodes_set, 1);
    assert_int_equal(mock->execs_created, 1);

    assert_ok(rondo_exec_set_condition(exec, *nodes[1], new_condition()));
    run_exec(exec);
    assert_int_equal(mock->execs_created, 2);
    assert_ok(rondo_exec_set_enabled(exec, *nodes[1], false));
    run_exec(exec);
    assert_string_equal(mock->shape, "fill kernel<1");
}

CASE(cuda_keeps_a_loop_inside_one_that_needs_the_host, FRESH_PROCESS)
{
    start("MOCK_GPU_ARCHITECTURE=80");
    rondo_graph *body = new_graph();
    rondo_queue *chain = new_chain(body);
    assert_ok(rondo_while(chain, new_condition(), new_kernels(1), NULL, NULL));
    submit_task(chain, count_task, new_cells(1), NULL);
    rondo_exec *child = finalize(body);
    mock->shape[0] = '\0';
    new_loop(new_condition(), child, NULL);
    assert_string_equal(mock->shape, "kernel while<1 {kernel kernel<1}");
}

CASE_WITH(any_loop_with_a_host_task_runs_on_the_host, assert_host_runs_loop, "")
CASE_WITH(hip_leaves_loops_to_the_host, assert_host_decides, "")
CASE_WITH(cuda_12_3_leaves_loops_to_the_host, assert_host_decides, "MOCK_GPU_VERSION=12030")

CASE(cuda_leaves_a_loop_to_the_host_if_the_driver_refuses_it, FRESH_PROCESS)
{
    static const char *const calls[] = {"create_handle", "add_node", "capture_into", "exec_create"};
    start("");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        fail_next(calls[i], RONDO__GPU_OUT_OF_MEMORY);
        assert_host_decides();
        assert_null(mock->failing_call);
    }
}

CASE_WITH(cuda_survives_a_body_whose_capture_is_invalidated, assert_host_decides,
          "MOCK_GPU_SPOILS_BODIES=1")

CASE(cuda_fails_a_launch_whose_update_the_driver_refuses, FRESH_PROCESS)
{
    start("");
    rondo_event **node = kept();
    rondo_exec *exec = new_loop(new_condition(), new_kernels(1), node);
    assert_ok(rondo_exec_set_condition(exec, *node, new_condition()));
    fail_next("exec_create", RONDO__GPU_OUT_OF_MEMORY);
    assert_ends(RONDO_ERR_UNSUPPORTED, submit_launch(new_queue(), exec, NULL));
    assert_message("finalize the graph again");
    assert_int_equal(mock->launches, 0);
}

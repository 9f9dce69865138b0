/* Which launches go out in batches, and which start early. */
#include "rig.h"

#include <rondo/module.h>
#include <string.h>

enum { BATCH = 32, WARM_UP_BATCHES = 20, HUGE_RANGE = 1 << 24 };

typedef struct pattern {
    size_t range; /* of each batch's first kernel; the others have one item */
    float step;   /* by which the argument changes from one kernel to the next */
} pattern;

/* The kernels line up behind an event, so that no clock decides what is batched. */
static void run_lined_up(rondo_queue *queue, int count, pattern how)
{
    static float amount;
    rondo_event *start = new_user_event();
    for (int i = 0; i < count; i++) {
        amount += how.step;
        assert_ok(rondo_launch(queue, &add_to_each, RONDO_RANGE(i ? 1 : how.range),
                               RONDO_ARGS(add_to_each, amount, NULL), RONDO_AFTER(i ? NULL : start),
                               NULL));
    }
    assert_ok(rondo_user_event_complete(start));
    assert_ok(rondo_queue_wait(queue));
}

static rondo_queue *new_warm_queue(int count)
{
    rondo_queue *queue = new_queue();
    for (int i = 0; i < WARM_UP_BATCHES; i++) {
        run_lined_up(queue, count, (pattern){1, 0});
    }
    mock->launches = mock->graph_launches = mock->kernel_nodes_set = 0;
    return queue;
}

CASE(cuda_batch_sets_only_the_nodes_that_changed, FRESH_PROCESS)
{
    start("");
    rondo_queue *queue = new_warm_queue(5);
    run_lined_up(queue, 5, (pattern){1, 0});
    assert_int_equal(mock->kernel_nodes_set, 0);
    run_lined_up(queue, 5, (pattern){1, 1});
    assert_int_equal(mock->kernel_nodes_set, 5);
    assert_int_equal(mock->graph_launches, 2);
    assert_int_equal(mock->launches, 0);
    assert_int_equal(mock->execs_created, 1);
}

CASE(cuda_program_that_never_repeats_builds_one_graph, FRESH_PROCESS)
{
    start("");
    rondo_queue *queue = new_queue();
    for (size_t range = 1; range <= 100; range++) {
        run_lined_up(queue, BATCH, (pattern){range, 1});
        run_lined_up(queue, 5, (pattern){range, 1});
    }
    assert_int_equal(mock->execs_created, 1);
    assert_in_range(mock->graph_launches, 90, 100);
}

CASE(cuda_cache_of_graphs_is_bounded_and_goes_with_its_queue, FRESH_PROCESS)
{
    start("");
    rondo_queue *queue;
    assert_ok(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue));
    for (size_t range = 1; range <= 300; range++) {
        for (int i = 0; i < WARM_UP_BATCHES; i++) {
            run_lined_up(queue, 3, (pattern){range, 0});
        }
    }
    assert_in_range(mock->execs_created, 65, 300);
    assert_in_range(mock->argument_blocks, 3, 64 * 3);
    rondo_queue_release(queue);
    assert_int_equal(mock->argument_blocks, 0);
}

CASE(cuda_batch_that_the_driver_refuses_runs_kernel_by_kernel, FRESH_PROCESS)
{
    static const char *const calls[] = {"set_kernel_node", "exec_launch"};
    start("");
    rondo_queue *queue = new_warm_queue(5);
    for (int i = 0; i < 2; i++) {
        fail_next(calls[i], RONDO__GPU_OUT_OF_MEMORY);
        run_lined_up(queue, 5, (pattern){1, 1});
        assert_int_equal(mock->launches, 5 * (i + 1));
        mock->kernel_nodes_set = 0;
        run_lined_up(queue, 5, (pattern){1, 0});
        assert_int_equal(mock->kernel_nodes_set, i == 0 ? 5 : 4); /* the last is as before */
    }
}

CASE(cuda_graphs_are_uploaded_before_their_first_update, FRESH_PROCESS)
{
    start("");
    rondo_queue *queue = new_queue();
    for (int i = 0; i < WARM_UP_BATCHES; i++) {
        run_lined_up(queue, 5, (pattern){1, 1});
    }
    assert_true(mock->kernel_nodes_set > 0);

    rondo_event **node = kept();
    rondo_exec *exec = new_pair(node);
    assert_ok(rondo_exec_set_args(exec, *node, RONDO_ARGS(add_to_each, 2, NULL)));
    run_exec(exec);
    assert_int_equal(mock->updates_before_upload, 0);
}

static void never_batch(void)
{
    run_lined_up(new_warm_queue(BATCH), BATCH, (pattern){1, 0});
    assert_int_equal(mock->launches, BATCH);
}

CASE_WITH(cuda_batching_can_be_switched_off, never_batch, "RONDO_BATCHING=Off")
CASE_WITH(hip_does_not_batch, never_batch, "")

CASE(any_unknown_setting_of_batching_is_refused, FRESH_PROCESS)
{
    start("RONDO_BATCHING=maybe");
    rondo_queue *queue;
    assert_int_equal(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue), RONDO_ERR_INVALID);
    assert_non_null(strstr(rondo_last_error(), "RONDO_BATCHING is \"maybe\""));
}

static int early_launches_of(size_t range)
{
    const int before = mock->early_launches;
    run_lined_up(new_queue(), 1, (pattern){range, 0});
    return mock->early_launches - before;
}

CASE(cuda_only_small_kernels_start_early, FRESH_PROCESS)
{
    start("");
    assert_int_equal(early_launches_of(1), 1);
    assert_int_equal(early_launches_of(HUGE_RANGE), 0);
}

static void start_none_early(void)
{
    assert_int_equal(early_launches_of(1), 0);
}

CASE_WITH(cuda_kernel_of_an_older_dialect_never_starts_early, start_none_early, "MOCK_GPU_WAITS=0")
CASE_WITH(cuda_sm_89_starts_nothing_early, start_none_early, "MOCK_GPU_ARCHITECTURE=89")
CASE_WITH(cuda_12_2_starts_nothing_early, start_none_early, "MOCK_GPU_VERSION=12020")

CASE(cuda_graph_is_built_again_for_a_kernel_that_may_not_start_early, FRESH_PROCESS)
{
    start("");
    rondo_event **node = kept();
    rondo_exec *exec = new_pair(node);
    run_exec(exec);
    assert_int_equal(mock->early_launches, 1);

    assert_ok(rondo_exec_set_range(exec, *node, RONDO_RANGE(HUGE_RANGE)));
    run_exec(exec);
    assert_int_equal(mock->execs_created, 2);
    assert_int_equal(mock->early_launches, 1);
}

static bool loads_with_wait(void)
{
    static const char ptx[] = ".version 8.0\n.target sm_75\n// from sm_90: griddepcontrol.wait;\n";
    rondo_module *module;
    assert_ok(rondo_module_load(device, ptx, sizeof ptx, &module));
    rondo_module_unload(module);
    return mock->loaded_waiting_ptx;
}

CASE(cuda_older_ptx_gets_its_wait_on_sm_90, FRESH_PROCESS)
{
    start("");
    assert_true(loads_with_wait());
}

CASE(cuda_older_ptx_stays_as_it_is_on_sm_80, FRESH_PROCESS)
{
    start("MOCK_GPU_ARCHITECTURE=80");
    assert_false(loads_with_wait());
}

/* Only a blocking call makes this mock finish its work. */
CASE(any_wait_for_an_out_of_order_queue_blocks_in_the_driver, FRESH_PROCESS)
{
    start("");
    rondo_queue *queue = new_queue_with(RONDO_QUEUE_OUT_OF_ORDER);
    mock->unanswered_polls = INT32_MAX;
    for (int i = 0; i < 6; i++) {
        assert_ok(try_kernel(queue, NULL));
    }
    assert_ok(rondo_queue_wait(queue));
    assert_int_equal(mock->unanswered_polls, 0);
}

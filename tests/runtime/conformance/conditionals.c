/* While and if nodes. */
#include "kernels/conditionals.h"

#include "arithmetic.h"

#include <rondo/algorithm.h>
#include <stdlib.h>
#include <string.h>

static const rondo_memory_kind memory_kinds[] = {RONDO_MEMORY_DEVICE, RONDO_MEMORY_HOST,
                                                 RONDO_MEMORY_SHARED};

static uint32_t *new_condition(rondo_memory_kind kind)
{
    return new_memory(kind, sizeof(uint32_t));
}

static rondo_event *submit_set(rondo_queue *queue, uint32_t *condition, uint32_t value)
{
    rondo_event **event = kept();
    assert_ok(rondo_fill(queue, condition, &value, sizeof value, 1, NULL, event));
    return *event;
}

static void submit_count_down(rondo_queue *queue, uint32_t *left)
{
    assert_ok(
        rondo_launch(queue, &count_down, RONDO_RANGE(1), RONDO_ARGS(count_down, left), NULL, NULL));
}

static rondo_event *submit_while(rondo_queue *queue, const uint32_t *condition, rondo_exec *body,
                                 const rondo_options *options)
{
    rondo_event **event = kept();
    assert_ok(rondo_while(queue, condition, body, options, event));
    return *event;
}

static rondo_event *submit_if(rondo_queue *queue, const uint32_t *condition, rondo_exec *body,
                              const rondo_options *options)
{
    rondo_event **event = kept();
    assert_ok(rondo_if(queue, condition, body, options, event));
    return *event;
}

/* A body that adds `amount` to *cell, and beside that takes 1 from *left. */
static rondo_exec *new_counted_body(uint32_t *left, int *cell, int amount)
{
    rondo_graph *graph = new_graph();
    submit_add(new_builder(graph), cell, amount, NULL);
    submit_count_down(new_builder(graph), left);
    return finalize(graph);
}

CASE(a_while_node_runs_in_its_place_until_its_condition_is_zero, BOTH_KINDS)
{
    int *trace = new_cells(1);
    for (size_t i = 0; i < COUNT_OF(memory_kinds); i++) {
        uint32_t *left = new_condition(memory_kinds[i]);
        rondo_graph *body = new_graph();
        rondo_queue *chain = new_chain(body);
        submit_digit(chain, trace, 2, NULL);
        submit_count_down(chain, left);
        submit_digit(chain, trace, 3, NULL);

        rondo_graph *graph = new_graph();
        rondo_queue *queue = new_recorder(graph);
        rondo_event *first = submit_digit(queue, trace, 1, NULL);
        rondo_event *loop = submit_while(queue, left, finalize(body), RONDO_AFTER(first));
        submit_digit(queue, trace, 4, RONDO_AFTER(loop));
        rondo_exec *exec = finalize(graph);

        static const int traces[] = {14, 1234, 123234, 12323234};
        for (uint32_t turn = 0; turn < 6; turn++) {
            assert_completes(submit_set(new_queue(), left, turn * 3 % 4));
            assert_int_equal(result_of(exec, trace), traces[turn * 3 % 4]);
        }
    }
}

CASE(an_if_node_runs_once_or_not_at_all, ONCE)
{
    int *cell = new_cells(1);
    for (size_t i = 0; i < COUNT_OF(memory_kinds); i++) {
        uint32_t *condition = new_condition(memory_kinds[i]);
        rondo_graph *graph = new_graph();
        rondo_queue *builder = new_builder(graph);
        rondo_event *last = submit_digit(builder, cell, 2, NULL);
        rondo_event *node = submit_if(builder, condition, new_digit_exec(cell, 1), NULL);
        assert_ok(rondo_graph_add_edge(graph, node, last));
        rondo_exec *exec = finalize(graph);

        static const uint32_t values[] = {1, 0, 1U << 31, 0, 256};
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            assert_completes(submit_set(new_queue(), condition, values[j]));
            assert_int_equal(result_of(exec, cell), values[j] ? 12 : 2);
        }
    }
}

CASE(an_if_node_in_a_loop_decides_again_in_each_iteration, ONCE)
{
    int *cell = new_cells(1);
    uint32_t *left = new_condition(RONDO_MEMORY_DEVICE);
    uint32_t *is_odd = new_condition(RONDO_MEMORY_DEVICE);
    rondo_graph *body = new_graph();
    rondo_queue *chain = new_chain(body);
    assert_ok(rondo_launch(chain, &test_odd, RONDO_RANGE(1), RONDO_ARGS(test_odd, left, is_odd),
                           NULL, NULL));
    submit_if(chain, is_odd, new_digit_exec(cell, 1), NULL);
    submit_digit(chain, cell, 2, NULL);
    submit_count_down(chain, left);

    rondo_graph *graph = new_graph();
    chain = new_chain(graph);
    submit_set(chain, left, 5);
    submit_while(chain, left, finalize(body), NULL);
    assert_int_equal(result_of(finalize(graph), cell), 12212212);
}

static int count_down_task(void *left)
{
    --*(uint32_t *)left;
    return 0;
}

CASE(a_host_task_can_set_a_condition_in_ordinary_memory, ONCE)
{
    static uint32_t left;
    int *cell = new_cells(1);
    rondo_graph *body = new_graph();
    submit_bump(new_builder(body), cell, NULL);
    submit_task(new_builder(body), count_down_task, &left, NULL);
    rondo_graph *graph = new_graph();
    submit_while(new_builder(graph), &left, finalize(body), NULL);
    left = 7;
    assert_int_equal(result_of(finalize(graph), cell), 7);
}

static int fail_at_three(void *runs)
{
    return ++*(int *)runs == 3;
}

CASE(a_failure_in_the_body_ends_the_loop_and_skips_what_follows, ONCE)
{
    int *cells = new_cells(4);
    uint32_t *left = new_condition(RONDO_MEMORY_DEVICE);
    rondo_graph *body = new_graph();
    rondo_queue *chain = new_chain(body);
    submit_task(chain, fail_at_three, &cells[0], LABEL("third time"));
    submit_bump(chain, &cells[1], NULL);
    submit_count_down(chain, left);

    rondo_graph *graph = new_graph();
    chain = new_chain(graph);
    submit_set(chain, left, 5);
    submit_while(chain, left, finalize(body), NULL);
    submit_bump(chain, &cells[2], NULL);
    submit_bump(new_builder(graph), &cells[3], NULL);
    rondo_exec *exec = finalize(graph);

    assert_ends(RONDO_ERR_TASK_FAILED, submit_launch(new_queue(), exec, NULL));
    assert_message("third time");
    assert_memory_equal(cells, ((int[]){3, 2, 0, 1}), 4 * sizeof *cells);
    run_exec(exec);
    assert_memory_equal(cells, ((int[]){8, 7, 1, 2}), 4 * sizeof *cells);
}

CASE(a_failure_before_a_loop_skips_it, ONCE)
{
    int *cell = new_cells(1);
    uint32_t *left = new_condition(RONDO_MEMORY_HOST);
    rondo_graph *graph = new_graph();
    rondo_queue *chain = new_chain(graph);
    submit_failure(chain, "before", NULL);
    submit_while(chain, left, new_counted_body(left, cell, 1), NULL);
    *left = 3;
    assert_ends(RONDO_ERR_TASK_FAILED, submit_launch(new_queue(), finalize(graph), NULL));
    assert_int_equal(*cell, 0);
}

CASE(a_loop_can_be_updated_by_node, ONCE)
{
    int *cell = new_cells(1);
    uint32_t *left[] = {new_condition(RONDO_MEMORY_DEVICE), new_condition(RONDO_MEMORY_HOST)};
    rondo_graph *graph = new_graph();
    rondo_queue *chain = new_chain(graph);
    submit_set(chain, left[0], 3);
    submit_set(chain, left[1], 5);
    rondo_event *loop = submit_while(chain, left[0], new_counted_body(left[0], cell, 1), NULL);
    submit_add(chain, cell, 1000, NULL);
    rondo_exec *exec = finalize(graph);
    assert_int_equal(result_of(exec, cell), 1003);

    assert_ok(rondo_exec_set_subgraph(exec, loop, new_counted_body(left[0], cell, 10)));
    assert_int_equal(result_of(exec, cell), 1030);
    assert_ok(rondo_exec_set_enabled(exec, loop, false));
    assert_int_equal(result_of(exec, cell), 1000);
    assert_int_equal(result_of(nest(exec, 1), cell), 1000);
    assert_ok(rondo_exec_set_subgraph(exec, loop, new_counted_body(left[1], cell, 100)));
    assert_ok(rondo_exec_set_condition(exec, loop, left[1]));
    assert_int_equal(result_of(exec, cell), 1000);
    assert_ok(rondo_exec_set_enabled(exec, loop, true));
    assert_int_equal(result_of(exec, cell), 1500);

    static uint32_t ordinary_zero;
    assert_ok(rondo_exec_set_condition(exec, loop, &ordinary_zero));
    assert_int_equal(result_of(exec, cell), 1000);
}

CASE(launches_of_a_loop_keep_their_values_through_updates, ONCE)
{
    enum { TRIPS = SCHEDULED ? 3 : 100 };
    int *cell = new_cells(1);
    uint32_t *left = new_condition(RONDO_MEMORY_DEVICE);
    rondo_exec *bodies[] = {new_counted_body(left, cell, 100), new_counted_body(left, cell, 10000)};
    rondo_graph *graph = new_graph();
    rondo_queue *chain = new_chain(graph);
    submit_set(chain, left, TRIPS);
    rondo_event *loop = submit_while(chain, left, new_counted_body(left, cell, 1), NULL);
    rondo_exec *exec = finalize(graph);

    rondo_queue *queue = new_queue();
    submit_launch(queue, exec, NULL);
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        assert_ok(rondo_exec_set_subgraph(exec, loop, bodies[i]));
        submit_launch(queue, exec, NULL);
    }
    assert_drains(RONDO_OK, queue);
    assert_int_equal(*cell, TRIPS * 10101);
}

CASE(an_algorithm_with_scratch_memory_can_stand_in_a_loop, ONCE)
{
    enum { COUNT = SCHEDULED ? 300 : 40000, TRIPS = 3 };
    uint32_t *numbers = new_host_memory((COUNT + 1) * sizeof *numbers);
    uint32_t *total = &numbers[COUNT];
    uint32_t *left = new_condition(RONDO_MEMORY_DEVICE);
    rondo_graph *body = new_graph();
    rondo_queue *chain = new_chain(body);
    rondo_policy *policy;
    assert_ok(rondo_policy_from_queue(chain, &policy));
    assert_ok(
        rondo_inclusive_scan(policy, numbers, numbers, COUNT, &rondo_sum_u32, NULL, NULL, NULL));
    assert_ok(rondo_reduce(policy, total, numbers, COUNT, &rondo_sum_u32, NULL, NULL, NULL));
    rondo_policy_release(policy);
    submit_count_down(chain, left);

    rondo_graph *graph = new_graph();
    chain = new_chain(graph);
    submit_set(chain, left, TRIPS);
    submit_while(chain, left, finalize(body), NULL);
    drop(body);
    numbers[0] = 1;
    run_graph(graph);

    /* Each scan gives the next diagonal of Pascal's triangle. */
    assert_int_equal(numbers[COUNT - 1], (uint32_t)((uint64_t)COUNT * (COUNT + 1) / 2));
    assert_int_equal(*total, (uint32_t)((uint64_t)COUNT * (COUNT + 1) * (COUNT + 2) / 6));
}

CASE(endless_loops_do_not_starve_other_work, ONCE)
{
    enum { LOOPS = 3 };
    uint32_t *goes_on = new_condition(RONDO_MEMORY_HOST);
    int *cells = new_cells(1 + LOOPS);
    rondo_exec *execs[LOOPS];
    for (int i = 0; i < LOOPS; i++) {
        rondo_graph *body = new_graph();
        if (i > 0) {
            submit_add(new_builder(body), &cells[1 + i], 0, NULL);
        }
        rondo_graph *graph = new_graph();
        submit_while(new_builder(graph), goes_on, finalize(body), NULL);
        execs[i] = finalize(graph);
    }
    rondo_exec *other = new_digit_exec(cells, 1);
    rondo_queue *queue = new_queue();
    assert_completes(submit_digit(queue, cells, 0, NULL)); /* a driver may wait to load a kernel */

    *goes_on = 1;
    rondo_event *loop = NULL;
    for (int i = 0; i < LOOPS; i++) {
        loop = submit_launch(new_queue(), execs[i], NULL);
    }
    submit_launch(queue, other, NULL);
    submit_task(queue, count_task, cells, NULL);
    const rondo_status status =
        rondo_event_wait_for(submit_digit(queue, cells, 3, NULL), PATIENCE_NS);
    const rondo_status loop_status = rondo_event_status(loop);
    __atomic_store_n(goes_on, 0, __ATOMIC_SEQ_CST);
    finish();
    assert_ok(status);
    assert_status(RONDO_NOT_READY, loop_status);
    assert_int_equal(cells[0], 23);
}

CASE(a_conditional_is_one_node_of_its_own_kind, ONCE)
{
    uint32_t *condition = new_condition(RONDO_MEMORY_DEVICE);
    rondo_exec *body = new_digit_exec(new_cells(1), 1);
    rondo_graph *graphs[] = {new_graph(), new_graph()};
    rondo_node_kind kind;
    rondo_event *node = submit_while(new_builder(graphs[0]), condition, body, NULL);
    assert_ok(rondo_graph_node_kind(graphs[0], node, &kind));
    assert_int_equal(kind, RONDO_NODE_WHILE);
    node = submit_if(new_builder(graphs[1]), condition, body, NULL);
    assert_ok(rondo_graph_node_kind(graphs[1], node, &kind));
    assert_int_equal(kind, RONDO_NODE_IF);
    assert_int_equal(rondo_graph_node_count(graphs[1]), 1);

    assert_status(RONDO_ERR_MISMATCH, rondo_exec_update(finalize(graphs[0]), graphs[1]));
    assert_message("is an if node, where .* is a while node");
}

CASE(misuse_of_a_conditional_is_refused, ONCE)
{
    uint32_t *condition = new_condition(RONDO_MEMORY_DEVICE);
    const uint32_t *unaligned = (const uint32_t *)((uintptr_t)new_cells(2) + 1);
    rondo_exec *body = new_digit_exec(new_cells(1), 1);
    rondo_graph *graph = new_graph();
    rondo_queue *builder = new_builder(graph);
    assert_refused(rondo_while(new_queue(), condition, body, NULL, no_event()), "queue is live");
    assert_refused(rondo_while(builder, NULL, body, NULL, no_event()), "condition is NULL");
    assert_refused(rondo_if(builder, condition, NULL, NULL, no_event()), "body is NULL");
    assert_refused(rondo_if(builder, unaligned, body, NULL, no_event()), "not aligned");
    assert_refused(rondo_if(builder, condition + 1, body, NULL, no_event()), "overruns");

    rondo_graph *marking = new_graph();
    submit_mark(new_builder(marking), new_marker(), RONDO_MARKER_EXTERNAL);
    assert_refused(rondo_while(builder, condition, nest(finalize(marking), 1), NULL, no_event()),
                   "external mark");
    assert_int_equal(rondo_graph_node_count(graph), 0);

    rondo_event *subgraph = submit_launch(builder, body, NULL);
    rondo_event *node = submit_if(builder, condition, body, NULL);
    rondo_exec *exec = finalize(graph);
    assert_refused(rondo_exec_set_condition(exec, subgraph, condition), "not a while or if");
    assert_refused(rondo_exec_set_condition(exec, node, NULL), "condition is NULL");
    assert_refused(rondo_exec_update_nodes(exec, &node, 1), "subgraph");
}

/* A random nest of conditionals and subgraphs, whose leaves count how often they run. */

enum { MOST_LEAVES = 128, MOST_DEPTH = 3 };

typedef struct random_nest {
    unsigned short shape[3], values[3]; /* the states of two generators */
    int *runs;
    int expected[MOST_LEAVES];
    int leaf_count;
} random_nest;

/* The graph will run `times` times. It counts `left` down, unless that is NULL. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static rondo_graph *new_random_graph(random_nest *self, int depth, int times, uint32_t *left)
{
    rondo_graph *graph = new_graph();
    rondo_queue *queue = nrand48(self->shape) % 2 ? new_chain(graph) : new_builder(graph);
    if (left) {
        submit_count_down(queue, left);
    }
    for (long parts = nrand48(self->shape) % 4; parts > 0; parts--) {
        const long choice = nrand48(self->shape) % (depth < MOST_DEPTH ? 12 : 6);
        if (choice < 6) {
            int *cell = &self->runs[self->leaf_count];
            self->expected[self->leaf_count++] = times;
            (void)(choice == 0 ? submit_task(queue, count_task, cell, NULL)
                               : submit_bump(queue, cell, NULL));
        } else if (choice == 6) {
            submit_launch(queue, finalize(new_random_graph(self, depth + 1, times, NULL)), NULL);
        } else {
            const bool repeats = choice > 8;
            const int value = (int)(nrand48(self->values) % (repeats ? 4 : 2));
            uint32_t *condition = new_condition(memory_kinds[nrand48(self->values) % 2]);
            rondo_event *set = submit_set(queue, condition, (uint32_t)value);
            rondo_exec *body = finalize(
                new_random_graph(self, depth + 1, times * value, repeats ? condition : NULL));
            (repeats ? submit_while : submit_if)(queue, condition, body, RONDO_AFTER(set));
        }
    }
    return graph;
}

CASE(random_nests_run_each_leaf_as_often_as_they_should_also_after_an_update, ONCE)
{
    const unsigned short seeds = SCHEDULED ? 10 : 60;
    for (unsigned short seed = 0; seed < seeds; seed++) {
        rondo_exec *exec = NULL;
        for (unsigned short version = 0; version < 2; version++) {
            random_nest self = {
                {1, seed, seed}, {version, seed, 2}, .runs = new_cells(MOST_LEAVES)};
            rondo_graph *graph = new_random_graph(&self, 0, 1, NULL);
            if (exec) {
                assert_ok(rondo_exec_update(exec, graph));
            } else {
                exec = finalize(graph);
            }
            for (int launch = 0; launch < 2; launch++) {
                memset(self.runs, 0, sizeof self.expected);
                run_exec(exec);
                if (memcmp(self.runs, self.expected, sizeof self.expected) != 0) {
                    fail_msg("seed %d, version %d: a leaf ran too often or too seldom", seed,
                             version);
                }
            }
        }
        fixture_end();
    }
}

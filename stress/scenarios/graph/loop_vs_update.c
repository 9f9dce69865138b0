/* A loop runs its steps again in place, so a step's counter must be reset before the next iteration
 * can reach it, and each iteration must see all that the branches of the last one wrote. Meanwhile
 * the body is replaced, which must leave the launches in flight alone. */
#include "stress.h"

enum { LEFT, FIRST, SECOND, THIRD, CELLS };

static rondo_exec *body_of(int *cells, int amount)
{
    rondo_graph *graph = stress_graph();
    rondo_queue *builder = stress_builder(graph);
    OK(rondo_launch(builder, &add_at, RONDO_RANGE(1), RONDO_ARGS(add_at, cells, LEFT, -1),
                    STRESS_WRITING(&cells[LEFT]), NULL));
    OK(rondo_launch(builder, &add_at, RONDO_RANGE(1), RONDO_ARGS(add_at, cells, FIRST, amount),
                    STRESS_WRITING(&cells[FIRST]), NULL));
    OK(rondo_host_task(builder, stress_bump_task, &cells[SECOND], STRESS_WRITING(&cells[SECOND]),
                       NULL));
    rondo_queue_release(builder);
    return stress_seal(graph);
}

SCENARIO(loop_vs_update, STRESS_BOTH_KINDS, "replace a loop's body behind launches in flight")
{
    const int trips = stress_size(50, 2);
    const int launches = stress_costly_size(100, 2);
    rondo_queue *queue = stress_queue();
    int *cells = stress_cells(CELLS);
    rondo_exec *body = body_of(cells, 1);
    rondo_graph *graph = stress_record(queue);
    rondo_event *set;
    rondo_event *loop;
    OK(rondo_fill(queue, &cells[LEFT], &trips, sizeof trips, 1, NULL, &set));
    OK(rondo_while(queue, (uint32_t *)&cells[LEFT], body, RONDO_AFTER(set), &loop));
    OK(stress_relay(queue, &cells[SECOND], &cells[THIRD], RONDO_AFTER(loop), NULL));
    rondo_exec *exec = stress_seal(graph);

    for (int amount = 2; amount <= launches + 1; amount++) {
        OK(rondo_exec_launch(queue, exec, NULL, NULL));
        stress_maybe_sleep();
        rondo_exec_release(body);
        body = body_of(cells, amount);
        OK(rondo_exec_set_subgraph(exec, loop, body));
    }
    rondo_exec_release(body);
    rondo_exec_release(exec);
    OK(stress_wait_queue(queue));
    EQUAL(cells[FIRST], trips * launches * (launches + 1) / 2);
    EQUAL(cells[THIRD], trips * launches + 1);
    STRESS_RELEASE(set, loop);
    rondo_queue_release(queue);
    stress_free(cells);
}

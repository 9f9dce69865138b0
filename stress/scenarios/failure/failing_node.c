/* A failed node skips what follows it, and nothing else. The launch must still wait for its other
 * branches, and leave no trace of the failure for the next launch, on another thread's queue. */
#include "stress.h"

enum { TRIES, FOLLOWER, BRANCH, JOIN, CELLS };

static rondo_exec *exec;
static int launches;
static atomic_int failures;

static int fail_every_other_time(void *tries)
{
    return ++*(int *)tries % 2;
}

static void launch(void)
{
    rondo_queue *queue = stress_queue();
    for (int i = 0; i < launches; i++) {
        const rondo_status status = stress_replay(queue, exec);
        if (status != RONDO_OK) {
            EXPECT(RONDO_ERR_TASK_FAILED, status);
            CHECK(stress_error_names("fickle"));
            atomic_fetch_add_explicit(&failures, 1, memory_order_relaxed);
            OK(rondo_queue_clear_error(queue));
        }
    }
    rondo_queue_release(queue);
}

SCENARIO(failing_node, STRESS_BOTH_KINDS, "a host task node fails beside an independent branch")
{
    int *cells = stress_cells(CELLS);
    rondo_graph *graph = stress_graph();
    rondo_queue *builder = stress_builder(graph);
    rondo_event *task;
    rondo_event *branch;
    OK(rondo_host_task(builder, fail_every_other_time, &cells[TRIES],
                       RONDO_OPTIONS(.label = "fickle"), &task));
    OK(stress_bump(builder, &cells[FOLLOWER], RONDO_AFTER(task), NULL));
    OK(stress_bump(builder, &cells[BRANCH], NULL, &branch));
    OK(stress_bump(builder, &cells[JOIN], RONDO_AFTER(task, branch), NULL));
    OK(stress_bump(builder, &cells[BRANCH], RONDO_AFTER(branch), NULL));
    STRESS_RELEASE(task, branch);
    rondo_queue_release(builder);
    exec = stress_seal(graph);

    launches = stress_size(1000, 2);
    atomic_store_explicit(&failures, 0, memory_order_relaxed);
    STRESS_RACE(launch, launch);
    EQUAL(atomic_load_explicit(&failures, memory_order_relaxed), launches);
    EQUAL(cells[TRIES], 2LL * launches);
    EQUAL(cells[FOLLOWER], launches);
    EQUAL(cells[BRANCH], 4LL * launches);
    EQUAL(cells[JOIN], launches);
    rondo_exec_release(exec);
    stress_free(cells);
}

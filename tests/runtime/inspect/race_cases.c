/* For races.sh, under the scheduler. Each has a real race, unless the argument is "mended". */
#include "kernels.h"
#include "program.h"
#include "subject.h"

#include <rondo/sim.h>
#include <string.h>
#include <time.h>

static rondo_event *carry_bytes(rondo_queue *queue, const char *from, char *to, int count,
                                const rondo_options *options)
{
    rondo_event *event;
    MUST(rondo_launch(queue, &carry, RONDO_RANGE(1), RONDO_ARGS(carry, from, to, count), options,
                      &event));
    return event;
}

/* The hazard check would report the mended one too. The sanitizer remembers four accesses to each
 * word, so the commands make fewer than that to the word that they share. */
static void one_byte(void)
{
    rondo_event_release(carry_bytes(left, y, x, argument_is("mended") ? 8 : 9, NULL));
    rondo_event_release(carry_bytes(right, y, x + 8, 1, NULL));
}

static void far_apart(void)
{
    rondo_event *first = carry_bytes(left, y, x, 1, NULL);
    for (int i = 0; i < 200; i++) {
        rondo_event_release(carry_bytes(right, y, z, 1, NULL));
    }
    MUST(rondo_queue_wait(right));
    rondo_event_release(carry_bytes(right, y, x, 1, RONDO_AFTER_N(&first, argument_is("mended"))));
    rondo_event_release(first);
}

/* A wait for another queue is no wait for this one, whichever thread ran both. */
static void early_read(void)
{
    y[0] = 7;
    rondo_event_release(carry_bytes(left, y, x, 1, NULL));
    rondo_event_release(carry_bytes(right, y, z, 1, NULL));
    MUST(rondo_queue_wait(argument_is("mended") ? left : right));
    printf("%d\n", x[0]); /* reads the result */
}

static void late_write(void)
{
    rondo_event *gate = new_gate();
    rondo_event_release(carry_bytes(left, y, x, 1, RONDO_AFTER_N(&gate, argument_is("mended"))));
    y[0] = 7;
    open_gate(gate);
}

/* A GPU cannot make such a copy alone, so another thread hands it to the driver. */
static void ordinary_copy(void)
{
    static char ordinary[8];
    void *own;
    MUST(rondo_malloc(device, RONDO_MEMORY_DEVICE, sizeof ordinary, &own));
    rondo_event *copied;
    MUST(rondo_copy(left, own, ordinary, sizeof ordinary, NULL, &copied)); /* copies ordinary */
    rondo_event_release(
        carry_bytes(right, own, x, 1, RONDO_AFTER_N(&copied, argument_is("mended"))));
    rondo_event_release(copied);
    MUST(rondo_queue_wait(left));
    MUST(rondo_queue_wait(right));
    ordinary[0] = 1;
    MUST(rondo_free(device, own));
}

/* Lets a command finish, without the host learning of it. */
static void sleep_until_idle(void)
{
    nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
}

/* The barrier has nothing to wait for and is skipped, but it must still order the two queues. */
static void idle_barrier(void)
{
    rondo_event *written = carry_bytes(left, y, x, 1, NULL);
    rondo_event_release(carry_bytes(right, y, z, 1, NULL));
    sleep_until_idle();
    MUST(rondo_barrier(right, RONDO_AFTER_N(&written, argument_is("mended")), NULL));
    rondo_event_release(carry_bytes(right, x, z, 1, NULL));
    rondo_event_release(written);
}

/* Submitting a barrier is no wait, even though the host finds its dependencies complete. */
static void read_after_idle_barrier(void)
{
    y[0] = 7;
    rondo_event *written = carry_bytes(left, y, x, 1, NULL);
    rondo_event_release(carry_bytes(right, y, z, 1, NULL));
    sleep_until_idle();
    MUST(rondo_barrier(right, RONDO_AFTER(written), NULL));
    if (argument_is("mended")) {
        MUST(rondo_queue_wait(right));
    }
    printf("%d\n", x[0]);
    rondo_event_release(written);
}

static void in_a_graph(void)
{
    rondo_graph *graph = begin_graph();
    MUST(rondo_graph_begin_recording(graph, right));
    rondo_event *first = carry_bytes(left, y, x, 1, NULL);
    const size_t count = argument_is("mended");
    MUST(rondo_copy(right, z, x, 1, RONDO_AFTER_N(&first, count), NULL)); /* records a copy */
    rondo_event_release(first);
    rondo_exec *exec = end_graph(graph);
    MUST(rondo_exec_launch(left, exec, NULL, NULL));
    MUST(rondo_exec_launch(right, exec, NULL, NULL));
    rondo_exec_release(exec);
}

/* The loop runs three times, and only the last of them lets the if node run. That node's copy races
 * with its neighbour in the body, but not with the neighbour's earlier runs. */
static void in_a_loop_of_a_graph(void)
{
    static const uint32_t conditions[] = {1, 1, 1, 0};
    static const uint32_t decisions[] = {0, 0, 0, 1};
    memcpy(x, conditions, sizeof conditions);
    memcpy(x + 16, decisions, sizeof decisions);

    rondo_graph *graph = begin_graph();
    MUST(rondo_copy(left, z + 8, z, 1, NULL, NULL));
    rondo_exec *branch = end_graph(graph);

    graph = begin_graph();
    MUST(rondo_graph_begin_recording(graph, right));
    rondo_event *neighbour = carry_bytes(right, y + 64, z, 1, NULL);
    MUST(rondo_copy(left, y, x + 4, 28, NULL, NULL));
    MUST(rondo_copy(left, x, y, 28, NULL, NULL));
    MUST(rondo_if(left, (uint32_t *)(void *)(x + 16), branch,
                  RONDO_AFTER_N(&neighbour, argument_is("mended")), NULL));
    rondo_event_release(neighbour);
    rondo_exec *body = end_graph(graph);

    graph = begin_graph();
    MUST(rondo_while(left, (uint32_t *)(void *)x, body, NULL, NULL));
    MUST(rondo_copy(left, y, z, 16, NULL, NULL));
    rondo_exec *exec = end_graph(graph);
    MUST(rondo_exec_launch(left, exec, NULL, NULL));
    rondo_exec_release(exec);
    rondo_exec_release(body);
    rondo_exec_release(branch);
}

/* A random program, whose commands touch what they say. In the spoilt one each is device work,
 * since a host task is no logical thread. */
static void random_program(void)
{
    uint64_t seed = rondo_sim_choose(UINT32_MAX);
    program p = program_generate(&seed);
    const bool spoils = !argument_is("mended");
    for (int i = 0; i < p.count; i++) {
        if (p.calls[i].verb == GUESSED_KERNEL || (spoils && p.calls[i].verb == HOST_TASK)) {
            p.calls[i].verb = KERNEL;
        }
    }
    REQUIRE(!spoils || program_spoil(&p, &seed));
    program_run(&p, NULL, true);
}

const subject_case race_cases[] = {
    CASE(one_byte),
    CASE(far_apart),
    CASE(early_read),
    CASE(late_write),
    CASE(ordinary_copy),
    CASE(in_a_graph),
    CASE(in_a_loop_of_a_graph),
    CASE(idle_barrier),
    CASE(read_after_idle_barrier),
    CASE(random_program),
    {NULL, NULL},
};

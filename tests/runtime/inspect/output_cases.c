/* For leaks.sh, trace.sh, dot.sh and pending.sh. */
#include "kernels.h"
#include "subject.h"

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static struct {
    void *memory[3];
    rondo_queue *queue;
    rondo_event *event;
    rondo_graph *graph;
    rondo_exec *exec;
    rondo_marker *marker;
    rondo_dynamic *dynamic;
} held;

static void release_held(void)
{
    for (size_t i = 0; i < sizeof held.memory / sizeof *held.memory; i++) {
        MUST(rondo_free(device, held.memory[i]));
    }
    rondo_queue_release(held.queue);
    rondo_event_release(held.event);
    rondo_graph_release(held.graph);
    rondo_exec_release(held.exec);
    rondo_marker_release(held.marker);
    rondo_dynamic_release(held.dynamic);
}

static void hold_all(void)
{
    if (argument_is("mended")) {
        atexit(release_held);
    }
    for (int i = 0; i < 2; i++) {
        MUST(rondo_malloc(device, RONDO_MEMORY_DEVICE, 100, &held.memory[i]));
    }
    MUST(rondo_queue_malloc(left, RONDO_MEMORY_DEVICE, 70, &held.memory[2], NULL, NULL));
    MUST(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &held.queue));
    MUST(rondo_barrier(left, NULL, &held.event));
    MUST(rondo_graph_create(device, &held.graph));
    MUST(rondo_graph_finalize(held.graph, 0, &held.exec));
    MUST(rondo_marker_create(&held.marker));
    MUST(rondo_dynamic_create(held.graph, 4, &held.dynamic));
    rondo_event_release(rondo_event_retain(held.event));
    rondo_marker_release(rondo_marker_retain(held.marker));
}

static void *submit_from_thread(void *produced)
{
    pthread_setname_np(pthread_self(), "helper");
    MUST(rondo_copy(right, y, x, 64,
                    RONDO_OPTIONS(.label = "consume", .after = produced, .after_count = 1), NULL));
    MUST(rondo_queue_wait(right));
    return NULL;
}

static int meet(void *arrived)
{
    atomic_fetch_add((_Atomic int *)arrived, 1);
    while (atomic_load((_Atomic int *)arrived) < 2) {
        sched_yield();
    }
    return 0;
}

static void timeline(void)
{
    rondo_event *produced;
    MUST(rondo_launch(left, &carry, RONDO_RANGE(1), RONDO_ARGS(carry, z, x, 64),
                      LABELLED("produce"), &produced));
    pthread_t helper;
    REQUIRE(pthread_create(&helper, NULL, submit_from_thread, &produced) == 0);
    pthread_join(helper, NULL);
    REQUIRE(rondo_event_times(produced, NULL, NULL, NULL) == RONDO_ERR_INVALID); /* as ever */
    rondo_event_release(produced);

    static _Atomic int arrived;
    MUST(rondo_host_task(loose, meet, &arrived, LABELLED("at once"), NULL));
    MUST(rondo_host_task(loose, meet, &arrived, LABELLED("at once"), NULL));

    rondo_graph *graph = begin_graph();
    MUST(rondo_fill(left, z, "a", 1, 8, NULL, NULL));
    MUST(rondo_host_task(left, do_nothing, NULL, LABELLED("inner"), NULL));
    rondo_exec *exec = end_graph(graph);
    MUST(rondo_exec_launch(left, exec, LABELLED("outer"), NULL));
    rondo_exec_release(exec);
}

/* Prints what a profiling queue says of a fill, as the trace must. The other queue does not ask. */
static void device_times(void)
{
    const size_t bytes = strtoull(argument, NULL, 10);
    void *memory;
    rondo_queue *profiling;
    rondo_event *filled;
    MUST(rondo_malloc(device, RONDO_MEMORY_DEVICE, bytes, &memory));
    MUST(rondo_queue_create(device, RONDO_QUEUE_PROFILING, &profiling));
    MUST(rondo_fill(profiling, memory, "a", 1, bytes, LABELLED("asked"), &filled));
    MUST(rondo_fill(left, memory, "b", 1, bytes,
                    RONDO_OPTIONS(.label = "unasked", .after = &filled, .after_count = 1), NULL));
    MUST(rondo_queue_wait(left));
    uint64_t start_ns;
    uint64_t end_ns;
    MUST(rondo_event_times(filled, NULL, &start_ns, &end_ns));
    printf("\"ts\":%" PRIu64 ".%03" PRIu64 ",\"dur\":%" PRIu64 ".%03" PRIu64 ",\n", start_ns / 1000,
           start_ns % 1000, (end_ns - start_ns) / 1000, (end_ns - start_ns) % 1000);
    rondo_event_release(filled);
    rondo_queue_release(profiling);
    MUST(rondo_free(device, memory));
}

/* Gives the argument as the label of all that has one, makes a hazard, and writes labels.dot. */
static void labels(void)
{
    MUST(rondo_queue_set_label(left, argument));
    rondo_graph *inner = begin_graph();
    MUST(rondo_fill(left, z, "a", 1, 8, LABELLED(argument), NULL));
    rondo_exec *exec = end_graph(inner);
    rondo_graph *outer = begin_graph();
    MUST(rondo_graph_set_label(outer, argument));
    MUST(rondo_exec_launch(left, exec, LABELLED(argument), NULL));
    MUST(rondo_graph_write_dot(outer, "labels.dot"));
    rondo_graph_release(outer);
    rondo_exec_release(exec);

    rondo_event *gate = new_gate();
    const rondo_options *options =
        RONDO_OPTIONS(.label = argument, .after = &gate, .after_count = 1);
    MUST(rondo_launch(left, &carry, RONDO_RANGE(1), RONDO_ARGS(carry, y, x, 0), options, NULL));
    MUST(rondo_launch(right, &carry, RONDO_RANGE(1), RONDO_ARGS(carry, y, x, 0), options, NULL));
    rondo_print_pending();
    open_gate(gate);
}

static int count_down(void *left_over)
{
    --*(uint32_t *)left_over;
    return 0;
}

/* Draws a loop, and runs it three times round. */
static void loop(void)
{
    static uint32_t turns = 3;
    rondo_graph *graph = begin_graph();
    MUST(rondo_host_task(left, count_down, &turns, LABELLED("turn"), NULL));
    rondo_exec *body = end_graph(graph);
    graph = begin_graph();
    MUST(rondo_while(left, &turns, body, LABELLED("solve"), NULL));
    MUST(rondo_graph_write_dot(graph, "loop.dot"));
    rondo_exec *exec = end_graph(graph);
    MUST(rondo_exec_launch(left, exec, NULL, NULL));
    rondo_exec_release(exec);
    rondo_exec_release(body);
}

/* Writes a diamond to the file that the argument names. */
static void diamond(void)
{
    rondo_graph *graph = begin_graph();
    rondo_event *top;
    rondo_event *side;
    MUST(rondo_fill(left, x, "a", 1, 64, LABELLED("top"), &top));
    MUST(rondo_launch(left, &carry, RONDO_RANGE(5), RONDO_ARGS(carry, x, y, 0), NULL, NULL));
    MUST(rondo_copy(right, z, x, 32, RONDO_AFTER(top), &side));
    MUST(rondo_host_task(left, do_nothing, NULL, RONDO_AFTER(side), NULL));
    if (rondo_graph_write_dot(graph, argument) != RONDO_OK) {
        puts(rondo_last_error());
    }
    REQUIRE(rondo_graph_write_dot(NULL, argument) == RONDO_ERR_INVALID);
    REQUIRE(rondo_graph_write_dot(graph, NULL) == RONDO_ERR_INVALID);
    rondo_event_release(top);
    rondo_event_release(side);
    rondo_graph_release(graph);
}

/* With the argument "hang", it waits for ever, for a debugger to find out why. */
static void stuck(void)
{
    MUST(rondo_fill(left, x, "a", 1, 8, LABELLED("done"), NULL));
    MUST(rondo_queue_wait(left));
    rondo_event *gate = new_gate();
    rondo_event *gated;
    const rondo_options *options =
        RONDO_OPTIONS(.label = "gated", .after = &gate, .after_count = 1);
    MUST(rondo_fill(left, x, "b", 1, 8, options, &gated)); /* the gated fill */
    MUST(rondo_copy(left, y, x, 8, LABELLED("behind"), NULL));
    MUST(rondo_copy(right, z, x, 8, RONDO_AFTER(gated), NULL));
    if (argument_is("hang")) {
        MUST(rondo_queue_wait(right));
    }
    rondo_print_pending();
    open_gate(gate);
    rondo_event_release(gated);
}

const subject_case output_cases[] = {
    CASE(hold_all), CASE(timeline), CASE(device_times), CASE(labels),
    CASE(diamond),  CASE(loop),     CASE(stuck),        {NULL, NULL},
};

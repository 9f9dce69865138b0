/* For hazards.sh. Their kernels touch nothing, so they also pass under ThreadSanitizer. With the
 * argument "mended", each does what its report asks for. */
#include "kernels.h"
#include "subject.h"

#include <sched.h>
#include <stdatomic.h>

#define CARRY(queue, from, to, options, out_event)                                                 \
    MUST(rondo_launch(queue, &carry, RONDO_RANGE(1), RONDO_ARGS(carry, from, to, 0), options,      \
                      out_event))

static int set_flag(void *flag)
{
    atomic_store((_Atomic bool *)flag, true);
    return 0;
}

/* The first has ended before the second is submitted, but not by any order of Rondo's. */
static void far_apart(void)
{
    static _Atomic bool ended;
    rondo_event *filled;
    MUST(rondo_fill(left, x + 8, "a", 1, 100, LABELLED("early"), &filled));
    MUST(rondo_host_task(left, set_flag, &ended, NULL, NULL));
    while (!atomic_load(&ended)) {
        sched_yield();
    }
    const rondo_options *options =
        RONDO_OPTIONS(.label = "late", .after = &filled, .after_count = argument_is("mended"));
    MUST(rondo_copy(right, y, x + 100, 50, options, NULL)); /* the late copy */
    rondo_event_release(filled);
}

static void own_status(void)
{
    far_apart();
    MUST(rondo_queue_wait(left));
    MUST(rondo_queue_wait(right));
    exit(3);
}

static void halves(void)
{
    const rondo_region lower = RONDO_WRITES(x, BYTES / 2);
    CARRY(left, y, x, RONDO_OPTIONS(.regions = &lower, .region_count = argument_is("mended")),
          NULL);
    CARRY(right, y, x + BYTES / 2, NULL, NULL);
}

static void in_a_loop(void)
{
    for (int i = 0; i < 100; i++) {
        CARRY(loose, y, x, NULL, NULL);
    }
}

static void many_different(void)
{
    for (int i = 0; i < 30; i++) {
        char label[16];
        snprintf(label, sizeof label, "%d", i);
        CARRY(loose, y, x, LABELLED(label), NULL);
    }
}

static void free_under(void)
{
    char *scratch = allocate(64);
    rondo_event *gate = new_gate();
    MUST(rondo_host_task(left, do_nothing, NULL,
                         RONDO_OPTIONS(.label = "user", .after = &gate, .after_count = 1,
                                       RONDO_REGIONS(RONDO_READS(scratch, 64))),
                         NULL));
    if (argument_is("mended")) {
        MUST(rondo_queue_free(left, scratch, NULL, NULL));
    } else {
        MUST(rondo_free(device, scratch)); /* the early free */
    }
    open_gate(gate);
}

static void free_unawaited(void)
{
    char *scratch = allocate(64);
    MUST(rondo_host_task(left, do_nothing, NULL,
                         RONDO_OPTIONS(RONDO_REGIONS(RONDO_WRITES(scratch, 64))), NULL));
    if (argument_is("mended")) {
        MUST(rondo_queue_wait(left));
    }
    MUST(rondo_free(device, scratch));
}

static void free_on_other_queue(void)
{
    char *scratch = allocate(64);
    rondo_event *used;
    MUST(rondo_host_task(left, do_nothing, NULL,
                         RONDO_OPTIONS(RONDO_REGIONS(RONDO_WRITES(scratch, 64))), &used));
    MUST(rondo_queue_free(right, scratch, RONDO_AFTER_N(&used, argument_is("mended")), NULL));
    rondo_event_release(used);
}

/* Two branches, the first of which writes x. Gives the second's node. */
static rondo_graph *record_branches(char *second_target, rondo_event **out_node)
{
    rondo_graph *graph = begin_graph();
    MUST(rondo_graph_begin_recording(graph, right));
    CARRY(left, z, x, LABELLED("first branch"), NULL);
    CARRY(right, z, second_target, LABELLED("second branch"), out_node);
    return graph;
}

static void finalized(void)
{
    rondo_exec_release(end_graph(record_branches(argument_is("mended") ? y : x, NULL)));
}

/* A fill races with a loop's condition if it goes to x, and otherwise with its body. */
static void fill_beside_loop(char *to)
{
    rondo_graph *inner = begin_graph();
    MUST(rondo_fill(left, y, "a", 1, 8, LABELLED("inside"), NULL));
    rondo_exec *body = end_graph(inner);
    rondo_graph *graph = begin_graph();
    rondo_event *loop;
    MUST(rondo_graph_begin_recording(graph, right));
    MUST(rondo_while(left, (uint32_t *)(void *)x, body, LABELLED("solve"), &loop));
    MUST(rondo_fill(right, to, "", 1, 8, RONDO_AFTER_N(&loop, argument_is("mended")), NULL));
    rondo_event_release(loop);
    rondo_exec_release(body);
    rondo_exec_release(end_graph(graph));
}

static void beside_condition(void)
{
    fill_beside_loop(x);
}

static void beside_body(void)
{
    fill_beside_loop(y);
}

static void updated(void)
{
    rondo_exec *exec = end_graph(record_branches(y, NULL));
    rondo_graph *next = record_branches(argument_is("mended") ? y + 1 : x, NULL);
    MUST(rondo_graph_end_recording(next));
    MUST(rondo_exec_update(exec, next));
    rondo_graph_release(next);
    rondo_exec_release(exec);
}

static void updated_by_node(void)
{
    rondo_event *node;
    rondo_exec *exec = end_graph(record_branches(y, &node));
    MUST(rondo_exec_set_args(exec, node, RONDO_ARGS(carry, z, x, 0)));
    MUST(rondo_exec_set_enabled(exec, node, !argument_is("mended")));
    MUST(rondo_exec_launch(left, exec, NULL, NULL));
    rondo_event_release(node);
    rondo_exec_release(exec);
}

/* Each node comes before the one that was recorded before it. The gap is at the oldest. */
static void reversed_chain(void)
{
    enum { NODES = 5000 }; /* more than a clock holds */
    rondo_graph *graph = begin_graph();
    rondo_queue *builder;
    MUST(rondo_graph_builder(graph, &builder));
    rondo_event *later = NULL;
    for (int i = 0; i < NODES; i++) {
        rondo_event *node;
        CARRY(builder, y, i == 0 || i == NODES - 1 ? x : z, NULL, &node);
        if (i > 1 || (i == 1 && argument_is("mended"))) {
            MUST(rondo_graph_add_edge(graph, node, later));
        }
        rondo_event_release(later);
        later = node;
    }
    rondo_event_release(later);
    rondo_queue_release(builder);
    rondo_exec_release(end_graph(graph));
}

static int wait_if_mended(void *event)
{
    return argument_is("mended") && rondo_event_wait(event) != RONDO_OK;
}

/* The wait comes only after both commands have been submitted. */
static void task_waits(void)
{
    rondo_event *first;
    rondo_event *gate = new_gate();
    CARRY(left, y, x, NULL, &first);
    MUST(rondo_host_task(right, wait_if_mended, first, RONDO_AFTER(gate), NULL));
    CARRY(right, y, x, NULL, NULL);
    open_gate(gate);
    MUST(rondo_queue_wait(right));
    rondo_event_release(first);
}

/* A wait that has timed out orders nothing. */
static void timed_out(void)
{
    rondo_event *gate = new_gate();
    CARRY(left, y, x, RONDO_AFTER(gate), NULL);
    REQUIRE(rondo_queue_wait_for(left, 1000) == RONDO_ERR_TIMEOUT);
    open_gate(gate);
    if (argument_is("mended")) {
        MUST(rondo_queue_wait(left));
    }
    CARRY(right, y, x, NULL, NULL);
}

/* Stands for a free, and for a malloc that gives the same address out again. */
static void recycle(void *recycled)
{
    atomic_store((_Atomic bool *)recycled, true);
}

static void freed_by_cleanup(void)
{
    static char buffer[8];
    static _Atomic bool recycled;
    const rondo_region all = RONDO_WRITES(buffer, sizeof buffer);
    MUST(rondo_host_task(left, do_nothing, NULL,
                         RONDO_OPTIONS(.cleanup = recycle, .cleanup_data = &recycled,
                                       .regions = &all, .region_count = 1),
                         NULL));
    while (!atomic_load(&recycled)) {
        sched_yield();
    }
    MUST(rondo_host_task(right, do_nothing, NULL, RONDO_OPTIONS(.regions = &all, .region_count = 1),
                         NULL));
}

/* Two branches each lose the pointer that their region belongs to. */
static void updated_to_null(void)
{
    rondo_event *nodes[2];
    rondo_graph *graph = begin_graph();
    MUST(rondo_graph_begin_recording(graph, right));
    CARRY(left, z, x, RONDO_OPTIONS(RONDO_REGIONS(RONDO_WRITES(x, 8))), &nodes[0]);
    CARRY(right, z, y, RONDO_OPTIONS(RONDO_REGIONS(RONDO_WRITES(y, 8))), &nodes[1]);
    rondo_exec *exec = end_graph(graph);
    for (int i = 0; i < 2; i++) {
        MUST(rondo_exec_set_args(exec, nodes[i], RONDO_ARGS(carry, z, NULL, 0)));
        rondo_event_release(nodes[i]);
    }
    MUST(rondo_exec_launch(left, exec, NULL, NULL));
    rondo_exec_release(exec);
}

static void refuse_regions(const rondo_region *regions, size_t count, rondo_status expected)
{
    REQUIRE(rondo_barrier(left, RONDO_OPTIONS(.regions = regions, .region_count = count), NULL) ==
            expected);
    puts(rondo_last_error());
}

static void bad_regions(void)
{
    refuse_regions(NULL, 1, RONDO_ERR_INVALID);
    refuse_regions(&(rondo_region)RONDO_READS(x, 1), RONDO_MAX_REGIONS + 1, RONDO_ERR_LIMIT);
    refuse_regions(&(rondo_region)RONDO_READS(NULL, 1), 1, RONDO_ERR_INVALID);
    refuse_regions(&(rondo_region)RONDO_READS(x, (size_t)-8), 1, RONDO_ERR_INVALID);
    refuse_regions(&(rondo_region){x, 8, false, 2, 4}, 1, RONDO_ERR_INVALID);
}

const subject_case hazard_cases[] = {
    CASE(far_apart),       CASE(own_status),       CASE(halves),          CASE(in_a_loop),
    CASE(many_different),  CASE(free_under),       CASE(free_unawaited),  CASE(free_on_other_queue),
    CASE(finalized),       CASE(beside_condition), CASE(beside_body),     CASE(updated),
    CASE(updated_by_node), CASE(task_waits),       CASE(reversed_chain),  CASE(timed_out),
    CASE(bad_regions),     CASE(freed_by_cleanup), CASE(updated_to_null), {NULL, NULL},
};

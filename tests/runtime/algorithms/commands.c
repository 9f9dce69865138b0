/* An algorithm is a command: its options, its event, and its place in a graph. */
#include "functions.h"
#include "trials.h"

#include <pthread.h>

enum {
    COUNT = 20000,
    ALGORITHMS = 11
}; /* several spans, except in the host's sort and histogram */

typedef struct buffers {
    uint32_t *from, *to;
    uint64_t *result;
    uint32_t *keys_to, *offsets;
} buffers;

/* The input counts down to 1, and each element is a segment. */
static buffers new_buffers(size_t count)
{
    uint32_t *arrays = new_host_memory((4 * COUNT + 1) * sizeof *arrays);
    buffers own = {arrays, arrays + COUNT, .result = new_host_memory(sizeof *own.result)};
    own.keys_to = own.to + COUNT;
    own.offsets = own.keys_to + COUNT;
    for (size_t i = 0; i < count; i++) {
        own.from[i] = (uint32_t)(count - i);
        own.offsets[i + 1] = (uint32_t)i + 1;
    }
    return own;
}

static rondo_status submit(int which, buffers b, size_t n, const rondo_options *options,
                           rondo_event **out)
{
    const uint32_t one = 1;
    const uint32_t all = UINT32_MAX;
    switch (which) {
    case 0:
        return rondo_transform(policy, b.to, b.from, n, &negate, NULL, options, out);
    case 1:
        return rondo_reduce(policy, (void *)b.result, b.from, n, &rondo_sum_u32, NULL, options,
                            out);
    case 2:
        return rondo_inclusive_scan(policy, b.to, b.from, n, &rondo_min_u32, NULL, options, out);
    case 3:
        return rondo_copy_if(policy, b.to, b.result, b.from, n, &is_below,
                             RONDO_ARGS(is_below, all), options, out);
    case 4:
        return rondo_min_element(policy, b.result, b.from, n, RONDO_U32, options, out);
    case 5:
        return rondo_histogram(policy, b.result, 1, b.from, n, RONDO_U32, &one, &all, options, out);
    case 6:
        return rondo_sort(policy, b.to, b.from, n, RONDO_U32, RONDO_ASCENDING, options, out);
    case 7:
        return rondo_unique(policy, b.to, b.result, b.from, n, RONDO_U32, options, out);
    case 8:
        return rondo_reduce_by_key(policy, b.keys_to, b.to, b.result, b.from, b.from, n, RONDO_U32,
                                   &rondo_sum_u32, &one, options, out);
    case 9:
        return rondo_segmented_reduce(policy, b.to, b.from, n, b.offsets, n, RONDO_U32,
                                      &rondo_sum_u32, &one, options, out);
    default:
        return rondo_segmented_exclusive_scan(policy, b.to, b.from, n, b.offsets, n, RONDO_U32,
                                              &rondo_sum_u32, &one, options, out);
    }
}

/* Checks the last element of the output, and the result; then clears both. */
static void check_outcome(int which, buffers b, size_t n, bool ran)
{
    const uint64_t last[ALGORITHMS] = {UINT32_MAX, 0, 1, 1, 0, 0, n, 1, 2, 2, 1};
    const uint64_t result[ALGORITHMS] = {0, n * (n + 1) / 2, 0, n, n ? n - 1 : 0, n, 0, n, n, 0, 0};
    assert_int_equal(b.to[n ? n - 1 : 0], ran && n ? last[which] : 0);
    assert_int_equal(*b.result, ran ? result[which] : 0);
    memset(b.to, 0, COUNT * sizeof *b.to);
    *b.result = 0;
}

static void count_cleanup(void *cell)
{
    ++*(int *)cell;
}

CASE(it_waits_for_its_list_and_cleans_up_once, BOTH_KINDS)
{
    open_policy();
    look_back_if(queue_kind);
    for (int turn = 0; turn < 2 * ALGORITHMS; turn++) {
        const size_t count = turn % 2 ? COUNT : 0;
        const buffers b = new_buffers(count);
        rondo_event *hold = new_user_event();
        rondo_event **done = kept();
        int *cleanups = new_cells(1);
        assert_ok(submit(turn / 2, b, count,
                         RONDO_OPTIONS(.after = &hold, .after_count = 1, .cleanup = count_cleanup,
                                       .cleanup_data = cleanups),
                         done));
        assert_pending(*done);
        check_outcome(turn / 2, b, count, false);
        assert_ok(rondo_user_event_complete(hold));
        assert_completes(*done);
        assert_int_equal(*cleanups, 1);
        check_outcome(turn / 2, b, count, true);
    }
    close_policy();
}

CASE(after_a_failure_it_is_skipped_and_frees_its_scratch, BOTH_KINDS)
{
    rondo_queue *queue = open_policy();
    look_back_if(queue_kind);
    const buffers b = new_buffers(COUNT);
    rondo_event *failed = new_failed_event("no input");
    for (int which = 0; which < ALGORITHMS; which++) {
        rondo_event **done = kept();
        assert_ok(submit(which, b, COUNT,
                         RONDO_OPTIONS(.after = &failed, .after_count = 1, .label = "tidy"), done));
        assert_ends(RONDO_ERR_SKIPPED, *done);
        assert_message("tidy.*no input");
        assert_drains(RONDO_ERR_SKIPPED, queue);
        assert_ok(rondo_queue_clear_error(queue));
        check_outcome(which, b, COUNT, false);
    }
    close_policy();
}

static rondo_graph *record(rondo_queue *queue, int which, buffers b, size_t count,
                           rondo_event **out)
{
    rondo_graph *graph = new_graph();
    assert_ok(rondo_graph_begin_recording(graph, queue));
    assert_ok(submit(which, b, count, NULL, out));
    assert_ok(rondo_graph_end_recording(graph));
    return graph;
}

static void replay(rondo_queue *queue, rondo_exec *exec)
{
    assert_ok(rondo_exec_launch(queue, exec, NULL, NULL));
    assert_drains(RONDO_OK, queue);
}

CASE(a_graph_launches_it_again_and_updates_it_to_any_count, BOTH_KINDS)
{
    rondo_queue *queue = open_policy();
    look_back_if(queue_kind);
    for (int which = 0; which < ALGORITHMS; which++) {
        rondo_exec *exec = finalize(record(queue, which, new_buffers(3), 3, NULL));
        const size_t counts[] = {COUNT, 0, 5};
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            const buffers b = new_buffers(counts[i]);
            assert_ok(rondo_exec_update(exec, record(queue, which, b, counts[i], NULL)));
            check_outcome(which, b, counts[i], false);
            for (int launch = 0; launch < 2; launch++) {
                replay(queue, exec);
                check_outcome(which, b, counts[i], true);
            }
        }
    }
    close_policy();
}

/* If its event stood for the last of several nodes, the others would ignore both. */
CASE(its_node_takes_edges_and_can_be_disabled, ONCE)
{
    rondo_queue *queue = open_policy();
    const buffers input = new_buffers(COUNT);
    for (int which = 0; which < ALGORITHMS; which++) {
        buffers b = new_buffers(0);
        b.offsets = input.offsets;
        rondo_event **node = kept();
        rondo_event **filled = kept();
        rondo_graph *graph = record(queue, which, b, COUNT, node);
        assert_ok(rondo_copy(new_builder(graph), b.from, input.from, COUNT * sizeof *b.from, NULL,
                             filled));
        assert_ok(rondo_graph_add_edge(graph, *filled, *node));
        rondo_exec *exec = finalize(graph);
        replay(queue, exec);
        check_outcome(which, b, COUNT, true);
        assert_ok(rondo_exec_set_enabled(exec, *node, false));
        replay(queue, exec);
        check_outcome(which, b, COUNT, false);
    }
    close_policy();
}

CASE(a_node_in_its_list_or_slot_brings_its_queue_into_the_recording, ONCE)
{
    rondo_queue *queue = open_policy();
    const buffers b = new_buffers(COUNT);
    for (int by_slot = 0; by_slot < 2; by_slot++) {
        rondo_graph *graph = new_graph();
        rondo_queue *other = new_queue();
        assert_ok(rondo_graph_begin_recording(graph, other));
        rondo_event *first = submit_barrier(other, NULL);
        assert_ok(rondo_queue_set_external_event(queue, by_slot ? first : NULL));
        rondo_event **node = kept();
        assert_ok(submit(1, b, 9, RONDO_AFTER(by_slot ? NULL : first), node));
        assert_ok(rondo_graph_end_recording(graph));
        rondo_node_kind kind;
        assert_ok(rondo_graph_node_kind(graph, *node, &kind));
        assert_int_equal(kind, RONDO_NODE_SUBGRAPH);
        assert_ok(rondo_exec_update(finalize(graph), graph));
        check_outcome(1, b, 9, false);
    }
    close_policy();
}

/* A full slot makes the queue look as if it might record, as another thread's submission does. */
CASE(it_follows_a_live_event_in_the_slot_and_gives_no_event, ONCE)
{
    rondo_queue *queue = open_policy();
    const buffers b = new_buffers(COUNT);
    for (int which = 0; which < ALGORITHMS; which++) {
        rondo_event *hold = new_user_event();
        assert_ok(rondo_queue_set_external_event(queue, hold));
        assert_ok(submit(which, b, COUNT, NULL, NULL));
        check_outcome(which, b, COUNT, false);
        assert_ok(rondo_user_event_complete(hold));
        finish();
        check_outcome(which, b, COUNT, true);
    }
    close_policy();
}

CASE(on_a_profiling_queue_its_event_has_times, ONCE)
{
    assert_ok(rondo_policy_from_queue(new_queue_with(RONDO_QUEUE_PROFILING), &policy));
    const buffers b = new_buffers(COUNT);
    for (int which = 0; which < ALGORITHMS; which++) {
        rondo_event **done = kept();
        uint64_t start_ns;
        uint64_t end_ns;
        assert_ok(submit(which, b, COUNT, NULL, done));
        assert_completes(*done);
        assert_ok(rondo_event_times(*done, NULL, &start_ns, &end_ns));
        assert_true(start_ns < end_ns);
        check_outcome(which, b, COUNT, true);
    }
    close_policy();
}

typedef struct user {
    pthread_t thread;
    buffers own[ALGORITHMS];
    size_t count;
    rondo_status status;
} user;

static void *submit_all(void *data)
{
    user *self = data;
    for (int which = 0; which < ALGORITHMS && self->status == RONDO_OK; which++) {
        self->status = submit(which, self->own[which], self->count, NULL, NULL);
    }
    return NULL;
}

/* Their steps may alternate on the queue, and each call must keep its scratch to itself. */
CASE(threads_share_a_policy, EVERY_WAY)
{
    open_policy();
    look_back_if(queue_kind);
    user users[3];
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        users[i] = (user){.count = COUNT - i};
        for (int which = 0; which < ALGORITHMS; which++) {
            users[i].own[which] = new_buffers(users[i].count);
        }
    }
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        assert_int_equal(pthread_create(&users[i].thread, NULL, submit_all, &users[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        assert_int_equal(pthread_join(users[i].thread, NULL), 0);
    }
    finish();
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        assert_ok(users[i].status);
        for (int which = 0; which < ALGORITHMS; which++) {
            check_outcome(which, users[i].own[which], users[i].count, true);
        }
    }
    close_policy();
}

CASE(a_count_of_zero_takes_any_pointers, EVERY_WAY)
{
    open_policy();
    look_back_if(queue_kind);
    uint64_t *results = new_host_memory(sizeof *results * 2 * ALGORITHMS);
    uint32_t ordinary;
    for (int turn = 0; turn < 2 * ALGORITHMS; turn++) {
        uint32_t *pointer = turn % 2 ? &ordinary : NULL;
        results[turn] = 77;
        assert_ok(submit(turn / 2, (buffers){pointer, pointer, &results[turn], pointer, pointer}, 0,
                         NULL, NULL));
    }
    finish();
    for (int turn = 0; turn < 2 * ALGORITHMS; turn++) {
        const int which = turn / 2;
        assert_int_equal(results[turn],
                         which == 0 || which == 2 || which == 6 || which > 8 ? 77 : 0);
    }
    close_policy();
}

/* Batching, in the real stream layer, over a driver that runs all work inside its calls. */
#include "model.h"

#include "backend/stream/stream.h"
#include "core/queue/queue.h"

RONDO_KERNEL(take_turn, RONDO_VALUE(int, turn), RONDO_IN(int, input))
{
    (void)turn, (void)input;
}

static const rondo__batching rules = {.least = 2,
                                      .most = 2,
                                      .gap_ns = UINT64_MAX,
                                      .hold_ns = 40000,
                                      .misses_per_build = 1,
                                      .build_ns = UINT32_MAX};
static rondo_queue *queue;
static rondo_event *gates[2];
static rondo_event *awaited; /* while this is set, nothing may wait for a kernel behind it */
static int turns, input;
static atomic_int launched; /* the same as `turns`, for a thread that is not ordered with those */

static rondo_status enqueue(rondo_device *device, void *stream, rondo__kind kind,
                            const rondo__work *work)
{
    (void)device, (void)stream, (void)kind;
    const char *args = rondo__work_rest(work);
    const int *own_input = *(const int *const *)(const void *)(args + take_turn.params[1].offset);
    CHECK(*(const int *)(const void *)(args + take_turn.params[0].offset) == turns++);
    CHECK(!own_input || *own_input == 1);
    atomic_fetch_add_explicit(&launched, 1, memory_order_relaxed);
    return RONDO_OK;
}

static rondo_status create_graph(rondo_device *device, const rondo__graph_node *nodes,
                                 uint32_t count, void **out_graph)
{
    (void)device, (void)count;
    *out_graph = (void *)(uintptr_t)nodes;
    return RONDO_OK;
}

static rondo_status update_graph(rondo_device *device, void *graph, const rondo__graph_node *nodes,
                                 uint32_t count, bool idle)
{
    (void)device, (void)graph, (void)nodes, (void)count, (void)idle;
    return RONDO_OK;
}

static rondo_status launch_graph(rondo_device *device, void *stream, void *graph)
{
    CHECK(!awaited);
    for (uint32_t i = 0; i < rules.most; i++) {
        enqueue(device, stream, RONDO__KERNEL, ((const rondo__graph_node *)graph)[i].work);
    }
    return RONDO_OK;
}

static rondo_status record(rondo_device *device, void *stream, void *event)
{
    (void)device, (void)stream, (void)event;
    return RONDO_OK;
}

static rondo_status finish(rondo_device *device, void *object)
{
    (void)device, (void)object;
    return RONDO_OK;
}

static rondo_status finish_stream(rondo_device *device, void *stream)
{
    CHECK(!awaited);
    return finish(device, stream);
}

static void launch(int turn, const int *own_input, rondo_event *after)
{
    MUST(rondo_launch(queue, &take_turn, RONDO_RANGE(1), RONDO_ARGS(take_turn, turn, own_input),
                      RONDO_AFTER(after), NULL));
}

static void complete(rondo_event *gate)
{
    MUST(rondo_user_event_complete(gate));
    rondo_event_release(gate);
}

static void finish_with(int turn_count)
{
    await_rest();
    CHECK(atomic_fetch_add_explicit(&launched, 0, memory_order_relaxed) == turn_count);
    rondo__batch_flush(queue->stream); /* for the order that its lock gives */
    MUST(rondo_queue_wait(queue));
}

static rondo_status start_no_threads(rondo_device *device)
{
    (void)device;
    return RONDO_OK;
}

/* Leaves an idle queue, whose stream has a graph for two kernels, and whose batcher is asleep. The
 * device has no poller, so a wait works only once all else is at rest. */
static void open_queue(void)
{
    static rondo__backend backend;
    static rondo__driver driver;
    rondo_device *device;
    MUST(rondo_device_select("virtual:0", &device));
    rondo__stream_device *gpu = rondo__stream_device_of(device);
    backend = *device->backend;
    backend.open = start_no_threads;
    device->backend = &backend;
    driver = *gpu->driver;
    driver.enqueue = enqueue;
    driver.record = record;
    driver.query = driver.finish_event = finish;
    driver.finish_stream = finish_stream;
    driver.create_graph = create_graph;
    driver.update_graph = update_graph;
    driver.launch_graph = launch_graph;
    gpu->driver = &driver;
    gpu->batching = &rules;
    MUST(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue));

    rondo_event *gate = user_event();
    launch(0, NULL, gate);
    launch(1, NULL, NULL);
    complete(gate);
    finish_with(2);
}

static void release_first(int place)
{
    (void)place;
    complete(gates[0]);
}

static void release_second(int place)
{
    (void)place;
    input = 1;
    complete(gates[1]);
}

static void submit_second(int place)
{
    (void)place;
    launch(3, NULL, NULL);
}

/* A command joins a batch only once it has been written whole. */
static void gather_vs_submit(void)
{
    open_queue();
    launch(2, NULL, gates[0] = user_event());
    RACE(submit_second, release_first);
    finish_with(4);
}

/* It joins only after its other dependencies, and sees what they wrote. */
static void gather_vs_dependency(void)
{
    open_queue();
    launch(2, NULL, gates[0] = user_event());
    launch(3, &input, gates[1] = user_event());
    RACE(release_second, release_first);
    finish_with(4);
}

/* The first kernel makes the stream busy, so the second is held. The batcher must be woken to end
 * that hold, and races with the third kernel's submitter. */
static void hold_vs_deadline(void)
{
    open_queue();
    for (int turn = 2; turn < 5; turn++) {
        launch(turn, NULL, NULL);
    }
    finish_with(5);
}

/* Exactly one of the batcher and a waiter issues what is held. */
static void flush_vs_deadline(void)
{
    open_queue();
    launch(2, NULL, NULL);
    launch(3, NULL, NULL);
    rondo__batch_flush(queue->stream);
    finish_with(4);
}

static void help_awaited(int place)
{
    (void)place;
    rondo__stream_help(queue->device, awaited);
}

/* A kernel whose event is held ends its batch. Its waiter blocks on a native event and not on the
 * stream, since the next kernel may get there first. */
static void wait_vs_issue(void)
{
    open_queue();
    gates[0] = user_event();
    MUST(rondo_launch(queue, &take_turn, RONDO_RANGE(1), RONDO_ARGS(take_turn, 2, NULL),
                      RONDO_AFTER(gates[0]), &awaited));
    launch(3, NULL, NULL);
    RACE(help_awaited, release_first);
    rondo_event_release(awaited);
    awaited = NULL;
    finish_with(4);
}

/* Each execution has about 500 steps. */
#define FRESH_LOADS NO_MISHAPS " --stale-loads 0 --preemptions 1"

const harness batch_harnesses[] = {
    HARNESS(gather_vs_submit, FRESH_LOADS, FRESH_LOADS),
    HARNESS(gather_vs_dependency, FRESH_LOADS, FRESH_LOADS),
    HARNESS(flush_vs_deadline, FRESH_LOADS, FRESH_LOADS),
    HARNESS(hold_vs_deadline, FRESH_LOADS, FRESH_LOADS),
    HARNESS(wait_vs_issue, FRESH_LOADS, FRESH_LOADS),
    {0},
};

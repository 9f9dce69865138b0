/* A recording is identified by a serial number, used as a generation counter. The graph holds the
 * serial of the open recording, and each queue that has joined holds a copy. Ending a recording is
 * one store under the graph's lock, so it takes no queue's lock and is atomic for all queues. A
 * submission compares the two serials under both locks, so it either becomes a node of the open
 * recording or sees that the recording has ended.
 *
 * Every access to the serial is relaxed: the graph's lock orders it, and a read without that lock
 * only ever acts on "ended", which is final. */
#include "graph/record/recording.h"

#include "base/chunk_cache.h"
#include "base/inlining.h"
#include "core/device/device.h"

#include <search.h>
#include <stdlib.h>

#define BUILDER_SERIAL UINT64_MAX

static uint64_t open_serial(const rondo_graph *graph)
{
    return atomic_load_explicit(&graph->serial, memory_order_relaxed);
}

bool rondo__recording_is_open(const rondo__recording *recording)
{
    return recording->graph && (recording->serial == BUILDER_SERIAL ||
                                recording->serial == open_serial(recording->graph));
}

bool rondo__recording_admits(const rondo_graph *graph, uint32_t node)
{
    RONDO_ASSERT_HELD(&graph->lock);
    return (open_serial(graph) && node >= graph->recording_start) ||
           rondo__graph_recorder_of_locked(graph, node)->queue_id == RONDO__BUILDER_ID;
}

/* Takes a queue out of the count of the open recording. A queue that is released does not end the
 * recording, since another may still join through its nodes. */
static void uncount_queue(const rondo__recording *recording, bool ends_if_last)
{
    rondo_graph *graph = recording->graph;
    RONDO_LOCK(&graph->lock);
    if (recording->serial == open_serial(graph) && --graph->recording_queues == 0 && ends_if_last) {
        atomic_store_explicit(&graph->serial, 0, memory_order_relaxed);
    }
    RONDO_UNLOCK(&graph->lock);
}

RONDO__OUT_OF_LINE void rondo__recording_leave(rondo__recording *recording)
{
    if (recording->graph) {
        if (recording->serial == open_serial(recording->graph)) {
            uncount_queue(recording, false);
        }
        rondo__graph_drop_reference(recording->graph);
        *recording = (rondo__recording){0};
    }
}

bool rondo__recording_continues_locked(rondo_queue *queue)
{
    if (rondo__recording_is_open(&queue->recording)) {
        return true;
    }
    RONDO_ASSERT_HELD(&queue->lock);
    rondo__recording_leave(&queue->recording);
    return false;
}

rondo__name rondo__recording_name(const rondo__recording *recording)
{
    return rondo__graph_name(recording->graph);
}

void rondo__recording_set_label(const rondo__recording *recording, const char *label)
{
    rondo_graph *graph = recording->graph;
    RONDO_LOCK(&graph->lock);
    if (!graph->released) {
        rondo__sequence_set_label(&graph->adjacency.sequences.items[recording->recorder->sequence],
                                  label);
    }
    RONDO_UNLOCK(&graph->lock);
}

rondo_event *rondo__recording_latest_node(const rondo__recording *recording)
{
    rondo_graph *graph = recording->graph;
    rondo_event *node = NULL;
    RONDO_LOCK(&graph->lock);
    if (!graph->released && recording->recorder->latest != RONDO__NO_STEP) {
        node =
            rondo__dependency_retain(rondo__graph_node_locked(graph, recording->recorder->latest));
    }
    RONDO_UNLOCK(&graph->lock);
    return node;
}

static int compare_recorders(const void *left, const void *right)
{
    const uint64_t a = ((const rondo__recorder *)left)->queue_id;
    const uint64_t b = ((const rondo__recorder *)right)->queue_id;
    return (a > b) - (a < b);
}

static void free_recorder(void *recorder)
{
    rondo__chunk_free(((rondo__recorder *)recorder)->uncovered.items);
    free(recorder);
}

void rondo__graph_free_recorders_locked(rondo_graph *graph)
{
    tdestroy(graph->recorders_by_id, free_recorder);
    free(graph->recorders.items);
}

static rondo_status add_recorder(const char *call, rondo_graph *graph, const rondo_queue *queue,
                                 uint64_t queue_id, rondo__recorder **out_recorder)
{
    rondo__recorder *recorder = malloc(sizeof *recorder);
    if (!recorder) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    *recorder = (rondo__recorder){.queue_id = queue_id,
                                  .sequence = graph->recorders.count,
                                  .in_order = rondo__queue_is_in_order(queue),
                                  .latest = RONDO__NO_STEP,
                                  .barrier = RONDO__NO_STEP};
    if (!RONDO_ARRAY_RESERVE(&graph->recorders, 1) ||
        !RONDO_ARRAY_RESERVE(&graph->adjacency.sequences, 1) ||
        !tsearch(recorder, &graph->recorders_by_id, compare_recorders)) {
        free_recorder(recorder);
        return RONDO_OUT_OF_MEMORY(call);
    }
    RONDO_ARRAY_PUSH(&graph->recorders, recorder);
    rondo__adjacency_add_sequence(&graph->adjacency,
                                  (rondo__sequence){queue_id, RONDO__NO_STEP, NULL});
    *out_recorder = recorder;
    return RONDO_OK;
}

static rondo_status find_recorder(const char *call, rondo_graph *graph, const rondo_queue *queue,
                                  uint64_t queue_id, rondo__recorder **out_recorder,
                                  bool *out_is_new)
{
    void *const *found =
        tfind(&(rondo__recorder){.queue_id = queue_id}, &graph->recorders_by_id, compare_recorders);
    *out_is_new = !found;
    if (found) {
        *out_recorder = *found;
        return RONDO_OK;
    }
    return add_recorder(call, graph, queue, queue_id, out_recorder);
}

rondo_status rondo__recording_find_recorder(const char *call, rondo_graph *graph,
                                            rondo_queue *queue, rondo__recorder **out_recorder,
                                            bool *out_is_new)
{
    if (queue->device != graph->device) {
        return RONDO_REFUSE("%s: %s belongs to %s, but %s to %s", call,
                            rondo__queue_name_locked(queue).text, queue->device->id,
                            rondo__graph_name_locked(graph).text, graph->device->id);
    }
    return find_recorder(call, graph, queue, queue->id, out_recorder, out_is_new);
}

void rondo__recording_abandon_new_recorder(rondo_graph *graph)
{
    rondo__recorder *recorder = graph->recorders.items[--graph->recorders.count];
    graph->adjacency.sequences.count--;
    tdelete(recorder, &graph->recorders_by_id, compare_recorders);
    free_recorder(recorder);
}

RONDO__OUT_OF_LINE void rondo__recording_join(rondo_graph *graph, rondo_queue *queue,
                                              rondo__recorder *recorder)
{
    RONDO_ASSERT_HELD(&queue->lock);
    RONDO_ASSERT_HELD(&graph->lock);
    if (!open_serial(graph)) {
        graph->recording_start = rondo__graph_size_locked(graph);
        graph->recording_queues = 0;
        atomic_store_explicit(&graph->serial, ++graph->last_serial, memory_order_relaxed);
    }
    graph->recording_queues++;
    rondo__graph_add_reference(graph);
    queue->recording = (rondo__recording){graph, recorder, graph->last_serial};
    rondo__sequence_set_label(&graph->adjacency.sequences.items[recorder->sequence], queue->label);
}

static rondo_status begin_locked(const char *call, rondo_graph *graph, rondo_queue *queue)
{
    if (rondo__recording_continues_locked(queue)) {
        return RONDO_REFUSE("%s: %s is already recording into %s; end that recording first", call,
                            rondo__queue_name_locked(queue).text,
                            rondo__recording_name(&queue->recording).text);
    }
    rondo__recorder *recorder;
    bool is_new;
    RONDO_LOCK(&graph->lock);
    const rondo_status status =
        rondo__recording_find_recorder(call, graph, queue, &recorder, &is_new);
    if (status == RONDO_OK) {
        rondo__recording_join(graph, queue, recorder);
    }
    RONDO_UNLOCK(&graph->lock);
    return status;
}

rondo_status rondo_graph_begin_recording(rondo_graph *graph, rondo_queue *queue)
{
    RONDO_TRY(rondo__enter(__func__, graph, "the graph"));
    RONDO_TRY(rondo__enter(__func__, queue, "the queue"));
    RONDO_LOCK_QUEUE(queue);
    const rondo_status status = begin_locked(__func__, graph, queue);
    rondo__queue_unlock(queue);
    return status;
}

rondo_status rondo_graph_end_recording(rondo_graph *graph)
{
    RONDO_TRY(rondo__enter(__func__, graph, "the graph"));
    RONDO_LOCK(&graph->lock);
    atomic_store_explicit(&graph->serial, 0, memory_order_relaxed);
    RONDO_UNLOCK(&graph->lock);
    return RONDO_OK;
}

static rondo_status end_queue_locked(const char *call, rondo_graph *graph, rondo_queue *queue)
{
    rondo__recording *recording = &queue->recording;
    if (!rondo__recording_continues_locked(queue)) {
        return RONDO_OK;
    }
    if (recording->serial == BUILDER_SERIAL) {
        return RONDO_REFUSE("%s: the queue is a builder of %s, and a builder always records", call,
                            rondo__recording_name(recording).text);
    }
    if (recording->graph != graph) {
        return RONDO_REFUSE("%s: %s is recording into %s, not into %s", call,
                            rondo__queue_name_locked(queue).text,
                            rondo__recording_name(recording).text, rondo__graph_name(graph).text);
    }
    uncount_queue(recording, true);
    rondo__graph_drop_reference(graph);
    *recording = (rondo__recording){0};
    return RONDO_OK;
}

rondo_status rondo_graph_end_queue_recording(rondo_graph *graph, rondo_queue *queue)
{
    RONDO_TRY(rondo__enter(__func__, graph, "the graph"));
    RONDO_TRY(rondo__enter(__func__, queue, "the queue"));
    RONDO_LOCK_QUEUE(queue);
    const rondo_status status = end_queue_locked(__func__, graph, queue);
    rondo__queue_unlock(queue);
    return status;
}

bool rondo_graph_is_recording(rondo_graph *graph)
{
    RONDO_OBSERVE_USE(graph, "the graph");
    if (!graph || rondo__forked) {
        return false;
    }
    RONDO_LOCK(&graph->lock);
    const bool is_recording = open_serial(graph) && graph->recording_queues > 0;
    RONDO_UNLOCK(&graph->lock);
    return is_recording;
}

rondo_status rondo_graph_builder(rondo_graph *graph, rondo_queue **out_queue)
{
    RONDO_CLEAR_RESULT(__func__, out_queue);
    RONDO_TRY(rondo__enter(__func__, graph, "the graph"));
    rondo_queue *queue;
    RONDO_TRY(rondo__queue_create(__func__, graph->device,
                                  &(rondo__stream_descriptor){.flags = RONDO_QUEUE_OUT_OF_ORDER},
                                  &queue));
    RONDO_OBSERVE_GIVEN(queue, "queue");

    rondo__recorder *recorder;
    bool is_new;
    RONDO_LOCK_QUEUE(queue);
    RONDO_LOCK(&graph->lock);
    const rondo_status status =
        find_recorder(__func__, graph, queue, RONDO__BUILDER_ID, &recorder, &is_new);
    if (status == RONDO_OK) {
        rondo__graph_add_reference(graph);
        queue->recording = (rondo__recording){graph, recorder, BUILDER_SERIAL};
        *out_queue = queue;
    }
    RONDO_UNLOCK(&graph->lock);
    rondo__queue_unlock(queue);
    if (status != RONDO_OK) {
        rondo_queue_release(queue);
    }
    return status;
}

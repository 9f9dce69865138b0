/* Launching a segment: as a native graph if the driver has those, and otherwise node by node.
 *
 * Updates are lazy and never call the driver. A shadow graph keeps a copy of what the native graph
 * does. Each launch compares that with its own snapshot, by fingerprint, and passes only the
 * changes to the driver. So an update never waits, and one that no launch sees costs the driver
 * nothing. */
#include "backend/stream/stream.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* A native graph. The shadow graph holds a reference, and so does each op that launches it. */
typedef struct rondo__instance {
    _Atomic uint32_t references;
    void *native;
    bool is_uploaded; /* only its launches use this, one at a time */
} rondo__instance;

/* Tells whether the shadow graph's copy of a node is up to date. */
typedef struct fingerprint {
    uint64_t stamp;
    size_t bytes;
    size_t kernel_line; /* a module's kernel may come back at the address of one that is gone */
} fingerprint;

typedef struct rondo__shadow_graph {
    rondo__instance *instance; /* NULL if the driver refused the nodes as they are */
    fingerprint *fingerprints;
    rondo__graph_node nodes[];
} rondo__shadow_graph;

void rondo__instance_release(rondo__stream_device *device, rondo__instance *instance)
{
    /* acq_rel: every use comes before the destruction, or an update in place. */
    if (instance &&
        atomic_fetch_sub_explicit(&instance->references, 1, memory_order_acq_rel) == 1) {
        RONDO_RELAX_CAPTURE(&device->device);
        device->driver->destroy_graph(&device->device, instance->native);
        free(instance);
    }
}

/* Brings one node of the shadow graph up to date, and sets its `changed`. False when out of
 * memory. */
static bool refresh_shadow_node(const rondo__segment *segment, uint32_t index)
{
    rondo__graph_node *node = &segment->shadow_graph->nodes[index];
    fingerprint *known = &segment->shadow_graph->fingerprints[index];
    const uint64_t stamp = rondo__segment_stamp(segment, index);
    node->changed = false;
    if (stamp == known->stamp) {
        return true;
    }
    const rondo__work *work;
    const rondo__kind kind = rondo__segment_work(segment, index, &work);
    const fingerprint now = {
        stamp, kind == RONDO__BARRIER ? 0 : sizeof *work + rondo__work_rest_bytes(kind, work),
        kind == RONDO__KERNEL ? ((const rondo_args *)rondo__work_rest(work))->kernel->line : 0};
    node->changed = !known->stamp || kind != node->kind || now.bytes != known->bytes ||
                    now.kernel_line != known->kernel_line ||
                    (now.bytes && memcmp(work, node->work, now.bytes) != 0);
    if (node->changed && now.bytes) {
        void *copy = now.bytes <= known->bytes ? node->work : realloc(node->work, now.bytes);
        if (!copy) {
            return false;
        }
        node->work = memcpy(copy, work, now.bytes);
    }
    node->kind = kind;
    *known = now;
    return true;
}

static rondo__instance *instantiate(rondo__stream_device *device, const rondo__segment *segment)
{
    rondo__instance *instance = malloc(sizeof *instance);
    if (instance &&
        rondo__stream_check(
            device, device->driver->create_graph(&device->device, segment->shadow_graph->nodes,
                                                 segment->count, &instance->native)) == RONDO_OK) {
        atomic_init(&instance->references, 1);
        instance->is_uploaded = false;
        return instance;
    }
    free(instance);
    return NULL;
}

static bool update(rondo__stream_device *device, const rondo__segment *segment)
{
    rondo__instance *instance = segment->shadow_graph->instance;
    if (!instance || !device->driver->update_graph) {
        return false;
    }
    /* acquire: pairs with rondo__instance_release. */
    const bool idle = atomic_load_explicit(&instance->references, memory_order_acquire) == 1;
    return rondo__stream_check(device,
                               device->driver->update_graph(&device->device, instance->native,
                                                            segment->shadow_graph->nodes,
                                                            segment->count, idle)) == RONDO_OK;
}

/* Brings the native graph up to date. A failure is not reported: the segment then runs node by
 * node. */
static void synchronise(rondo__stream_device *device, rondo__segment *segment)
{
    rondo__shadow_graph *shadow_graph = segment->shadow_graph;
    bool changed = false;
    for (uint32_t i = 0; i < segment->count; i++) {
        if (!refresh_shadow_node(segment, i)) {
            rondo__stream_close_segment(&device->device, segment);
            return;
        }
        changed |= shadow_graph->nodes[i].changed;
    }
    if (changed) {
        RONDO_RELAX_CAPTURE(&device->device);
        RONDO_KEEP_LAST_ERROR();
        if (!update(device, segment)) {
            rondo__instance_release(device, shadow_graph->instance);
            shadow_graph->instance = instantiate(device, segment);
        }
    }
}

void rondo__stream_open_segment(rondo_device *device, rondo__segment *segment)
{
    if (!device->has_native_graphs || !segment->has_work || segment->count == 1) {
        return;
    }
    rondo__shadow_graph *shadow_graph =
        calloc(1, sizeof *shadow_graph +
                      segment->count * (sizeof *shadow_graph->nodes + sizeof(fingerprint)));
    if (!shadow_graph) {
        return;
    }
    shadow_graph->fingerprints = (fingerprint *)(void *)&shadow_graph->nodes[segment->count];
    for (uint32_t i = 0; i < segment->count; i++) {
        shadow_graph->nodes[i].preds = segment->preds + segment->pred_start[i];
        shadow_graph->nodes[i].pred_count = segment->pred_start[i + 1] - segment->pred_start[i];
    }
    segment->shadow_graph = shadow_graph;
    synchronise(rondo__stream_device_of(device), segment);
    if (segment->has_conditionals && segment->shadow_graph && !shadow_graph->instance) {
        rondo__stream_close_segment(device, segment);
    }
}

void rondo__stream_close_segment(rondo_device *device, rondo__segment *segment)
{
    rondo__shadow_graph *shadow_graph = segment->shadow_graph;
    if (shadow_graph) {
        rondo__instance_release(rondo__stream_device_of(device), shadow_graph->instance);
        for (uint32_t i = 0; i < segment->count; i++) {
            free(shadow_graph->nodes[i].work);
        }
        free(shadow_graph);
        segment->shadow_graph = NULL;
    }
}

/* A node that the driver refuses skips its descendants, and the others still run. */
static rondo_status enqueue_nodes(rondo__stream_device *device, void *stream,
                                  const rondo__segment *segment)
{
    rondo_status first = RONDO_OK;
    rondo__saved_error reason;
    for (uint32_t node = 0; node < segment->count; node++) {
        bool skipped = false;
        for (uint32_t i = segment->pred_start[node]; first && i < segment->pred_start[node + 1];
             i++) {
            skipped |= segment->skipped[segment->preds[i]];
        }
        const rondo__work *work;
        const rondo__kind kind = rondo__segment_work(segment, node, &work);
        RONDO_HOOK(issuing_node, node);
        const rondo_status status =
            skipped || kind == RONDO__BARRIER
                ? RONDO_OK
                : rondo__stream_check(device,
                                      device->driver->enqueue(&device->device, stream, kind, work));
        segment->skipped[node] = skipped || status != RONDO_OK;
        if (status != RONDO_OK && first == RONDO_OK) {
            first = status;
            rondo__error_save(&reason);
        }
    }
    if (first != RONDO_OK) {
        rondo__error_restore(&reason);
    }
    return first;
}

static void upload(rondo__stream_device *device, const rondo__stream *stream,
                   rondo__instance *instance)
{
    if (instance && !instance->is_uploaded && device->driver->upload_graph) {
        device->driver->upload_graph(&device->device, stream->native, instance->native);
        instance->is_uploaded = true;
    }
}

rondo_status rondo__segment_enqueue(rondo__stream_device *device, rondo__stream *stream,
                                    rondo__segment *segment, rondo__instance **out_instance)
{
    if (segment->shadow_graph) {
        upload(device, stream, segment->shadow_graph->instance);
        synchronise(device, segment);
    }
    rondo__instance *instance = segment->shadow_graph ? segment->shadow_graph->instance : NULL;
    const rondo_status status =
        instance ? device->driver->launch_graph(&device->device, stream->native, instance->native)
                 : RONDO__RUN_NODE_BY_NODE;
    if (status == RONDO__RUN_NODE_BY_NODE && segment->has_conditionals) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED,
                          "the driver refuses a graph with conditional nodes as it has been "
                          "updated; finalize the graph again, so that the host runs those nodes");
    }
    if (status != RONDO_OK) {
        return status == RONDO__RUN_NODE_BY_NODE ? enqueue_nodes(device, stream->native, segment)
                                                 : status;
    }
    /* relaxed: the shadow graph has a reference already. */
    atomic_fetch_add_explicit(&instance->references, 1, memory_order_relaxed);
    *out_instance = instance;
    return RONDO_OK;
}

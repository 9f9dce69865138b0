/* On CUDA, new arguments for a graph's kernel cost an eighth of a launch, and a new kernel or range
 * two thirds. Building a graph costs about three launches for each node. So the cache keys graphs
 * by the kernels and ranges of a batch, its signature, and builds one for a signature only at the
 * second sight. One more graph, the spare, is rewritten for each whole batch that has none. */
#include "backend/stream/batch_cache.h"

#include "core/device/forms.h"

#include <stdlib.h>
#include <string.h>

enum {
    GRAPHS = 64,
    SEEN = 128,

    /* A full cache replaces only a graph that has been unused for this many ops. A program that
     * cycles through more signatures than fit therefore does not rebuild them all the time. */
    STALE_OPS = 4096,
};

typedef struct cached_graph {
    uint64_t serial; /* of the op that last launched it */
    uint32_t count;
    void *native; /* NULL if the driver refused to build it */

    /* Each node has a copy of the work that it does, which is of `bytes` in a block of `room`. */
    rondo__graph_node nodes[RONDO__MAX_BATCH];
    struct copy {
        const rondo__function *function; /* another library's kernel may take a kernel's address */
        uint16_t bytes, room;            /* no bytes if the driver's node is in doubt */
    } copies[RONDO__MAX_BATCH];
} cached_graph;

typedef struct rondo__batch_cache {
    uint64_t signatures[GRAPHS];
    cached_graph *graphs[GRAPHS]; /* the first is the spare, which has no signature */
    cached_graph *unbuilt;
    uint64_t seen[SEEN]; /* a ring of the latest signatures that have missed */
    uint32_t seen_count;
    uint64_t misses; /* kernels, less those that have paid for builds */
    uint32_t preds[RONDO__MAX_BATCH];
} rondo__batch_cache;

static const rondo__work *work_of(const rondo__batch *batch, uint32_t index)
{
    return rondo__event_work(rondo__issue_work(batch->issues[index])->command);
}

static const rondo_args *args_of(const rondo__work *work)
{
    return rondo__work_rest(work);
}

/* A hash, which is never 0. A collision only costs time, since every node is compared in full. */
static uint64_t signature_of(const rondo_device *device, const rondo__batch *batch)
{
    uint64_t hash = batch->count;
    for (uint32_t i = 0; i < batch->count; i++) {
        const rondo__work *work = work_of(batch, i);
        const rondo_kernel *kernel = args_of(work)->kernel;
        uint64_t word = kernel->line + (uintptr_t)rondo__function_of(device, kernel);
        for (int d = 0; d < 3; d++) {
            word = (word * 1031 + work->kernel.items[d]) * 1031 + work->kernel.group[d];
        }
        hash = ((hash >> 32 | hash << 32) ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return hash | 1;
}

/* It reads no padding between the fields, which is uninitialised. So arguments that the kernel does
 * not describe, such as a binding's closure, always count as new. */
static bool is_same(const rondo__work *a, const rondo__work *b)
{
    const rondo_kernel *kernel = args_of(a)->kernel;
    bool same = kernel == args_of(b)->kernel &&
                (kernel->param_count > 0 || kernel->args_bytes == sizeof(rondo_args)) &&
                memcmp(a->kernel.items, b->kernel.items, sizeof a->kernel.items) == 0 &&
                memcmp(a->kernel.group, b->kernel.group, sizeof a->kernel.group) == 0;
    for (uint32_t i = 0; same && i < kernel->param_count; i++) {
        const rondo_param *param = &kernel->params[i];
        same = memcmp((const char *)args_of(a) + param->offset,
                      (const char *)args_of(b) + param->offset, param->bytes) == 0;
    }
    return same;
}

/* Gives the nodes the batch's work, and sets each one's `changed`. False when out of memory. */
static bool copy_work(const rondo_device *device, cached_graph *graph, const rondo__batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        rondo__graph_node *node = &graph->nodes[i];
        struct copy *copy = &graph->copies[i];
        const rondo__work *work = work_of(batch, i);
        const rondo__function *function = rondo__function_of(device, args_of(work)->kernel);
        const uint16_t bytes = (uint16_t)(sizeof *work + args_of(work)->kernel->args_bytes);
        node->changed =
            bytes != copy->bytes || function != copy->function || !is_same(work, node->work);
        if (bytes > copy->room) {
            void *larger = realloc(node->work, bytes);
            if (!larger) {
                return false;
            }
            node->work = larger;
            copy->room = bytes;
        }
        if (node->changed) {
            memcpy(node->work, work, bytes);
            copy->function = function;
            copy->bytes = bytes;
        }
    }
    return true;
}

/* Gives the native graph if it now does the batch's work, and else NULL. */
static void *update(rondo__stream_device *device, cached_graph *graph, const rondo__batch *batch)
{
    if (!graph || !graph->native || graph->count != batch->count) {
        return NULL;
    }
    if (copy_work(&device->device, graph, batch) &&
        rondo__stream_check(device, device->driver->update_graph(&device->device, graph->native,
                                                                 graph->nodes, graph->count,
                                                                 false)) == RONDO_OK) {
        graph->serial = batch->serial;
        return graph->native;
    }
    for (uint32_t i = 0; i < graph->count; i++) {
        graph->copies[i].bytes = 0;
    }
    return NULL;
}

/* An empty place, or else that of the least recently used graph if it is stale. 0 if none. */
static size_t find_place(const rondo__batch_cache *cache, uint64_t retired)
{
    size_t oldest = 1;
    for (size_t i = 1; i < GRAPHS; i++) {
        if (!cache->graphs[i]) {
            return i;
        }
        oldest = cache->graphs[i]->serial < cache->graphs[oldest]->serial ? i : oldest;
    }
    return cache->graphs[oldest]->serial + STALE_OPS <= retired ? oldest : 0;
}

static bool prepare_build(rondo__stream *stream, size_t place, const rondo__batch *batch)
{
    rondo__batch_cache *cache = stream->batcher.cache;
    if (!cache->graphs[place] && !(cache->graphs[place] = calloc(1, sizeof(cached_graph)))) {
        return false;
    }
    cached_graph *graph = cache->graphs[place];
    cache->signatures[place] = 0;
    graph->count = 0; /* so that nothing matches it, should memory run out */
    if (!copy_work(&stream->device->device, graph, batch)) {
        return false;
    }
    graph->count = batch->count;
    graph->serial = batch->serial;
    for (uint32_t i = 0; i < batch->count; i++) {
        cache->preds[i] = i - 1;
        graph->nodes[i].kind = RONDO__KERNEL;
        graph->nodes[i].preds = &cache->preds[i];
        graph->nodes[i].pred_count = i > 0;
    }
    cache->unbuilt = graph;
    return true;
}

/* True if the signature has missed before. */
static bool note_miss(rondo__batch_cache *cache, uint64_t signature)
{
    for (size_t i = 0; i < SEEN; i++) {
        if (cache->seen[i] == signature) {
            return true;
        }
    }
    cache->seen[cache->seen_count++ % SEEN] = signature;
    return false;
}

static bool miss(rondo__stream *stream, rondo__batch *batch, uint64_t signature, uint64_t retired)
{
    rondo__batch_cache *cache = stream->batcher.cache;
    const rondo__batching *rules = stream->device->batching;
    const size_t place = note_miss(cache, signature) ? find_place(cache, retired) : 0;
    batch->graph = update(stream->device, cache->graphs[0], batch);
    cache->misses += batch->count;
    const uint64_t cost = (uint64_t)batch->count * rules->misses_per_build;
    const bool needs_spare = !cache->graphs[0] && batch->count == rules->most;
    if (cache->misses < cost || !(place || needs_spare) || !prepare_build(stream, place, batch)) {
        return false;
    }
    cache->misses -= cost;
    cache->signatures[place] = place ? signature : 0;
    return true;
}

bool rondo__batch_cache_find(rondo__stream *stream, rondo__batch *batch, uint64_t retired)
{
    rondo__batch_cache *cache = stream->batcher.cache;
    if (!cache && !(cache = stream->batcher.cache = calloc(1, sizeof *cache))) {
        return false;
    }
    const uint64_t signature = signature_of(&stream->device->device, batch);
    for (size_t i = 1; i < GRAPHS; i++) {
        if (cache->signatures[i] == signature) {
            batch->graph = update(stream->device, cache->graphs[i], batch);
            return false;
        }
    }
    return miss(stream, batch, signature, retired);
}

static void destroy_native(rondo__stream_device *device, cached_graph *graph)
{
    if (graph->native) {
        device->driver->destroy_graph(&device->device, graph->native);
        graph->native = NULL;
    }
}

void rondo__batch_cache_build(rondo__stream *stream)
{
    rondo__stream_device *device = stream->device;
    cached_graph *graph = stream->batcher.cache->unbuilt;
    RONDO_RELAX_CAPTURE(&device->device);
    destroy_native(device, graph);
    void *native;
    if (rondo__stream_check(device, device->driver->create_graph(&device->device, graph->nodes,
                                                                 graph->count, &native)) ==
        RONDO_OK) {
        graph->native = native;
        if (device->driver->upload_graph) {
            device->driver->upload_graph(&device->device, stream->native, native);
        }
    }
}

void rondo__batch_cache_destroy(rondo__stream *stream)
{
    rondo__batch_cache *cache = stream->batcher.cache;
    if (!cache) {
        return;
    }
    RONDO_RELAX_CAPTURE(&stream->device->device);
    for (size_t i = 0; i < GRAPHS; i++) {
        cached_graph *graph = cache->graphs[i];
        if (graph) {
            destroy_native(stream->device, graph);
            for (size_t j = 0; j < RONDO__MAX_BATCH; j++) {
                free(graph->nodes[j].work);
            }
            free(graph);
        }
    }
    free(cache);
    stream->batcher.cache = NULL;
}

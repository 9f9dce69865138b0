/* Queue-ordered malloc and free: live from the device's pool, or recorded from the graph's blocks.
 */
#include "core/device.h"
#include "core/queue.h"
#include "graph/blocks.h"

typedef struct block_rider {
    rondo__rider rider;
    rondo__request *request;
    const rondo_queue *queue;
    rondo__block *block;

    /* For a malloc */
    rondo_memory_kind kind;
    size_t bytes;
    rondo__block *fresh; /* a reference, once no block was found */

    /* For a free */
    void *pointer;             /* and the result of a malloc */
    rondo_event *earlier_free; /* a reference */
} block_rider;

static rondo__block_pool *pool_of(const block_rider *use)
{
    return &use->queue->device->pool;
}

/* Only on an in-order queue does a later command follow the free. */
static uint64_t order_id(const block_rider *use)
{
    return rondo__queue_is_in_order(use->queue) ? use->queue->id : 0;
}

/* Gives RONDO_NOT_READY if it needs a fresh block, which is not made under a lock. */
static rondo_status prepare_malloc(rondo__rider *rider, rondo__draft *draft)
{
    block_rider *use = (block_rider *)rider;
    const size_t capacity = rondo__block_capacity(use->bytes);
    use->block = use->fresh;
    if (draft) {
        if (!rondo__graph_open_heap(draft->graph)) {
            return RONDO_OUT_OF_MEMORY(use->request->call);
        }
        use->block = use->fresh ? use->fresh : rondo__graph_find_block(draft, use->kind, capacity);
        draft->step.held = (rondo__resource *)use->block;
    } else if (!use->fresh) {
        RONDO_LOCK(&pool_of(use)->lock);
        use->block =
            rondo__block_pool_find_locked(pool_of(use), use->kind, capacity, order_id(use));
        if (!use->block) {
            RONDO_UNLOCK(&pool_of(use)->lock);
        }
    }
    return use->block ? RONDO_OK : RONDO_NOT_READY;
}

static void conclude_malloc(rondo__rider *rider, rondo__draft *draft, rondo_event *accepted)
{
    block_rider *use = (block_rider *)rider;
    rondo__block *block = use->block;
    if (accepted) {
        size_t bytes = use->bytes;
        if (draft && use->fresh) {
            block->heap = rondo__resource_retain(draft->graph->heap);
        } else if (draft) {
            rondo__graph_take_block(draft->graph, block);
            /* Updates may still aim at its earlier life. relaxed: the graph's lock orders it. */
            const size_t before = atomic_load_explicit(&block->bytes, memory_order_relaxed);
            bytes = before > bytes ? before : bytes;
        } else if (use->fresh) {
            rondo__resource_retain(block);
        } else {
            rondo__block_pool_take_locked(pool_of(use), block);
            RONDO_OBSERVE_IF(rondo__observers &&
                                 !(order_id(use) && block->freed_on == order_id(use)),
                             rondo__observe_reuse(block));
        }
        rondo__block_give_out(block, bytes);
        use->pointer = rondo__block_pointer(block);
        RONDO_OBSERVE_GIVEN_AT(draft ? NULL : use->pointer, "allocation", bytes,
                               use->request->site);
    }
    if (!draft && !use->fresh) {
        RONDO_UNLOCK(&pool_of(use)->lock);
    }
}

rondo_status rondo_queue_malloc(rondo_queue *queue, rondo_memory_kind kind, size_t bytes,
                                void **out_pointer, const rondo_options *options,
                                rondo_event **out_event)
{
    if (out_event) {
        *out_event = NULL;
    }
    RONDO_CLEAR_RESULT(__func__, out_pointer);
    RONDO_TRY(rondo__enter(__func__, queue, "the queue"));
    RONDO_TRY(rondo__memory_kind_check(__func__, kind));

    rondo__request request = rondo__request_of(__func__, RONDO__MALLOC);
    block_rider use = {{.prepare = prepare_malloc, .conclude = conclude_malloc},
                       &request,
                       queue,
                       .kind = kind,
                       .bytes = bytes};
    request.rider = bytes > 0 ? &use.rider : NULL;
    rondo_status status = rondo__submit(queue, &request, options, out_event);
    if (status == RONDO_NOT_READY) {
        RONDO_TRY(rondo__block_create(__func__, queue->device, kind, rondo__block_capacity(bytes),
                                      &use.fresh));
        use.fresh->queue_ordered = true;
        status = rondo__submit(queue, &request, options, out_event);
        rondo__resource_release(use.fresh);
    }
    *out_pointer = use.pointer;
    return status;
}

static void give_back(rondo__block *block)
{
    /* relaxed: see rondo__block_claim. */
    atomic_store_explicit(&block->in_use, true, memory_order_relaxed);
}

static rondo_status prepare_free(rondo__rider *rider, rondo__draft *draft)
{
    block_rider *use = (block_rider *)rider;
    const char *call = use->request->call;
    if (draft && !rondo__graph_open_heap(draft->graph)) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    RONDO_TRY(rondo__block_claim(call, use->queue->device, use->pointer,
                                 draft ? &draft->graph->heap->resource : NULL, &use->block));
    if (draft) {
        return RONDO_OK;
    }
    rondo__resource **held = &use->request->work.holder.held;
    if (!use->block->queue_ordered) {
        *held = &use->block->resource; /* rondo_malloc's, so it goes straight back to the system */
        return RONDO_OK;
    }
    RONDO_LOCK(&pool_of(use)->lock);
    if (!rondo__block_pool_plan_locked(pool_of(use), use->block, held)) {
        RONDO_UNLOCK(&pool_of(use)->lock);
        give_back(use->block);
        return RONDO_OUT_OF_MEMORY(call);
    }
    use->earlier_free = rondo__event_retain(use->block->earlier_free);
    *rider =
        (rondo__rider){rider->prepare, rider->conclude, &use->earlier_free, 1, RONDO__ORDER_ONLY};
    return RONDO_OK;
}

static void conclude_free(rondo__rider *rider, rondo__draft *draft, rondo_event *accepted)
{
    block_rider *use = (block_rider *)rider;
    const bool pooled = !draft && use->block->queue_ordered;
    RONDO_OBSERVE_COUNT(accepted ? use->pointer : NULL, -1);
    if (!accepted) {
        if (pooled) {
            rondo__block_pool_cancel_locked(use->request->work.holder.held);
        }
        give_back(use->block);
    } else if (draft) {
        rondo__graph_put_block(draft, use->block);
    } else if (pooled) {
        rondo__block_pool_put_locked(pool_of(use), use->block, accepted, order_id(use));
    }
    if (pooled) {
        RONDO_UNLOCK(&pool_of(use)->lock);
    }
}

rondo_status rondo_queue_free(rondo_queue *queue, void *pointer, const rondo_options *options,
                              rondo_event **out_event)
{
    RONDO_TRY(rondo__submit_enter(__func__, queue, out_event));
    rondo__request request = rondo__request_of(__func__, RONDO__FREE);
    block_rider use = {
        {.prepare = prepare_free, .conclude = conclude_free}, &request, queue, .pointer = pointer};
    request.freed = pointer;
    request.rider = pointer ? &use.rider : NULL;
    const rondo_status status = rondo__submit(queue, &request, options, out_event);
    rondo__event_release(use.earlier_free);
    return status;
}

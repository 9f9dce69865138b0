/* Queue-ordered allocation, like CUDA's stream-ordered allocator. A live malloc takes a block from
 * the device's pool, and a recorded one takes a block of the graph. Both malloc and free are
 * participants in the submission's two-phase commit. */
#include "graph/queue_memory.h"

#include "core/device/device.h"
#include "core/event/hold.h"
#include "core/memory/system_memory.h"
#include "core/queue/queue.h"
#include "graph/record/blocks.h"

/* The status by which prepare_malloc asks submit_malloc to create a block and submit again. It
 * passes through rondo__submit, and never reaches the program. */
#define NEEDS_FRESH_BLOCK RONDO_NOT_READY

typedef struct block_participant {
    rondo__participant participant;
    rondo__request *request;
    rondo__next_command command;
    rondo__block *block;
    rondo__resource *ticket; /* for the live command to hold; NULL once it does */
    void *pointer;

    /* For a malloc */
    rondo_memory_kind kind;
    size_t bytes;
    rondo__block *fresh; /* a reference, once no block was found */

    /* For a free */
    bool follows_last_use;
} block_participant;

static rondo__block_pool *pool_of(const block_participant *use)
{
    return &use->command.queue->device->pool;
}

/* Gives NEEDS_FRESH_BLOCK if no block can be reused, because a block must not be created under a
 * lock. */
static rondo_status prepare_malloc(rondo__participant *participant, rondo__draft *draft)
{
    block_participant *use = (block_participant *)participant;
    const size_t capacity = rondo__block_capacity(use->bytes);
    if (draft) {
        if (!rondo__graph_open_heap(draft->graph)) {
            return RONDO_OUT_OF_MEMORY(use->request->call);
        }
        use->block = use->fresh ? use->fresh : rondo__graph_find_block(draft, use->kind, capacity);
        draft->step.held = (rondo__resource *)use->block;
        use->request->allocated = use->block ? rondo__block_pointer(use->block) : NULL;
    } else {
        RONDO_LOCK(&pool_of(use)->lock);
        use->block = use->fresh ? use->fresh
                                : rondo__block_pool_find_locked(pool_of(use), use->kind, capacity,
                                                                &use->command);
        use->request->work.holder.held = use->ticket;
        if (!use->block) {
            RONDO_UNLOCK(&pool_of(use)->lock);
        }
    }
    return use->block ? RONDO_OK : NEEDS_FRESH_BLOCK;
}

/* relaxed: the pool's or the graph's lock orders the changes, and a kernel that sees a later value
 * than its own allocation's sees a greater one. */
static void set_reach(const block_participant *use, bool is_still_in_use)
{
    rondo__block *block = use->block;
    const size_t before =
        is_still_in_use ? atomic_load_explicit(&block->reach, memory_order_relaxed) : 0;
    const size_t reach = before > use->bytes ? before : use->bytes;
    atomic_store_explicit(&block->reach, reach, memory_order_relaxed);
    RONDO_HOOK(block, block, RONDO__BLOCK_GIVEN, reach, use->request->site);
}

static void accept_recorded_malloc(const block_participant *use, rondo_graph *graph)
{
    rondo__block *block = use->block;
    if (use->fresh) {
        block->heap = rondo__resource_retain(graph->heap);
    } else {
        rondo__graph_take_block(graph, block);
    }
    /* An update may still refer to the block's earlier allocation, so its size never shrinks.
     * relaxed: the graph's lock orders the access. */
    const size_t before = atomic_load_explicit(&block->bytes, memory_order_relaxed);
    rondo__block_give_out(block, before > use->bytes ? before : use->bytes);
    set_reach(use, !use->fresh);
}

static void accept_live_malloc(block_participant *use)
{
    rondo__block *block = use->block;
    if (use->fresh) {
        rondo__resource_retain(block);
    } else {
        rondo__block_pool_take_locked(pool_of(use), block);
        if (RONDO_HAS_HOOK(reuse) &&
            (!block->earlier_free || rondo__event_is_done(block->earlier_free))) {
            RONDO_HOOK(reuse, block);
        }
    }
    block->freed_on = use->command.queue->id;
    rondo__block_give_out(block, use->bytes);
    set_reach(use, block->pending_frees > 0);
    if (use->ticket) {
        rondo__block_anchor_locked(block, use->ticket);
        use->ticket = NULL;
    } else {
        RONDO_HOOK(given, rondo__block_pointer(block), "allocation", use->bytes,
                   use->request->site);
    }
}

static void conclude_malloc(rondo__participant *participant, rondo__draft *draft,
                            rondo_event *accepted)
{
    block_participant *use = (block_participant *)participant;
    if (accepted && draft) {
        accept_recorded_malloc(use, draft->graph);
    } else if (accepted) {
        accept_live_malloc(use);
    }
    use->pointer = accepted ? rondo__block_pointer(use->block) : NULL;
    if (!draft) {
        RONDO_UNLOCK(&pool_of(use)->lock);
    }
}

/* `use` has its request, kind, size and any ticket. */
static rondo_status submit_malloc(rondo_queue *queue, block_participant *use,
                                  const rondo_options *options, rondo_event **out_event)
{
    use->participant = (rondo__participant){.prepare = prepare_malloc, .conclude = conclude_malloc};
    use->command = (rondo__next_command){queue, options, rondo__queue_is_in_order(queue)};
    use->request->participant = use->bytes > 0 ? &use->participant : NULL;
    rondo_status status = rondo__submit(queue, use->request, options, out_event);
    if (status == NEEDS_FRESH_BLOCK) {
        RONDO_TRY(rondo__block_create(use->request->call, queue->device, use->kind, 0,
                                      rondo__block_capacity(use->bytes), &use->fresh));
        use->fresh->queue_ordered = true;
        status = rondo__submit(queue, use->request, options, out_event);
        rondo__resource_release(use->fresh);
    }
    return status;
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
    block_participant use = {.request = &request, .kind = kind, .bytes = bytes};
    const rondo_status status = submit_malloc(queue, &use, options, out_event);
    *out_pointer = use.pointer;
    return status;
}

static rondo_status prepare_free(rondo__participant *participant, rondo__draft *draft)
{
    block_participant *use = (block_participant *)participant;
    const char *call = use->request->call;
    if (draft && !rondo__graph_open_heap(draft->graph)) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    RONDO_TRY(rondo__block_claim(call, use->command.queue->device, use->pointer,
                                 draft ? &draft->graph->heap->resource : NULL, &use->block));
    if (draft) {
        return RONDO_OK;
    }
    rondo__resource **held = &use->request->work.holder.held;
    if (!use->block->queue_ordered) {
        *held = &use->block->resource; /* rondo_malloc's, so it goes straight back to the system */
        return RONDO_OK;
    }
    *held = use->ticket = rondo__ticket_create();
    if (!use->ticket) {
        rondo__block_unclaim(use->block);
        return RONDO_OUT_OF_MEMORY(call);
    }
    RONDO_LOCK(&pool_of(use)->lock);
    use->follows_last_use = rondo__block_follows_last_use_locked(use->block, &use->command);
    return RONDO_OK;
}

static void conclude_free(rondo__participant *participant, rondo__draft *draft,
                          rondo_event *accepted)
{
    block_participant *use = (block_participant *)participant;
    const bool pooled = !draft && use->block->queue_ordered;
    RONDO_HOOK(count, accepted ? use->pointer : NULL, -1);
    if (accepted) {
        RONDO_HOOK(block, use->block, RONDO__BLOCK_CLAIMED, 0, use->request->site);
    }
    if (!accepted) {
        rondo__ticket_discard(use->ticket);
        rondo__block_unclaim(use->block);
    } else if (draft) {
        rondo__graph_put_block(draft, use->block);
    } else if (pooled) {
        rondo__block_anchor_locked(use->block, use->ticket);
        rondo__block_pool_put_locked(pool_of(use), use->block, use->ticket,
                                     use->follows_last_use ? accepted : NULL, use->command.queue);
    } else {
        rondo__system_expect(use->block);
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
    block_participant use = {{.prepare = prepare_free, .conclude = conclude_free},
                             &request,
                             {queue, options, .follows_queue = true},
                             .pointer = pointer};
    request.freed = pointer;
    request.participant = pointer ? &use.participant : NULL;
    return rondo__submit(queue, &request, options, out_event);
}

static void discard_unused(rondo__scratch *scratch)
{
    rondo__ticket_discard(scratch->ticket);
    rondo__event_release(scratch->hold);
    *scratch = (rondo__scratch){scratch->pointer, NULL, NULL, NULL};
}

rondo_status rondo__scratch_allocate(rondo_queue *queue, size_t bytes, const rondo_options *options,
                                     rondo__scratch *out_scratch, rondo_event **out_event)
{
    rondo__request request = rondo__request_of("rondo_queue_malloc", RONDO__MALLOC);
    block_participant use = {.request = &request,
                             .ticket = rondo__ticket_create(),
                             .kind = RONDO_MEMORY_DEVICE,
                             .bytes = bytes};
    *out_scratch = (rondo__scratch){.ticket = rondo__ticket_create(), .hold = rondo__hold_create()};
    const rondo_status status = use.ticket && out_scratch->ticket && out_scratch->hold
                                    ? submit_malloc(queue, &use, options, out_event)
                                    : RONDO_OUT_OF_MEMORY(request.call);
    out_scratch->pointer = use.pointer;
    if (use.pointer && !use.ticket) {
        out_scratch->block = use.block;
    } else {
        rondo__ticket_discard(use.ticket);
        discard_unused(out_scratch);
    }
    return status;
}

void rondo__scratch_free(rondo_queue *queue, const rondo__scratch *scratch, rondo_event *last_use)
{
    if (scratch->block) {
        rondo__block_pool *pool = &queue->device->pool;
        RONDO_HOOK(block, scratch->block, RONDO__BLOCK_SCRATCHED, 0, NULL);
        /* relaxed: see rondo__block_claim. */
        atomic_store_explicit(&scratch->block->in_use, false, memory_order_relaxed);
        RONDO_LOCK(&pool->lock);
        rondo__block_pool_put_locked(pool, scratch->block, scratch->ticket, last_use, queue);
        RONDO_UNLOCK(&pool->lock);
        rondo__hold_start(scratch->hold, scratch->ticket, last_use);
    } else if (last_use && rondo__is_node(last_use)) {
        /* If this fails, the graph keeps the block to itself, and frees it in the end. */
        RONDO_KEEP_LAST_ERROR();
        rondo_queue_free(queue, scratch->pointer, RONDO_AFTER(last_use), NULL);
    }
}

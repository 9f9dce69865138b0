#include "inspect/observe.h"

#include "core/queue/queue.h"
#include "core/queue/submit.h"
#include "core/upcalls/replay.h"
#include "inspect/hazard/finding.h"
#include "inspect/hazard/freed_blocks.h"
#include "inspect/hazard/hazard.h"
#include "inspect/lifetime/handles.h"
#include "inspect/pending/event_info.h"
#include "inspect/pending/failures.h"
#include "inspect/pending/pending.h"
#include "inspect/report/site.h"
#include "inspect/report/wording.h"
#include "inspect/trace/trace.h"

#include <stdlib.h>
#include <string.h>

static bool is_on(unsigned observer)
{
    return rondo__observers & observer;
}

static rondo_event *on_create_event(rondo__kind kind, size_t bytes, uint32_t references,
                                    const void *site)
{
    const size_t added = RONDO__TAG_BYTES + sizeof(rondo__extras) + 1;
    rondo_event *event = rondo__event_create(kind, bytes + added, references);
    if (!event) {
        return NULL;
    }
    memset((char *)event + bytes, 0, added);
    event->flags = RONDO__OBSERVED;
    event->extras_offset = (uint16_t)(bytes + RONDO__TAG_BYTES);
    if (is_on(RONDO__PENDING)) {
        rondo__inspect_lock();
        rondo__event_info *info = rondo__event_info_create_locked(event);
        info->site = site;
        if (is_on(RONDO__HAZARDS)) {
            rondo__hazard_create_locked(info);
        }
        rondo__inspect_unlock();
    }
    return event;
}

static void on_placed(rondo_event *command)
{
    rondo__inspect_lock();
    rondo__event_info *info = rondo__event_info_create_locked(command);
    info->queue = command->queue->observed;
    info->number = ++info->queue->submitted;
    if (is_on(RONDO__HAZARDS)) {
        rondo__hazard_place_locked(info);
    }
    rondo__inspect_unlock();
}

typedef RONDO_ARRAY(rondo_event *) event_list;

static void await(event_list *list, rondo_event *event)
{
    if (event) {
        RONDO_INSPECT_PUSH(list, rondo__event_retain(event));
    }
}

static rondo_event **finish_list(event_list *list)
{
    if (list->count > 0) {
        RONDO_INSPECT_PUSH(list, NULL);
    }
    return list->items;
}

static void bind_launch_locked(const rondo_event *launch, event_list *awaited)
{
    const rondo__resource *snapshot = rondo__view_launch(launch);
    const rondo__event_info *info = rondo__tag_of(launch)->info;
    for (uint32_t i = 0; i < rondo__view_external_count(snapshot); i++) {
        const uint32_t index = rondo__view_external(snapshot, i);
        rondo_event *bound = rondo__view_binding(launch, index);
        if (rondo__view_step(snapshot, index).kind == RONDO__EXTERNAL_WAIT) {
            await(awaited, bound);
        } else if (bound && info) {
            rondo__tag_of(bound)->info->queue = info->queue;
            rondo__tag_of(bound)->info->number = info->number;
        }
    }
}

static void begin_trace(rondo_event *command)
{
    rondo__tag *tag = rondo__tag_of(command);
    tag->thread = rondo__trace_thread();
    if (!(command->flags & RONDO__PROFILED)) {
        rondo__event_extras(command)->submit_ns = rondo__now_ns();
    }
    if (command->job.kind == RONDO__GRAPH_LAUNCH && !(command->flags & RONDO__STREAMED)) {
        const size_t bytes = (rondo__view_size(rondo__view_launch(command)) + 1) * sizeof(uint64_t);
        tag->step_starts_ns = memset(rondo__inspect_allocate(bytes), 0, bytes);
    }
}

static void on_submitted(rondo_event *command, const rondo__request *request,
                         const rondo_options *options, rondo_event *external)
{
    rondo__tag *tag = rondo__tag_of(command);
    event_list awaited = {0};
    for (size_t i = 0; i < options->after_count; i++) {
        await(&awaited, options->after[i]);
    }
    for (uint32_t i = 0; request->participant && i < request->participant->after_count; i++) {
        await(&awaited, request->participant->after[i]);
    }
    await(&awaited, external);
    await(&awaited, request->also_after);
    const uint32_t before_start = awaited.count;
    if (is_on(RONDO__TRACE)) {
        begin_trace(command);
    }
    if (!tag->info && request->kind != RONDO__GRAPH_LAUNCH) {
        tag->awaited = finish_list(&awaited);
        return;
    }
    rondo__inspect_lock();
    if (request->kind == RONDO__GRAPH_LAUNCH) {
        bind_launch_locked(command, &awaited);
    }
    tag->awaited = finish_list(&awaited);
    if (tag->info) {
        tag->info->site = request->site;
    }
    if (is_on(RONDO__HAZARDS)) {
        rondo__hazard_submit_locked(tag->info, before_start, request, options);
    }
    rondo__inspect_unlock();
}

static void on_joined(rondo_event *join, rondo_event *first, rondo_event *second)
{
    event_list awaited = {0};
    await(&awaited, first);
    await(&awaited, second);
    const uint32_t count = awaited.count;
    rondo__inspect_lock();
    rondo__tag_of(join)->awaited = finish_list(&awaited);
    if (is_on(RONDO__HAZARDS)) {
        rondo__hazard_join_locked(rondo__tag_of(join)->info, count);
    }
    rondo__inspect_unlock();
}

static void on_cleanup(const rondo_event *command)
{
    rondo__inspect_lock();
    rondo__hazard_clean_up_locked(rondo__tag_of(command)->info);
    rondo__inspect_unlock();
}

static void on_completion(rondo_event *event)
{
    if (!(event->flags & RONDO__OBSERVED)) {
        return;
    }
    rondo__tag *tag = rondo__tag_of(event);
    if (is_on(RONDO__TRACE)) {
        const int thread = event->queue ? 0 : rondo__trace_thread();
        rondo__inspect_lock();
        rondo__trace_event_locked(event, thread);
        rondo__inspect_unlock();
    }
    if (tag->info && rondo__event_outcome(event)) {
        rondo__inspect_lock();
        rondo__failures_note_locked(tag->info);
        rondo__inspect_unlock();
    }
    if (tag->info) {
        rondo__event_info_complete(tag->info);
    }
    const rondo__kind kind = event->job.kind;
    if (tag->info && is_on(RONDO__HAZARDS) &&
        (!event->queue || kind == RONDO__GRAPH_LAUNCH || kind == RONDO__HOST_TASK)) {
        rondo__inspect_lock();
        rondo__hazard_complete_locked(tag->info);
        rondo__inspect_unlock();
    }
    for (rondo_event **awaited = tag->awaited; awaited && *awaited; awaited++) {
        rondo__event_release(*awaited);
    }
    free(tag->awaited);
}

static void on_free_event(rondo_event *event)
{
    rondo__event_info *info = event->flags & RONDO__OBSERVED ? rondo__tag_of(event)->info : NULL;
    const bool was_given = info && info->was_given;
    if (info) {
        rondo__event_info_retire(info);
    }
    if (was_given) {
        rondo__handles_dispose_event(event);
    } else {
        rondo__slab_free(event, event->job.slot);
    }
}

static void on_request(const rondo__request *request, const rondo_options *options)
{
    for (size_t i = 0; i < options->after_count; i++) {
        rondo__handles_check_use(request->call, options->after[i], "a dependency", RONDO__COUNTED);
    }
    if (request->kind == RONDO__KERNEL) {
        const rondo_args *args = request->rest;
        rondo__handles_check_use(request->call, args->kernel, "the kernel", RONDO__UNCOUNTED);
    }
}

static void on_seen(const rondo_event *event)
{
    if (event->flags & RONDO__OBSERVED) {
        rondo__inspect_lock();
        rondo__hazard_see_locked(rondo__tag_of(event)->info->end);
        rondo__inspect_unlock();
    }
}

static void on_wait(rondo__wait *wait, const char *call, const rondo_queue *queue,
                    const rondo_event *event)
{
    *wait = (rondo__wait){.call = call, .queue = queue, .event = event};
    if (call) {
        wait->thread = is_on(RONDO__TRACE) ? rondo__trace_thread() : rondo__inspect_thread();
        wait->begin_ns = is_on(RONDO__TRACE) ? rondo__now_ns() : 0;
    }
    if (!is_on(RONDO__PENDING)) {
        return;
    }
    rondo__inspect_lock();
    if (call) {
        rondo__pending_add_wait_locked(wait);
    }
    if (is_on(RONDO__HAZARDS) && queue) {
        wait->covered =
            rondo__hb_node_retain(rondo__queue_order_close_phase(queue->observed->order));
    }
    rondo__inspect_unlock();
}

static void on_waited(rondo__wait *wait)
{
    rondo__inspect_lock();
    if (wait->call && is_on(RONDO__PENDING)) {
        rondo__pending_remove_wait_locked(wait);
    }
    if (wait->call && is_on(RONDO__TRACE)) {
        rondo__trace_wait_locked(wait);
    }
    if (wait->covered && wait->complete) {
        rondo__hazard_see_locked(wait->covered);
    }
    rondo__hb_node_release(wait->covered);
    rondo__inspect_unlock();
}

static void on_queue_made(rondo_queue *queue)
{
    const bool in_order = rondo__queue_is_in_order(queue);
    queue->observed = rondo__inspect_allocate(sizeof *queue->observed);
    rondo__inspect_lock();
    *queue->observed = (rondo__observed_queue){
        .references = 1,
        .name = rondo__name_of("queue", NULL, queue->id),
        .in_order = in_order,
        .order = is_on(RONDO__HAZARDS) ? rondo__queue_order_create(in_order) : NULL};
    rondo__inspect_unlock();
}

static void on_queue_labelled(const rondo_queue *queue, const char *label)
{
    rondo__inspect_lock();
    queue->observed->name = rondo__name_of("queue", label, queue->id);
    rondo__trace_relabel_locked(queue->observed);
    rondo__inspect_unlock();
}

static void on_queue_gone(const rondo_queue *queue)
{
    rondo__inspect_lock();
    if (queue->observed->order) {
        rondo__queue_order_destroy(queue->observed->order);
        queue->observed->order = NULL;
    }
    rondo__observed_queue_release_locked(queue->observed);
    rondo__inspect_unlock();
}

static void on_snapshot(const rondo__resource *snapshot, const char *graph_name)
{
    rondo__inspect_lock();
    rondo__hazard_check_graph_locked(snapshot, rondo__one_line(graph_name).text);
    rondo__inspect_unlock();
}

static void on_step(const rondo__job *step, bool starts)
{
    uint64_t *starts_ns = rondo__tag_of(rondo__step_launch(step))->step_starts_ns;
    const uint32_t index = rondo__step_index(step);
    if (!starts_ns || index == RONDO__NO_INDEX) {
        return;
    }
    if (starts) {
        starts_ns[index] = rondo__now_ns();
    } else if (starts_ns[index]) {
        rondo__inspect_lock();
        rondo__trace_step_locked(step, starts_ns[index]);
        rondo__inspect_unlock();
    }
}

static void on_freeing(const struct rondo__block *block, const void *site)
{
    rondo__inspect_lock();
    rondo__hazard_free_locked(block, site);
    rondo__inspect_unlock();
}

static void on_block(const struct rondo__block *block, rondo__block_news news, size_t bytes,
                     const void *site)
{
    (void)bytes;
    if (news != RONDO__BLOCK_GIVEN_BACK && news != RONDO__BLOCK_RETURNED) {
        rondo__inspect_lock();
        rondo__site_note_binding_locked();
        rondo__hazard_block_locked(block, news, site);
        rondo__inspect_unlock();
    }
}

static void on_reuse(const struct rondo__block *block)
{
    rondo__inspect_lock();
    rondo__hazard_reuse_locked(block);
    rondo__inspect_unlock();
}

void rondo__observers_install(rondo__hook_table *hooks)
{
    if (rondo__observers) {
        hooks->create_event = on_create_event;
        hooks->submitted = on_submitted;
        hooks->joined = on_joined;
        hooks->completion = on_completion;
        hooks->wait = on_wait;
        hooks->waited = on_waited;
        hooks->queue_made = on_queue_made;
        hooks->queue_labelled = on_queue_labelled;
        hooks->queue_gone = on_queue_gone;
    }
    if (is_on(RONDO__TRACE)) {
        hooks->step = on_step;
    }
    if (is_on(RONDO__PENDING)) {
        hooks->request = on_request;
        hooks->placed = on_placed;
        hooks->free_event = on_free_event;
        rondo__handles_install(hooks);
        rondo__failures_install(hooks);
    }
    if (is_on(RONDO__HAZARDS)) {
        hooks->recorded = rondo__note_create;
        hooks->drop_note = rondo__note_drop;
        hooks->snapshot = on_snapshot;
        hooks->cleanup = on_cleanup;
        hooks->seen = on_seen;
        hooks->freeing = on_freeing;
        hooks->reuse = on_reuse;
        hooks->block = on_block;
        hooks->release_block = rondo__quarantine_block;
        hooks->reclaim = rondo__quarantine_empty;
    }
}

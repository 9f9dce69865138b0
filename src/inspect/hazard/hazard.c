#include "inspect/hazard/hazard.h"

#include "core/command/task_threads.h"
#include "core/memory/block.h"
#include "inspect/hazard/backlog.h"
#include "inspect/hazard/freed_blocks.h"
#include "inspect/hazard/launch_steps.h"
#include "inspect/hazard/shadow_memory.h"
#include "inspect/pending/event_info.h"
#include "inspect/report/site.h"

static rondo__shadow live;
static rondo__accesses scratch;
static uint64_t latest_serial; /* of any command or step */

static rondo__hb_node *end_of(const rondo_event *event)
{
    return event && event->flags & RONDO__OBSERVED ? rondo__tag_of(event)->info->end : NULL;
}

/* What a host task or cleanup callback does comes after its command's dependencies, although the
 * host has not seen those complete. */
static rondo__hb_node *own_hb_node(void)
{
    const rondo_event *own = rondo__tasks_current();
    const rondo__event_info *info = own ? rondo__tag_of(own)->info : NULL;
    return !info ? NULL : rondo__hb_node_is_resolved(info->end) ? info->end : info->start;
}

void rondo__hazard_place_locked(rondo__event_info *info)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    const rondo__kind kind = info->event->job.kind;
    const uint32_t steps =
        kind == RONDO__GRAPH_LAUNCH ? rondo__view_size(rondo__view_launch(info->event)) : 0;
    rondo__queue_order_place(info->queue->order, kind, steps, &info->start, &info->end);
    latest_serial = info->end->at.serial;
}

void rondo__hazard_create_locked(rondo__event_info *info)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    info->start = rondo__hb_node_create(NULL, false, 0);
    info->end = rondo__hb_node_retain(info->start);
}

static void follow_awaited(const rondo__event_info *info, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        rondo__hb_node_follow(info->start, end_of(rondo__tag_of(info->event)->awaited[i]));
    }
}

void rondo__hazard_submit_locked(rondo__event_info *info, size_t awaited_count,
                                 const rondo__request *request, const rondo_options *options)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    rondo__site_note_binding_locked();
    const rondo_event *command = info->event;
    const rondo__origin origin = {&live, NULL, info->queue, info->number, info->site};
    const rondo__step_view view = {
        .kind = request->kind, .work = rondo__event_work(command), .label = options->label};
    follow_awaited(info, awaited_count);
    rondo__hb_node_follow(info->start, own_hb_node());
    if (request->kind == RONDO__HOST_TASK) {
        rondo__event_info_add_task_locked(info);
        info->start->behind_task = info->start->at.serial;
    }
    rondo__accesses_of_request(&scratch, request, options);
    rondo__access_record_attach_locked(info->start, &origin, RONDO__NO_NODE, &view, &scratch);
    if (options->cleanup && info->start->access_record) {
        info->access_record = rondo__access_record_retain_locked(info->start->access_record);
    }
    rondo__hb_node_close(info->start);
    if (request->kind == RONDO__GRAPH_LAUNCH &&
        rondo__steps_check_locked(rondo__view_launch(command), command, &origin, info->start,
                                  info->end)) {
        rondo__event_info_add_task_locked(info);
    }
    rondo__findings_report_locked(false);
}

void rondo__hazard_join_locked(rondo__event_info *info, size_t awaited_count)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    follow_awaited(info, awaited_count);
    rondo__hb_node_close(info->start);
}

void rondo__hazard_complete_locked(rondo__event_info *info)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    if (info->event->job.kind == RONDO__USER) {
        rondo__hb_node_follow(info->start, own_hb_node());
        rondo__hb_node_close(info->start);
    }
    if (!rondo__hb_node_is_resolved(info->end)) {
        rondo__steps_stop_postponing_locked();
    }
    rondo__findings_report_locked(false);
}

void rondo__hazard_see_locked(rondo__hb_node *hb_node)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    rondo__hb_node_see(hb_node, rondo__tasks_current() ? RONDO__A_HOST_TASK : RONDO__ANY_THREAD);
}

/* The callback is there to free the command's ordinary memory, which malloc may then give to
 * anyone. */
void rondo__hazard_clean_up_locked(rondo__event_info *info)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    rondo__access_record *access_record = info->access_record;
    if (!access_record) {
        return;
    }
    for (uint32_t i = 0; i < access_record->access_count; i++) {
        const rondo__span bytes = {access_record->accesses[i].begin,
                                   access_record->accesses[i].end};
        if (!rondo__memory_around((void *)bytes.begin).begin) {
            rondo__shadow_clear_locked(&live, bytes, NULL, NULL);
        }
    }
    info->access_record = NULL;
    rondo__access_record_release_locked(access_record);
}

void rondo__hazard_check_graph_locked(const rondo__resource *snapshot, const char *name)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    rondo__shadow own = {0};
    rondo__queue_order *order = rondo__queue_order_create(true);
    rondo__hb_node *start;
    rondo__hb_node *end;
    rondo__queue_order_place(order, RONDO__GRAPH_LAUNCH, rondo__view_size(snapshot), &start, &end);
    rondo__hb_node_close(start);
    rondo__steps_check_locked(snapshot, NULL, &(rondo__origin){.shadow = &own, .graph = name},
                              start, end);
    rondo__findings_report_locked(false);
    rondo__shadow_clear_locked(&own, (rondo__span){0, UINTPTR_MAX}, NULL, NULL);
    rondo__hb_node_release(start);
    rondo__hb_node_release(end);
    rondo__queue_order_destroy(order);
}

typedef struct freeing {
    const void *site;
    const rondo__hb_node *own;
    uint64_t earlier_life; /* a block that was taken behind a free stays for that free */
} freeing;

static void check_free(rondo__access_ref ref, void *context)
{
    const freeing *call = context;
    const rondo__clock_entry at = ref.access_record->at;
    const bool is_before =
        at.chain && (call->own ? rondo__hb_node_covers(call->own, at)
                               : rondo__clock_entry_is_seen(at, RONDO__ANY_THREAD));
    if (!is_before && at.serial > call->earlier_life) {
        rondo__findings_report_free_locked(ref, call->site);
    }
}

void rondo__hazard_free_locked(const rondo__block *block, const void *site)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    const rondo__hb_node *earlier = end_of(block->earlier_free);
    freeing call = {site, own_hb_node(), earlier ? earlier->at.serial : 0};
    rondo__shadow_clear_locked(&live, block->span, check_free, &call);
    rondo__steps_preview_locked();
    rondo__backlog_clear_locked(block->span, check_free, &call);
}

void rondo__hazard_block_locked(const rondo__block *block, rondo__block_news news, const void *site)
{
    rondo__freed_blocks_hear_locked(block, news, site, latest_serial);
}

void rondo__hazard_reuse_locked(const rondo__block *block)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    rondo__shadow_clear_locked(&live, block->span, NULL, NULL);
}

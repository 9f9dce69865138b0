/* Like fibers.c, this file is compiled without the sanitizer. So it adds no scheduling point, and
 * the run token guards its state. */
#include "inspect/tsan/kernel_checks.h"

#include "base/least.h"
#include "core/memory/block.h"
#include "core/memory/ordinary_memory.h"
#include "inspect/hazard/access.h"
#include "inspect/tsan/fibers.h"
#include "inspect/tsan/logical.h"
#include "protocol/kernel.h"
#include "protocol/runtime.h"

#include <stdlib.h>
#include <string.h>

static rondo__hook_table inner; /* the table as it was before this file added to it */
static bool has_graph_blocks;

static void on_block(const rondo__block *block, rondo__block_news news, size_t bytes,
                     const void *site)
{
    const void *start = rondo__block_pointer(block);
    switch (news) {
    case RONDO__BLOCK_CREATED:
        rondo__sim_allocation_add(start, block->capacity, RONDO__MARGIN_BEFORE,
                                  rondo__margin_after(block->capacity));
        rondo__sim_allocation_watch(start, rondo__least(block->capacity, RONDO__SCRIBBLED_BYTES),
                                    RONDO__SCRIBBLE);
        break;
    case RONDO__BLOCK_GIVEN:
        rondo__sim_allocation_give(start, bytes, site);
        if (block->heap) {
            has_graph_blocks = rondo__logical_threads_are_wanted();
        } else {
            rondo__sim_allocation_count_owners(start, 1);
        }
        break;
    case RONDO__BLOCK_CLAIMED:
        rondo__sim_allocation_claim(start, site, block->heap);
        break;
    case RONDO__BLOCK_SCRATCHED:
        break;
    case RONDO__BLOCK_GIVEN_BACK:
        rondo__sim_allocation_count_owners(start, -1);
        break;
    case RONDO__BLOCK_DESTROYED:
        rondo__sim_allocation_end(start);
        break;
    case RONDO__BLOCK_RETURNED:
        rondo__sim_allocation_returned(start);
        break;
    }
    if (inner.block) {
        inner.block(block, news, bytes, site);
    }
}

/* A graph's blocks
 *
 * A node that allocates or frees does nothing when it runs. So from outside, a block counts as
 * allocated from the submission of a launch to its end. Inside, the edges decide. Like logical
 * threads, this takes memory that the runtime cannot do without, so it is off where they are. */

static rondo__resource *on_recorded(const rondo__request *request, const rondo_options *options)
{
    if (inner.recorded) {
        return inner.recorded(request, options);
    }
    /* Reports name the places where these nodes were recorded. */
    const bool is_needed = (request->allocated || request->freed || request->kind == RONDO__COPY ||
                            request->kind == RONDO__FILL) &&
                           rondo__logical_threads_are_wanted();
    return is_needed ? rondo__note_create(request, options) : NULL;
}

static void count_owners(const rondo_event *launch, rondo__kind kind, int change)
{
    if (!has_graph_blocks || launch->job.kind != RONDO__GRAPH_LAUNCH) {
        return;
    }
    const rondo__resource *snapshot = rondo__view_launch(launch);
    for (uint32_t i = 0; snapshot && i < rondo__view_size(snapshot); i++) {
        const rondo__step_view step = rondo__view_step(snapshot, i);
        if (step.kind == kind && rondo__step_block(&step)) {
            rondo__sim_allocation_count_owners(rondo__step_block(&step), change);
        }
    }
}

static void on_submitted(rondo_event *command, const rondo__request *request,
                         const rondo_options *options, rondo_event *external)
{
    inner.submitted(command, request, options, external);
    count_owners(command, RONDO__MALLOC, 1);
}

static void on_dropping_resource(const rondo_event *holder)
{
    inner.dropping_resource(holder);
    count_owners(holder, RONDO__FREE, -1);
}

/* Searches back from a step for the last nodes before it that allocate or free the block. Returns
 * the site of the free if that is what came last, and otherwise NULL. One graph records such nodes
 * in their order, but the inlined copies of a subgraph may run in any. */
static const void *find_last_free(const rondo__resource *snapshot, uint32_t from, const void *block)
{
    const uint32_t size = rondo__view_size(snapshot);
    uint32_t *unvisited = rondo__inspect_allocate(size * (sizeof *unvisited + sizeof(bool)));
    bool *is_seen = memset(unvisited + size, 0, size);
    rondo__step_view last = {0};
    uint32_t last_index = 0;
    bool is_certain = true;
    unvisited[0] = from;
    for (uint32_t count = 1; count > 0;) {
        const uint32_t index = unvisited[--count];
        const rondo__step_view step = rondo__view_step(snapshot, index);
        if (rondo__step_block(&step) == block) {
            is_certain &= !last.note || last.owner == step.owner;
            last = index >= last_index ? step : last;
            last_index = index >= last_index ? index : last_index;
            continue;
        }
        for (uint32_t i = 0; i < step.pred_count; i++) {
            if (!is_seen[step.preds[i]]) {
                is_seen[step.preds[i]] = true;
                unvisited[count++] = step.preds[i];
            }
        }
    }
    free(unvisited);
    return is_certain && last.kind == RONDO__FREE ? rondo__note_site(last.note) : NULL;
}

static void add_graph_free(sim_graph_frees *frees, rondo__actor actor, const void *pointer)
{
    const uint32_t step = rondo__actor_step(actor);
    const void *block = has_graph_blocks && step != RONDO__NO_INDEX
                            ? rondo__sim_allocation_freed_in_graph(pointer)
                            : NULL;
    const void *site = block ? find_last_free(rondo__view_launch(actor.event), step, block) : NULL;
    if (site && frees->count < SIM_MAX_POINTERS) {
        frees->blocks[frees->count++] = (sim_graph_free){block, site};
    }
}

/* Commands */

static const void *site_of(rondo__actor actor)
{
    return rondo__logical_threads_are_on()
               ? rondo__logical_thread_site((rondo__logical_thread_name){actor.event, actor.part})
               : NULL;
}

/* Any word of the arguments may be a pointer, also inside a struct. */
static sim_launch *add_launch(rondo__actor actor, const rondo__work *work)
{
    const rondo_args *args = rondo__work_rest(work);
    const rondo_kernel *kernel = args->kernel;
    const void *const *words = (const void *const *)args;
    sim_kernel described = {.name = kernel->name, .site = site_of(actor)};
    for (int d = 0; d < 3; d++) {
        described.items[d] = work->kernel.items[d];
        described.group_size[d] = work->kernel.group[d];
    }
    for (uint32_t i = 0; i < kernel->param_count && described.pointer_count < SIM_MAX_POINTERS;
         i++) {
        const rondo_param *param = &kernel->params[i];
        if (param->access != RONDO_ACCESS_VALUE) {
            described.pointers[described.pointer_count++] =
                (sim_pointer){param->name, words[param->offset / sizeof *words]};
        }
    }
    for (size_t i = 1; i < kernel->args_bytes / sizeof *words; i++) {
        add_graph_free(&described.graph_frees, actor, words[i]);
    }
    return rondo__sim_launch_add(actor.event, actor.part, &described);
}

static void check_transfer(rondo__actor actor, const char *noun, const void *pointer, bool writes)
{
    sim_graph_frees frees;
    frees.count = 0;
    add_graph_free(&frees, actor, pointer);
    rondo__sim_check_transfer(noun, site_of(actor), pointer, writes, &frees);
}

static bool on_run_pieces(rondo__actor actor, rondo__kind kind, const rondo__work *work,
                          size_t first, size_t end)
{
    const bool is_checked = actor.event && first < end && rondo__sim_is_scheduled();
    if (is_checked && kind == RONDO__COPY) {
        check_transfer(actor, "copy", work->copy.from, false);
        check_transfer(actor, "copy", work->copy.to, true);
    } else if (is_checked && kind == RONDO__FILL) {
        check_transfer(actor, "fill", work->fill.to, true);
    }
    if (!is_checked || kind != RONDO__KERNEL) {
        return inner.run_pieces(actor, kind, work, first, end);
    }
    sim_launch *launch = rondo__sim_launch_find(actor.event, actor.part);
    sim_launch *outer = rondo__sim_launch_enter(launch ? launch : add_launch(actor, work));
    const bool succeeded = inner.run_pieces(actor, kind, work, first, end);
    rondo__sim_launch_leave(outer, end - first);
    return succeeded;
}

static void on_destruction(const rondo_event *event)
{
    inner.destruction(event);
    if (rondo__sim_is_scheduled()) {
        rondo__sim_launch_forget(event);
    }
}

static const rondo__item_checker item_checker = {
    .is_scheduled = rondo__sim_is_scheduled,
    .is_freed = rondo__sim_allocation_is_freed,
    .are_checked = rondo__sim_items_are_checked,
    .reserve_stacks = rondo__sim_items_reserve_stacks,
    .begin_group = rondo__sim_items_begin_group,
    .end_group = rondo__sim_items_end_group,
    .add_constant = rondo__sim_items_add_constant,
    .add_local = rondo__sim_items_add_local,
    .begin_item = rondo__sim_items_begin_item,
    .end_item = rondo__sim_items_end_item,
    .step_aside = rondo__sim_items_step_aside,
    .begin_inner = rondo__sim_items_begin_inner,
    .end_inner = rondo__sim_items_end_inner,
    .set_scope = rondo__sim_items_set_scope,
    .draw_bit = rondo__sim_items_draw_bit,
    .have_shared = rondo__sim_items_have_shared,
    .pass_barrier = rondo__sim_items_pass_barrier,
    .diverge = rondo__sim_items_diverge,
};

void rondo__kernel_checks_install(rondo__hook_table *hooks)
{
    inner = *hooks;
    hooks->block = on_block;
    hooks->recorded = on_recorded;
    hooks->drop_note = rondo__note_drop;
    hooks->submitted = on_submitted;
    hooks->dropping_resource = on_dropping_resource;
    hooks->run_pieces = on_run_pieces;
    hooks->destruction = on_destruction;
    hooks->item_checker = &item_checker;
}

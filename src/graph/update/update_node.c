/* Updates of one node. Each checks its values as the command would, and then replaces one step. */
#include "graph/exec/exec.h"

#include <rondo/native.h>
#include <string.h>

/* An update in progress. The executable is locked between begin and end. */
typedef struct edit {
    rondo_exec *exec;
    uint32_t index;
    rondo__step step; /* lies in a page that is not shared, until it is changed */
    rondo__request request;
    rondo__garbage garbage;
} edit;

static rondo_status end(edit *e, rondo_status status)
{
    RONDO_UNLOCK(&e->exec->lock);
    rondo__garbage_collect(&e->garbage);
    return status;
}

/* Makes step `index` the one that is edited. */
static rondo_status move_to(edit *e, uint32_t index)
{
    if (!rondo__snapshot_own_step(&e->exec->snapshot, index, &e->garbage)) {
        return RONDO_OUT_OF_MEMORY(e->request.call);
    }
    e->index = index;
    e->step = rondo__pages_step(e->exec->snapshot->pages, index);
    return RONDO_OK;
}

static rondo_status begin_any(edit *e, const char *call, rondo_exec *exec, const rondo_event *node)
{
    *e = (edit){.exec = exec, .request.call = call};
    RONDO_TRY(rondo__exec_index_of(call, exec, node, &e->index));
    RONDO_LOCK(&exec->lock);
    const rondo_status status = move_to(e, e->index);
    return status == RONDO_OK ? status : end(e, status);
}

static rondo_status begin(edit *e, const char *call, rondo_exec *exec, const rondo_event *node,
                          rondo__kind kind)
{
    RONDO_TRY(begin_any(e, call, exec, node));
    if (e->step.kind != kind) {
        return end(e, rondo__exec_refuse_kind_locked(call, exec, e->index, rondo__kind_name(kind)));
    }
    return RONDO_OK;
}

static rondo__step edited_step(const void *context, uint32_t index)
{
    const edit *e = context;
    return index == e->index ? e->step : rondo__pages_step(e->exec->snapshot->pages, index);
}

/* Puts `e->step` in the place of the old one, on a new page. */
static rondo_status rebuild(edit *e)
{
    rondo__snapshot *snapshot = e->exec->snapshot;
    const uint32_t number = e->index / RONDO__PAGE_STEPS;
    rondo__page *page =
        rondo__page_build(number, rondo__snapshot_size(snapshot), edited_step, e, &e->garbage);
    if (!page) {
        return RONDO_OUT_OF_MEMORY(e->request.call);
    }
    rondo__resource_drop(snapshot->pages[number], &e->garbage);
    snapshot->pages[number] = page;
    return RONDO_OK;
}

/* Copies the request's work into the step, unless `checked` says that the request was refused. */
static rondo_status apply(edit *e, rondo_status checked)
{
    RONDO_TRY(checked);
    const rondo__request *request = &e->request;
    if (request->rest_bytes != e->step.rest_bytes) {
        e->step.work = &request->work;
        e->step.rest = request->rest;
        e->step.rest_bytes = request->rest_bytes;
        return rebuild(e);
    }
    rondo__work *work = rondo__pages_work(e->exec->snapshot->pages, e->index);
    *work = request->work;
    e->exec->snapshot->pages[e->index / RONDO__PAGE_STEPS]->resists_capture |=
        rondo__work_resists_capture(e->step.kind, work);
    if (request->rest_bytes) {
        memmove(work + 1, request->rest, request->rest_bytes);
    }
    return RONDO_OK;
}

rondo_status rondo_exec_set_args(rondo_exec *exec, rondo_event *node, const rondo_args *args)
{
    edit e;
    RONDO_TRY(rondo__enter(__func__, exec, "the executable"));
    if (args && args->kernel) { /* a copy of the node's kernel may have forms of its own */
        RONDO_TRY(rondo__kernel_prepare(__func__, exec->device, args->kernel));
    }
    RONDO_TRY(begin(&e, __func__, exec, node, RONDO__KERNEL));
    e.request.work = *e.step.work;
    const rondo_kernel *kernel = ((const rondo_args *)e.step.rest)->kernel;
    return end(&e, apply(&e, rondo__request_args(&e.request, kernel, args)));
}

rondo_status rondo_exec_set_range(rondo_exec *exec, rondo_event *node, rondo_range range)
{
    edit e;
    RONDO_TRY(begin(&e, __func__, exec, node, RONDO__KERNEL));
    const rondo_args *args = e.step.rest;
    return end(
        &e, apply(&e, rondo__request_kernel(&e.request, exec->device, args->kernel, &range, args)));
}

/* Applies a request that was validated before taking the lock, because validation may call the
 * driver. */
static rondo_status set_work(rondo_exec *exec, const rondo_event *node,
                             const rondo__request *request)
{
    edit e;
    RONDO_TRY(begin(&e, request->call, exec, node, request->kind));
    e.request = *request;
    return end(&e, apply(&e, RONDO_OK));
}

rondo_status rondo_exec_set_kernel(rondo_exec *exec, rondo_event *node, const rondo_kernel *kernel,
                                   rondo_range range, const rondo_args *args)
{
    rondo__request request = rondo__request_of(__func__, RONDO__KERNEL);
    RONDO_TRY(rondo__enter(__func__, exec, "the executable"));
    RONDO_TRY(rondo__request_kernel(&request, exec->device, kernel, &range, args));
    return set_work(exec, node, &request);
}

rondo_status rondo_exec_set_copy(rondo_exec *exec, rondo_event *node, void *to, const void *from,
                                 size_t bytes)
{
    rondo__request request = rondo__request_of(__func__, RONDO__COPY);
    RONDO_TRY(rondo__enter(__func__, exec, "the executable"));
    RONDO_TRY(rondo__request_copy(&request, exec->device, to, from, bytes));
    return set_work(exec, node, &request);
}

rondo_status rondo_exec_set_copy_3d(rondo_exec *exec, rondo_event *node, void *to,
                                    rondo_pitch to_pitch, const void *from, rondo_pitch from_pitch,
                                    rondo_extent extent)
{
    rondo__request request = rondo__request_of(__func__, RONDO__COPY);
    rondo__box box = {extent.rows, extent.slices, to_pitch, from_pitch};
    RONDO_TRY(rondo__enter(__func__, exec, "the executable"));
    RONDO_TRY(rondo__request_box(&request, exec->device, to, from, extent.width_bytes, &box));
    return set_work(exec, node, &request);
}

rondo_status rondo_exec_set_fill(rondo_exec *exec, rondo_event *node, void *to, const void *pattern,
                                 size_t pattern_bytes, size_t count)
{
    rondo__request request = rondo__request_of(__func__, RONDO__FILL);
    RONDO_TRY(rondo__enter(__func__, exec, "the executable"));
    RONDO_TRY(rondo__request_fill(&request, exec->device, to, pattern, pattern_bytes, count));
    return set_work(exec, node, &request);
}

rondo_status rondo_exec_set_native(rondo_exec *exec, rondo_event *node,
                                   int (*enqueue)(void *stream, const void *data), const void *data,
                                   size_t data_bytes, uint32_t flags)
{
    rondo__request request = rondo__request_of(__func__, RONDO__NATIVE);
    RONDO_TRY(rondo__enter(__func__, exec, "the executable"));
    RONDO_TRY(rondo__request_native(&request, exec->device, enqueue, data, data_bytes, flags));
    return set_work(exec, node, &request);
}

static rondo_status replace_cleanup(edit *e, void (*cleanup)(void *data), void *data)
{
    e->step.work = &e->request.work;
    e->step.cleanup = rondo__cleanup_create(cleanup, data);
    if (!e->step.cleanup) {
        return RONDO_OUT_OF_MEMORY(e->request.call);
    }
    const rondo_status status = rebuild(e);
    if (status != RONDO_OK) {
        rondo__cleanup_cancel(e->step.cleanup);
    }
    rondo__resource_drop(e->step.cleanup, &e->garbage);
    return status;
}

rondo_status rondo_exec_set_host_task(rondo_exec *exec, rondo_event *node, int (*task)(void *data),
                                      void *data, void (*cleanup)(void *data))
{
    edit e;
    RONDO_TRY(begin(&e, __func__, exec, node, RONDO__HOST_TASK));
    const rondo_status checked = rondo__request_host_task(&e.request, task, data);
    return end(&e, checked == RONDO_OK && cleanup ? replace_cleanup(&e, cleanup, data)
                                                  : apply(&e, checked));
}

rondo_status rondo_exec_set_marker(rondo_exec *exec, rondo_event *node, rondo_marker *marker)
{
    edit e;
    RONDO_TRY(rondo__enter(__func__, marker, "the marker"));
    RONDO_TRY(begin_any(&e, __func__, exec, node));
    if (!rondo__kind_is_external(e.step.kind)) {
        return end(&e, rondo__exec_refuse_kind_locked(__func__, exec, e.index,
                                                      "an external mark or wait"));
    }
    e.step.held = (rondo__resource *)marker;
    return end(&e, rebuild(&e));
}

rondo_status rondo_exec_set_condition(rondo_exec *exec, rondo_event *node,
                                      const uint32_t *condition)
{
    rondo__request request = rondo__request_of(__func__, RONDO__CONDITION);
    edit e;
    RONDO_TRY(rondo__enter(__func__, exec, "the executable"));
    RONDO_TRY(rondo__request_condition(&request, exec->device, condition));
    RONDO_TRY(begin_any(&e, __func__, exec, node));
    if (!rondo__kind_is_conditional(e.step.kind)) {
        return end(&e,
                   rondo__exec_refuse_kind_locked(__func__, exec, e.index, "a while or if node"));
    }
    request.work.condition.repeats = e.step.kind == RONDO__WHILE;
    e.request = request;
    return end(&e, apply(&e, move_to(&e, exec->topology->jumps[e.index].target)));
}

static void set_flag(const rondo_exec *exec, uint32_t index, uint8_t flag, bool on)
{
    uint8_t *flags = &rondo__pages_entry(exec->snapshot->pages, index)->flags;
    *flags = (uint8_t)(on ? *flags | flag : *flags & ~flag);
}

rondo_status rondo_exec_set_enabled(rondo_exec *exec, rondo_event *node, bool enabled)
{
    edit e;
    RONDO_TRY(begin_any(&e, __func__, exec, node));
    const rondo__inlined_child *inlined_child =
        rondo__topology_inlined_child(exec->topology, e.index);
    const uint32_t first = inlined_child ? inlined_child->first - 1 : 0; /* the entry */
    const uint32_t stop =
        inlined_child ? first + 1 + rondo__adjacency_size(&inlined_child->child->adjacency) : 0;
    for (uint32_t index = first; index < stop; index++) {
        if (!rondo__snapshot_own_step(&exec->snapshot, index, &e.garbage)) {
            return end(&e, RONDO_OUT_OF_MEMORY(__func__));
        }
    }
    for (uint32_t index = first; index < stop; index++) {
        set_flag(exec, index, RONDO__MUTED, !enabled);
    }
    set_flag(exec, e.index, RONDO__DISABLED, !enabled);
    return end(&e, RONDO_OK);
}

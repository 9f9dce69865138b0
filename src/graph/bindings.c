#include "graph/bindings.h"

#include "base/error.h"
#include "core/recording.h"
#include "graph/marker.h"

#include <string.h>

typedef struct list {
    rondo__pool_slot slot;
    rondo_event *events[];
} list;

void rondo__bindings_free(rondo_event **bindings)
{
    if (bindings) {
        list *whole = (list *)(void *)((char *)bindings - offsetof(list, events));
        rondo__pool_free(whole, whole->slot);
    }
}

void rondo__binding_discard(rondo_event *bound)
{
    if (bound->job.kind == RONDO__RESUME) {
        rondo__event_release(((rondo__resume_work *)rondo__event_work(bound))->awaited);
    }
    rondo__event_release(bound);
}

void rondo__bindings_discard(rondo_event **bindings, const rondo__snapshot *snapshot)
{
    for (uint32_t slot = 0; slot < snapshot->shape->externals.count; slot++) {
        if (bindings[slot]) {
            rondo__binding_discard(bindings[slot]);
        }
    }
    rondo__bindings_free(bindings);
}

static rondo_event **binding_at(rondo_event **bindings, const rondo__shape *shape, uint32_t turn)
{
    return &bindings[rondo__shape_external_slot(shape, shape->external_order.items[turn])];
}

static rondo__step step_at(const rondo__snapshot *snapshot, uint32_t turn)
{
    return rondo__pages_step(snapshot->pages, snapshot->shape->external_order.items[turn]);
}

/* A reference to the mark made so far, which may be one of this very launch; or NULL. */
static rondo_event *mark_before(const rondo__snapshot *snapshot, rondo_event **bindings,
                                uint32_t turn)
{
    rondo__resource *marker = step_at(snapshot, turn).held;
    while (turn-- > 0) {
        const rondo__step earlier = step_at(snapshot, turn);
        if (earlier.kind == RONDO__EXTERNAL_MARK && earlier.held == marker && !earlier.flags) {
            return rondo__event_retain(*binding_at(bindings, snapshot->shape, turn));
        }
    }
    return rondo__marker_read((rondo_marker *)marker);
}

static rondo_status bind(const char *call, const rondo__snapshot *snapshot, rondo_event **bindings,
                         uint32_t turn)
{
    const rondo__step step = step_at(snapshot, turn);
    rondo_event **binding = binding_at(bindings, snapshot->shape, turn);
    if (step.flags) {
        return RONDO_OK; /* disabled */
    }
    if (step.kind == RONDO__EXTERNAL_MARK) {
        *binding = rondo__event_create(RONDO__JOIN, sizeof(rondo_event), 1);
        return *binding ? RONDO_OK : RONDO_OUT_OF_MEMORY(call);
    }
    rondo_event *awaited = mark_before(snapshot, bindings, turn);
    if (!awaited) {
        return RONDO_OK;
    }
    if (rondo__is_node(awaited)) {
        rondo__node_release(awaited);
        const uint32_t index = snapshot->shape->external_order.items[turn];
        return RONDO_REFUSE("%s: the external wait, %s, finds a mark that was recorded and never "
                            "completes; mark it on a live queue, or with RONDO_MARKER_EXTERNAL",
                            call, rondo__name_of("node", step.label, index).text);
    }
    *binding =
        rondo__event_create(RONDO__RESUME, sizeof(rondo_event) + sizeof(rondo__resume_work), 1);
    if (!*binding) {
        rondo__event_release(awaited);
        return RONDO_OUT_OF_MEMORY(call);
    }
    (*binding)->job.device = snapshot->shape->device;
    ((rondo__resume_work *)rondo__event_work(*binding))->awaited = awaited;
    return RONDO_OK;
}

rondo_status rondo__bindings_create(const char *call, const rondo__snapshot *snapshot,
                                    rondo_event ***out_bindings)
{
    const uint32_t count = snapshot->shape->externals.count;
    *out_bindings = NULL;
    if (count == 0) {
        return RONDO_OK;
    }
    rondo__pool_slot slot;
    list *made = rondo__pool_allocate(sizeof *made + count * sizeof *made->events, &slot);
    if (!made) {
        return RONDO_OUT_OF_MEMORY(call);
    }
    made->slot = slot;
    memset(made->events, 0, count * sizeof *made->events);
    for (uint32_t turn = 0; turn < count; turn++) {
        const rondo_status status = bind(call, snapshot, made->events, turn);
        if (status != RONDO_OK) {
            rondo__bindings_discard(made->events, snapshot);
            return status;
        }
    }
    *out_bindings = made->events;
    return RONDO_OK;
}

void rondo__bindings_publish(rondo_event **bindings, const rondo__snapshot *snapshot)
{
    for (uint32_t turn = 0; turn < snapshot->shape->externals.count; turn++) {
        const rondo__step step = step_at(snapshot, turn);
        if (step.kind == RONDO__EXTERNAL_MARK && !step.flags) {
            rondo__marker_write((rondo_marker *)step.held,
                                *binding_at(bindings, snapshot->shape, turn));
        }
    }
}

#include "inspect/steps.h"

#include <stdlib.h>
#include <string.h>

static void bind(const rondo_event *launch, uint32_t index, rondo__kind kind, rondo__moment *step)
{
    const rondo_event *bound = rondo__view_binding(launch, index);
    rondo__moment *outside = bound ? rondo__tag_of(bound)->record->end : NULL;
    if (kind == RONDO__EXTERNAL_WAIT) {
        rondo__moment_follow(step, outside);
    } else if (outside) {
        rondo__moment_follow(outside, step);
        rondo__moment_close(outside);
    }
}

typedef struct walk {
    const rondo__resource *snapshot;
    const rondo_event *launch;
    const rondo__origin *origin;
    rondo__moment *start, *end;
    rondo__moment **steps; /* NULL until taken */
    uint64_t last_serial;
    bool has_task;
} walk;

/* Its predecessors have been taken. */
static void take_step(walk *w, uint32_t index, const rondo__step_view *view)
{
    static rondo__accesses accesses;
    rondo__moment *step = rondo__moment_create(w->start->trunk, false, ++w->last_serial);
    w->steps[index] = step;
    for (uint32_t i = 0; i < view->pred_count; i++) {
        rondo__moment_follow(step, w->steps[view->preds[i]]);
    }
    rondo__moment_follow(step, view->pred_count == 0 ? w->start : NULL);
    rondo__moment_follow(w->end, view->is_last ? step : NULL);
    if (w->launch && rondo__kind_is_external(view->kind)) {
        bind(w->launch, index, view->kind, step);
    }
    if (view->kind == RONDO__HOST_TASK && !view->disabled) {
        w->has_task = true;
        step->behind_task = w->last_serial;
    }
    rondo__accesses_of_step(&accesses, view);
    rondo__deed_attach_locked(step, w->origin, index, view, &accesses);
    rondo__moment_close(step);
}

/* Edges may lead to older nodes. Serials must rise along them all the same, or a chain would not
 * lie on one line, and its clocks would grow with it. */
static void take_with_predecessors(walk *w, uint32_t index)
{
    typedef struct visit {
        uint32_t index, next_pred;
    } visit;
    RONDO_ARRAY(visit) later = {0};
    for (visit own = {index, 0}; !w->steps[index];) {
        const rondo__step_view view = rondo__view_step(w->snapshot, own.index);
        while (own.next_pred < view.pred_count && w->steps[view.preds[own.next_pred]]) {
            own.next_pred++;
        }
        if (own.next_pred < view.pred_count) {
            RONDO_INSPECT_PUSH(&later, own);
            own = (visit){view.preds[own.next_pred], 0};
        } else {
            take_step(w, own.index, &view);
            own = later.count > 0 ? later.items[--later.count] : own;
        }
    }
    free(later.items);
}

bool rondo__steps_check_locked(const rondo__resource *snapshot, const rondo_event *launch,
                               const rondo__origin *origin, rondo__moment *start,
                               rondo__moment *end)
{
    const uint32_t count = rondo__view_size(snapshot);
    const size_t bytes = (count + 1) * sizeof(rondo__moment *);
    rondo__moment **steps = memset(rondo__inspect_allocate(bytes), 0, bytes);
    walk w = {snapshot, launch, origin, start, end, steps, .last_serial = start->at.serial};
    for (uint32_t i = 0; i < count; i++) {
        take_with_predecessors(&w, i);
    }
    rondo__moment_follow(end, start);
    rondo__moment_close(end);
    for (uint32_t i = 0; i < count; i++) {
        rondo__moment_release(steps[i]);
    }
    free(steps);
    return w.has_task;
}

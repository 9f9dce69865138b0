#include "inspect/steps.h"

#include <stdlib.h>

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

bool rondo__steps_check_locked(const rondo__resource *snapshot, const rondo_event *launch,
                               const rondo__origin *origin, rondo__moment *start,
                               rondo__moment *end)
{
    static rondo__accesses accesses;
    const uint32_t count = rondo__view_size(snapshot);
    rondo__moment **steps = rondo__inspect_allocate((count + 1) * sizeof *steps);
    for (uint32_t i = 0; i < count; i++) {
        steps[i] = rondo__moment_create(start->trunk, false, start->at.serial + 1 + i);
    }
    bool has_task = false;
    for (uint32_t i = 0; i < count; i++) {
        const rondo__step_view view = rondo__view_step(snapshot, i);
        for (uint32_t j = 0; j < view.pred_count; j++) {
            rondo__moment_follow(steps[i], steps[view.preds[j]]);
        }
        rondo__moment_follow(steps[i], view.pred_count == 0 ? start : NULL);
        rondo__moment_follow(end, view.is_last ? steps[i] : NULL);
        if (launch && rondo__kind_is_external(view.kind)) {
            bind(launch, i, view.kind, steps[i]);
        }
        if (view.kind == RONDO__HOST_TASK && !view.disabled) {
            has_task = true;
            steps[i]->behind_task = start->at.serial + 1 + i;
        }
        rondo__accesses_of_step(&accesses, &view);
        rondo__deed_attach_locked(steps[i], origin, i, &view, &accesses);
        rondo__moment_close(steps[i]);
    }
    rondo__moment_follow(end, start);
    rondo__moment_close(end);
    for (uint32_t i = 0; i < count; i++) {
        rondo__moment_release(steps[i]);
    }
    free(steps);
    return has_task;
}

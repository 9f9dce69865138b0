#include "core/event/event.h"

#include "base/inlining.h"
#include "core/device/process.h"
#include "core/event/issue.h"
#include "core/event/phase.h"
#include "core/event/user_event.h"
#include "core/upcalls/recording.h"

void rondo__event_init(rondo_event *event, rondo__kind kind, uint32_t references)
{
    *event = (rondo_event){.job.kind = (uint8_t)kind, .references = references};
}

rondo_event *rondo__event_create(rondo__kind kind, size_t bytes, uint32_t references)
{
    rondo__slab_slot slot;
    rondo_event *event = rondo__slab_allocate(bytes, &slot);
    if (event) {
        rondo__event_init(event, kind, references);
        event->job.slot = slot;
    }
    return event;
}

/* A batch holds events, but never another batch, so this goes one level deep. */
RONDO__OUT_OF_LINE RONDO__FLATTEN void rondo__event_destroy(rondo_event *event)
{
    while (event) {
        rondo_event *issue = rondo__issue_of(event);
        RONDO_HOOK(destruction, event);
        if (rondo__event_outcome(event)) {
            rondo__outcome_release(rondo__event_outcome(event));
        }
        if (event->job.kind == RONDO__BATCH) {
            rondo__batch_release_fields(event);
        }
        RONDO_HOOK_OR(rondo__slab_free(event, event->job.slot), free_event, event);
        event = issue && rondo__event_subtract_references(issue, 1) ? issue : NULL;
    }
}

/* `change` is 1 or -1. */
static void count_handle(rondo_event *event, int change)
{
    if (rondo__is_node(event)) {
        return;
    }
    if (event->job.kind == RONDO__USER) {
        (change > 0 ? rondo__user_event_add_handle : rondo__user_event_drop_handle)(event);
    }
    if (event->job.kind != RONDO__MARK) { /* its marker is its holder for good */
        rondo__event_count_holder(event, change);
    }
}

rondo_event *rondo_event_retain(rondo_event *event)
{
    RONDO_OBSERVE_RETAIN(event);
    if (event && !rondo__forked) {
        count_handle(event, 1);
        rondo__dependency_retain(event);
    }
    return event;
}

void rondo_event_release(rondo_event *event)
{
    RONDO_OBSERVE_RELEASE(event);
    if (event && !rondo__forked) {
        count_handle(event, -1);
        rondo__dependency_release(event);
    }
}

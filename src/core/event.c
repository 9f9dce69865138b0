#include "core/event.h"

#include "core/epoch.h"
#include "core/process.h"
#include "core/recording.h"
#include "core/user_event.h"

void rondo__event_init(rondo_event *event, rondo__kind kind, uint32_t references)
{
    *event = (rondo_event){.job.kind = (uint8_t)kind, .references = references};
}

rondo_event *rondo__event_create(rondo__kind kind, size_t bytes, uint32_t references)
{
    rondo__pool_slot slot;
    rondo_event *event = rondo__pool_allocate(bytes, &slot);
    if (event) {
        rondo__event_init(event, kind, references);
        event->job.slot = slot;
    }
    return event;
}

/* NOLINTNEXTLINE(misc-no-recursion): one level, as only batches hold events and none holds a batch
 */
void rondo__event_destroy(rondo_event *event)
{
    if (rondo__event_outcome(event)) {
        rondo__outcome_release(rondo__event_outcome(event));
    }
    if (event->job.kind == RONDO__BATCH) {
        rondo__batch_let_go(event);
    }
    rondo__pool_free(event, event->job.slot);
}

rondo_event *rondo_event_retain(rondo_event *event)
{
    if (event && !rondo__forked) {
        if (!rondo__is_node(event) && event->job.kind == RONDO__USER) {
            rondo__user_event_add_handle(event);
        }
        rondo__dependency_retain(event);
    }
    return event;
}

void rondo_event_release(rondo_event *event)
{
    if (event && !rondo__forked) {
        if (!rondo__is_node(event) && event->job.kind == RONDO__USER) {
            rondo__user_event_drop_handle(event);
        }
        rondo__dependency_release(event);
    }
}

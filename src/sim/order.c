#include "order.h"

#include "run.h"
#include "sanitizer.h"
#include "thread.h"

enum { KEPT_PUBLICATIONS = 8 };

/* The sanitizer keeps a clock for any address that is released. Each lane releases these in turn,
 * so that a thread can later acquire the moment that it has learned of, and nothing newer. */
typedef struct lane {
    uint64_t published;
    uint64_t stamps[KEPT_PUBLICATIONS];
    bool shared; /* by several threads, so that a later release need not cover an earlier one */
} lane;

static lane lanes[SIM_LANES];
static uint32_t stamp = 1;
static sim_view fenced;

void rondo__sim_order_start(void)
{
    /* Threads that outlive a run keep their views, so the stamps go on. */
    if (rondo__sim_threads.count > 1) {
        return;
    }
    stamp = 1;
    fenced = (sim_view){0};
    rondo__sim_self->knows = (sim_knowledge){0};
    for (size_t i = 0; i < SIM_LANES; i++) {
        lanes[i].published = 0;
        lanes[i].shared = false;
    }
}

uint32_t rondo__sim_stamp(void)
{
    return stamp;
}

void rondo__sim_release_into(sim_view *view)
{
    sim_thread *self = rondo__sim_self;
    self->knows.view.stamps[sim_lane_of(self->number)] = stamp;
    sim_view_join(view, &self->knows.view);
    if (++stamp == UINT32_MAX) {
        rondo__sim_unsupported("more than 4 billion releases in one run");
    }
}

void rondo__sim_acquire_from(const sim_view *view)
{
    sim_view_join(&rondo__sim_self->knows.view, view);
}

void rondo__sim_publish_into(sim_view *view)
{
    unsigned number = rondo__sim_self->number;
    lane *own = &lanes[sim_lane_of(number)];
    uint64_t *slot = &own->stamps[own->published++ % KEPT_PUBLICATIONS];
    own->shared |= number != sim_lane_of(number);
    *slot = stamp;
    __tsan_release(slot);
    rondo__sim_release_into(view);
}

/* Acquires the last publication up to `known`. If that is overwritten, the oldest covers it. */
static void acquire_publication(lane *from, uint32_t known)
{
    uint64_t oldest = from->published > KEPT_PUBLICATIONS ? from->published - KEPT_PUBLICATIONS : 0;
    for (uint64_t i = from->published; i > oldest; i--) {
        uint64_t *slot = &from->stamps[(i - 1) % KEPT_PUBLICATIONS];
        bool found = *slot <= known || (i - 1 == oldest && oldest > 0);
        if (found || from->shared) {
            __tsan_acquire(slot);
        }
        if (found && !from->shared) {
            return;
        }
    }
}

void rondo__sim_tell_sanitizer(const sim_view *view)
{
    sim_view *told = &rondo__sim_self->knows.told;
    for (size_t i = 0; i < SIM_LANES; i++) {
        if (view->stamps[i] > told->stamps[i]) {
            acquire_publication(&lanes[i], view->stamps[i]);
        }
    }
    sim_view_join(told, view);
}

void rondo__sim_keep_known(sim_view *view)
{
    const sim_view *known = &rondo__sim_self->knows.view;
    view->time = known->time < view->time ? known->time : view->time;
    for (size_t i = 0; i < SIM_VIEW_LANES; i++) {
        view->stamps[i] = known->stamps[i] < view->stamps[i] ? known->stamps[i] : view->stamps[i];
    }
}

void rondo__sim_fence_acquire(void)
{
    const sim_view *loaded = &rondo__sim_self->knows.loaded;
    rondo__sim_acquire_from(loaded);
    rondo__sim_tell_sanitizer(loaded);
}

void rondo__sim_fence_seq_cst(void)
{
    fenced.stamps[SIM_SEQ_CST_LANE] = stamp;
    rondo__sim_acquire_from(&fenced);
    rondo__sim_release_into(&fenced);
}

void rondo__sim_fence_release(void)
{
    sim_knowledge *knows = &rondo__sim_self->knows;
    rondo__sim_publish_into(&knows->at_fence);
    knows->has_fenced = true;
}

const sim_view *rondo__sim_fenced(void)
{
    return &fenced;
}

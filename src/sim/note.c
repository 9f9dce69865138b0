#include "note.h"

#include "location.h"
#include "moves.h"
#include "run.h"
#include "story.h"
#include "strategy.h"

static void trace(const sim_deed *deed, uint32_t location)
{
    sim_exchange *exchange = rondo__sim_exchange;
    uint32_t length = exchange->reply.trace_length;
    sim_traced entry = {.site = rondo__sim_self->next.site,
                        .location = location,
                        .thread = (uint16_t)rondo__sim_self->number,
                        .operation = (uint8_t)deed->operation};
    const sim_traced *last = &exchange->trace[length ? length - 1 : 0];
    bool spins = length > 0 && !sim_is_write(deed->operation) && last->site == entry.site &&
                 last->location == location && last->thread == entry.thread;
    if (!spins && length < SIM_MAX_TRACE) {
        exchange->trace[length] = entry;
        exchange->reply.trace_length = length + 1;
    }
}

void rondo__sim_note(const sim_deed *deed)
{
    if (sim_is_access(deed->operation)) {
        /* In every run, since the number of locations steers what is forgotten. */
        uint32_t location = rondo__sim_location(deed->object)->number;
        if (rondo__sim_exchange->request.trace && rondo__sim_run_is_root()) {
            trace(deed, location);
        }
        if (rondo__sim_strategy->observe) {
            rondo__sim_strategy->observe(rondo__sim_self, deed);
        }
    }
    if (rondo__sim_exhaustive) {
        rondo__sim_touch_for(deed);
    }
    rondo__sim_story_add(deed);
}

void rondo__sim_note_on(sim_operation operation, const void *object)
{
    rondo__sim_note(&(sim_deed){.operation = operation, .object = object});
}

void rondo__sim_note_locked(const void *lock)
{
    sim_thread *self = rondo__sim_self;
    if (self->held_count < SIM_MAX_HELD) {
        sim_held *held = &self->held[self->held_count++];
        held->lock = lock;
        rondo__sim_place_of(&self->calls, &held->place);
    }
    rondo__sim_acquire(lock);
    rondo__sim_note_on(SIM_OP_ACQUIRE, lock);
}

void rondo__sim_note_unlocked(const void *lock)
{
    sim_thread *self = rondo__sim_self;
    unsigned after = self->held_count;
    while (after > 0 && self->held[after - 1].lock != lock) {
        after--;
    }
    if (after > 0) {
        for (; after < self->held_count; after++) {
            self->held[after - 1] = self->held[after];
        }
        self->held_count--;
    }
    rondo__sim_release(lock);
    rondo__sim_note_on(SIM_OP_RELEASE, lock);
}

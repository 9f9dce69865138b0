#include "memory.h"

#include "location.h"
#include "note.h"

/* gcc passes hints in the higher bits. */
static int plain_order(int order)
{
    return order & 7;
}

static bool acquires(int order)
{
    return plain_order(order) != __ATOMIC_RELAXED && plain_order(order) != __ATOMIC_RELEASE;
}

static bool releases(int order)
{
    return plain_order(order) >= __ATOMIC_RELEASE;
}

static void read_from(const sim_location *location, int order)
{
    if (!acquires(order)) {
        sim_view_join(&rondo__sim_self->knows.loaded, &location->released);
        return;
    }
    rondo__sim_acquire_from(&location->released);
    if (location->by_fence) {
        rondo__sim_tell_sanitizer(&location->released);
    }
}

static void write_to(sim_location *location, int order)
{
    const sim_knowledge *knows = &rondo__sim_self->knows;
    if (releases(order)) {
        rondo__sim_publish_into(&location->released);
    } else if (knows->has_fenced) {
        sim_view_join(&location->released, &knows->at_fence);
        location->by_fence = true;
    }
}

static void note(sim_operation operation, sim_atomic atomic, uint64_t value)
{
    rondo__sim_note(&(sim_deed){.operation = operation,
                                .object = atomic.address,
                                .size = atomic.size,
                                .value = value,
                                .previous = atomic.current});
}

void rondo__sim_memory_load(sim_atomic atomic, int order)
{
    read_from(rondo__sim_location(atomic.address), order);
    note(SIM_OP_LOAD, atomic, atomic.current);
}

void rondo__sim_memory_fail_swap(sim_atomic atomic, int order)
{
    read_from(rondo__sim_location(atomic.address), order);
    note(SIM_OP_TRY, atomic, atomic.current);
}

void rondo__sim_memory_store(sim_atomic atomic, uint64_t value, int order)
{
    sim_location *location = rondo__sim_location(atomic.address);
    /* A release sequence goes on through updates and, as in C11, its own thread's stores. */
    if (releases(order) || location->writer != rondo__sim_self->number) {
        location->released = (sim_view){0};
        location->by_fence = false;
    }
    location->writer = rondo__sim_self->number;
    write_to(location, order);
    note(SIM_OP_STORE, atomic, value);
}

void rondo__sim_memory_update(sim_atomic atomic, uint64_t value, int order)
{
    sim_location *location = rondo__sim_location(atomic.address);
    read_from(location, order);
    write_to(location, order);
    note(SIM_OP_UPDATE, atomic, value);
}

void rondo__sim_memory_fence(int order)
{
    rondo__sim_fence(acquires(order), releases(order));
}

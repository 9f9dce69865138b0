/* Checks an item's access: first where it lies, and then with what it races. */
#include "sim/kernel/item_access.h"

#include "protocol/splitmix.h"
#include "sim/kernel/allocations.h"
#include "sim/kernel/local.h"
#include "sim/kernel/report.h"
#include "sim/kernel/uninitialised.h"
#include "sim/kernel/unwritten.h"
#include "sim/process/tsan_interface.h"
#include "sim/sched/run.h"

enum {
    /* Memory that Rondo did not allocate has no known bounds. No aligned line of this size holds
     * both such memory and the start of an allocation or a local variable. */
    LINE_BYTES = 64,

    /* An atomic uses up as much of an item's patience as this many plain reads. */
    ATOMIC_IMPATIENCE = 64,

    /* Past this, a launch's shadow starts anew. That can hide a race, but invents none. */
    MAX_SHADOW_BYTES = 1 << 30,

    ADDRESS_BITS = 52,

    /* Launches that are this far apart share one, which can only hide a race between them. */
    SANITIZER_OBJECTS = 1 << 16,
};

static const void *graph_free_of(const sim_graph_frees *frees, const sim_allocation *block)
{
    for (uint32_t i = 0; i < frees->count; i++) {
        if ((uintptr_t)frees->blocks[i].start == block->start) {
            return frees->blocks[i].site;
        }
    }
    return NULL;
}

/* Returns the largest range around the access that needs no second look, or reports the access. */
__attribute__((noinline)) static sim_window find_window(const sim_group *group,
                                                        const sim_item_access *access)
{
    for (uint32_t i = 0; i < group->constant_count; i++) {
        if (sim_window_holds(group->constants[i], access->address, access->bytes)) {
            return group->constants[i];
        }
    }
    if (sim_window_holds(group->shared_stack, access->address, access->bytes)) {
        return group->shared_stack;
    }
    const sim_local *variable = rondo__sim_local_around(group, access->address);
    const sim_allocation *block = variable ? NULL : rondo__sim_allocation_around(access->address);
    if (!variable && !block) {
        return (sim_window){access->address / LINE_BYTES * LINE_BYTES, LINE_BYTES,
                            SIM_SPACE_GLOBAL};
    }
    const sim_window window =
        variable ? (sim_window){(uintptr_t)variable->start, variable->bytes, SIM_SPACE_LOCAL}
                 : (sim_window){block->start, block->bytes, SIM_SPACE_GLOBAL};
    if (!sim_window_holds(window, access->address, access->bytes)) {
        rondo__sim_report_out_of_bounds(group, access);
    }
    const void *graph_free =
        block ? graph_free_of(&group->launch->kernel.graph_frees, block) : NULL;
    if (graph_free || (block && block->is_freed)) {
        rondo__sim_report_freed(group, access, graph_free ? graph_free : block->free_site);
    }
    return window;
}

static inline sim_space space_of(sim_group *group, const sim_item_access *access)
{
    sim_window *window = &group->windows[(uintptr_t)access->site / 4 % SIM_WINDOW_SLOTS];
    if (!sim_window_holds(*window, access->address, access->bytes)) {
        *window = find_window(group, access);
    }
    return window->space;
}

static inline sim_shadow *shadow_of(sim_group *group, sim_space space)
{
    if (space != SIM_SPACE_GLOBAL) {
        return &group->local_shadow;
    }
    if (group->launch->shadow.arena.bytes > MAX_SHADOW_BYTES) {
        rondo__sim_shadow_clear(&group->launch->shadow);
    }
    return &group->launch->shadow;
}

static inline void record(sim_group *group, sim_shadow *shadow, const sim_item_access *access)
{
    const uint32_t time = access->use == SIM_USE_ATOMIC_WRITE
                              ? rondo__sim_order_time_of_store(&group->order)
                              : group->order.now;
    sim_rival rival;
    if (rondo__sim_shadow_add(shadow, &group->order, access, time, &rival) &&
        !group->launch->has_other_order) {
        rondo__sim_report_race(group, access, &rival);
    }
}

static inline bool is_private(const sim_group *group, uintptr_t address)
{
    const uintptr_t stack_pointer = (uintptr_t)__builtin_frame_address(0);
    return address >= stack_pointer && address < group->stack_top;
}

/* Returns false if the thread has left the group by a jump, as a failed in-process run does. */
static inline bool catch_up(sim_group *group)
{
    const sim_thread *self = rondo__sim_self;
    if (self ? self->steps == group->steps : rondo__sim_is_twin()) {
        return true;
    }
    if (rondo__sim_group_resume(group)) {
        return true;
    }
    rondo__sim_group_abandon();
    return false;
}

static sim_use use_of(sim_operation operation)
{
    return operation == SIM_OP_READ    ? SIM_USE_READ
           : operation == SIM_OP_WRITE ? SIM_USE_WRITE
           : operation == SIM_OP_LOAD  ? SIM_USE_ATOMIC_READ
                                       : SIM_USE_ATOMIC_WRITE;
}

/* An item that spins must let the others run, and in some seeds items interleave at atomics. */
static inline void consider_yielding(sim_group *group, sim_use use)
{
    const bool is_atomic = sim_use_is_atomic(use);
    const unsigned cost = is_atomic ? ATOMIC_IMPATIENCE : use == SIM_USE_READ;
    if (group->patience <= cost || (is_atomic && group->launch->interleaves &&
                                    !rondo__sim_is_twin() && sim_draw(&group->random, 2))) {
        rondo__sim_group_yield(group);
        catch_up(group);
    } else {
        group->patience -= cost;
    }
}

static inline bool is_unwritten(sim_group *group, sim_space space, const sim_item_access *access)
{
    if (space == SIM_SPACE_GLOBAL) {
        return sim_unwritten_has(access->address, access->bytes);
    }
    return space == SIM_SPACE_LOCAL &&
           !rondo__sim_shadow_is_written(&group->local_shadow, access->address, access->bytes) &&
           rondo__sim_local_holds_filling(group, access->address, access->bytes);
}

bool rondo__sim_item_access(sim_operation operation, const volatile void *address, size_t bytes,
                            size_t alignment, const void *caller)
{
    sim_group *group = rondo__sim_item_group;
    if (!catch_up(group)) {
        return false;
    }
    if (is_private(group, (uintptr_t)address) || bytes == 0) {
        return true;
    }
    const sim_item_access access = {(uintptr_t)address, bytes, use_of(operation), caller};
    consider_yielding(group, access.use);
    const sim_space space = space_of(group, &access);
    if (space == SIM_SPACE_CONSTANT) {
        return true;
    }
    group->has_shared = true;
    if (access.address & (alignment - 1)) {
        rondo__sim_report_misaligned(group, &access);
    }
    if (operation != SIM_OP_WRITE && operation != SIM_OP_STORE &&
        is_unwritten(group, space, &access)) {
        rondo__sim_read_uninitialised(group, &access);
    }
    if (!sim_use_is_atomic(access.use)) {
        record(group, shadow_of(group, space), &access);
    }
    return space != SIM_SPACE_GLOBAL || !rondo__sim_self; /* a twin keeps everything */
}

/* The sanitizer follows each thread's share of a launch as a thread of its own, and misses order
 * that fences give between those. Within a launch the checks here are the exact ones. So it is told
 * that every acquire of an item follows every earlier release in the launch. */
static void *sanitizer_object_of(const sim_launch *launch)
{
    static char objects[SANITIZER_OBJECTS];
    return &objects[launch->serial % SANITIZER_OBJECTS];
}

/* What has been released to the atomic within one of the running item's scopes. The group's shadow
 * keeps the narrower clocks, under the atomic's address with a tag in the unused high bits. */
static sim_item_clock *released_within(sim_group *group, sim_shadow *shadow, uintptr_t address,
                                       sim_scope scope)
{
    if (scope == SIM_SCOPE_DEVICE) {
        return rondo__sim_shadow_released(shadow, address);
    }
    const uintptr_t tag =
        scope == SIM_SCOPE_WORK_GROUP ? 1 : 2 + group->order.item / group->order.sub_group_items;
    return rondo__sim_shadow_released(&group->local_shadow, address | tag << ADDRESS_BITS);
}

/* The access lies between its own acquire and its own release. What has been released to an atomic
 * only ever grows, which is more order than C11 gives once a release sequence has been broken. */
void rondo__sim_item_atomic(sim_operation operation, const volatile void *address, size_t bytes,
                            int order, const void *caller)
{
    sim_group *group = rondo__sim_item_group;
    if (!catch_up(group) || is_private(group, (uintptr_t)address)) {
        return;
    }
    sim_launch *launch = group->launch;
    const sim_item_access access = {(uintptr_t)address, bytes, use_of(operation), caller};
    sim_shadow *shadow = shadow_of(group, space_of(group, &access));
    if (order != __ATOMIC_RELAXED) {
        launch->ordering_sites[group->order.scope] = caller;
    }
    if (operation != SIM_OP_STORE && launch->has_released) {
        sim_scoped_clocks released;
        for (sim_scope scope = 0; scope < SIM_SCOPE_ITEM; scope++) {
            released.of[scope] = *released_within(group, shadow, access.address, scope);
        }
        rondo__sim_order_load(&group->order, released, order);
        __tsan_acquire(sanitizer_object_of(launch));
    }
    record(group, shadow, &access);
    if (operation == SIM_OP_LOAD) {
        return;
    }
    const sim_scoped_clocks added = rondo__sim_order_store(&group->order, order);
    for (sim_scope scope = 0; scope < SIM_SCOPE_ITEM; scope++) {
        if (added.of[scope]) {
            sim_item_clock *released = released_within(group, shadow, access.address, scope);
            *released = rondo__sim_item_clock_join(&launch->arena, *released, added.of[scope]);
        }
    }
    if (added.of[SIM_SCOPE_SUB_GROUP]) { /* which every release reaches */
        launch->has_released = true;
        __tsan_release(sanitizer_object_of(launch));
    }
}

void rondo__sim_item_fence(int order, const void *caller)
{
    sim_group *group = rondo__sim_item_group;
    if (catch_up(group)) {
        group->launch->ordering_sites[group->order.scope] = caller;
        rondo__sim_order_fence(&group->order, order);
    }
}

void rondo__sim_check_transfer(const char *noun, const void *site, const void *address, bool writes,
                               const sim_graph_frees *graph_frees)
{
    const sim_allocation *block = rondo__sim_allocation_around((uintptr_t)address);
    const void *graph_free = block ? graph_free_of(graph_frees, block) : NULL;
    if (graph_free || (block && block->is_freed)) {
        rondo__sim_report_freed_transfer(noun, site, (uintptr_t)address, writes,
                                         graph_free ? graph_free : block->free_site);
    }
}

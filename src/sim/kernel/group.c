#include "sim/kernel/group.h"

#include "protocol/splitmix.h"
#include "sim/kernel/allocations.h"
#include "sim/kernel/local.h"
#include "sim/kernel/report.h"
#include "sim/kernel/uninitialised.h"
#include "sim/process/tsan_interface.h"
#include "sim/sched/run.h"

#include <sys/mman.h>

/* An item that has read this often since it last waited may be spinning, so it yields. */
enum { PATIENCE = 1 << 14 };

_Thread_local sim_group *rondo__sim_item_group;
sim_group *rondo__sim_groups;

static sim_launch *launches;
static uint64_t launches_added, groups_begun;
static _Thread_local sim_launch *own_launch __attribute__((tls_model("local-exec")));
static _Thread_local sim_group *own_group __attribute__((tls_model("local-exec")));

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
    while (b > 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static sim_shuffle draw_shuffle(uint64_t *random, uint64_t count, bool is_in_order)
{
    if (is_in_order || count == 1) {
        return (sim_shuffle){count, 0, 1};
    }
    sim_shuffle shuffle = {count, sim_draw(random, count), 0};
    while (greatest_common_divisor(shuffle.stride, count) != 1) {
        shuffle.stride = sim_draw(random, count);
    }
    return shuffle;
}

/* Launches */

sim_launch *rondo__sim_launch_find(const void *event, uint32_t part)
{
    sim_launch *launch = launches;
    while (launch && (launch->event != event || launch->part != part)) {
        launch = launch->next;
    }
    return launch;
}

/* The choices do not come from the run's streams, so that they stay the same while a schedule is
 * shrunk. Every fourth seed, and among them a search's first, keeps the ascending order. An overrun
 * is then met right at the end of its array, before it can do harm further away. */
sim_launch *rondo__sim_launch_add(const void *event, uint32_t part, const sim_kernel *kernel)
{
    sim_arena arena = {0};
    sim_launch *launch = rondo__sim_arena_take(&arena, sizeof *launch);
    launch->arena = arena;
    launch->serial = ++launches_added;
    launch->event = event;
    launch->part = part;
    launch->kernel = *kernel;

    const uint64_t seed = rondo__sim_control->plan.seed;
    uint64_t random = sim_mix(seed);
    uint64_t group_count = 1;
    for (int d = 0; d < 3; d++) {
        group_count *= (kernel->items[d] - 1) / kernel->group_size[d] + 1;
    }
    launch->is_in_order = seed % 4 == 1;
    launch->interleaves = seed % 4 == 2;
    launch->groups = draw_shuffle(&random, group_count, launch->is_in_order);
    launch->seed = random;
    launch->next = launches;
    return launches = launch;
}

static void drop_launch(sim_launch *gone)
{
    sim_launch **link = &launches;
    while (*link != gone) {
        link = &(*link)->next;
    }
    *link = gone->next;
    rondo__sim_shadow_clear(&gone->shadow);
    rondo__sim_arena_clear(&gone->arena);
}

sim_launch *rondo__sim_launch_enter(sim_launch *launch)
{
    sim_launch *outer = own_launch;
    own_launch = launch;
    return outer;
}

void rondo__sim_launch_leave(sim_launch *outer, size_t group_count)
{
    own_launch->finished += group_count;
    if (own_launch->finished == own_launch->groups.count) {
        drop_launch(own_launch);
    }
    own_launch = outer;
}

void rondo__sim_launch_forget(const void *event)
{
    for (sim_launch *launch = launches, *next; launch; launch = next) {
        next = launch->next;
        if (launch->event == event) {
            drop_launch(launch);
        }
    }
}

/* Groups */

bool rondo__sim_items_are_checked(void)
{
    return own_launch && rondo__sim_self;
}

/* The hooks keep private memory from the sanitizer, but its own interceptors may see it. */
void *rondo__sim_items_reserve_stacks(size_t bytes)
{
    const long start = SIM_SYSCALL(SYS_mmap, 0, (long)bytes, PROT_NONE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1);
    if (start < 0) {
        return NULL;
    }
    AnnotateBenignRaceSized(__FILE__, __LINE__, (void *)start, bytes, "the stacks of work-items");
    return (void *)start;
}

size_t rondo__sim_items_begin_group(uint32_t sub_group_items, bool is_sycl,
                                    void (*yield)(void *engine), void *engine)
{
    sim_launch *launch = own_launch;
    const size_t *size = launch->kernel.group_size;
    const uint64_t turn = launch->started++;
    sim_arena arena = {0};
    sim_group *group = rondo__sim_arena_take(&arena, sizeof *group);
    group->arena = arena;
    launch->kernel.is_sycl = is_sycl;
    group->launch = launch;
    group->serial = ++groups_begun;
    group->order = (sim_group_order){.group_arena = &group->arena,
                                     .launch_arena = &launch->arena,
                                     .group = (uint32_t)turn,
                                     .item_count = (uint32_t)(size[0] * size[1] * size[2]),
                                     .sub_group_items = sub_group_items,
                                     .now = 1};
    group->random = sim_mix(launch->seed + turn);
    group->items = draw_shuffle(&group->random, group->order.item_count, launch->is_in_order);
    group->yield = yield;
    group->engine = engine;
    group->steps = rondo__sim_self->steps;
    group->call_depth = rondo__sim_self->calls.depth;
    group->outer = own_group;
    group->was_in_item = rondo__sim_item_group != NULL;
    group->next = rondo__sim_groups;
    rondo__sim_groups = own_group = group;
    rondo__sim_item_group = NULL;
    rondo__sim_heartbeat();
    return sim_shuffle_at(launch->groups, turn);
}

void rondo__sim_items_end_group(bool failed)
{
    sim_group *group = own_group;
    if (rondo__sim_is_twin()) {
        rondo__sim_twin_end(failed ? SIM_TWIN_FAULTED : SIM_TWIN_FINISHED, group);
    }
    sim_group **link = &rondo__sim_groups;
    while (*link != group) {
        link = &(*link)->next;
    }
    *link = group->next;
    own_group = group->outer;
    rondo__sim_item_group = group->was_in_item ? own_group : NULL;
    rondo__sim_shadow_clear(&group->local_shadow);
    rondo__sim_arena_clear(&group->arena);
}

void rondo__sim_items_add_constant(const void *start, size_t bytes)
{
    own_group->constants[own_group->constant_count++] =
        (sim_window){(uintptr_t)start, bytes, SIM_SPACE_CONSTANT};
}

void rondo__sim_items_add_local(const char *name, void *start, size_t bytes,
                                const void *const margins[2], size_t margin_bytes, bool is_static)
{
    if (!rondo__sim_local_around(own_group, (uintptr_t)start)) {
        rondo__sim_local_add(own_group,
                             &(sim_local){.name = name,
                                          .start = start,
                                          .bytes = bytes,
                                          .margins = {(uintptr_t)margins[0], (uintptr_t)margins[1]},
                                          .margin_bytes = margin_bytes,
                                          .is_static = is_static});
        rondo__sim_group_forget_windows(own_group);
    }
}

void rondo__sim_group_forget_windows(sim_group *group)
{
    for (size_t i = 0; i < SIM_WINDOW_SLOTS; i++) {
        group->windows[i].bytes = 0;
    }
}

/* Whether a step of this kind takes order from another thread in a way that the checks miss. */
static bool is_other_order(sim_operation operation)
{
    return operation == SIM_OP_ACQUIRE || operation == SIM_OP_WAIT || operation == SIM_OP_JOIN ||
           operation == SIM_OP_RELEASE || operation == SIM_OP_POST;
}

bool rondo__sim_group_resume(sim_group *group)
{
    const sim_thread *self = rondo__sim_self;
    if (!self || self->steps < group->steps) {
        return false;
    }
    group->steps = self->steps;
    group->launch->has_other_order |= is_other_order(self->next.operation);
    rondo__sim_group_forget_windows(group);
    rondo__sim_locals_reclaim(group);
    return true;
}

void rondo__sim_group_abandon(void)
{
    rondo__sim_item_group = own_group = NULL;
    own_launch = NULL;
}

/* Items */

static void enter_item(sim_group *group, uint32_t index, uintptr_t stack_top, sim_scope scope)
{
    group->order.scope = scope;
    group->order.item = index;
    group->stack_top = stack_top;
    group->patience = PATIENCE;
    rondo__sim_item_group = group;
}

uint32_t rondo__sim_items_begin_item(uint32_t turn, const void *stack_top)
{
    const uint32_t index = (uint32_t)sim_shuffle_at(own_group->items, turn);
    enter_item(own_group, index, (uintptr_t)stack_top, SIM_SCOPE_DEVICE);
    return index;
}

void rondo__sim_items_end_item(void)
{
    rondo__sim_item_group = NULL;
}

void rondo__sim_items_begin_inner(const size_t size[3], const void *stack_top)
{
    sim_group *group = own_group;
    const uint32_t count = (uint32_t)(size[0] * size[1] * size[2]);
    if (group->order.item_count != count) {
        rondo__sim_order_widen(&group->order, count);
    }
    rondo__sim_copy(group->launch->inner_size, size, sizeof group->launch->inner_size);
    group->items = draw_shuffle(&group->random, count, group->launch->is_in_order);
    group->shared_stack = (sim_window){(uintptr_t)stack_top,
                                       group->stack_top - (uintptr_t)stack_top, SIM_SPACE_STACK};
    rondo__sim_order_pass_barrier(&group->order, 0, count);
}

/* The code outside the inner items counts as the first item's. */
void rondo__sim_items_end_inner(void)
{
    sim_group *group = own_group;
    rondo__sim_order_pass_barrier(&group->order, 0, group->order.item_count);
    enter_item(group, 0, group->shared_stack.start + group->shared_stack.bytes, SIM_SCOPE_DEVICE);
    group->shared_stack.bytes = 0;
}

void rondo__sim_items_set_scope(unsigned scope)
{
    if (rondo__sim_item_group) {
        rondo__sim_item_group->order.scope = scope;
    }
}

/* The thread has one shadow call stack, and so has the sanitizer. The item's frames leave both
 * while it waits, so that reports and sites show each item's own calls. */
void rondo__sim_items_step_aside(void (*wait)(void *engine), void *engine)
{
    sim_group *group = own_group;
    const uint32_t index = group->order.item;
    const uintptr_t stack_top = group->stack_top;
    const sim_scope scope = group->order.scope;
    const sim_shadow_stack *calls = rondo__sim_self ? &rondo__sim_self->calls : NULL;
    void *frames[SIM_SHADOW_DEPTH];
    unsigned count = 0;
    while (calls && calls->depth > group->call_depth && calls->depth <= SIM_SHADOW_DEPTH) {
        frames[count++] = calls->addresses[calls->depth - 1];
        __tsan_func_exit();
    }
    rondo__sim_item_group = NULL;
    wait(engine);
    enter_item(group, index, stack_top, scope);
    while (count > 0) {
        __tsan_func_entry(frames[--count]);
    }
}

/* An item that holds a lock must go on, or the next would wait for it on the same thread. A twin
 * keeps to one order of the items, whatever they read. */
void rondo__sim_group_yield(sim_group *group)
{
    group->patience = PATIENCE;
    if (group->order.item_count > 1 && !group->launch->has_other_order && !rondo__sim_is_twin()) {
        rondo__sim_items_step_aside(group->yield, group->engine);
    }
}

bool rondo__sim_items_draw_bit(void)
{
    return !own_launch->is_in_order && sim_draw(&own_group->random, 2);
}

bool rondo__sim_items_have_shared(void)
{
    return own_group->has_shared;
}

void rondo__sim_items_pass_barrier(uint32_t first, uint32_t count)
{
    rondo__sim_order_pass_barrier(&own_group->order, first, count);
}

void rondo__sim_items_diverge(uint32_t waiting, const void *barrier, uint32_t other,
                              const void *its_barrier)
{
    rondo__sim_report_divergence(own_group, waiting, barrier, other, its_barrier);
}

/* The heap */

/* The heap orders the old and the new use of its memory, whichever items those are. A thread that
 * is starting allocates without the run token, and the quarantine only takes back what was freed.
 */
static void on_malloc(const volatile void *start, size_t bytes)
{
    if (rondo__sim_item_group) {
        rondo__sim_shadow_forget(&rondo__sim_item_group->launch->shadow, (uintptr_t)start, bytes);
    }
    if (rondo__sim_self ? !rondo__sim_run.tables.memory.quarantine.is_busy
                        : rondo__sim_run.threads.count == 0) {
        rondo__sim_allocations_recycle((uintptr_t)start, bytes);
    }
}

static void on_free(const volatile void *start)
{
    (void)start;
}

__attribute__((constructor(101))) static void watch_heap(void)
{
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

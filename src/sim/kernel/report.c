#include "sim/kernel/report.h"

#include "protocol/splitmix.h"
#include "sim/kernel/allocations.h"
#include "sim/kernel/local.h"
#include "sim/kernel/uninitialised.h"
#include "sim/process/environment.h"
#include "sim/report/suppressions.h"
#include "sim/report/symbolize.h"
#include "sim/report/verdict.h"
#include "sim/sched/run.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { IGNORED_SLOTS = 256 };

/* A phrase, in a struct so that functions can return it. */
typedef struct phrase {
    char text[2 * SIM_NAME_BYTES];
} phrase;

__attribute__((format(printf, 1, 2))) static phrase format(const char *pattern, ...)
{
    phrase made;
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(made.text, sizeof made.text, pattern, arguments);
    va_end(arguments);
    return made;
}

static sim_source_line line_of(const void *site)
{
    sim_source_line line;
    rondo__sim_find_source_line((void *const[]){(void *)site}, 1, &line);
    return line;
}

static sim_backtrace own_calls; /* of the thread that is reporting */

/* The running item's access may be in a library's function that was not inlined, such as an
 * operator of a vector. This gives the innermost call that the program made. */
static const void *site_in_program(const void *site)
{
    const void *found = site;
    for (size_t i = 0; !*line_of(found).place.text; i++) {
        if (i == SIM_BACKTRACE_DEPTH || !own_calls.addresses[i]) {
            return site;
        }
        found = own_calls.addresses[i];
    }
    return found;
}

/* "file:line in function". The function is left out if it is the kernel's body. */
static phrase place_of(const void *site)
{
    const sim_source_line line = line_of(site);
    const char *place = line.place.text;
    const char *body = strstr(place, " in rondo__");
    body = body ? body : strstr(place, " in operator()");
    return *place ? format("%.*s", body ? (int)(body - place) : SIM_NAME_BYTES, place)
                  : format("an unknown line (in a library's function, or built without -g)");
}

/* The launch's range and the size of its groups, as the program sees them. */
typedef struct shape {
    size_t items[3], group_size[3];
    bool is_sycl;
} shape;

static shape shape_of(const sim_launch *launch)
{
    shape whole = {.is_sycl = launch->kernel.is_sycl};
    for (int d = 0; d < 3; d++) {
        const size_t inner = launch->inner_size[d] ? launch->inner_size[d] : 1;
        whole.items[d] = launch->kernel.items[d] * inner;
        whole.group_size[d] = launch->kernel.group_size[d] * inner;
    }
    return whole;
}

/* An id, with as many coordinates as the launch has dimensions. */
static phrase id_of(const shape *whole, const size_t id[3])
{
    const bool reverses = whole->is_sycl;
    if (whole->items[2] > 1) {
        return format("(%zu, %zu, %zu)", id[reverses ? 2 : 0], id[1], id[reverses ? 0 : 2]);
    }
    return whole->items[1] > 1 ? format("(%zu, %zu)", id[reverses], id[!reverses])
                               : format("%zu", id[0]);
}

/* `turn` is the group's place in the order of starting. */
static phrase name_item(const sim_launch *launch, uint32_t turn, size_t item)
{
    const shape whole = shape_of(launch);
    size_t group = sim_shuffle_at(launch->groups, turn);
    size_t group_id[3];
    size_t local_id[3];
    size_t global_id[3];
    for (int d = 0; d < 3; d++) {
        const size_t size = whole.group_size[d];
        const size_t count = (whole.items[d] - 1) / size + 1;
        group_id[d] = group % count;
        local_id[d] = item % size;
        global_id[d] = group_id[d] * size + local_id[d];
        group /= count;
        item /= size;
    }
    return format("item %s (local %s of group %s)", id_of(&whole, global_id).text,
                  id_of(&whole, local_id).text, id_of(&whole, group_id).text);
}

static void print_item(const char *label, const sim_launch *launch, uint32_t turn, size_t item,
                       const char *action, const void *site)
{
    rondo__sim_print("  %-8s%s %s%s%s\n", label, name_item(launch, turn, item).text, action,
                     site ? " at " : "", site ? place_of(site).text : "");
}

static const char *const verbs[SIM_USE_COUNT] = {
    [SIM_USE_READ] = "reads",
    [SIM_USE_WRITE] = "writes",
    [SIM_USE_ATOMIC_READ] = "atomically reads",
    [SIM_USE_ATOMIC_WRITE] = "atomically writes",
};

static void print_access(const char *label, const sim_group *group, const sim_item_access *access)
{
    print_item(label, group->launch, group->order.group, group->order.item, verbs[access->use],
               site_in_program(access->site));
}

/* `kernel` may be NULL. */
static void print_allocation(const sim_kernel *kernel, const sim_allocation *block,
                             uintptr_t address, size_t bytes)
{
    const char *parameter = NULL;
    for (uint32_t i = 0; kernel && !parameter && i < kernel->pointer_count; i++) {
        const bool is_inside = (uintptr_t)kernel->pointers[i].value - block->start <= block->bytes;
        parameter = is_inside ? kernel->pointers[i].name : NULL;
    }
    const intptr_t offset = (intptr_t)(address - block->start);
    rondo__sim_print("  bytes:  %" PRIdPTR " to %" PRIdPTR " of the allocation of %zu%s%s%s%s\n",
                     offset, offset + (intptr_t)bytes - 1, block->bytes,
                     parameter ? " behind " : "", parameter ? parameter : "",
                     block->site ? ", made at " : "",
                     block->site ? place_of(block->site).text : "");
}

static void print_bytes(const sim_group *group, uintptr_t address, size_t bytes)
{
    const sim_local *variable = rondo__sim_local_around(group, address);
    const sim_allocation *block = rondo__sim_allocation_around(address);
    if (variable) {
        const intptr_t offset = (intptr_t)(address - (uintptr_t)variable->start);
        rondo__sim_print("  bytes:  %" PRIdPTR " to %" PRIdPTR " of the %s%.*s, which has %zu\n",
                         offset, offset + (intptr_t)bytes - 1,
                         group->launch->kernel.is_sycl ? "" : "local variable ",
                         (int)strcspn(variable->name, "[ "), variable->name, variable->bytes);
    } else if (block) {
        print_allocation(&group->launch->kernel, block, address, bytes);
    } else if (sim_window_holds(group->shared_stack, address, bytes)) {
        rondo__sim_print("  bytes:  %zu of a variable at the work-group's scope\n", bytes);
    } else {
        rondo__sim_print("  bytes:  %zu at %p, which Rondo did not allocate\n", bytes,
                         (void *)address);
    }
}

/* The symbolizer needs that. */
static void leave_scheduler(void)
{
    rondo__sim_group_abandon();
    rondo__sim_set_verdict(&(sim_ending){.verdict = SIM_SANITIZER_REPORT});
    rondo__sim_report_begin();
}

/* `group` is NULL outside a kernel. */
static void begin(const sim_group *group)
{
    if (rondo__sim_is_twin()) {
        rondo__sim_twin_end(SIM_TWIN_FAULTED, group);
    }
    rondo__sim_backtrace_of(&rondo__sim_self->calls, &own_calls);
    leave_scheduler();
}

/* `first` and `second` are the sites that identify the bug, or NULL. */
static void print_title(const char *bug, const char *noun, const char *name, const void *first,
                        const void *second)
{
    sim_control_block *control = rondo__sim_control;
    const phrase title = format("%s in %s%s", bug, noun, name);
    /* relaxed: this only picks one writer. The command reads the record after the run has ended. */
    if (!atomic_exchange_explicit(&control->reply.has_sanitizer_report, true,
                                  memory_order_relaxed)) {
        sim_sanitizer_report *record = &control->sanitizer_report;
        snprintf(record->type.text, sizeof record->type.text, SIM_COMMAND_REPORT "%.160s",
                 title.text);
        record->lines[0] = line_of(first);
        record->lines[1] = line_of(second);
    }
    rondo__sim_print("rondo: %s\n", title.text);
}

static _Noreturn void end_in_kernel(const sim_group *group, const char *mend)
{
    const sim_kernel *kernel = &group->launch->kernel;
    const shape whole = shape_of(group->launch);
    rondo__sim_print("  launch: %s item%s in groups of %s%s%s\n  mend:   %s\n",
                     id_of(&whole, whole.items).text,
                     whole.items[0] * whole.items[1] * whole.items[2] == 1 ? "" : "s",
                     id_of(&whole, whole.group_size).text, kernel->site ? ", submitted at " : "",
                     kernel->site ? place_of(kernel->site).text : "", mend);
    rondo__sim_run_abort();
}

/* The sanitizer's own settings apply. Reading suppressions is slow, so the answer is remembered. */
static bool is_ignored(const void *first, const void *second)
{
    static const void *ignored[IGNORED_SLOTS][2];
    const void **slot = ignored[sim_mix((uintptr_t)first * 3 + (uintptr_t)second) % IGNORED_SLOTS];
    if (slot[0] == first && slot[1] == second) {
        return true;
    }
    const char *options = rondo__sim_setting("TSAN_OPTIONS");
    const bool has_no_reports = options && rondo__sim_text_after(options, "report_bugs=0");
    if (!has_no_reports && (rondo__sim_is_twin() || !rondo__sim_is_race_suppressed(&(sim_backtrace){
                                                        {(void *)first, (void *)second}}))) {
        return false;
    }
    slot[0] = first;
    slot[1] = second;
    return true;
}

static const char *mend_race(const sim_group *group, const sim_item_access *access,
                             const sim_rival *rival)
{
    const sim_source_line first = line_of((const void *)(uintptr_t)rival->stamp.site);
    const sim_source_line second = line_of(access->site);
    const bool is_one_line = first.line == second.line && strcmp(first.path, second.path) == 0;
    const bool is_mixed = sim_use_is_atomic(rival->use) != sim_use_is_atomic(access->use);
    if (sim_use_is_atomic(access->use) && !is_mixed) {
        return rival->stamp.group != group->order.group
                   ? "give both atomics the device's scope"
                   : "give both atomics the work-group's scope";
    }
    if (rival->stamp.group != group->order.group) {
        return "no barrier orders work-groups; make both accesses atomic, or move one of them to "
               "a second launch";
    }
    if (group->shared_stack.bytes > 0) {
        return "make both accesses through sycl::atomic_ref, or move one of them to the next "
               "parallel_for_work_item; for a variable of each item's own, use private_memory";
    }
    if (group->launch->kernel.is_sycl && is_mixed) {
        return "make both accesses through sycl::atomic_ref, or put a group_barrier between them";
    }
    if (group->launch->kernel.is_sycl) {
        return is_one_line ? "give each item a cell of its own, or use sycl::atomic_ref or "
                             "sycl::reduction; or put a group_barrier between reading and writing"
                           : "put a group_barrier between the two, in an nd_range kernel";
    }
    if (is_one_line && rival->use == SIM_USE_WRITE && access->use == SIM_USE_WRITE) {
        return "give each item a cell of its own, or use an atomic such as RONDO_ATOMIC_ADD";
    }
    if (is_one_line) {
        return "use an atomic such as RONDO_ATOMIC_ADD; or read in one item loop, and write in the "
               "next";
    }
    return "put a barrier between the two: begin a new item loop, or call RONDO_BARRIER() before "
           "uniform code";
}

/* Points out a scope that is too narrow for the two items, if the race may be due to one. */
static void print_scope(const sim_group *group, const sim_item_access *access,
                        const sim_rival *rival)
{
    static const char *const names[] = {[SIM_SCOPE_WORK_GROUP] = "its own work-group",
                                        [SIM_SCOPE_SUB_GROUP] = "its own sub-group",
                                        [SIM_SCOPE_ITEM] = "its own item"};
    const sim_scope needed = sim_order_common_scope(&group->order, rival->stamp);
    if (sim_use_is_atomic(rival->use) && sim_use_is_atomic(access->use)) {
        const bool is_first = rival->stamp.scope > needed;
        rondo__sim_print("  scope:  the %s is atomic only for %s\n", is_first ? "first" : "second",
                         names[is_first ? rival->stamp.scope : group->order.scope]);
        return;
    }
    for (sim_scope scope = needed + 1; scope <= SIM_SCOPE_ITEM; scope++) {
        const void *site = group->launch->ordering_sites[scope];
        if (site) {
            rondo__sim_print(
                "  scope:  the fence or atomic at %s orders only %s; if it is meant to "
                "order these two, widen its scope\n",
                place_of(site).text, names[scope]);
        }
    }
}

void rondo__sim_report_race(const sim_group *group, const sim_item_access *access,
                            const sim_rival *rival)
{
    const void *rival_site = (const void *)(uintptr_t)rival->stamp.site;
    if (is_ignored(rival_site, access->site)) {
        return;
    }
    if (rondo__sim_is_twin()) {
        rondo__sim_twin_end(SIM_TWIN_UNDECIDED, group);
    }
    begin(group);
    print_title("data race", "kernel ", group->launch->kernel.name, rival_site,
                site_in_program(access->site));
    print_item("first:", group->launch, rival->stamp.group, rival->stamp.item, verbs[rival->use],
               rival_site);
    print_access("second:", group, access);
    print_bytes(group, rival->address, rival->bytes);
    print_scope(group, access, rival);
    end_in_kernel(group, mend_race(group, access, rival));
}

static void begin_about_access(const char *bug, const sim_group *group,
                               const sim_item_access *access)
{
    begin(group);
    print_title(bug, "kernel ", group->launch->kernel.name, site_in_program(access->site), NULL);
    print_access("access:", group, access);
    print_bytes(group, access->address, access->bytes);
}

void rondo__sim_report_out_of_bounds(const sim_group *group, const sim_item_access *access)
{
    begin_about_access("access out of bounds", group, access);
    end_in_kernel(group,
                  rondo__sim_local_around(group, access->address)
                      ? "index it by the item's place in the group, and size it for the group"
                      : "check the index, or allocate enough for the whole range");
}

void rondo__sim_report_misaligned(const sim_group *group, const sim_item_access *access)
{
    begin_about_access("misaligned access", group, access);
    end_in_kernel(group, "a GPU faults here; keep the offset a multiple of the type's size");
}

static const char effect[] = "  effect: with other bytes there, the group gives another result\n";

/* Copies of all that a held report needs, since the originals are gone by the end of the run. */
static struct {
    bool is_due;
    sim_item_access access;
    sim_backtrace calls;
    sim_group group;
    sim_launch launch;
    sim_allocation block;
    sim_name names[1 + SIM_MAX_POINTERS]; /* of the kernel and its parameters */
} held;

static const char *hold_name(size_t index, const char *name)
{
    rondo__sim_copy_text(held.names[index].text, sizeof held.names[index].text, name);
    return held.names[index].text;
}

static void hold(const sim_group *group, const sim_item_access *access, const sim_allocation *block)
{
    held.is_due = true;
    held.access = *access;
    rondo__sim_backtrace_of(&rondo__sim_self->calls, &held.calls);
    rondo__sim_copy(&held.block, block, sizeof *block);
    rondo__sim_copy(&held.group, group, sizeof *group);
    rondo__sim_copy(&held.launch, group->launch, sizeof held.launch);
    held.group.launch = &held.launch;
    sim_kernel *kernel = &held.launch.kernel;
    kernel->name = hold_name(0, kernel->name);
    for (uint32_t i = 0; i < kernel->pointer_count; i++) {
        kernel->pointers[i].name = hold_name(1 + i, kernel->pointers[i].name);
    }
}

void rondo__sim_report_uninitialised(const sim_group *group, const sim_item_access *access)
{
    const sim_allocation *block = rondo__sim_allocation_around(access->address);
    if (rondo__sim_local_around(group, access->address)) {
        begin_about_access("use of uninitialised local memory", group, access);
        rondo__sim_print(effect);
        end_in_kernel(group, group->launch->kernel.is_sycl
                                 ? "write these bytes first, before a group_barrier"
                                 : "write these bytes first, in an earlier item loop");
    } else if (block) {
        hold(group, access, block);
    }
}

bool rondo__sim_report_is_held(void)
{
    return held.is_due;
}

void rondo__sim_report_held(void)
{
    const bool is_due = held.is_due;
    held.is_due = false;
    if (!is_due ||
        atomic_load_explicit(&rondo__sim_run.verdict, memory_order_relaxed) != SIM_NO_VERDICT) {
        return;
    }
    leave_scheduler();
    own_calls = held.calls;
    print_title("use of uninitialised memory", "kernel ", held.launch.kernel.name,
                site_in_program(held.access.site), NULL);
    print_access("access:", &held.group, &held.access);
    print_allocation(&held.launch.kernel, &held.block, held.access.address, held.access.bytes);
    rondo__sim_print(effect);
    end_in_kernel(&held.group, "new memory holds no zeros; fill these bytes or copy to them before "
                               "the kernel runs");
}

static const char *const mend_freed = "free the memory after the last command that uses it";

static void print_free(const void *site)
{
    rondo__sim_print("  freed:  %s%s\n", site ? "at " : "with its graph",
                     site ? place_of(site).text : "");
}

void rondo__sim_report_freed(const sim_group *group, const sim_item_access *access,
                             const void *free_site)
{
    begin_about_access("use of freed memory", group, access);
    print_free(free_site);
    end_in_kernel(group, mend_freed);
}

void rondo__sim_report_freed_transfer(const char *noun, const void *site, uintptr_t address,
                                      bool writes, const void *free_site)
{
    begin(NULL);
    print_title("use of freed memory", "a ", noun, site, NULL);
    rondo__sim_print("  access: the %s that was submitted at %s %s\n", noun, place_of(site).text,
                     verbs[writes ? SIM_USE_WRITE : SIM_USE_READ]);
    print_allocation(NULL, rondo__sim_allocation_around(address), address, 1);
    print_free(free_site);
    rondo__sim_print("  mend:   %s\n", mend_freed);
    rondo__sim_run_abort();
}

void rondo__sim_report_divergence(const sim_group *group, uint32_t waiting, const void *barrier,
                                  uint32_t other, const void *its_barrier)
{
    begin(group);
    print_title("barrier that only some items reach", "kernel ", group->launch->kernel.name,
                barrier, its_barrier);
    print_item("first:", group->launch, group->order.group, waiting, "waits", barrier);
    print_item("second:", group->launch, group->order.group, other,
               its_barrier ? "waits" : "has ended", its_barrier);
    end_in_kernel(
        group,
        group->launch->kernel.is_sycl
            ? "a condition around a barrier or a group function must be the same for all items"
            : "a condition around a barrier, an item loop, a leader block or a group operation "
              "must be the "
              "same for all items");
}

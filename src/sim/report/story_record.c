#include "sim/report/story_record.h"

#include "sim/report/story_objects.h"
#include "sim/report/symbolize.h"
#include "sim/sched/run.h"

#include <string.h>

/* The names of the runtime's own threads begin so. */
#define RUNTIME_THREAD_PREFIX "rondo-"

static const sim_home *home_if_it_holds(sim_home_key key, uint64_t address)
{
    const sim_home *home = rondo__sim_home_at(key);
    return home && address - home->start < home->size ? home : NULL;
}

static const sim_home *home_known_to(const sim_log_entry *entry, uint64_t address)
{
    const sim_home *home = home_if_it_holds(entry->home, address);
    home = home ? home : home_if_it_holds(entry->value_home, address);
    bool is_exact = address == (uintptr_t)entry->event.object || address == entry->event.value;
    return home && (is_exact || home->kind == SIM_ORIGIN_BLOCK) ? home : NULL;
}

/* An entry lacks the home of memory that was already freed, and of a local variable whose thread
 * had not yet taken a step in its function. The nearest entry that has it then serves, but never a
 * later one for a block, since that would be a new allocation. */
static const sim_home *home_near(size_t index, uint64_t address)
{
    size_t length = rondo__sim_log_length();
    for (size_t distance = 0; distance <= index || index + distance < length; distance++) {
        const sim_home *home =
            distance <= index ? home_known_to(rondo__sim_log_at(index - distance), address) : NULL;
        if (home) {
            return home;
        }
        home = index + distance < length
                   ? home_known_to(rondo__sim_log_at(index + distance), address)
                   : NULL;
        if (home && home->kind == SIM_ORIGIN_FRAME) {
            return home;
        }
    }
    return NULL;
}

static sim_value value_in(size_t index, uint64_t bits)
{
    const sim_log_entry *entry = rondo__sim_log_at(index);
    sim_value value = {.size = entry->event.size, .is_known = entry->has_value, .bits = bits};
    if (value.is_known && value.size == sizeof(void *) && bits != 0) {
        value.target = rondo__sim_target_in((const void *)bits, home_near(index, bits));
    }
    return value;
}

/* The `count`th write to the same object before the entry at `index`, if the log still has it. */
static bool find_write_before(size_t *index, unsigned count)
{
    while (count > 0 && rondo__sim_log_find_write(index)) {
        count--;
    }
    return count == 0;
}

static sim_write write_at(size_t index)
{
    const sim_log_entry *write = rondo__sim_log_at(index);
    return (sim_write){.exists = true,
                       .thread = write->thread,
                       .step = write->step,
                       .value = value_in(index, write->event.value)};
}

static void record_load(size_t index, unsigned age, sim_story_event *load)
{
    /* The values differ if something that the log does not show, such as memcpy, wrote last. */
    size_t source = index;
    if (find_write_before(&source, age + 1) &&
        rondo__sim_log_at(source)->has_value == load->value.is_known &&
        rondo__sim_log_at(source)->event.value == load->value.bits) {
        load->reads_from = write_at(source);
    }
    load->is_stale = age > 0;
    if (load->is_stale && find_write_before(&index, age)) {
        load->missed = write_at(index);
    }
}

/* Descriptors and threads are represented by objects of the scheduler, which a user never sees. */
static bool has_object_of_program(const sim_event *event)
{
    sim_operation operation = event->operation;
    if (operation == SIM_OP_BLOCKED || operation == SIM_OP_TIMED_OUT) {
        return event->kind > SIM_WAIT_DESCRIPTORS;
    }
    operation = operation == SIM_OP_PREEMPTED ? (sim_operation)event->value : operation;
    return event->object && !sim_is_in_kernel(operation);
}

/* A thread that ends has left all of its functions, so it keeps the name of its last event. */
static sim_name name_thread(size_t index)
{
    const sim_log_entry *entry = rondo__sim_log_at(index);
    while (entry->event.operation == SIM_OP_END && index-- > 0) {
        const sim_log_entry *earlier = rondo__sim_log_at(index);
        entry = earlier->thread == entry->thread ? earlier : entry;
    }
    bool is_runtimes =
        strncmp(entry->title.text, RUNTIME_THREAD_PREFIX, strlen(RUNTIME_THREAD_PREFIX)) == 0;
    sim_name name = rondo__sim_outermost_function(entry->stack.addresses, entry->stack.count);
    if (*entry->title.text && (!is_runtimes || !*name.text)) {
        rondo__sim_copy_text(name.text, sizeof name.text, entry->title.text);
    }
    return name;
}

bool rondo__sim_story_hides(const sim_log_entry *entry)
{
    return !rondo__sim_control->request.shows_runtime &&
           (rondo__sim_owner_of(entry->stack.addresses, entry->stack.count) == SIM_OWNER_RUNTIME ||
            rondo__sim_is_inside_sycl(entry->stack.addresses, entry->stack.count));
}

void rondo__sim_story_record(size_t log_index, sim_story_event *out_event)
{
    const sim_log_entry *entry = rondo__sim_log_at(log_index);
    const sim_event *event = &entry->event;
    *out_event = (sim_story_event){.step = entry->step,
                                   .thread = entry->thread,
                                   .thread_name = name_thread(log_index),
                                   .times = 1,
                                   .operation = event->operation,
                                   .wait = event->kind};
    rondo__sim_find_line_for_story(entry->stack.addresses, entry->stack.count, &out_event->source);
    if (rondo__sim_story_hides(entry) && event->operation != SIM_OP_DELAYED) {
        out_event->call = rondo__sim_runtime_call(entry->stack.addresses, entry->stack.count);
        return;
    }
    out_event->value = value_in(log_index, event->value);
    out_event->previous = value_in(log_index, event->previous);
    if (event->operation == SIM_OP_PREEMPTED) {
        out_event->pending = (sim_operation)event->value;
    } else if (event->operation == SIM_OP_WAKE && event->previous > 0) {
        out_event->has_woken_one = true;
        out_event->woken_thread = (uint32_t)event->previous - 1;
    } else if (event->size > 0 && !sim_is_write(event->operation)) {
        record_load(log_index, event->age, out_event);
    }
    if (has_object_of_program(event)) {
        out_event->object = rondo__sim_object_in(
            event->object, home_near(log_index, (uintptr_t)event->object), &entry->stack);
    }
}

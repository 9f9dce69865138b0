#include "sim/report/event_log.h"

#include "sim/report/story_objects.h"
#include "sim/report/unwind.h"
#include "sim/sched/run.h"

#include <sys/uio.h>

static sim_run *const run = &rondo__sim_run;

/* A long computation between two steps must not push everything else out of the ring. */
enum { MAX_PLAIN_PER_STEP = 48 };

static sim_log_entry *const ring = rondo__sim_run.tables.log_ring;
static sim_log_entry *const old_deviations = rondo__sim_run.tables.old_deviations;

static void push_outer(sim_deep_stack *stack, void *address)
{
    if (stack->count == SIM_INNER_FRAMES + SIM_OUTER_FRAMES) {
        stack->count--;
        for (size_t i = SIM_INNER_FRAMES; i < stack->count; i++) {
            stack->addresses[i] = stack->addresses[i + 1];
        }
    }
    stack->addresses[stack->count++] = address;
}

static void copy_shadow_stack(sim_deep_stack *stack)
{
    const sim_shadow_stack *calls = &rondo__sim_self->calls;
    unsigned depth = calls->depth < SIM_SHADOW_DEPTH ? calls->depth : SIM_SHADOW_DEPTH;
    for (stack->count = 0; depth > 0; depth--) {
        if (stack->count < SIM_INNER_FRAMES || depth <= SIM_OUTER_FRAMES) {
            push_outer(stack, calls->addresses[depth - 1]);
        }
    }
}

typedef struct unwinding {
    sim_deep_stack *stack;
    const void *first;
    bool has_begun;
} unwinding;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
    unwinding *state = argument;
    void *address = (void *)_Unwind_GetIP(context);
    if (!state->has_begun && address == state->first) {
        state->has_begun = true;
        state->stack->count = 1;
    } else if (state->has_begun && rondo__sim_is_instrumented(address)) {
        push_outer(state->stack, address);
    }
    return _URC_NO_REASON;
}

/* The shadow stack lacks the frames of an uninstrumented library such as libstdc++, and so also the
 * line that called the library. The real unwinder finds that, also across a signal frame. */
static void unwind_into(sim_deep_stack *stack)
{
    sim_unwind(add_frame, &(unwinding){.stack = stack, .first = stack->addresses[0]});
}

void rondo__sim_log_prepare(void)
{
    static bool is_prepared;
    if (!is_prepared) {
        is_prepared = true;
        unwind_into(&(sim_deep_stack){0});
    }
}

void rondo__sim_log_enable(void)
{
    rondo__sim_log_prepare();
    if (rondo__sim_control->request.story_level != SIM_STORY_NONE) {
        rondo__sim_objects_reset();
        rondo__sim_thread_title(true);
    }
}

static void find_value_home(sim_log_entry *entry)
{
    if (entry->has_value && entry->event.size == sizeof(void *)) {
        entry->value_home = rondo__sim_home_find((const void *)entry->event.value);
    }
}

/* Reads through the kernel, because the program may be about to crash on this address. */
static void fetch_value(sim_log_entry *entry)
{
    struct iovec to = {&entry->event.value, entry->event.size};
    struct iovec from = {(void *)entry->event.object, entry->event.size};
    entry->has_value = entry->event.size <= sizeof entry->event.value &&
                       SIM_SYSCALL(SYS_process_vm_readv, rondo__sim_process_id(), (long)&to, 1,
                                   (long)&from, 1) > 0;
    find_value_home(entry);
}

void rondo__sim_log_fetch_written(void)
{
    if (run->log.pending_write) {
        fetch_value(run->log.pending_write);
        run->log.pending_write = NULL;
    }
}

/* Plain accesses and unwinding are slow, so they are skipped for steps that are too early to stay
 * in the ring. */
static bool wants_details(void)
{
    const sim_request *request = &rondo__sim_control->request;
    uint64_t end = request->stop_at ? request->stop_at : rondo__sim_control->plan.steps;
    return request->story_level == SIM_STORY_FULL && run->steps + SIM_LOG_RING_SIZE >= end;
}

static sim_log_entry *next_in_ring(void)
{
    sim_log_entry *entry = &ring[run->log.added % SIM_LOG_RING_SIZE];
    if (run->log.added++ >= SIM_LOG_RING_SIZE && sim_is_deviation(&entry->event)) {
        old_deviations[run->log.rescued++ % SIM_OLD_DEVIATIONS] = *entry;
    }
    return entry;
}

/* A thread that creates or joins others may stay where it is for the rest of the run, while they
 * use its local variables. So its frames are noted even in early steps. */
static void add_details(sim_log_entry *entry, bool is_plain)
{
    const sim_event *event = &entry->event;
    bool is_detailed = wants_details();
    bool may_stay = event->operation == SIM_OP_CREATE || event->kind == SIM_WAIT_THREAD;
    if (rondo__sim_control->request.story_level != SIM_STORY_FULL || !(is_detailed || may_stay)) {
        return;
    }
    /* With no frames, the sanitizer may have retired the thread, and cannot be called any more. */
    if (!is_plain && entry->stack.count > 0) {
        rondo__sim_homes_note_frames();
    }
    /* A story says where a thread stops, which may be below the SYCL layer's uninstrumented
     * library. A command's stack is left alone, since only the shadow stack has its submission. */
    bool stops = (event->operation == SIM_OP_BLOCKED || event->operation == SIM_OP_PREEMPTED) &&
                 !*entry->title.text;
    if (entry->stack.count > 0 &&
        (stops || !rondo__sim_is_instrumented(entry->stack.addresses[0]))) {
        unwind_into(&entry->stack);
    }
    entry->home = rondo__sim_home_find(event->object);
    if (!is_plain) {
        find_value_home(entry);
    }
}

/* Its number plus 1, or 0 unless there is exactly one. */
static uint64_t only_thread_woken_by(const sim_event *wake)
{
    uint64_t found = 0;
    size_t count = 0;
    for (size_t i = 0; wake->value == 1 && i < run->threads.count; i++) {
        const sim_thread *thread = run->threads.items[i];
        if (thread->wait && thread->wait->object == wake->object && thread->woken) {
            found = thread->number + 1;
            count++;
        }
    }
    return count == 1 ? found : 0;
}

void rondo__sim_log_add(const sim_event *event)
{
    bool plain = event->operation == SIM_OP_READ || event->operation == SIM_OP_WRITE;
    if (rondo__sim_control->request.story_level == SIM_STORY_NONE || (plain && !wants_details())) {
        return;
    }
    rondo__sim_log_fetch_written();
    bool same_step =
        run->log.added && ring[(run->log.added - 1) % SIM_LOG_RING_SIZE].step == run->steps;
    run->log.plain_in_step = same_step ? run->log.plain_in_step + plain : 0;
    if (plain && run->log.plain_in_step > MAX_PLAIN_PER_STEP) {
        return;
    }
    sim_log_entry *entry = next_in_ring();
    entry->step = run->steps;
    entry->thread = rondo__sim_self->number;
    entry->has_value = event->size <= sizeof event->value;
    entry->event = *event;
    entry->home = entry->value_home = 0;
    entry->title = rondo__sim_thread_title(!plain && wants_details());
    copy_shadow_stack(&entry->stack);
    add_details(entry, plain);
    if (event->operation == SIM_OP_WAKE) {
        entry->event.previous = only_thread_woken_by(event);
    } else if (event->operation == SIM_OP_CREATE) {
        rondo__sim_threads_note_created((unsigned)event->value);
    }
    if (event->operation == SIM_OP_READ) {
        fetch_value(entry);
    } else if (event->operation == SIM_OP_WRITE) {
        entry->has_value = false;
        run->log.pending_write = entry;
    }
}

static size_t at_most(uint64_t count, size_t limit)
{
    return count < limit ? count : limit;
}

size_t rondo__sim_log_length(void)
{
    return at_most(run->log.rescued, SIM_OLD_DEVIATIONS) +
           at_most(run->log.added, SIM_LOG_RING_SIZE);
}

const sim_log_entry *rondo__sim_log_at(size_t index)
{
    size_t old = at_most(run->log.rescued, SIM_OLD_DEVIATIONS);
    if (index < old) {
        return &old_deviations[(run->log.rescued - old + index) % SIM_OLD_DEVIATIONS];
    }
    return &ring[(run->log.added - at_most(run->log.added, SIM_LOG_RING_SIZE) + index - old) %
                 SIM_LOG_RING_SIZE];
}

bool rondo__sim_log_find_write(size_t *index)
{
    const void *object = rondo__sim_log_at(*index)->event.object;
    for (size_t at = *index; at-- > 0;) {
        const sim_event *earlier = &rondo__sim_log_at(at)->event;
        if (earlier->object == object && sim_is_write(earlier->operation) && earlier->size > 0) {
            *index = at;
            return true;
        }
    }
    return false;
}

/* Each entry of the log gets a weight, and the heaviest are kept. Deviations from the default
 * schedule weigh most. Next come nearby accesses to the objects that they concern, and then other
 * accesses to shared objects. Late events are preferred to early ones. Rondo's runtime is left out
 * unless the request asks for it, and even then the program's own code is preferred. */
#include "sim/report/story_select.h"

#include "sim/report/story_objects.h"
#include "sim/report/story_record.h"
#include "sim/report/symbolize.h"
#include "sim/sched/run.h"

enum {
    OBJECT_SLOTS = 2 * SIM_LOG_ENTRIES,
    FOCUSED_DEVIATIONS = 3,
    FOCUSED_ACCESSES = 4,
    FOCUSED_WAITS = 3,
    READS_PER_STEP = 3,
};

typedef enum weight { LEFT_OUT, ROUTINE, SHARED, FOCUSED, DEVIATION } weight;

typedef struct object_use {
    const void *object;
    unsigned first_thread;
    bool shared;
    bool changed; /* by more than the main thread's initial plain writes */
} object_use;

/* Scratch space. The last three are indexed like the log. */
static object_use uses[OBJECT_SLOTS];
static uint8_t weights[SIM_LOG_ENTRIES];
static bool in_own_code[SIM_LOG_ENTRIES];
static bool kept[SIM_LOG_ENTRIES];

static object_use *use_of(const sim_log_entry *entry)
{
    size_t at = sim_mix((uintptr_t)entry->event.object) % OBJECT_SLOTS;
    while (uses[at].object && uses[at].object != entry->event.object) {
        at = (at + 1) % OBJECT_SLOTS;
    }
    if (!uses[at].object) {
        uses[at] = (object_use){.object = entry->event.object, .first_thread = entry->thread};
    }
    return &uses[at];
}

static void survey_objects(size_t length)
{
    rondo__sim_fill(uses, 0, sizeof uses);
    for (size_t i = 0; i < length; i++) {
        const sim_log_entry *entry = rondo__sim_log_at(i);
        sim_operation operation = entry->event.operation;
        operation = operation == SIM_OP_PREEMPTED ? (sim_operation)entry->event.value : operation;
        if (entry->event.object) {
            object_use *use = use_of(entry);
            use->shared |= entry->thread != use->first_thread;
            use->changed |= sim_is_write(operation) &&
                            (use->shared || entry->thread != 0 || operation != SIM_OP_WRITE);
        }
    }
}

/* Such as the pointers of a std::deque, or the count of a std::shared_ptr. */
static bool is_inside_library(const sim_log_entry *entry)
{
    return entry->event.size > 0 &&
           rondo__sim_is_inside_cxx_library(entry->stack.addresses, entry->stack.count);
}

static weight weigh(const sim_log_entry *entry)
{
    sim_operation operation = entry->event.operation;
    if (sim_is_deviation(&entry->event)) {
        return DEVIATION;
    }
    if (operation == SIM_OP_BLOCKED || operation == SIM_OP_WAKE) {
        return SHARED;
    }
    if (entry->event.kind == SIM_WAIT_CONDITION) {
        return LEFT_OUT; /* the next entry says that the thread waits */
    }
    if (!entry->event.object) {
        return ROUTINE;
    }
    const object_use *use = use_of(entry);
    if (!use->shared && entry->stack.count > 0 &&
        !rondo__sim_is_instrumented(entry->stack.addresses[0])) {
        return LEFT_OUT; /* a system library's own, such as the lock that starts iostream */
    }
    if (!use->shared || !use->changed) {
        /* An atomic is kept even so: the bug may be that no other thread has reached it yet. */
        return operation == SIM_OP_READ || operation == SIM_OP_WRITE ? LEFT_OUT : ROUTINE;
    }
    return is_inside_library(entry) ? ROUTINE : SHARED;
}

/* Of what happens inside the runtime, the program can tell only that its call waits or is slow. */
static weight weigh_in_runtime(const sim_log_entry *entry)
{
    sim_operation operation = entry->event.operation;
    if (operation == SIM_OP_DELAYED) {
        return DEVIATION;
    }
    bool is_called = false;
    for (size_t i = 0; i < entry->stack.count; i++) {
        is_called |= rondo__sim_owner_of(&entry->stack.addresses[i], 1) == SIM_OWNER_PROGRAM;
    }
    bool is_noticed = operation == SIM_OP_BLOCKED || operation == SIM_OP_PREEMPTED;
    return is_called && is_noticed ? SHARED : LEFT_OUT;
}

static bool is_repeat(const sim_log_entry *entry, const sim_log_entry *earlier)
{
    return entry->thread == earlier->thread && entry->event.operation == earlier->event.operation &&
           entry->event.object == earlier->event.object && entry->event.age == earlier->event.age &&
           (entry->event.value == earlier->event.value ||
            entry->event.operation == SIM_OP_UPDATE) &&
           entry->stack.count == earlier->stack.count &&
           (entry->stack.count == 0 || entry->stack.addresses[0] == earlier->stack.addresses[0]);
}

/* A wait on a condition variable unlocks its mutex, which goes without saying. */
static bool is_part_of_wait(size_t index, size_t length)
{
    const sim_event *next = index + 1 < length ? &rondo__sim_log_at(index + 1)->event : NULL;
    return rondo__sim_log_at(index)->event.operation == SIM_OP_RELEASE && next &&
           next->operation == SIM_OP_WAIT && next->kind == SIM_WAIT_CONDITION;
}

static void weigh_all(size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const sim_log_entry *entry = rondo__sim_log_at(i);
        bool repeats = i > 0 && is_repeat(entry, rondo__sim_log_at(i - 1));
        weights[i] = (uint8_t)(repeats || is_part_of_wait(i, length) ? LEFT_OUT : weigh(entry));
        if (weights[i] != LEFT_OUT && rondo__sim_story_hides(entry)) {
            weights[i] = (uint8_t)weigh_in_runtime(entry);
        }
        in_own_code[i] =
            weights[i] != LEFT_OUT &&
            (!rondo__sim_control->request.shows_runtime ||
             rondo__sim_owner_of(entry->stack.addresses, entry->stack.count) == SIM_OWNER_PROGRAM);
        kept[i] = false;
        rondo__sim_heartbeat();
    }
}

/* A step with many plain accesses would crowd out the others. Its first reads usually decide what
 * it does, and its writes are what other threads see. */
static void thin_out_long_steps(size_t length)
{
    for (size_t i = 0, reads = 0; i < length; i++) {
        const sim_log_entry *entry = rondo__sim_log_at(i);
        reads = i > 0 && rondo__sim_log_at(i - 1)->step == entry->step ? reads : 0;
        if (weights[i] == SHARED && entry->event.operation == SIM_OP_READ &&
            ++reads > READS_PER_STEP) {
            weights[i] = ROUTINE;
        }
    }
}

static void focus_from(size_t start, size_t length, const void *object)
{
    for (size_t i = start, found = 0; object && i < length && found < FOCUSED_ACCESSES; i++) {
        const sim_event *event = &rondo__sim_log_at(i)->event;
        if (weights[i] >= SHARED && weights[i] < DEVIATION && event->object == object &&
            event->operation != SIM_OP_RELEASE) {
            weights[i] = FOCUSED;
            found++;
        }
    }
}

/* Returns whether the entry is one of the thread's that matter. */
static bool focus_on_own(size_t index, unsigned thread)
{
    bool matters = weights[index] >= SHARED && rondo__sim_log_at(index)->thread == thread;
    weights[index] = matters && weights[index] != DEVIATION ? FOCUSED : weights[index];
    return matters;
}

/* The same thread's entries up to `index` show how it got there, and those after it what came of
 * that. */
static void focus_before(size_t index)
{
    for (size_t i = index + 1, found = 0; i-- > 0 && found < FOCUSED_ACCESSES;) {
        found += focus_on_own(i, rondo__sim_log_at(index)->thread);
    }
}

static void focus_after(size_t index, size_t length)
{
    for (size_t i = index, found = 0; i < length && found < FOCUSED_ACCESSES; i++) {
        found += focus_on_own(i, rondo__sim_log_at(index)->thread);
    }
}

static void focus_on_missed_stores(size_t load)
{
    size_t store = load;
    unsigned age = rondo__sim_log_at(load)->event.age;
    for (unsigned i = 0; i < age && i < FOCUSED_ACCESSES && rondo__sim_log_find_write(&store);
         i++) {
        weights[store] = FOCUSED;
    }
}

/* A preemption opens a window between its thread's previous access and its next. The accesses of
 * other threads to those two objects usually show the bug. */
static void focus_on_deviations(size_t length)
{
    for (size_t i = length, found = 0; i-- > 0 && found < FOCUSED_DEVIATIONS;) {
        if (weights[i] != DEVIATION) {
            continue;
        }
        found++;
        const sim_log_entry *deviation = rondo__sim_log_at(i);
        focus_from(i, length, deviation->event.object);
        focus_on_missed_stores(i);
        focus_before(i);
        focus_after(i, length);
        for (size_t last = i; last-- > 0;) {
            if (weights[last] >= SHARED && rondo__sim_log_at(last)->thread == deviation->thread) {
                focus_from(last, length, rondo__sim_log_at(last)->event.object);
                break;
            }
        }
    }
}

/* The last accesses of the last thread are usually what made it fail, unless it blocked. */
static void focus_on_ending(size_t length)
{
    if (rondo__sim_log_at(length - 1)->event.operation == SIM_OP_BLOCKED) {
        return;
    }
    unsigned thread = rondo__sim_log_at(length - 1)->thread;
    for (size_t i = length, found = 0; i-- > 0 && found < FOCUSED_ACCESSES;) {
        const sim_log_entry *entry = rondo__sim_log_at(i);
        if (weights[i] != LEFT_OUT && entry->thread == thread && entry->event.size > 0) {
            weights[i] = FOCUSED;
            found++;
        }
    }
}

static bool is_last_of_thread(size_t index, size_t length)
{
    size_t later = index + 1;
    while (later < length && rondo__sim_log_at(later)->thread != rondo__sim_log_at(index)->thread) {
        later++;
    }
    return later == length;
}

/* A wait that never ends is explained by the last wake-up on its object, which came too early or
 * went to another thread. */
static void focus_on_last_waits(size_t length)
{
    for (size_t i = length, found = 0; i-- > 0 && found < FOCUSED_WAITS;) {
        const sim_event *wait = &rondo__sim_log_at(i)->event;
        if (weights[i] == LEFT_OUT || wait->operation != SIM_OP_BLOCKED ||
            !is_last_of_thread(i, length)) {
            continue;
        }
        found++;
        focus_before(i);
        for (size_t last = length; last-- > 0;) {
            const sim_event *wake = &rondo__sim_log_at(last)->event;
            if (wake->operation == SIM_OP_WAKE && wake->object == wait->object) {
                focus_before(last);
                break;
            }
        }
    }
}

/* The end of a thread says nothing if the story has nothing else of it, as for the runtime's. */
static void leave_out_strangers(size_t length)
{
    static bool has_event[SIM_MAX_THREADS];
    rondo__sim_fill(has_event, 0, sizeof has_event);
    for (size_t i = 0; i < length; i++) {
        const sim_log_entry *entry = rondo__sim_log_at(i);
        bool *is_known = &has_event[entry->thread % SIM_MAX_THREADS];
        if (entry->event.operation == SIM_OP_END && !*is_known) {
            weights[i] = LEFT_OUT;
        }
        *is_known |= weights[i] != LEFT_OUT;
    }
}

/* Keeps up to `most` of the last entries with that weight, in the program's own code or outside it.
 * Returns how many it kept. */
static size_t keep_last(size_t length, weight wanted, bool own, size_t most)
{
    size_t taken = 0;
    for (size_t i = length; i-- > 0 && taken < most;) {
        if (weights[i] == wanted && in_own_code[i] == own && !kept[i]) {
            kept[i] = true;
            taken++;
        }
    }
    return taken;
}

/* A delay, a stale load or a spurious failure says more than any one of many preemptions. */
static size_t keep_last_faults(size_t length, size_t most)
{
    size_t taken = 0;
    for (size_t i = length; i-- > 0 && taken < most;) {
        sim_operation operation = rondo__sim_log_at(i)->event.operation;
        kept[i] = weights[i] == DEVIATION && operation != SIM_OP_PREEMPTED &&
                  operation != SIM_OP_TIMED_OUT;
        taken += kept[i];
    }
    return taken;
}

/* At first each rank gets only a part of the room, or the story might be all preemptions. */
static void keep_heaviest(size_t length)
{
    enum { QUARTER = SIM_MAX_STORY_EVENTS / 4, ALL = SIM_MAX_STORY_EVENTS };
    static const struct {
        weight wanted;
        bool own;
        size_t most;
    } ranks[] = {{DEVIATION, true, QUARTER}, {FOCUSED, true, QUARTER}, {DEVIATION, false, QUARTER},
                 {SHARED, true, QUARTER},    {FOCUSED, true, ALL},     {FOCUSED, false, QUARTER},
                 {SHARED, true, ALL},        {DEVIATION, true, ALL},   {DEVIATION, false, ALL},
                 {FOCUSED, false, ALL},      {ROUTINE, true, ALL},     {SHARED, false, ALL},
                 {ROUTINE, false, ALL}};
    size_t room = SIM_MAX_STORY_EVENTS - keep_last_faults(length, QUARTER / 2);
    for (size_t i = 0; i < sizeof ranks / sizeof *ranks; i++) {
        size_t most = ranks[i].most < room ? ranks[i].most : room;
        room -= keep_last(length, ranks[i].wanted, ranks[i].own, most);
    }
}

static void record_kept(size_t length)
{
    sim_story *story = &rondo__sim_control->story;
    story->event_count = 0;
    story->is_abridged = length >= SIM_LOG_RING_SIZE;
    for (size_t i = 0; i < length; i++) {
        story->is_abridged |= !kept[i] && weights[i] != LEFT_OUT;
        if (!kept[i]) {
            continue;
        }
        sim_story_event *event = &story->events[story->event_count++];
        rondo__sim_story_record(i, event);
        while (i + event->times < length &&
               is_repeat(rondo__sim_log_at(i + event->times), rondo__sim_log_at(i))) {
            event->times++;
        }
    }
    rondo__sim_control->reply.has_story = true;
}

void rondo__sim_story_select(void)
{
    size_t length = rondo__sim_log_length();
    if (length == 0) {
        return;
    }
    survey_objects(length);
    weigh_all(length);
    thin_out_long_steps(length);
    focus_on_deviations(length);
    focus_on_ending(length);
    focus_on_last_waits(length);
    leave_out_strangers(length);
    keep_heaviest(length);
    record_kept(length);
    rondo__sim_objects_list_modules();
}

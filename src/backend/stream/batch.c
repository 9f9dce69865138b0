/* Holding kernels back, gathering them into batches, and the batcher thread; see batch.h. */
#include "backend/stream/batch_cache.h"
#include "base/least.h"
#include "core/device/forms.h"

enum {
    MAX_BATCHERS = 32, /* on a device; further streams launch each kernel alone */

    /* A program that takes events often holds the newest two, and a batch would end at those. So
     * the submitter sends a batch only once this many more commands have lined up. */
    NEWEST = 3,

    /* The driver blocks a thread that runs too far ahead of the device. While it blocks the batcher
     * in the submitter's place, each submission past this backlog sleeps for the time of a hold. */
    MAX_BACKLOG = 1024,
};

static const rondo__batching *rules_of(const rondo__stream *stream)
{
    return stream->device->batching;
}

/* Ends the hold, if there is one, and makes the caller the owner for a turn of `due` commands. */
static rondo_event *take_locked(rondo__batcher *batcher, int64_t due)
{
    rondo_event *issue = batcher->held;
    if (issue) {
        batcher->held = NULL;
        batcher->has_turn = true;
        batcher->due = due > 1 ? due : 1;
    }
    return issue;
}

static int64_t backlog_of(const rondo__batcher *batcher)
{
    return atomic_load_explicit(&batcher->backlog, memory_order_relaxed);
}

static void issue_as_batcher(rondo__stream *stream, rondo_event *issue)
{
    rondo__issue_resume(issue);
    RONDO_LOCK(&stream->lock);
    stream->batcher.is_issuing = false;
    RONDO_UNLOCK(&stream->lock);
}

static void build_as_batcher(rondo__stream *stream, rondo_event *command)
{
    rondo__stream_device *device = stream->device;
    if (atomic_load_explicit(&device->builds, memory_order_relaxed) == 0) {
        atomic_store_explicit(&device->builds_due_ns, rondo__now_ns() + rules_of(stream)->build_ns,
                              memory_order_relaxed);
    }
    atomic_fetch_add_explicit(&device->builds, 1, memory_order_relaxed);
    rondo__batch_cache_build(stream);
    atomic_fetch_sub_explicit(&device->builds, 1, memory_order_relaxed);
    RONDO_LOCK(&stream->lock);
    stream->batcher.builds_for = NULL;
    RONDO_UNLOCK(&stream->lock);
    rondo__command_retire(command);
}

/* While it lingers, it wakes once in the time of a hold, so that no hold has to wake it. */
static void *run_batcher(void *data)
{
    rondo__stream *stream = data;
    rondo__batcher *batcher = &stream->batcher;
    const rondo__batching *rules = rules_of(stream);
    rondo__thread_name("rondo-batcher");
    rondo__thread_wake_on_time();
    for (;;) {
        const uint64_t now_ns = rondo__now_ns();
        RONDO_LOCK(&stream->lock);
        rondo_event *command = batcher->builds_for;
        rondo_event *issue =
            now_ns >= batcher->deadline_ns ? take_locked(batcher, backlog_of(batcher)) : NULL;
        batcher->is_issuing = issue;
        batcher->is_asleep = !command && !issue && now_ns > batcher->deadline_ns + rules->linger_ns;
        const uint64_t wake_ns = batcher->held        ? batcher->deadline_ns
                                 : batcher->is_asleep ? RONDO__NO_DEADLINE
                                                      : now_ns + rules->hold_ns;
        const uint32_t wake_ups = atomic_load_explicit(&batcher->wake_ups, memory_order_relaxed);
        RONDO_UNLOCK(&stream->lock);

        if (issue) {
            issue_as_batcher(stream, issue);
        } else if (command) {
            build_as_batcher(stream, command);
        } else {
            rondo__futex_wait(&batcher->wake_ups, wake_ups, wake_ns);
        }
    }
    return NULL;
}

static bool start_batcher(rondo__stream *stream)
{
    rondo__batcher *batcher = &stream->batcher;
    if (batcher->thread == RONDO__BATCHER_UNSTARTED) {
        const bool started = atomic_fetch_add_explicit(&stream->device->batchers, 1,
                                                       memory_order_relaxed) < MAX_BATCHERS &&
                             rondo__thread_start(run_batcher, stream) == 0;
        batcher->thread = started ? RONDO__BATCHER_RUNS : RONDO__BATCHER_REFUSED;
    }
    return batcher->thread == RONDO__BATCHER_RUNS;
}

static void wake_batcher_and_unlock(rondo__stream *stream)
{
    rondo__batcher *batcher = &stream->batcher;
    const bool was_asleep = batcher->is_asleep;
    if (was_asleep) {
        batcher->is_asleep = false;
        /* relaxed: the lock orders all that the batcher then reads. */
        atomic_fetch_add_explicit(&batcher->wake_ups, 1, memory_order_relaxed);
    }
    RONDO_UNLOCK(&stream->lock);
    if (was_asleep) {
        rondo__futex_wake_one(&batcher->wake_ups);
    }
}

/* An idle stream holds nothing, and nor does one whose batcher is too busy to keep the deadline. */
static bool hold(rondo__stream *stream, rondo_event *issue, uint64_t now_ns)
{
    rondo__batcher *batcher = &stream->batcher;
    if (!start_batcher(stream)) {
        return false;
    }
    RONDO_LOCK(&stream->lock);
    if (!stream->first_op || batcher->builds_for) {
        RONDO_UNLOCK(&stream->lock);
        return false;
    }
    batcher->held = issue;
    batcher->deadline_ns = now_ns + rules_of(stream)->hold_ns;
    wake_batcher_and_unlock(stream);
    return true;
}

/* Has the batcher build the graph that the cache has chosen. `command` is the first of that batch.
 * It stays pending meanwhile, so that the program cannot unload any of the batch's kernels. */
static void order_build(rondo__stream *stream, rondo_event *command)
{
    /* relaxed: the issue event has not counted the command down yet, and the lock orders the
     * batcher's decrement. */
    atomic_fetch_add_explicit(&command->job.pending_count, 1, memory_order_relaxed);
    RONDO_LOCK(&stream->lock);
    stream->batcher.builds_for = command;
    wake_batcher_and_unlock(stream);
}

/* A kernel that needs nothing of the stream but its launch. A cached graph may outlive any module,
 * so a module's kernels stay out. */
static bool can_join(const rondo__stream *stream, const rondo_event *issue,
                     const rondo_event *previous)
{
    const rondo__issue *work = rondo__issue_work(issue);
    const rondo_event *command = work->command;
    const rondo__work *kernel = rondo__event_work(command);
    if (command->job.kind != RONDO__KERNEL || command->flags & RONDO__PROFILED ||
        rondo__work_is_empty(RONDO__KERNEL, kernel) ||
        rondo__kernel_is_of_module(((const rondo_args *)rondo__work_rest(kernel))->kernel)) {
        return false;
    }
    for (uint32_t i = 0; i < work->follow_count; i++) {
        if (work->follows[i] != previous && rondo__issue_work(work->follows[i])->stream != stream) {
            return false;
        }
    }
    return true;
}

static void gather(const rondo__stream *stream, rondo__batch *batch)
{
    const uint32_t most = rules_of(stream)->most;
    for (rondo_event *last = batch->issues[0]; batch->count < most;) {
        rondo_event *next = rondo__issue_next_in_queue(last);
        /* The holders are read second: any that `next` came after has been counted by then. */
        if (!next || rondo__issue_needs_native_event(rondo__issue_work(last)) ||
            !can_join(stream, next, last)) {
            break;
        }
        batch->issues[batch->count++] = last = next;
    }
}

/* Finds the batch a graph and brings that up to date, or else may have one built for next time. */
static bool find_graph(rondo__stream *stream, rondo__batch *batch)
{
    RONDO_LOCK(&stream->lock);
    const bool is_building = stream->batcher.builds_for;
    const uint64_t retired = stream->retired;
    batch->serial = stream->issued + 1;
    RONDO_UNLOCK(&stream->lock);
    if (is_building || !start_batcher(stream)) {
        return false;
    }
    if (rondo__batch_cache_find(stream, batch, retired)) {
        order_build(stream, rondo__issue_work(batch->issues[0])->command);
    }
    return batch->graph;
}

static void count_issued(rondo__batcher *batcher, int64_t count)
{
    batcher->due -= count;
    atomic_fetch_sub_explicit(&batcher->backlog, count, memory_order_relaxed);
}

static bool try_batch(rondo__stream *stream, rondo_event *issue)
{
    rondo__batcher *batcher = &stream->batcher;
    rondo__batch batch = {.issues = {issue}, .count = 1};
    gather(stream, &batch);
    if (batch.count >= rules_of(stream)->least && find_graph(stream, &batch)) {
        count_issued(batcher, batch.count); /* first, since success ends the ownership */
        if (rondo__stream_enqueue_batch(stream, &batch)) {
            return true;
        }
        count_issued(batcher, -(int64_t)batch.count);
    }
    batcher->singles = batch.count;
    return false;
}

/* For a command with none lined up behind it. It is held if the submitter is outrunning the driver,
 * unless it is what remains of a hold that has ended. */
static rondo__issuing offer_newest(rondo__stream *stream, rondo_event *issue)
{
    rondo__batcher *batcher = &stream->batcher;
    const rondo__batching *rules = rules_of(stream);
    const bool is_due = batcher->has_turn && batcher->due > 0;
    batcher->has_turn = false;
    batcher->singles = 0;
    atomic_store_explicit(&batcher->backlog, 0, memory_order_relaxed);
    if (!can_join(stream, issue, NULL) ||
        atomic_load_explicit(&rondo__issue_work(issue)->has_waiter, memory_order_relaxed)) {
        batcher->streak = 0;
        return RONDO__NO_WORK;
    }
    const uint64_t now_ns = rondo__now_ns();
    const bool is_quick = now_ns - batcher->launched_ns < rules->gap_ns;
    batcher->streak = is_quick ? (uint32_t)rondo__least(batcher->streak, rules->streak) + 1 : 1;
    return batcher->streak > rules->streak && !is_due && hold(stream, issue, now_ns)
               ? RONDO__HELD
               : RONDO__NO_WORK;
}

rondo__issuing rondo__batch_offer(rondo__stream *stream, rondo_event *issue)
{
    rondo__batcher *batcher = &stream->batcher;
    if (!rondo__event_has_successor(issue)) {
        return offer_newest(stream, issue);
    }
    if (!batcher->has_turn) {
        batcher->has_turn = true;
        batcher->due = backlog_of(batcher);
    } else if (batcher->due <= 0 && !batcher->singles && hold(stream, issue, rondo__now_ns())) {
        return RONDO__HELD;
    }
    if (!batcher->singles && can_join(stream, issue, NULL) && try_batch(stream, issue)) {
        return RONDO__ON_DEVICE;
    }
    batcher->singles -= batcher->singles > 0;
    count_issued(batcher, 1);
    return RONDO__NO_WORK;
}

/* CUDA builds no graph while the launches of several threads overlap without a break. So once a
 * build is overdue, submitters leave gaps. They do not wait for it, since it may need the device.
 */
static void make_way_for_builds(const rondo__stream_device *device)
{
    if (atomic_load_explicit(&device->builds, memory_order_relaxed) > 0 &&
        rondo__now_ns() > atomic_load_explicit(&device->builds_due_ns, memory_order_relaxed)) {
        rondo__sleep_for(device->batching->build_ns / 4);
    }
}

void rondo__batch_note_submission(rondo__stream *stream, bool is_kernel)
{
    const rondo__batching *rules = rules_of(stream);
    rondo__batcher *batcher = &stream->batcher;
    if (!rules || stream->use != RONDO__PRIVATE) {
        return;
    }
    make_way_for_builds(stream->device);
    const int64_t backlog =
        atomic_fetch_add_explicit(&batcher->backlog, 1, memory_order_relaxed) + 1;
    const int64_t whole_batches = (backlog - NEWEST) / rules->most;
    if (is_kernel && whole_batches <= 0) {
        return;
    }
    RONDO_LOCK(&stream->lock);
    rondo_event *issue = take_locked(batcher, is_kernel ? whole_batches * rules->most : backlog);
    const bool is_too_far_ahead = batcher->is_issuing && backlog > MAX_BACKLOG;
    RONDO_UNLOCK(&stream->lock);
    if (issue) {
        rondo__issue_resume(issue);
    } else if (is_too_far_ahead) {
        rondo__sleep_for(rules->hold_ns);
    }
}

bool rondo__batch_flush(rondo__stream *stream)
{
    RONDO_LOCK(&stream->lock);
    rondo_event *issue = take_locked(&stream->batcher, backlog_of(&stream->batcher));
    RONDO_UNLOCK(&stream->lock);
    if (issue) {
        rondo__issue_resume(issue);
    }
    return issue;
}

void rondo__batch_forget(rondo__stream *stream)
{
    rondo__batch_cache_destroy(stream);
    stream->batcher.streak = 0;
}

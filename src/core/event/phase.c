/* Completion is counted in a tree. A command is counted in a batch, a batch in a phase, and a phase
 * in the next phase. Batches and phases are ordinary events, whose pending count is the number of
 * their unfinished members, and which inherit their members' failures.
 *
 *     command -> batch -> phase -> next phase
 *
 * A wait or a full barrier closes the current phase and waits for it. Each phase counts the one
 * before, so phases complete in order, and later commands cannot starve the waiter. A batch holds
 * at most 63 commands, so that workers do not all contend for one counter, and so that a finished
 * batch is freed even while an older command is stuck.
 *
 * The tail names the open batch and counts the commands that have joined it, so joining is one
 * compare-and-swap. A batch starts with a pending count of OPEN, and the thread that replaces it
 * subtracts the part that no command used.
 *
 * A command's completion shows in two words, its own state and its batch's count, and users can
 * compare them: after waiting on every event they expect an empty queue, and the reverse. So a
 * command enters FINISHING, then counts its batch down, and then sets its state. A poll that sees
 * FINISHING waits for the state. */
#include "core/event/phase.h"

#include "base/inlining.h"

enum { OPEN = RONDO__TAIL_MAX_JOINED + 1 };

/* Each is a reference, and never changes. */
typedef struct batch_work {
    rondo_event *phase;
    rondo_event *barrier;      /* the latest, which every member follows; or NULL */
    rondo_event *closed_phase; /* set if a waiter opened this batch, for later waiters to share */
} batch_work;

static batch_work *work_of(const rondo_event *batch)
{
    RONDO_ASSERT(batch->job.kind == RONDO__BATCH, "an out-of-order queue's tail names no batch");
    return rondo__event_work(batch);
}

RONDO__OUT_OF_LINE void rondo__batch_release_fields(rondo_event *batch)
{
    rondo__event_release(work_of(batch)->phase);
    rondo__event_release(work_of(batch)->barrier);
    rondo__event_release(work_of(batch)->closed_phase);
}

/* A NULL `work.phase` asks for a new phase, with a pending count of `phase_pending_count`. */
static rondo_event *make_batch(batch_work work, uint32_t phase_pending_count)
{
    rondo_event *phase = work.phase ? rondo__event_retain(work.phase)
                                    : rondo__event_create(RONDO__JOIN, sizeof *phase, 2);
    if (!phase) {
        return NULL;
    }
    rondo_event *batch = rondo__event_create(RONDO__BATCH, sizeof *batch + sizeof work, 2);
    if (!batch) {
        rondo__event_drop(phase, work.phase ? 1 : 2);
        return NULL;
    }
    if (!work.phase) {
        atomic_init(&phase->job.pending_count, phase_pending_count);
    }
    atomic_init(&batch->job.pending_count, OPEN);
    batch->group = phase;
    *work_of(batch) = (batch_work){phase, rondo__event_retain(work.barrier),
                                   rondo__event_retain(work.closed_phase)};
    return batch;
}

bool rondo__phase_open_first(rondo_queue *queue)
{
    rondo_event *batch = make_batch((batch_work){0}, 1);
    atomic_init(&queue->tail, rondo__tail_make(batch));
    return batch;
}

void rondo__phase_close_last(rondo__tail tail)
{
    rondo_event *batch = rondo__tail_event(tail);
    rondo__group_count_down(batch, OPEN - rondo__tail_joined(tail));
}

rondo_event *rondo__phase_of(const rondo_event *batch)
{
    return work_of(batch)->phase;
}

const rondo_event *rondo__phase_barrier_locked(const rondo_queue *queue)
{
    RONDO_ASSERT_HELD(&queue->lock);
    /* acquire: pairs with the swap in replace_batch. */
    return work_of(rondo__tail_event(atomic_load_explicit(&queue->tail, memory_order_acquire)))
        ->barrier;
}

typedef enum replacing { REPLACED, OVERTAKEN, LOCKED_OUT, OUT_OF_MEMORY } replacing;

/* Replaces the open batch `old`, which the caller holds, by one made from `work`, and closes it.
 * `first_member` may be NULL only where a new phase opens. */
static replacing replace_batch(rondo_queue *queue, rondo_event *old, batch_work work,
                               rondo_event *first_member, bool locked)
{
    rondo_event *batch = make_batch(work, 2); /* the batch, and the phase before */
    if (!batch) {
        return OUT_OF_MEMORY;
    }
    rondo_event *phase = work_of(batch)->phase;
    const rondo__tail next = rondo__tail_make(batch) + (first_member ? RONDO__TAIL_JOINED : 0) +
                             (locked ? RONDO__TAIL_LOCKED : 0);

    rondo__tail tail = atomic_load_explicit(&queue->tail, memory_order_relaxed);
    do {
        if (rondo__tail_event(tail) != old || (tail & RONDO__TAIL_LOCKED && !locked)) {
            rondo__event_destroy(batch);
            if (!work.phase) {
                rondo__event_destroy(phase);
            }
            return rondo__tail_event(tail) != old ? OVERTAKEN : LOCKED_OUT;
        }
        /* release: publishes the batch to the tail's readers. acquire: see rondo__queue_unlock. */
    } while (!atomic_compare_exchange_weak_explicit(&queue->tail, &tail, next, memory_order_acq_rel,
                                                    memory_order_relaxed));

    /* The old batch is not closed yet, so its phase cannot complete meanwhile. Nor can the new
     * batch report to that phase too soon, as its first member has not been linked. */
    if (work.phase) {
        /* relaxed: closing the old batch publishes it. */
        atomic_fetch_add_explicit(&phase->job.pending_count, 1, memory_order_relaxed);
    } else {
        RONDO_ASSERT(!work_of(old)->phase->group, "a phase was closed twice");
        work_of(old)->phase->group = phase;
    }
    if (first_member) {
        first_member->group = batch;
    }
    rondo__group_count_down(old, OPEN - rondo__tail_joined(tail));
    rondo__tail_release(tail);
    return REPLACED;
}

/* For a command that the queue orders, or that finds the batch full. */
RONDO__OUT_OF_LINE static rondo__placing
place_in_new_batch(rondo_queue *queue, rondo_event *command, bool locked, rondo__place *out_place)
{
    const bool full = rondo__kind_follows_earlier(command->job.kind);
    const bool barrier = rondo__kind_holds_back_later(command->job.kind);
    for (;;) {
        rondo_event *old = rondo__tail_event(rondo__tail_retain(&queue->tail));
        const batch_work before = *work_of(old);
        const batch_work work = {.phase = full ? NULL : before.phase,
                                 .barrier = barrier ? command : before.barrier};
        const replacing result = replace_batch(queue, old, work, command, locked);
        if (result == REPLACED) {

            *out_place = (rondo__place){full ? before.phase : before.barrier,
                                        RONDO__CARRIES_FAILURE, rondo__tail_make(old)};
            return RONDO__PLACED;
        }
        rondo__event_release(old);
        if (result != OVERTAKEN) {
            return result == LOCKED_OUT ? RONDO__NEEDS_LOCK : RONDO__NO_ROOM;
        }
    }
}

rondo__placing rondo__phase_place(rondo_queue *queue, rondo_event *command, bool locked,
                                  rondo__place *out_place)
{
    if (rondo__kind_follows_earlier(command->job.kind) ||
        rondo__kind_holds_back_later(command->job.kind)) {
        return place_in_new_batch(queue, command, locked, out_place);
    }
    rondo__tail tail = atomic_load_explicit(&queue->tail, memory_order_relaxed);
    do {
        if (tail & RONDO__TAIL_LOCKED && !locked) {
            return RONDO__NEEDS_LOCK;
        }
        if (rondo__tail_joined(tail) == RONDO__TAIL_MAX_JOINED) {
            return place_in_new_batch(queue, command, locked, out_place);
        }
        /* acquire: pairs with the swap in replace_batch. It needs no release, since whoever sees
         * the command finish has acquired this from the batch's count. */
    } while (!atomic_compare_exchange_weak_explicit(&queue->tail, &tail, tail + RONDO__TAIL_JOINED,
                                                    memory_order_acquire, memory_order_relaxed));

    /* The command keeps the batch pending, and so keeps its barrier alive. */
    command->group = rondo__tail_event(tail);
    *out_place = (rondo__place){work_of(command->group)->barrier, RONDO__CARRIES_FAILURE, 0};
    return RONDO__PLACED;
}

/* Between the swap of the tail and the closing of its batch, a phase looks pending although no
 * command is. `closers` tells rondo__phase_all_complete to look again. */
static replacing close_phase(rondo_queue *queue, rondo_event *old, rondo_event *barrier,
                             bool locked)
{
    const batch_work work = {.barrier = barrier, .closed_phase = work_of(old)->phase};
    /* relaxed: the swap publishes it. */
    atomic_fetch_add_explicit(&queue->closers, 1, memory_order_relaxed);
    const replacing result = replace_batch(queue, old, work, NULL, locked);
    /* release: publishes the closing to rondo__phase_all_complete. */
    atomic_fetch_sub_explicit(&queue->closers, 1, memory_order_release);
    return result;
}

static replacing try_cover(rondo_queue *queue, bool locked, rondo_event **out_event)
{
    const rondo__tail tail = rondo__tail_retain(&queue->tail);
    rondo_event *old = rondo__tail_event(tail);
    const bool used = rondo__tail_joined(tail) > 0;
    const replacing result =
        used ? close_phase(queue, old, work_of(old)->barrier, locked) : REPLACED;
    if (result == REPLACED) {
        *out_event = rondo__event_retain(used ? work_of(old)->phase : work_of(old)->closed_phase);
    }
    rondo__event_release(old);
    return result;
}

bool rondo__phase_cover_locked(rondo_queue *queue, rondo_event **out_event)
{
    RONDO_ASSERT_HELD(&queue->lock);
    return try_cover(queue, true, out_event) == REPLACED;
}

bool rondo__phase_cover(rondo_queue *queue, rondo_event **out_event)
{
    replacing result;
    do {
        result = try_cover(queue, false, out_event);
    } while (result == OVERTAKEN);
    if (result != LOCKED_OUT) {
        return result == REPLACED;
    }
    RONDO_LOCK_QUEUE(queue);
    const bool covered = rondo__phase_cover_locked(queue, out_event);
    rondo__queue_unlock(queue);
    return covered;
}

bool rondo__phase_forget_failure_locked(rondo_queue *queue)
{
    RONDO_ASSERT_HELD(&queue->lock);
    rondo_event *old = rondo__tail_event(rondo__tail_retain(&queue->tail));
    const bool closed = close_phase(queue, old, NULL, true) == REPLACED;
    rondo__event_release(old);
    if (closed) {
        /* The old phase had nothing pending, so this thread has just passed its failure on.
         * relaxed: nobody else can replace the tail or complete anything. */
        rondo_event *batch =
            rondo__tail_event(atomic_load_explicit(&queue->tail, memory_order_relaxed));
        rondo__outcome_release(
            atomic_exchange_explicit(&work_of(batch)->phase->outcome, 0, memory_order_relaxed));
    }
    return closed;
}

bool rondo__phase_all_complete(rondo_queue *queue)
{
    for (;;) {
        rondo_event *batch = rondo__tail_event(rondo__tail_retain(&queue->tail));
        /* acquire: the counts pair with rondo__job_count_down, and `closers` with close_phase. Each
         * load also stays before the next. What has finished is read before what has joined, so the
         * two are equal only if nothing was pending. */
        const bool settled = atomic_load_explicit(&queue->closers, memory_order_acquire) == 0;
        const uint32_t pending_count =
            atomic_load_explicit(&batch->job.pending_count, memory_order_acquire);
        const uint32_t phase_pending_count =
            atomic_load_explicit(&work_of(batch)->phase->job.pending_count, memory_order_acquire);
        /* relaxed: it is the last look, and nothing is read through it. */
        const rondo__tail tail = atomic_load_explicit(&queue->tail, memory_order_relaxed);
        const bool still_open = rondo__tail_event(tail) == batch;
        RONDO_ASSERT(pending_count <= OPEN, "a batch counts more members than it can have");
        if (still_open && OPEN - pending_count == rondo__tail_joined(tail) &&
            phase_pending_count == 1) {
            RONDO_HOOK(acquired, batch);
            RONDO_HOOK(acquired, work_of(batch)->phase);
        }
        rondo__event_release(batch);

        if (still_open) {
            if (OPEN - pending_count != rondo__tail_joined(tail)) {
                return false;
            }
            if (phase_pending_count == 1 || settled) {
                return phase_pending_count == 1;
            }
            rondo__yield();
        }
    }
}

bool rondo__phase_contains(const rondo_event *phase, const rondo_event *command)
{
    return command->group && work_of(command->group)->phase == phase;
}

/* Batching: a run of live kernels on one stream goes to the driver as one cached native graph,
 * which costs a fraction of launching each.
 *
 * When kernels come faster than the driver takes them, the stream holds one back: its issue event
 * does not fire. Later commands of the queue line up behind that event, as they would behind a slow
 * driver call, so the core needs no rule for batches. Whoever ends the hold issues them all:
 *
 *     the submitter   once a whole batch has lined up, or any other kind of command comes
 *     a waiter        for any of them
 *     the batcher     a thread of the stream's own, at the hold's deadline
 *
 * A batch ends at each command that has a holder or a waiter when it is sent, so that nobody has to
 * wait for the commands after the one that they want. If no graph takes a batch, its kernels are
 * launched one by one, which also finds the one that the driver refuses.
 *
 * A queue's issue events fire in order, so one thread at a time issues on its stream. That thread
 * is the owner, until it holds a command or adds an op. Its turn covers only the commands that had
 * lined up when it began, so that it cannot be kept busy by a faster submitter. */
#ifndef RONDO_BACKEND_STREAM_BATCH_H
#define RONDO_BACKEND_STREAM_BATCH_H

#include "backend/stream/driver.h"

enum { RONDO__MAX_BATCH = 32 };

/* A device's figures for batching. */
typedef struct rondo__batching {
    uint32_t least, most; /* kernels in a batch */

    /* Holding starts after `streak` kernels that each came within `gap_ns` of the driver's
     * taking the last. */
    uint32_t streak;
    uint64_t gap_ns;

    uint64_t hold_ns;   /* the longest hold */
    uint64_t linger_ns; /* after the last hold, until the batcher sleeps and has to be woken */

    /* A graph is built only after this many times its kernels have found none. */
    uint32_t misses_per_build;
    uint64_t build_ns; /* a build that takes longer is being starved by launches */
} rondo__batching;

/* A stream's part. It starts as zeros. */
typedef struct rondo__batcher {
    /* Roughly, the commands that have been submitted and not issued. It only times the ends of
     * holds and turns, so it is relaxed everywhere. */
    _Atomic int64_t backlog;
    _Atomic uint32_t wake_ups; /* the futex that the batcher sleeps on */

    /* Guard: the stream's lock */
    rondo_event *held; /* an issue event, or NULL */
    uint64_t deadline_ns;
    rondo_event *builds_for; /* a command; while it is set, the cache is the batcher's */
    bool is_asleep, is_issuing;

    /* The owner's */
    enum { RONDO__BATCHER_UNSTARTED, RONDO__BATCHER_RUNS, RONDO__BATCHER_REFUSED } thread;
    uint64_t launched_ns; /* when the driver last took a kernel of a streak */
    uint32_t streak;
    bool has_turn;
    int64_t due;      /* what is left of the turn */
    uint32_t singles; /* the rest of a batch that found no graph */
    struct rondo__batch_cache *cache;
} rondo__batcher;

/* Offers a command that is about to be issued on its queue's private stream. Gives RONDO__NO_WORK
 * if the caller is to issue it alone. */
rondo__issuing rondo__batch_offer(struct rondo__stream *stream, rondo_event *issue);

/* Follows the driver's taking a command that was offered and declined. */
static inline void rondo__batch_note_launch(rondo__batcher *batcher)
{
    if (batcher->streak > 0) {
        batcher->launched_ns = rondo__now_ns();
    }
}

/* Follows each submission to a queue that has a stream. */
void rondo__batch_note_submission(struct rondo__stream *stream, bool is_kernel);

/* Issues what the stream holds, on this thread. False if it holds nothing. */
bool rondo__batch_flush(struct rondo__stream *stream);

/* For a stream whose queue is gone. */
void rondo__batch_forget(struct rondo__stream *stream);

#endif

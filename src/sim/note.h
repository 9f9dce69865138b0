/* What the calling thread has just done: for the strategy, the trace and the story. */
#ifndef RONDO_SIM_NOTE_H
#define RONDO_SIM_NOTE_H

#include "thread.h"

typedef struct sim_deed {
    sim_operation operation;
    const void *object;
    unsigned size;     /* of an access to memory */
    unsigned age;      /* of a stale load: how many stores are newer than its own */
    uint64_t value;    /* read or written; or else a thread, a descriptor, a count or a time */
    uint64_t previous; /* what an atomic held */
    sim_wait_kind kind;
} sim_deed;

static inline bool sim_is_surprise(const sim_deed *deed)
{
    return deed->operation > SIM_OP_BLOCKED || deed->operation == SIM_OP_CHOOSE || deed->age > 0;
}

void rondo__sim_note(const sim_deed *deed);
void rondo__sim_note_on(sim_operation operation, const void *object);

/* These also keep the order that a lock gives, and the list of those that the thread holds. */
void rondo__sim_note_locked(const void *lock);
void rondo__sim_note_unlocked(const void *lock);

#endif

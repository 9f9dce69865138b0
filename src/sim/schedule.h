/* Steps, blocking and waking: what the hooks are written in. The caller holds the baton. */
#ifndef RONDO_SIM_SCHEDULE_H
#define RONDO_SIM_SCHEDULE_H

#include "thread.h"

/* What a thread is about to do. */
typedef enum sim_operation {
    SIM_OP_LOAD,
    SIM_OP_STORE,
    SIM_OP_UPDATE,
    SIM_OP_FENCE,
    SIM_OP_ACQUIRE,
    SIM_OP_RELEASE,
    SIM_OP_WAIT,
    SIM_OP_WAKE,
    SIM_OP_CLOCK,
    SIM_OP_YIELD,
    SIM_OP_CREATE,
    SIM_OP_BLOCK,
    SIM_OP_END,
} sim_operation;

#define SIM_ALL SIZE_MAX
#define SIM_ANY_BITS UINT32_MAX

/* Makes the caller the first thread of a run, holding the baton. */
void rondo__sim_schedule_start(uint64_t seed, uint64_t max_steps);

/* Lists a thread that is about to be created. */
sim_thread *rondo__sim_admit(void);

/* The first and the last thing that a thread does. */
void rondo__sim_enter(sim_thread *self);
void rondo__sim_leave(void);

/* A scheduling point: others may run before this returns. */
void rondo__sim_step(sim_operation operation);

/* Notes that the caller changed something that others may be polling for, so it is not spinning. */
void rondo__sim_progress(void);

/* Lets others run until one of them wakes the caller. False if the deadline came first. */
bool rondo__sim_block(const sim_wait *wait);

/* Wakes up to `limit` threads that wait for `object`, chosen at random. Returns how many. */
size_t rondo__sim_wake(const void *object, size_t limit, uint32_t bits);

#endif

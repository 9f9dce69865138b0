/* The report of a deadlock or a livelock. A thread can walk only its own stack, so the baton goes
 * round one last time, and each thread says what it is doing. */
#ifndef RONDO_SIM_STUCK_H
#define RONDO_SIM_STUCK_H

#include "protocol.h"
#include "thread.h"

/* Declares the run stuck. Returns the thread that must get the baton. */
sim_thread *rondo__sim_stuck_begin(sim_verdict verdict, uint64_t steps);

/* For a thread that just got the baton. If the run is stuck, it reports and never returns. */
void rondo__sim_stuck_report(sim_thread *self);

#endif

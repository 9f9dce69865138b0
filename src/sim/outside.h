/* What could wake a blocked thread, other than the scheduled threads and virtual time. Where there
 * is such a thing, the scheduler cannot call it a deadlock. Needs the baton. */
#ifndef RONDO_SIM_OUTSIDE_H
#define RONDO_SIM_OUTSIDE_H

#include "thread.h"

/* Threads that were started while their creator was not being scheduled, and have not ended. */
extern atomic_size_t rondo__sim_unscheduled_threads;

/* Whether this process has a child, or is one that the program forked. */
bool rondo__sim_outside_has_relatives(void);

/* With every thread blocked, waits in real time for descriptors that something outside may make
 * ready: until the virtual `deadline`, or the watchdog's limit. True if that woke a thread. */
bool rondo__sim_outside_await(uint64_t deadline);

/* With every thread blocked: what might still end `wait`, as a noun phrase; or NULL. */
const char *rondo__sim_outside_cause(const sim_wait *wait);

#endif

/* The record of a run, and the ways in which a run ends.
 *
 * The record lies in shared memory. The server reads it however the run died, and processes that
 * the program forks add their verdicts to it. Nothing here needs the baton. */
#ifndef RONDO_SIM_RUN_H
#define RONDO_SIM_RUN_H

#include "protocol.h"

/* Makes the record. False if there is no memory. */
bool rondo__sim_run_prepare(void);

/* For the server: the record of the run that has ended, which this clears for the next one. */
sim_reply rondo__sim_run_collect(void);

/* Makes this process the run. Unless `served`, it writes its hash to standard error at the end. */
void rondo__sim_run_start(bool served);

void rondo__sim_run_note_step(uint64_t hash, uint64_t steps);

/* Changes with each step in any process of the run. */
uint64_t rondo__sim_run_heartbeat(void);

/* Stops scheduling the caller, and hides what it does from the sanitizer, so that it can report. */
void rondo__sim_run_step_aside(void);

/* Records why the run ends. The first verdict stands. */
void rondo__sim_run_judge(sim_verdict verdict);

/* Whether this process has reached a verdict, and only has its report to finish. */
bool rondo__sim_run_judged(void);

/* Writes the `schedule:` line, once. The caller keeps the baton for good. */
void rondo__sim_run_finish(void);

/* Finishes, and exits with the status of the verdict. */
_Noreturn void rondo__sim_run_abandon(void);

/* Abandons the run, saying that the scheduler cannot handle `what`. */
_Noreturn void rondo__sim_unsupported(const char *what);

#endif

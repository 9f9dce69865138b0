/* Running a failure again, for its story and to check that it repeats. */
#ifndef RONDO_TOOL_EXPLAIN_H
#define RONDO_TOOL_EXPLAIN_H

#include "result.h"
#include "schedule.h"

/* Notes in `plan` how the job's last run went, unless real time had a say in where it ended. */
void explain_note_ending(const job *worker, sim_plan *plan);

/* Whether that run went the way that its plan says. */
bool explain_went_as_planned(const job *worker);

/* Why it may not have. */
const char *explain_divergence(void);

/* Gives `bug` its story, or turns it into an error if it does not repeat. */
void explain(finding *bug, const schedule *failing, job *worker, double timeout);

/* The shell line that runs it again: by its seed if that is enough, or else from its `file`. */
char *explain_replay_line(const schedule *failing, const char *file);

/* Runs the schedule that is saved in `file`, prints how it went, and returns the exit status. */
int explain_replay(job *worker, const schedule *saved, const char *file, sim_request request);

#endif

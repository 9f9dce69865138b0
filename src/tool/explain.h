/* Running a failure again, for its story and to check that it repeats. */
#ifndef RONDO_TOOL_EXPLAIN_H
#define RONDO_TOOL_EXPLAIN_H

#include "result.h"
#include "schedule.h"
#include "search_options.h"

/* Notes in `plan` how the job's last run went, unless real time had a say in where it ended. */
void explain_note_ending(const job *worker, sim_plan *plan);

/* Whether that run went the way that its plan says. */
bool explain_went_as_planned(const job *worker);

/* Why it may not have. */
const char *explain_divergence(void);

/* Gives `bug` its story, or turns it into an error if it does not repeat. Saves it, with this
 * directory and environment, and gives it the line that replays it. */
void explain_and_save(finding *bug, schedule failing, job *worker, const char *name,
                      const search_options *options);

/* Runs the schedule that is saved in `file`, whose path is absolute, up to the step `stop_at`
 * unless that is 0. Reports how it went, and returns the exit status. */
int explain_replay(job *worker, const schedule *saved, const saved_options *file, uint64_t stop_at);

#endif

/* From the way in which a run went wrong, and what it printed, to a finding. */
#ifndef RONDO_TOOL_DIAGNOSE_H
#define RONDO_TOOL_DIAGNOSE_H

#include "job.h"
#include "result.h"

/* For the last run of a job. */
finding diagnose_run(const job *worker);

/* For a native run. */
finding diagnose_status(int wait_status, const capture *output);
finding diagnose_hang(double seconds, const capture *output);

/* Changes it to say that the same plan has gone another way. */
void diagnose_divergence(finding *found);

#endif

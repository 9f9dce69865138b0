/* Upcalls into src/graph for running launches, and wrappers that let a back end or a task thread
 * treat live commands and the steps of a launch alike. graph/launch/replay.c defines the
 * upcalls. */
#ifndef RONDO_CORE_UPCALLS_REPLAY_H
#define RONDO_CORE_UPCALLS_REPLAY_H

#include "core/event/chain.h"

/* Takes a ready RONDO__GRAPH_LAUNCH or RONDO__RESUME, and dispatches the steps that it makes ready.
 */
void rondo__replay_advance(rondo_event *event);

/* These two are not for a step that is a segment; see segment.h. */
rondo__kind rondo__step_work(const rondo__job *step, const rondo__work **out_work);
const char *rondo__step_label(const rondo__job *step);

const rondo_event *rondo__step_launch(const rondo__job *step);
void rondo__step_fail(rondo__job *step, rondo__outcome failure);
void rondo__step_did_run(rondo__job *step);

/* Gives a running RONDO__CONDITION step what it has read. */
void rondo__step_decide(rondo__job *step, bool holds);

/* For a back end that has run the step, or put it on a stream. If its only successor is a kernel
 * that has work and no other predecessor, this gives that one to go next, and the step needs no
 * further call. */
rondo__job *rondo__step_pass_in_chain(rondo__job *step);

/* The same for the host, but to the step's first successor, if that is a kernel of one work-group
 * whose other predecessors have finished. It gives the kernel's work too, and starts any other
 * successors that become ready. */
rondo__job *rondo__step_pass_to_one_group(rondo__job *step, const rondo__work **out_work);

/* Whether it has no successor. */
bool rondo__step_is_leaf(const rondo__job *step);

static inline rondo__kind rondo__job_work(const rondo__job *job, const rondo__work **out_work)
{
    if (job->kind == RONDO__STEP) {
        return rondo__step_work(job, out_work);
    }
    *out_work = rondo__event_work((const rondo_event *)job);
    return job->kind;
}

/* NULL if it has none. */
static inline const char *rondo__job_label(const rondo__job *job)
{
    return job->kind == RONDO__STEP ? rondo__step_label(job)
                                    : rondo__event_label((const rondo_event *)job);
}

static inline void rondo__job_will_run(rondo__job *job)
{
    if (job->kind != RONDO__STEP) {
        rondo__command_will_run((rondo_event *)job);
    } else {
        RONDO_HOOK(step, job, true);
    }
}

/* `failure` is 0 or a reference. Several threads that share a job may each call this. */
static inline void rondo__job_report(rondo__job *job, rondo__outcome failure)
{
    if (failure && job->kind == RONDO__STEP) {
        rondo__step_fail(job, failure);
    } else if (failure) {
        rondo__outcome_keep_first(&((rondo_event *)job)->outcome, failure);
    }
}

/* Starts what follows the job, which may be gone afterwards. */
static inline void rondo__job_did_run(rondo__job *job)
{
    if (job->kind == RONDO__STEP) {
        rondo__step_did_run(job);
    } else {
        rondo__command_did_run((rondo_event *)job);
    }
}

#endif

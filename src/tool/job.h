/* One server of the program, which runs one plan at a time: this side of sim/protocol.h. */
#ifndef RONDO_TOOL_JOB_H
#define RONDO_TOOL_JOB_H

#include "process.h"
#include "sim/protocol.h"

typedef enum job_state { JOB_STARTING, JOB_IDLE, JOB_RUNNING } job_state;

typedef struct job {
    job_state state;
    const char *program;
    process server;
    int socket;
    sim_exchange *exchange; /* of the current or the last run */
    uint32_t collected_orders;
    capture output; /* the same */
} job;

enum { JOB_EVENT_COUNT = 2 };

/* Fails unless the file is an executable that was built with the scheduler. */
void job_check_program(const char *path);

void job_start(job *worker, char *const *command);

/* For qsort: the order that a script must be in. */
int in_script_order(const void *left, const void *right);

/* For an idle job. `script` has the plan's `script_length` choices. */
void job_assign(job *worker, const sim_plan *plan, const sim_choice *script, sim_request request);

/* What to poll for, and then what came of it: true if a run has ended. */
void job_list_events(const job *worker, struct pollfd events[JOB_EVENT_COUNT]);
bool job_advance(job *worker, const struct pollfd events[JOB_EVENT_COUNT]);

/* These wait until the job is idle, the second after assigning. False if interrupted. */
bool job_await(job *worker);
bool job_run(job *worker, const sim_plan *plan, const sim_choice *script, sim_request request);

/* About the last run. */
sim_verdict job_verdict(const job *worker);
bool job_passed(const job *worker);

/* Ends the server and its run, if any, and waits until they are gone. */
void job_stop(job *worker);

#endif

/* One server of the program, which runs one seed at a time: this side of sim/protocol.h. */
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
    uint64_t seed;  /* of the current or the last run */
    capture output; /* the same */
} job;

enum { JOB_EVENT_COUNT = 2 };

/* Fails unless the file is an executable that was built with the scheduler. */
void job_check_program(const char *path);

void job_start(job *worker, char *const *command, uint64_t max_steps);
void job_assign(job *worker, uint64_t seed);

/* What to poll for, and then what came of it: true if a run has ended. */
void job_list_events(const job *worker, struct pollfd events[JOB_EVENT_COUNT]);
bool job_advance(job *worker, const struct pollfd events[JOB_EVENT_COUNT], sim_reply *out_reply);

/* Ends the server and its run, if any, and waits until they are gone. */
void job_stop(job *worker);

#endif

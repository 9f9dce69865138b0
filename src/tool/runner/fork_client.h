/* The command's side of protocol/control_block.h. It starts the program as a fork server, which
 * runs one plan at a time. A search has one server for each of its --jobs. */
#ifndef RONDO_TOOL_FORK_CLIENT_H
#define RONDO_TOOL_FORK_CLIENT_H

#include "protocol/control_block.h"
#include "tool/isolation/isolation.h"
#include "tool/runner/child_process.h"
#include "tool/runner/run_census.h"

typedef enum server_state { SERVER_STARTING, SERVER_IDLE, SERVER_RUNNING } server_state;

typedef struct fork_server {
    server_state state;
    const char *program;
    bool has_launcher;
    process child;
    int socket;
    isolation apart;
    sim_control_block *control; /* of the current run, or else the last */
    uint32_t collected_orders;
    capture output;   /* of the same run */
    judgement judged; /* of the last run that ended */
} fork_server;

enum { SERVER_POLL_COUNT = 3 };

/* Fails unless the file was built with the scheduler, or may start a program that was. */
void server_check_program(const char *path);

/* Whether it is the latter, such as a script. Its runs then begin in src/launcher. */
bool server_needs_launcher(const char *path);

/* Whether the executable has a scheduler that speaks another version of the protocol. */
bool server_is_other_version(const char *path);

void server_start(fork_server *server, char *const *command);

/* A qsort comparison that sorts choices as a script needs them. */
int in_script_order(const void *left, const void *right);

/* Starts a run on an idle server. `script` has the plan's `script_length` choices. */
void server_assign(fork_server *server, const sim_plan *plan, const sim_choice *script,
                   sim_request request);

/* For driving several servers: the first says what to poll for, and the second handles the result.
 * It returns true if a run has ended. */
void server_list_polls(const fork_server *server, struct pollfd events[SERVER_POLL_COUNT]);
bool server_advance(fork_server *server, const struct pollfd events[SERVER_POLL_COUNT]);

/* The first waits until the server is idle. The second also starts a run, and waits for its end.
 * Both return false if interrupted. */
bool server_await(fork_server *server);
bool server_run(fork_server *server, const sim_plan *plan, const sim_choice *script,
                sim_request request);

/* Like server_await, but also returns false at `deadline`, which is by seconds_now. */
bool server_await_until(fork_server *server, double deadline);

/* These describe the last run. One that was cut short has passed. */
sim_verdict server_verdict(const fork_server *server);
bool server_passed(const fork_server *server);

/* Ends the server and its run, if any, and waits until they are gone. */
void server_stop(fork_server *server);

#endif

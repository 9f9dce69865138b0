#include "tool/runner/fork_client.h"

#include "config.h"
#include "tool/support/support.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define HOW_TO_BUILD "compile and link it with `rondo cc` or `rondo c++`"

/* The executable is searched for the greeting before it is started, because a program without the
 * scheduler would simply run. */
static bool program_contains(const char *path, const char *bytes, size_t length)
{
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK | X_OK) != 0) {
        fail("cannot run %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(file.st_mode)) {
        fail("cannot run %s: it is not a file", path);
    }
    return file_contains(path, bytes, length);
}

bool server_is_other_version(const char *path)
{
    return !program_contains(path, SIM_GREETING, sizeof SIM_GREETING) &&
           program_contains(path, SIM_GREETING_PREFIX, strlen(SIM_GREETING_PREFIX));
}

/* A script, or one of the system's programs such as env or a shell. Any other file without the
 * scheduler is more likely a test that was built with the wrong compiler. */
static bool may_start_others(const char *path)
{
    char start[2] = "";
    FILE *file = fopen(path, "re");
    bool is_script = file && fread(start, 1, 2, file) == 2 && strncmp(start, "#!", 2) == 0;
    if (file) {
        fclose(file);
    }
    char *real = realpath(path, NULL);
    bool is_systems = real && (strstr(real, "/usr/") == real || strstr(real, "/bin/") == real);
    free(real);
    return is_script || is_systems;
}

bool server_needs_launcher(const char *path)
{
    return may_start_others(path) &&
           !program_contains(path, SIM_GREETING_PREFIX, strlen(SIM_GREETING_PREFIX));
}

void server_check_program(const char *path)
{
    if (server_is_other_version(path)) {
        fail("%s was built with another version of rondo cc; rebuild it with this one", path);
    }
    if (!may_start_others(path) && !program_contains(path, SIM_GREETING, sizeof SIM_GREETING)) {
        fail("%s was not built with rondo cc; " HOW_TO_BUILD, path);
    }
}

/* The segment lasts until the last process has detached it. */
static sim_control_block *attach_control_block(int segment)
{
    void *address = shmat(segment, NULL, 0);
    int error = errno;
    shmctl(segment, IPC_RMID, NULL);
    errno = error;
    return (intptr_t)address == -1 ? NULL : address;
}

static process start_server(const fork_server *server, char *const *command, int socket,
                            int segment)
{
    char **words = NULL;
    size_t count = 0;
    char *launcher =
        server->has_launcher ? installed_path(TOOL_PRIVATE_BIN_DIR "/rondo-launcher") : NULL;
    if (launcher) {
        APPEND(words, count, launcher);
    }
    do {
        APPEND(words, count, *command);
    } while (*command++);
    char *settings[] = {text_format(SIM_ENV_SERVER "=%d", socket),
                        text_format(SIM_ENV_CONTROL "=%d", segment), NULL};
    process child = process_start(words, settings, (const int[]){socket, -1});
    free(settings[0]);
    free(settings[1]);
    free(launcher);
    free(words);
    return child;
}

void server_start(fork_server *server, char *const *command)
{
    int ends[2];
    int segment = shmget(IPC_PRIVATE, sizeof(sim_control_block), SIM_SEGMENT_FLAGS);
    server->control = segment < 0 ? NULL : attach_control_block(segment);
    if (!server->control || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        fail("cannot start %s: %s", command[0], strerror(errno));
    }
    server->state = SERVER_STARTING;
    server->program = command[0];
    server->has_launcher = server_needs_launcher(command[0]);
    server->collected_orders = 0;
    server->output.total = 0;
    server->child = start_server(server, command, ends[1], segment);
    server->socket = ends[0];
    close(ends[1]);
    isolation_start(&server->apart, &server->control->files, server->socket, server->child.output);
}

int in_script_order(const void *left, const void *right)
{
    return sim_choice_order(left, right);
}

void server_assign(fork_server *server, const sim_plan *plan, const sim_choice *script,
                   sim_request request)
{
    sim_control_block *control = server->control;
    control->plan = *plan;
    control->request = request;
    control->reply = (sim_reply){0};
    for (size_t i = 0; i < plan->script_length; i++) {
        control->script[i] = script[i];
    }
    process_rewind_input(server->child);
    server->state = SERVER_RUNNING;
    server->output.total = 0;
    /* If the server has died, server_advance reports it. */
    send(server->socket, "", 1, MSG_NOSIGNAL);
}

void server_list_polls(const fork_server *server, struct pollfd events[SERVER_POLL_COUNT])
{
    events[0] = (struct pollfd){.fd = server->socket, .events = POLLIN};
    events[1] = (struct pollfd){.fd = server->child.output, .events = POLLIN};
    events[2] = (struct pollfd){.fd = server->apart.socket, .events = POLLIN};
}

static _Noreturn void lost_server(fork_server *server)
{
    capture_drain(&server->output, server->child.output);
    const char *problem = server->state == SERVER_STARTING
                              ? "did not start the scheduler: it cannot be loaded, or was not "
                                "built with rondo cc"
                              : "lost its fork server";
    fail("%s %s%s%s", server->program, problem, server->output.total ? ". Its output was:\n" : "",
         capture_text(&server->output));
}

/* A wild pointer in the program can overwrite the control block, so check its counts before using
 * them. */
static void check_reply(const fork_server *server)
{
    const sim_reply *reply = &server->control->reply;
    if (reply->access_count > SIM_MAX_ACCESSES || reply->race_site_count > SIM_MAX_RACE_SITES ||
        (unsigned)server_verdict(server) >= SIM_VERDICT_COUNT ||
        reply->stack_top_count > SIM_MAX_STACK_TOPS || reply->recorded_count > SIM_MAX_CHOICES ||
        reply->slice_count > SIM_MAX_SLICES || reply->transition_count > SIM_MAX_TRANSITIONS ||
        reply->footprint_count > SIM_MAX_FOOTPRINTS) {
        fail("%s has overwritten the scheduler's memory", server->program);
    }
}

/* Without this, a script that runs nothing under the scheduler would be called ok. A run that was
 * stopped for time may not have come to its program yet. */
static void check_launch(const fork_server *server)
{
    const sim_reply *reply = &server->control->reply;
    if (server->has_launcher && reply->missed_system_calls) {
        fail("%s can be explored only where the kernel has syscall user dispatch", server->program);
    }
    if (server->has_launcher && reply->turns.joins == 0 && server->judged.outcome != RUN_SKIPPED &&
        server_verdict(server) != SIM_HANG) {
        fail("%s was not built with rondo cc, and started no program that was; " HOW_TO_BUILD
             "%s%s",
             server->program, server->output.total ? ". Its output was:\n" : "",
             capture_text(&server->output));
    }
}

bool server_advance(fork_server *server, const struct pollfd events[SERVER_POLL_COUNT])
{
    if (events[2].revents) {
        isolation_lost();
    }
    if (events[0].revents || events[1].revents) {
        capture_drain(&server->output, server->child.output);
    }
    if (!events[0].revents) {
        return false;
    }
    char message[sizeof SIM_GREETING];
    if (read(server->socket, message, sizeof message) <= 0) {
        lost_server(server);
    }
    check_reply(server);
    bool was_running = server->state == SERVER_RUNNING;
    if (was_running && !isolation_end_run(&server->apart)) {
        sim_control_block *control = server->control;
        server_assign(server, &control->plan, control->script, control->request);
        return false;
    }
    if (was_running) {
        server->judged = census_judge_run(&server->control->reply, &server->output);
        check_launch(server);
    }
    server->state = SERVER_IDLE;
    return was_running;
}

bool server_await_until(fork_server *server, double deadline)
{
    for (double left; server->state != SERVER_IDLE && !process_interrupted() &&
                      (left = deadline - seconds_now()) > 0;) {
        struct pollfd events[SERVER_POLL_COUNT];
        server_list_polls(server, events);
        process_poll(events, SERVER_POLL_COUNT, fmin(left, 1));
        server_advance(server, events);
    }
    return server->state == SERVER_IDLE && !process_interrupted();
}

bool server_await(fork_server *server)
{
    return server_await_until(server, INFINITY);
}

bool server_run(fork_server *server, const sim_plan *plan, const sim_choice *script,
                sim_request request)
{
    if (server_await(server)) {
        server_assign(server, plan, script, request);
    }
    return server_await(server);
}

sim_verdict server_verdict(const fork_server *server)
{
    return (sim_verdict)atomic_load(&server->control->reply.verdict);
}

bool server_passed(const fork_server *server)
{
    sim_verdict verdict = server_verdict(server);
    return verdict == SIM_CUT_SHORT ||
           (verdict == SIM_NO_VERDICT && server->judged.outcome != RUN_FAILED);
}

void server_stop(fork_server *server)
{
    close(server->socket);
    if (server->state != SERVER_RUNNING) {
        kill(server->child.id, SIGKILL);
    }
    process_reap(server->child);
    isolation_stop(&server->apart);
    capture_free(&server->output);
    shmdt(server->control);
}

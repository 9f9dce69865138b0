#include "job.h"

#include "tool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* Looks inside first, because to start any other program would be to let it run. */
void job_check_program(const char *path)
{
    struct stat file;
    int descriptor = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0 || fstat(descriptor, &file) != 0) {
        fail("cannot run %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(file.st_mode)) {
        fail("cannot run %s: it is not a file", path);
    }
    size_t size = (size_t)file.st_size;
    void *contents = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (contents == MAP_FAILED || !memmem(contents, size, SIM_GREETING, sizeof SIM_GREETING)) {
        fail("%s was not built with rondo cc, or with that of another version; compile and link "
             "it with `rondo cc` or `rondo c++`",
             path);
    }
    munmap(contents, size);
    close(descriptor);
}

/* Pages that no run touches cost nothing. */
static sim_exchange *map_exchange(int file)
{
    return file >= 0 && ftruncate(file, sizeof(sim_exchange)) == 0
               ? mmap(NULL, sizeof(sim_exchange), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
               : MAP_FAILED;
}

void job_start(job *worker, char *const *command)
{
    int ends[2];
    int file = memfd_create("rondo-exchange", MFD_CLOEXEC);
    worker->exchange = map_exchange(file);
    if (worker->exchange == MAP_FAILED ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        fail("cannot start %s: %s", command[0], strerror(errno));
    }
    char *settings[] = {text_format(SIM_ENV_SERVER "=%d", ends[1]),
                        text_format(SIM_ENV_EXCHANGE "=%d", file), NULL};
    worker->state = JOB_STARTING;
    worker->program = command[0];
    worker->collected_orders = 0;
    worker->output.total = 0;
    worker->server = process_start(command, settings, (const int[]){ends[1], file, -1});
    worker->socket = ends[0];
    close(ends[1]);
    close(file);
    for (char **setting = settings; *setting; setting++) {
        free(*setting);
    }
}

int in_script_order(const void *left, const void *right)
{
    return sim_choice_order(left, right);
}

void job_assign(job *worker, const sim_plan *plan, const sim_choice *script, sim_request request)
{
    sim_exchange *exchange = worker->exchange;
    exchange->plan = *plan;
    exchange->request = request;
    exchange->reply = (sim_reply){0};
    for (size_t i = 0; i < plan->script_length; i++) {
        exchange->script[i] = script[i];
    }
    worker->state = JOB_RUNNING;
    worker->output.total = 0;
    /* If the server has died, job_advance finds out. */
    send(worker->socket, "", 1, MSG_NOSIGNAL);
}

void job_list_events(const job *worker, struct pollfd events[JOB_EVENT_COUNT])
{
    events[0] = (struct pollfd){.fd = worker->socket, .events = POLLIN};
    events[1] = (struct pollfd){.fd = worker->server.output, .events = POLLIN};
}

static _Noreturn void lost_server(job *worker)
{
    capture_drain(&worker->output, worker->server.output);
    const char *problem = worker->state == JOB_STARTING
                              ? "did not start the scheduler: it cannot be loaded, or was not "
                                "built with rondo cc"
                              : "stopped serving schedules";
    fail("%s %s%s%s", worker->program, problem, worker->output.total ? ". It said:\n" : "",
         capture_text(&worker->output));
}

/* A program with a wild pointer can write to the exchange. */
static void check_reply(const job *worker)
{
    const sim_reply *reply = &worker->exchange->reply;
    if (reply->trace_length > SIM_MAX_TRACE || reply->shared_count > SIM_MAX_SHARED_SITES ||
        reply->source_count > SIM_MAX_SOURCES || reply->story_length > SIM_STORY_BYTES ||
        reply->places_length > SIM_PLACES_BYTES || reply->recorded_count > SIM_MAX_CHOICES ||
        reply->leg_count > SIM_MAX_LEGS || reply->move_count > SIM_MAX_MOVES ||
        reply->touch_count > SIM_MAX_TOUCHES) {
        fail("%s has overwritten the scheduler's memory", worker->program);
    }
}

bool job_advance(job *worker, const struct pollfd events[JOB_EVENT_COUNT])
{
    if (events[0].revents || events[1].revents) {
        capture_drain(&worker->output, worker->server.output);
    }
    if (!events[0].revents) {
        return false;
    }
    char message[sizeof SIM_GREETING];
    if (read(worker->socket, message, sizeof message) <= 0) {
        lost_server(worker);
    }
    check_reply(worker);
    bool was_running = worker->state == JOB_RUNNING;
    worker->state = JOB_IDLE;
    return was_running;
}

bool job_await(job *worker)
{
    while (worker->state != JOB_IDLE && !process_interrupted()) {
        struct pollfd events[JOB_EVENT_COUNT];
        job_list_events(worker, events);
        process_poll(events, JOB_EVENT_COUNT, 1);
        job_advance(worker, events);
    }
    return !process_interrupted();
}

bool job_run(job *worker, const sim_plan *plan, const sim_choice *script, sim_request request)
{
    if (job_await(worker)) {
        job_assign(worker, plan, script, request);
    }
    return job_await(worker);
}

sim_verdict job_verdict(const job *worker)
{
    return (sim_verdict)atomic_load(&worker->exchange->reply.verdict);
}

bool job_passed(const job *worker)
{
    return job_verdict(worker) == SIM_NO_VERDICT && worker->exchange->reply.wait_status == 0;
}

void job_stop(job *worker)
{
    close(worker->socket);
    if (worker->state != JOB_RUNNING) {
        kill(worker->server.id, SIGKILL);
    }
    process_reap(worker->server);
    munmap(worker->exchange, sizeof *worker->exchange);
}

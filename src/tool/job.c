#include "job.h"

#include "tool.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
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

void job_start(job *worker, char *const *command, uint64_t max_steps)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        fail("cannot start %s: %s", command[0], strerror(errno));
    }
    char *settings[] = {text_format(SIM_ENV_SEED "=" SIM_BLANK_SEED),
                        text_format(SIM_ENV_SERVER "=%d", ends[1]),
                        text_format(SIM_ENV_MAX_STEPS "=%" PRIu64, max_steps), NULL};
    worker->state = JOB_STARTING;
    worker->program = command[0];
    worker->server = process_start(command, settings, ends[1]);
    worker->socket = ends[0];
    close(ends[1]);
    for (char **setting = settings; *setting; setting++) {
        free(*setting);
    }
}

void job_assign(job *worker, uint64_t seed)
{
    worker->state = JOB_RUNNING;
    worker->seed = seed;
    worker->output.total = 0;
    /* If the server has died, job_advance finds out. */
    send(worker->socket, &seed, sizeof seed, MSG_NOSIGNAL);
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

bool job_advance(job *worker, const struct pollfd events[JOB_EVENT_COUNT], sim_reply *out_reply)
{
    if (events[0].revents || events[1].revents) {
        capture_drain(&worker->output, worker->server.output);
    }
    if (!events[0].revents) {
        return false;
    }
    char greeting[sizeof SIM_GREETING];
    bool running = worker->state == JOB_RUNNING;
    bool received = running
                        ? read(worker->socket, out_reply, sizeof *out_reply) == sizeof *out_reply
                        : read(worker->socket, greeting, sizeof greeting) == sizeof greeting;
    if (!received) {
        lost_server(worker);
    }
    worker->state = JOB_IDLE;
    return running;
}

void job_stop(job *worker)
{
    close(worker->socket);
    if (worker->state != JOB_RUNNING) {
        kill(worker->server.id, SIGKILL);
    }
    process_reap(worker->server);
}

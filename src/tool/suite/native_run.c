#include "tool/suite/native_run.h"

#include "protocol/settings.h"
#include "tool/runner/child_process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_OUTPUT_BYTES = MAX_OUTPUT_MIB << 20, SECONDS_TO_LIST = 300, POLL_US = 2000 };

static _Noreturn void become(char *const *command, const test_context *context, int output,
                             int errors)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    unsetenv(SIM_ENV_SEED);
    unsetenv(SIM_ENV_SCHEDULE);
    context_enter(context);
    execvp(command[0], command);
    fail("cannot run %s: %s", command[0], strerror(errno));
}

static bool has_flooded(int file)
{
    return lseek(file, 0, SEEK_CUR) > MAX_OUTPUT_BYTES;
}

/* The output goes to files in memory, not to pipes, so that a server that a fixture leaves behind
 * can go on writing. */
native_run native_start_and_wait(char *const *command, const test_context *context,
                                 native_role role, double seconds)
{
    int output = memory_file_create();
    int errors = memory_file_create();
    double started = seconds_now();
    pid_t id = process_fork();
    if (id == 0) {
        become(command, context, output, errors);
    }
    setpgid(id, id);
    native_run run = {0};
    while (!run.ended && seconds_now() - started < seconds && !run.has_flooded &&
           (role == NATIVE_CLEANUP || !process_was_signalled())) {
        usleep(POLL_US);
        process_poll(NULL, 0, 0);
        run.ended = process_has_ended(id);
        run.has_flooded = !run.ended && (has_flooded(output) || has_flooded(errors));
    }
    if (!run.ended || role == NATIVE_LISTING) {
        kill(-id, SIGKILL);
    }
    waitpid(id, &run.wait_status, 0);
    run.seconds = seconds_now() - started;
    run.output = memory_file_take(output);
    run.errors = memory_file_take(errors);
    return run;
}

native_run native_list(char *const *command, const test_context *context)
{
    native_run run = native_start_and_wait(command, context, NATIVE_LISTING, SECONDS_TO_LIST);
    if (!run.ended) {
        fail("%s had not listed the tests after %.0f s", command[0], run.seconds);
    }
    return run;
}

void native_run_free(native_run *run)
{
    free(run->output);
    free(run->errors);
}

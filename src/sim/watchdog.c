#include "watchdog.h"

#include "os.h"
#include "run.h"
#include "thread.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum { TICKS_PER_SECOND = 10, SECONDS_TO_REPORT = 20 };

static uint64_t limit_seconds;

/* Counts ticks rather than reading a clock: an hour at a breakpoint is then one tick. */
static void await_silence(uint64_t seconds)
{
    uint64_t last = rondo__sim_run_heartbeat();
    for (uint64_t silent_ticks = 0; silent_ticks / TICKS_PER_SECOND < seconds;) {
        struct timespec tick = {.tv_nsec = 1000000000 / TICKS_PER_SECOND};
        SIM_SYSCALL(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, (long)&tick);
        uint64_t heartbeat = rondo__sim_run_heartbeat();
        silent_ticks = heartbeat == last ? silent_ticks + 1 : 0;
        last = heartbeat;
    }
}

static bool is_computing(int kernel_id)
{
    char path[64];
    char status[128];
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", kernel_id);
    long file = SIM_SYSCALL(SYS_openat, AT_FDCWD, (long)path, O_RDONLY);
    long end = SIM_SYSCALL(SYS_read, file, (long)status, sizeof status) - 2;
    /* The state follows the name, which is in brackets and may itself contain any. */
    while (end > 0 && status[end - 1] != ')') {
        end--;
    }
    return end > 0 && status[end + 1] == 'R';
}

static void report_stall(int kernel_id)
{
    bool computing = is_computing(kernel_id);
    rondo__sim_run_judge(computing ? SIM_LIVELOCK : SIM_UNSUPPORTED);
    rondo__sim_say("rondo: %s for %" PRIu64 " s %s\n  (if it just needs longer, raise %s)\n",
                   computing ? "livelock: a thread has run" : "unsupported: a thread has blocked",
                   limit_seconds,
                   computing ? "without reaching a scheduling point"
                             : "in a call that the scheduler does not model",
                   SIM_ENV_WATCHDOG);
    /* The crash handler prints the stack, and ends the run. */
    SIM_SYSCALL(SYS_tgkill, rondo__sim_process_id(), kernel_id, SIGABRT);
}

static void *watch(void *unused)
{
    (void)unused;
    await_silence(limit_seconds);
    if (!rondo__sim_run_judged()) {
        report_stall(rondo__sim_baton_holder());
    }
    await_silence(SECONDS_TO_REPORT);
    rondo__sim_run_abandon();
}

bool rondo__sim_watchdog_start(uint64_t seconds)
{
    limit_seconds = seconds;
    __typeof__(pthread_create) *create =
        (__typeof__(pthread_create) *)rondo__sim_libc("pthread_create", "GLIBC_2.34");

    /* The sanitizer does not know this thread, so it must never get one of the program's signals.
     */
    uint64_t all_signals = UINT64_MAX;
    uint64_t mask = 0;
    SIM_SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, (long)&all_signals, (long)&mask, sizeof mask);
    pthread_t thread;
    int error = create(&thread, NULL, watch, NULL);
    SIM_SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask);
    return error == 0;
}

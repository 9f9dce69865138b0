/* Takes over the process before any constructor runs, if RONDO_SEED asks for that. */
#include "crash.h"
#include "environment.h"
#include "hook.h"
#include "run.h"
#include "server.h"
#include "watchdog.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/personality.h>

enum { DEFAULT_WATCHDOG_SECONDS = 10 };

int __cxa_atexit(void (*handler)(void *), void *argument, void *library);
extern __typeof__(pthread_create) __interceptor_pthread_create __attribute__((weak));

const char *__tsan_default_options(void)
{
    /* The scheduler reports the deadlocks that happen, so it needs no guesses from lock order. And
     * the child of a fork would be blamed for leaking its parent's threads. */
    static const char scheduled[] =
        "halt_on_error=1 atexit_sleep_ms=0 detect_deadlocks=0 report_thread_leaks=0";
    return rondo__sim_setting(SIM_ENV_SEED) ? scheduled : "";
}

static void require(bool condition, const char *problem)
{
    if (!condition) {
        rondo__sim_say("rondo: cannot start the scheduler: %s\n", problem);
        rondo__sim_exit(SIM_EXIT_WRONG_USE);
    }
}

/* Starts again with address randomisation off, as gdb and the rondo command start a program, so
 * that one that hashes pointers replays too. Where that is forbidden, the run goes on as it is. */
static void fix_addresses(char **arguments, char **environment)
{
    static char path[PATH_MAX];
    long persona = SIM_SYSCALL(SYS_personality, 0xffffffff);
    if (persona >= 0 && !(persona & ADDR_NO_RANDOMIZE) && !getauxval(AT_SECURE) &&
        SIM_SYSCALL(SYS_readlinkat, AT_FDCWD, (long)"/proc/self/exe", (long)path, PATH_MAX - 1) >
            0 &&
        SIM_SYSCALL(SYS_personality, persona | ADDR_NO_RANDOMIZE) >= 0) {
        SIM_SYSCALL(SYS_execve, (long)path, (long)arguments, (long)environment);
    }
}

/* Only one thread runs at a time, and the baton passes several times faster within a core. */
static void stay_on_this_core(void)
{
    static cpu_set_t cores;
    unsigned core = 0;
    SIM_SYSCALL(SYS_getcpu, (long)&core);
    CPU_SET(core, &cores);
    SIM_SYSCALL(SYS_sched_setaffinity, 0, sizeof cores, (long)&cores);
}

/* Overwrites SIM_BLANK_SEED, so that a served run has the environment of its replay. */
static void publish_seed(uint64_t seed)
{
    char *text = rondo__sim_setting(SIM_ENV_SEED);
    size_t length = 1;
    for (uint64_t rest = seed; rest >= 10; rest /= 10) {
        length++;
    }
    text[length] = '\0';
    for (; length > 0; seed /= 10) {
        text[--length] = (char)('0' + seed % 10);
    }
}

static void after_exit_handlers(void *unused)
{
    (void)unused;
    rondo__sim_before_exit();
}

static void start(int argument_count, char **arguments, char **environment)
{
    (void)argument_count;
    if (!rondo__sim_setting(SIM_ENV_SEED)) {
        return;
    }
    __tsan_init();
    uint64_t seed = rondo__sim_number_setting(SIM_ENV_SEED, 0, 0);
    uint64_t max_steps = rondo__sim_number_setting(SIM_ENV_MAX_STEPS, 1, SIM_DEFAULT_MAX_STEPS);
    uint64_t watchdog = rondo__sim_number_setting(SIM_ENV_WATCHDOG, 1, DEFAULT_WATCHDOG_SECONDS);
    int socket = (int)rondo__sim_number_setting(SIM_ENV_SERVER, 1, 0);

    require(__interceptor_pthread_create, "this ThreadSanitizer has no __interceptor_ functions");
    fix_addresses(arguments, environment);
    require(rondo__sim_run_prepare(), "out of memory");
    rondo__sim_crash_start();
    /* Registered first and tied to no library, these run after all of the program's own. */
    __cxa_atexit(after_exit_handlers, NULL, NULL);
    at_quick_exit(rondo__sim_before_exit);

    if (socket) {
        seed = rondo__sim_serve(socket);
        publish_seed(seed);
    }
    stay_on_this_core();
    rondo__sim_run_start(socket != 0);
    rondo__sim_schedule_start(seed, max_steps);
    require(rondo__sim_watch_thread_ends(), "no thread-specific key is left");
    require(rondo__sim_watchdog_start(watchdog), "no more threads");
}

__attribute__((section(".preinit_array"), used)) static __typeof__(start) *const start_early =
    start;

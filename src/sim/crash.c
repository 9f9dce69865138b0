#include "crash.h"

#include "os.h"
#include "run.h"
#include "stack.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>

/* The symbolizer runs on it. Pages that it does not touch cost nothing. */
enum { SIGNAL_STACK_BYTES = 256 * 1024 };

/* libc's other name for it. The sanitizer's would put off a signal to a thread that is blocked. */
extern __typeof__(sigaction) __sigaction;

static const int fatal_signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
enum { FATAL_SIGNAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals };

static void on_fatal_signal(int number)
{
    const sim_thread *self = rondo__sim_self;
    rondo__sim_run_step_aside();
    if (rondo__sim_run_judged()) {
        /* The watchdog asks where this thread is. */
        rondo__sim_print_stack(__builtin_return_address(0));
        rondo__sim_run_abandon();
    }
    if (self) {
        rondo__sim_say("rondo: crash: SIG%s in thread %u\n", sigabbrev_np(number), self->number);
        rondo__sim_print_stack(__builtin_return_address(0));
    }
    rondo__sim_run_finish();
    SIM_SYSCALL(SYS_tgkill, rondo__sim_process_id(), rondo__sim_thread_id(), number);
}

void rondo__sim_crash_start(void)
{
    static const struct sigaction action = {.sa_handler = on_fatal_signal,
                                            .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND)};
    for (size_t i = 0; i < FATAL_SIGNAL_COUNT; i++) {
        __sigaction(fatal_signals[i], &action, NULL);
    }
}

void rondo__sim_crash_unblock(void)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < FATAL_SIGNAL_COUNT; i++) {
        mask |= UINT64_C(1) << (fatal_signals[i] - 1);
    }
    SIM_SYSCALL(SYS_rt_sigprocmask, SIG_UNBLOCK, (long)&mask, 0, sizeof mask);
}

void rondo__sim_crash_prepare_thread(sim_thread *self)
{
    if (!self->signal_stack) {
        self->signal_stack = rondo__sim_map(SIGNAL_STACK_BYTES, MAP_PRIVATE);
    }
    if (self->signal_stack) {
        stack_t stack = {.ss_sp = self->signal_stack, .ss_size = SIGNAL_STACK_BYTES};
        SIM_SYSCALL(SYS_sigaltstack, (long)&stack);
    }
    rondo__sim_crash_unblock();
}

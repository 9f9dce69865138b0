/* A run must not be able to tell that it was served, or its replay would differ. So the server
 * makes only raw system calls, which leave no trace in the heap or in the sanitizer. */
#include "server.h"

#include "os.h"
#include "run.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static long checked(long result, const char *action)
{
    if (result < 0) {
        rondo__sim_say("rondo: cannot %s: %s\n", action, strerrordesc_np((int)-result));
        rondo__sim_exit(SIM_EXIT_WRONG_USE);
    }
    return result;
}

static void send_message(int socket, const void *message, size_t size)
{
    SIM_SYSCALL(SYS_sendto, socket, (long)message, (long)size, MSG_NOSIGNAL);
}

/* Waits until the run ends or the command hangs up, and leaves none of its processes behind. */
static int await_run(int run, int socket, int child_signals)
{
    struct pollfd events[] = {{.fd = socket, .events = POLLIN},
                              {.fd = child_signals, .events = POLLIN}};
    siginfo_t ended = {0};
    while (!ended.si_pid && !events[0].revents) {
        struct signalfd_siginfo signal;
        SIM_SYSCALL(SYS_ppoll, (long)events, 2);
        SIM_SYSCALL(SYS_read, child_signals, (long)&signal, sizeof signal);
        /* Not reaped yet, so that nobody else can get its id before the kill. */
        SIM_SYSCALL(SYS_waitid, P_PID, run, (long)&ended, WEXITED | WNOHANG | WNOWAIT);
    }
    SIM_SYSCALL(SYS_kill, -run, SIGKILL);
    SIM_SYSCALL(SYS_kill, run, SIGKILL);
    int status = 0;
    checked(SIM_SYSCALL(SYS_wait4, run, (long)&status), "wait for a run");
    return status;
}

uint64_t rondo__sim_serve(int socket)
{
    uint64_t child_mask = UINT64_C(1) << (SIGCHLD - 1);
    uint64_t mask = 0;
    SIM_SYSCALL(SYS_rt_sigprocmask, SIG_BLOCK, (long)&child_mask, (long)&mask, sizeof mask);
    int child_signals = (int)checked(
        SIM_SYSCALL(SYS_signalfd4, -1, (long)&child_mask, sizeof child_mask, SFD_NONBLOCK),
        "watch for the end of a run");
    send_message(socket, SIM_GREETING, sizeof SIM_GREETING);

    uint64_t seed = 0;
    while (SIM_SYSCALL(SYS_read, socket, (long)&seed, sizeof seed) == sizeof seed) {
        /* Unlike fork, _Fork runs no handlers, so the sanitizer does not notice. */
        int run = _Fork();
        checked(run < 0 ? -errno : 0, "start a run");
        SIM_SYSCALL(SYS_setpgid, run, run);
        if (run == 0) {
            SIM_SYSCALL(SYS_close, socket);
            SIM_SYSCALL(SYS_close, child_signals);
            SIM_SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask);
            return seed;
        }
        int status = await_run(run, socket, child_signals);
        sim_reply reply = rondo__sim_run_collect();
        reply.wait_status = status;
        send_message(socket, &reply, sizeof reply);
    }
    rondo__sim_exit(0);
}

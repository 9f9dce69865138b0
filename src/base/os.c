#include "base/os.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_S = 1000000000, THREAD_STACK_BYTES = 8 << 20 };

uint64_t rondo__now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

void rondo__futex_wait(_Atomic uint32_t *word, uint32_t expected, uint64_t deadline_ns)
{
    const struct timespec deadline = {(time_t)(deadline_ns / NS_PER_S),
                                      (long)(deadline_ns % NS_PER_S)};
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
            deadline_ns == RONDO__NO_DEADLINE ? NULL : &deadline, NULL, FUTEX_BITSET_MATCH_ANY);
}

void rondo__futex_wake_one(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

void rondo__futex_wake_all(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

void rondo__yield(void)
{
    sched_yield();
}

/* Spins are measured by the clock because a pause takes from 10 to 140 cycles, by processor. */
uint64_t rondo__spin_for(uint64_t duration_ns)
{
    uint64_t now_ns = rondo__now_ns();
    for (const uint64_t end_ns = now_ns + duration_ns; now_ns < end_ns; now_ns = rondo__now_ns()) {
#if defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        __asm__ volatile("yield");
#endif
    }
    return now_ns;
}

int rondo__thread_start(void *(*run)(void *argument), void *argument)
{
    /* Faults stay deliverable, so that a crash in a kernel reaches the program's handler. */
    static const int own_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof own_signals / sizeof *own_signals; i++) {
        sigdelset(&blocked, own_signals[i]);
    }

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);

    sigset_t callers;
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    const int error = pthread_create(&thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}

void rondo__thread_name(const char *name)
{
    pthread_setname_np(pthread_self(), name);
}

size_t rondo__stack_room_bytes(void)
{
    static _Thread_local struct {
        bool asked;
        void *low;
        size_t bytes;
    } stack;

    if (!stack.asked) {
        stack.asked = true;
        pthread_attr_t attributes;
        if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
            pthread_attr_getstack(&attributes, &stack.low, &stack.bytes);
            pthread_attr_destroy(&attributes);
        }
    }
    const size_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.low;
    return room < stack.bytes ? room : 0;
}

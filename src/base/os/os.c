#include "base/os/os.h"

#include "base/os/census.h"
#include "base/os/placement.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_S = 1000000000 };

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
    const bool counted = deadline_ns == RONDO__NO_DEADLINE && rondo__census_has_caller();
    if (counted) {
        rondo__census_sleep();
    }
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
            deadline_ns == RONDO__NO_DEADLINE ? NULL : &deadline, NULL, FUTEX_BITSET_MATCH_ANY);
    if (counted) {
        rondo__census_wake();
    }
}

void rondo__futex_wake_one(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

void rondo__futex_wake_all(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

void rondo__sleep_for(uint64_t duration_ns)
{
    _Atomic uint32_t never_woken = 0;
    for (const uint64_t end_ns = rondo__now_ns() + duration_ns; rondo__now_ns() < end_ns;) {
        rondo__futex_wait(&never_woken, 0, end_ns);
    }
}

void rondo__yield(void)
{
    sched_yield();
}

/* Spins are measured by the clock because a pause takes from 10 to 140 cycles, by processor. */
uint64_t rondo__spin_for(uint64_t duration_ns)
{
    if (rondo__placement_cpu_count() == 1) {
        rondo__yield();
        return rondo__now_ns();
    }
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

void rondo__prefault(void *start, size_t bytes)
{
    const size_t offset = (uintptr_t)start % (size_t)getpagesize();
    madvise((char *)start - offset, offset + bytes, MADV_POPULATE_WRITE);
}

void rondo__thread_name(const char *name)
{
    pthread_setname_np(pthread_self(), name);
}

void rondo__thread_wake_on_time(void)
{
    prctl(PR_SET_TIMERSLACK, 1000UL);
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

/* What the families of hooks share.
 *
 * A hook is a strong definition of a libc function in the executable, so calls from shared
 * libraries reach it too. It decides when the operation happens. The sanitizer's interceptor then
 * performs it, without blocking, and so sees the program's own synchronisation and nothing else. */
#ifndef RONDO_SIM_HOOK_H
#define RONDO_SIM_HOOK_H

#include "clock.h"
#include "os.h"
#include "sanitizer.h"
#include "schedule.h"

#include <errno.h>

/* Declares that this file calls SIM_NEXT(name): what the program would call without the hook. */
#define SIM_HOOKS(name)                                                                            \
    extern __typeof__(name) __interceptor_##name __attribute__((weak));                            \
    static _Atomic(sim_function) next_##name

#define SIM_NEXT(name)                                                                             \
    (__interceptor_##name ? __interceptor_##name                                                   \
                          : (__typeof__(name) *)rondo__sim_next(#name, &next_##name))

/* The sanitizer learns of a frame from the function that it calls. This does that for a hook's
 * caller until the block ends, so that reports have the line of the call. */
#define SIM_SHOW_CALLER()                                                                          \
    __attribute__((cleanup(sim_hide_caller), unused)) const bool caller_shown =                    \
        (__tsan_func_entry(__builtin_return_address(0)), true)

static inline void sim_hide_caller(const bool *shown)
{
    (void)shown;
    __tsan_func_exit();
}

/* When a timed call gives up. */
typedef struct sim_timeout {
    clockid_t clock;
    const struct timespec *time; /* NULL for never */
} sim_timeout;

#define SIM_NO_TIMEOUT ((sim_timeout){CLOCK_REALTIME, NULL})

/* Blocks as `wait` says, until `timeout`. Returns 0 if woken, else ETIMEDOUT or EINVAL. */
static inline int sim_block_until(sim_wait wait, sim_timeout timeout)
{
    /* For libc, a time before 1970 is merely past. */
    if (timeout.time && timeout.time->tv_sec >= 0 && !rondo__sim_time_valid(timeout.time)) {
        return EINVAL;
    }
    wait.deadline = rondo__sim_deadline_at(timeout.clock, timeout.time);
    return rondo__sim_block(&wait) ? 0 : ETIMEDOUT;
}

/* Passes on the result of an unlock. All waiters try again, so the strategy picks the winner. */
static inline int sim_unlocked(const void *lock, int result)
{
    rondo__sim_wake(lock, SIM_ALL, SIM_ANY_BITS);
    return result;
}

/* Sets errno, for the calls that report errors that way. */
static inline int sim_errno_result(int error)
{
    if (error) {
        errno = error;
        return -1;
    }
    return 0;
}

/* For condition variables. Neither begins with a step. */
int rondo__sim_mutex_lock(pthread_mutex_t *mutex, sim_timeout timeout);
int rondo__sim_mutex_unlock(pthread_mutex_t *mutex);

/* Called once, by the main thread, before any other key is created. */
bool rondo__sim_watch_thread_ends(void);

/* The last step of a process. */
void rondo__sim_before_exit(void);

#endif

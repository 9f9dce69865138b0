/* Creating, ending and joining threads. Detaching and pthread_exit need no hook. */
#include "hook.h"
#include "run.h"

#include <limits.h>
#include <stdlib.h>

SIM_HOOKS(pthread_create);
SIM_HOOKS(pthread_join);
SIM_HOOKS(pthread_tryjoin_np);
SIM_HOOKS(pthread_timedjoin_np);
SIM_HOOKS(pthread_clockjoin_np);
SIM_HOOKS(pthread_cancel);

static pthread_key_t end_key;

/* After pthread_exit in main, the process ends with its last thread. libc would wait for the
 * watchdog too, so the main thread stays to do it. */
static _Noreturn void outlive_other_threads(void)
{
    sim_wait wait = {.kind = SIM_WAIT_ALL_THREADS, .object = &end_key, .deadline = SIM_NEVER};
    while (rondo__sim_threads.count > 1) {
        rondo__sim_block(&wait);
    }
    exit(0);
}

/* Destructors of keys run in rounds. By setting its value again, this one gets into the last round,
 * after those of the program, and after the one in which the sanitizer retires the thread. */
static void on_thread_end(void *thread)
{
    sim_thread *self = thread;
    if (++self->destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(end_key, self);
    } else if (self->number == 0) {
        outlive_other_threads();
    } else {
        rondo__sim_wake(self, SIM_ALL, SIM_ANY_BITS);
        rondo__sim_wake(&end_key, SIM_ALL, SIM_ANY_BITS);
        rondo__sim_leave();
    }
}

bool rondo__sim_watch_thread_ends(void)
{
    return pthread_key_create(&end_key, on_thread_end) == 0 &&
           pthread_setspecific(end_key, rondo__sim_self) == 0;
}

static void *run_thread(void *thread)
{
    sim_thread *self = thread;
    rondo__sim_enter(self);
    pthread_setspecific(end_key, self);
    return self->start(self->argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*routine)(void *),
                   void *arg)
{
    if (!rondo__sim_self) {
        return SIM_NEXT(pthread_create)(thread, attr, routine, arg);
    }
    SIM_SHOW_CALLER();
    sim_thread *created = rondo__sim_admit();
    created->start = routine;
    created->argument = arg;
    int error = SIM_NEXT(pthread_create)(thread, attr, run_thread, created);
    if (error) {
        rondo__sim_thread_remove(created);
        return error;
    }
    created->handle = *thread;
    rondo__sim_progress();
    rondo__sim_step(SIM_OP_CREATE);
    return 0;
}

static sim_thread *find_other(pthread_t handle)
{
    for (size_t i = 0; i < rondo__sim_threads.count; i++) {
        sim_thread *thread = rondo__sim_threads.items[i];
        if (thread != rondo__sim_self && pthread_equal(thread->handle, handle)) {
            return thread;
        }
    }
    return NULL;
}

static int join(pthread_t handle, void **result, sim_timeout timeout)
{
    rondo__sim_step(SIM_OP_WAIT);
    const sim_thread *thread = find_other(handle);
    if (thread && thread->number == 0) {
        rondo__sim_unsupported("joining the main thread");
    }
    sim_wait wait = {.kind = SIM_WAIT_THREAD, .object = thread};
    int error = thread ? sim_block_until(wait, timeout) : 0;
    return error ? error : SIM_NEXT(pthread_join)(handle, result);
}

int pthread_join(pthread_t th, void **thread_return)
{
    if (!rondo__sim_self) {
        return SIM_NEXT(pthread_join)(th, thread_return);
    }
    SIM_SHOW_CALLER();
    return join(th, thread_return, SIM_NO_TIMEOUT);
}

int pthread_timedjoin_np(pthread_t th, void **thread_return, const struct timespec *abstime)
{
    if (!rondo__sim_self) {
        return SIM_NEXT(pthread_timedjoin_np)(th, thread_return, abstime);
    }
    return join(th, thread_return, (sim_timeout){CLOCK_REALTIME, abstime});
}

int pthread_clockjoin_np(pthread_t th, void **thread_return, clockid_t clockid,
                         const struct timespec *abstime)
{
    if (!rondo__sim_self) {
        return SIM_NEXT(pthread_clockjoin_np)(th, thread_return, clockid, abstime);
    }
    return join(th, thread_return, (sim_timeout){clockid, abstime});
}

int pthread_tryjoin_np(pthread_t th, void **thread_return)
{
    if (!rondo__sim_self) {
        return SIM_NEXT(pthread_tryjoin_np)(th, thread_return);
    }
    rondo__sim_step(SIM_OP_WAIT);
    return find_other(th) ? EBUSY : SIM_NEXT(pthread_join)(th, thread_return);
}

int pthread_cancel(pthread_t th)
{
    if (rondo__sim_self) {
        /* The target would stay blocked, which would look like a deadlock. */
        rondo__sim_unsupported("pthread_cancel");
    }
    return SIM_NEXT(pthread_cancel)(th);
}

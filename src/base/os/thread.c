/* Starting Rondo's threads, for os.h. */
#include "base/error.h"
#include "base/os/census.h"
#include "base/os/float_mode.h"
#include "base/os/os.h"
#include "base/os/placement.h"
#include "base/os/signals.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum { STACK_BYTES = 8 << 20, AMPLE_STACK_BYTES = 1 << 20 };

#ifdef RONDO__SCHEDULED

/* The scheduler runs one thread at a time, and has no model of priorities or of /proc. */
static int create(pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    pthread_t thread;
    pthread_attr_setdetachstate(attributes, PTHREAD_CREATE_DETACHED);
    return pthread_create(&thread, attributes, run, argument);
}

#else

typedef struct thread_startup {
    void *(*run)(void *argument);
    void *argument;
    bool started_by_program; /* otherwise it has inherited the right attributes */
} thread_startup;

static void *begin(void *allocated)
{
    const thread_startup startup = *(thread_startup *)allocated;
    free(allocated);
    if (startup.started_by_program) {
        rondo__placement_set_own_priority();
    }
    rondo__float_reset();
    rondo__census_join();
    startup.run(startup.argument);
    rondo__census_leave();
    return NULL;
}

static int create(pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    const bool started_by_program = !rondo__census_has_caller();
    thread_startup *startup = malloc(sizeof *startup);
    if (!startup) {
        return ENOMEM;
    }
    *startup = (thread_startup){run, argument, started_by_program};
    pthread_t thread;
    const int error = pthread_create(&thread, attributes, begin, startup);
    if (error) {
        free(startup);
        return error;
    }
    if (started_by_program) {
        /* The creator sets the affinity, because the new thread might never get to run on the
         * processor that it inherits from the creator. */
        rondo__placement_set_affinity(thread);
        rondo__census_add_starter();
    }
    pthread_detach(thread);
    return 0;
}

#endif

int rondo__thread_start(void *(*run)(void *argument), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);

    const rondo__signals callers = rondo__signals_block();
    const int error = create(&attributes, run, argument);
    rondo__signals_restore(callers);
    pthread_attr_destroy(&attributes);
    return error;
}

typedef struct deep_call {
    void (*run)(void *argument);
    void *argument;
    rondo__saved_error error;
} deep_call;

static void *make_deep_call(void *data)
{
    deep_call *call = data;
    rondo__error_restore(&call->error);
    call->run(call->argument);
    rondo__error_save(&call->error);
    return NULL;
}

int rondo__call_with_deep_stack(void (*run)(void *argument), void *argument)
{
    if (rondo__stack_room_bytes() >= AMPLE_STACK_BYTES) {
        run(argument);
        return 0;
    }
    deep_call call = {.run = run, .argument = argument};
    rondo__error_save(&call.error);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    const rondo__signals callers = rondo__signals_block();
    const int error = pthread_create(&thread, &attributes, make_deep_call, &call);
    rondo__signals_restore(callers);
    pthread_attr_destroy(&attributes);
    if (!error) {
        pthread_join(thread, NULL);
        rondo__error_restore(&call.error);
    }
    return error;
}

#include "core/process.h"

#include <pthread.h>

bool rondo__forked;

/* Not a rondo__once, which a fork in the middle would leave running for ever. */
static pthread_once_t first_use = PTHREAD_ONCE_INIT;
static bool watching_forks;

static void note_fork(void)
{
    rondo__forked = true;
}

static void watch_forks(void)
{
    watching_forks = pthread_atfork(NULL, NULL, note_fork) == 0;
}

void rondo__explain_fork(const char *call)
{
    rondo__set_error("%s: this process was forked after its parent used Rondo, whose threads it "
                     "lacks; fork before the first use, or exec",
                     call);
}

rondo_status rondo__process_use(const char *call)
{
    if (rondo__forked) {
        rondo__explain_fork(call);
        return RONDO_ERR_FORKED;
    }
    pthread_once(&first_use, watch_forks);
    return watching_forks ? RONDO_OK : RONDO_OUT_OF_MEMORY(call);
}

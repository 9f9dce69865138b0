/* First use, and what a fork does after it.
 *
 * Rondo is never shut down. Its threads are detached and its globals have no destructors, so it
 * works in exit handlers, and exit with work pending just ends that work. */
#ifndef RONDO_CORE_PROCESS_H
#define RONDO_CORE_PROCESS_H

#include "base/error.h"

/* Set only in a new child, while that has one thread. Rondo's threads are gone there, and any lock
 * may be held for ever, so nothing may be touched. */
extern bool rondo__forked;

/* Opens each call that takes no handle. */
rondo_status rondo__process_use(const char *call);

__attribute__((cold)) void rondo__explain_fork(const char *call);

/* Opens each call that takes a handle. `name` is what the message calls it. */
static inline rondo_status rondo__enter(const char *call, const void *handle, const char *name)
{
    if (!handle) {
        return RONDO_REFUSE("%s: %s is NULL", call, name);
    }
    if (rondo__forked) {
        rondo__explain_fork(call);
        return RONDO_ERR_FORKED;
    }
    return RONDO_OK;
}

/* Refuses a NULL `out`, and otherwise clears it for the case of failure. */
#define RONDO_CLEAR_RESULT(call, out)                                                              \
    do {                                                                                           \
        if (!(out)) {                                                                              \
            return RONDO_REFUSE("%s: " #out " is NULL", (call));                                   \
        }                                                                                          \
        *(out) = 0;                                                                                \
    } while (0)

#endif

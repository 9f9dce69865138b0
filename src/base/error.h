/* Error reporting: the thread-local message behind rondo_last_error, and macros that set it and
 * return a status. */
#ifndef RONDO_BASE_ERROR_H
#define RONDO_BASE_ERROR_H

#include "base/os/thread_text.h"

#include <rondo/status.h>

/* Sets this thread's rondo_last_error. The arguments may include the previous message. */
__attribute__((cold, format(printf, 1, 2))) void rondo__set_error(const char *format, ...);

/* A copy of the message, for a call that succeeds even if something that it attempts fails. */
typedef struct rondo__saved_error {
    char message[RONDO__MESSAGE_BYTES];
} rondo__saved_error;
void rondo__error_save(rondo__saved_error *out_saved);
void rondo__error_restore(const rondo__saved_error *saved);

/* Puts the message back at the end of the block. Work that a thread does for a command needs this,
 * since its failure belongs to the command, and not to the call that the thread is in. */
#define RONDO_KEEP_LAST_ERROR()                                                                    \
    __attribute__((cleanup(rondo__error_restore))) rondo__saved_error rondo__kept_error;           \
    rondo__error_save(&rondo__kept_error)

/* Sets the message and evaluates to the status. It is a macro so that static analysers see which
 * status results. */
#define RONDO_FAIL(status, ...) (rondo__set_error(__VA_ARGS__), (rondo_status)(status))
#define RONDO_REFUSE(...) RONDO_FAIL(RONDO_ERR_INVALID, __VA_ARGS__)
#define RONDO_OUT_OF_MEMORY(call) RONDO_FAIL(RONDO_ERR_NO_MEMORY, "%s: out of memory", (call))

/* Returns from the calling function unless `expression` gives RONDO_OK. */
#define RONDO_TRY(expression)                                                                      \
    do {                                                                                           \
        const rondo_status rondo__status = (expression);                                           \
        if (rondo__status != RONDO_OK) {                                                           \
            return rondo__status;                                                                  \
        }                                                                                          \
    } while (0)

#endif

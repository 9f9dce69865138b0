#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void rondo__set_error(const char *format, ...)
{
    char message[RONDO__MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    rondo__thread_text_set(RONDO__LAST_ERROR, message);
}

const char *rondo_last_error(void)
{
    return rondo__thread_text(RONDO__LAST_ERROR);
}

void rondo__error_save(rondo__saved_error *out_saved)
{
    const char *message = rondo__thread_text(RONDO__LAST_ERROR);
    memcpy(out_saved->message, message, strlen(message) + 1);
}

void rondo__error_restore(const rondo__saved_error *saved)
{
    rondo__thread_text_set(RONDO__LAST_ERROR, saved->message);
}

const char *rondo_status_name(rondo_status status)
{
#define NAME(constant)                                                                             \
    case constant:                                                                                 \
        return #constant
    switch (status) { /* no default, so that the compiler notices a missing one */
        NAME(RONDO_OK);
        NAME(RONDO_ERR_INVALID);
        NAME(RONDO_ERR_NO_DEVICE);
        NAME(RONDO_ERR_UNSUPPORTED);
        NAME(RONDO_ERR_NO_MEMORY);
        NAME(RONDO_ERR_LIMIT);
        NAME(RONDO_ERR_TIMEOUT);
        NAME(RONDO_ERR_TASK_FAILED);
        NAME(RONDO_ERR_SKIPPED);
        NAME(RONDO_ERR_DEVICE);
        NAME(RONDO_ERR_DEADLOCK);
        NAME(RONDO_ERR_MISMATCH);
        NAME(RONDO_ERR_FORKED);
        NAME(RONDO_NOT_READY);
    }
#undef NAME
    return "(not a rondo_status)";
}

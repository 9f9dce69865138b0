#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local rondo__saved_error last_error;

void rondo__set_error(const char *format, ...)
{
    char message[RONDO__MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error.message, message, strlen(message) + 1);
}

const char *rondo_last_error(void)
{
    return last_error.message;
}

void rondo__error_save(rondo__saved_error *out_saved)
{
    *out_saved = last_error;
}

void rondo__error_restore(const rondo__saved_error *saved)
{
    last_error = *saved;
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

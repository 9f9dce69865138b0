/* Runs a command once, for real and without the scheduler: a fixture, or a listing of tests. */
#ifndef RONDO_TOOL_NATIVE_RUN_H
#define RONDO_TOOL_NATIVE_RUN_H

#include "tool/runner/test_context.h"

typedef struct native_run {
    bool ended;       /* false if it was killed */
    bool has_flooded; /* it was killed for printing more than MAX_OUTPUT_MIB */
    int wait_status;
    double seconds;
    char *output; /* its standard output */
    char *errors; /* its standard error */
} native_run;

typedef enum native_role {
    NATIVE_LISTING,
    NATIVE_SETUP,   /* what it leaves running lives on, since that may be a server for the tests */
    NATIVE_CLEANUP, /* an interrupt does not end it */
} native_role;

/* The command has empty input, and is killed after `seconds`. */
native_run native_start_and_wait(char *const *command, const test_context *context,
                                 native_role role, double seconds);

/* For a build system's listing. Fails unless it ends within a few minutes. */
native_run native_list(char *const *command, const test_context *context);

void native_run_free(native_run *run);

#endif

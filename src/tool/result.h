/* What came of testing one program or scenario. */
#ifndef RONDO_TOOL_RESULT_H
#define RONDO_TOOL_RESULT_H

#include "capture.h"
#include "sim/protocol.h"

#include <stddef.h>

typedef enum outcome {
    OUTCOME_PASSED,
    OUTCOME_FAILED,
    OUTCOME_ERROR, /* it could not be tested, which says nothing about bugs */
    OUTCOME_INTERRUPTED,
} outcome;

typedef struct result {
    const char *name;
    outcome outcome;
    bool native;
    uint64_t runs;
    uint64_t steps; /* of all runs */
    double seconds;

    /* The run that went wrong, if `kind` is set. The texts are printable, and owned. */
    const char *kind;
    uint64_t seed;
    uint64_t hash;
    int exit_status; /* if the kind is "exit" */
    char *summary;
    char *output;
    char *replay;
} result;

/* Sets the outcome, kind, summary and output from the way in which a run went wrong. */
void result_diagnose(result *found, sim_verdict verdict, int wait_status, const capture *output);

void result_print(const result *found);
void result_free(result *found);

/* The exit status for all of them. */
int results_status(const result *results, size_t count);

#endif

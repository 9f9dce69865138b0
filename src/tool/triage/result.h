/* The result of testing one program or scenario, and its findings: one for each cause of
 * failure. */
#ifndef RONDO_TOOL_RESULT_H
#define RONDO_TOOL_RESULT_H

#include "tool/search/coverage.h"
#include "tool/triage/source_excerpt.h"
#include "tool/triage/story.h"

#define KIND_ASSERTION "assertion"
#define KIND_HANG "hang"
#define KIND_UNSUPPORTED "unsupported"
#define KIND_NONDETERMINISTIC "nondeterministic"
#define KIND_REFUSED "refused" /* there was no run, so there is only a summary and an output */

#define NOT_RUN_TO_ITS_END "%s had not ended after %.1f s, and --time allowed no more"
#define NOTE_SOME_SKIPPED "the test skipped itself in some of the schedules: %s"

typedef enum outcome {
    OUTCOME_PASSED,
    OUTCOME_FAILED,
    OUTCOME_ERROR, /* it could not be tested, which says nothing about bugs */
    OUTCOME_INTERRUPTED,
    OUTCOME_SKIPPED,
    OUTCOME_KNOWN,   /* all of its findings are in the file of known failures */
    OUTCOME_NOT_RUN, /* --time was over before a run of it ended */
    OUTCOME_COUNT,
} outcome;

/* The first run that failed for one cause. The strings are printable, and the finding owns them. */
typedef struct finding {
    char *kind;
    char *summary;
    char *cause; /* equal for runs that failed in the same way at the same lines */
    char *output;
    char *replay;
    uint64_t count;  /* of the runs with this cause */
    int exit_status; /* if the kind is "exit" */
    bool is_known;   /* it is in the file of known failures */

    /* These are set only for a run under the scheduler, and the strings may be NULL even then. */
    uint64_t run; /* its place in the search, counting from 1 */
    uint64_t seed;
    uint64_t hash;
    uint64_t steps;
    uint64_t preemptions;
    uint64_t stale_loads;
    char *weak_memory; /* a sentence on whether the failure needs stale loads */
    char *delays;      /* likewise for a delayed thread, */
    char *spurious;    /* a spurious wake-up or failure, */
    char *cores;       /* and a certain number of cores */
    story told;
    source_list sources; /* of the story */
    char *file;          /* the saved schedule */
} finding;

typedef struct result {
    char *name;
    bool native;
    bool interrupted;
    bool settled;  /* more schedules could show nothing else */
    char *skipped; /* why, if it was disabled or skipped itself in every run; or NULL */
    char *not_run; /* why, if --time ended the search before it could tell; or NULL */
    uint64_t runs;
    uint64_t steps; /* of all runs */
    double seconds;
    coverage covered;
    finding *findings;
    size_t finding_count;
    char **notes; /* sentences on what was not checked, or could not be judged */
    size_t note_count;

    const finding *replayed; /* the one run of a replay, even if it did not fail; or NULL */

    /* For an exhaustive search; otherwise `bounds` is NULL. A replay or a merge can be unfinished
     * too. */
    uint64_t executions;    /* runs that went to their end and passed */
    char *bounds;           /* in words */
    const char *unfinished; /* why, or NULL */

    uint64_t shard_index;
    uint64_t shard_count;
    char *search; /* the same in all shards of one search; may be NULL */
} result;

/* Whether the finding says that the program cannot be tested, rather than that it has a bug. */
bool finding_is_error(const finding *found);
bool finding_has_run(const finding *found);
void finding_free(finding *found);

/* Takes ownership of `bug`. If a finding has the same cause, the earlier run is kept and the counts
 * are added. The findings stay in the order of their runs. */
void result_add(result *found, finding bug);

/* Adds an error that says why the program could not be run. The first line of `message` is its
 * summary. */
void result_refuse(result *found, const char *message);

/* Adds the runs, the coverage and the notes of `part`, which is a shard or a slice of the same
 * search, and takes over its findings. `whole` starts with only a name. Its time is left alone. */
void result_combine(result *whole, result *part);

/* Takes ownership of `note`, which must be printable. A repeated note is dropped. */
void result_note(result *found, char *note);

outcome result_outcome(const result *found);
void result_free(result *found);

/* The exit status for all of them. It is EXIT_SKIPPED only if all were skipped. */
int results_status(const result *results, size_t count);

#endif

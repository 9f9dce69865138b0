#include "result.h"

#include "tool.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* The rest of the line from the first `marker` on, less `skipped` bytes; or NULL. */
static char *line_from(const char *output, const char *marker, size_t skipped)
{
    const char *start = strstr(output, marker);
    if (!start) {
        return NULL;
    }
    start += skipped;
    return text_format("%.*s", (int)strcspn(start, "\n"), start);
}

static void diagnose_sanitizer(result *found)
{
    static const char marker[] = "SUMMARY: ThreadSanitizer: ";
    found->summary = line_from(found->output, marker, strlen(marker));
    found->kind = found->summary && strstr(found->summary, "data race") ? "race" : "sanitizer";
}

static void diagnose_verdict(result *found, const char *kind)
{
    char *marker = text_format("rondo: %s: ", kind);
    found->kind = kind;
    found->summary = line_from(found->output, marker, strlen("rondo: "));
    free(marker);
}

static void diagnose_status(result *found, int status)
{
    if (WIFEXITED(status)) {
        found->kind = "exit";
        found->exit_status = WEXITSTATUS(status);
        found->summary = text_format("exit status %d", WEXITSTATUS(status));
        return;
    }
    int number = WTERMSIG(status);
    char *assertion = number == SIGABRT ? line_from(found->output, "Assertion `", 0) : NULL;
    found->kind = assertion ? "assertion" : "crash";
    found->summary = assertion ? assertion : text_format("crash: %s", strsignal(number));
}

void result_diagnose(result *found, sim_verdict verdict, int wait_status, const capture *output)
{
    found->output = capture_text(output);
    found->outcome = verdict == SIM_UNSUPPORTED ? OUTCOME_ERROR : OUTCOME_FAILED;
    switch (verdict) {
    case SIM_SANITIZER_REPORT:
        diagnose_sanitizer(found);
        break;
    case SIM_DEADLOCK:
        diagnose_verdict(found, "deadlock");
        break;
    case SIM_LIVELOCK:
        diagnose_verdict(found, "livelock");
        break;
    case SIM_UNSUPPORTED:
        diagnose_verdict(found, "unsupported");
        break;
    default:
        diagnose_status(found, wait_status);
    }
    if (!found->summary) {
        found->summary = text_format("%s", found->kind);
    }
}

/* Indented, so that none of the program's lines can pass for one of this command's. */
static void print_output(const char *output)
{
    while (*output) {
        int length = (int)strcspn(output, "\n");
        printf("%s%.*s\n", length ? "  " : "", length, output);
        output += length + (output[length] == '\n');
    }
}

void result_print(const result *found)
{
    static const char *const labels[] = {[OUTCOME_PASSED] = "ok",
                                         [OUTCOME_FAILED] = "FAILED",
                                         [OUTCOME_ERROR] = "ERROR",
                                         [OUTCOME_INTERRUPTED] = "interrupted"};
    char *name = text_printable(found->name, strlen(found->name));
    printf("%-6s %s: ", labels[found->outcome], name);
    free(name);
    if (found->kind) {
        printf("%s; ", found->summary);
    }
    if (found->native) {
        printf("native");
    } else if (found->kind) {
        printf("seed %" PRIu64, found->seed);
    } else {
        printf("%" PRIu64 " schedule%s, %" PRIu64 " steps", found->runs,
               found->runs == 1 ? "" : "s", found->steps);
    }
    printf(", %.1f s\n", found->seconds);
    if (found->kind) {
        print_output(found->output);
        if (!found->native) {
            printf("schedule: %016" PRIx64 "\n", found->hash);
        }
        printf("replay: %s\n", found->replay);
    }
    fflush(stdout);
}

void result_free(result *found)
{
    free(found->summary);
    free(found->output);
    free(found->replay);
    found->summary = found->output = found->replay = NULL;
}

int results_status(const result *results, size_t count)
{
    int status = EXIT_CLEAN;
    for (size_t i = 0; i < count; i++) {
        if (results[i].outcome == OUTCOME_FAILED) {
            return EXIT_BUG;
        }
        if (results[i].outcome != OUTCOME_PASSED) {
            status = EXIT_WRONG_USE;
        }
    }
    return status;
}

/* The report on standard output, and the sentences that the other formats share with it. */
#include "tool/report/report.h"
#include "tool/support/support.h"

#include <inttypes.h>
#include <string.h>

/* Indenting keeps the program's lines from being mistaken for the command's own, such as
 * `replay:`. */
static void write_indented(const char *text, FILE *stream)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        fprintf(stream, "%s%.*s\n", length ? "  " : "", length, text);
        text += length + (text[length] == '\n');
    }
}

void report_write_length(const finding *bug, FILE *stream)
{
    fprintf(stream, "%" PRIu64 " step%s, %" PRIu64 " preemption%s", bug->steps, plural(bug->steps),
            bug->preemptions, plural(bug->preemptions));
    if (bug->stale_loads > 0) {
        fprintf(stream, ", %" PRIu64 " stale load%s", bug->stale_loads, plural(bug->stale_loads));
    }
}

static void write_condition(const char *name, const char *verdict, FILE *stream)
{
    if (verdict) {
        fprintf(stream, "%s: %s\n", name, verdict);
    }
}

void report_write_details(const finding *bug, FILE *stream)
{
    write_indented(bug->output, stream);
    if (bug->told.text) {
        fputs("story: ", stream);
        report_write_length(bug, stream);
        fputc('\n', stream);
        write_indented(bug->told.text, stream);
    }
    write_condition("weak memory", bug->weak_memory, stream);
    write_condition("delay", bug->delays, stream);
    write_condition("spurious wake-up", bug->spurious, stream);
    write_condition("cores", bug->cores, stream);
}

void report_write_extent(const result *found, FILE *stream)
{
    if (!found->bounds) {
        fprintf(stream, "%" PRIu64 " schedule%s", found->runs, plural(found->runs));
    } else if (found->unfinished) {
        fprintf(stream, "did not finish: after %" PRIu64 " execution%s, %s", found->executions,
                plural(found->executions), found->unfinished);
    } else {
        fprintf(stream, "all %" PRIu64 " executions checked", found->executions);
    }
}

void report_write_coverage(const result *found, FILE *stream)
{
    const coverage *covered = &found->covered;
    if (found->bounds) {
        fprintf(stream, "bounds: %s", found->bounds);
        return;
    }
    if (covered->pair_count == 0) {
        fputs("no two threads communicated through a lock or an atomic", stream);
        return;
    }
    fprintf(stream, "saw %zu of %zu reads-from pairs, and ", covered->seen_count,
            covered->pair_count);
    if (coverage_is_saturated(covered)) {
        fprintf(stream, "no new one in the last %" PRIu64 " schedule%s", covered->quiet_runs,
                plural(covered->quiet_runs));
    } else {
        fputs("was still seeing new ones; a longer search may find more", stream);
    }
}

static void print_finding(const result *found, const finding *bug)
{
    printf("%-6s %s: %s", finding_is_error(bug) ? "ERROR" : "FAILED", found->name, bug->summary);
    if (!finding_has_run(bug)) {
        putchar('\n');
        write_indented(bug->output, stdout);
        return;
    }
    if (found->native) {
        printf("; native, %.1f s\n", found->seconds);
    } else if (found->bounds) {
        printf("; execution %" PRIu64 ", %.1f s\n", bug->run, found->seconds);
    } else {
        printf("; seed %" PRIu64 ", %.1f s\n", bug->seed, found->seconds);
    }
    if (bug->count > 1 || found->finding_count > 1) {
        printf("cause: %s (%" PRIu64 " of %" PRIu64 " schedules)\n", bug->cause, bug->count,
               found->runs);
    }
    report_write_details(bug, stdout);
    if (!found->native) {
        printf("schedule: %016" PRIx64 "\n", bug->hash);
    }
    if (bug->file) {
        printf("saved: %s\n", bug->file);
    }
    printf("replay: %s\n", bug->replay);
}

void report_print_findings(const result *found)
{
    for (size_t i = 0; i < found->finding_count; i++) {
        if (!found->findings[i].is_known) {
            print_finding(found, &found->findings[i]);
        }
    }
    fflush(stdout);
}

void report_print(const result *found)
{
    report_print_findings(found);
    if (result_outcome(found) == OUTCOME_SKIPPED) {
        printf("skipped %s: %s\n", found->name, found->skipped);
    } else if (result_outcome(found) == OUTCOME_NOT_RUN) {
        printf("not run %s: %s\n", found->name, found->not_run);
    } else if (found->finding_count == 0) {
        printf("%-6s %s: ",
               found->interrupted  ? "interrupted"
               : found->unfinished ? "unfinished"
                                   : "ok",
               found->name);
        if (found->native) {
            printf("native, %.1f s\n", found->seconds);
        } else {
            report_write_extent(found, stdout);
            if (found->bounds) {
                printf("; %" PRIu64 " run%s", found->runs, plural(found->runs));
            }
            printf(", %" PRIu64 " steps, %.1f s\n       ", found->steps, found->seconds);
            report_write_coverage(found, stdout);
            putchar('\n');
        }
    }
    for (size_t i = 0; i < found->note_count; i++) {
        printf("note:  %s\n", found->notes[i]);
    }
    fflush(stdout);
}

#include "report.h"
#include "tool.h"

#include <inttypes.h>
#include <string.h>

/* So that none of the program's lines can pass for one of this command's. */
static void write_indented(const char *text, FILE *stream)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        fprintf(stream, "%s%.*s\n", length ? "  " : "", length, text);
        text += length + (text[length] == '\n');
    }
}

void report_write_account(const finding *bug, FILE *stream)
{
    write_indented(bug->output, stream);
    if (bug->story) {
        fprintf(stream, "story: %" PRIu64 " step%s, %" PRIu64 " preemption%s\n", bug->steps,
                plural(bug->steps), bug->preemptions, plural(bug->preemptions));
        write_indented(bug->story, stream);
    }
}

void report_write_coverage(const coverage *covered, FILE *stream)
{
    if (covered->pair_count == 0) {
        fputs("no two threads met at a lock or an atomic", stream);
        return;
    }
    fprintf(stream, "saw %zu of %zu reads-from pairs, and ", covered->seen_count,
            covered->pair_count);
    if (coverage_is_saturated(covered)) {
        fprintf(stream, "no new one in the last %" PRIu64 " schedule%s", covered->quiet_runs,
                plural(covered->quiet_runs));
    } else {
        fputs("was still seeing new ones: search longer", stream);
    }
}

static void print_finding(const result *found, const finding *bug)
{
    printf("%-6s %s: %s; ", finding_is_error(bug) ? "ERROR" : "FAILED", found->name, bug->summary);
    if (found->native) {
        printf("native, %.1f s\n", found->seconds);
    } else {
        printf("seed %" PRIu64 ", %.1f s\n", bug->seed, found->seconds);
    }
    if (bug->count > 1 || found->finding_count > 1) {
        printf("cause: %s (%" PRIu64 " of %" PRIu64 " schedules)\n", bug->cause, bug->count,
               found->runs);
    }
    report_write_account(bug, stdout);
    if (!found->native) {
        printf("schedule: %016" PRIx64 "\n", bug->hash);
    }
    if (bug->file) {
        printf("saved: %s\n", bug->file);
    }
    printf("replay: %s\n", bug->replay);
}

void report_print(const result *found)
{
    for (size_t i = 0; i < found->finding_count; i++) {
        print_finding(found, &found->findings[i]);
    }
    if (found->finding_count == 0) {
        printf("%-6s %s: ", found->interrupted ? "interrupted" : "ok", found->name);
        if (found->native) {
            printf("native, %.1f s\n", found->seconds);
        } else {
            printf("%" PRIu64 " schedule%s, %" PRIu64 " steps, %.1f s\n       ", found->runs,
                   plural(found->runs), found->steps, found->seconds);
            report_write_coverage(&found->covered, stdout);
            putchar('\n');
        }
    }
    fflush(stdout);
}

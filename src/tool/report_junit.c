#include "report.h"
#include "tool.h"

#include <stdlib.h>
#include <string.h>

static void write_escaped(FILE *stream, const char *text)
{
    char *printable = text_printable(text, strlen(text));
    for (const char *at = printable; *at; at++) {
        fprintf(stream, strchr("&<>\"", *at) ? "&#%d;" : "%c", *at);
    }
    free(printable);
}

static void write_failure(FILE *stream, const result *found)
{
    const char *element = found->outcome == OUTCOME_FAILED ? "failure" : "error";
    fprintf(stream, "      <%s type=\"%s\" message=\"", element, found->kind);
    write_escaped(stream, found->summary);
    fputs("\">replay: ", stream);
    write_escaped(stream, found->replay);
    fputs("\n\n", stream);
    write_escaped(stream, found->output);
    fprintf(stream, "</%s>\n", element);
}

static void write_case(FILE *stream, const char *suite, const result *found)
{
    fprintf(stream, "    <testcase classname=\"%s\" name=\"", suite);
    write_escaped(stream, found->name);
    fprintf(stream, "\" time=\"%.3f\">\n", found->seconds);
    if (found->kind) {
        write_failure(stream, found);
    } else if (found->outcome == OUTCOME_INTERRUPTED) {
        fputs("      <skipped message=\"interrupted\"/>\n", stream);
    }
    fputs("    </testcase>\n", stream);
}

void report_write_junit(const report *contents, FILE *stream)
{
    size_t counts[OUTCOME_INTERRUPTED + 1] = {0};
    double seconds = 0;
    for (size_t i = 0; i < contents->count; i++) {
        counts[contents->results[i].outcome]++;
        seconds += contents->results[i].seconds;
    }
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\" time=\"%.3f\">\n",
            contents->suite, contents->count, counts[OUTCOME_FAILED], counts[OUTCOME_ERROR],
            counts[OUTCOME_INTERRUPTED], seconds);
    for (size_t i = 0; i < contents->count; i++) {
        write_case(stream, contents->suite, &contents->results[i]);
    }
    fputs("  </testsuite>\n</testsuites>\n", stream);
}

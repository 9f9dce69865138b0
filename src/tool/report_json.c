#include "report.h"
#include "tool.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

static const char *const outcome_names[] = {[OUTCOME_PASSED] = "passed",
                                            [OUTCOME_FAILED] = "failed",
                                            [OUTCOME_ERROR] = "error",
                                            [OUTCOME_INTERRUPTED] = "interrupted"};

/* A seed is a string, since many readers round a number above 2^53. */
static json_t *describe_failure(const result *found)
{
    return json_pack("{ss ss so* so* ss ss}", "kind", found->kind, "summary", found->summary,
                     "seed", found->native ? NULL : json_sprintf("%" PRIu64, found->seed),
                     "schedule", found->native ? NULL : json_sprintf("%016" PRIx64, found->hash),
                     "replay", found->replay, "output", found->output);
}

static json_t *describe(const result *found)
{
    char *name = text_printable(found->name, strlen(found->name));
    json_t *description = json_pack(
        "{ss ss sb sI sI sf so*}", "name", name, "outcome", outcome_names[found->outcome], "native",
        found->native, "runs", (json_int_t)found->runs, "steps", (json_int_t)found->steps,
        "seconds", found->seconds, "failure", found->kind ? describe_failure(found) : NULL);
    free(name);
    return description;
}

void report_write_json(const report *contents, FILE *stream)
{
    json_t *results = json_array();
    bool complete = true;
    for (size_t i = 0; i < contents->count; i++) {
        complete &= json_array_append_new(results, describe(&contents->results[i])) == 0;
    }
    json_t *root = json_pack("{si ss so}", "version", FORMAT_VERSION, "suite", contents->suite,
                             "results", results);
    if (!root || !complete) {
        fail("out of memory");
    }
    json_dumpf(root, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    fputc('\n', stream);
    json_decref(root);
}

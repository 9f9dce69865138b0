/* Results as files for CI. */
#ifndef RONDO_TOOL_REPORT_H
#define RONDO_TOOL_REPORT_H

#include "options.h"
#include "result.h"

#include <stdio.h>

typedef struct report {
    const char *suite;
    const result *results;
    size_t count;
} report;

/* Fails now, not after a long search, if a file that `options` names cannot be written. */
void report_check_paths(const search_options *options);

/* Writes those files. */
void report_save(const report *contents, const search_options *options);

void report_write_json(const report *contents, FILE *stream);
void report_write_junit(const report *contents, FILE *stream);

#endif

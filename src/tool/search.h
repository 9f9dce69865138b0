/* Runs a program under many schedules. */
#ifndef RONDO_TOOL_SEARCH_H
#define RONDO_TOOL_SEARCH_H

#include "result.h"
#include "search_options.h"

/* The runs and the findings are the same however many jobs there are. `command` begins with an
 * absolute path. */
result search(const char *name, char **command, const search_options *options);

#endif

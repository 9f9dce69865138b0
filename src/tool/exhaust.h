/* Runs a program under every schedule that can differ from the others, within bounds. */
#ifndef RONDO_TOOL_EXHAUST_H
#define RONDO_TOOL_EXHAUST_H

#include "result.h"
#include "search_options.h"

/* Stops at the first failure. `command` begins with an absolute path. */
result exhaust(const char *name, char **command, const search_options *options);

#endif

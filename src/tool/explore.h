/* A search of either kind, and whether what it found needs weak memory. */
#ifndef RONDO_TOOL_EXPLORE_H
#define RONDO_TOOL_EXPLORE_H

#include "result.h"
#include "search_options.h"

/* `command` begins with an absolute path. */
result explore(const char *name, char **command, const search_options *options);

#endif

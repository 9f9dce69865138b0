/* Path resolution, as the kernel will do it for a process of the run. */
#ifndef RONDO_TOOL_RESOLVE_H
#define RONDO_TOOL_RESOLVE_H

#include "protocol/file_request.h"

/* Makes an absolute path canonical, and claims every name on the way for looking. The last name
 * need not exist. Returns false if the run's call will fail on the way, or the run was stopped. */
bool resolve(const char *path, bool follows, int process, char canonical[PATH_MAX]);

/* Whether `path` is `directory` or lies below it. */
bool is_within(const char *path, const char *directory);

/* The directory that has the canonical `path` in it. The caller frees the result. */
char *parent_of(const char *path);

#endif

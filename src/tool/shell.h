/* Writing a command so that a shell reads it back unchanged. */
#ifndef RONDO_TOOL_SHELL_H
#define RONDO_TOOL_SHELL_H

#include <stdio.h>

/* In quotes, if it needs them. */
void shell_write_word(FILE *stream, const char *word);

/* One printable line for any POSIX shell: `prefix`, as it is, and then `words`. The caller frees
 * it. */
char *shell_line(const char *prefix, char *const *words);

#endif

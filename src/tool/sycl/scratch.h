/* The temporary files of `rondo sycl`, and the programs that it runs on them. The command is short
 * lived, so here and in the rest of this folder, little is freed. */
#ifndef RONDO_TOOL_SYCL_SCRATCH_H
#define RONDO_TOOL_SYCL_SCRATCH_H

#include "tool/support/compiler_words.h"

#include <stdio.h>

/* A new name in a private directory, which is removed when the command ends. */
char *scratch_path(const char *suffix);

/* Leaves that directory in place, and says where it is. */
void scratch_keep(void);

FILE *scratch_open(const char *path);
void scratch_close(FILE *file, const char *path);

/* Each of these returns the new file's path, or the file's text. */
char *scratch_write(const char *suffix, const char *text);
char *scratch_read(const char *path);

/* Runs the line, and returns its exit status. Its standard output goes to the file `output`, and
 * its standard error to `messages`, unless they are NULL. */
int run_line(const command_line *line, const char *output, const char *messages);

/* Runs the line, and ends the command with its status if it fails. `step`, unless NULL, says what
 * it was for. */
void run_or_exit(const command_line *line, const char *step);

/* Prints the message as an error in the user's file, and exits as a compiler does. */
__attribute__((format(printf, 2, 3))) _Noreturn void fail_in(const char *file, const char *format,
                                                             ...);

#endif

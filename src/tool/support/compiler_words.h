/* The command line of a compiler that rondo stands in for. Options that rondo does not know must be
 * passed on, so such a line is read by hand. */
#ifndef RONDO_TOOL_COMPILER_WORDS_H
#define RONDO_TOOL_COMPILER_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct command_line {
    const char **words;
    size_t count;
} command_line;

void line_add(command_line *line, const char *word);
void line_add_all(command_line *line, const char *const *words);
void line_extend(command_line *line, const command_line *more);

/* Adds the command that the variable holds, if any. The variable is split at spaces, as in
 * "ccache gcc", unless the whole of it names a file. */
void line_add_setting(command_line *line, const char *variable);

/* The patterns are the shell's. */
bool matches_any(const char *word, const char *const *patterns);

/* Returns 2 for an option with a separate value, and otherwise 1. */
size_t option_span(char *const *word);

typedef enum product { PRODUCT_NONE, PRODUCT_OBJECT, PRODUCT_LIBRARY, PRODUCT_PROGRAM } product;

/* PRODUCT_OBJECT stands for all that is not linked. */
product product_of(char *const *words);

#endif

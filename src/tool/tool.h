/* What all of the command's files share. */
#ifndef RONDO_TOOL_TOOL_H
#define RONDO_TOOL_TOOL_H

#include <stddef.h>
#include <stdio.h>

enum { EXIT_CLEAN = 0, EXIT_BUG = 1, EXIT_WRONG_USE = 2 };

/* Each command gets the words after its name, ending in NULL, and returns the exit status. */
int command_bench(char **words);
int command_kernels(char **words);
int command_cc(char **words);
int command_cxx(char **words);
int command_devices(char **words);
int command_explore(char **words);
int command_stress(char **words);

/* Says what is wrong, and exits with EXIT_WRONG_USE. */
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

/* These fail when out of memory. The caller frees the result. */
void *allocate(size_t count, size_t size);
__attribute__((format(printf, 1, 2))) char *text_format(const char *format, ...);

/* A string that is written as a stream, and that the caller frees after text_close. */
typedef struct text_builder {
    FILE *stream;
    char *text;
    size_t size;
} text_builder;

FILE *text_open(text_builder *builder);
char *text_close(text_builder *builder);

/* Valid UTF-8 with no control character but tab and newline; the rest become U+FFFD. */
char *text_printable(const char *bytes, size_t size);

size_t count_words(char *const *words);
double seconds_now(void);

/* A path in this installation, given relative to the directory of the executable. */
char *installed_path(const char *relative);

#endif

/* Small helpers for all of the command: fatal errors, allocation, strings, time and paths. */
#ifndef RONDO_TOOL_SUPPORT_H
#define RONDO_TOOL_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define SPACES " \t\r\n"

enum { EXIT_CLEAN = 0, EXIT_BUG = 1, EXIT_WRONG_USE = 2, EXIT_SKIPPED = 77 };

/* The upper bound of any limit in real time: a year. */
enum { MAX_SECONDS = 365 * 24 * 3600 };

/* Prints the message after "rondo: ", and exits with EXIT_WRONG_USE. */
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

/* Makes the next call of fail pass its message to `hook` before it exits. NULL removes the hook,
 * and a forked child does not have it. */
void fail_hook_set(void (*hook)(const char *message));

/* These fail when out of memory. The caller frees the result. */
void *allocate(size_t count, size_t size);
__attribute__((format(printf, 1, 2))) char *text_format(const char *format, ...);

/* Appends an element to a dynamic array. The array must have started as NULL and grown only through
 * this macro. */
#define APPEND(items, count, ...)                                                                  \
    ((items) = with_room(items, count, sizeof *(items)), (items)[(count)++] = (__VA_ARGS__))
void *with_room(void *items, size_t count, size_t size);

/* A list that owns its strings, and starts as all zero. Once it has an item, `items` ends in NULL.
 */
typedef struct text_list {
    char **items;
    size_t count;
} text_list;

/* Takes ownership of `text`. */
void text_list_add(text_list *list, char *text);
bool text_list_has(const text_list *list, const char *text);
text_list text_list_copy(const text_list *list);
void text_list_free(text_list *list);

bool text_starts_with(const char *text, const char *prefix);

/* A string that is written as a stream, and that the caller frees after text_close. */
typedef struct text_builder {
    FILE *stream;
    char *text;
    size_t size;
} text_builder;

FILE *text_open(text_builder *builder);
char *text_close(text_builder *builder);

/* Returns a copy that is valid UTF-8, with no control character but tab and newline. Carriage
 * returns are dropped, and any other byte becomes U+FFFD. */
char *text_printable(const char *bytes, size_t size);

/* The same for a character array of the control block, which may lack its terminator. */
#define TEXT_OF_ARRAY(array) text_printable(array, strnlen(array, sizeof(array)))

/* "s", unless `count` is 1. */
const char *plural(uint64_t count);

double seconds_now(void);

/* The part after the last slash. Unlike POSIX's basename, it never changes its argument. */
const char *last_name(const char *path);

/* The caller frees these too. */
char *absolute_path(const char *path);
char *own_path(void);
char *sibling_path(const char *path, const char *name);

/* Returns up to `limit` bytes of the file, followed by a '\0', or NULL with errno set. */
char *file_read(const char *path, size_t limit, size_t *out_size);

/* False too if the file cannot be read. */
bool file_contains(const char *path, const char *bytes, size_t length);

/* An anonymous file. The second function closes it, and returns its text, which the caller frees.
 */
int memory_file_create(void);
char *memory_file_take(int file);

/* A path in this installation, given relative to the directory of the executable. */
char *installed_path(const char *relative);

#endif

#include "tool/support/support.h"

#include "tool/support/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

static void (*fail_hook)(const char *message);
static pid_t hook_owner;

void fail_hook_set(void (*hook)(const char *message))
{
    fail_hook = hook;
    hook_owner = getpid();
}

_Noreturn void fail(const char *format, ...)
{
    static char *message; /* a hook may end the process, so this is never freed */
    void (*hook)(const char *) = getpid() == hook_owner ? fail_hook : NULL;
    fail_hook = NULL;
    progress_clear();
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    bool is_formatted = vasprintf(&message, format, arguments) >= 0;
    va_end(arguments);
    fprintf(stderr, "rondo: %s\n", is_formatted ? message : format);
    if (hook && is_formatted) {
        hook(message);
    }
    exit(EXIT_WRONG_USE);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        fail("out of memory");
    }
    return memory;
}

/* The capacity is the next power of two. */
void *with_room(void *items, size_t count, size_t size)
{
    if ((count & (count - 1)) == 0 && !(items = reallocarray(items, count ? 2 * count : 1, size))) {
        fail("out of memory");
    }
    return items;
}

char *text_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        fail("out of memory");
    }
    return text;
}

void text_list_add(text_list *list, char *text)
{
    /* With its terminator, the array has one more element than the list. */
    size_t length = list->count + 1;
    list->items = list->items ? list->items : allocate(1, sizeof *list->items);
    APPEND(list->items, length, NULL);
    list->items[list->count++] = text;
}

bool text_list_has(const text_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], text) == 0) {
            return true;
        }
    }
    return false;
}

text_list text_list_copy(const text_list *list)
{
    text_list copy = {0};
    for (size_t i = 0; i < list->count; i++) {
        text_list_add(&copy, text_format("%s", list->items[i]));
    }
    return copy;
}

void text_list_free(text_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (text_list){0};
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

FILE *text_open(text_builder *builder)
{
    builder->stream = open_memstream(&builder->text, &builder->size);
    if (!builder->stream) {
        fail("out of memory");
    }
    return builder->stream;
}

char *text_close(text_builder *builder)
{
    if (fclose(builder->stream) != 0) {
        fail("out of memory");
    }
    return builder->text;
}

char *text_printable(const char *bytes, size_t size)
{
    text_builder builder;
    FILE *stream = text_open(&builder);
    for (size_t at = 0; at < size;) {
        wchar_t character = 0;
        size_t length = mbrtowc(&character, bytes + at, size - at, &(mbstate_t){0});
        bool valid = length <= size - at &&
                     (iswprint((wint_t)character) || character == L'\n' || character == L'\t');
        if (valid) {
            fwrite(bytes + at, 1, length, stream);
        } else if (character != L'\r') {
            fputs("\uFFFD", stream);
        }
        at += valid ? length : 1;
    }
    return text_close(&builder);
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

char *absolute_path(const char *path)
{
    if (path[0] == '/') {
        return text_format("%s", path);
    }
    char *directory = getcwd(NULL, 0);
    if (!directory) {
        fail("cannot find the current directory: %s", strerror(errno));
    }
    if (strcmp(path, ".") == 0) {
        return directory;
    }
    char *absolute = text_format("%s/%s", directory, strncmp(path, "./", 2) == 0 ? path + 2 : path);
    free(directory);
    return absolute;
}

const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *sibling_path(const char *path, const char *name)
{
    return text_format("%.*s%s", (int)(last_name(path) - path), path, name);
}

char *file_read(const char *path, size_t limit, size_t *out_size)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        return NULL;
    }
    text_builder builder;
    FILE *copy = text_open(&builder);
    char buffer[BUFSIZ];
    for (size_t size = 1; size > 0 && !feof(file) && !ferror(file); limit -= size) {
        size = fread(buffer, 1, limit < sizeof buffer ? limit : sizeof buffer, file);
        fwrite(buffer, 1, size, copy);
    }
    int error = ferror(file) ? errno : 0;
    fclose(file);
    char *text = text_close(&builder);
    *out_size = builder.size;
    if (error != 0) {
        free(text);
        errno = error;
        return NULL;
    }
    return text;
}

bool file_contains(const char *path, const char *bytes, size_t length)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    void *contents = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (contents == MAP_FAILED) {
        return false;
    }
    bool is_found = memmem(contents, size, bytes, length);
    munmap(contents, size);
    return is_found;
}

int memory_file_create(void)
{
    int file = memfd_create("rondo", MFD_CLOEXEC);
    if (file < 0) {
        fail("cannot create a file in memory: %s", strerror(errno));
    }
    return file;
}

char *memory_file_take(int file)
{
    char *path = text_format("/proc/self/fd/%d", file);
    size_t size = 0;
    char *text = file_read(path, (size_t)lseek(file, 0, SEEK_END), &size);
    if (!text) {
        fail("cannot read a file in memory: %s", strerror(errno));
    }
    close(file);
    free(path);
    return text;
}

char *own_path(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    if (!path) {
        fail("cannot find this executable: %s", strerror(errno));
    }
    return path;
}

char *installed_path(const char *relative)
{
    char *directory = own_path();
    *strrchr(directory, '/') = '\0';
    char *joined = text_format("%s/%s", directory, relative);
    char *path = realpath(joined, NULL);
    if (!path) {
        fail("this installation is incomplete: %s: %s", joined, strerror(errno));
    }
    free(joined);
    free(directory);
    return path;
}

#include "report.h"

#include "tool.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Without touching the file, so that wrong use does not cost an earlier report. */
void report_check_path(const char *option, const char *path)
{
    if (!path) {
        return;
    }
    struct stat file;
    bool exists = stat(path, &file) == 0;
    if (!*path || path[strlen(path) - 1] == '/' || (exists && S_ISDIR(file.st_mode))) {
        fail("%s needs the name of a file, but got \"%s\"", option, path);
    }
    char *copy = text_format("%s", path);
    if ((!exists && errno != ENOENT) || access(exists ? path : dirname(copy), W_OK) != 0) {
        fail("%s: cannot write %s: %s", option, path, strerror(errno));
    }
    free(copy);
}

void report_check_paths(const report_paths *paths)
{
    static const char *const options[] = {"--junit", "--json", "--html"};
    const char *files[] = {paths->junit, paths->json, paths->html};
    for (size_t i = 0; i < COUNT(files); i++) {
        report_check_path(options[i], files[i]);
        for (size_t earlier = 0; files[i] && earlier < i; earlier++) {
            if (files[earlier] && strcmp(files[earlier], files[i]) == 0) {
                fail("%s and %s both name %s", options[earlier], options[i], files[i]);
            }
        }
    }
}

void report_write_escaped(FILE *stream, const char *text)
{
    char *printable = text_printable(text, strlen(text));
    for (const char *at = printable; *at; at++) {
        fprintf(stream, strchr("&<>\"", *at) ? "&#%d;" : "%c", *at);
    }
    free(printable);
}

static void save(const report *contents, const char *path, void (*write)(const report *, FILE *))
{
    if (!path) {
        return;
    }
    FILE *stream = fopen(path, "w");
    if (stream) {
        write(contents, stream);
    }
    if (!stream || ferror(stream) || fclose(stream) != 0) {
        fail("cannot write %s: %s", path, strerror(errno));
    }
}

void report_save(const report *contents, const report_paths *paths)
{
    save(contents, paths->junit, report_write_junit);
    save(contents, paths->json, report_write_json);
    save(contents, paths->html, report_write_html);
}

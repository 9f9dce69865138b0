#include "report.h"

#include "tool.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Without touching the file, so that wrong use does not cost an earlier report. */
static void check_path(const char *option, const char *path)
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

void report_check_paths(const search_options *options)
{
    check_path("--junit", options->junit_path);
    check_path("--json", options->json_path);
    if (options->junit_path && options->json_path &&
        strcmp(options->junit_path, options->json_path) == 0) {
        fail("--junit and --json both name %s", options->json_path);
    }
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

void report_save(const report *contents, const search_options *options)
{
    save(contents, options->junit_path, report_write_junit);
    save(contents, options->json_path, report_write_json);
}

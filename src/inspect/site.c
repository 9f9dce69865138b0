#include "inspect/site.h"

#include "inspect/inspect.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHOWN_BYTES = 256 }; /* of a function's name, which in C++ can fill pages */

typedef struct known_site {
    const void *site;
    char *text;
} known_site;

static RONDO_ARRAY(known_site) known;

static void read_to_end(int from, FILE *to)
{
    char piece[512];
    for (ssize_t count; (count = read(from, piece, sizeof piece)) != 0;) {
        if (count > 0) {
            fwrite(piece, 1, (size_t)count, to);
        } else if (errno != EINTR) {
            return;
        }
    }
}

/* `answer` gets what it prints, which is nothing if it could not be run. */
static void run_addr2line(char *path, char *offset, FILE *answer)
{
    static char program[] = "addr2line";
    static char options[] = "-Cfe";
    char *const arguments[] = {program, options, path, offset, NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    const bool started = posix_spawnp(&child, program, &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (started) {
        read_to_end(ends[0], answer);
    }
    close(ends[0]);
    while (started && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
}

static void describe(FILE *file, const void *site)
{
    const char *call = (const char *)site - 1; /* the return address may be on the next line */
    Dl_info info;
    struct link_map *object;
    if (!dladdr1(call, &info, (void **)&object, RTLD_DL_LINKMAP)) {
        fprintf(file, "%p", (const void *)call);
        return;
    }
    char path[PATH_MAX] = "";
    char offset[2 * sizeof call + 3];
    if (!realpath(object->l_name[0] ? object->l_name : "/proc/self/exe", path)) {
        snprintf(path, sizeof path, "%s", info.dli_fname);
    }
    snprintf(offset, sizeof offset, "0x%" PRIxPTR, (uintptr_t)call - object->l_addr);
    rondo__message printed;
    run_addr2line(path, offset, rondo__message_begin(&printed));
    char *answer = rondo__message_take(&printed);

    char *rest = answer;
    const char *function = strsep(&rest, "\n");
    char *line = strsep(&rest, "\n");
    if (line && line[0] && !strchr(line, '?')) {
        char *remark = strstr(line, " (discriminator");
        fprintf(file, "%.*s", (int)(remark ? (size_t)(remark - line) : strlen(line)), line);
    } else {
        fprintf(file, "%s+%s", path, offset);
    }
    if (function[0] && function[0] != '?') {
        fprintf(file, " in %.*s%s", SHOWN_BYTES, function,
                strlen(function) > SHOWN_BYTES ? "..." : "");
    }
    free(answer);
}

const char *rondo__site_text_locked(const void *site)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    for (uint32_t i = 0; i < known.count; i++) {
        if (known.items[i].site == site) {
            return known.items[i].text;
        }
    }
    rondo__message message;
    describe(rondo__message_begin(&message), site);
    const known_site added = {site, rondo__message_take(&message)};
    RONDO_INSPECT_PUSH(&known, added);
    return added.text;
}

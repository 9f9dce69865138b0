#include "tool/isolation/resolve.h"

#include "tool/isolation/claims.h"
#include "tool/isolation/keep_list.h"
#include "tool/isolation/keeper.h"
#include "tool/support/support.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* the kernel's limit */

typedef struct walk {
    char *reached; /* canonical, and empty at the root */
    char *text;    /* the path, or the last link's target with the rest of the path behind it */
    const char *rest;
    int links;
} walk;

bool is_within(const char *path, const char *directory)
{
    size_t length = strlen(directory);
    return strncmp(path, directory, length) == 0 && (!path[length] || path[length] == '/');
}

char *parent_of(const char *path)
{
    int length = (int)(strrchr(path, '/') - path);
    return text_format("%.*s", length ? length : 1, path);
}

static void go_up(walk *way)
{
    char *slash = strrchr(way->reached, '/');
    *(slash ? slash : way->reached) = '\0';
}

static bool go_down(walk *way, const char *name, size_t size, int process)
{
    size_t length = strlen(way->reached);
    if (size > NAME_MAX) {
        return false;
    }
    if (length + 1 + size >= PATH_MAX) {
        return keeper_refuse("a file whose full path has more than %d bytes", PATH_MAX - 1);
    }
    snprintf(way->reached + length, PATH_MAX - length, "/%.*s", (int)size, name);
    if (strcmp(way->reached, "/proc/self") == 0 || strcmp(way->reached, "/proc/thread-self") == 0) {
        snprintf(way->reached, PATH_MAX, "/proc/%d", process);
    }
    return keep_list_has(way->reached) || claim_to_look(way->reached);
}

/* Goes on with the target, if the walk has reached a symbolic link. */
static bool follow(walk *way, bool is_last)
{
    char target[PATH_MAX];
    ssize_t length = readlink(way->reached, target, sizeof target);
    if (length <= 0) {
        return errno == EINVAL || (errno == ENOENT && is_last);
    }
    char *text = text_format("%.*s/%s", (int)length, target, way->rest);
    free(way->text);
    way->rest = way->text = text;
    go_up(way);
    if (*target == '/') {
        *way->reached = '\0';
    }
    return ++way->links <= MAX_LINKS;
}

bool resolve(const char *path, bool follows, int process, char canonical[PATH_MAX])
{
    walk way = {.reached = canonical, .rest = path};
    bool is_on_track = true;
    *canonical = '\0';
    while (is_on_track && *(way.rest += strspn(way.rest, "/"))) {
        const char *name = way.rest;
        size_t size = strcspn(name, "/");
        way.rest += size;
        bool is_last = !way.rest[strspn(way.rest, "/")];
        if (size == 2 && strncmp(name, "..", 2) == 0) {
            go_up(&way);
        } else if (size != 1 || *name != '.') {
            is_on_track = go_down(&way, name, size, process) &&
                          ((is_last && !follows) || follow(&way, is_last));
        }
    }
    free(way.text);
    if (!*canonical) {
        memcpy(canonical, "/", 2);
    }
    return is_on_track;
}

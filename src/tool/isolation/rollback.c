#include "tool/isolation/rollback.h"

#include "tool/isolation/file_age.h"
#include "tool/isolation/keeper.h"
#include "tool/isolation/resolve.h"
#include "tool/support/support.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define ASIDE "rondo-leftovers"

typedef struct rollback {
    journal_entry **entries;
    size_t count;
    const struct timespec *unseen_run_start;
    bool has_failed;
} rollback;

/* A directory sorts before everything in it. */
static int by_path(const void *left, const void *right)
{
    return strcmp((*(journal_entry *const *)left)->path, (*(journal_entry *const *)right)->path);
}

/* The run may have replaced a directory with a symbolic link. The paths below it then lead to
 * somebody else's files. */
static bool is_still_canonical(const char *path)
{
    char *parent = parent_of(path);
    char *real = realpath(parent, NULL);
    bool is_same = real && strcmp(real, parent) == 0;
    free(real);
    free(parent);
    return is_same;
}

static bool look_at(const char *path, struct stat *status)
{
    return lstat(path, status) == 0 && is_still_canonical(path);
}

/* Whether what is at the path now, if anything, may have to go. A file in the store comes back
 * even if the run did not remove it, since something unseen may have. */
static bool is_contested(const journal_entry *entry)
{
    const saved_file *file = entry->original;
    return entry->is_replaced || (file && (file->has_contents || file->is_held));
}

static bool has_original(const journal_entry *entry, const struct stat *status)
{
    return entry->original && saved_file_find(entry->path, status) == entry->original;
}

/* Whether a directory above the path is going to be removed. */
static bool is_in_new_directory(const rollback *undo, const char *path)
{
    journal_entry key = {.path = text_format("%s", path)};
    bool is_new = false;
    for (char *slash; !is_new && (slash = strrchr(key.path, '/'));) {
        *slash = '\0';
        journal_entry **found = bsearch(&(journal_entry *){&key}, undo->entries, undo->count,
                                        sizeof(journal_entry *), by_path);
        struct stat status;
        is_new = found && (*found)->is_replaced && lstat(key.path, &status) == 0 &&
                 !has_original(*found, &status);
    }
    free(key.path);
    return is_new;
}

static void report_failure(rollback *undo, const journal_entry *entry)
{
    keeper_warn("cannot restore %s: %s", entry->path, strerror(errno));
    undo->has_failed = true;
    if (entry->original) {
        entry->original->is_needed = true;
    }
}

static bool set_aside(const char *path)
{
    static bool has_warned;
    char *parent = parent_of(path);
    char *aside = text_format("%s/" ASIDE, parent);
    char *directory = text_format("%s/XXXXXX", aside);
    bool is_moved = (mkdir(aside, S_IRWXU) == 0 || errno == EEXIST) && mkdtemp(directory);
    char *new_path = text_format("%s/%s", directory, last_name(path));
    is_moved = is_moved && rename(path, new_path) == 0;
    if (is_moved && !has_warned) {
        has_warned = true;
        keeper_warn("%s has data that Rondo did not see the run make, so it was moved into %s "
                    "instead of being deleted",
                    path, aside);
    }
    free(new_path);
    free(directory);
    free(aside);
    free(parent);
    return is_moved;
}

static bool may_delete(const rollback *undo, const journal_entry *entry, const struct stat *status)
{
    const saved_file *file = saved_file_find(entry->path, status);
    if (file && (file->is_held || status->st_nlink > 1)) {
        return true;
    }
    if (!entry->is_made || !undo->unseen_run_start) {
        return entry->is_made;
    }
    return entry->has_set_times ? file_is_born_since(entry->path, *undo->unseen_run_start)
                                : file_is_all_new_since(entry->path, *undo->unseen_run_start);
}

/* A script may move a user's file away before the program starts, and back after it ends. */
static bool was_moved_in_unseen(const rollback *undo, const journal_entry *entry,
                                const struct stat *status)
{
    return undo->unseen_run_start && !entry->original && !saved_file_find(entry->path, status) &&
           file_is_born_before(entry->path, *undo->unseen_run_start);
}

static bool take_away(const rollback *undo, const journal_entry *entry, const struct stat *status)
{
    if (!S_ISDIR(status->st_mode)) {
        return may_delete(undo, entry, status) && unlink(entry->path) == 0;
    }
    saved_file *file = saved_file_find(entry->path, status);
    return (file && saved_file_park(file, entry->path)) || rmdir(entry->path) == 0;
}

/* The run may have taken away its own permission to use a directory. */
static void open_up(const journal_entry *entry)
{
    struct stat status;
    if ((entry->original || entry->is_replaced) && look_at(entry->path, &status) &&
        S_ISDIR(status.st_mode) && access(entry->path, R_OK | W_OK | X_OK) != 0) {
        chmod(entry->path, (status.st_mode & ALLPERMS) | S_IRWXU);
    }
}

static void clear(rollback *undo, const journal_entry *entry)
{
    struct stat status;
    if (!is_contested(entry) || !look_at(entry->path, &status) ||
        was_moved_in_unseen(undo, entry, &status)) {
        return;
    }
    /* What stays in a new directory is set aside together with that directory. */
    if (is_in_new_directory(undo, entry->path)) {
        take_away(undo, entry, &status);
    } else if (!has_original(entry, &status) && !take_away(undo, entry, &status) &&
               !set_aside(entry->path)) {
        report_failure(undo, entry);
    }
}

/* Returns whether the path has its original file now. */
static bool bring_back(rollback *undo, const journal_entry *entry)
{
    struct stat status;
    bool is_there = look_at(entry->path, &status) && has_original(entry, &status);
    if (!entry->original || (!is_there && !is_contested(entry))) {
        return false;
    }
    errno = ENOTDIR;
    is_there = is_there || (is_still_canonical(entry->path) &&
                            saved_file_put_back(entry->original, entry->path));
    if (!is_there || !saved_file_restore_contents(entry->original, entry->path)) {
        report_failure(undo, entry);
        return false;
    }
    return true;
}

bool roll_back_entries(journal_entry **entries, size_t count,
                       const struct timespec *unseen_run_start)
{
    rollback undo = {entries, count, unseen_run_start, .has_failed = false};
    bool *is_back = allocate(count, sizeof *is_back);
    qsort(entries, count, sizeof(journal_entry *), by_path);
    for (size_t i = 0; i < count; i++) {
        open_up(entries[i]);
    }
    for (size_t i = count; i-- > 0;) {
        clear(&undo, entries[i]);
    }
    for (size_t i = 0; i < count; i++) {
        is_back[i] = bring_back(&undo, entries[i]);
    }
    /* A directory's time and mode come after its contents. */
    for (size_t i = count; i-- > 0;) {
        if (is_back[i] && !attributes_restore(&entries[i]->original->original, entries[i]->path)) {
            report_failure(&undo, entries[i]);
        }
    }
    free(is_back);
    return !undo.has_failed;
}

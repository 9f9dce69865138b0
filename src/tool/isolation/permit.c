/* A call that is bound to fail, such as a mkdir of a directory that exists, is only a look. That
 * keeps runs from waiting for each other, and Rondo from saving files that are in no danger. */
#include "tool/isolation/permit.h"

#include "protocol/control_block.h"
#include "tool/isolation/claims.h"
#include "tool/isolation/ipc_objects.h"
#include "tool/isolation/journal.h"
#include "tool/isolation/keep_list.h"
#include "tool/isolation/keeper.h"
#include "tool/isolation/resolve.h"
#include "tool/support/support.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NOT_UNDONE "so any changes that it made to files were not undone between runs"

enum { KIND_INODE = SIM_FILE_ACTION_COUNT };

typedef struct place {
    char path[PATH_MAX];
    bool exists;
    struct stat status;
} place;

static bool find_place(const sim_file_request *request, const char *path, place *found)
{
    if (!resolve(path, request->follows, request->process, found->path)) {
        return false;
    }
    found->exists = lstat(found->path, &found->status) == 0;
    return (found->exists || errno == ENOENT) && !is_within(found->path, "/proc") &&
           !is_within(found->path, "/sys");
}

static bool is_in_writable_directory(const place *at)
{
    char *directory = parent_of(at->path);
    bool is_writable = access(directory, W_OK) == 0;
    free(directory);
    return is_writable;
}

/* Two runs must not change one file by different names either. The run's own files need no such
 * claim, and would collide as their inode numbers are given out again. */
static bool claim_place(const place *at)
{
    char inode[48];
    snprintf(inode, sizeof inode, "%jx:%jx", (uintmax_t)at->status.st_dev,
             (uintmax_t)at->status.st_ino);
    bool is_old_file = at->exists && S_ISREG(at->status.st_mode) && !journal_has(at->path);
    return claim_to_change(at->path) && (!is_old_file || claim_name(KIND_INODE, inode, true));
}

static void change(const place *at, bool (*save)(const char *path))
{
    if (keep_list_has(at->path)) {
        journal_keep_directories_of(at->path);
    } else if (claim_place(at) && claims_begin_changes() && save) {
        save(at->path);
    }
}

static void permit_writing(const place *at, bool creates)
{
    if (!at->exists && creates) {
        change(at, journal_before_making);
    } else if (at->exists && S_ISFIFO(at->status.st_mode)) {
        change(at, NULL);
    } else if (at->exists && S_ISREG(at->status.st_mode) && access(at->path, W_OK) == 0) {
        change(at, journal_before_writing);
    }
}

/* A rename of a directory saves all that is below it, so one that cannot happen must not count. */
static bool can_move(const place *from, const place *to)
{
    char *parent = parent_of(to->path);
    struct stat target;
    bool is_on_same_device = stat(parent, &target) == 0 && target.st_dev == from->status.st_dev;
    free(parent);
    bool is_root = !from->path[1] || !to->path[1];
    return is_on_same_device && !is_root && !is_within(to->path, from->path) &&
           !is_within(from->path, to->path);
}

static void permit_renaming(const sim_file_request *request, const place *from)
{
    place to;
    if (!find_place(request, request->new_path, &to) || !from->exists || !can_move(from, &to) ||
        !is_in_writable_directory(from) || !is_in_writable_directory(&to) ||
        (keep_list_has(from->path) && keep_list_has(to.path))) {
        return;
    }
    if (claim_place(from) && claim_place(&to) && claims_begin_changes() &&
        journal_before_renaming(from->path, to.path) && request->action == SIM_FILE_EXCHANGE &&
        to.exists) {
        journal_before_renaming(to.path, from->path);
    }
}

/* A program without the scheduler asks for nothing. It most likely works below the directory of the
 * search, so the run gets all of that to itself. Returns whether it did. */
static bool permit_unseen_program(void)
{
    char *current = getcwd(NULL, 0);
    char directory[PATH_MAX];
    bool is_claimed = current && resolve(current, true, 0, directory) &&
                      !keep_list_has(directory) && claim_to_change(directory) &&
                      claims_begin_changes();
    free(current);
    journal_before_unseen_program();
    return is_claimed;
}

static void permit_executing(const place *program)
{
    if (program->exists && S_ISREG(program->status.st_mode) && access(program->path, X_OK) == 0 &&
        !file_contains(program->path, SIM_GREETING, sizeof SIM_GREETING) &&
        permit_unseen_program()) {
        keeper_note("%s was not built with rondo cc, " NOT_UNDONE, program->path);
    }
}

static void permit_name(const sim_file_request *request)
{
    bool is_address = request->action == SIM_USE_PORT || request->action == SIM_USE_ABSTRACT_SOCKET;
    bool changes = request->creates || !is_address;
    if (claim_name((int)request->action, request->path, changes) && changes &&
        claims_begin_changes() && !is_address) {
        ipc_objects_before_use(request);
    }
}

void permit(const sim_file_request *request)
{
    place at = {.exists = false};
    if (request->action == SIM_SPAWN) {
        if (permit_unseen_program()) {
            keeper_note("a child process may not have been built with rondo cc, " NOT_UNDONE);
        }
        return;
    }
    if (request->action >= SIM_USE_PORT) {
        permit_name(request);
        return;
    }
    if (!find_place(request, request->path, &at)) {
        return;
    }
    switch (request->action) {
    case SIM_FILE_LIST:
        if (!keep_list_has(at.path)) {
            claim_to_list(at.path);
        }
        break;
    case SIM_FILE_LOCK:
        change(&at, NULL);
        break;
    case SIM_FILE_MAKE:
        if (!at.exists) {
            change(&at, journal_before_making);
        }
        break;
    case SIM_FILE_WRITE:
        permit_writing(&at, request->creates);
        break;
    case SIM_FILE_SET_ATTRIBUTES:
        if (at.exists) {
            change(&at, journal_before_setting_attributes);
        }
        break;
    case SIM_FILE_REMOVE:
        if (at.exists && is_in_writable_directory(&at)) {
            change(&at, journal_before_removing);
        }
        break;
    case SIM_FILE_RENAME:
    case SIM_FILE_EXCHANGE:
        permit_renaming(request, &at);
        break;
    case SIM_FILE_EXECUTE:
        permit_executing(&at);
        break;
    default:
        break;
    }
}

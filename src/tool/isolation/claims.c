#include "tool/isolation/claims.h"

#include "protocol/splitmix.h"
#include "tool/isolation/file_age.h"
#include "tool/isolation/keeper.h"
#include "tool/isolation/resolve.h"
#include "tool/isolation/store.h"
#include "tool/support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

enum {
    /* The kernel keeps a file's locks in a list. Past this many, a run claims whole directories. */
    MANY_CLAIMS = 256,
    LONGEST_PAUSE_MS = 16,
    SECONDS_BEFORE_WARNING = 30,
    KIND_PATH = -1,
};

/* Any number of runs may list a directory, or any number may change names in it, but not both. */
typedef enum claim_mode { SHARED, EXCLUSIVE, LISTING, CHANGING } claim_mode;

typedef struct claim {
    uint64_t hash;
    claim_mode mode;
} claim;

typedef struct claim_list {
    claim *items;
    size_t count;
} claim_list;

static claim_list held;
static claim_list contended; /* for which a run was abandoned */
static bool has_changes;
static bool is_held_for_repeat;

static uint64_t hash_of(int kind, const char *name, size_t length)
{
    uint64_t hash = sim_mix((uint64_t)kind);
    for (size_t i = 0; i < length; i++) {
        hash = sim_mix(hash + (unsigned char)name[i]);
    }
    return hash;
}

/* The root is the empty string here, so that it is its entries' parent. */
static claim on_path(const char *path, claim_mode mode)
{
    return (claim){hash_of(KIND_PATH, path, path[1] ? strlen(path) : 0), mode};
}

static claim on_parent(const char *path, claim_mode mode)
{
    return (claim){hash_of(KIND_PATH, path, (size_t)(strrchr(path, '/') - path)), mode};
}

/* Each hash has four bytes, and the first two modes share one of them. */
static struct flock byte_for(uint64_t hash, claim_mode mode, short type)
{
    off_t offset = (off_t)(hash >> 4) * 4 + (mode == EXCLUSIVE ? SHARED : mode);
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

static bool try_lock(claim wanted)
{
    struct flock own =
        byte_for(wanted.hash, wanted.mode, wanted.mode == EXCLUSIVE ? F_WRLCK : F_RDLCK);
    if (fcntl(store_lock_file(), F_OFD_SETLK, &own) != 0) {
        return errno == EAGAIN || errno == EACCES
                   ? false
                   : keeper_refuse("files here: cannot lock them (%s)", strerror(errno));
    }
    if (wanted.mode != LISTING && wanted.mode != CHANGING) {
        return true;
    }
    /* Each side raises its flag before it looks at the other's, so at most one goes on. */
    struct flock other =
        byte_for(wanted.hash, wanted.mode == LISTING ? CHANGING : LISTING, F_WRLCK);
    return fcntl(store_lock_file(), F_OFD_GETLK, &other) == 0 && other.l_type == F_UNLCK;
}

static void unlock_all(void)
{
    fcntl(store_lock_file(), F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK, .l_whence = SEEK_SET});
}

/* Starts at the claim that failed last time, which is the likeliest to fail again. */
static bool try_lock_all(size_t *first)
{
    for (size_t tried = 0; tried < held.count; tried++) {
        size_t index = (*first + tried) % held.count;
        if (!try_lock(held.items[index])) {
            *first = index;
            return false;
        }
    }
    return true;
}

/* This polls, because the kernel cannot wait for several locks at once. */
static bool wait_for_all(size_t first)
{
    static bool has_warned;
    double started = seconds_now();
    for (int pause_ms = 1;; pause_ms += pause_ms < LONGEST_PAUSE_MS) {
        unlock_all();
        if (!keeper_pause(pause_ms)) {
            return false;
        }
        if (try_lock_all(&first)) {
            return true;
        }
        if (!has_warned && seconds_now() - started > SECONDS_BEFORE_WARNING) {
            has_warned = true;
            keeper_warn("a run is waiting for another that uses the same files or ports");
        }
    }
}

static size_t index_of(claim wanted)
{
    size_t index = 0;
    while (index < held.count &&
           (held.items[index].hash != wanted.hash || held.items[index].mode != wanted.mode)) {
        index++;
    }
    return index;
}

static bool holds(claim wanted)
{
    return index_of(wanted) < held.count;
}

static bool take(claim wanted)
{
    if (holds(wanted) || holds((claim){wanted.hash, EXCLUSIVE})) {
        return true;
    }
    if (store_lock_file() < 0) {
        return false;
    }
    size_t index = wanted.mode == EXCLUSIVE ? index_of((claim){wanted.hash, SHARED}) : held.count;
    if (index == held.count) {
        APPEND(held.items, held.count, wanted);
    }
    held.items[index] = wanted;
    if (try_lock(wanted)) {
        return true;
    }
    if (has_changes) {
        APPEND(contended.items, contended.count, wanted);
        return keeper_abandon();
    }
    struct timespec let_go = file_age_now();
    if (!wait_for_all(index)) {
        return false;
    }
    is_held_for_repeat = file_may_be_remade_since(let_go);
    return !is_held_for_repeat || keeper_abandon();
}

static bool owns_an_ancestor(const char *path)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        if (holds((claim){hash_of(KIND_PATH, path, (size_t)(slash - path)), EXCLUSIVE})) {
            return true;
        }
    }
    return false;
}

bool claim_to_look(const char *path)
{
    return owns_an_ancestor(path) ||
           take(held.count < MANY_CLAIMS ? on_path(path, SHARED) : on_parent(path, LISTING));
}

bool claim_to_list(const char *path)
{
    return owns_an_ancestor(path) || take(on_path(path, LISTING));
}

bool claim_to_change(const char *path)
{
    bool is_in_root = strrchr(path, '/') == path;
    if (owns_an_ancestor(path)) {
        return true;
    }
    if (held.count >= MANY_CLAIMS && !is_in_root) {
        char *parent = parent_of(path);
        bool is_taken = take(on_path(parent, EXCLUSIVE)) && take(on_parent(parent, CHANGING));
        free(parent);
        return is_taken;
    }
    return take(on_path(path, EXCLUSIVE)) && take(on_parent(path, CHANGING));
}

bool claim_name(int kind, const char *name, bool exclusively)
{
    return take((claim){hash_of(kind, name, strlen(name)), exclusively ? EXCLUSIVE : SHARED});
}

bool claims_begin_changes(void)
{
    for (size_t i = 0; i < contended.count && !has_changes; i++) {
        if (!take(contended.items[i])) {
            return false;
        }
    }
    has_changes = true;
    return true;
}

void claims_release(void)
{
    if (held.count > 0 && !is_held_for_repeat) {
        unlock_all();
        held.count = 0;
    }
    has_changes = is_held_for_repeat = false;
}

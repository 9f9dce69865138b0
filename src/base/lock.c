#include "base/lock.h"

#include <stdio.h>
#include <stdlib.h>

#define RANK_NAME(constant, name) name,
static const char *const rank_names[] = {RONDO__RANKS(RANK_NAME)};

static _Thread_local struct {
    unsigned ranks; /* a bit for each rank held */
    const rondo__lock *lock[RONDO__RANK_COUNT];
    const char *site[RONDO__RANK_COUNT];
} held;

static int highest_held_rank(void)
{
    return 31 - __builtin_clz(held.ranks);
}

static _Noreturn void report_breach(const rondo__lock *lock, const char *site)
{
    const int rank = highest_held_rank();
    fprintf(stderr, "rondo: lock order broken: %s takes the %s lock, but %s took %s %s lock\n",
            site, rank_names[lock->rank], held.site[rank],
            held.lock[rank] == lock   ? "the same"
            : rank == (int)lock->rank ? "another"
                                      : "the later",
            rank_names[rank]);
    abort();
}

void rondo__lock_acquire(rondo__lock *lock, const char *site)
{
    if (held.ranks >> lock->rank) {
        report_breach(lock, site);
    }
    held.ranks |= 1U << lock->rank;
    held.lock[lock->rank] = lock;
    held.site[lock->rank] = site;
    pthread_mutex_lock(&lock->mutex);
}

void rondo__lock_release(rondo__lock *lock)
{
    held.ranks &= ~(1U << lock->rank);
    pthread_mutex_unlock(&lock->mutex);
}

void rondo__lock_assert_held(const rondo__lock *lock, const char *site)
{
    if (!(held.ranks & 1U << lock->rank) || held.lock[lock->rank] != lock) {
        fprintf(stderr, "rondo: %s needs the %s lock, which this thread does not hold\n", site,
                rank_names[lock->rank]);
        abort();
    }
}

void rondo__lock_assert_none(const char *site)
{
    if (held.ranks) {
        const int rank = highest_held_rank();
        fprintf(stderr, "rondo: %s may block, but %s took the %s lock\n", site, held.site[rank],
                rank_names[rank]);
        abort();
    }
}

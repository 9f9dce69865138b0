/* Mutexes with lock-order checking, in the manner of Linux's lockdep. Every lock has a rank, and a
 * thread must acquire locks in increasing rank. Each acquisition checks the rule, so a single run
 * exposes an inversion even if it does not deadlock. docs/internals/concurrency.md says what each
 * lock guards. */
#ifndef RONDO_BASE_LOCK_H
#define RONDO_BASE_LOCK_H

#include <stdatomic.h>
#include <stdint.h>

/* The one lock order. */
#define RONDO__RANKS(X)                                                                            \
    X(REGISTRY, "registry")                                                                        \
    X(QUEUE, "queue")                                                                              \
    X(GRAPH, "graph")                                                                              \
    X(EXECUTABLE, "executable")                                                                    \
    X(POOL, "pool")                                                                                \
    X(MARKER, "marker")                                                                            \
    X(POLLER, "poller")                                                                            \
    X(STREAM, "stream")                                                                            \
    X(DRIVER, "driver")                                                                            \
    X(OBSERVER, "observer")                                                                        \
    X(CHUNKS, "chunks")

#define RONDO__RANK_CONSTANT(constant, name) RONDO__RANK_##constant,
typedef enum rondo__rank { RONDO__RANKS(RONDO__RANK_CONSTANT) RONDO__RANK_COUNT } rondo__rank;

/* Needs no destruction. */
typedef struct rondo__lock {
    _Atomic uint32_t word; /* a futex: a third of the instructions of a pthread mutex */
    rondo__rank rank;
} rondo__lock;

/* clang-format off */
#define RONDO_LOCK_INIT(rank) {0, (rank)}
/* clang-format on */

#define RONDO__SITE RONDO__SITE_AT(__LINE__)
#define RONDO__SITE_AT(line) RONDO__SITE_TEXT(line)
#define RONDO__SITE_TEXT(line) __FILE__ ":" #line

/* Aborts, naming both locks and both call sites, on a lock-order violation or a recursive
 * acquisition. */
#define RONDO_LOCK(lock) rondo__lock_acquire((lock), RONDO__SITE)
#define RONDO_UNLOCK(lock) rondo__lock_release(lock)

#define RONDO_ASSERT_HELD(lock) rondo__lock_assert_held((lock), RONDO__SITE)

/* Asserts that the thread holds no lock. Put it before each sleep and each call of user code. */
#define RONDO_ASSERT_UNLOCKED() rondo__lock_assert_none(RONDO__SITE)

void rondo__lock_acquire(rondo__lock *lock, const char *site);
void rondo__lock_release(rondo__lock *lock);
void rondo__lock_assert_held(const rondo__lock *lock, const char *site);
void rondo__lock_assert_none(const char *site);

#endif

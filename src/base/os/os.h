/* The operating-system abstraction: clocks, futexes, spinning and threads. */
#ifndef RONDO_BASE_OS_OS_H
#define RONDO_BASE_OS_OS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RONDO__NO_DEADLINE UINT64_MAX

enum { RONDO__CACHE_LINE = 64 };

/* CLOCK_MONOTONIC, on which all deadlines lie. */
uint64_t rondo__now_ns(void);

/* Sleeps if `*word` is `expected`, until a wake or the deadline. May return early for no reason,
 * and orders no memory. */
void rondo__futex_wait(_Atomic uint32_t *word, uint32_t expected, uint64_t deadline_ns);
void rondo__futex_wake_one(_Atomic uint32_t *word);
void rondo__futex_wake_all(_Atomic uint32_t *word);

void rondo__sleep_for(uint64_t duration_ns);

/* Lets another thread have the processor. */
void rondo__yield(void);

/* Busy-waits for `duration_ns` without touching shared memory, and returns the time afterwards. If
 * the process has only one processor, it yields instead, because the thread that the caller awaits
 * needs that processor. */
uint64_t rondo__spin_for(uint64_t duration_ns);

/* Starts a detached thread that takes none of the process's signals (signals.h), has the process's
 * affinity and priority (placement.h), and does not keep it alive (census.h). Returns 0 or an
 * errno.
 */
int rondo__thread_start(void *(*run)(void *argument), void *argument);

/* Calls a function that may need a deep stack, such as a compiler's. If the caller has little stack
 * left, the call is made on a new thread, which gets and gives back the last error. Returns 0, or
 * an errno if there is no such thread. */
int rondo__call_with_deep_stack(void (*run)(void *argument), void *argument);

/* Names the calling thread for debuggers, in at most 15 bytes. */
void rondo__thread_name(const char *name);

/* Ends the calling thread's timed waits within microseconds of their deadlines. By default the
 * system lets them run 50 microseconds late. */
void rondo__thread_wake_on_time(void);

/* The stack left below the caller; 0 if unknown, as on a coroutine's stack. */
size_t rondo__stack_room_bytes(void);

/* Maps the pages of allocated memory that is about to be written. It is only a hint. */
void rondo__prefault(void *start, size_t bytes);

static inline void rondo__prefetch_for_writing(const char *line)
{
#ifdef __x86_64__
    __asm__ volatile("prefetchw %0" : : "m"(*line)); /* the builtin needs a flag to choose this */
#else
    __builtin_prefetch(line, 1);
#endif
}

#endif

/* The scheduler's way to the system, around both its own hooks and the sanitizer.
 *
 * The sanitizer must not see the scheduler work. It would take a lock or a semaphore for
 * synchronisation, and so miss races; and it would take a memcpy on the scheduler's state for a
 * race. So this directory is compiled without the sanitizer, keeps its state in static storage, and
 * calls no intercepted function on it while a run goes on. */
#ifndef RONDO_SIM_OS_H
#define RONDO_SIM_OS_H

#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

typedef void (*sim_function)(void);

/* A function of libc, by a symbol version that the sanitizer's interceptor for it lacks. */
sim_function rondo__sim_libc(const char *name, const char *version);

/* The first definition of `name` in a shared library, remembered in `cache`. */
sim_function rondo__sim_next(const char *name, _Atomic(sim_function) *cache);

/* A system call with up to six arguments. Returns -errno on failure, and leaves errno alone. */
long rondo__sim_syscall(long number, const long arguments[6]);
#define SIM_SYSCALL(number, ...) rondo__sim_syscall(number, (const long[6]){__VA_ARGS__})

int rondo__sim_process_id(void);
int rondo__sim_thread_id(void);

/* Fresh zeroed pages, or NULL. `sharing` is MAP_SHARED or MAP_PRIVATE. */
void *rondo__sim_map(size_t size, int sharing);

/* Writes to standard error, in one piece. */
__attribute__((format(printf, 1, 2))) void rondo__sim_say(const char *format, ...);

_Noreturn void rondo__sim_exit(int status);

#endif

/* One program with many small behaviours for the scheduler to judge. Its first argument names one.
 */
#ifndef RONDO_TESTS_SUBJECT_H
#define RONDO_TESTS_SUBJECT_H

#undef NDEBUG
#include <assert.h>
#include <linux/filter.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Like assert, for a condition that has side effects. */
#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))
_Noreturn void check_failed(const char *condition, const char *file, int line);

typedef struct behaviour {
    const char *name;
    void (*run)(void);
} behaviour;

/* Each ends in an entry with no name. */
extern const behaviour buggy_behaviours[], descriptor_behaviours[], fence_behaviours[],
    order_behaviours[], primitive_behaviours[], process_behaviours[];

/* Those of this program, and then NULL. */
extern const behaviour *const behaviour_tables[];

/* The words after the behaviour's name. */
extern char **subject_arguments;

pthread_t spawn(void (*function)(void));
void join(pthread_t thread);

/* Runs each in a thread of its own, and waits for both. */
void together(void (*first)(void), void (*second)(void));

struct timespec seconds_from_now(clockid_t clock, time_t seconds);

/* Becomes the program that `subject_arguments` names, under this seccomp filter. */
void run_arguments_under(struct sock_filter *filter, unsigned short length);

#endif

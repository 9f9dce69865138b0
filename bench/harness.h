/* The command line and the method of measuring. Rondo and every peer link this same code, so that
 * no side gets a kinder warm-up or more tries.
 *
 * Each workload runs in a process of its own, and prints one line: name, tab, value. The exit
 * status is 0, 1 if a workload went wrong, or 2 for wrong use. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BENCH_EXIT_FAILED = 1, BENCH_EXIT_USAGE = 2 };

typedef enum bench_method {
    BENCH_REPEATED, /* one run to warm up, then the median of several */
    BENCH_ONCE,     /* for what only the first run shows: later ones reuse its memory */
} bench_method;

typedef struct bench_workload {
    const char *name;
    double (*run)(void); /* runs once, checks the result and gives the figure */
    bench_method method;
} bench_workload;

typedef struct bench_suite {
    const bench_workload *workloads;
    size_t workload_count;

    /* Runs one task on a runtime that has not been used yet, and calls bench_started as soon as
     * that task is done. NULL if the suite has no workload of starting. */
    void (*first_task)(void);

    /* Called first in each process, with the value of --device or NULL. A peer has none. */
    void (*select_device)(const char *selector);

    /* Whether to run a workload on the selected device when none is named. NULL means always. */
    bool (*suits_device)(const char *name);
} bench_suite;

int bench_main(int argc, char **argv, const bench_suite *suite);

/* Ends the process with a message. */
__attribute__((noreturn, format(printf, 2, 3))) void bench_exit(int status, const char *format,
                                                                ...);

/* What BENCH_REPEATED does, for a workload that sets up once. */
double bench_median(double (*run)(void));

double bench_now_ns(void);
double bench_resident_bytes(void);

/* Calls `work(data)` on two threads at once, and returns when both are done. */
void bench_on_two_threads(void *(*work)(void *data), void *data);

enum { BENCH_MAX_THREADS = 8 };
void bench_on_threads(int count, void *(*work)(void *data), void *data);

/* Workloads that every suite can list: they execute this program anew for its `first_task`. */
double bench_startup_ms(void);
double bench_startup_kib(void);
void bench_started(void);

#ifdef __cplusplus
}
#endif

#endif

#include "harness.h"

#include <errno.h>
#include <getopt.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { REPETITIONS = 7 };

/* What a program started with --first-task writes to its standard output. */
typedef struct startup_report {
    double done_ns;
    double resident_bytes;
} startup_report;

static const char usage[] =
    "usage: rondo bench [NAME...] [OPTION...]\n\n"
    "Measures the named workloads, or all that suit the device. Prints a line for each: its name,\n"
    "a tab and the value.\n\n"
    "  --list          name the workloads\n"
    "  --device SEL    the device to measure, such as cuda:0\n"
    "  --first-task    run one task and exit; the workloads that measure start-up use this";

static char *device_selector;

void bench_exit(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(status);
}

static void require(bool succeeded, const char *action)
{
    if (!succeeded) {
        bench_exit(BENCH_EXIT_USAGE, "cannot %s: %s", action, strerror(errno));
    }
}

double bench_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* This file counts the pages. The cheaper statm reads counters that lag. */
double bench_resident_bytes(void)
{
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    require(file != NULL, "open /proc/self/smaps_rollup");
    char kib[32];
    require(fscanf(file, "%*[^\n] Rss: %31s", kib) == 1, "read the resident size");
    fclose(file);
    return strtod(kib, NULL) * 1024;
}

void bench_on_threads(int count, void *(*work)(void *data), void *data)
{
    pthread_t others[BENCH_MAX_THREADS];
    for (int i = 1; i < count; i++) {
        errno = pthread_create(&others[i], NULL, work, data);
        require(errno == 0, "start a thread");
    }
    work(data);
    for (int i = 1; i < count; i++) {
        pthread_join(others[i], NULL);
    }
}

void bench_on_two_threads(void *(*work)(void *data), void *data)
{
    bench_on_threads(2, work, data);
}

/* A child that exits with a failure has said why, and this process ends the same way. */
static void await_success(pid_t child, const char *name)
{
    int status = 0;
    require(waitpid(child, &status, 0) == child, "wait for a process");
    if (WIFSIGNALED(status)) {
        bench_exit(BENCH_EXIT_FAILED, "%s died: %s", name, strsignal(WTERMSIG(status)));
    }
    if (WEXITSTATUS(status) != 0) {
        _exit(WEXITSTATUS(status));
    }
}

void bench_started(void)
{
    startup_report report;
    report.done_ns = bench_now_ns();
    report.resident_bytes = bench_resident_bytes();
    require(write(STDOUT_FILENO, &report, sizeof report) == sizeof report, "report the start");
}

/* Gives `done_ns` as the time since just before the exec. */
static startup_report start_anew(void)
{
    char *arguments[] = {program_invocation_name, (char[]){"--first-task"},
                         device_selector ? (char[]){"--device"} : NULL, device_selector, NULL};
    int ends[2];
    require(pipe(ends) == 0, "make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);

    pid_t child = 0;
    const double start_ns = bench_now_ns();
    errno = posix_spawn(&child, "/proc/self/exe", &actions, NULL, arguments, environ);
    require(errno == 0, "execute itself");
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    await_success(child, "the first task");

    startup_report report;
    require(read(ends[0], &report, sizeof report) == sizeof report, "learn of the start");
    close(ends[0]);
    report.done_ns -= start_ns;
    return report;
}

double bench_startup_ms(void)
{
    return start_anew().done_ns / 1e6;
}

double bench_startup_kib(void)
{
    return start_anew().resident_bytes / 1024;
}

static int compare_figures(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double (*run)(void))
{
    run();
    double figures[REPETITIONS];
    for (size_t i = 0; i < REPETITIONS; i++) {
        figures[i] = run();
    }
    qsort(figures, REPETITIONS, sizeof figures[0], compare_figures);
    return figures[REPETITIONS / 2];
}

static void select_device(const bench_suite *suite)
{
    if (suite->select_device) {
        suite->select_device(device_selector);
    } else if (device_selector) {
        bench_exit(BENCH_EXIT_USAGE, "a peer runs on the CPU alone, and takes no --device");
    }
}

/* This process never uses the runtime, so each child starts with an untouched one. */
static void run_in_child(const bench_suite *suite, const bench_workload *workload)
{
    const pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        select_device(suite);
        const double figure =
            workload->method == BENCH_ONCE ? workload->run() : bench_median(workload->run);
        printf("%s\t%.*f\n", workload->name, figure > 0 && figure < 1 ? 6 : 2, figure);
        require(fflush(stdout) == 0, "write the result");
        _exit(0);
    }
    await_success(child, workload->name);
}

static const bench_workload *find_workload(const bench_suite *suite, const char *name)
{
    for (size_t i = 0; i < suite->workload_count; i++) {
        if (strcasecmp(suite->workloads[i].name, name) == 0) {
            return &suite->workloads[i];
        }
    }
    bench_exit(BENCH_EXIT_USAGE, "no workload is named \"%s\"; --list gives the names", name);
}

static void run_or_list(const bench_suite *suite, const bench_workload *workload, bool list)
{
    if (list) {
        puts(workload->name);
    } else {
        run_in_child(suite, workload);
    }
}

/* A wrong name is refused before anything runs. */
static void take_named(const bench_suite *suite, char **names, size_t name_count, bool list)
{
    for (size_t i = 0; i < name_count; i++) {
        find_workload(suite, names[i]);
    }
    for (size_t i = 0; i < name_count; i++) {
        run_or_list(suite, find_workload(suite, names[i]), list);
    }
}

/* A child looks at the device, and leaves its answers in memory that both share. */
static void take_suitable(const bench_suite *suite, bool list)
{
    bool *suits = mmap(NULL, suite->workload_count, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(suits != MAP_FAILED, "map memory");
    const pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        select_device(suite);
        for (size_t i = 0; i < suite->workload_count; i++) {
            suits[i] = !suite->suits_device || suite->suits_device(suite->workloads[i].name);
        }
        _exit(0);
    }
    await_success(child, "selecting the device");
    for (size_t i = 0; i < suite->workload_count; i++) {
        if (suits[i]) {
            run_or_list(suite, &suite->workloads[i], list);
        }
    }
}

int bench_main(int argc, char **argv, const bench_suite *suite)
{
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"list", no_argument, NULL, 'l'},
                                            {"first-task", no_argument, NULL, 'f'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    bool list = false;
    bool first_task = false;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'd':
            device_selector = optarg;
            break;
        case 'l':
            list = true;
            break;
        case 'f':
            first_task = true;
            break;
        case 'h':
            puts(usage);
            return 0;
        default: /* getopt_long has named the option */
            fprintf(stderr, "%s\n", usage);
            return BENCH_EXIT_USAGE;
        }
    }
    if (first_task && suite->first_task) {
        select_device(suite);
        suite->first_task();
    } else if (optind < argc) {
        take_named(suite, argv + optind, (size_t)(argc - optind), list);
    } else {
        take_suitable(suite, list);
    }
    return 0;
}

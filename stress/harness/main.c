/* The command line: lists the scenarios, or runs one and checks that it leaked nothing. */
#include "stress.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_WRONG_USE = 2 };

rondo_device *stress_device;
uint32_t stress_kind = RONDO_QUEUE_IN_ORDER;
bool stress_small;

static stress_scenario *scenarios; /* sorted by name */
static const char *selector;

void stress_register(stress_scenario *scenario)
{
    stress_scenario **place = &scenarios;
    while (*place && strcmp((*place)->name, scenario->name) < 0) {
        place = &(*place)->next;
    }
    scenario->next = *place;
    *place = scenario;
}

rondo_device *stress_select(void)
{
    rondo_device *device;
    if (rondo_device_select(selector, &device) != RONDO_OK) {
        fprintf(stderr, "rondo-stress: %s\n", rondo_last_error());
        exit(EXIT_WRONG_USE);
    }
    return device;
}

bool stress_is_on_host(void)
{
    return strcmp(rondo_device_id(stress_device), "host:0") == 0;
}

int stress_costly_size(int full, int small)
{
    const bool is_fast = !STRESS_SANITIZED && stress_is_on_host();
    return stress_size(is_fast ? full : full / 10, small);
}

void stress_fail(const char *file, int line, const char *format, ...)
{
    char what[512];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is, on the line above. */
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s:%d: %s%s\n  rondo_last_error: %s\n", file, line, what,
            stress_kind == RONDO_QUEUE_OUT_OF_ORDER ? " (on out-of-order queues)" : "",
            rondo_last_error());
    exit(EXIT_FAILURE);
}

void stress_expect(const char *file, int line, const char *call, rondo_status wanted,
                   rondo_status got)
{
    if (got != wanted) {
        stress_fail(file, line, "%s gave %s, not %s", call, rondo_status_name(got),
                    rondo_status_name(wanted));
    }
}

void stress_equal(const char *file, int line, const char *text, long long got, long long wanted)
{
    if (got != wanted) {
        stress_fail(file, line, "%s is %lld, not %lld", text, got, wanted);
    }
}

bool stress_error_names(const char *text)
{
    return strstr(rondo_last_error(), text) != NULL;
}

/* The pool keeps the events of frees. */
static size_t events_outside_the_pool(void)
{
    if (stress_device) {
        OK(rondo_device_trim_pool(stress_device));
    }
    return rondo_live_count(RONDO_OBJECT_EVENT);
}

static void run_on_kind(const stress_scenario *scenario, uint32_t kind)
{
    stress_kind = kind;
    scenario->run();
    if (!(scenario->flags & STRESS_LEAVES_WORK)) {
        EVENTUALLY(events_outside_the_pool() == 0);
        EVENTUALLY(rondo_live_count(RONDO_OBJECT_QUEUE) == 0);
        EVENTUALLY(rondo_live_count(RONDO_OBJECT_EXEC) == 0);
        EVENTUALLY(rondo_live_count(RONDO_OBJECT_GRAPH) == 0);
        EVENTUALLY(rondo_live_count(RONDO_OBJECT_MARKER) == 0);
        EVENTUALLY(rondo_live_count(RONDO_OBJECT_ALLOCATION) == 0);
    }
}

static int run(const char *name)
{
    const stress_scenario *scenario = scenarios;
    while (scenario && strcmp(scenario->name, name) != 0) {
        scenario = scenario->next;
    }
    if (!scenario) {
        fprintf(stderr, "rondo-stress: no scenario is called \"%s\"; see --list\n", name);
        return EXIT_WRONG_USE;
    }
    if (!(scenario->flags & STRESS_FIRST_USE)) {
        stress_device = stress_select();
    }
    run_on_kind(scenario, RONDO_QUEUE_IN_ORDER);
    if (scenario->flags & STRESS_BOTH_KINDS) {
        run_on_kind(scenario, RONDO_QUEUE_OUT_OF_ORDER);
    }
    return EXIT_SUCCESS;
}

static int list(void)
{
    for (const stress_scenario *scenario = scenarios; scenario; scenario = scenario->next) {
        printf("%s\t%s\n", scenario->name, scenario->summary);
    }
    return EXIT_SUCCESS;
}

static int usage(void)
{
    fputs("usage: rondo-stress --list\n"
          "       rondo-stress NAME [--small] [--device SELECTOR]\n",
          stderr);
    return EXIT_WRONG_USE;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"list", no_argument, NULL, 'l'},
        {"small", no_argument, NULL, 's'},
        {"device", required_argument, NULL, 'd'},
        {NULL, 0, NULL, 0},
    };
    bool listing = false;
    const char *name = NULL;

    /* The leading "-" hands over names in place, whatever POSIXLY_CORRECT says. */
    for (int option; (option = getopt_long(argc, argv, "-", options, NULL)) != -1;) {
        if (option == 'l') {
            listing = true;
        } else if (option == 's') {
            stress_small = true;
        } else if (option == 'd') {
            selector = optarg;
        } else if (option == 1 && !name) {
            name = optarg;
        } else {
            return usage();
        }
    }
    if (optind < argc || listing == (name != NULL)) {
        return usage();
    }
    return name ? run(name) : list();
}

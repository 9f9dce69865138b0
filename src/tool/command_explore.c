/* rondo explore */
#include "process.h"
#include "report.h"
#include "search.h"
#include "tool.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: rondo explore [OPTION...] -- PROGRAM [ARGUMENT...]\n\n"
    "Runs a program that was built with `rondo cc` under one schedule after another. Stops at the\n"
    "first race, crash, deadlock, livelock or exit status other than 0, tells its story, and\n"
    "prints the command that replays it.\n\n";

static char *find_in_path(const char *name)
{
    const char *path = getenv("PATH");
    for (const char *at = path ? path : ""; *at;) {
        int length = (int)strcspn(at, ":");
        char *candidate = text_format("%.*s%s%s", length, at, length ? "/" : "", name);
        if (*name && access(candidate, X_OK) == 0) {
            return candidate;
        }
        free(candidate);
        at += length + (at[length] == ':');
    }
    fail("cannot run \"%s\": not found in PATH%s", name,
         access(name, F_OK) == 0 ? "; for the one in this directory, put ./ before it" : "");
}

/* Absolute, so that the replay line works from any directory. */
static char *locate(const char *name)
{
    char *path = strchr(name, '/') ? text_format("%s", name) : find_in_path(name);
    char *absolute = absolute_path(path);
    free(path);
    return absolute;
}

int command_explore(char **words)
{
    search_options options = {0};
    while (*words && **words == '-') {
        if (strcmp(*words, "--") == 0) {
            words++;
            break;
        }
        if (asks_for_help(*words)) {
            printf("%s%s", usage, search_options_help);
            return EXIT_CLEAN;
        }
        if (!take_search_option(&words, &options)) {
            fail("unknown option \"%s\"; `rondo explore --help` lists them", *words);
        }
    }
    complete_search_options(&options);
    if (!*words) {
        fail("explore needs a program: rondo explore [OPTION...] -- PROGRAM [ARGUMENT...]");
    }
    report_check_paths(&options.reports);

    const char *name = words[0];
    words[0] = locate(name);
    process_defer_interrupts();
    result found = search(name, words, &options);
    report_print(&found);
    report_save(&(report){"rondo.explore", &found, 1}, &options.reports);
    process_honour_interrupt();
    int status = results_status(&found, 1);
    result_free(&found);
    free(words[0]);
    return status;
}

/* rondo stress: the scenarios are in two programs beside this one, native and scheduled. */
#include "config.h"
#include "process.h"
#include "report.h"
#include "scenarios.h"
#include "search.h"
#include "shell.h"
#include "tool.h"

#include <stdlib.h>
#include <string.h>

#define NATIVE_PROGRAM TOOL_PRIVATE_BIN_DIR "/rondo-stress"
#define SCHEDULED_PROGRAM TOOL_PRIVATE_BIN_DIR "/rondo-stress-sim"

enum { NATIVE_SECONDS = 300 };

static const char usage[] =
    "usage: rondo stress [NAME...] [OPTION...]\n\n"
    "Explores the schedules of the named scenarios, or of all. Each gets the same seeds, and an\n"
    "equal share of --time.\n\n"
    "  --list          name and describe the scenarios\n"
    "  --native        run each once at full size, without the scheduler; one that has not ended\n"
    "                  after --time seconds (default 300) has hung\n"
    "  --device SEL    the device to use, such as host:0\n";

typedef struct stress_request {
    search_options search;
    bool help;
    bool list;
    bool native;
    bool named;
    char *device;
} stress_request;

static stress_request parse(char **words, scenario_list *scenarios)
{
    stress_request request = {0};
    while (*words) {
        char *device = take_option(&words, "--device");
        if (device) {
            request.device = device;
            continue;
        }
        if (take_search_option(&words, &request.search)) {
            continue;
        }
        const char *word = *words++;
        if (asks_for_help(word)) {
            request.help = true;
        } else if (strcmp(word, "--list") == 0) {
            request.list = true;
        } else if (strcmp(word, "--native") == 0) {
            request.native = true;
        } else if (word[0] == '-') {
            fail("unknown option \"%s\"; `rondo stress --help` lists them", word);
        } else {
            scenarios_choose(scenarios, word);
            request.named = true;
        }
    }
    if (request.native && request.search.scheduler_option) {
        fail("%s has no meaning with --native", request.search.scheduler_option);
    }
    complete_search_options(&request.search);
    return request;
}

static void keep_chosen(scenario_list *scenarios)
{
    size_t kept = 0;
    for (size_t i = 0; i < scenarios->count; i++) {
        if (scenarios->items[i].chosen) {
            scenarios->items[kept++] = scenarios->items[i];
        }
    }
    scenarios->count = kept;
}

static result run_natively(const char *name, char *const *command, double seconds)
{
    static capture output;
    result found = {.name = name, .native = true, .runs = 1};
    double started = seconds_now();
    int status = 0;
    bool ended = process_run(command, seconds, &output, &status);
    found.seconds = seconds_now() - started;
    if (!ended && process_interrupted()) {
        found.outcome = OUTCOME_INTERRUPTED;
    } else if (status != 0) {
        result_diagnose(&found, SIM_NO_VERDICT, status, &output);
        found.replay = shell_line("", command);
        if (!ended) {
            free(found.summary);
            found.kind = "hang";
            found.summary = text_format("hang: still running after %g s", seconds);
        }
    }
    return found;
}

static result run_scenario(char *program, char *name, const stress_request *request)
{
    char small_option[] = "--small";
    char device_option[] = "--device";
    char *command[6] = {program, name};
    char **next = command + 2;
    if (!request->native) {
        *next++ = small_option;
    }
    if (request->device) {
        *next++ = device_option;
        *next++ = request->device;
    }
    double seconds = request->search.seconds > 0 ? request->search.seconds : NATIVE_SECONDS;
    result found = request->native ? run_natively(name, command, seconds)
                                   : search(name, command, &request->search);
    if (found.kind && found.exit_status == EXIT_WRONG_USE && strcmp(found.kind, "exit") == 0) {
        fail("%s cannot run: %.*s", name, (int)strlen(found.output) - 1, found.output);
    }
    return found;
}

static int run_all(char *program, const scenario_list *scenarios, stress_request request)
{
    report_check_paths(&request.search);
    if (!request.native) {
        request.search.seconds /= (double)scenarios->count;
    }
    result *results = allocate(scenarios->count, sizeof *results);
    size_t count = 0;
    size_t passed = 0;
    for (; count < scenarios->count && !process_interrupted(); count++) {
        results[count] = run_scenario(program, scenarios->items[count].name, &request);
        result_print(&results[count]);
        passed += results[count].outcome == OUTCOME_PASSED;
    }
    if (scenarios->count > 1) {
        printf("%zu of %zu scenarios passed\n", passed, scenarios->count);
    }
    report_save(&(report){request.native ? "rondo.stress.native" : "rondo.stress", results, count},
                &request.search);
    process_honour_interrupt();

    int status = results_status(results, count);
    for (size_t i = 0; i < count; i++) {
        result_free(&results[i]);
    }
    free(results);
    return status;
}

int command_stress(char **words)
{
    process_defer_interrupts();
    char *native = installed_path(NATIVE_PROGRAM);
    scenario_list scenarios = scenarios_load(native);
    stress_request request = parse(words, &scenarios);
    if (request.named) {
        keep_chosen(&scenarios);
    }
    int status = EXIT_CLEAN;
    if (request.help) {
        printf("%s%s", usage, search_options_help);
    } else if (request.list) {
        for (size_t i = 0; i < scenarios.count; i++) {
            printf("%s\t%s\n", scenarios.items[i].name, scenarios.items[i].summary);
        }
    } else {
        char *program = installed_path(request.native ? NATIVE_PROGRAM : SCHEDULED_PROGRAM);
        status = run_all(program, &scenarios, request);
        free(program);
    }
    scenarios_free(&scenarios);
    free(native);
    return status;
}

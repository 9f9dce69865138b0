#include "tool/triage/conditions.h"

#include "tool/dpor/exhaustive.h"
#include "tool/search/sampling.h"
#include "tool/support/support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A second search gets a few times the effort that the first one took. */
enum { EFFORT = 4, LEAST_SCHEDULES = 200, LEAST_SECONDS = 10 };

/* The second searches so far. All findings share them. One that has not run has no name. */
typedef struct inquiry {
    const result *first;
    char **command;
    search_options options;
    result sequential;
    result punctual;
    result without_spurious;
    result with_cores[SIM_MAX_CORES + 1];
} inquiry;

static search_options second_options(const result *first, search_options options)
{
    options.skip_rerun = true;
    options.keep_going = options.stops_runs = false;
    options.seconds = LEAST_SECONDS + EFFORT * first->seconds;
    options.shard_count = 1;
    options.shard_index = 0;
    options.first_seed = options.exhaustive ? options.first_seed : 1;
    options.seeds = options.exhaustive ? UINT64_MAX : LEAST_SCHEDULES + EFFORT * first->runs;
    return options;
}

static const result *search_again(const inquiry *state, const search_options *options, result *kept)
{
    if (kept->name) {
        return kept;
    }
    search_options bounded = *options;
    double share = (options->finish_by - seconds_now()) / 2;
    if (options->finish_by > 0 && share < options->seconds) {
        bounded.seconds = share;
    }
    if (bounded.seconds > 0) {
        *kept = (options->exhaustive ? search_exhaustively : search_by_sampling)(
            state->first->name, state->command, &bounded);
    }
    return kept;
}

static bool fails_alike(const finding *bug, const result *second)
{
    return second->findings && strcmp(second->findings->cause, bug->cause) == 0;
}

/* `second` is the search with `option`. Returns NULL if that was interrupted, or had no time. */
static char *verdict(const finding *bug, const result *second, const char *option)
{
    if (!second->name || second->interrupted) {
        return NULL;
    }
    if (fails_alike(bug, second)) {
        return text_format("not needed: the same failure occurs with %s", option);
    }
    if (second->findings) {
        return text_format("perhaps needed: with %s, another failure comes first: %s", option,
                           second->findings->summary);
    }
    if (second->bounds && !second->unfinished) {
        return text_format("needed: with %s, all %" PRIu64 " executions pass", option,
                           second->executions);
    }
    uint64_t passed = second->bounds ? second->executions : second->runs;
    return text_format("seems needed: with %s, %" PRIu64 " schedule%s passed", option, passed,
                       plural(passed));
}

static const result *search_with_cores(inquiry *state, uint64_t cores)
{
    search_options options = state->options;
    options.cores = cores;
    return search_again(state, &options, &state->with_cores[cores]);
}

/* Bisects for the fewest cores that fail. A failure with one core is tried with two instead. */
static char *cores_verdict(inquiry *state, const finding *bug)
{
    uint64_t failing = bug->told.cores;
    uint64_t other = failing == 1 ? 2 : 1;
    bool matters = !fails_alike(bug, search_with_cores(state, other));
    while (matters && other + 1 < failing) {
        uint64_t middle = (other + failing) / 2;
        *(fails_alike(bug, search_with_cores(state, middle)) ? &failing : &other) = middle;
    }
    char *option = text_format("--cores %" PRIu64, other);
    char *sentence = verdict(bug, search_with_cores(state, other), option);
    char *whole =
        sentence ? text_format("it fails with %" PRIu64 ", which %s%s", failing,
                               strncmp(sentence, "seems", strlen("seems")) ? "is " : "", sentence)
                 : NULL;
    free(sentence);
    free(option);
    return whole;
}

static void explain(inquiry *state, finding *bug)
{
    if (bug->stale_loads > 0) {
        search_options options = state->options;
        options.sequential = true;
        bug->weak_memory =
            verdict(bug, search_again(state, &options, &state->sequential), "--sequential");
    }
    if (bug->told.has_delay) {
        search_options options = state->options;
        options.max_delay_ms = 0;
        bug->delays =
            verdict(bug, search_again(state, &options, &state->punctual), "--max-delay 0");
    }
    if (bug->told.has_spurious_failure) {
        search_options options = state->options;
        options.no_spurious = true;
        bug->spurious =
            verdict(bug, search_again(state, &options, &state->without_spurious), "--no-spurious");
    }
    if (bug->told.cores > 0 && bug->told.cores <= SIM_MAX_CORES && state->options.cores == 0) {
        bug->cores = cores_verdict(state, bug);
    }
}

void conditions_explain(result *found, char **command, const search_options *options)
{
    inquiry state = {found, command, .options = second_options(found, *options)};
    for (size_t i = 0; i < found->finding_count && !options->skip_rerun; i++) {
        if (!finding_is_error(&found->findings[i]) && !process_interrupted()) {
            explain(&state, &found->findings[i]);
        }
    }
    result_free(&state.sequential);
    result_free(&state.punctual);
    result_free(&state.without_spurious);
    for (size_t i = 0; i < COUNT(state.with_cores); i++) {
        result_free(&state.with_cores[i]);
    }
}

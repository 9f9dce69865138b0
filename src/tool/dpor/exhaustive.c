#include "tool/dpor/exhaustive.h"

#include "tool/dpor/execution_tree.h"
#include "tool/isolation/leftovers.h"
#include "tool/support/key_table.h"
#include "tool/support/progress.h"
#include "tool/support/support.h"
#include "tool/triage/diagnose.h"
#include "tool/triage/reproduce.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct exhaustive_search {
    const search_options *options;
    fork_server server;
    execution_tree tree;
    sim_plan plan;
    control_run control;
    result found;
    key_table race_sites; /* plain accesses that have become steps */
    bool reached_rounds;
} exhaustive_search;

/* Runs the tree's current path. Returns false if interrupted, or if the run has not ended by
 * `deadline`. */
static bool run_path(exhaustive_search *state, double deadline)
{
    if (!server_await_until(&state->server, deadline)) {
        return false;
    }
    sim_choice *script = tree_script(&state->tree, &state->plan.script_length);
    sim_request request = schedule_request(&state->plan, state->options->timeout);
    request.recording = SIM_RECORD_ALL;
    request.log_transitions = true;
    request.find_race_sites = state->options->ignore_races;
    request.list_orders = state->options->orders;
    tree_fill_request(&state->tree, &request, state->server.control->sleep_footprints);
    server_assign(&state->server, &state->plan, script, request);
    free(script);
    return server_await_until(&state->server, deadline);
}

/* Whether the search itself may have caused a livelock. It can keep a loop that writes going for
 * ever, by never running the thread that the loop waits for. */
static bool was_unfair(const sim_control_block *run)
{
    const sim_reply *reply = &run->reply;
    bool held_back = run->transitions[reply->transition_count - 1].sleep_set;
    for (size_t i = 0; i < reply->recorded_count; i++) {
        const sim_choice_record *made = &run->recorded[i];
        held_back |= made->choice.value != made->default_value &&
                     made->transition > reply->transition_count / 2;
    }
    return held_back;
}

/* A plain access that races must be a step, or some of its orders would never be tried. Which ones
 * race is learned from the runs, and the search starts again whenever there are more. Returns true
 * if it must. */
static bool learn_race_sites(exhaustive_search *state)
{
    const sim_control_block *run = state->server.control;
    size_t known = state->race_sites.count;
    for (size_t i = 0; i < run->reply.race_site_count && state->plan.hint_count < SIM_MAX_HINTS &&
                       state->race_sites.count < SIM_MAX_RACE_SITES;
         i++) {
        size_t count = state->race_sites.count;
        if (key_table_add(&state->race_sites, run->race_sites[i]) == count) {
            state->plan.hints[state->plan.hint_count++] =
                (sim_hint){.kind = SIM_HINT_SHARED, .subject = run->race_sites[i]};
        }
    }
    return state->race_sites.count > known;
}

/* Returns false if no execution is left. */
static bool advance(exhaustive_search *state)
{
    if (!state->options->ignore_races || !learn_race_sites(state)) {
        return tree_advance(&state->tree);
    }
    tree_free(&state->tree);
    state->tree = (execution_tree){.within = state->options->within};
    state->found.executions = 0;
    state->reached_rounds = false;
    return true;
}

/* Returns why the search ended early, or NULL if it finished. */
static const char *explore_tree(exhaustive_search *state, double started)
{
    const search_options *options = state->options;
    const sim_control_block *run = state->server.control;
    result *found = &state->found;
    while (run_path(state, search_stop_time(options, started))) {
        bool is_redundant = server_verdict(&state->server) == SIM_SLEEP_SET_BLOCKED;
        found->runs++;
        found->steps += run->reply.steps;
        state->reached_rounds |= run->reply.hit_loop_bound;
        orders_collect(options->orders, &state->server);
        leftovers_watch(&state->control, &state->server);
        if (server_verdict(&state->server) == SIM_LIVELOCK && was_unfair(run)) {
            return "an execution passed --max-steps, perhaps in a loop that retries by writing";
        }
        bool diverged = !tree_learn(&state->tree, run);
        if (diverged || !(is_redundant || server_passed(&state->server))) {
            finding bug = diagnose_run(&state->server);
            bug.run = found->executions + 1;
            if (diverged && !finding_is_error(&bug)) {
                diagnose_divergence(&bug);
            }
            result_add(found, bug);
            return "it stopped at a failure";
        }
        found->executions += !is_redundant;
        if (!advance(state)) {
            bool is_full = state->race_sites.count == SIM_MAX_RACE_SITES;
            return is_full ? "it had no room for more than 256 racing accesses" : NULL;
        }
        double seconds = seconds_now() - started;
        progress_show("%" PRIu64 " executions in %.0f s", found->executions, seconds);
        if (found->runs == options->seeds || (options->seconds > 0 && seconds > options->seconds)) {
            return found->runs == options->seeds ? "--seeds ran out" : "--time ran out";
        }
    }
    if (process_interrupted()) {
        return "it was interrupted";
    }
    if (found->runs == 0) {
        found->not_run = text_format(NOT_RUN_TO_ITS_END, "its first run", seconds_now() - started);
    }
    return "--time ran out";
}

static void write_bound(FILE *stream, const char *name, bound limit)
{
    if (limit.is_set) {
        fprintf(stream, ", --%s %" PRIu64 "%s", name, limit.most,
                limit.was_reached ? "" : " (not reached)");
    }
}

static char *describe_bounds(const exhaustive_search *state)
{
    const bounds *within = &state->tree.within;
    text_builder builder;
    FILE *stream = text_open(&builder);
    fputs(state->plan.sequential ? "sequentially consistent" : "weak memory", stream);
    fputs(state->plan.no_spurious ? ", no spurious failures" : "", stream);
    fputs(state->options->ignore_races ? ", races ignored" : "", stream);
    fputs(within->preemptions.is_set ? "" : ", any preemptions", stream);
    write_bound(stream, "preemptions", within->preemptions);
    write_bound(stream, "stale-loads", within->stale_loads);
    write_bound(stream, "mishaps", within->mishaps);
    write_bound(stream, "rounds", (bound){state->plan.rounds, true, state->reached_rounds});
    return text_close(&builder);
}

static void reproduce_failure(exhaustive_search *state, char **command)
{
    char *build_id = text_format("%.*s", SIM_BUILD_ID_BYTES - 1, state->server.control->build_id);
    sim_choice *script = tree_script(&state->tree, &state->plan.script_length);
    reproduce_note_ending(&state->server, &state->plan);
    server_stop(&state->server);
    server_start(&state->server, command);
    leftovers_rule_out(&state->control, &state->server, &state->found);
    schedule failing = {state->plan, script, command, .build_id = build_id};
    reproduce_and_save(state->found.findings, failing, &state->server, state->found.name,
                       state->options, SHRINK_SECONDS);
    free(script);
    free(build_id);
}

result search_exhaustively(const char *name, char **command, const search_options *options)
{
    server_check_program(command[0]);
    double started = seconds_now();
    exhaustive_search state = {
        .options = options,
        .tree = {.within = options->within},
        .plan = search_plan(options, options->first_seed),
        .found = {.name = text_printable(name, strlen(name)), .shard_count = 1}};
    state.plan.strategy = SIM_SCRIPT;
    search_weaken(options, &state.plan);
    server_start(&state.server, command);
    state.found.unfinished = explore_tree(&state, started);
    progress_clear();
    state.found.interrupted = process_interrupted();
    state.found.bounds = describe_bounds(&state);
    if (state.found.finding_count > 0 && !options->skip_rerun) {
        reproduce_failure(&state, command);
    }
    server_stop(&state.server);
    tree_free(&state.tree);
    key_table_free(&state.race_sites);
    leftovers_free(&state.control);
    state.found.seconds = seconds_now() - started;
    return state.found;
}

#include "exhaust.h"

#include "diagnose.h"
#include "explain.h"
#include "progress.h"
#include "tool.h"
#include "tree.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct exhaustion {
    const search_options *options;
    job worker;
    tree walk;
    sim_plan plan;
    result found;
    bool reached_rounds;
} exhaustion;

/* False if interrupted. */
static bool run_path(exhaustion *state)
{
    sim_choice *script = tree_script(&state->walk, &state->plan.script_length);
    sim_request request = schedule_request(&state->plan, state->options->timeout);
    request.recording = SIM_RECORD_ALL;
    request.log_moves = true;
    request.list_orders = state->options->orders;
    tree_list_sleepers(&state->walk, &request, state->worker.exchange->sleeping);
    bool ended = job_run(&state->worker, &state->plan, script, request);
    free(script);
    return ended;
}

/* A loop that writes can be kept going for ever by a search that never lets its peer run. */
static bool was_kept_going(const sim_exchange *run)
{
    const sim_reply *reply = &run->reply;
    bool held_back = run->moves[reply->move_count - 1].asleep;
    for (size_t i = 0; i < reply->recorded_count; i++) {
        const sim_recorded *made = &run->recorded[i];
        held_back |= made->choice.value != made->usual && made->move > reply->move_count / 2;
    }
    return held_back;
}

/* Returns why the search ends unfinished, or NULL. */
static const char *walk_tree(exhaustion *state, double started)
{
    const search_options *options = state->options;
    const sim_exchange *run = state->worker.exchange;
    result *found = &state->found;
    while (run_path(state)) {
        bool is_redundant = job_verdict(&state->worker) == SIM_REDUNDANT;
        found->runs++;
        found->steps += run->reply.steps;
        state->reached_rounds |= run->reply.rested_in_loop;
        orders_collect(options->orders, &state->worker);
        if (job_verdict(&state->worker) == SIM_LIVELOCK && was_kept_going(run)) {
            return "an execution passed --max-steps, perhaps in a loop that retries by writing";
        }
        bool diverged = !tree_learn(&state->walk, run);
        if (diverged || !(is_redundant || job_passed(&state->worker))) {
            finding bug = diagnose_run(&state->worker);
            bug.run = found->executions + 1;
            if (diverged && !finding_is_error(&bug)) {
                diagnose_divergence(&bug);
            }
            result_add(found, bug);
            return "it stopped at a failure";
        }
        found->executions += !is_redundant;
        if (!tree_advance(&state->walk)) {
            return NULL;
        }
        double seconds = seconds_now() - started;
        progress_show("%" PRIu64 " executions in %.0f s", found->executions, seconds);
        if (found->runs == options->seeds || (options->seconds > 0 && seconds > options->seconds)) {
            return found->runs == options->seeds ? "--seeds ran out" : "--time ran out";
        }
    }
    return "it was interrupted";
}

static void write_bound(FILE *stream, const char *name, bound limit)
{
    if (limit.is_set) {
        fprintf(stream, ", --%s %" PRIu64 "%s", name, limit.most,
                limit.was_reached ? "" : " (not reached)");
    }
}

static char *describe_bounds(const exhaustion *state)
{
    const bounds *within = &state->walk.within;
    text_builder builder;
    FILE *stream = text_open(&builder);
    fputs(state->plan.sequential ? "sequentially consistent" : "weak memory", stream);
    fputs(within->preemptions.is_set ? "" : ", any preemptions", stream);
    write_bound(stream, "preemptions", within->preemptions);
    write_bound(stream, "stale-loads", within->stale_loads);
    write_bound(stream, "mishaps", within->mishaps);
    write_bound(stream, "rounds", (bound){state->plan.rounds, true, state->reached_rounds});
    return text_close(&builder);
}

static void explain_failure(exhaustion *state, char **command)
{
    char *build_id = text_format("%.*s", SIM_BUILD_ID_BYTES - 1, state->worker.exchange->build_id);
    sim_choice *script = tree_script(&state->walk, &state->plan.script_length);
    explain_note_ending(&state->worker, &state->plan);
    job_stop(&state->worker);
    job_start(&state->worker, command);
    schedule failing = {state->plan, script, command, .build_id = build_id};
    explain_and_save(state->found.findings, failing, &state->worker, state->found.name,
                     state->options);
    free(script);
    free(build_id);
}

result exhaust(const char *name, char **command, const search_options *options)
{
    job_check_program(command[0]);
    double started = seconds_now();
    exhaustion state = {.options = options,
                        .walk = {.within = options->within},
                        .plan = search_plan(options, options->first_seed),
                        .found = {.name = text_printable(name, strlen(name)), .shard_count = 1}};
    state.plan.strategy = SIM_SCRIPT;
    search_weaken(options, &state.plan);
    job_start(&state.worker, command);
    state.found.unfinished = walk_tree(&state, started);
    progress_clear();
    state.found.interrupted = process_interrupted();
    state.found.bounds = describe_bounds(&state);
    if (state.found.finding_count > 0 && !options->unexplained) {
        explain_failure(&state, command);
    }
    job_stop(&state.worker);
    tree_free(&state.walk);
    state.found.seconds = seconds_now() - started;
    return state.found;
}

/* Each run is planned from the feedback of a fixed set of earlier runs: all but the last quarter,
 * leaving out at most MAX_AHEAD. The runs that are left out may still be in progress. So jobs work
 * in parallel, and yet no plan depends on which job was quicker. */
#include "tool/search/sampling.h"

#include "tool/isolation/leftovers.h"
#include "tool/search/portfolio.h"
#include "tool/support/progress.h"
#include "tool/support/shell_line.h"
#include "tool/support/support.h"
#include "tool/triage/caveats.h"
#include "tool/triage/diagnose.h"
#include "tool/triage/reproduce.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_AHEAD = 256,
    MAX_CAUSES = 100,
    /* More causes than this share the time for shrinking. */
    FULLY_SHRUNK_CAUSES = 3,
    /* Watching plain accesses makes a run up to twice as slow. */
    RUNS_PER_RACE_SITE_CHECK = 16,
    /* A clean run is repeated this often, to catch a program that is not deterministic. */
    RUNS_PER_REPEAT = 32,
    FIRST_REPEAT = 7,
    /* A run that has lasted this many times as long as any other may well be hung. */
    SUSPICIOUS_FACTOR = 10,
};

typedef struct slot {
    fork_server server;
    uint64_t index; /* of its run */
    sim_plan plan;
    bool repeating;
    double started;
} slot;

typedef struct ended_run {
    run_feedback *feedback; /* NULL until the run has ended */
    uint64_t steps;
    sim_plan *plan; /* only if the run failed */
    finding bug;
} ended_run;

typedef struct search_state {
    const search_options *options;
    uint64_t limit; /* no run from this index on counts */
    uint64_t assigned;
    uint64_t learned;
    uint64_t ended_count;
    uint64_t failed_count;
    double started;
    double longest_seconds; /* of a run that has ended */
    slot *slots;
    size_t slot_count;
    ended_run ended[MAX_AHEAD + 1]; /* a ring, from `learned` to `assigned` */
    portfolio known;
    caveats noted;
    control_run control;
    result found;
    sim_plan *plans[MAX_CAUSES]; /* of the findings */
} search_state;

static ended_run *ended_run_at(search_state *state, uint64_t index)
{
    return &state->ended[index % COUNT(state->ended)];
}

static void stop_after(search_state *state, uint64_t index)
{
    state->limit = index < state->limit ? index + 1 : state->limit;
}

static void discard(ended_run *run)
{
    free(run->feedback);
    free(run->plan);
    finding_free(&run->bug);
    *run = (ended_run){0};
}

static void learn_next(search_state *state)
{
    uint64_t index = state->learned++;
    ended_run *run = ended_run_at(state, index);
    result *found = &state->found;
    if (!run->feedback || index >= state->limit) {
        discard(run);
        return;
    }
    portfolio_learn(&state->known, run->feedback);
    found->runs++;
    found->steps += run->steps;
    size_t causes = found->finding_count;
    if (run->plan) {
        result_add(found, run->bug);
    }
    if (found->finding_count > causes) {
        state->plans[causes] = run->plan;
    } else {
        free(run->plan);
    }
    if (found->finding_count == MAX_CAUSES) {
        stop_after(state, index);
    }
    *run = (ended_run){0};
}

static bool wants_more_runs(const search_state *state)
{
    double seconds = state->options->seconds;
    bool in_time = seconds == 0 || state->assigned == 0 || seconds_now() - state->started < seconds;
    return in_time && state->assigned < state->limit;
}

/* Takes in the feedback that the next plan depends on. Returns false if one of those runs has not
 * ended. */
static bool learn_enough(search_state *state)
{
    uint64_t ahead = state->assigned / 4 < MAX_AHEAD ? state->assigned / 4 : MAX_AHEAD;
    while (state->learned + ahead < state->assigned &&
           ended_run_at(state, state->learned)->feedback) {
        learn_next(state);
    }
    return state->learned + ahead >= state->assigned;
}

static void assign(search_state *state, slot *idle)
{
    const search_options *options = state->options;
    idle->index = state->assigned++;
    idle->repeating = false;
    idle->started = seconds_now();
    idle->plan = search_plan(options, options->first_seed + options->shard_index +
                                          idle->index * options->shard_count);
    portfolio_plan(&state->known, idle->index, &idle->plan);
    search_weaken(options, &idle->plan);
    sim_request request = schedule_request(&idle->plan, options->timeout);
    request.log_accesses = true;
    request.list_orders = options->orders;
    bool is_due = options->ignore_races || idle->index % RUNS_PER_RACE_SITE_CHECK == 0;
    request.find_race_sites = is_due && state->assigned < state->limit;
    server_assign(&idle->server, &idle->plan, NULL, request);
}

/* Starts a run on each idle server. Returns false when the search is over. */
static bool assign_runs(search_state *state)
{
    bool awaited = false;
    for (slot *own = state->slots; own < state->slots + state->slot_count; own++) {
        if (own->server.state == SERVER_IDLE && learn_enough(state) && wants_more_runs(state)) {
            assign(state, own);
        }
        awaited |= own->server.state == SERVER_RUNNING && own->index < state->limit;
    }
    return awaited || wants_more_runs(state);
}

static bool is_due_for_repeat(const search_state *state, uint64_t index)
{
    bool ends_short_search = index > 0 && index < FIRST_REPEAT && index + 1 == state->limit;
    return index % RUNS_PER_REPEAT == FIRST_REPEAT || (ends_short_search && !state->failed_count);
}

static void note_run(search_state *state, slot *own)
{
    fork_server *server = &own->server;
    bool diverged = own->repeating && !(server_passed(server) && reproduce_matches_plan(server));
    state->longest_seconds = fmax(state->longest_seconds, seconds_now() - own->started);
    reproduce_note_ending(server, &own->plan);
    orders_collect(state->options->orders, server);
    leftovers_watch(&state->control, server);
    if (!own->repeating && server_passed(server) && is_due_for_repeat(state, own->index)) {
        own->repeating = true;
        server_assign(server, &own->plan, NULL, server->control->request);
        return;
    }
    ended_run *run = ended_run_at(state, own->index);
    run->feedback = feedback_of(server->control);
    run->steps = server->control->reply.steps;
    state->ended_count++;
    caveats_count(&state->noted, server);
    if (server_passed(server) && !diverged) {
        return;
    }
    state->failed_count++;
    run->plan = allocate(1, sizeof *run->plan);
    *run->plan = own->plan;
    run->bug = diagnose_run(server);
    run->bug.run = own->index + 1;
    if (diverged) {
        diagnose_divergence(&run->bug);
    }
    if (!state->options->keep_going || finding_is_error(&run->bug)) {
        stop_after(state, own->index);
    }
}

static void show_progress(const search_state *state)
{
    double seconds = seconds_now() - state->started;
    progress_show("%" PRIu64 " schedules in %.0f s, %" PRIu64 " failed; %zu of %zu pairs seen",
                  state->ended_count, seconds, state->failed_count, state->known.covered.seen_count,
                  state->known.covered.pair_count);
}

/* For a search whose time is over. The runs that it stops count for nothing, but it must not pass
 * if none has ended, or if one that seems hung has used up most of the time. */
static void judge_stopped_runs(search_state *state)
{
    double now = seconds_now();
    const slot *oldest = NULL;
    for (const slot *own = state->slots; own < state->slots + state->slot_count; own++) {
        if (own->server.state == SERVER_RUNNING && (!oldest || own->index < oldest->index)) {
            oldest = own;
        }
    }
    if (state->ended_count == 0) {
        state->found.not_run =
            text_format(NOT_RUN_TO_ITS_END, "its first run", now - state->started);
    } else if (oldest && now - oldest->started > fmax(SUSPICIOUS_FACTOR * state->longest_seconds,
                                                      (now - state->started) / 2)) {
        state->found.not_run = text_format(
            "seed %" PRIu64 " may hang, since no other took more than %.2f s: " NOT_RUN_TO_ITS_END,
            oldest->plan.seed, state->longest_seconds, "it", now - oldest->started);
    }
}

static void run_jobs(search_state *state, char *const *command)
{
    size_t event_count = state->slot_count * SERVER_POLL_COUNT;
    struct pollfd *events = allocate(event_count, sizeof *events);
    for (size_t i = 0; i < state->slot_count; i++) {
        server_start(&state->slots[i].server, command);
    }
    while (!process_interrupted() && assign_runs(state)) {
        double left = search_stop_time(state->options, state->started) - seconds_now();
        if (left <= 0) {
            judge_stopped_runs(state);
            break;
        }
        show_progress(state);
        for (size_t i = 0; i < state->slot_count; i++) {
            server_list_polls(&state->slots[i].server, &events[i * SERVER_POLL_COUNT]);
        }
        process_poll(events, event_count, fmin(left, 1));
        for (size_t i = 0; i < state->slot_count; i++) {
            if (server_advance(&state->slots[i].server, &events[i * SERVER_POLL_COUNT])) {
                note_run(state, &state->slots[i]);
            }
        }
    }
    progress_clear();
    while (state->learned < state->assigned) {
        learn_next(state);
    }
    free(events);
}

/* Returns the program's build id, or "" if no server has got as far as to say it. */
static char *stop_jobs(search_state *state)
{
    char build_id[SIM_BUILD_ID_BYTES] = "";
    for (slot *own = state->slots; own < state->slots + state->slot_count; own++) {
        if (own->server.state != SERVER_STARTING) {
            memcpy(build_id, own->server.control->build_id, sizeof build_id - 1);
        }
        server_stop(&own->server);
    }
    return text_format("%s", build_id);
}

/* This uses a new fork server, which shows that the failures depend on nothing that the search left
 * behind. */
static void reproduce_findings(search_state *state, char **command, const char *build_id)
{
    fork_server *server = &state->slots[0].server;
    server_start(server, command);
    leftovers_rule_out(&state->control, server, &state->found);
    size_t count = state->found.finding_count;
    double share = count > FULLY_SHRUNK_CAUSES ? (double)FULLY_SHRUNK_CAUSES / (double)count : 1;
    for (size_t i = 0; i < state->found.finding_count; i++) {
        schedule failing = {.plan = *state->plans[i], .command = command, .build_id = build_id};
        reproduce_and_save(&state->found.findings[i], failing, server, state->found.name,
                           state->options, share * SHRINK_SECONDS);
    }
    server_stop(server);
}

/* Describes the search for `rondo merge`. Shards that differ in any of this have not checked the
 * same thing. */
static char *identify(char *const *command, const char *build_id, const search_options *options)
{
    char *arguments = shell_line("", command + 1);
    char *identity = text_format(
        "build %s, %" PRIu64 " seeds from %" PRIu64 ", --max-steps %" PRIu64 " --max-delay %" PRIu64
        " --cores %" PRIu64 "%s%s%s, arguments: %s",
        build_id, options->seeds, options->first_seed, options->max_steps, options->max_delay_ms,
        options->cores, options->sequential ? " --sequential" : "",
        options->no_spurious ? " --no-spurious" : "",
        options->ignore_races ? " --ignore-races" : "", arguments);
    free(arguments);
    return identity;
}

result search_by_sampling(const char *name, char **command, const search_options *options)
{
    server_check_program(command[0]);
    search_state state = {
        .options = options,
        .limit = (options->seeds - options->shard_index - 1) / options->shard_count + 1,
        .started = seconds_now(),
        .found = {.name = text_printable(name, strlen(name)),
                  .shard_index = options->shard_index,
                  .shard_count = options->shard_count},
    };
    state.slot_count = options->jobs < state.limit ? options->jobs : state.limit;
    state.slots = allocate(state.slot_count, sizeof *state.slots);
    run_jobs(&state, command);
    char *build_id = stop_jobs(&state);
    state.found.interrupted = process_interrupted();
    caveats_report(&state.noted, &state.found);
    state.found.search = *build_id ? identify(command, build_id, options) : NULL;
    if (state.found.finding_count > 0 && !options->skip_rerun) {
        reproduce_findings(&state, command, build_id);
    }
    for (size_t i = 0; i < state.found.finding_count; i++) {
        free(state.plans[i]);
    }
    state.found.covered = state.known.covered;
    state.found.seconds = seconds_now() - state.started;
    portfolio_free(&state.known);
    leftovers_free(&state.control);
    free(state.slots);
    free(build_id);
    return state.found;
}

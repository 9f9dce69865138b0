#include "search.h"

#include "job.h"
#include "shell.h"
#include "tool.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct search_state {
    const search_options *options;
    uint64_t seed_count; /* in this shard */
    uint64_t assigned;
    double started;
    job *jobs;
    size_t job_count;
    result found;
} search_state;

static bool wants_more_runs(const search_state *state)
{
    double limit = state->options->seconds;
    bool in_time = limit == 0 || state->assigned == 0 || seconds_now() - state->started < limit;
    return in_time && !state->found.kind && state->assigned < state->seed_count;
}

static bool could_change_result(const search_state *state, const job *worker)
{
    return !state->found.kind || worker->seed < state->found.seed;
}

/* False when the search is over. */
static bool assign_seeds(search_state *state)
{
    const search_options *options = state->options;
    bool awaited = false;
    for (job *worker = state->jobs; worker < state->jobs + state->job_count; worker++) {
        if (worker->state == JOB_IDLE && wants_more_runs(state)) {
            job_assign(worker, options->first_seed + options->shard_index +
                                   state->assigned++ * options->shard_count);
        }
        awaited |= worker->state == JOB_RUNNING && could_change_result(state, worker);
    }
    return awaited || wants_more_runs(state);
}

static void note_run(search_state *state, const job *worker, const sim_reply *reply)
{
    result *found = &state->found;
    found->runs++;
    found->steps += reply->steps;
    bool clean = reply->verdict == SIM_NO_VERDICT && reply->wait_status == 0;
    if (!clean && could_change_result(state, worker)) {
        result_free(found);
        result_diagnose(found, (sim_verdict)reply->verdict, reply->wait_status, &worker->output);
        found->seed = worker->seed;
        found->hash = reply->hash;
    }
}

static void run_jobs(search_state *state)
{
    size_t event_count = state->job_count * JOB_EVENT_COUNT;
    struct pollfd *events = allocate(event_count, sizeof *events);
    while (!process_interrupted() && assign_seeds(state)) {
        for (size_t i = 0; i < state->job_count; i++) {
            job_list_events(&state->jobs[i], &events[i * JOB_EVENT_COUNT]);
        }
        process_poll(events, event_count, 1);
        for (size_t i = 0; i < state->job_count; i++) {
            sim_reply reply;
            if (job_advance(&state->jobs[i], &events[i * JOB_EVENT_COUNT], &reply)) {
                note_run(state, &state->jobs[i], &reply);
            }
        }
    }
    free(events);
}

static char *replay_line(uint64_t seed, uint64_t max_steps, char *const *command)
{
    text_builder builder;
    FILE *stream = text_open(&builder);
    fprintf(stream, SIM_ENV_SEED "=%" PRIu64 " ", seed);
    if (max_steps != SIM_DEFAULT_MAX_STEPS) {
        fprintf(stream, SIM_ENV_MAX_STEPS "=%" PRIu64 " ", max_steps);
    }
    uint64_t seconds = 0;
    const char *watchdog = getenv(SIM_ENV_WATCHDOG);
    if (watchdog && sim_parse_number(watchdog, &seconds)) {
        fprintf(stream, SIM_ENV_WATCHDOG "=%" PRIu64 " ", seconds);
    }
    char *settings = text_close(&builder);
    char *line = shell_line(settings, command);
    free(settings);
    return line;
}

result search(const char *name, char *const *command, const search_options *options)
{
    job_check_program(command[0]);
    search_state state = {
        .options = options,
        .seed_count = (options->seeds - options->shard_index - 1) / options->shard_count + 1,
        .started = seconds_now(),
        .found = {.name = name},
    };
    state.job_count = options->jobs < state.seed_count ? options->jobs : state.seed_count;
    state.jobs = allocate(state.job_count, sizeof *state.jobs);
    for (size_t i = 0; i < state.job_count; i++) {
        job_start(&state.jobs[i], command, options->max_steps);
    }
    run_jobs(&state);
    for (size_t i = 0; i < state.job_count; i++) {
        job_stop(&state.jobs[i]);
    }
    free(state.jobs);

    result found = state.found;
    found.seconds = seconds_now() - state.started;
    if (found.kind) {
        found.replay = replay_line(found.seed, options->max_steps, command);
    } else if (process_interrupted()) {
        found.outcome = OUTCOME_INTERRUPTED;
    }
    return found;
}

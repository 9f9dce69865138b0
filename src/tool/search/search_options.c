#include "tool/search/search_options.h"

#include "tool/runner/saved_schedule.h"
#include "tool/search/launcher.h"
#include "tool/support/support.h"
#include "tool/support/values.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SEEDS = 1000, DEFAULT_MISHAPS = 1, DEFAULT_ROUNDS = 2, GRACE_SECONDS = 1 };

/* The program reads these variables too, so each is validated even if an option overrides it. */
static uint64_t number_setting(const char *name, uint64_t lowest, uint64_t highest,
                               uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? parse_number(name, text, lowest, highest) : otherwise;
}

static uint64_t core_count(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MAX_JOBS;
    return count < MAX_JOBS ? (uint64_t)count : MAX_JOBS;
}

static void complete_seeds(search_options *options)
{
    uint64_t first_seed = number_setting(SIM_ENV_SEED, 0, UINT64_MAX, 1);
    if (!options->has_first_seed) {
        options->first_seed = first_seed;
    }
    uint64_t after_first = UINT64_MAX - options->first_seed;
    if (options->seeds > 0) {
        if (options->seeds - 1 > after_first && !options->exhaustive) {
            fail("--seeds goes past the last seed, %" PRIu64, UINT64_MAX);
        }
        return;
    }
    bool one_seed = getenv(SIM_ENV_SEED) && !options->has_first_seed;
    uint64_t wanted = options->seconds > 0 ? UINT64_MAX : one_seed ? 1 : DEFAULT_SEEDS;
    options->seeds = wanted > after_first ? after_first + 1 : wanted;
}

static void complete_exhaustive_options(search_options *options)
{
    if (options->sampling_option) {
        fail("%s has no meaning with --exhaustive", options->sampling_option);
    }
    if (options->max_steps >= SIM_MAX_TRANSITIONS) {
        fail("--max-steps is %" PRIu64 ", but must be below %d with --exhaustive",
             options->max_steps, SIM_MAX_TRANSITIONS);
    }
    options->max_steps = options->max_steps ? options->max_steps : SIM_MAX_TRANSITIONS - 1;
    options->seeds = options->seeds ? options->seeds : UINT64_MAX;
    if (!options->within.mishaps.is_set) {
        options->within.mishaps = (bound){.most = DEFAULT_MISHAPS, .is_set = true};
    }
    options->rounds = options->rounds ? options->rounds : DEFAULT_ROUNDS;
}

void complete_shard(search_options *options)
{
    bool can_be_sharded = !options->native && !options->exhaustive;
    if (options->shard_count == 0) {
        options->shard_count = 1;
        if (can_be_sharded) {
            launcher_shard(options);
        }
    }
    options->reports.is_shard = options->shard_count > 1;
    options->reports.shard_index = options->shard_index;
}

void search_silence_sanitizer(void)
{
    const char *own = getenv(ENV_SANITIZER);
    char *setting = text_format("%s%sreport_bugs=0", own ? own : "", own ? " " : "");
    setenv(ENV_SANITIZER, setting, 1);
    free(setting);
}

void complete_search_options(search_options *options)
{
    complete_shard(options);
    options->sequential |= number_setting(SIM_ENV_SEQUENTIAL, 0, 1, 0) == 1;
    if (options->exhaustive) {
        complete_exhaustive_options(options);
    } else if (options->exhaustive_option) {
        fail("%s has a meaning only with --exhaustive", options->exhaustive_option);
    }
    complete_seeds(options);
    uint64_t max_steps = number_setting(SIM_ENV_MAX_STEPS, 1, UINT64_MAX, SIM_DEFAULT_MAX_STEPS);
    number_setting(SIM_ENV_WATCHDOG, 1, UINT64_MAX, 0);
    options->max_steps = options->max_steps ? options->max_steps : max_steps;
    uint64_t max_delay_ms =
        number_setting(SIM_ENV_MAX_DELAY, 0, SIM_LONGEST_DELAY_MS, SIM_DEFAULT_MAX_DELAY_MS);
    options->max_delay_ms = options->has_max_delay ? options->max_delay_ms : max_delay_ms;
    uint64_t cores = number_setting(SIM_ENV_CORES, 0, SIM_MAX_CORES, 0);
    options->cores = options->cores ? options->cores : cores;
    if (options->ignore_races) {
        search_silence_sanitizer();
    }
    if (options->save_directory) {
        schedule_check_directory(options->save_directory);
    }
    options->jobs = options->jobs ? options->jobs : core_count();
    if (options->shard_index >= options->seeds) {
        fail("shard %" PRIu64 " gets none of the %" PRIu64 " seeds; raise --seeds",
             options->shard_index, options->seeds);
    }
}

/* A run of ordinary length that began just in time gets to its end. */
double search_stop_time(const search_options *options, double started)
{
    return options->stops_runs && options->seconds > 0 ? started + options->seconds + GRACE_SECONDS
                                                       : INFINITY;
}

sim_plan search_plan(const search_options *options, uint64_t seed)
{
    return (sim_plan){.seed = seed,
                      .max_steps = options->max_steps,
                      .max_delay_ms = options->max_delay_ms,
                      .sequential = options->sequential,
                      .cores = options->cores,
                      .no_spurious = options->no_spurious,
                      .rounds = options->rounds,
                      .strategy = options->strategy};
}

void search_weaken(const search_options *options, sim_plan *plan)
{
    for (size_t i = 0; options->weakened && i < options->weakened->key_count; i++) {
        plan->hints[plan->hint_count++] = (sim_hint){SIM_HINT_WEAKEN, options->weakened->keys[i],
                                                     (uint32_t)options->weaker_order};
    }
    for (size_t i = 0; i < options->hint_count && plan->hint_count < SIM_MAX_HINTS; i++) {
        plan->hints[plan->hint_count++] = options->hints[i];
    }
}

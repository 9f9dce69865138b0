#include "options.h"

#include "launcher.h"
#include "schedule.h"
#include "sim/protocol.h"
#include "tool.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SEEDS = 1000, MAX_JOBS = 256, MAX_SECONDS = 365 * 24 * 3600 };

const char search_options_help[] =
    "  --seeds N       how many schedules to run (default 1000, or no limit with --time)\n"
    "  --first-seed N  the seed of the first (default 1)\n"
    "  --time S        start no schedule after S seconds\n"
    "  --keep-going    do not stop at a failure, and group the failures by cause\n"
    "  --max-steps N   report a livelock after N steps (default 1000000)\n"
    "  --timeout S     report a hang after S seconds (default: 60 for each million of those)\n"
    "  --max-delay MS  how long a run may hold up its threads to let timeouts fire (default 2000)\n"
    "  --ignore-races  switch off the sanitizer's reports, and search for what the races lead to\n"
    "  --strategy S    only random-walk, pct, pos, contended or reads-from (default: all)\n"
    "  --jobs J        run J schedules at once (default: one for each core)\n"
    "  --shard I/N     run only every Nth seed, starting with the Ith; I counts from 0 (default:\n"
    "                  the rank under mpirun or srun)\n"
    "  --save DIR      where failing schedules go (default rondo-schedules)\n" REPORT_OPTIONS_HELP;

bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

char *take_option(char ***words, const char *name)
{
    char *word = **words;
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0 || (word[length] != '\0' && word[length] != '=')) {
        return NULL;
    }
    char *value = word[length] == '=' ? word + length + 1 : *++*words;
    if (!value || strncmp(value, "--", 2) == 0) {
        fail("%s needs a value", name);
    }
    ++*words;
    return value;
}

bool take_flag(char ***words, const char *name)
{
    bool matches = strcmp(**words, name) == 0;
    *words += matches;
    return matches;
}

bool is_named(const char *typed, const char *name)
{
    typed = sim_skip_spaces(typed);
    return strncasecmp(typed, name, strlen(name)) == 0 && !*sim_skip_spaces(typed + strlen(name));
}

uint64_t parse_number(const char *name, const char *text, uint64_t lowest, uint64_t highest)
{
    uint64_t number = 0;
    if (!sim_parse_number(text, &number) || number < lowest || number > highest) {
        fail("%s is \"%s\", but must be a whole number from %" PRIu64 " to %" PRIu64, name, text,
             lowest, highest);
    }
    return number;
}

double parse_seconds(const char *name, const char *text)
{
    char *end = NULL;
    double seconds = strtod(text, &end);
    if (*sim_skip_spaces(end) != '\0' || !(seconds > 0 && seconds <= MAX_SECONDS)) {
        fail("%s is \"%s\", but must be a number of seconds, above 0 and up to a year", name, text);
    }
    return seconds;
}

static void parse_shard(const char *text, search_options *options)
{
    size_t slash = strcspn(text, "/");
    char *index = text_format("%.*s", (int)slash, text);
    if (!text[slash] || !sim_parse_number(index, &options->shard_index) ||
        !sim_parse_number(text + slash + 1, &options->shard_count) ||
        options->shard_index >= options->shard_count) {
        fail("--shard is \"%s\", but must be I/N with I from 0 to N-1, such as 0/4", text);
    }
    free(index);
}

static sim_strategy_id parse_strategy(const char *text)
{
    static const char *const names[] = {SIM_STRATEGIES(SIM_NAME)};
    for (sim_strategy_id strategy = SIM_RANDOM_WALK; strategy <= SIM_READS_FROM; strategy++) {
        if (is_named(text, names[strategy])) {
            return strategy;
        }
    }
    if (!is_named(text, "all")) {
        fail(
            "--strategy is \"%s\", but must be random-walk, pct, pos, contended, reads-from or all",
            text);
    }
    return SIM_BY_SEED;
}

static bool take_scheduler_option(char ***words, search_options *options)
{
    char **first = *words;
    const char *value = NULL;
    if ((value = take_option(words, "--seeds"))) {
        options->seeds = parse_number("--seeds", value, 1, UINT64_MAX);
    } else if ((value = take_option(words, "--first-seed"))) {
        options->first_seed = parse_number("--first-seed", value, 0, UINT64_MAX);
        options->has_first_seed = true;
    } else if ((value = take_option(words, "--max-steps"))) {
        options->max_steps = parse_number("--max-steps", value, 1, UINT64_MAX);
    } else if ((value = take_option(words, "--jobs"))) {
        options->jobs = parse_number("--jobs", value, 1, MAX_JOBS);
    } else if ((value = take_option(words, "--shard"))) {
        parse_shard(value, options);
    } else if ((value = take_option(words, "--timeout"))) {
        options->timeout = parse_seconds("--timeout", value);
    } else if ((value = take_option(words, "--max-delay"))) {
        options->max_delay_ms = parse_number("--max-delay", value, 0, SIM_LONGEST_DELAY_MS);
        options->has_max_delay = true;
    } else if ((value = take_option(words, "--strategy"))) {
        options->strategy = parse_strategy(value);
    } else if ((value = take_option(words, "--save"))) {
        options->save_directory = value;
    } else if (take_flag(words, "--keep-going")) {
        options->keep_going = true;
    } else if (take_flag(words, "--ignore-races")) {
        options->ignore_races = true;
    }
    return *words != first;
}

bool take_report_option(char ***words, report_paths *paths)
{
    const char *value = NULL;
    if ((value = take_option(words, "--junit"))) {
        paths->junit = value;
    } else if ((value = take_option(words, "--json"))) {
        paths->json = value;
    }
    return value != NULL;
}

void take_saved_option(char ***words, saved_options *options, const char *command,
                       const char *usage)
{
    const char *word = **words;
    const char *value = NULL;
    if (asks_for_help(word)) {
        fputs(usage, stdout);
        exit(EXIT_CLEAN);
    } else if ((value = take_option(words, "--program"))) {
        options->program = value;
    } else if ((value = take_option(words, "--timeout"))) {
        options->timeout = parse_seconds("--timeout", value);
    } else if (word[0] == '-') {
        fail("unknown option \"%s\"; `rondo %s --help` lists them", word, command);
    } else if (options->path) {
        fail("%s takes one file, but got %s and %s", command, options->path, word);
    } else {
        options->path = *(*words)++;
    }
}

bool take_search_option(char ***words, search_options *options)
{
    const char *word = **words;
    if (take_scheduler_option(words, options)) {
        options->scheduler_option = word;
        return true;
    }
    const char *value = take_option(words, "--time");
    if (value) {
        options->seconds = parse_seconds("--time", value);
    }
    return value || take_report_option(words, &options->reports);
}

static uint64_t number_setting(const char *name, uint64_t lowest, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? parse_number(name, text, lowest, UINT64_MAX) : otherwise;
}

static uint64_t core_count(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MAX_JOBS;
    return count < MAX_JOBS ? (uint64_t)count : MAX_JOBS;
}

static void complete_seeds(search_options *options)
{
    uint64_t first_seed = number_setting(SIM_ENV_SEED, 0, 1);
    if (!options->has_first_seed) {
        options->first_seed = first_seed;
    }
    uint64_t after_first = UINT64_MAX - options->first_seed;
    if (options->seeds > 0) {
        if (options->seeds - 1 > after_first) {
            fail("--seeds goes past the last seed, %" PRIu64, UINT64_MAX);
        }
        return;
    }
    bool one_seed = getenv(SIM_ENV_SEED) && !options->has_first_seed;
    uint64_t wanted = options->seconds > 0 ? UINT64_MAX : one_seed ? 1 : DEFAULT_SEEDS;
    options->seeds = wanted > after_first ? after_first + 1 : wanted;
}

void complete_search_options(search_options *options)
{
    complete_seeds(options);
    uint64_t max_steps = number_setting(SIM_ENV_MAX_STEPS, 1, SIM_DEFAULT_MAX_STEPS);
    number_setting(SIM_ENV_WATCHDOG, 1, 0);
    options->max_steps = options->max_steps ? options->max_steps : max_steps;
    const char *max_delay = options->has_max_delay ? NULL : getenv(SIM_ENV_MAX_DELAY);
    if (max_delay) {
        options->max_delay_ms = parse_number(SIM_ENV_MAX_DELAY, max_delay, 0, SIM_LONGEST_DELAY_MS);
    } else if (!options->has_max_delay) {
        options->max_delay_ms = SIM_DEFAULT_MAX_DELAY_MS;
    }
    if (options->shard_count == 0 && !options->native) {
        launcher_shard(options);
    }
    if (options->ignore_races) {
        const char *own = getenv(ENV_SANITIZER);
        char *setting = text_format("%s%sreport_bugs=0", own ? own : "", own ? " " : "");
        setenv(ENV_SANITIZER, setting, 1);
        free(setting);
    }
    if (options->save_directory) {
        schedule_check_directory(options->save_directory);
    }
    options->jobs = options->jobs ? options->jobs : core_count();
    options->shard_count = options->shard_count ? options->shard_count : 1;
    if (options->shard_index >= options->seeds) {
        fail("shard %" PRIu64 " gets none of the %" PRIu64 " seeds; raise --seeds",
             options->shard_index, options->seeds);
    }
}

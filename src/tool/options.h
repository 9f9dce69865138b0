/* The commands' options. Wrong ones end the process with a message that names them. */
#ifndef RONDO_TOOL_OPTIONS_H
#define RONDO_TOOL_OPTIONS_H

#include "report.h"
#include "sim/plan.h"

#define SPACES " \t\r\n"

typedef struct search_options {
    uint64_t first_seed;
    uint64_t seeds; /* how many from first_seed on, in all shards together */
    double seconds; /* 0 for no limit */
    double timeout; /* of one run, or 0 for the default */
    uint64_t max_steps;
    uint64_t max_delay_ms;
    sim_strategy_id strategy;
    uint64_t jobs;
    uint64_t shard_index;
    uint64_t shard_count;
    const char *save_directory;
    report_paths reports;
    bool keep_going;
    bool ignore_races;
    bool native;
    bool has_first_seed;
    bool has_max_delay;
    const char *scheduler_option; /* one that was given and only makes sense with the scheduler */
} search_options;

#define REPORT_OPTIONS_HELP                                                                        \
    "  --junit FILE    write the result as JUnit XML\n"                                            \
    "  --json FILE     write the result as JSON\n"

/* What replay and shrink share. */
typedef struct saved_options {
    const char *path;
    const char *program;
    double timeout;
} saved_options;

#define SAVED_OPTIONS_HELP                                                                         \
    "  --program PATH  where the program is now, if it has moved\n"                                \
    "  --timeout S     report a hang after S seconds, as in explore\n"

extern const char search_options_help[];

bool asks_for_help(const char *word);

/* If **words is the option `name`, as "NAME VALUE" or "NAME=VALUE", steps past it and returns the
 * value. Otherwise returns NULL. */
char *take_option(char ***words, const char *name);

/* The same for an option without a value. */
bool take_flag(char ***words, const char *name);

/* These read the value of the option or the variable `name`. */
uint64_t parse_number(const char *name, const char *text, uint64_t lowest, uint64_t highest);
double parse_seconds(const char *name, const char *text);

/* Whether `typed` is `name`, whatever its letter case and the spaces around it. */
bool is_named(const char *typed, const char *name);

/* Takes one of those, or the file. Ends the process on any other word: after printing `usage`, if
 * that is what it asks for. */
void take_saved_option(char ***words, saved_options *options, const char *command,
                       const char *usage);

/* Takes --junit or --json. */
bool take_report_option(char ***words, report_paths *paths);

/* The same for any option of a search, which goes into `options`. They start as all zero. */
bool take_search_option(char ***words, search_options *options);

/* Fills in what was not given, from the environment or the defaults. */
void complete_search_options(search_options *options);

#endif

/* The options of explore and stress. Wrong ones end the process with a message that names them. */
#ifndef RONDO_TOOL_OPTIONS_H
#define RONDO_TOOL_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#define SPACES " \t\r\n"

typedef struct search_options {
    uint64_t first_seed;
    uint64_t seeds; /* how many from first_seed on, in all shards together */
    double seconds; /* 0 for no limit */
    uint64_t max_steps;
    uint64_t jobs;
    uint64_t shard_index;
    uint64_t shard_count;
    const char *junit_path;
    const char *json_path;
    bool has_first_seed;
    const char *scheduler_option; /* one that was given and only makes sense with the scheduler */
} search_options;

extern const char search_options_help[];

bool asks_for_help(const char *word);

/* If **words is the option `name`, as "NAME VALUE" or "NAME=VALUE", steps past it and returns the
 * value. Otherwise returns NULL. */
char *take_option(char ***words, const char *name);

/* The same for any option of a search, which goes into `options`. They start as all zero. */
bool take_search_option(char ***words, search_options *options);

/* Fills in what was not given, from the environment or the defaults. */
void complete_search_options(search_options *options);

#endif

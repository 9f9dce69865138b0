/* The settings of a search. tool/cli fills in what the user gave, and the environment and the
 * defaults supply the rest. Settings that contradict each other end the process with a message. */
#ifndef RONDO_TOOL_SEARCH_OPTIONS_H
#define RONDO_TOOL_SEARCH_OPTIONS_H

#include "tool/dpor/execution_tree.h"
#include "tool/report/report.h"
#include "tool/search/memory_orders.h"

/* How many of a plan's hints the portfolio leaves free for weakened orders. */
enum { MAX_WEAKENED = 256 };

enum { MAX_JOBS = 256 };

typedef struct search_options {
    uint64_t first_seed;
    uint64_t seeds; /* how many from first_seed on, in all shards together */
    double seconds; /* 0 for no limit */
    double timeout; /* of one run, or 0 for the default */
    uint64_t max_steps;
    uint64_t max_delay_ms;
    uint64_t cores; /* that the program sees, or 0 to let each seed decide */
    uint64_t jobs;
    uint64_t shard_index;
    uint64_t shard_count;
    const char *save_directory;
    report_paths reports;
    sim_strategy_id strategy;
    bool keep_going;
    bool ignore_races;
    bool sequential;
    bool no_spurious;
    bool no_shrink;
    bool native;
    bool has_first_seed;
    bool has_max_delay;

    bool exhaustive;
    bounds within;
    uint64_t rounds;

    /* The name of an option that was given, and that has an effect only under the scheduler, only
     * in a sampling search, or only in an exhaustive one. NULL if none was given. */
    const char *scheduler_option;
    const char *sampling_option;
    const char *exhaustive_option;

    /* These are for the searches that commands start themselves. */
    order_list *orders;         /* if not NULL, collects the orders that runs use */
    const order_line *weakened; /* if not NULL, this line gets `weaker_order` */
    int weaker_order;
    const sim_hint *hints; /* that every plan gets, as far as it has room */
    size_t hint_count;
    bool stops_runs;  /* `seconds` also ends the runs in progress; see search_stop_time */
    double finish_by; /* by seconds_now, or 0; shrinking leaves time to tell the story before it */
    bool skip_rerun;  /* a failure is neither run again nor saved */
} search_options;

/* Fills in what was not given, from the environment or the defaults. */
void complete_search_options(search_options *options);

/* The part of that which decides the shard, and so the names of the reports. It may be repeated. */
void complete_shard(search_options *options);

/* The part that --ignore-races needs in the environment. */
void search_silence_sanitizer(void);

/* When a search that began at `started` must stop its runs, by seconds_now; INFINITY for never. */
double search_stop_time(const search_options *options, double started);

/* A plan with the settings that all runs of the search share. */
sim_plan search_plan(const search_options *options, uint64_t seed);

/* Adds the hints for `weakened`, and `hints`. */
void search_weaken(const search_options *options, sim_plan *plan);

#endif

/* Timing several ways to do the same work. */
#ifndef EXAMPLES_SUPPORT_TIMING_H
#define EXAMPLES_SUPPORT_TIMING_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_ROUNDS = 99 };

typedef struct way {
    const char *name;
    double (*run)(void *app); /* does the work from the start, checks it, and gives its seconds */
    double seconds[MOST_ROUNDS];
} way;

double now_s(void);

/* Runs each way once to warm up, and then lets them take turns for that many rounds. */
void take_turns(way ways[], size_t count, uint32_t rounds, void *app);

/* A line for each way, if there were rounds: `work` a second, and its ratio to the last way's. */
void print_rates(const way ways[], size_t count, uint32_t rounds, double work, const char *unit);

#endif

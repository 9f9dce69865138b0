#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

void take_turns(way ways[], size_t count, uint32_t rounds, void *app)
{
    for (size_t i = 0; i < count; i++) {
        ways[i].run(app);
    }
    for (uint32_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            way *next = &ways[(i + round) % count]; /* so that none is always the first */
            next->seconds[round] = next->run(app);
        }
    }
    for (size_t i = 0; i < count; i++) {
        qsort(ways[i].seconds, rounds, sizeof(double), compare_doubles);
    }
}

void print_rates(const way ways[], size_t count, uint32_t rounds, double work, const char *unit)
{
    for (size_t i = 0; rounds > 0 && i < count; i++) {
        const double *seconds = ways[i].seconds;
        const double median = seconds[rounds / 2];
        printf("%-12s %9.1f %s/s (%.1f to %.1f), %.3f of %s\n", ways[i].name, work / median, unit,
               work / seconds[rounds - 1], work / seconds[0],
               ways[count - 1].seconds[rounds / 2] / median, ways[count - 1].name);
    }
}

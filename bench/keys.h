/* The algorithms' problem, which Rondo and its peers share: pseudo-random keys of 32 bits, to be
 * summed, scanned or sorted. Figures are nanoseconds per key. */
#ifndef BENCH_KEYS_H
#define BENCH_KEYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum keys_task { KEYS_REDUCE, KEYS_SCAN, KEYS_SORT } keys_task;

typedef struct keys_side {
    /* Copies the input, and makes an output of as many zeros. */
    void (*open)(const uint32_t *keys, size_t count);

    /* Does the task `passes` times, from the input to the output, and gives the nanoseconds that
     * took. A sum goes in the output's first element, and a scan is inclusive. */
    double (*run)(keys_task task, int passes);

    /* Gives the first `count` elements of the output. */
    void (*read)(uint32_t *out_keys, size_t count);
} keys_side;

/* Warms up, takes the harness's median, and checks the output. Making and checking a GPU's keys
 * takes far longer than the task, so it is done once: list the workload as BENCH_ONCE. */
double keys_measure(const keys_side *side, keys_task task, bool on_gpu);

#ifdef __cplusplus
}
#endif

#endif

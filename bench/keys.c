#include "keys.h"

#include "harness.h"

#include <stdlib.h>

enum { HOST_KEYS = 1 << 24, GPU_KEYS = 1 << 28, HOST_PASSES = 4, GPU_PASSES = 10 };

static struct {
    const keys_side *side;
    keys_task task;
    int passes;
} current;

static uint64_t scramble(uint64_t x)
{
    x = (x + 1) * UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return x ^ x >> 32;
}

static uint32_t key_at(size_t i)
{
    return (uint32_t)scramble(i);
}

static bool sums_match(const uint32_t *output, size_t count, bool every_prefix)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += key_at(i);
        if (every_prefix && output[i] != sum) {
            return false;
        }
    }
    return every_prefix || output[0] == sum;
}

/* The same keys in any order have the same sum of hashes. */
static bool is_sorted_input(const uint32_t *output, size_t count)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && output[i - 1] > output[i]) {
            return false;
        }
        difference += scramble(output[i]) - scramble(key_at(i));
    }
    return difference == 0;
}

static double run_current(void)
{
    return current.side->run(current.task, current.passes) / current.passes;
}

double keys_measure(const keys_side *side, keys_task task, bool on_gpu)
{
    const size_t count = on_gpu ? GPU_KEYS : HOST_KEYS;
    uint32_t *keys = malloc(count * sizeof *keys);
    if (!keys) {
        bench_exit(BENCH_EXIT_USAGE, "no memory for %zu keys", count);
    }
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_at(i);
    }
    side->open(keys, count);
    current.side = side;
    current.task = task;
    current.passes = on_gpu ? GPU_PASSES : task == KEYS_SORT ? 1 : HOST_PASSES;
    const double pass_ns = bench_median(run_current);

    side->read(keys, task == KEYS_REDUCE ? 1 : count);
    if (task == KEYS_SORT ? !is_sorted_input(keys, count)
                          : !sums_match(keys, count, task == KEYS_SCAN)) {
        bench_exit(BENCH_EXIT_FAILED, "the output differs from a plain loop's");
    }
    free(keys);
    return pass_ns / (double)count;
}

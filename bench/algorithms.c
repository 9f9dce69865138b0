/* Reduce, scan and sort. The time includes getting and freeing their scratch memory. */
#include "fixture.h"
#include "keys.h"
#include "workloads.h"

#include <rondo/algorithm.h>

static rondo_queue *queue;
static rondo_policy *policy;
static uint32_t *input, *output;
static size_t key_count;

static void open_keys(const uint32_t *keys, size_t count)
{
    key_count = count;
    input = new_memory(RONDO_MEMORY_DEVICE, count * sizeof *input);
    output = new_memory(RONDO_MEMORY_DEVICE, count * sizeof *output);
    must(rondo_fill(queue, output, "", 1, count * sizeof *output, NULL, NULL));
    copy_now(queue, input, keys, count * sizeof *input);
}

static rondo_status submit(keys_task task)
{
    const rondo_operator *sum = &rondo_sum_u32;
    if (task == KEYS_REDUCE) {
        return rondo_reduce(policy, output, input, key_count, sum, NULL, NULL, NULL);
    }
    if (task == KEYS_SCAN) {
        return rondo_inclusive_scan(policy, output, input, key_count, sum, NULL, NULL, NULL);
    }
    return rondo_sort(policy, output, input, key_count, RONDO_U32, RONDO_ASCENDING, NULL, NULL);
}

static double run_passes(keys_task task, int passes)
{
    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < passes; pass++) {
        must(submit(task));
    }
    must(rondo_policy_wait(policy));
    return bench_now_ns() - start_ns;
}

static void read_keys(uint32_t *out_keys, size_t count)
{
    copy_now(queue, out_keys, output, count * sizeof *output);
}

static double measure(keys_task task)
{
    uint64_t is_gpu;
    queue = new_queue(RONDO_QUEUE_IN_ORDER);
    must(rondo_policy_from_queue(queue, &policy));
    must(rondo_device_query(rondo_queue_device(queue), RONDO_DEVICE_IS_GPU, &is_gpu));
    const double figure =
        keys_measure(&(keys_side){open_keys, run_passes, read_keys}, task, is_gpu);
    free_memory(input);
    free_memory(output);
    rondo_policy_release(policy);
    rondo_queue_release(queue);
    return figure;
}

double reduce(void)
{
    return measure(KEYS_REDUCE);
}

double scan(void)
{
    return measure(KEYS_SCAN);
}

double sort(void)
{
    return measure(KEYS_SORT);
}

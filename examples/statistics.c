/* The median of some numbers, and how many lie above their mean, on the best device. Three
 * algorithms follow each other on the default policy's queue, and the host waits once. */
#include "statistics_functions.h"

#include <rondo/algorithm.h>
#include <rondo/rondo.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100003 };

typedef struct summary {
    uint32_t median;
    uint64_t above_mean;
} summary;

static void must(rondo_status status)
{
    if (status != RONDO_OK) {
        fprintf(stderr, "%s\n", rondo_last_error());
        exit(EXIT_FAILURE);
    }
}

static uint32_t *allocate(rondo_queue *queue, size_t count)
{
    void *memory = NULL;
    must(rondo_queue_malloc(queue, RONDO_MEMORY_DEVICE, count * sizeof(uint32_t), &memory, NULL,
                            NULL));
    return memory;
}

static summary summarise(rondo_policy *policy, const uint32_t *numbers)
{
    rondo_queue *queue = NULL;
    must(rondo_policy_queue(policy, &queue)); /* the first use, which chooses the device */
    uint32_t *x = allocate(queue, COUNT);
    uint32_t *high = allocate(queue, COUNT);
    uint32_t *sum = allocate(queue, 1);
    summary result;

    must(rondo_copy(queue, x, numbers, COUNT * sizeof *x, NULL, NULL));
    must(rondo_reduce(policy, sum, x, COUNT, &rondo_sum_u32, NULL, NULL, NULL));
    must(rondo_copy_if(policy, high, &result.above_mean, x, COUNT, &is_above_mean,
                       RONDO_ARGS(is_above_mean, sum, COUNT), NULL, NULL));
    must(rondo_sort(policy, x, x, COUNT, RONDO_U32, RONDO_ASCENDING, NULL, NULL));
    must(rondo_copy(queue, &result.median, x + COUNT / 2, sizeof *x, NULL, NULL));

    must(rondo_queue_free(queue, x, NULL, NULL));
    must(rondo_queue_free(queue, high, NULL, NULL));
    must(rondo_queue_free(queue, sum, NULL, NULL));
    must(rondo_policy_wait(policy));
    rondo_queue_release(queue);
    return result;
}

int main(void)
{
    static uint32_t numbers[COUNT];
    uint64_t sum = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        numbers[i] = (i * 7919 % 101) * (i % 97);
        sum += numbers[i];
    }

    const summary result = summarise(rondo_policy_default(), numbers);

    uint64_t above_mean = 0;
    size_t below_median = 0;
    size_t above_median = 0;
    for (size_t i = 0; i < COUNT; i++) {
        above_mean += (uint64_t)numbers[i] * COUNT > sum;
        below_median += numbers[i] < result.median;
        above_median += numbers[i] > result.median;
    }
    if (result.above_mean != above_mean || below_median > COUNT / 2 || above_median > COUNT / 2) {
        fprintf(stderr, "the results differ from a plain loop's\n");
        return EXIT_FAILURE;
    }
    printf("the median of %d numbers is %u, and %zu lie above their mean\n", COUNT, result.median,
           (size_t)result.above_mean);
    return EXIT_SUCCESS;
}

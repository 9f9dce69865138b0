/* Floating-point sums that round, and so would show any change in the order of adding. */
#include "trials.h"

#include <stdlib.h>
#include <sys/mman.h>

typedef struct outcome {
    float total;
    double wide_total;
    uint64_t scan_hash;
} outcome;

static float term(size_t i)
{
    return 1.0F / (float)(1 + i * 7919 % 1009) - 0.005F;
}

/* Several spans on any device. `shift` moves the arrays, which must not matter either. */
static outcome add_up(size_t shift)
{
    const bool looks_back = strstr(rondo_device_id(device), "cuda"); /* past a window of tiles */
    const size_t count = looks_back ? 3000000 : device_is_host() ? 100000 : 12000;
    float *x = (float *)new_host_memory((count + shift) * sizeof *x) + shift;
    float *sums = (float *)new_host_memory((count + shift) * sizeof *sums) + shift;
    double *wide = (double *)new_host_memory((count + shift) * sizeof *wide) + shift;
    float forward = 0;
    float backward = 0;
    double exact = 0;
    for (size_t i = 0; i < count; i++) {
        wide[i] = (x[i] = term(i)) / 3.0;
        forward += term(i);
        backward += term(count - 1 - i);
        exact += term(i);
    }
    assert_true(forward != backward); /* so the order does show */

    outcome got;
    memset(&got, 0, sizeof got);
    assert_ok(rondo_reduce(policy, &got.total, x, count, &rondo_sum_f32, NULL, NULL, NULL));
    assert_ok(rondo_reduce(policy, &got.wide_total, wide, count, &rondo_sum_f64, NULL, NULL, NULL));
    assert_ok(rondo_inclusive_scan(policy, sums, x, count, &rondo_sum_f32, NULL, NULL, NULL));
    finish();
    assert_true(fabs(got.total / exact - 1) < 1e-4 && fabs(sums[count - 1] / exact - 1) < 1e-4);
    assert_true(fabs(3 * got.wide_total / exact - 1) < 1e-12);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &sums[i], sizeof bits);
        got.scan_hash = got.scan_hash * 1000003 + bits;
    }
    return got;
}

/* The runs of this case, on each kind of queue and live or recorded, share the first's outcome. */
CASE(every_run_gives_the_same_bits, EVERY_WAY)
{
    static outcome first;
    open_policy();
    if (first.total == 0) {
        first = add_up(0);
    }
    const outcome again = add_up(1 + queue_kind);
    assert_memory_equal(&again, &first, sizeof first);
    close_policy();
}

static outcome *shared;

static void add_up_on_the_host(void)
{
    assert_ok(rondo_device_select("host:0", &device));
    open_policy();
    *shared = add_up(0);
}

CASE(the_hosts_thread_count_changes_no_bit, FRESH_PROCESS)
{
    static const char *const threads[] = {"1", "2", "7"};
    outcome *all = mmap(NULL, COUNT_OF(threads) * sizeof *all, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(all, MAP_FAILED);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        shared = &all[i];
        setenv("RONDO_THREADS", threads[i], 1);
        assert_child_succeeds(add_up_on_the_host);
        assert_true(all[i].total > 0);
        assert_memory_equal(&all[i], &all[0], sizeof *all);
    }
}

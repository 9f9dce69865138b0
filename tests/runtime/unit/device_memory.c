/* When freed memory goes back to the driver, and the settings for that. Each case runs in a child,
 * on the virtual device, whose 4 GiB give the pool a limit of 256 MiB. */
#include "backend/virtual/virtual.h"
#include "base/text.h"
#include "unit.h"

#include <rondo/algorithm.h>
#include <rondo/rondo.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OK(call) REQUIRE((call) == RONDO_OK)
#define MIB ((size_t)1 << 20)
#define ALMOST_HALF (2048 * MIB - 1) /* Rondo adds one byte */

static rondo_device *device;
static rondo_queue *queue;

static void set_up(uint32_t flags)
{
    OK(rondo_device_select("virtual:0", &device));
    OK(rondo_queue_create(device, flags, &queue));
}

static void *use_once(rondo_memory_kind kind, size_t bytes)
{
    void *block;
    OK(rondo_queue_malloc(queue, kind, bytes, &block, NULL, NULL));
    OK(rondo_queue_free(queue, block, NULL, NULL));
    OK(rondo_queue_wait(queue));
    return block;
}

TEST(sizes_are_read_as_people_type_them)
{
    static const struct {
        const char *text;
        rondo__size size;
    } good[] = {{"0", {0, false}},
                {"4096 b", {4096, false}},
                {"512M", {512 * MIB, false}},
                {" 2 gib\r\n", {2048 * MIB, false}},
                {"3kB", {3072, false}},
                {"1T", {MIB * MIB, false}},
                {"100 %", {100, true}}};
    static const char *const bad[] = {
        "",     "M",   "-1",    "1.5G",         "101%",
        "1 MM", "1 X", "1Gi B", "99999999999T", "99999999999999999999"};
    rondo__size size;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        assert_true(rondo__text_to_size(rondo__text_of(good[i].text), &size));
        assert_int_equal(size.amount, good[i].size.amount);
        assert_int_equal(size.is_percentage, good[i].size.is_percentage);
    }
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_false(rondo__text_to_size(rondo__text_of(bad[i]), &size));
    }
}

static int refuse_setting(void *name)
{
    setenv(name, "plenty", 1);
    REQUIRE(rondo_device_select("virtual:0", &device) == RONDO_ERR_INVALID);
    return !strstr(rondo_last_error(), name) || !strstr(rondo_last_error(), "plenty");
}

TEST(a_setting_that_makes_no_sense_is_named)
{
    assert_child_passes(refuse_setting, (char[]){"RONDO_POOL_LIMIT"});
    assert_child_passes(refuse_setting, (char[]){"RONDO_SHARED_MEMORY"});
}

typedef struct limit {
    const char *setting;
    size_t kept_mib;
} limit;

static int fill_the_pool(void *data)
{
    const limit *expected = data;
    setenv("RONDO_POOL_LIMIT", expected->setting, 1);
    set_up(0);
    for (size_t mib = 512; mib >= 32; mib /= 2) {
        use_once(RONDO_MEMORY_DEVICE, mib * MIB);
    }
    return device->pool.bytes != expected->kept_mib * MIB;
}

TEST(the_pool_keeps_the_most_recent_blocks_that_fit_its_limit)
{
    assert_child_passes(fill_the_pool, &(limit){"", 128 + 64 + 32});
    assert_child_passes(fill_the_pool, &(limit){"25%", 512 + 256 + 128 + 64 + 32});
    assert_child_passes(fill_the_pool, &(limit){"100M", 64 + 32});
    assert_child_passes(fill_the_pool, &(limit){"0", 0});
}

static int read_setting(void *setting)
{
    setenv("RONDO_SHARED_MEMORY", setting, 1);
    set_up(0);
    return device->pins_shared_memory != (strstr(setting, "Pinned") != NULL);
}

TEST(a_setting_makes_shared_memory_pinned)
{
    assert_child_passes(read_setting, (char[]){" Pinned "});
    assert_child_passes(read_setting, (char[]){"auto"});
}

static int nap(__attribute__((unused)) void *data)
{
    return usleep(20000);
}

static int run_ahead(__attribute__((unused)) void *data)
{
    set_up(0);
    for (int step = 0; step < 6; step++) {
        void *block;
        OK(rondo_malloc(device, RONDO_MEMORY_DEVICE, ALMOST_HALF, &block));
        OK(rondo_host_task(queue, nap, NULL, NULL, NULL));
        OK(rondo_fill(queue, block, "", 1, 1, NULL, NULL));
        OK(rondo_free(device, block));
    }
    return (int)rondo_queue_wait(queue);
}

TEST(an_allocation_waits_for_memory_that_is_held_back)
{
    assert_child_passes(run_ahead, NULL);
}

static int hold_back_for_good(__attribute__((unused)) void *data)
{
    rondo_event *never;
    void *block;
    set_up(0);
    OK(rondo_user_event_create(&never));
    OK(rondo_barrier(queue, RONDO_AFTER(never), NULL));
    OK(rondo_malloc(device, RONDO_MEMORY_DEVICE, 2 * ALMOST_HALF, &block));
    OK(rondo_free(device, block));
    REQUIRE(rondo_malloc(device, RONDO_MEMORY_DEVICE, 1, &block) == RONDO_ERR_NO_MEMORY);
    return !strstr(rondo_last_error(), "held back");
}

TEST(but_not_for_work_that_waits_for_the_caller)
{
    assert_child_passes(hold_back_for_good, NULL);
}

static void spin_until_set(void *flag)
{
    while (!atomic_load((atomic_bool *)flag)) {
        sched_yield();
    }
}

static int enqueue_spin(void *stream, const void *flag)
{
    return (int)rondo_virtual_enqueue(stream, spin_until_set, *(void *const *)flag);
}

static int free_while_busy(__attribute__((unused)) void *data)
{
    static atomic_bool may_end;
    void *flag = &may_end;
    rondo_queue *busy;
    set_up(0);
    OK(rondo_queue_create(device, 0, &busy));
    OK(rondo_native_command(busy, enqueue_spin, &flag, sizeof flag, 0, NULL, NULL));
    use_once(RONDO_MEMORY_DEVICE, 512 * MIB);
    REQUIRE(device->returned_bytes == 0);
    atomic_store(&may_end, true);
    for (int ms = 0; device->returned_bytes == 0 && ms < 60000; ms++) {
        usleep(1000);
    }
    return device->returned_bytes != 512 * MIB;
}

TEST(a_postponed_free_happens_once_the_device_is_idle)
{
    assert_child_passes(free_while_busy, NULL);
}

static int chain_sorts(void *flags)
{
    enum { COUNT = 4096 };
    rondo_queue *other;
    rondo_policy *policies[2];
    rondo_event *last;
    void *keys;
    size_t one_sorts_bytes = 0;
    set_up(*(uint32_t *)flags);
    OK(rondo_queue_create(device, *(uint32_t *)flags, &other));
    OK(rondo_policy_from_queue(queue, &policies[0]));
    OK(rondo_policy_from_queue(other, &policies[1]));
    OK(rondo_malloc(device, RONDO_MEMORY_DEVICE, COUNT * sizeof(uint32_t), &keys));
    OK(rondo_user_event_create(&last));
    for (int i = 0; i < 50; i++) {
        rondo_event *filled;
        OK(rondo_fill(other, keys, &i, sizeof i, COUNT, RONDO_AFTER(last), &filled));
        OK(rondo_sort(policies[i % 2], keys, keys, COUNT, RONDO_U32, RONDO_ASCENDING,
                      RONDO_AFTER(filled), &last));
        one_sorts_bytes = i == 0 ? device->pool.bytes : one_sorts_bytes;
    }
    rondo_policy_release(policies[0]);
    rondo_policy_release(policies[1]);
    return one_sorts_bytes == 0 || device->pool.bytes != one_sorts_bytes;
}

TEST(algorithms_that_events_chain_share_their_scratch)
{
    assert_child_passes(chain_sorts, &(uint32_t){RONDO_QUEUE_IN_ORDER});
    assert_child_passes(chain_sorts, &(uint32_t){RONDO_QUEUE_OUT_OF_ORDER});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_read_as_people_type_them),
        cmocka_unit_test(a_setting_that_makes_no_sense_is_named),
        cmocka_unit_test(the_pool_keeps_the_most_recent_blocks_that_fit_its_limit),
        cmocka_unit_test(a_setting_makes_shared_memory_pinned),
        cmocka_unit_test(an_allocation_waits_for_memory_that_is_held_back),
        cmocka_unit_test(but_not_for_work_that_waits_for_the_caller),
        cmocka_unit_test(a_postponed_free_happens_once_the_device_is_idle),
        cmocka_unit_test(algorithms_that_events_chain_share_their_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The virtual device is strict, and the stream layer is sparing. Each case runs in a child. */
#include "backend/virtual/virtual.h"
#include "unit.h"

#include <rondo/rondo.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define OK(call) REQUIRE((call) == RONDO_OK)

static rondo_device *device;
static rondo_queue *queues[2];

RONDO_KERNEL(bump, RONDO_INOUT(int, cell))
{
    RONDO_LEADER {
        ++*cell;
    }
}

RONDO_KERNEL(await_flag, RONDO_IN(int32_t, flag))
{
    RONDO_LEADER {
        while (!RONDO_ATOMIC_LOAD(flag)) {
            sched_yield();
        }
    }
}

static int *set_up(rondo_memory_kind kind)
{
    void *cell;
    OK(rondo_device_select("virtual:0", &device));
    OK(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queues[0]));
    OK(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queues[1]));
    OK(rondo_malloc(device, kind, sizeof(int), &cell));
    OK(rondo_fill(queues[0], cell, &(int){0}, sizeof(int), 1, NULL, NULL));
    OK(rondo_queue_wait(queues[0]));
    return cell;
}

static rondo_status submit_bump(rondo_queue *queue, int *cell, rondo_event **out_event)
{
    return rondo_launch(queue, &bump, RONDO_RANGE(1), RONDO_ARGS(bump, cell), NULL, out_event);
}

static void assert_child_dies(int (*body)(void *data), void *data, const char *words, bool said)
{
    const child_result result = run_in_child(body, data);
    assert_int_not_equal(result.status, 0);
    assert_int_equal(strstr(result.errors, words) != NULL, said);
}

static int read_after_wait(void *kind)
{
    return *(volatile int *)set_up(*(rondo_memory_kind *)kind);
}

static int crash_elsewhere(__attribute__((unused)) void *data)
{
    set_up(RONDO_MEMORY_DEVICE);
    return raise(SIGSEGV);
}

TEST(host_code_that_touches_device_memory_is_reported)
{
    assert_child_dies(read_after_wait, &(rondo_memory_kind){RONDO_MEMORY_DEVICE},
                      "host code touched", true);
    assert_child_passes(read_after_wait, &(rondo_memory_kind){RONDO_MEMORY_HOST});
    assert_child_passes(read_after_wait, &(rondo_memory_kind){RONDO_MEMORY_SHARED});
    assert_child_dies(crash_elsewhere, NULL, "host code touched", false);
}

static int use_unreachable_memory(void *of_other_device)
{
    int ordinary = 0;
    int *cell = &ordinary;
    rondo_device *other;
    set_up(RONDO_MEMORY_HOST);
    OK(rondo_device_select("virtual:1", &other));
    REQUIRE(!of_other_device ||
            !rondo_malloc(other, RONDO_MEMORY_DEVICE, sizeof(int), (void **)&cell));
    OK(submit_bump(queues[0], cell, NULL));
    REQUIRE(rondo_queue_wait(queues[0]) == RONDO_ERR_DEVICE);
    REQUIRE(strstr(rondo_last_error(), "kernel \"bump\" was given \"cell\""));
    return ordinary;
}

static int inject_on_the_host(__attribute__((unused)) void *data)
{
    rondo_device *host;
    OK(rondo_device_select("host", &host));
    return rondo_virtual_inject_fault(host, RONDO_FAULT_LOSE_DEVICE, 0) != RONDO_ERR_UNSUPPORTED;
}

TEST(only_the_virtual_device_takes_faults)
{
    assert_child_passes(inject_on_the_host, NULL);
}

TEST(memory_that_a_device_cannot_reach_is_named)
{
    assert_child_passes(use_unreachable_memory, NULL);
    assert_child_passes(use_unreachable_memory, &(bool){true});
}

static int exhaust_memory(__attribute__((unused)) void *data)
{
    enum { PARTS = 8 };
    const size_t bytes = ((size_t)4 << 30) / PARTS - 1;
    void *parts[PARTS];
    int *cell = set_up(RONDO_MEMORY_HOST);
    for (int round = 0; round < 2; round++) {
        void *more;
        for (size_t i = 0; i < PARTS; i++) {
            OK(rondo_malloc(device, RONDO_MEMORY_DEVICE, bytes, &parts[i]));
        }
        REQUIRE(rondo_malloc(device, RONDO_MEMORY_DEVICE, 1, &more) == RONDO_ERR_NO_MEMORY);
        for (size_t i = 0; i < PARTS; i++) {
            OK(rondo_free(device, parts[i]));
        }
        OK(rondo_malloc(device, RONDO_MEMORY_DEVICE, bytes * PARTS, &more));
        OK(rondo_free(device, more));
    }
    OK(submit_bump(queues[0], cell, NULL));
    OK(rondo_queue_wait(queues[0]));
    return *cell != 1;
}

TEST(exhausted_memory_is_an_error_and_comes_back_whole)
{
    assert_child_passes(exhaust_memory, NULL);
}

/* Records an event behind a kernel that never ends, and again. */
static int reuse_early(void *while_waited_on)
{
    int *flag = set_up(RONDO_MEMORY_HOST);
    const rondo__driver *driver = &rondo__virtual_driver;
    void *streams[2];
    void *event;
    OK(driver->create_stream(device, 0, &streams[0]));
    OK(driver->create_stream(device, 0, &streams[1]));
    OK(driver->create_event(device, false, &event));
    const struct {
        rondo__work work;
        rondo__args_await_flag args;
    } stuck = {{.kernel = {{1, 1, 1}, {1, 1, 1}}}, {{&await_flag}, flag}};
    OK(driver->enqueue(device, streams[0], RONDO__KERNEL, &stuck.work));
    OK(driver->record(device, streams[while_waited_on != NULL], event));
    if (while_waited_on) {
        OK(driver->finish_event(device, event));
        OK(driver->wait(device, streams[0], event));
    }
    return (int)driver->record(device, streams[1], event);
}

TEST(an_event_that_is_reused_too_early_is_reported)
{
    assert_child_dies(reuse_early, NULL, "before its record was passed", true);
    assert_child_dies(reuse_early, &(bool){true}, "a stream still waits on it", true);
}

/* Calls the driver as the stream layer would, but in the thread's own mode. */
static int spoil_capture(void *relaxed)
{
    rondo_queue *lent;
    void *stream;
    int mode = relaxed ? RONDO__CAPTURE_RELAXED : 0;
    set_up(RONDO_MEMORY_HOST);
    OK(rondo_queue_create(device, RONDO_QUEUE_NATIVE, &lent));
    OK(rondo_queue_native(lent, &stream));
    REQUIRE(rondo_virtual_end_capture(stream) == RONDO_ERR_INVALID);
    OK(rondo_virtual_begin_capture(stream));
    REQUIRE(rondo_virtual_begin_capture(stream) == RONDO_ERR_INVALID);
    device->backend->exchange_capture_mode(device, &mode);
    const rondo_status expected = relaxed ? RONDO_OK : RONDO_ERR_INVALID;
    REQUIRE(rondo__virtual_driver.finish_stream(device, stream) == expected);
    REQUIRE(rondo_virtual_end_capture(stream) == expected);
    return !relaxed && !strstr(rondo_last_error(), "a wait for a stream invalidated");
}

TEST(a_wait_invalidates_a_capture_unless_its_thread_is_relaxed)
{
    assert_child_passes(spoil_capture, NULL);
    assert_child_passes(spoil_capture, &(bool){true});
}

static void nap_and_set(void *flag)
{
    usleep(20000);
    atomic_store((atomic_bool *)flag, true);
}

static int free_beside_own_work(__attribute__((unused)) void *data)
{
    static atomic_bool has_ended;
    rondo_queue *lent;
    void *stream;
    int *cell = set_up(RONDO_MEMORY_DEVICE);
    OK(rondo_queue_create(device, RONDO_QUEUE_NATIVE, &lent));
    OK(rondo_queue_native(lent, &stream));
    OK(rondo_virtual_enqueue(stream, nap_and_set, &has_ended));
    device->backend->deallocate(device, RONDO_MEMORY_DEVICE, cell);
    return !atomic_load(&has_ended);
}

TEST(the_drivers_free_waits_for_the_whole_device)
{
    assert_child_passes(free_beside_own_work, NULL);
}

static int pass_barriers(__attribute__((unused)) void *data)
{
    int *cell = set_up(RONDO_MEMORY_HOST);
    OK(rondo_virtual_inject_fault(device, RONDO_FAULT_REFUSE_CALL, 0));
    for (int i = 0; i < 100; i++) {
        rondo_event *reached;
        OK(rondo_barrier(queues[i % 2], NULL, &reached));
        OK(rondo_partial_barrier(queues[1 - i % 2], RONDO_AFTER(reached), NULL));
        OK(rondo_event_status(reached));
        rondo_event_release(reached);
    }
    OK(submit_bump(queues[0], cell, NULL)); /* so the fault was still to come */
    return rondo_queue_wait(queues[0]) != RONDO_ERR_NO_MEMORY;
}

TEST(barriers_between_idle_queues_make_no_driver_call)
{
    assert_child_passes(pass_barriers, NULL);
}

/* The calls succeed, although the driver refuses something that their thread does for a command. */
static int succeed_over_refusals(__attribute__((unused)) void *data)
{
    int *cell = set_up(RONDO_MEMORY_HOST);
    void *second;
    OK(rondo_malloc(device, RONDO_MEMORY_HOST, sizeof(int), &second));
    *(int *)second = 0;
    for (uint64_t countdown = 0; countdown < 8; countdown++) {
        rondo_event *start;
        OK(rondo_user_event_create(&start));
        REQUIRE(rondo_queue_wait(NULL) == RONDO_ERR_INVALID);
        OK(rondo_virtual_inject_fault(device, RONDO_FAULT_REFUSE_CALL, countdown));
        OK(submit_bump(queues[0], cell, NULL));
        OK(rondo_barrier(queues[1], RONDO_AFTER(start), NULL));
        for (int i = 0; i < 4; i++) {
            OK(submit_bump(queues[1], second, NULL));
        }
        OK(rondo_user_event_complete(start));
        REQUIRE(strstr(rondo_last_error(), "NULL"));
        for (int i = 0; i < 2; i++) {
            REQUIRE(rondo_queue_wait(NULL) == RONDO_ERR_INVALID);
            REQUIRE(rondo_queue_wait(queues[i]) != RONDO_OK || strstr(rondo_last_error(), "NULL"));
            OK(rondo_queue_clear_error(queues[i]));
        }
        rondo_event_release(start);
    }
    return 0;
}

TEST(a_call_that_succeeds_keeps_the_last_error_whatever_the_driver_refuses)
{
    assert_child_passes(succeed_over_refusals, NULL);
}

/* A native event that was recorded only when needed would stand behind the stuck kernel. */
static int depend_late(__attribute__((unused)) void *data)
{
    int *cell = set_up(RONDO_MEMORY_HOST);
    int32_t *flags;
    rondo_event *early;
    OK(rondo_malloc(device, RONDO_MEMORY_HOST, 2 * sizeof *flags, (void **)&flags));
    flags[0] = flags[1] = 0;
    OK(rondo_launch(queues[0], &await_flag, RONDO_RANGE(1), RONDO_ARGS(await_flag, &flags[0]), NULL,
                    &early));
    OK(rondo_launch(queues[0], &await_flag, RONDO_RANGE(1), RONDO_ARGS(await_flag, &flags[1]), NULL,
                    NULL));
    OK(rondo_barrier(queues[1], RONDO_AFTER(early), NULL));
    OK(submit_bump(queues[1], cell, NULL));

    RONDO_ATOMIC_EXCHANGE(&flags[0], 1);
    OK(rondo_queue_wait(queues[1]));
    OK(rondo_event_status(early));
    REQUIRE(*cell == 1 && !rondo_queue_is_empty(queues[0]));
    RONDO_ATOMIC_EXCHANGE(&flags[1], 1);
    rondo_event_release(early);
    return (int)rondo_queue_wait(queues[0]);
}

TEST(depending_on_an_event_does_not_wait_for_later_commands)
{
    assert_child_passes(depend_late, NULL);
}

static void spin_until_set(void *flag)
{
    while (!atomic_load((atomic_bool *)flag)) {
        sched_yield();
    }
}

/* Whoever gets the error goes on to free what that work uses. */
static int fail_behind_own_work(void *through_refusal)
{
    static atomic_bool may_end;
    int *cell;
    rondo_queue *lent;
    rondo_event *failed;
    void *stream;
    OK(rondo_device_select("virtual:0", &device));
    OK(rondo_malloc(device, RONDO_MEMORY_HOST, sizeof *cell, (void **)&cell));
    *cell = 0;
    OK(rondo_user_event_create(&failed));
    OK(rondo_user_event_fail(failed, NULL));
    OK(rondo_queue_create(device, RONDO_QUEUE_NATIVE, &lent));
    OK(rondo_queue_native(lent, &stream));
    OK(rondo_virtual_enqueue(stream, spin_until_set, &may_end));
    if (through_refusal) {
        OK(rondo_virtual_inject_fault(device, RONDO_FAULT_REFUSE_CALL, 0));
    }
    OK(rondo_launch(lent, &bump, RONDO_RANGE(1), RONDO_ARGS(bump, cell),
                    RONDO_AFTER(through_refusal ? NULL : failed), NULL));
    REQUIRE(rondo_queue_wait_for(lent, 20000000) == RONDO_ERR_TIMEOUT);

    atomic_store(&may_end, true);
    REQUIRE(rondo_queue_wait(lent) == (through_refusal ? RONDO_ERR_NO_MEMORY : RONDO_ERR_SKIPPED));
    rondo_event_release(failed);
    rondo_queue_release(lent);
    return *cell;
}

TEST(a_wait_that_fails_still_covers_the_callers_work_on_a_lent_stream)
{
    assert_child_passes(fail_behind_own_work, NULL);
    assert_child_passes(fail_behind_own_work, &(bool){true});
}

static atomic_bool has_read_a_time;

static uint64_t read_time(rondo_device *own, void *event)
{
    atomic_store(&has_read_a_time, true);
    return rondo__virtual_driver.event_time_ns(own, event);
}

static int enqueue_spin(void *stream, __attribute__((unused)) const void *data)
{
    return (int)rondo_virtual_enqueue(stream, spin_until_set, &has_read_a_time);
}

/* The command ends only once its start time has been read. */
static int time_a_long_command(__attribute__((unused)) void *data)
{
    static rondo__driver driver;
    driver = rondo__virtual_driver;
    driver.event_time_ns = read_time;
    OK(rondo_device_select("virtual:0", &device));
    rondo__stream_device_of(device)->driver = &driver;
    OK(rondo_queue_create(device, RONDO_QUEUE_PROFILING, &queues[0]));
    OK(rondo_native_command(queues[0], enqueue_spin, NULL, 0, 0, NULL, NULL));
    return (int)rondo_queue_wait_for(queues[0], 30000000000);
}

TEST(a_start_time_is_read_before_the_devices_counter_can_wrap)
{
    assert_child_passes(time_a_long_command, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_code_that_touches_device_memory_is_reported),
        cmocka_unit_test(only_the_virtual_device_takes_faults),
        cmocka_unit_test(memory_that_a_device_cannot_reach_is_named),
        cmocka_unit_test(exhausted_memory_is_an_error_and_comes_back_whole),
        cmocka_unit_test(an_event_that_is_reused_too_early_is_reported),
        cmocka_unit_test(a_wait_invalidates_a_capture_unless_its_thread_is_relaxed),
        cmocka_unit_test(the_drivers_free_waits_for_the_whole_device),
        cmocka_unit_test(a_start_time_is_read_before_the_devices_counter_can_wrap),
        cmocka_unit_test(barriers_between_idle_queues_make_no_driver_call),
        cmocka_unit_test(a_call_that_succeeds_keeps_the_last_error_whatever_the_driver_refuses),
        cmocka_unit_test(depending_on_an_event_does_not_wait_for_later_commands),
        cmocka_unit_test(a_wait_that_fails_still_covers_the_callers_work_on_a_lent_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

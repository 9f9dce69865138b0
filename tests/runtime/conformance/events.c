/* Events as dependencies and as things to wait for, and user events. */
#include "fixture.h"

#include <string.h>

CASE(listed_events_order_commands_across_queues, BOTH_KINDS | SUBMIT_ONLY)
{
    rondo_queue *queues[] = {new_queue(), new_queue(), new_queue_with(RONDO_QUEUE_OUT_OF_ORDER)};
    int *trace = new_cells(1);
    rondo_event *last = NULL;
    for (int digit = 1; digit <= 9; digit++) {
        last = submit_digit(queues[digit % 3], trace, digit, RONDO_AFTER(last));
    }
    finish();
    assert_int_equal(*trace, 123456789);
}

CASE(an_event_may_come_from_any_device, BOTH_KINDS)
{
    for (size_t i = 0; i < rondo_device_count(); i++) {
        rondo_device *other;
        rondo_queue *foreign;
        rondo_event *hold = new_user_event();
        assert_ok(rondo_device_at(i, &other));
        assert_ok(rondo_queue_create(other, queue_kind, &foreign));
        rondo_event *there = submit_barrier(foreign, RONDO_AFTER(hold));
        rondo_event *here = submit_held(new_queue(), there);
        rondo_event *back = submit_barrier(foreign, RONDO_AFTER(here));
        rondo_queue_release(foreign);

        assert_pending(here);
        assert_ok(rondo_user_event_complete(hold));
        assert_completes(back);
        assert_ok(rondo_event_status(here));
    }
}

CASE(every_kind_of_command_passes_its_dependencies_on, BOTH_KINDS)
{
    for (command_kind kind = 0; kind < COMMAND_KINDS; kind++) {
        rondo_event *hold = new_user_event();
        int *cell = new_cells(1);
        rondo_event *middle = submit_command(kind, new_queue(), cell, RONDO_AFTER(hold));
        rondo_event *last = submit_digit(new_queue(), cell, 2, RONDO_AFTER(middle));
        assert_pending(last);
        assert_false(rondo_event_is_complete(middle));
        assert_ok(rondo_user_event_complete(hold));
        assert_completes(last);
        assert_int_equal(*cell, does_work(kind) ? 12 : 2);
    }
}

CASE(a_command_waits_for_each_event_of_its_list, BOTH_KINDS)
{
    static const size_t lengths[] = {1, 2, 3, 4, 5, 9, 64, 1000};
    rondo_queue *queue = new_queue();
    rondo_event *holds[1000];
    for (size_t i = 0; i < 3 * COUNT_OF(lengths); i++) {
        const size_t length = lengths[i / 3];
        const size_t straggler = i % 3 * (length - 1) / 2; /* the first, the middle, the last */
        for (size_t k = 0; k < length; k++) {
            holds[k] = new_user_event();
        }
        rondo_event *event = submit_bump(queue, new_cells(1), RONDO_AFTER_N(holds, length));
        for (size_t k = 1; k < length; k++) {
            assert_ok(rondo_user_event_complete(holds[(straggler + k) % length]));
        }
        assert_pending(event);
        assert_ok(rondo_user_event_complete(holds[straggler]));
        assert_completes(event);
    }
}

CASE(null_and_repeated_entries_in_a_list_do_no_harm, BOTH_KINDS | SUBMIT_ONLY)
{
    rondo_queue *queue = new_queue();
    int *trace = new_cells(1);
    rondo_event *first = submit_digit(queue, trace, 1, RONDO_AFTER(NULL, NULL));
    rondo_event *second = submit_digit(queue, trace, 2, RONDO_AFTER(NULL, first, first, NULL));
    submit_digit(new_queue(), trace, 3, RONDO_AFTER(second, NULL, first, second));
    finish();
    assert_int_equal(*trace, 123);
}

CASE(every_way_to_look_at_an_event_agrees, BOTH_KINDS)
{
    rondo_event *hold = new_user_event();
    int *cell = new_cells(1);
    rondo_event *event = submit_bump(new_queue(), cell, RONDO_AFTER(hold));
    assert_status(RONDO_NOT_READY, rondo_event_status(event));
    assert_false(rondo_event_is_complete(event));
    assert_status(RONDO_ERR_TIMEOUT, rondo_event_wait_for(event, 0));

    assert_ok(rondo_user_event_complete(hold));
    assert_ok(rondo_event_wait(event));
    assert_int_equal(*cell, 1);
    assert_ok(rondo_event_wait(event));
    assert_ok(rondo_event_wait_for(event, 0));
    assert_ok(rondo_event_status(event));
    assert_true(rondo_event_is_complete(event));
}

CASE(a_command_is_running_from_its_start_to_its_end, BOTH_KINDS)
{
    rondo_event *hold = new_user_event();
    gate *held = new_gate();
    rondo_event *event;
    assert_ok(rondo_host_task(new_queue(), pass_gate, held, RONDO_AFTER(hold), &event));
    assert_false(rondo_event_is_running(event) || rondo_event_is_running(hold));
    assert_ok(rondo_user_event_complete(hold));
    assert_eventually(rondo_event_is_running(event));
    held->open = true;
    assert_ok(rondo_event_wait(event));
    assert_false(rondo_event_is_running(event) || rondo_event_is_running(NULL));
    rondo_event_release(event);
}

CASE(a_timed_wait_on_an_event_lasts_its_time, ONCE)
{
    rondo_event *event = new_user_event();
    const uint64_t start_ns = now_ns();
    assert_status(RONDO_ERR_TIMEOUT, rondo_event_wait_for(event, 10000000));
    assert_true(now_ns() - start_ns >= 10000000);
}

static int dawdle(void *cell)
{
    sleep_ns(GRACE_NS);
    return count_task(cell);
}

CASE(the_longest_timeouts_do_not_wrap_around, ONCE)
{
    static const uint64_t timeouts[] = {UINT64_MAX, UINT64_MAX - 1, INT64_MAX, UINT64_C(1) << 63};
    rondo_queue *queue = new_queue();
    int *cell = new_cells(1);
    for (size_t i = 0; i < COUNT_OF(timeouts); i++) {
        assert_ok(rondo_event_wait_for(submit_task(queue, dawdle, cell, NULL), timeouts[i]));
        submit_task(queue, dawdle, cell, NULL);
        assert_ok(rondo_queue_wait_for(queue, timeouts[i]));
    }
    assert_int_equal(*cell, 2 * COUNT_OF(timeouts));
}

CASE(releasing_an_event_does_not_cancel_its_command, BOTH_KINDS)
{
    rondo_event *hold = new_user_event();
    rondo_event *event;
    int *trace = new_cells(1);
    assert_ok(try_command(KERNEL, new_queue(), trace, RONDO_AFTER(hold), &event));
    submit_digit(new_queue(), trace, 2, RONDO_AFTER(event));
    rondo_event_release(event);
    assert_ok(rondo_user_event_complete(hold));
    finish();
    assert_int_equal(*trace, 12);
}

CASE(a_user_event_is_pending_until_completed, ONCE)
{
    rondo_event *event = new_user_event();
    assert_int_equal(rondo_live_count(RONDO_OBJECT_EVENT), 1);
    assert_pending(event);
    assert_ok(rondo_user_event_complete(event));
    assert_ok(rondo_event_status(event));
    assert_ok(rondo_event_wait(event));
}

CASE(a_failed_user_event_keeps_a_copy_of_its_reason, ONCE)
{
    char reason[] = "100%s of the disk is full";
    rondo_event *event = new_failed_event(reason);
    memset(reason, 'x', sizeof reason - 1);
    assert_status(RONDO_ERR_TASK_FAILED, rondo_event_wait(event));
    assert_message("100%s of the disk is full");
    assert_true(rondo_event_is_complete(event));
}

CASE(a_reason_may_be_missing_or_very_long, ONCE)
{
    static char reason[100000];
    assert_status(RONDO_ERR_TASK_FAILED, rondo_event_wait(new_failed_event(NULL)));
    assert_message("user event");
    memset(reason, 'x', sizeof reason - 1);
    assert_status(RONDO_ERR_TASK_FAILED, rondo_event_wait(new_failed_event(reason)));
    assert_message("x{100}");
}

CASE(a_second_signal_is_refused, ONCE)
{
    rondo_event *completed = new_user_event();
    rondo_event *failed = new_failed_event("first reason");
    assert_ok(rondo_user_event_complete(completed));

    assert_refused(rondo_user_event_complete(completed), "already|once");
    assert_refused(rondo_user_event_fail(completed, "late"), "already|once");
    assert_refused(rondo_user_event_complete(failed), "already|once");
    assert_refused(rondo_user_event_fail(failed, "late"), "already|once");
    assert_ok(rondo_event_status(completed));
    assert_status(RONDO_ERR_TASK_FAILED, rondo_event_status(failed));
    assert_message("first reason");
}

CASE(only_a_user_event_can_be_signalled, BOTH_KINDS)
{
    rondo_event *hold = new_user_event();
    rondo_event *command = submit_held(new_queue(), hold);
    assert_refused(rondo_user_event_complete(command), "user.event");
    assert_refused(rondo_user_event_fail(command, "no"), "user.event");
    assert_pending(command);
    assert_ok(rondo_user_event_complete(hold));
    assert_completes(command);
}

CASE(the_last_release_fails_an_unsignalled_user_event, BOTH_KINDS)
{
    rondo_event *user;
    int *cell = new_cells(1);
    assert_ok(rondo_user_event_create(&user));
    assert_ptr_equal(rondo_event_retain(user), user);
    rondo_event *dependent = submit_bump(new_queue(), cell, RONDO_AFTER(user));

    rondo_event_release(user);
    assert_pending(dependent);
    rondo_event_release(user);
    assert_ends(RONDO_ERR_SKIPPED, dependent);
    assert_message("released");
    assert_int_equal(*cell, 0);
}

CASE(a_null_event_is_refused_or_survived, ONCE)
{
    assert_refused(rondo_event_wait(NULL), "event.*NULL");
    assert_refused(rondo_event_wait_for(NULL, 1), "event.*NULL");
    assert_refused(rondo_event_status(NULL), "event.*NULL");
    assert_refused(rondo_event_times(NULL, NULL, NULL, NULL), "event.*NULL");
    assert_refused(rondo_user_event_create(NULL), "out_event.*NULL");
    assert_refused(rondo_user_event_complete(NULL), "event.*NULL");
    assert_refused(rondo_user_event_fail(NULL, "why"), "event.*NULL");
    assert_true(rondo_event_is_complete(NULL));
    assert_null(rondo_event_retain(NULL));
    rondo_event_release(NULL);
}

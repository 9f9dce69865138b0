/* The work-item engine, as a language binding uses it in an ordinary build. */
#include <cstring>
#include <rondo/items.h>
#include <rondo/rondo.h>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

extern "C" {
#include "unit.h"
}

namespace
{

RONDO_KERNEL_SIGNATURE(binding, RONDO_VALUE(const void *, closure));

/* Runs all groups on this thread, as a kernel's `run` would. */
template <typename Body> bool run(rondo_range range, uint32_t sub_group_items, const Body &body)
{
    const rondo_items items = {[](const rondo_item *item, const rondo_args *args) {
                                   const void *closure =
                                       reinterpret_cast<const rondo__args_binding *>(args)->closure;
                                   (*static_cast<const Body *>(closure))(item);
                                   return true;
                               },
                               sub_group_items, false, false};
    size_t groups = 1;
    for (int d = 0; d < 3; d++) {
        groups *= range.items[d] / range.group[d];
    }
    return rondo_items_run(&items, RONDO_ARGS(binding, &body), &range, 0, groups);
}

rondo_range line(size_t groups, size_t size)
{
    return RONDO_GROUPED(RONDO_RANGE(groups * size), size);
}

TEST(every_item_runs_once_with_its_own_place)
{
    std::vector<int> runs(size_t{6} * 10 * 8);
    assert_true(run(RONDO_GROUPED(RONDO_RANGE(6, 10, 8), 3, 5, 2), 0, [&](const rondo_item *item) {
        const rondo_work_group *group = item->group;
        rondo_item_barrier(item, RONDO_SCOPE_WORK_GROUP, 0);
        REQUIRE(item->index == (item->local[2] * 5 + item->local[1]) * 3 + item->local[0]);
        size_t at = 0;
        for (int d = 2; d >= 0; d--) {
            at = at * group->items[d] + group->id[d] * group->size[d] + item->local[d];
        }
        runs.at(at)++;
    }));
    assert_true(runs == std::vector<int>(runs.size(), 1));
}

size_t count_stacks(uint32_t sub_group_items, bool waits)
{
    std::set<void *> frames;
    REQUIRE(run(line(3, 256), sub_group_items, [&](const rondo_item *item) {
        frames.insert(__builtin_frame_address(0));
        if (waits) {
            rondo_item_barrier(item, RONDO_SCOPE_SUB_GROUP, 0);
        }
    }));
    return frames.size();
}

TEST(only_items_that_wait_at_once_take_stacks)
{
    assert_int_equal(count_stacks(0, false), 1);
    assert_in_range(count_stacks(8, true), 8, 9);
    assert_int_equal(count_stacks(0, true), 256);
}

/* The values in registers, of both kinds, must survive each switch. */
TEST(a_barrier_lets_items_exchange_values)
{
    for (const uint32_t size : {1U, 2U, 33U, 1024U}) {
        std::vector<uint32_t> cells(size);
        assert_true(run(line(2, size), 0, [&](const rondo_item *item) {
            uint32_t value = item->index;
            double sum = 0;
            for (uint32_t turn = 1; turn <= 5; turn++) {
                cells[item->index] = value;
                rondo_item_barrier(item, RONDO_SCOPE_WORK_GROUP, 1);
                value = cells[(item->index + 1) % size];
                sum += item->index * 0.5;
                rondo_item_barrier(item, RONDO_SCOPE_WORK_GROUP, 2);
                REQUIRE(value == (item->index + turn) % size && sum == turn * 0.5 * item->index);
            }
        }));
    }
}

void scan(void *const *values, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        *static_cast<uint32_t *>(values[i]) += *static_cast<uint32_t *>(values[i - 1]);
    }
}

/* Sub-group n takes n turns, and the last one is short. */
TEST(sub_groups_combine_by_themselves_and_meet_again)
{
    assert_true(run(line(2, 70), 16, [](const rondo_item *item) {
        for (uint32_t turn = 0; turn < item->index / 16; turn++) {
            uint32_t value = 1;
            rondo_item_combine(item, RONDO_SCOPE_SUB_GROUP, 0, &value, scan);
            REQUIRE(value == item->index % 16 + 1);
        }
        uint32_t value = 1;
        rondo_item_combine(item, RONDO_SCOPE_WORK_GROUP, 0, &value, scan);
        REQUIRE(value == item->index + 1);
    }));
}

/* The first body runs items 0 to 9 by itself, and then waits as item 10. */
TEST(a_body_may_run_items_in_a_loop_of_its_own)
{
    std::vector<uint32_t> started;
    assert_null(rondo_item_running());
    assert_true(run(line(1, 12), 2, [&](const rondo_item *item) {
        started.push_back(item->index);
        if (item->index == 0) {
            rondo_item_advance(item, 10);
        }
        rondo_item_barrier(item, RONDO_SCOPE_SUB_GROUP, 0);
        REQUIRE(rondo_item_running() == item && item->local[0] >= 10);
    }));
    assert_true(started == (std::vector<uint32_t>{0, 11}));
    assert_null(rondo_item_running());
}

/* Each body runs whole groups until it meets the fourth, whose items all wait. */
TEST(a_body_may_go_on_through_groups_until_an_item_waits)
{
    std::vector<size_t> started, visited;
    assert_true(run(RONDO_GROUPED(RONDO_RANGE(4, 3), 2, 1), 0, [&](const rondo_item *item) {
        const auto number = [&] { return item->group->id[1] * 2 + item->group->id[0]; };
        started.push_back(number());
        do {
            visited.push_back(number());
            if (number() == 3) {
                rondo_item_barrier(item, RONDO_SCOPE_WORK_GROUP, 0);
                REQUIRE(!rondo_item_next_group(item));
                return;
            }
        } while (rondo_item_next_group(item));
        rondo_item_advance(item, 1);
    }));
    assert_true(started == (std::vector<size_t>{0, 3, 4}));
    assert_true(visited == (std::vector<size_t>{0, 1, 2, 3, 3, 4, 5}));
}

TEST(inner_items_run_in_order_and_a_scope_changes_nothing)
{
    static std::vector<uint32_t> visited;
    assert_true(run(line(1, 1), 0, [](const rondo_item *item) {
        const size_t size[] = {3, 1, 2};
        const auto visit = [](uint32_t index, const void *outer) {
            rondo_item_set_memory_scope(RONDO_MEMORY_SCOPE_ITEM);
            REQUIRE(rondo_item_running() == outer && rondo_item_running()->index == index);
            visited.push_back(index);
        };
        rondo_item_run_inner(item, size, visit, item);
        REQUIRE(item->index == 0);
    }));
    assert_true(visited == (std::vector<uint32_t>{0, 1, 2, 3, 4, 5}));
    rondo_item_set_memory_scope(RONDO_MEMORY_SCOPE_WORK_GROUP); /* outside any kernel */
}

TEST(a_kernel_may_run_another_and_a_thread_may_end)
{
    std::thread([] {
        REQUIRE(run(line(1, 4), 0, [](const rondo_item *item) {
            rondo_item_barrier(item, RONDO_SCOPE_WORK_GROUP, 0);
            REQUIRE(count_stacks(0, true) == 256);
            rondo_item_barrier(item, RONDO_SCOPE_WORK_GROUP, 0);
        }));
    }).join();
}

enum mistake { NONE, ENDS_EARLY, OTHER_SITE, OTHER_SCOPE, THROWS };

RONDO_KERNEL_SIGNATURE(faulty, RONDO_VALUE(mistake, kind), RONDO_VALUE(uint32_t, culprit));

bool make_mistake(const rondo_item *item, const rondo_args *raw)
{
    const auto *args = reinterpret_cast<const rondo__args_faulty *>(raw);
    const mistake own = item->index == args->culprit ? args->kind : NONE;
    volatile char frame[100] = {};
    rondo_item_barrier(item, RONDO_SCOPE_WORK_GROUP, 0);
    if (own == THROWS) {
        throw std::runtime_error("a tantrum");
    }
    if (own != ENDS_EARLY) {
        rondo_item_barrier(item,
                           own == OTHER_SCOPE ? RONDO_SCOPE_SUB_GROUP : RONDO_SCOPE_WORK_GROUP,
                           own == OTHER_SITE ? 2 : 1);
    }
    return frame[item->index] == 0;
}

/* The queue goes on working after each failure. */
int launch_mistakes(void *)
{
    static rondo_kernel kernel = faulty;
    kernel.run = [](const rondo_args *args, const rondo_range *range, size_t first, size_t end) {
        static const rondo_items items = {make_mistake, 4, false, false};
        return rondo_items_run(&items, args, range, first, end);
    };
    rondo_device *device;
    rondo_queue *queue;
    REQUIRE(!rondo_device_select("host:0", &device) && !rondo_queue_create(device, 0, &queue));
    for (const mistake kind : {ENDS_EARLY, OTHER_SITE, OTHER_SCOPE, THROWS, NONE}) {
        for (const uint32_t culprit : {0U, 5U, 15U}) {
            const rondo__args_faulty args = rondo__pack_faulty(&kernel, kind, culprit);
            REQUIRE(!rondo_launch(queue, &kernel, line(3, 16), &args.rondo__head, NULL, NULL));
            const rondo_status status = rondo_queue_wait(queue);
            REQUIRE(status == (kind == NONE     ? RONDO_OK
                               : kind == THROWS ? RONDO_ERR_TASK_FAILED
                                                : RONDO_ERR_INVALID));
            REQUIRE(kind == NONE || std::strstr(rondo_last_error(),
                                                kind == THROWS ? "a tantrum" : "only some items"));
            REQUIRE(!rondo_queue_clear_error(queue));
        }
    }
    rondo_queue_release(queue);
    return 0;
}

TEST(divergence_and_exceptions_fail_the_command_with_their_cause)
{
    assert_child_passes(launch_mistakes, nullptr);
}

/* Item 2 writes down its stack, which lies right above that of item 1. */
int use_stack(void *bytes)
{
    return !run(line(1, 3), 0, [&](const rondo_item *item) {
        volatile char *top = static_cast<char *>(__builtin_frame_address(0));
        for (size_t down = 8192; item->index == 2 && down < *static_cast<size_t *>(bytes);
             down += 1024) {
            *(top - down) = 1;
        }
        rondo_item_barrier(item, RONDO_SCOPE_WORK_GROUP, 0);
    });
}

TEST(a_stack_has_its_size_and_then_a_guard)
{
    size_t bytes = RONDO_ITEM_STACK_BYTES;
    assert_child_passes(use_stack, &bytes);
    bytes += 96 << 10;
    assert_int_not_equal(run_in_child(use_stack, &bytes).status, 0);
}

} // namespace

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(divergence_and_exceptions_fail_the_command_with_their_cause),
        cmocka_unit_test(a_stack_has_its_size_and_then_a_guard),
        cmocka_unit_test(every_item_runs_once_with_its_own_place),
        cmocka_unit_test(only_items_that_wait_at_once_take_stacks),
        cmocka_unit_test(a_barrier_lets_items_exchange_values),
        cmocka_unit_test(sub_groups_combine_by_themselves_and_meet_again),
        cmocka_unit_test(a_body_may_run_items_in_a_loop_of_its_own),
        cmocka_unit_test(a_body_may_go_on_through_groups_until_an_item_waits),
        cmocka_unit_test(inner_items_run_in_order_and_a_scope_changes_nothing),
        cmocka_unit_test(a_kernel_may_run_another_and_a_thread_may_end),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

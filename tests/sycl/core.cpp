/* The runtime classes: devices, contexts, queues, events, host tasks and unified shared memory. */
#include "sycl/harness/harness.hpp"

#include <sycl/sycl.hpp>

#include <rondo/live.h>

#include <stdexcept>
#include <thread>
#include <unordered_set>

using sycl::errc;
namespace info = sycl::info;

namespace
{

bool mentions(const std::string &text, const char *part)
{
    return text.find(part) != std::string::npos;
}

sycl::event host_task(sycl::queue &q, const std::vector<sycl::event> &after,
                      const std::function<void()> &body)
{
    return q.submit([&](sycl::handler &group) {
        group.host_task(body);
        group.depends_on(after);
    });
}

bool is_complete(const sycl::event &e)
{
    return e.get_info<info::event::command_execution_status>() ==
           info::event_command_status::complete;
}

/* An event that stays pending until this object is opened or destroyed. */
class gate
{
  public:
    gate()
    {
        CHECK(rondo_user_event_create(&handle_) == RONDO_OK);
        event = sycl::event(sycl::detail::adopt, handle_);
    }
    gate(const gate &) = delete;
    gate &operator=(const gate &) = delete;
    ~gate()
    {
        open();
    }
    void open()
    {
        if (handle_) {
            rondo_user_event_complete(std::exchange(handle_, nullptr));
        }
    }

    sycl::event event; // NOLINT(misc-non-private-member-variables-in-classes)

  private:
    rondo_event *handle_ = nullptr;
};

/* An asynchronous handler that appends each message to `log`. */
sycl::async_handler log_into(std::string &log)
{
    return [&log](const sycl::exception_list &errors) {
        for (const std::exception_ptr &error : errors) {
            try {
                std::rethrow_exception(error);
            } catch (const std::exception &caught) {
                log += std::string(caught.what()) + ";";
            }
        }
    };
}

sycl::event miss_a_barrier(sycl::queue &q)
{
    return q.parallel_for(sycl::nd_range<1>(4, 4), [](sycl::nd_item<1> item) {
        if (item.get_local_id(0) == 0) {
            sycl::group_barrier(item.get_group());
        }
    });
}

} // namespace

SYCL_TEST(selectors_take_the_highest_score_and_never_a_negative_one)
{
    const sycl::device cpu(sycl::cpu_selector_v);
    CHECK(cpu.is_cpu() && cpu.has(sycl::aspect::cpu) && !cpu.has(sycl::aspect::image));
    CHECK(sycl::device(sycl::cpu_selector()) == cpu);
    CHECK(sycl::device([](const sycl::device &each) { return each.is_cpu() ? 9 : 1; }) == cpu);
    CHECK(sycl::device(sycl::aspect_selector({sycl::aspect::fp64}, {sycl::aspect::gpu})) == cpu);
    CHECK_THROWS(errc::runtime, (void)sycl::device(sycl::accelerator_selector_v));
    CHECK_THROWS(errc::runtime, (void)sycl::device(sycl::aspect_selector<sycl::aspect::image>()));
}

SYCL_TEST(the_platforms_divide_the_devices)
{
    std::unordered_set<sycl::device> seen;
    for (const sycl::platform &platform : sycl::platform::get_platforms()) {
        for (const sycl::device &each : platform.get_devices()) {
            CHECK(each.get_info<info::device::platform>() == platform);
            CHECK(seen.insert(each).second);
            CHECK(each.get_info<info::device::max_work_item_sizes<2>>()[1] >= 256);
            for (const sycl::aspect feature : each.get_info<info::device::aspects>()) {
                CHECK(each.has(feature));
            }
        }
    }
    CHECK_EQUAL(seen.size(), sycl::device::get_devices().size());
    CHECK(seen.count(sycl::device()) == 1);
}

SYCL_TEST(queues_share_the_default_context_and_keep_their_properties)
{
    const sycl::queue plain;
    const sycl::queue ordered{sycl::property::queue::in_order()};
    CHECK(plain != ordered && plain == sycl::queue(plain));
    CHECK(plain.get_context() == ordered.get_context());
    CHECK(plain.get_context() != sycl::context());
    CHECK(ordered.is_in_order() && !plain.is_in_order());
    CHECK_THROWS(errc::invalid, plain.get_property<sycl::property::queue::in_order>());
    CHECK_THROWS(errc::invalid, (void)sycl::context(std::vector<sycl::device>()));

    namespace priority = sycl::ext::oneapi::property::queue;
    CHECK_THROWS(errc::invalid, (void)sycl::queue(sycl::property_list(priority::priority_low(),
                                                                      priority::priority_high())));
    static_assert(sycl::is_property_of_v<priority::priority_low, sycl::queue>);
    static_assert(!sycl::is_property_of_v<priority::priority_low, sycl::context>);
}

SYCL_TEST(a_command_waits_for_each_of_many_dependencies)
{
    sycl::queue q;
    for (const size_t count : {1U, 8U, 9U, 17U, 40U}) {
        std::vector<gate> gates(count);
        std::vector<sycl::event> after;
        after.reserve(count);
        for (const gate &each : gates) {
            after.push_back(each.event);
        }
        const sycl::event last = host_task(q, after, [] {});
        CHECK(last.get_wait_list() == after);
        for (gate &each : gates) {
            CHECK(!is_complete(last));
            each.open();
        }
        last.wait();
    }
}

SYCL_TEST(an_event_is_submitted_then_running_then_complete)
{
    sycl::queue q;
    gate start, end;
    const sycl::event task = host_task(q, {start.event}, [stop = end.event] { stop.wait(); });
    const auto status = [&] { return task.get_info<info::event::command_execution_status>(); };
    CHECK(status() == info::event_command_status::submitted);
    start.open();
    for (int turn = 0; turn < 10000 && status() != info::event_command_status::running; turn++) {
        rondo_event_wait_for(task.rondo_handle(), 1'000'000);
    }
    CHECK(status() == info::event_command_status::running);
    end.open();
    task.wait();
    CHECK(is_complete(task));
}

SYCL_TEST(a_default_event_is_complete_and_distinct)
{
    const sycl::event none;
    CHECK(is_complete(none) && none.get_wait_list().empty());
    CHECK(none == sycl::event(none) && none != sycl::event());
}

SYCL_TEST(a_hint_or_an_empty_group_orders_its_dependents_and_nothing_else)
{
    sycl::queue q;
    gate closed;
    const sycl::event hint = q.prefetch(nullptr, 0, closed.event);
    const sycl::event empty = q.submit([&](sycl::handler &group) { group.depends_on(hint); });
    host_task(q, {}, [] {}).wait();
    CHECK(!is_complete(empty) && !q.khr_empty());
    closed.open();
    empty.wait();
}

SYCL_TEST(the_shortcuts_take_dependencies_in_every_form)
{
    sycl::queue q;
    int *cells = sycl::malloc_device<int>(6, q);
    int result[6];
    gate start;
    sycl::event e = q.memset(cells, 0, sizeof result, start.event);
    e = q.fill(cells, 1, 3, {e});
    e = q.single_task(std::vector{e}, [=] { cells[5] = 5; });
    e = q.parallel_for(6, {e, start.event}, [=](sycl::id<1> i) { cells[i] *= 10; });
    e = q.parallel_for({2, 3}, e, [=](sycl::item<2> i) { cells[i.get_linear_id()] += 1; });
    e = q.copy(cells, result, 6, e);
    start.open();
    e.wait();
    CHECK(std::vector(result, result + 6) == std::vector{11, 11, 11, 1, 1, 51});
    sycl::free(cells, q);
}

SYCL_TEST(a_group_that_throws_submits_nothing)
{
    sycl::queue q;
    const auto captured = std::make_shared<int>(0);
    CHECK_THROWS(errc::runtime, q.submit([&](sycl::handler &group) {
        group.host_task([captured] { ++*captured; });
        group.memset(nullptr, 0, 0);
    }));
    q.wait();
    CHECK_EQUAL(*captured, 0);
    CHECK_EQUAL(captured.use_count(), 1);
}

SYCL_TEST(a_host_task_is_destroyed_before_its_event_completes)
{
    sycl::queue q;
    const auto captured = std::make_shared<int>(0);
    q.submit([&](sycl::handler &group) {
         group.host_task([captured, only = std::make_unique<int>(7)](sycl::interop_handle) {
             *captured = *only;
         });
     }).wait(); // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the library frees the task
    CHECK_EQUAL(*captured, 7);
    CHECK_EQUAL(captured.use_count(), 1);
}

SYCL_TEST(an_exception_of_a_host_task_goes_to_the_handler_once_and_skips_nothing)
{
    std::string log;
    std::string other_log;
    sycl::queue q(log_into(log), sycl::property::queue::in_order());
    sycl::queue other{sycl::context(log_into(other_log)), sycl::device()};
    bool followed = false;
    host_task(other, {}, [] { throw std::runtime_error("other"); }).wait();
    host_task(q, {}, [] { throw std::runtime_error("first"); });
    host_task(q, {}, [] { throw sycl::exception(errc::event, "second"); });
    const sycl::event last = host_task(q, {}, [&] { followed = true; });
    q.wait();
    CHECK(followed && log.empty());
    q.throw_asynchronous();
    CHECK(log == "first;second;" && other_log.empty());
    last.wait_and_throw();
    CHECK(log == "first;second;" && other_log == "other;");
}

SYCL_TEST(an_error_that_outlives_its_queue_still_reaches_the_handler)
{
    std::string log;
    gate start;
    sycl::event late;
    {
        sycl::queue q(log_into(log));
        host_task(q, {}, [] { throw std::runtime_error("early"); }).wait();
        late = host_task(q, {start.event}, [] { throw std::runtime_error("late"); });
    }
    CHECK_EQUAL(log, "early;");
    start.open();
    late.wait_and_throw();
    CHECK_EQUAL(log, "early;late;");
}

/* It would lose the virtual device, as a fault does a GPU. */
SYCL_TEST(a_failed_kernel_is_reported_and_the_queue_works_again)
{
    std::string log;
    sycl::queue q(harness::host_selector, log_into(log), sycl::property::queue::in_order());
    const sycl::event failed = miss_a_barrier(q);
    CHECK_THROWS(errc::kernel, failed.wait());
    CHECK(is_complete(failed));
    CHECK(mentions(CHECK_THROWS(errc::kernel, q.wait()), "barrier"));
    miss_a_barrier(q);
    q.wait_and_throw();
    CHECK(mentions(log, "barrier"));
    bool ran = false;
    host_task(q, {}, [&] { ran = true; });
    q.wait();
    CHECK(ran);
}

SYCL_TEST(a_wait_that_could_never_return_throws)
{
    std::string log;
    sycl::queue q(log_into(log));
    host_task(q, {}, [&] { q.wait(); });
    q.wait_and_throw();
    CHECK(mentions(log, "rondo_queue_wait"));
}

SYCL_TEST(profiling_times_span_the_command)
{
    namespace times = info::event_profiling;
    sycl::queue q{sycl::property::queue::enable_profiling()};
    const sycl::event e =
        host_task(q, {}, [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
    const uint64_t end_ns = e.get_profiling_info<times::command_end>();
    CHECK(e.get_profiling_info<times::command_submit>() <=
          e.get_profiling_info<times::command_start>());
    CHECK(end_ns - e.get_profiling_info<times::command_start>() >= 2000000);

    sycl::queue plain;
    const sycl::event untimed = host_task(plain, {}, [] {});
    CHECK(mentions(CHECK_THROWS(errc::invalid, untimed.get_profiling_info<times::command_end>()),
                   "enable_profiling"));
    plain.wait();
}

SYCL_TEST(an_allocation_has_its_kind_device_and_alignment)
{
    using kind = sycl::usm::alloc;
    const sycl::queue q;
    const sycl::context context = q.get_context();
    for (const kind each : {kind::host, kind::device, kind::shared}) {
        char *start = sycl::aligned_alloc<char>(8192, 100, q, each);
        CHECK_EQUAL(reinterpret_cast<uintptr_t>(start) % 8192, 0);
        CHECK(sycl::get_pointer_type(start + 99, context) == each);
        CHECK(sycl::get_pointer_device(start, context) == q.get_device());
        CHECK(mentions(CHECK_THROWS(errc::invalid, sycl::free(start + 64, q)), "inside"));
        sycl::free(start, context);
        CHECK(sycl::get_pointer_type(start, context) == kind::unknown);
    }
    struct alignas(512) wide {
        char byte;
    };
    wide *aligned = sycl::malloc_host<wide>(1, context);
    CHECK_EQUAL(reinterpret_cast<uintptr_t>(aligned) % 512, 0);
    sycl::free(aligned, q);
    CHECK_THROWS(errc::invalid, sycl::get_pointer_device(&q, context));
}

SYCL_TEST(an_impossible_allocation_gives_null)
{
    const sycl::queue q;
    CHECK(!sycl::malloc_shared(0, q));
    CHECK(!sycl::malloc_device(SIZE_MAX, q));
    CHECK(!sycl::malloc_device<double>(SIZE_MAX / 8 + 2, q));
    CHECK(!sycl::aligned_alloc_host(4096, SIZE_MAX - 100, q));
    CHECK(!sycl::aligned_alloc_host(24, 8, q));
    CHECK(!sycl::malloc(8, q, sycl::usm::alloc::unknown));
    sycl::free(nullptr, q);
}

SYCL_TEST(a_copy_past_the_end_is_refused)
{
    sycl::queue q;
    int *cells = sycl::malloc_device<int>(4, q);
    const int five[5] = {};
    CHECK(mentions(CHECK_THROWS(errc::invalid, q.copy(five, cells, 5)), "overruns"));
    CHECK_THROWS(errc::invalid, q.copy(five, cells, SIZE_MAX / 4 + 2));
    sycl::free(cells, q);
}

SYCL_TEST(a_container_keeps_its_elements_where_kernels_reach_them)
{
    using allocator = sycl::usm_allocator<int, sycl::usm::alloc::shared>;
    sycl::queue q;
    std::vector<int, allocator> first(3, 1, allocator(q));
    const std::vector<int, allocator> second = std::move(first);
    first.assign(100, 2);
    q.single_task([to = first.data(), from = second.data()] { to[99] += from[2]; }).wait();
    CHECK_EQUAL(first[99], 3);
    CHECK_THROWS(errc::memory_allocation, allocator(q).allocate(SIZE_MAX));
}

SYCL_TEST(a_bundle_answers_for_its_kernels)
{
    constexpr auto executable = sycl::bundle_state::executable;
    sycl::queue q;
    const auto bundle = sycl::get_kernel_bundle<class named, executable>(q.get_context());
    CHECK(bundle.has_kernel<class named>() && !bundle.has_kernel<class other>());
    const sycl::kernel kernel = bundle.get_kernel<class named>();
    CHECK_EQUAL(kernel.get_info<info::kernel_device_specific::work_group_size>(q.get_device()),
                q.get_device().get_info<info::device::max_work_group_size>());
    CHECK_THROWS(errc::invalid, bundle.get_kernel<class other>());
    CHECK_THROWS(errc::feature_not_supported,
                 sycl::get_kernel_bundle<sycl::bundle_state::input>(q.get_context()));

    sycl::queue elsewhere{sycl::context(), sycl::device()};
    CHECK_THROWS(errc::invalid,
                 elsewhere.submit([&](sycl::handler &group) { group.use_kernel_bundle(bundle); }));
}

/* This comes last, so that it counts for all the tests above. */
SYCL_TEST(nothing_is_left_of_released_objects)
{
    const auto live = [] {
        return rondo_live_count(RONDO_OBJECT_QUEUE) + rondo_live_count(RONDO_OBJECT_EVENT) +
               rondo_live_count(RONDO_OBJECT_ALLOCATION);
    };
    for (int tries = 0; tries < 10000 && live() > 0; tries++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    CHECK_EQUAL(live(), 0);
}

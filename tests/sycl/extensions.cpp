/* The extensions of DPC++ for graphs and queues. */
#include "sycl/harness/harness.hpp"

#include <sycl/sycl.hpp>

namespace
{

namespace ext = sycl::ext::oneapi::experimental;
using ext::node_type;
using ext::property::node::depends_on;
using sycl::errc;

const ext::property::graph::updatable updatable;
const ext::property::graph::assume_buffer_outlives_graph with_buffers;
const sycl::property::queue::in_order in_order;

/* A queue, and shared memory that starts as zero. */
struct fixture {
    explicit fixture(const sycl::property_list &properties = {}) : queue(properties)
    {
        std::fill_n(cells, count, 0);
    }
    fixture(const fixture &) = delete;
    fixture &operator=(const fixture &) = delete;
    ~fixture()
    {
        sycl::free(cells, queue);
    }

    /* A command group that appends a decimal digit, so that 123 means 1, then 2, then 3. */
    std::function<void(sycl::handler &)> digit(int value, const sycl::event &after = {}) const
    {
        return [value, after, trace = cells](sycl::handler &group) {
            group.depends_on(after);
            group.parallel_for(1, [=](sycl::id<1> i) { trace[i] = trace[i] * 10 + value; });
        };
    }

    int result_of(const ext::command_graph<ext::graph_state::executable> &graph)
    {
        *cells = 0;
        queue.ext_oneapi_graph(graph).wait();
        return *cells;
    }

    static constexpr size_t count = 16;
    sycl::queue queue;
    int *cells = sycl::malloc_shared<int>(count, queue);
};

SYCL_TEST(explicit_nodes_have_types_and_edges)
{
    fixture f;
    ext::command_graph graph(f.queue);
    const ext::node third = graph.add(f.digit(3));
    const ext::node first = graph.add(f.digit(1));
    const ext::node second = graph.add(f.digit(2), {depends_on(first)});
    graph.make_edge(second, third);
    const ext::node cleared =
        graph.add([&](sycl::handler &group) { group.memset(f.cells + 1, 0, 4); });
    const ext::node last = graph.add({ext::property::node::depends_on_all_leaves()});
    CHECK(last.get_predecessors() == std::vector{third, cleared});
    CHECK(graph.get_root_nodes() == std::vector{first, cleared});
    CHECK(first.get_successors() == std::vector{second});
    CHECK(last.get_type() == node_type::empty && cleared.get_type() == node_type::memset);

    CHECK_THROWS(errc::invalid, graph.make_edge(last, first));
    CHECK_THROWS(errc::invalid,
                 graph.add([](sycl::handler &group) { group.ext_oneapi_barrier(); }));
    CHECK_THROWS(errc::invalid, graph.print_graph("graph.txt"));
    CHECK_THROWS(errc::invalid, graph.finalize().update(first));
    CHECK_EQUAL(f.result_of(graph.finalize()), 123);
}

SYCL_TEST(recording_spreads_through_events_and_ends_queue_by_queue)
{
    fixture f(in_order);
    sycl::queue second(in_order), third;
    ext::command_graph graph(f.queue);
    CHECK(!f.queue.ext_oneapi_get_last_event());
    graph.begin_recording(f.queue);
    f.queue.submit(f.digit(1));
    second.ext_oneapi_set_external_event(*f.queue.ext_oneapi_get_last_event());
    const sycl::event recorded = second.submit(f.digit(2));
    third.ext_oneapi_submit_barrier({recorded});
    third.submit(f.digit(3));
    CHECK(third.ext_oneapi_get_graph() == graph);
    CHECK(ext::node::get_node_from_event(recorded) == graph.get_nodes()[1]);
    CHECK_THROWS(errc::invalid, graph.add());
    CHECK_THROWS(errc::invalid, third.wait());

    graph.end_recording({f.queue, third});
    CHECK(second.ext_oneapi_get_state() == ext::queue_state::recording);
    CHECK_THROWS(errc::invalid, third.ext_oneapi_get_graph());
    CHECK_EQUAL(f.result_of(graph.finalize()), 123);
    graph = ext::command_graph(f.queue);
    CHECK(second.ext_oneapi_get_state() == ext::queue_state::executing);
    CHECK_THROWS(errc::invalid,
                 graph.begin_recording(sycl::queue(sycl::context(), sycl::device())));
}

SYCL_TEST(buffers_order_the_nodes_of_a_graph_and_its_launches)
{
    sycl::queue queue;
    int cell = 0;
    sycl::buffer<int> buffer(&cell, 1);
    const auto digit = [&](int value) {
        return [&buffer, value](sycl::handler &group) {
            sycl::accessor trace(buffer, group);
            group.single_task([=] { trace[0] = trace[0] * 10 + value; });
        };
    };
    CHECK_THROWS(errc::invalid, ext::command_graph(queue).add(digit(1)));
    ext::command_graph child(queue, with_buffers), parent(queue, with_buffers);
    child.add([&](sycl::handler &group) {
        sycl::accessor trace(buffer, group, sycl::read_write_host_task);
        group.host_task([=] { trace[0] = trace[0] * 10 + 3; });
    });
    parent.begin_recording(queue);
    queue.submit(digit(2));
    ext::execute_graph(queue, child.finalize());
    CHECK_THROWS(errc::invalid, buffer.get_host_access());
    parent.end_recording();
    CHECK_EQUAL(parent.get_root_nodes().size(), 1);

    const auto launched = parent.finalize();
    buffer.get_host_access()[0] = 1;
    queue.ext_oneapi_graph(launched);
    queue.submit(digit(4));
    queue.ext_oneapi_graph(launched);
    buffer = sycl::buffer<int>(1);
    CHECK_EQUAL(cell, 123423);
}

SYCL_TEST(a_whole_update_pairs_nodes_in_the_order_of_adding)
{
    fixture f;
    sycl::queue other;
    const auto record = [&](sycl::queue &first, sycl::queue &second, int value) {
        ext::command_graph graph(first);
        graph.begin_recording(first);
        second.submit(f.digit(value + 1, first.submit(f.digit(value))));
        graph.end_recording();
        return graph;
    };
    auto launched = record(f.queue, other, 1).finalize(updatable);
    launched.update(record(other, f.queue, 3));
    CHECK_EQUAL(f.result_of(launched), 34);
    CHECK_THROWS(errc::invalid, launched.update(ext::command_graph(other)));
}

SYCL_TEST(a_node_changes_its_command_and_its_range_when_it_is_updated)
{
    fixture f;
    ext::command_graph graph(f.queue);
    ext::dynamic_command_group choice(graph, {f.digit(1), f.digit(2)});
    ext::node first = graph.add(choice);
    const ext::node second = graph.add(choice, {depends_on(first)});
    auto launched = graph.finalize(updatable);
    choice.set_active_index(1);
    CHECK_EQUAL(f.result_of(launched), 11);
    launched.update(second);
    CHECK_EQUAL(f.result_of(launched), 12);

    first.update_range(sycl::range(2));
    launched.update({first, second});
    CHECK_EQUAL(f.result_of(launched), 22);
    CHECK_EQUAL(f.cells[1], 22);
    CHECK_THROWS(errc::invalid, first.update_range(sycl::range(2, 2)));
    CHECK_THROWS(errc::invalid, choice.set_active_index(2));
    CHECK_THROWS(errc::invalid, ext::dynamic_command_group(graph, {[](sycl::handler &) {}}));

    graph.begin_recording(f.queue);
    const sycl::event recorded = f.queue.submit(f.digit(3));
    graph.end_recording();
    CHECK_THROWS(errc::invalid,
                 graph.add(ext::dynamic_command_group(graph, {f.digit(1), f.digit(2, recorded)})));
}

SYCL_TEST(two_dimensional_commands_leave_the_padding_alone)
{
    fixture f(in_order);
    f.queue.ext_oneapi_fill2d(f.cells, 3, 7, 2, 2);
    f.queue.ext_oneapi_copy2d(f.cells + 1, 3, f.cells + 6, 4, 2, 2);
    f.queue.ext_oneapi_memset2d(f.cells + 7, 16, 1, 1, 2).wait();
    CHECK(std::vector(f.cells, f.cells + 12) == std::vector{7, 7, 0, 7, 7, 0, 7, 1, 0, 0, 7, 1});
    CHECK(f.queue.ext_oneapi_empty());
    CHECK_THROWS(errc::invalid, f.queue.ext_oneapi_memcpy2d(f.cells, 4, f.cells + 8, 8, 5, 2));
}

SYCL_TEST(a_two_dimensional_fill_takes_the_programs_own_memory)
{
    sycl::queue queue;
    std::vector<int> cells(6);
    queue.ext_oneapi_fill2d(cells.data(), 3, 7, 2, 2).wait();
    CHECK(cells == std::vector{7, 7, 0, 7, 7, 0});
}

SYCL_TEST(a_pool_keeps_its_account_and_a_graph_its_allocations)
{
    fixture f(in_order);
    const ext::memory_pool pool(f.queue, sycl::usm::alloc::device,
                                {ext::zero_init(), ext::maximum_size(100)});
    const auto use_block = [&](int *into) {
        auto *block = static_cast<int *>(ext::async_malloc_from_pool(f.queue, 64, pool));
        ext::copy(f.queue, block, into, 1);
        ext::fill(f.queue, block, 5, 1);
        ext::copy(f.queue, block, into + 1, 1);
        return block;
    };
    int *block = use_block(f.cells);
    CHECK_EQUAL(pool.get_used_size_current(), 64);
    CHECK_THROWS(errc::memory_allocation, use_block(f.cells));
    ext::async_free(f.queue, block);
    ext::async_free(f.queue, use_block(f.cells));
    f.queue.wait();
    CHECK(f.cells[0] == 0 && f.cells[1] == 5);

    ext::command_graph graph(f.queue), parent(f.queue);
    graph.begin_recording(f.queue);
    ext::async_free(f.queue, use_block(f.cells + 2));
    CHECK_THROWS(errc::invalid, ext::async_malloc(f.queue, sycl::usm::alloc::shared, 4));
    graph.end_recording();
    const auto launched = graph.finalize();
    f.result_of(launched);
    CHECK_EQUAL(f.cells[3], 5);
    CHECK_EQUAL(launched.get_required_mem_size(), 64);
    CHECK_THROWS(errc::invalid, graph.finalize());
    CHECK_THROWS(errc::invalid,
                 parent.add([&](sycl::handler &group) { group.ext_oneapi_graph(launched); }));
}

SYCL_TEST(free_memory_is_part_of_the_total)
{
    const sycl::device device = fixture(in_order).queue.get_device();
    CHECK(device.has(sycl::aspect::ext_intel_free_memory));
    const uint64_t bytes = device.get_info<sycl::ext::intel::info::device::free_memory>();
    CHECK(bytes > 0 && bytes <= device.get_info<sycl::info::device::global_mem_size>());
}

SYCL_TEST(a_prefetch_must_lie_within_its_allocation)
{
    fixture f(in_order);
    int *shared = sycl::malloc_shared<int>(4, f.queue);
    f.queue.prefetch(shared, 4 * sizeof *shared).wait();
    CHECK_THROWS(errc::invalid, f.queue.prefetch(shared, 5 * sizeof *shared));
    sycl::free(shared, f.queue);
}

SYCL_TEST(async_malloc_takes_from_the_default_pool)
{
    fixture f(in_order);
    const auto pool_of = [&](sycl::usm::alloc kind) {
        return f.queue.get_context().ext_oneapi_get_default_memory_pool(f.queue.get_device(), kind);
    };
    const ext::memory_pool pool = pool_of(sycl::usm::alloc::device);
    CHECK(pool == pool_of(sycl::usm::alloc::device) && pool != pool_of(sycl::usm::alloc::shared));
    void *block = ext::async_malloc(f.queue, sycl::usm::alloc::device, 48);
    CHECK_EQUAL(pool.get_used_size_current(), 48);
    ext::async_free(f.queue, block);
    CHECK_EQUAL(pool.get_used_size_current(), 0);
}

/* This changes how the whole program's items are started, so it stays out of kernels.cpp. */
SYCL_TEST(the_free_functions_give_the_running_item_before_and_after_it_waits)
{
    namespace running = sycl::ext::oneapi::this_work_item;
    sycl::queue queue;
    bool *is_right = sycl::malloc_host<bool>(300, queue);
    std::fill_n(is_right, 300, false);
    queue
        .parallel_for(sycl::nd_range<3>({2, 15, 10}, {2, 15, 5}),
                      [=](sycl::nd_item<3> item) {
                          const auto before = running::get_nd_item<3>().get_global_id();
                          if (running::get_sub_group().get_group_linear_id() % 3 == 1) {
                              group_barrier(running::get_sub_group());
                          }
                          is_right[item.get_global_linear_id()] =
                              before == item.get_global_id() &&
                              running::get_nd_item<3>().get_global_id() == before;
                      })
        .wait();
    CHECK_EQUAL(std::count(is_right, is_right + 300, true), 300);
    sycl::free(is_right, queue);
}

} // namespace

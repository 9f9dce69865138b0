/* Buffers and accessors: dependencies, transfers, write-back, and copies of boxes. */
#include "sycl/harness/harness.hpp"

#include <sycl/sycl.hpp>

#include <numeric>

namespace
{

using sycl::errc;
using ints = std::vector<int>;

static_assert(std::is_trivially_copyable_v<sycl::accessor<int, 2>>);
static_assert(!std::is_convertible_v<sycl::accessor<const int>, sycl::accessor<int>>);
static_assert(!std::is_convertible_v<int *, sycl::raw_global_ptr<int>>);

/* Appends a decimal digit to each element, so that 123 means 1, then 2, then 3. */
sycl::event append(sycl::queue &queue, sycl::buffer<int> &to, int digit)
{
    return queue.submit([&](sycl::handler &group) {
        sycl::accessor cells(to, group);
        group.parallel_for(to.get_range(),
                           [=](sycl::id<1> i) { cells[i] = cells[i] * 10 + digit; });
    });
}

sycl::event copy_first(sycl::queue &queue, sycl::buffer<int> &from, int *to)
{
    return queue.copy(sycl::accessor(from, sycl::range(1), sycl::read_only), to);
}

/* Holds back a queue's later commands until it is destroyed. */
class gate
{
  public:
    explicit gate(sycl::queue &queue)
    {
        queue.ext_oneapi_submit_barrier({append(queue, buffer_, 0)});
    }

  private:
    int cell_ = 0;
    sycl::buffer<int> buffer_{&cell_, 1};
    sycl::host_accessor<int> hold_{buffer_};
};

bool stays_pending(const sycl::event &command)
{
    return rondo_event_wait_for(command.rondo_handle(), 3'000'000) == RONDO_ERR_TIMEOUT;
}

ints counting(size_t count)
{
    ints values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

SYCL_TEST(a_reader_follows_the_writer_and_a_writer_follows_every_reader)
{
    sycl::queue slow, fast;
    int cell = 0;
    ints seen(200, -1); /* so many that their events are joined */
    {
        sycl::buffer<int> buffer(&cell, 1);
        append(fast, buffer, 1);
        const gate closed(slow);
        copy_first(slow, buffer, seen.data());
        for (size_t i = 1; i < seen.size(); i++) {
            copy_first(fast, buffer, &seen[i]);
        }
        fast.wait(); /* readers do not wait for each other */
        CHECK(stays_pending(append(fast, buffer, 2)));
    }
    CHECK_EQUAL(cell, 12);
    CHECK(seen == ints(seen.size(), 1));
}

SYCL_TEST(a_buffer_moves_between_devices_and_the_host)
{
    int cell = 0, expected = 0;
    sycl::buffer<int> buffer(&cell, 1);
    for (const sycl::device &device : {sycl::device(), sycl::device(sycl::cpu_selector_v)}) {
        sycl::queue queue(device, sycl::property::queue::in_order());
        append(queue, buffer, 1);
        queue.submit([&](sycl::handler &group) {
            sycl::accessor cells(buffer, group, sycl::read_write_host_task);
            group.host_task([=] { cells[0] += 1; });
        });
        sycl::host_accessor(buffer)[0] += 1;
        append(queue, buffer, 4);
        expected = expected * 100 + 34;
    }
    sycl::queue().update_host(sycl::accessor(buffer)).wait();
    CHECK_EQUAL(cell, expected);
}

SYCL_TEST(a_host_accessor_holds_back_only_what_conflicts_with_it)
{
    sycl::queue queue;
    ints cells(512);
    {
        sycl::buffer whole(cells);
        sycl::buffer<int> low(whole, 0, 256), high(whole, 256, 256);
        std::optional first(low.get_host_access());
        low.get_host_access()[1] = 7; /* a thread does not wait for itself */
        append(queue, high, 1).wait();
        const sycl::event both = append(queue, whole, 2);
        CHECK(stays_pending(both));
        (*first)[0] = 5;
    }
    CHECK(ints(cells.begin(), cells.begin() + 3) == ints{52, 72, 2});
    CHECK_EQUAL(cells[256], 12);
}

SYCL_TEST(write_back_goes_where_the_buffer_was_told)
{
    sycl::queue queue;
    const auto run = [&](sycl::buffer<int> buffer, const auto &prepare) {
        prepare(buffer);
        append(queue, buffer, 2);
    };
    int cell = 1, elsewhere = 0;
    run({&cell, 1}, [](auto &buffer) { buffer.set_write_back(false); });
    run({&cell, 1}, [](auto &buffer) { buffer.set_final_data(nullptr); });
    run({&std::as_const(cell), 1}, [](auto &buffer) { buffer.get_host_access()[0] = 9; });
    run({&cell, &cell + 1}, [](auto &) {});
    run({&cell, 1}, [&](auto &buffer) { buffer.set_final_data(&elsewhere); });
    CHECK_EQUAL(cell, 1);
    CHECK_EQUAL(elsewhere, 12);

    const auto owned = std::make_shared<int>(3);
    run({owned, 1}, [](auto &) {});
    CHECK_EQUAL(*owned, 32);

    /* A host accessor, or a command group, may outlive the buffer's last copy. */
    const auto hold = [&] {
        sycl::buffer<int> buffer(&cell, 1);
        return sycl::host_accessor(buffer);
    };
    hold()[0] = 4;
    queue.submit([&](sycl::handler &group) {
        sycl::buffer<int> buffer(&cell, 1);
        sycl::accessor<int, 0> value(buffer, group);
        group.single_task([=] { value = value * 2; });
    });
    CHECK_EQUAL(cell, 8);
}

SYCL_TEST(the_holder_of_a_buffers_mutex_has_the_contents_to_itself)
{
    sycl::queue queue{sycl::property::queue::in_order()};
    std::mutex mutex;
    int cells[2] = {1, 1};
    sycl::buffer<int> first(cells, 1, sycl::property::buffer::use_mutex(mutex));
    sycl::buffer<int> second(cells + 1, 1, sycl::property::buffer::use_mutex(mutex));
    append(queue, first, 2).wait();

    std::unique_lock held(mutex);
    CHECK_EQUAL(std::exchange(cells[0], 7), 12);
    CHECK(stays_pending(append(queue, first, 3)));
    queue.submit([&](sycl::handler &group) {
        group.copy(sycl::accessor(first, group), sycl::accessor(second, group));
    });
    held.unlock();
    append(queue, second, 4).wait();

    held.lock();
    CHECK(cells[0] == 73 && cells[1] == 734);
}

SYCL_TEST(an_accessor_has_the_properties_of_its_list)
{
    namespace oneapi = sycl::ext::oneapi;
    sycl::buffer<int> buffer(1);
    const oneapi::accessor_property_list list{oneapi::no_alias, sycl::no_init};
    const sycl::accessor cells(buffer, sycl::write_only, list);
    static_assert(decltype(cells)::has_property<oneapi::property::no_alias>());
    static_assert(!decltype(cells)::has_property<oneapi::property::no_offset>());
    CHECK(cells.has_property<sycl::property::no_init>());
}

SYCL_TEST(no_init_keeps_what_lies_outside_the_accessor)
{
    ints cells = counting(4);
    {
        sycl::buffer buffer(cells);
        sycl::queue().fill(sycl::accessor(buffer, sycl::range(2), sycl::id(1), sycl::no_init), 9);
    }
    CHECK(cells == ints{0, 9, 9, 3});
}

SYCL_TEST(a_placeholder_works_wherever_it_was_copied_but_must_be_required)
{
    sycl::queue queue;
    sycl::buffer<int> buffer(1);
    const sycl::accessor placeholder(buffer, sycl::write_only);
    const auto kernel = [=] { placeholder[0] = 6; };
    CHECK_THROWS(errc::kernel_argument,
                 queue.submit([&](sycl::handler &group) { group.single_task(kernel); }));
    queue.submit([&](sycl::handler &group) {
        group.require(placeholder);
        group.single_task(kernel);
    });
    CHECK_EQUAL(buffer.get_host_access()[0], 6);
}

SYCL_TEST(boxes_are_indexed_iterated_copied_and_filled_in_row_major_order)
{
    sycl::queue queue;
    const ints source = counting(24);
    sycl::buffer cube(source.data(), sycl::range(2, 3, 4));
    const sycl::range size(2, 2, 2);
    const sycl::id offset(0, 1, 1);
    const ints inner = {5, 6, 9, 10, 17, 18, 21, 22};
    {
        const sycl::host_accessor part(cube, size, offset, sycl::read_only);
        CHECK(ints(part.begin(), part.end()) == inner);
        CHECK_EQUAL(part[1][0][1], 18);
        CHECK_EQUAL(part[sycl::id(1, 1, 0)], 21);
        CHECK_EQUAL(*part.rbegin(), 22);
    }
    ints packed(8), square(12);
    {
        sycl::buffer target(square.data(), sycl::range(3, 4));
        queue.copy(sycl::accessor(cube, size, offset), packed.data());
        queue.fill(sycl::accessor(target, sycl::range(3, 1), sycl::id(0, 0)), -1);
        queue.copy(sycl::accessor(cube, size, offset),
                   sycl::accessor(target, sycl::range(3, 3), sycl::id(0, 1)));
    }
    queue.wait();
    CHECK(packed == inner);
    CHECK(square == ints{-1, 5, 6, 9, -1, 10, 17, 18, -1, 21, 22, 0});
}

SYCL_TEST(a_reinterpreted_buffer_shares_the_contents_and_the_order)
{
    sycl::queue queue;
    sycl::buffer<int> buffer(2);
    auto bytes = buffer.reinterpret<unsigned char>();
    queue.fill(sycl::accessor(bytes), 1);
    const sycl::host_accessor cells(buffer);
    const sycl::raw_global_ptr<int> first(cells.get_pointer());
    const sycl::raw_global_ptr<const void> erased = first + 1;
    CHECK_EQUAL(*static_cast<sycl::raw_global_ptr<const int>>(erased), 0x01010101);
}

SYCL_TEST(any_kind_of_number_is_a_subscript)
{
    enum { second = 1 };
    sycl::buffer<int> buffer(2);
    const sycl::host_accessor cells(buffer);
    cells[second] = 3;
    CHECK(cells[1] == 3 && cells[1U] == 3 && cells[sycl::id(1)] == 3);
}

SYCL_TEST(misuse_of_a_buffer_throws)
{
    sycl::queue queue;
    sycl::buffer<int> line(512), short_line(2);
    sycl::buffer<int, 2> square({4, 4});
    sycl::buffer<int> part(line, 1, 8);
    CHECK_THROWS(errc::invalid, append(queue, part, 1));
    CHECK_THROWS(errc::invalid, sycl::buffer<int>(part, 0, 1));
    CHECK_THROWS(errc::invalid, sycl::buffer<int>(line, 511, 2));
    CHECK_THROWS(errc::invalid, sycl::buffer<int, 2>(square, {0, 0}, {2, 2}));
    CHECK_THROWS(errc::invalid, line.get_host_access(sycl::range(2), sycl::id(SIZE_MAX)));
    CHECK_THROWS(errc::invalid, line.get_host_access(sycl::read_only, sycl::no_init));
    CHECK_THROWS(errc::invalid, line.reinterpret<char>(sycl::range(512)));
    CHECK_THROWS(errc::invalid, queue.copy(sycl::accessor(line), sycl::accessor(short_line)));
    CHECK_THROWS(errc::memory_allocation, sycl::buffer<int>(SIZE_MAX / 2));
}

} // namespace

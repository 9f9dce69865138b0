/* Launching kernels, and all that their items can do together. */
#include "sycl/harness/harness.hpp"

#include <numeric>
#include <set>
#include <sycl/sycl.hpp>

namespace
{

/* Shared memory that starts as zeros. */
template <typename T> class cells
{
  public:
    cells(const sycl::queue &queue, size_t count)
        : queue_(queue), start_(sycl::malloc_shared<T>(count, queue)), count_(count)
    {
        std::fill_n(start_, count, T{});
    }
    cells(const cells &) = delete;
    cells &operator=(const cells &) = delete;
    ~cells()
    {
        sycl::free(start_, queue_);
    }

    T *data() const
    {
        return start_;
    }

    template <typename Expected> void check(Expected expected) const
    {
        for (size_t i = 0; i < count_; i++) {
            CHECK_EQUAL(start_[i], expected(i));
        }
    }

  private:
    sycl::queue queue_;
    T *start_;
    size_t count_;
};

sycl::queue rethrowing_queue()
{
    return sycl::queue(
        [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); });
}

bool contains(const std::string &text, const char *part)
{
    return text.find(part) != std::string::npos;
}

template <typename T>
using relaxed = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

/* The layer has a function of this name too, which a call must not find. */
template <int Dimensions> size_t linear_id(sycl::id<Dimensions> index, sycl::range<Dimensions>)
{
    return index[0];
}

constexpr sycl::property::reduction::initialize_to_identity from_identity{};

} // namespace

SYCL_TEST(ranges_compute_elementwise)
{
    constexpr sycl::range size(2, 3);
    static_assert((size * 2 + 1).size() == 35);
    static_assert(10 - sycl::id(1, 2) == sycl::id(9, 8));
    CHECK_EQUAL(linear_id(sycl::id(1, 2), size), 1);
    sycl::id index(4);
    CHECK(index++ == 4 && index == 5 && index < 6);
    CHECK_EQUAL("abcdefg"[index], 'f');
}

SYCL_TEST(every_item_of_a_range_runs_once)
{
    sycl::queue queue;
    for (const sycl::range<3> size :
         {sycl::range(3, 5, 7), sycl::range(1, 2, 1031), sycl::range(300, 1, 1)}) {
        const cells<size_t> out(queue, size.size());
        queue
            .parallel_for(size,
                          [out = out.data()](auto &item) {
                              out[item.get_linear_id()] +=
                                  item[0] * 1000000 + item[1] * 10000 + item[2] + 1;
                          })
            .wait();
        out.check([&](size_t i) {
            return i / size[2] / size[1] * 1000000 + i / size[2] % size[1] * 10000 + i % size[2] +
                   1;
        });
    }
}

SYCL_TEST(a_long_row_ends_inside_its_last_group)
{
    constexpr size_t count = 300007;
    sycl::queue queue;
    const cells<int> out(queue, count + 1);
    queue.parallel_for(count, [out = out.data()](size_t i) { out[i]++; }).wait();
    out.check([](size_t i) { return i < count ? 1 : 0; });
}

SYCL_TEST(an_offset_shifts_the_ids)
{
    sycl::queue queue;
    const cells<int> out(queue, 10);
    queue
        .submit([&](sycl::handler &group) {
            group.parallel_for(sycl::range(4), sycl::id(3),
                               [out = out.data()](int i) { out[i] = i; });
        })
        .wait();
    out.check([](size_t i) { return i >= 3 && i < 7 ? i : 0; });
}

#ifndef RONDO_SYCL_IMAGES /* a device takes no such closure */
SYCL_TEST(a_closure_is_copied_and_destroyed_whatever_its_size)
{
    struct alignas(128) large {
        int values[2000];
    } table{};
    table.values[1999] = 7;
    sycl::queue queue;
    const cells<int> out(queue, 1);
    const auto owned = std::make_shared<int>(35);
    queue
        .single_task([table, owned, out = out.data()] {
            *out =
                reinterpret_cast<uintptr_t>(&table) % 128 == 0 ? table.values[1999] + *owned : -1;
        })
        .wait();
    CHECK_EQUAL(*out.data(), 42);
    CHECK_EQUAL(owned.use_count(), 1);

    CHECK_THROWS(sycl::errc::nd_range,
                 queue.parallel_for(sycl::nd_range<1>(10, 3), [owned](sycl::nd_item<1>) {}));
    CHECK_EQUAL(owned.use_count(), 1);
}
#endif

SYCL_TEST(bad_launches_are_refused)
{
    sycl::queue queue;
    const auto launch = [&](size_t items, size_t group_items, size_t local_ints) {
        queue.submit([&](sycl::handler &group) {
            const sycl::local_accessor<int> unused(local_ints, group);
            group.parallel_for<class named>(sycl::nd_range<1>(items, group_items),
                                            [](sycl::nd_item<1>) {});
        });
    };
    CHECK(contains(CHECK_THROWS(sycl::errc::nd_range, launch(10, 4, 1)), "kernel \"named\""));
    CHECK_THROWS(sycl::errc::nd_range, launch(4096, 4096, 1));
    CHECK_THROWS(sycl::errc::nd_range, launch(4, 0, 1));
    CHECK_THROWS(sycl::errc::memory_allocation, launch(4, 4, 1 << 20));
    CHECK_THROWS(sycl::errc::memory_allocation, launch(4, 4, SIZE_MAX / 2 + 1));
    launch(0, 0, 1);
    CHECK_THROWS(sycl::errc::kernel_argument, queue.submit([](sycl::handler &group) {
        const sycl::local_accessor<int> local(1, group);
        group.single_task([local] { local[0] = 1; });
    }));
    queue.wait();
}

SYCL_TEST(local_memory_and_a_barrier_transpose_tiles)
{
    sycl::queue queue;
    const cells<size_t> out(queue, size_t{12} * 18);
    queue
        .submit([&](sycl::handler &group) {
            const sycl::local_accessor<char, 0> flag(group);
            const sycl::local_accessor<size_t, 2> tile({6, 6}, group);
            group.parallel_for(
                sycl::nd_range<2>({12, 18}, {6, 6}), [=, out = out.data()](auto &item) {
                    tile[item.get_local_id()] = item.get_global_linear_id();
                    if (item.get_group().leader()) {
                        flag = 'x';
                    }
                    sycl::group_barrier(item.get_group());
                    out[item.get_global_linear_id()] =
                        flag == 'x' ? tile[item.get_local_id(1)][item.get_local_id(0)] : 0;
                });
        })
        .wait();
    out.check([](size_t i) {
        const size_t row = i / 18, column = i % 18;
        return (row / 6 * 6 + column % 6) * 18 + column / 6 * 6 + row % 6;
    });
}

/* Items run in a plain loop until one waits. Here that happens late, in mid-row, and then again. */
SYCL_TEST(only_some_groups_wait)
{
    sycl::queue queue;
    const cells<size_t> out(queue, 7200);
    queue
        .parallel_for(
            sycl::nd_range<2>({80, 90}, {2, 3}),
            [out = out.data()](auto item) {
                const size_t group = item.get_group_linear_id(), own = item.get_local_linear_id();
                out[group * 6 + own] +=
                    1 + (group % 7 == 3 ? group_broadcast(item.get_group(), own, 5) : own);
            })
        .wait();
    out.check([](size_t i) { return 1 + (i / 6 % 7 == 3 ? 5 : i % 6); });
}

SYCL_TEST(only_some_sub_groups_wait)
{
    sycl::queue queue;
    const cells<size_t> out(queue, 300);
    queue
        .parallel_for(sycl::nd_range<3>({2, 15, 10}, {2, 15, 5}),
                      [out = out.data()](auto item) {
                          const sycl::sub_group lanes = item.get_sub_group();
                          const size_t own = item.get_local_linear_id();
                          const size_t got = lanes.get_group_linear_id() % 3 == 1
                                                 ? group_broadcast(lanes, own)
                                                 : own;
                          out[item.get_group_linear_id() * 150 + own] += got + 1;
                      })
        .wait();
    out.check([](size_t i) { return (i % 150 / 32 % 3 == 1 ? i % 150 / 32 * 32 : i % 150) + 1; });
}

#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-attributes"
#endif

#if defined(__x86_64__)
struct width_of_eight {
    [[sycl::reqd_sub_group_size(8)]] void operator()(sycl::nd_item<1> item) const
    {
        *sum = sycl::reduce_over_group(item.get_sub_group(), 1, sycl::plus<>());
    }

    int *sum;
};

SYCL_TEST(each_kernel_gets_the_sub_groups_that_it_requires)
{
    sycl::queue queue;
    const cells<int> widths(queue, 4);
    int *width = widths.data();
    const sycl::nd_range<1> one_group(64, 64);
    const auto width_at = [](sycl::nd_item<1> item) {
        return static_cast<int>(item.get_sub_group().get_local_linear_range());
    };
    queue.parallel_for(
        one_group, [=](auto item) [[intel::reqd_sub_group_size(4)]] { width[0] = width_at(item); });
    queue.parallel_for(one_group, width_of_eight{width + 1});
    queue.parallel_for(one_group, sycl::reduction(width + 2, sycl::maximum<>()),
                       [=](sycl::nd_item<1> item, auto &most)
                           [[sycl::reqd_sub_group_size(16)]] { most.combine(width_at(item)); });
    queue.parallel_for(one_group, [=](sycl::nd_item<1> item) { width[3] = width_at(item); });
    queue.wait();
    widths.check([](size_t i) { return 4 << i; });
    CHECK_THROWS(
        sycl::errc::kernel_not_supported,
        queue.parallel_for(one_group, [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(24)]] {}));
}
#endif

template <int Width> void launch_with_width(sycl::queue &queue)
{
    queue.parallel_for(sycl::nd_range<1>(1, 1),
                       [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(Width)]] {});
}

struct overloaded {
    [[sycl::reqd_sub_group_size(8)]] void operator()(sycl::nd_item<1>) const
    {
    }
    void operator()(sycl::nd_item<2>) const
    {
    }
};

SYCL_TEST(a_required_width_that_cannot_be_read_is_refused)
{
    sycl::queue queue;
    const auto refused = sycl::errc::kernel_not_supported;
    CHECK(contains(CHECK_THROWS(refused, launch_with_width<8>(queue)), "reqd_sub_group_size"));
    CHECK_THROWS(refused, queue.parallel_for(sycl::nd_range<1>(1, 1), overloaded()));
}

SYCL_TEST(a_required_work_group_size_is_used_or_refused)
{
    sycl::queue queue;
    const cells<size_t> sizes(queue, 2);
    const auto kernel = [size = sizes.data()](sycl::group<2> group)
                            [[sycl::reqd_work_group_size(2, 3)]] {
                                size[0] = group.get_local_range(0);
                                size[1] = group.get_local_range(1);
                            };
    const auto launch = [&](auto... size) {
        queue
            .submit([&](sycl::handler &group) {
                group.parallel_for_work_group(sycl::range(1, 1), size..., kernel);
            })
            .wait();
    };
#if defined(__x86_64__) && !defined(__clang__)
    CHECK_THROWS(sycl::errc::nd_range, launch(sycl::range(3, 2)));
    launch();
#else
    CHECK_THROWS(sycl::errc::kernel_not_supported, launch());
    launch(sycl::range(2, 3));
#endif
    sizes.check([](size_t i) { return 2 + i; });
}

SYCL_TEST(a_divergent_barrier_fails_the_kernel)
{
    sycl::queue queue = rethrowing_queue();
    if (harness::host_selector(queue.get_device()) > 0) { /* any other device would be lost */
        queue.parallel_for(sycl::nd_range<1>(8, 8), [](sycl::nd_item<1> item) {
            if (item.get_local_id(0) >= 4) {
                item.barrier();
            }
        });
        std::string message;
        try {
            queue.wait_and_throw();
        } catch (const sycl::exception &error) {
            message = error.what();
        }
        CHECK(contains(message, "kernel \"lambda ") && contains(message, "only some items reach"));
    }
    CHECK_THROWS(sycl::errc::invalid, sycl::ext::oneapi::this_work_item::get_sub_group());
}

SYCL_TEST(collectives_combine_the_items_in_order)
{
    constexpr size_t size = 40; /* so that the second sub-group is short */
    sycl::queue queue;
    const cells<unsigned> failures(queue, 2 * size);
    queue
        .parallel_for(
            sycl::nd_range<1>(2 * size, size),
            [out = failures.data()](auto item) {
                const auto all = item.get_group();
                const sycl::sub_group lanes = item.get_sub_group();
                const size_t i = item.get_local_id(0), lane = i % 32, width = i < 32 ? 32 : 8;
                const bool holds[] = {
                    lanes.get_local_linear_range() == width && lanes.get_group_linear_range() == 2,
                    reduce_over_group(all, i, sycl::plus<>()) == size * (size - 1) / 2,
                    reduce_over_group(lanes, lane, size_t{20}, sycl::maximum<>()) ==
                        (i < 32 ? 31 : 20),
                    inclusive_scan_over_group(all, i, sycl::plus<>()) == i * (i + 1) / 2,
                    inclusive_scan_over_group(lanes, 1, sycl::plus<>(), size_t{5}) == lane + 6,
                    exclusive_scan_over_group(all, i + 1, sycl::minimum<>()) == (i ? 1 : SIZE_MAX),
                    group_broadcast(all, i, 33) == 33 && select_from_group(lanes, lane, 3) == 3,
                    permute_group_by_xor(lanes, i, 5) == (i ^ 5),
                    shift_group_left(lanes, i, 2) == i + 2 || lane + 2 >= width,
                    shift_group_right(lanes, i) == i - 1 || lane == 0,
                    any_of_group(all, i == 39) && !all_of_group(all, i != 39),
                    none_of_group(lanes, i == 39) == (i < 32)};
                for (unsigned bit = 0; bit < std::size(holds); bit++) {
                    out[item.get_global_id()] |= holds[bit] ? 0 : 1U << bit;
                }
            })
        .wait();
    failures.check([](size_t) { return 0; });
}

SYCL_TEST(joint_algorithms_work_on_a_copy_in_group_local_memory)
{
    sycl::queue queue;
    const cells<int> data(queue, 200);
    std::iota(data.data(), data.data() + 200, 0);
    queue
        .parallel_for(
            sycl::nd_range<1>(16, 8),
            [data = data.data()](sycl::nd_item<1> item) {
                const auto all = item.get_group();
                const sycl::global_ptr<int> half(data + item.get_group(0) * 100);
                int *local = *sycl::ext::oneapi::group_local_memory<int[101]>(all);
                item.async_work_group_copy(sycl::local_ptr<int>(local), half, 100).wait();
                const bool has_150 =
                    joint_any_of(all, local, local + 101, [](int x) { return x == 150; });
                const int least = joint_reduce(all, local, local + 100, sycl::minimum<>());
                joint_exclusive_scan(all, local, local + 100, local, least + has_150,
                                     sycl::plus<>());
                item.wait_for(item.async_work_group_copy(half, sycl::local_ptr<int>(local), 100));
            })
        .wait();
    data.check([](size_t i) { return i < 100 ? i * (i - 1) / 2 : 101 + i * (i - 1) / 2 - 4950; });
}

SYCL_TEST(a_hierarchical_kernel_shares_its_variables)
{
    sycl::queue queue;
    const cells<size_t> out(queue, 12);
    queue
        .submit([&](sycl::handler &group) {
            group.parallel_for_work_group(
                sycl::range(3), sycl::range(4), [out = out.data()](auto all) {
                    size_t sum = 0;
                    sycl::private_memory<size_t> own(all);
                    all.parallel_for_work_item(
                        [&](auto &item) { own(item) = item.get_global_id(0); });
                    all.parallel_for_work_item(10, [&](auto item) { sum += item.get_local_id(0); });
                    all.parallel_for_work_item(
                        [&](auto item) { out[own(item)] = own(item) + sum; });
                });
        })
        .wait();
    out.check([](size_t i) { return i + 45; });
}

SYCL_TEST(reductions_combine_with_the_variable_or_replace_it)
{
    sycl::queue queue;
    const cells<long> sums(queue, 6);
    long *const sum = sums.data();
    const auto later = [](long a, long b) { return std::max(a, b); }; /* has no known identity */
    for (const long items : {100000, 0}) {
        std::fill_n(sum, 6, 7);
        queue
            .parallel_for(
                sycl::range<1>(static_cast<size_t>(items)), sycl::reduction(sum, sycl::plus<>()),
                sycl::reduction(sum + 1, later),
                sycl::reduction(sycl::span<long, 4>(sum + 2, 4), sycl::plus<>(), from_identity),
                [](long i, auto &total, auto &last, auto &counts) {
                    total += i;
                    last.combine(i);
                    ++counts[static_cast<size_t>(i % 4)];
                })
            .wait();
        sums.check([&](size_t i) {
            return i == 0 ? 7 + items * (items - 1) / 2 : i == 1 ? later(7, items - 1) : items / 4;
        });
    }
    CHECK_THROWS(sycl::errc::invalid, sycl::reduction(sum, later, from_identity));
}

SYCL_TEST(a_reducer_has_its_operator_for_any_type)
{
    using flags = std::bitset<64>;
    sycl::queue queue;
    const cells<flags> all(queue, 1);
    *all.data() = 0;
    queue
        .parallel_for(sycl::range<1>(40), sycl::reduction(all.data(), flags(), sycl::bit_or<>()),
                      [](size_t i, auto &seen) { seen |= flags(1ULL << i); })
        .wait();
    CHECK_EQUAL(all.data()->count(), 40);
}

SYCL_TEST(a_reduction_spans_barriers_and_replays)
{
    sycl::queue queue;
    const cells<float> sum(queue, 1);
    sycl::ext::oneapi::experimental::command_graph graph(queue);
    graph.add([&](sycl::handler &group) {
        group.parallel_for(sycl::nd_range<1>(4096, 16),
                           sycl::reduction(sum.data(), sycl::plus<>(), from_identity),
                           [](sycl::nd_item<1> item, auto &total) {
                               total += 1;
                               item.barrier();
                               total += 2;
                           });
    });
    auto executable = graph.finalize();
    for (int replay = 0; replay < 3; replay++) {
        queue.ext_oneapi_graph(executable).wait();
        CHECK_EQUAL(*sum.data(), 3.0F * 4096);
    }
}

SYCL_TEST(atomics_lose_no_update)
{
    constexpr int items = 20000;
    struct totals {
        int count, least, *cursor, cells[items];
        double sum;
    };
    sycl::queue queue;
    const cells<totals> memory(queue, 1);
    totals *const all = memory.data();
    all->cursor = all->cells;
    queue
        .parallel_for(items,
                      [all](int i) {
                          relaxed<int>(all->count) -= 2;
                          relaxed<int>(all->least).fetch_min(-i);
                          relaxed<double>(all->sum) += 0.5;
                          *relaxed<int *>(all->cursor)++ = i;
                      })
        .wait();
    CHECK_EQUAL(all->count, -2 * items);
    CHECK_EQUAL(all->least, 1 - items);
    CHECK_EQUAL(all->sum, items / 2.0);
    CHECK_EQUAL(std::set<int>(all->cells, all->cursor).size(), items);
}

SYCL_TEST(each_item_has_its_own_text_and_format)
{
    sycl::queue queue{sycl::property::queue::in_order()};
    const std::string text = harness::output_of([&] {
        queue.submit([](sycl::handler &group) {
            const sycl::stream out(1024, 256, group, sycl::no_init);
            CHECK(out.has_property<sycl::property::no_init>());
            group.parallel_for(sycl::nd_range<1>(2, 2), [out](sycl::nd_item<1> item) {
                out << item.get_global_id() << ' ' << 16 << sycl::hex;
                item.barrier();
                out << ' ' << 255 << ' ' << sycl::float2(1.5F, 2) << '\n';
            });
        });
        queue.submit([](sycl::handler &group) {
            const sycl::stream out(1024, 256, group);
            group.parallel_for(2, [out](sycl::id<1>) {
                out << sycl::setw(4) << -16 << sycl::hex << sycl::fixed << sycl::setprecision(1)
                    << true << 2.0 << sycl::endl;
            });
        });
        queue.wait();
    });
    CHECK_EQUAL(text, "{0} 16 ff 1.5, 2\n{1} 16 ff 1.5, 2\n -16true2.0\n -16true2.0\n");
}

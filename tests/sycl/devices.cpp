/* What a device's compiler and its memory could get wrong: each case compares a kernel's results
 * with the host's own. They also run on the host, where the kernels share more of its code. */
#include "sycl/harness/harness.hpp"

#include <complex>
#include <numeric>
#include <random>
#include <sycl/sycl.hpp>

namespace
{

namespace ext = sycl::ext::oneapi::experimental;

template <typename T>
using shared_vector = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

template <typename T> shared_vector<T> zeros(const sycl::queue &queue, size_t count)
{
    return shared_vector<T>(count, T{}, {queue});
}

template <typename T> struct math_results {
    T values[80];
};

/* `x` lies between 0 and 1, and `y` between 1 and 9. */
template <typename T> math_results<T> math_of(T x, T y)
{
    T whole = 0, cosine = 0, floor = 0;
    int exponent = 0, sign = 0, quotient = 0;
    const std::complex<T> z(x, y);
    return {{
        /* clang-format off */
        sycl::acos(x), sycl::acosh(y), sycl::asin(x), sycl::asinh(y), sycl::atan(y), sycl::atanh(x),
        sycl::atan2(x, -y), sycl::cbrt(y), sycl::ceil(y), sycl::copysign(x, -y), sycl::cos(y),
        sycl::cosh(y), sycl::cospi(x), sycl::erf(x), sycl::erfc(x), sycl::exp(y), sycl::exp2(y),
        sycl::exp10(x), sycl::expm1(x), sycl::fabs(-x), sycl::fdim(y, x), sycl::floor(y),
        sycl::fma(x, y, y), sycl::fmax(x, y), sycl::fmod(y, T(0.75)), sycl::hypot(x, y),
        sycl::ldexp(x, 5), sycl::lgamma(y), sycl::log(y), sycl::log10(y), sycl::log1p(x),
        sycl::log2(y), sycl::logb(y), sycl::nextafter(x, y), sycl::pow(y, x), sycl::pown(y, 3),
        sycl::powr(y, x), sycl::remainder(y, T(0.75)), sycl::rint(y), sycl::rootn(y, 3),
        sycl::round(y), sycl::rsqrt(y), sycl::sin(y), sycl::sinh(y), sycl::sinpi(x), sycl::sqrt(y),
        sycl::tan(x), sycl::tanh(x), sycl::tgamma(y), sycl::trunc(y), T(sycl::ilogb(y)),
        sycl::modf(y, &whole), whole, sycl::sincos(y, &cosine), cosine, sycl::fract(y, &floor), floor,
        sycl::frexp(y, &exponent), T(exponent), sycl::lgamma_r(-x, &sign), T(sign),
        sycl::remquo(y, T(0.75), &quotient), T(quotient),
        std::sin(x), std::pow(y, x), std::fmin(x, y), T(std::lround(y)), std::abs(z), (z * z / (z + x)).imag(),
        sycl::length(sycl::vec<T, 3>(x, y, x)), sycl::exp(sycl::vec<T, 4>(x, y, x, y)).w(),
        T(sycl::half(y) * sycl::half(2)), T(sycl::ext::oneapi::bfloat16(float(y))),
        T(sycl::popcount(unsigned(y * 1024))), T(sycl::clz(long(y * 1024))),
        T(sycl::mul_hi(long(y) << 40, long(y) << 30)), T(sycl::rotate(unsigned(y), 31U) >> 20),
        T(sycl::add_sat(char(y * 10), char(y * 10))), T(sycl::isnan(x) + sycl::isfinite(y)),
        sycl::clamp(y, T(2), T(5)),
        /* clang-format on */
    }};
}

template <typename T> void check_math()
{
    sycl::queue queue;
    std::mt19937 random(1); /* NOLINT(cert-msc32-c,cert-msc51-cpp): the test is seeded */
    auto inputs = zeros<T>(queue, 200);
    for (size_t i = 0; i < inputs.size(); i++) {
        inputs[i] = std::uniform_real_distribution<T>(T(0.01), T(0.99))(random) * (i % 2 ? 8 : 1) +
                    T(i % 2);
    }
    auto results = zeros<math_results<T>>(queue, inputs.size() / 2);
    queue
        .parallel_for(results.size(), [in = inputs.data(), out = results.data()](
                                          size_t i) { out[i] = math_of(in[2 * i], in[2 * i + 1]); })
        .wait();
    for (size_t i = 0; i < results.size(); i++) {
        const math_results<T> expected = math_of(inputs[2 * i], inputs[2 * i + 1]);
        for (size_t f = 0; f < std::size(expected.values); f++) {
            const T wanted = expected.values[f], error = std::fabs(results[i].values[f] - wanted);
            if (!(error <= 32 * std::numeric_limits<T>::epsilon() * (1 + std::fabs(wanted)))) {
                harness::fail(__FILE__, __LINE__,
                              "result " + std::to_string(f) + " is " +
                                  std::to_string(results[i].values[f]) + ", not " +
                                  std::to_string(wanted));
            }
        }
    }
}

/* Composing these is associative, but not commutative. */
struct line {
    unsigned scale, shift;

    friend line operator+(line first, line then)
    {
        return {first.scale * then.scale, first.shift * then.scale + then.shift};
    }
    friend bool operator==(line a, line b)
    {
        return a.scale == b.scale && a.shift == b.shift;
    }
};

line line_of(size_t i)
{
    return {static_cast<unsigned>(2 * i + 3), static_cast<unsigned>(i * i + 1)};
}

line composed(line sum, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        sum = sum + line_of(i);
    }
    return sum;
}

template <typename T, sycl::memory_order Order, sycl::memory_scope Scope> void check_atomics()
{
    constexpr int items = 256;
    sycl::queue queue;
    auto cells = zeros<T>(queue, 6);
    queue
        .submit([&](sycl::handler &group) {
            const sycl::local_accessor<T> local(1, group);
            group.parallel_for(
                sycl::nd_range<1>(items, items), [=, all = cells.data()](sycl::nd_item<1> item) {
                    using atomic = sycl::atomic_ref<T, Order, Scope>;
                    const auto own = static_cast<T>(item.get_local_id(0));
                    atomic(local[0]).store(0);
                    item.barrier();
                    atomic(local[0]).fetch_add(own);
                    atomic(all[0]).fetch_sub(T(2));
                    atomic(all[1]).fetch_max(own);
                    atomic(all[2]).fetch_min(T(100) - own);
                    atomic(all[3]).fetch_add(atomic(all[4]).exchange(T(1)));
                    item.barrier();
                    T expected = 0;
                    atomic(all[5]).compare_exchange_strong(expected, atomic(local[0]).load());
                });
        })
        .wait();
    const T least = std::is_unsigned_v<T> ? T(0) : T(100 - (items - 1));
    constexpr int sum = items * (items - 1) / 2;
    CHECK(cells ==
          shared_vector<T>({T(0) - 2 * items, items - 1, least, items - 1, 1, sum}, {queue}));
}

} // namespace

SYCL_TEST(math_in_float_agrees_with_the_host)
{
    check_math<float>();
}

SYCL_TEST(math_in_double_agrees_with_the_host)
{
    check_math<double>();
}

SYCL_TEST(every_item_of_an_nd_range_knows_its_place)
{
    sycl::queue queue;
    for (const sycl::range<3> local :
         {sycl::range(3, 5, 7), sycl::range(64, 1, 4), sycl::range(1, 85, 3)}) {
        const sycl::range global = local * sycl::range(2, 3, 2);
        auto out = zeros<size_t>(queue, global.size());
        queue
            .parallel_for(sycl::nd_range(global, local),
                          [out = out.data()](sycl::nd_item<3> item) {
                              out[item.get_global_linear_id()] +=
                                  item.get_group_linear_id() * 1000 + item.get_local_linear_id() +
                                  1;
                          })
            .wait();
        for (size_t i = 0; i < out.size(); i++) {
            const size_t z = i / global[2] / global[1], y = i / global[2] % global[1],
                         x = i % global[2];
            CHECK_EQUAL(out[i], ((z / local[0] * 3 + y / local[1]) * 2 + x / local[2]) * 1000 +
                                    (z % local[0] * local[1] + y % local[1]) * local[2] +
                                    x % local[2] + 1);
        }
    }
}

SYCL_TEST(scans_keep_their_operands_in_order_in_groups_of_any_size)
{
    sycl::queue queue;
    const size_t width = queue.get_device().get_info<sycl::info::device::sub_group_sizes>()[0];
    constexpr line start = {5, 7};
    for (const size_t size : {1U, 31U, 32U, 33U, 100U, 256U}) {
        auto out = zeros<std::array<line, 6>>(queue, size);
        queue
            .parallel_for(sycl::nd_range<1>(size, size),
                          [=, out = out.data()](sycl::nd_item<1> item) {
                              const size_t i = item.get_local_id(0);
                              const line own = line_of(i);
                              const sycl::plus<line> then;
                              out[i] = {
                                  reduce_over_group(item.get_group(), own, start, then),
                                  inclusive_scan_over_group(item.get_group(), own, then),
                                  exclusive_scan_over_group(item.get_group(), own, start, then),
                                  reduce_over_group(item.get_sub_group(), own, then),
                                  exclusive_scan_over_group(item.get_sub_group(), own, start, then),
                                  shift_group_left(item.get_group(), own, 3)};
                          })
            .wait();
        for (size_t i = 0; i < size; i++) {
            const size_t first = i / width * width;
            CHECK(out[i][0] == composed(start, 0, size));
            CHECK(out[i][1] == composed({1, 0}, 0, i + 1));
            CHECK(out[i][2] == composed(start, 0, i));
            CHECK(out[i][3] == composed({1, 0}, first, std::min(size, first + width)));
            CHECK(out[i][4] == composed(start, first, i));
            CHECK(i + 3 >= size || out[i][5] == line_of(i + 3));
        }
    }
}

SYCL_TEST(joint_algorithms_take_any_count)
{
    sycl::queue queue;
    for (const long count : {0, 1, 47, 48, 49, 200}) {
        auto data = zeros<long>(queue, 202);
        std::iota(data.begin(), data.end(), 1);
        queue
            .parallel_for(sycl::nd_range<1>(48, 48),
                          [=, data = data.data()](sycl::nd_item<1> item) {
                              const auto all = item.get_group();
                              const long sum =
                                  joint_reduce(all, data, data + count, 1000L, sycl::plus<>());
                              const bool has_48 = joint_any_of(all, data, data + count,
                                                               [](long x) { return x == 48; });
                              joint_inclusive_scan(all, data, data + count, data, sycl::plus<>());
                              if (item.get_local_id(0) == 47) {
                                  data[200] = sum;
                                  data[201] = has_48;
                              }
                          })
            .wait();
        for (long i = 0; i < 200; i++) {
            CHECK_EQUAL(data[static_cast<size_t>(i)], i < count ? (i + 1) * (i + 2) / 2 : i + 1);
        }
        CHECK_EQUAL(data[200], 1000 + count * (count + 1) / 2);
        CHECK_EQUAL(data[201], count >= 48);
    }
}

SYCL_TEST(each_call_of_group_local_memory_has_its_own)
{
    sycl::queue queue;
    auto out = zeros<int>(queue, 8);
    queue
        .parallel_for(sycl::nd_range<1>(8, 4),
                      [out = out.data()](sycl::nd_item<1> item) {
                          const auto first =
                              sycl::ext::oneapi::group_local_memory<int>(item.get_group(), 10);
                          const auto second =
                              sycl::ext::oneapi::group_local_memory<int>(item.get_group(), 2);
                          out[item.get_global_id()] = *first + *second;
                      })
        .wait();
    CHECK_EQUAL(std::count(out.begin(), out.end(), 12), 8);
}

SYCL_TEST(atomics_work_at_each_order_and_scope)
{
    using order = sycl::memory_order;
    using scope = sycl::memory_scope;
    check_atomics<int, order::relaxed, scope::work_group>();
    check_atomics<unsigned, order::acq_rel, scope::device>();
    check_atomics<long, order::seq_cst, scope::system>();
    check_atomics<float, order::acq_rel, scope::work_group>();
    check_atomics<double, order::relaxed, scope::device>();
}

SYCL_TEST(reductions_that_run_side_by_side_keep_apart)
{
    constexpr size_t launches = 12;
    for (const sycl::property_list &order :
         {sycl::property_list(), sycl::property_list(sycl::property::queue::in_order())}) {
        sycl::queue queue(order);
        auto sums = zeros<size_t>(queue, launches);
        for (size_t k = 0; k < launches; k++) {
            const auto add = [](auto item, auto &sum) { sum += item.get_global_linear_id(); };
            queue.parallel_for(sycl::nd_range<2>({4 * (k * k + 1), 48}, {2, 2}),
                               sycl::reduction(&sums[k], sycl::plus<>()), add);
        }
        queue.wait();
        for (size_t k = 0; k < launches; k++) {
            const size_t count = 4 * (k * k + 1) * 48;
            CHECK_EQUAL(sums[k], count * (count - 1) / 2);
        }
    }
}

SYCL_TEST(a_node_with_a_reduction_takes_another_range)
{
    sycl::queue queue;
    auto sum = zeros<size_t>(queue, 1);
    ext::command_graph graph(queue);
    ext::node node = graph.add([&](sycl::handler &group) {
        group.parallel_for(sycl::range(3, 700), sycl::reduction(sum.data(), sycl::plus<>()),
                           [](sycl::item<2> item, auto &total) { total += item[0] + 1; });
    });
    for (const size_t rows : {3U, 50U, 0U, 1U}) {
        sum[0] = 0;
        node.update_range(sycl::range(rows, 700));
        queue.ext_oneapi_graph(graph.finalize()).wait();
        CHECK_EQUAL(sum[0], 700 * rows * (rows + 1) / 2);
    }
}

/* A GPU's thread takes several items of a range as large as these. */
SYCL_TEST(every_item_of_a_large_range_runs_once)
{
    sycl::queue queue(sycl::property::queue::in_order{});
    const auto check = [&](auto size) {
        auto *runs = sycl::malloc_device<char>(size.size(), queue);
        std::vector<char> counted(size.size());
        queue.memset(runs, 0, size.size());
        queue.parallel_for(size, [=](auto item) { runs[item.get_linear_id()]++; });
        queue.copy(runs, counted.data(), counted.size()).wait();
        sycl::free(runs, queue);
        CHECK(counted == std::vector<char>(size.size(), 1));
    };
    const size_t rows = queue.get_backend() == sycl::backend::ext_oneapi_cuda ? 5003 : 7;
    check(sycl::range(rows * 1001));
    check(sycl::range(rows, 701));
    check(sycl::range(3, rows, 333));
}

/* Rows of a multiple of 16 bytes get a kernel of their own, which an update must exchange too. */
SYCL_TEST(a_local_accessor_takes_rows_of_any_length)
{
    sycl::queue queue;
    auto sum = zeros<size_t>(queue, 1);
    const auto record = [&](size_t length) {
        ext::command_graph graph(queue);
        graph.add([&](sycl::handler &group) {
            const sycl::local_accessor<float, 2> plane({2, 4}, group);
            const sycl::local_accessor<short, 3> box({2, 3, length}, group);
            group.parallel_for(sycl::nd_range<1>(1, 1), [=, out = sum.data()](sycl::nd_item<1>) {
                for (size_t i = 0; i < box.size(); i++) {
                    box.begin()[i] = static_cast<short>(i);
                }
                plane[1][3] = box[1][2][0];
                *out = static_cast<size_t>(plane.begin()[7]) + size_t(box[sycl::id(1, 0, 1)]);
            });
        });
        return graph;
    };
    auto executable = record(8).finalize(ext::property::graph::updatable());
    for (const size_t length : {8U, 9U, 160U, 12U}) {
        executable.update(record(length));
        queue.ext_oneapi_graph(executable).wait();
        CHECK_EQUAL(sum[0], 8 * length + 1);
    }
}

SYCL_TEST(a_part_of_a_floating_point_number_keeps_its_bits)
{
    struct parts {
        std::uint32_t of_double;
        std::uint16_t of_float;
        double sum;
    };
    sycl::queue queue;
    auto results = zeros<parts>(queue, 1);
    const auto split = [](double x) {
        return parts{static_cast<std::uint32_t>(sycl::bit_cast<std::uint64_t>(x + x)),
                     static_cast<std::uint16_t>(sycl::bit_cast<std::uint32_t>(float(x) * 3)), 0};
    };
    const double tenth = results[0].sum + 0.1;
    queue.single_task([=, out = results.data()] { *out = split(tenth); }).wait();
    CHECK_EQUAL(results[0].of_double, split(tenth).of_double);
    CHECK_EQUAL(results[0].of_float, split(tenth).of_float);
    queue
        .parallel_for(2, sycl::reduction(&results[0].sum, sycl::plus<>()),
                      [=](sycl::id<1>, auto &sum) { sum += tenth; })
        .wait();
    CHECK(results[0].sum == 2 * tenth);
}

SYCL_TEST(a_buffer_follows_its_users_between_a_device_and_the_host)
{
    sycl::queue on_device, on_host(harness::host_selector);
    sycl::buffer<int> numbers{sycl::range(64)};
    const auto twice = [&](sycl::queue &queue) {
        queue.submit([&](sycl::handler &group) {
            const sycl::accessor all(numbers, group);
            group.parallel_for(64, [=](size_t i) { all[i] *= 2; });
        });
    };
    const auto add_one = [&](sycl::handler &group) {
        const sycl::accessor all(numbers, group);
        group.host_task([=] { std::for_each(all.begin(), all.end(), [](int &x) { x++; }); });
    };
    on_device.submit([&](sycl::handler &group) {
        group.fill(sycl::accessor(numbers, group, sycl::no_init), 1);
    });
    twice(on_host);
    twice(on_device);
    on_device.submit(add_one);
    twice(on_device);

    ext::command_graph graph(on_device, {ext::property::graph::assume_buffer_outlives_graph()});
    graph.begin_recording(on_device);
    twice(on_device);
    on_device.submit(add_one);
    twice(on_device);
    graph.end_recording();
    const auto executable = graph.finalize();
    on_device.ext_oneapi_graph(executable);
    on_device.ext_oneapi_graph(executable).wait();
    const sycl::host_accessor result(numbers, sycl::read_only);
    CHECK_EQUAL(std::count(result.begin(), result.end(), 170), 64);
}

SYCL_TEST(a_capture_keeps_its_alignment_and_its_constants)
{
    static constexpr int table[] = {3, 5, 7};
    struct alignas(64) wide {
        int values[100];
    } given{};
    given.values[99] = 2;
    sycl::queue queue;
    auto out = zeros<int>(queue, 1);
    const std::tuple<int, char> pair(30, 5);
    queue
        .single_task([given, pair, out = out.data()] {
            *out = reinterpret_cast<uintptr_t>(&given) % 64 == 0
                       ? table[given.values[99]] + std::get<0>(pair) + std::get<1>(pair)
                       : -1;
        })
        .wait();
    CHECK_EQUAL(out[0], 42);
}

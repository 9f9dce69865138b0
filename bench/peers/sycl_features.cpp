/* The workloads that only SYCL has: buffers, nd_range, reductions and group barriers. Like
 * sycl.cpp, it is built once with DPC++ and once with Rondo. */
#include "../harness.h"
#include "sycl_device.hpp"

#include <sycl/sycl.hpp>

namespace
{

constexpr size_t group_items = 256;

sycl::queue new_queue()
{
    return sycl::queue(bench_device(), sycl::property::queue::in_order());
}

/* Runs `submit` once to warm up, and then gives the time of `passes` more. */
template <typename Submit> double time_ns(sycl::queue &queue, int passes, Submit submit)
{
    submit();
    queue.wait();
    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < passes; pass++) {
        submit();
    }
    queue.wait();
    return bench_now_ns() - start_ns;
}

/* The queue is out of order, so that the accessors make the chain. */
double buffer_chain()
{
    sycl::queue queue(bench_device());
    uint64_t counted = 0;
    double elapsed_ns;
    {
        sycl::buffer<uint64_t> count(&counted, 1);
        elapsed_ns = time_ns(queue, CHAIN_TASKS, [&] {
            queue.submit([&](sycl::handler &handler) {
                const sycl::accessor cell(count, handler, sycl::read_write);
                handler.single_task([cell] { ++cell[0]; });
            });
        });
    }
    check_count(counted, CHAIN_TASKS + 1);
    return elapsed_ns / double{CHAIN_TASKS};
}

double triad_nd_range()
{
    sycl::queue queue = new_queue();
    float *a = sycl::malloc_device<float>(TRIAD_FLOATS, queue);
    float *b = sycl::malloc_device<float>(TRIAD_FLOATS, queue);
    float *c = sycl::malloc_device<float>(TRIAD_FLOATS, queue);
    queue.parallel_for(sycl::range<1>(TRIAD_FLOATS), [=](size_t i) {
        b[i] = TRIAD_B(i);
        c[i] = TRIAD_C(i);
    });
    const double elapsed_ns = time_ns(queue, TRIAD_PASSES, [&] {
        queue.parallel_for(sycl::nd_range<1>(TRIAD_FLOATS, group_items),
                           [=](sycl::nd_item<1> item) {
                               const size_t i = item.get_global_id(0);
                               a[i] = b[i] + float{TRIAD_SCALE} * c[i];
                           });
    });
    check_triad_on(queue, a);
    for (float *array : {a, b, c}) {
        sycl::free(array, queue);
    }
    return triad_gb_per_second(elapsed_ns);
}

double reduction()
{
    constexpr size_t count = TRIAD_FLOATS;
    constexpr int passes = TRIAD_PASSES;
    sycl::queue queue = new_queue();
    uint32_t *values = sycl::malloc_device<uint32_t>(count, queue);
    uint32_t *total = sycl::malloc_device<uint32_t>(1, queue);
    queue.fill(total, 0U, 1);
    queue.fill(values, 1U, count);
    const double elapsed_ns = time_ns(queue, passes, [&] {
        queue.parallel_for(sycl::range<1>(count), sycl::reduction(total, sycl::plus<>()),
                           [=](sycl::id<1> i, auto &sum) { sum += values[i]; });
    });
    uint32_t counted = 0;
    queue.copy(total, &counted, 1).wait();
    check_count(counted, count * (passes + 1));
    sycl::free(values, queue);
    sycl::free(total, queue);
    return passes * count * sizeof *values / elapsed_ns;
}

/* Gives the time for one item to pass one barrier. The items hand a number round their group. */
template <size_t size> double group_barrier()
{
    constexpr size_t items = 16 << 10;
    constexpr uint32_t rounds = 32;
    sycl::queue queue = new_queue();
    uint32_t *results = sycl::malloc_shared<uint32_t>(items, queue);
    const double elapsed_ns = time_ns(queue, 1, [&] {
        queue.submit([&](sycl::handler &handler) {
            const sycl::local_accessor<uint32_t> ring(size, handler);
            handler.parallel_for(sycl::nd_range<1>(items, size), [=](sycl::nd_item<1> item) {
                const size_t own = item.get_local_id(0);
                auto held = static_cast<uint32_t>(own);
                for (uint32_t round = 0; round < rounds; round++) {
                    ring[own] = held;
                    sycl::group_barrier(item.get_group());
                    held = ring[(own + 1) % size];
                    sycl::group_barrier(item.get_group());
                }
                results[item.get_global_id(0)] = held;
            });
        });
    });
    check_count(results[items - size], rounds);
    sycl::free(results, queue);
    return elapsed_ns / (2.0 * rounds * items);
}

/* Gives the time of one multiply-add. */
double tiled_matmul()
{
    constexpr size_t side = is_on_gpu ? GPU_MATRIX_SIDE : 256;
    constexpr size_t tile = 16;
    sycl::queue queue = new_queue();
    float *input = sycl::malloc_device<float>(side * side, queue);
    float *square = sycl::malloc_device<float>(side * side, queue);
    queue.fill(input, 2.0F, side * side);
    const double elapsed_ns = time_ns(queue, 1, [&] {
        queue.submit([&](sycl::handler &handler) {
            const sycl::local_accessor<float, 2> left({tile, tile}, handler);
            const sycl::local_accessor<float, 2> right({tile, tile}, handler);
            const sycl::nd_range<2> tiles({side, side}, {tile, tile});
            handler.parallel_for(tiles, [=](sycl::nd_item<2> item) {
                const size_t y = item.get_local_id(0);
                const size_t x = item.get_local_id(1);
                float sum = 0;
                for (size_t start = 0; start < side; start += tile) {
                    left[y][x] = input[item.get_global_id(0) * side + start + x];
                    right[y][x] = input[(start + y) * side + item.get_global_id(1)];
                    sycl::group_barrier(item.get_group());
                    for (size_t k = 0; k < tile; k++) {
                        sum += left[y][k] * right[k][x];
                    }
                    sycl::group_barrier(item.get_group());
                }
                square[item.get_global_linear_id()] = sum;
            });
        });
    });
    float last = 0;
    queue.copy(&square[side * side - 1], &last, 1).wait();
    check_count(static_cast<uint64_t>(last), 4 * side);
    sycl::free(input, queue);
    sycl::free(square, queue);
    return elapsed_ns / (side * side * side);
}

} // namespace

int main(int argc, char **argv)
{
    const bench_workload workloads[] = {
        {"buffer_chain", buffer_chain, BENCH_REPEATED},
        {"triad_nd_range_GBps", triad_nd_range, BENCH_REPEATED},
        {"reduction_GBps", reduction, BENCH_REPEATED},
        {"group_barrier_64", group_barrier<64>, BENCH_REPEATED},
        {"group_barrier", group_barrier<group_items>, BENCH_REPEATED},
        {"group_barrier_1024", group_barrier<1024>, BENCH_REPEATED},
        {"tiled_matmul", tiled_matmul, BENCH_REPEATED},
    };
    const bench_suite suite = {workloads, std::size(workloads), nullptr, nullptr, nullptr};
    return bench_main(argc, argv, &suite);
}

/* A SYCL program with a missing dependency, for the scheduler to find.
 *
 * It divides an array by its sum. The queue is out of order, and the kernel that divides does not
 * wait for the one that sums. Plain runs pass, since the program does something else in between.
 * Define FIXED to add the dependency.
 *
 *     c++ -std=c++17 normalize.cpp $(pkg-config --cflags --libs rondo-sycl) && ./a.out
 *     rondo c++ -std=c++17 normalize.cpp $(pkg-config --cflags --libs rondo-sycl)
 *     rondo explore -- ./a.out
 *     rondo sycl -DFIXED normalize.cpp && ./a.out
 */
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>
#include <thread>

namespace
{

constexpr size_t count = 64;

/* Stands for any slow work on the host. */
void load_settings()
{
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

bool normalize(sycl::queue &queue)
{
    float *values = sycl::malloc_shared<float>(count, queue);
    float *total = sycl::malloc_shared<float>(1, queue);
    *total = 0;

    const sycl::event filled = queue.fill(values, 2.0F, count);
    [[maybe_unused]] const sycl::event summed =
        queue.parallel_for(count, filled, sycl::reduction(total, sycl::plus<>()),
                           [=](sycl::id<1> i, auto &sum) { sum += values[i]; });
    load_settings();

#ifdef FIXED
    const sycl::event &ready = summed;
#else
    const sycl::event &ready = filled;
#endif
    queue.parallel_for(count, ready, [=](sycl::id<1> i) { values[i] /= *total; });
    queue.wait();

    const bool is_right =
        std::all_of(values, values + count, [](float x) { return x * count == 1; });
    sycl::free(values, queue);
    sycl::free(total, queue);
    return is_right;
}

} // namespace

int main()
try {
    sycl::queue queue;
    const bool is_right = normalize(queue);
    std::printf("%zu values on %s: %s\n", count,
                queue.get_device().get_info<sycl::info::device::name>().c_str(),
                is_right ? "their sum is 1" : "WRONG");
    return is_right ? 0 : 1;
} catch (const sycl::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

/* Launches chains of kernels on the mock of a driver, which the argument names, and prints what
 * that saw. The kernels line up behind a host task, so that no clock decides what is batched. */
#include <future>
#include <sycl/sycl.hpp>

extern "C" void print_mock_counts(const char *library);

int main(int, char **argv) /* NOLINT(bugprone-exception-escape): an exception fails the test */
{
    sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
    int *count = sycl::malloc_device<int>(1, queue);
    for (int round = 0; round < 40; round++) {
        std::promise<void> start;
        queue.submit(
            [&](sycl::handler &group) { group.host_task([&] { start.get_future().wait(); }); });
        for (int i = 0; i < 8; i++) {
            queue.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1>) { *count = i; });
        }
        start.set_value();
        queue.wait();
    }
    sycl::free(count, queue);
    std::cout << queue.get_backend() << ": " << std::flush;
    print_mock_counts(argv[1]);
}

/* The program whose compile time bench/compare measures. */
#include <sycl/sycl.hpp>

int main()
{
    sycl::queue queue(sycl::cpu_selector_v);
    size_t *squares = sycl::malloc_shared<size_t>(64, queue);
    queue.parallel_for(sycl::range<1>(64), [=](size_t i) { squares[i] = i * i; }).wait();
    const bool is_right = squares[63] == 3969;
    sycl::free(squares, queue);
    return is_right ? 0 : 1;
}

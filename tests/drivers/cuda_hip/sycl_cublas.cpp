/* A SYCL program calls cuBLAS between its kernels, in each of the ways that DPC++'s users do. */
#include "sycl/harness/harness.hpp"

#include <cublas_v2.h>
#include <sycl/sycl.hpp>

SYCL_TEST(cublas_takes_its_place_in_a_queue)
{
    constexpr auto cuda = sycl::backend::ext_oneapi_cuda;
    constexpr int count = 1 << 20;
    sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
    cublasHandle_t blas = nullptr;
    CHECK(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);
    float *x = sycl::malloc_device<float>(count, queue);
    const auto add_one = [&] { queue.parallel_for(count, [=](size_t i) { x[i]++; }); };
    const auto twice_on = [=](cudaStream_t stream) {
        const float two = 2;
        CHECK(cublasSetStream(blas, stream) == CUBLAS_STATUS_SUCCESS);
        CHECK(cublasSscal(blas, count, &two, x, 1) == CUBLAS_STATUS_SUCCESS);
    };
    const auto twice = [=](sycl::interop_handle handle) {
        twice_on(handle.get_native_queue<cuda>());
    };

    queue.fill(x, 1.0F, count);
    queue.submit([&](sycl::handler &group) { group.ext_codeplay_enqueue_native_command(twice); });
    add_one();
    queue.submit([&](sycl::handler &group) { group.host_task(twice); });
    add_one();
    twice_on(sycl::get_native<cuda>(queue));
    add_one();

    std::vector<float> result(count);
    queue.copy(x, result.data(), count).wait_and_throw();
    CHECK_EQUAL(std::count(result.begin(), result.end(), 15.0F), count);
    cublasDestroy(blas);
    sycl::free(x, queue);
}

/* The device that the SYCL workloads run on: a GPU if `rondo sycl` has built them, and else the
 * CPU. */
#ifndef BENCH_PEERS_SYCL_DEVICE_HPP
#define BENCH_PEERS_SYCL_DEVICE_HPP

#include "../problems.h"

#include <sycl/sycl.hpp>
#include <vector>

#ifdef RONDO_SYCL_IMAGES
inline constexpr bool is_on_gpu = true;
#else
inline constexpr bool is_on_gpu = false;
#endif

inline sycl::device bench_device()
{
    return is_on_gpu ? sycl::device(sycl::default_selector_v) : sycl::device(sycl::cpu_selector_v);
}

inline void check_triad_on(sycl::queue &queue, const float *a)
{
    std::vector<float> result(TRIAD_FLOATS);
    queue.copy(a, result.data(), result.size()).wait();
    triad_check(result.data());
}

#endif

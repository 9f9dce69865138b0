/* The instructions of the device that this pass compiles for. Each target's header defines the same
 * names in `isa`:
 *
 *     local_id, local_size, group_id   the launch's geometry, in x, y and z
 *     lane_count                       the items that run in step
 *     barrier, lanes_barrier, shuffle  what the items of a work-group or of some lanes do together
 *     fence, load, store, exchange,    atomic operations on 32 or 64 bits, all relaxed
 *     compare_exchange, fetch
 *     coarsens                         whether a thread may get several items of a plain range
 *     accessor_memory                  the launch's dynamic local memory
 *     await_predecessor                the first step of every kernel
 *     fail                             a failed assertion
 *
 * It also defines RONDO_SYCL_VENDOR, which names a function of the vendor's math library. */
#ifndef RONDO_SYCL_DEVICE_TARGET_HPP
#define RONDO_SYCL_DEVICE_TARGET_HPP

#include <sycl/kernel/basics.hpp>
#include <type_traits>

/* All three targets give local memory the same number. */
#define RONDO_SYCL_LOCAL __attribute__((address_space(3)))
#define RONDO_SYCL_LOCAL_VARIABLE RONDO_SYCL_LOCAL __attribute__((loader_uninitialized))

namespace sycl::detail
{

/* Consecutive lanes, out of those that run in step. */
struct lanes {
    std::uint32_t first, count;
};

} // namespace sycl::detail

#if defined(__NVPTX__)
#include <sycl/device/nvptx.hpp>
#elif defined(__AMDGCN__)
#include <sycl/device/amdgcn.hpp>
#else
#include <sycl/device/spirv.hpp>
#endif

#endif

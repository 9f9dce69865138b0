/* Fences. */
#ifndef RONDO_SYCL_KERNEL_ATOMIC_FENCE_HPP
#define RONDO_SYCL_KERNEL_ATOMIC_FENCE_HPP

#include <sycl/core/memory_model.hpp>
#include <sycl/kernel/primitives.hpp>

namespace sycl
{

namespace access
{
enum class fence_space { local_space, global_space, global_and_local };
} // namespace access

RONDO_SYCL_TRANSPARENT void atomic_fence(memory_order order, memory_scope scope)
{
    detail::fence(order, scope);
}

} // namespace sycl

#endif

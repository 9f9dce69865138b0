/* Fences. A CPU has one coherent memory, so only the scheduler's checks heed a scope. */
#ifndef RONDO_SYCL_KERNEL_ATOMIC_FENCE_HPP
#define RONDO_SYCL_KERNEL_ATOMIC_FENCE_HPP

#include <sycl/core/memory_model.hpp>
#include <sycl/kernel/running.hpp>

namespace sycl
{

namespace access
{
enum class fence_space { local_space, global_space, global_and_local };
} // namespace access

namespace detail
{

constexpr int builtin_order(memory_order order)
{
    return order == memory_order::relaxed   ? __ATOMIC_RELAXED
           : order == memory_order::acquire ? __ATOMIC_ACQUIRE
           : order == memory_order::release ? __ATOMIC_RELEASE
           : order == memory_order::acq_rel ? __ATOMIC_ACQ_REL
                                            : __ATOMIC_SEQ_CST;
}

/* While one exists, the item's atomic operations and fences have this scope. */
class within_scope
{
  public:
    RONDO_SYCL_TRANSPARENT explicit within_scope(memory_scope scope)
        : is_narrow_(scope < memory_scope::device)
    {
        if constexpr (is_checked) {
            if (is_narrow_) {
                rondo_item_set_memory_scope(
                    scope == memory_scope::work_group  ? RONDO_MEMORY_SCOPE_WORK_GROUP
                    : scope == memory_scope::sub_group ? RONDO_MEMORY_SCOPE_SUB_GROUP
                                                       : RONDO_MEMORY_SCOPE_ITEM);
            }
        }
    }

    within_scope(const within_scope &) = delete;
    within_scope &operator=(const within_scope &) = delete;

    RONDO_SYCL_TRANSPARENT ~within_scope()
    {
        if constexpr (is_checked) {
            if (is_narrow_) {
                rondo_item_set_memory_scope(RONDO_MEMORY_SCOPE_DEVICE);
            }
        }
    }

  private:
    bool is_narrow_;
};

} // namespace detail

RONDO_SYCL_TRANSPARENT void atomic_fence(memory_order order, memory_scope scope)
{
    const detail::within_scope narrowed(scope);
    __atomic_thread_fence(detail::builtin_order(order));
}

} // namespace sycl

#endif

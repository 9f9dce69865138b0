/* Atomic operations on the host, by the compiler's built-ins. A CPU has one coherent memory, so
 * only the scheduler's checks heed a scope. */
#ifndef RONDO_SYCL_HOST_ATOMICS_HPP
#define RONDO_SYCL_HOST_ATOMICS_HPP

#include <sycl/host/running.hpp>
#include <type_traits>

namespace sycl::detail
{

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

/* The scheduler has its own check for spins, and an item may wait for the host for any time. */
template <typename T>
RONDO_SYCL_TRANSPARENT void count_poll([[maybe_unused]] const T *address,
                                       [[maybe_unused]] memory_scope scope)
{
    if constexpr (!is_checked) {
        if (scope != memory_scope::system && ++running.polls % (1U << 20) == 0) {
            check_for_spin(address, sizeof(T));
        }
    }
}

RONDO_SYCL_TRANSPARENT void fence(memory_order order, memory_scope scope)
{
    const within_scope narrowed(scope);
    __atomic_thread_fence(builtin_order(order));
}

template <typename T>
RONDO_SYCL_TRANSPARENT T load(T *address, memory_order order, memory_scope scope)
{
    const within_scope narrowed(scope);
    count_poll(address, scope);
    T value;
    __atomic_load(address, &value, builtin_order(order));
    return value;
}

template <typename T>
RONDO_SYCL_TRANSPARENT void store(T *address, T value, memory_order order, memory_scope scope)
{
    const within_scope narrowed(scope);
    __atomic_store(address, &value, builtin_order(order));
}

template <typename T>
RONDO_SYCL_TRANSPARENT T exchange(T *address, T value, memory_order order, memory_scope scope)
{
    const within_scope narrowed(scope);
    count_poll(address, scope);
    T old;
    __atomic_exchange(address, &value, &old, builtin_order(order));
    return old;
}

template <bool IsWeak, typename T>
RONDO_SYCL_TRANSPARENT bool compare_exchange(T *address, T &expected, T desired,
                                             memory_order success, memory_order failure,
                                             memory_scope scope)
{
    const within_scope narrowed(scope);
    count_poll(address, scope);
    return __atomic_compare_exchange(address, &expected, &desired, IsWeak, builtin_order(success),
                                     builtin_order(failure));
}

/* Whether `fetch` takes the operation and the type. */
template <update Kind, typename T>
inline constexpr bool has_fetch = Kind < update::min &&std::is_integral_v<T>;

template <update Kind, typename T>
RONDO_SYCL_TRANSPARENT T fetch(T *address, T operand, memory_order order, memory_scope scope)
{
    const within_scope narrowed(scope);
    if constexpr (Kind == update::add) {
        return __atomic_fetch_add(address, operand, builtin_order(order));
    } else if constexpr (Kind == update::sub) {
        return __atomic_fetch_sub(address, operand, builtin_order(order));
    } else if constexpr (Kind == update::bit_and) {
        return __atomic_fetch_and(address, operand, builtin_order(order));
    } else if constexpr (Kind == update::bit_or) {
        return __atomic_fetch_or(address, operand, builtin_order(order));
    } else {
        return __atomic_fetch_xor(address, operand, builtin_order(order));
    }
}

} // namespace sycl::detail

#endif

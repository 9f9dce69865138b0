/* atomic_ref, and the older atomic, on the compiler's built-in atomics. */
#ifndef RONDO_SYCL_KERNEL_ATOMIC_REF_HPP
#define RONDO_SYCL_KERNEL_ATOMIC_REF_HPP

#include <sycl/kernel/atomic_fence.hpp>
#include <sycl/memory/access.hpp>
#include <type_traits>

namespace sycl
{

namespace detail
{

/* The part of an order that applies to a load, and to a store. */
constexpr memory_order read_part(memory_order order)
{
    return order == memory_order::release   ? memory_order::relaxed
           : order == memory_order::acq_rel ? memory_order::acquire
                                            : order;
}

constexpr memory_order write_part(memory_order order)
{
    return order == memory_order::acquire   ? memory_order::relaxed
           : order == memory_order::acq_rel ? memory_order::release
                                            : order;
}

} // namespace detail

template <memory_order Order> struct memory_order_traits {
    static constexpr memory_order read_order = detail::read_part(Order);
    static constexpr memory_order write_order = detail::write_part(Order);
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and operators. */

/* The trailing parameters of a read-modify-write operation. */
#define RONDO_SYCL_ORDER memory_order order = DefaultOrder, memory_scope scope = DefaultScope

#define RONDO_SYCL_COMPARE_EXCHANGE(name, is_weak)                                                 \
    RONDO_SYCL_TRANSPARENT bool name(T &expected, T desired, memory_order success,                 \
                                     memory_order failure, memory_scope scope = DefaultScope)      \
        const noexcept                                                                             \
    {                                                                                              \
        const detail::within_scope narrowed(scope);                                                \
        count_poll(scope);                                                                         \
        return __atomic_compare_exchange(address_, &expected, &desired, is_weak,                   \
                                         detail::builtin_order(success),                           \
                                         detail::builtin_order(detail::read_part(failure)));       \
    }                                                                                              \
    RONDO_SYCL_TRANSPARENT bool name(T &expected, T desired, RONDO_SYCL_ORDER) const noexcept      \
    {                                                                                              \
        return name(expected, desired, order, order, scope);                                       \
    }

/* The built-ins take no floating-point numbers, and count a pointer's steps in bytes. */
#define RONDO_SYCL_ARITHMETIC(name, op)                                                            \
    RONDO_SYCL_TRANSPARENT T fetch_##name(difference_type operand, RONDO_SYCL_ORDER)               \
        const noexcept                                                                             \
    {                                                                                              \
        if constexpr (std::is_integral_v<T>) {                                                     \
            const detail::within_scope narrowed(scope);                                            \
            return __atomic_fetch_##name(address_, operand, detail::builtin_order(order));         \
        } else {                                                                                   \
            return update([operand](T old) { return old op operand; }, order, scope);              \
        }                                                                                          \
    }                                                                                              \
    RONDO_SYCL_TRANSPARENT T operator op##=(difference_type operand) const noexcept                \
    {                                                                                              \
        if constexpr (std::is_integral_v<T>) {                                                     \
            const detail::within_scope narrowed(DefaultScope);                                     \
            return __atomic_##name##_fetch(address_, operand,                                      \
                                           detail::builtin_order(DefaultOrder));                   \
        } else {                                                                                   \
            return fetch_##name(operand) op operand;                                               \
        }                                                                                          \
    }

#define RONDO_SYCL_STEP(op, name, assign)                                                          \
    RONDO_SYCL_TRANSPARENT T operator op() const noexcept                                          \
    {                                                                                              \
        return *this assign 1;                                                                     \
    }                                                                                              \
    RONDO_SYCL_TRANSPARENT T operator op(int) const noexcept                                       \
    {                                                                                              \
        return name(1);                                                                            \
    }

template <typename T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space Space = access::address_space::generic_space>
class atomic_ref
{
    static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>)&&(sizeof(T) == 4 ||
                                                                      sizeof(T) == 8),
                  "atomic_ref takes a pointer, or a number of 32 or 64 bits");
    static_assert(DefaultOrder != memory_order::acquire && DefaultOrder != memory_order::release,
                  "the default order of an atomic_ref is relaxed, acq_rel or seq_cst");

  public:
    using value_type = T;
    using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
    static constexpr std::size_t required_alignment = sizeof(T);
    static constexpr bool is_always_lock_free = true;
    static constexpr memory_order default_read_order = detail::read_part(DefaultOrder);
    static constexpr memory_order default_write_order = detail::write_part(DefaultOrder);
    static constexpr memory_order default_read_modify_write_order = DefaultOrder;
    static constexpr memory_scope default_scope = DefaultScope;

    explicit atomic_ref(T &object) : address_(&object)
    {
    }

    atomic_ref(const atomic_ref &) noexcept = default;
    atomic_ref &operator=(const atomic_ref &) = delete;

    bool is_lock_free() const noexcept
    {
        return true;
    }

    RONDO_SYCL_TRANSPARENT void store(T operand, RONDO_SYCL_ORDER) const noexcept
    {
        const detail::within_scope narrowed(scope);
        __atomic_store(address_, &operand, detail::builtin_order(detail::write_part(order)));
    }

    /* NOLINTNEXTLINE(misc-unconventional-assign-operator): the specification says so. */
    RONDO_SYCL_TRANSPARENT T operator=(T desired) const noexcept
    {
        store(desired);
        return desired;
    }

    RONDO_SYCL_TRANSPARENT T load(RONDO_SYCL_ORDER) const noexcept
    {
        const detail::within_scope narrowed(scope);
        count_poll(scope);
        T value;
        __atomic_load(address_, &value, detail::builtin_order(detail::read_part(order)));
        return value;
    }

    RONDO_SYCL_TRANSPARENT operator T() const noexcept
    {
        return load();
    }

    RONDO_SYCL_TRANSPARENT T exchange(T operand, RONDO_SYCL_ORDER) const noexcept
    {
        const detail::within_scope narrowed(scope);
        count_poll(scope);
        T old;
        __atomic_exchange(address_, &operand, &old, detail::builtin_order(order));
        return old;
    }

    RONDO_SYCL_COMPARE_EXCHANGE(compare_exchange_weak, true)
    RONDO_SYCL_COMPARE_EXCHANGE(compare_exchange_strong, false)
    RONDO_SYCL_ARITHMETIC(add, +)
    RONDO_SYCL_ARITHMETIC(sub, -)
    RONDO_SYCL_ARITHMETIC(and, &)
    RONDO_SYCL_ARITHMETIC(or, |)
    RONDO_SYCL_ARITHMETIC(xor, ^)
    RONDO_SYCL_STEP(++, fetch_add, +=)
    RONDO_SYCL_STEP(--, fetch_sub, -=)

    RONDO_SYCL_TRANSPARENT T fetch_min(T operand, RONDO_SYCL_ORDER) const noexcept
    {
        return update([operand](T old) { return operand < old ? operand : old; }, order, scope);
    }

    RONDO_SYCL_TRANSPARENT T fetch_max(T operand, RONDO_SYCL_ORDER) const noexcept
    {
        return update([operand](T old) { return old < operand ? operand : old; }, order, scope);
    }

  private:
    /* The scheduler has its own check for spins, and an item may wait for the host for any time. */
    RONDO_SYCL_TRANSPARENT void count_poll([[maybe_unused]] memory_scope scope) const noexcept
    {
        if constexpr (!detail::is_checked) {
            if (scope != memory_scope::system && ++detail::running.polls % (1U << 20) == 0) {
                detail::check_for_spin(address_, sizeof(T));
            }
        }
    }

    /* A compare-and-swap loop. Returns the old value. */
    template <typename Change>
    RONDO_SYCL_TRANSPARENT T update(Change change, memory_order order, memory_scope scope) const
    {
        T old = load(memory_order::relaxed, scope);
        while (!compare_exchange_weak(old, change(old), order, memory_order::relaxed, scope)) {
        }
        return old;
    }

    T *address_;
};

#undef RONDO_SYCL_ORDER
#undef RONDO_SYCL_COMPARE_EXCHANGE
#undef RONDO_SYCL_ARITHMETIC
#undef RONDO_SYCL_STEP

template <typename T, access::address_space Space> class atomic
{
    using reference = atomic_ref<T, memory_order::relaxed, memory_scope::device, Space>;

  public:
    template <typename Element, access::decorated IsDecorated>
    atomic(multi_ptr<Element, Space, IsDecorated> pointer) : address_(pointer.get())
    {
    }

    template <
        access::address_space Other,
        std::enable_if_t<Other != Space && Space == access::address_space::generic_space, int> = 0>
    atomic(const atomic<T, Other> &other) : address_(other.address_)
    {
    }

    RONDO_SYCL_TRANSPARENT void store(T operand, memory_order order = memory_order::relaxed)
    {
        reference(*address_).store(operand, order);
    }

    RONDO_SYCL_TRANSPARENT T load(memory_order order = memory_order::relaxed) const
    {
        return reference(*address_).load(order);
    }

    RONDO_SYCL_TRANSPARENT bool
    compare_exchange_strong(T &expected, T desired, memory_order success = memory_order::relaxed,
                            memory_order failure = memory_order::relaxed)
    {
        return reference(*address_).compare_exchange_strong(expected, desired, success, failure);
    }

#define RONDO_SYCL_UPDATES(each)                                                                   \
    each(exchange) each(fetch_add) each(fetch_sub) each(fetch_and) each(fetch_or) each(fetch_xor)  \
        each(fetch_min) each(fetch_max)

#define RONDO_SYCL_MEMBER(name)                                                                    \
    RONDO_SYCL_TRANSPARENT T name(T operand, memory_order order = memory_order::relaxed)           \
    {                                                                                              \
        return reference(*address_).name(operand, order);                                          \
    }
    RONDO_SYCL_UPDATES(RONDO_SYCL_MEMBER)

  private:
    template <typename, access::address_space> friend class atomic;

    T *address_;
};

#define RONDO_SYCL_FUNCTION(name)                                                                  \
    template <typename T, access::address_space Space>                                             \
    RONDO_SYCL_TRANSPARENT auto atomic_##name(atomic<T, Space> object,                             \
                                              std::common_type_t<T> operand,                       \
                                              memory_order order = memory_order::relaxed)          \
    {                                                                                              \
        return object.name(operand, order);                                                        \
    }
RONDO_SYCL_UPDATES(RONDO_SYCL_FUNCTION)
RONDO_SYCL_FUNCTION(store)

#undef RONDO_SYCL_UPDATES
#undef RONDO_SYCL_MEMBER
#undef RONDO_SYCL_FUNCTION
/* NOLINTEND(bugprone-macro-parentheses) */

template <typename T, access::address_space Space>
RONDO_SYCL_TRANSPARENT T atomic_load(atomic<T, Space> object,
                                     memory_order order = memory_order::relaxed)
{
    return object.load(order);
}

template <typename T, access::address_space Space>
RONDO_SYCL_TRANSPARENT bool
atomic_compare_exchange_strong(atomic<T, Space> object, T &expected, std::common_type_t<T> desired,
                               memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed)
{
    return object.compare_exchange_strong(expected, desired, success, failure);
}

} // namespace sycl

#endif

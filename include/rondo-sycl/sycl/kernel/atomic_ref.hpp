/* atomic_ref, and the older atomic. */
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

/* The value that an atomic update leaves. Integers wrap around. */
template <update Kind, typename T, typename Operand> T updated(T old, Operand operand)
{
    if constexpr (Kind == update::min) {
        return operand < old ? operand : old;
    } else if constexpr (Kind == update::max) {
        return old < operand ? operand : old;
    } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
        using bits = std::make_unsigned_t<T>;
        return static_cast<T>(updated<Kind>(static_cast<bits>(old), static_cast<bits>(operand)));
    } else if constexpr (Kind == update::add) {
        return old + operand;
    } else if constexpr (Kind == update::sub) {
        return old - operand;
    } else {
        return Kind == update::bit_and  ? old & operand
               : Kind == update::bit_or ? old | operand
                                        : old ^ operand;
    }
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
        return detail::compare_exchange<is_weak>(address_, expected, desired, success,             \
                                                 detail::read_part(failure), scope);               \
    }                                                                                              \
    RONDO_SYCL_TRANSPARENT bool name(T &expected, T desired, RONDO_SYCL_ORDER) const noexcept      \
    {                                                                                              \
        return name(expected, desired, order, order, scope);                                       \
    }

#define RONDO_SYCL_ARITHMETIC(name, assign, kind)                                                  \
    RONDO_SYCL_TRANSPARENT T name(difference_type operand, RONDO_SYCL_ORDER) const noexcept        \
    {                                                                                              \
        return fetch<detail::update::kind>(operand, order, scope);                                 \
    }                                                                                              \
    RONDO_SYCL_TRANSPARENT T operator assign(difference_type operand) const noexcept               \
    {                                                                                              \
        return detail::updated<detail::update::kind>(name(operand), operand);                      \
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
        detail::store(address_, operand, detail::write_part(order), scope);
    }

    /* NOLINTNEXTLINE(misc-unconventional-assign-operator): the specification says so. */
    RONDO_SYCL_TRANSPARENT T operator=(T desired) const noexcept
    {
        store(desired);
        return desired;
    }

    RONDO_SYCL_TRANSPARENT T load(RONDO_SYCL_ORDER) const noexcept
    {
        return detail::load(address_, detail::read_part(order), scope);
    }

    RONDO_SYCL_TRANSPARENT operator T() const noexcept
    {
        return load();
    }

    RONDO_SYCL_TRANSPARENT T exchange(T operand, RONDO_SYCL_ORDER) const noexcept
    {
        return detail::exchange(address_, operand, order, scope);
    }

    RONDO_SYCL_COMPARE_EXCHANGE(compare_exchange_weak, true)
    RONDO_SYCL_COMPARE_EXCHANGE(compare_exchange_strong, false)
    RONDO_SYCL_ARITHMETIC(fetch_add, +=, add)
    RONDO_SYCL_ARITHMETIC(fetch_sub, -=, sub)
    RONDO_SYCL_ARITHMETIC(fetch_and, &=, bit_and)
    RONDO_SYCL_ARITHMETIC(fetch_or, |=, bit_or)
    RONDO_SYCL_ARITHMETIC(fetch_xor, ^=, bit_xor)
    RONDO_SYCL_STEP(++, fetch_add, +=)
    RONDO_SYCL_STEP(--, fetch_sub, -=)

    RONDO_SYCL_TRANSPARENT T fetch_min(T operand, RONDO_SYCL_ORDER) const noexcept
    {
        return fetch<detail::update::min>(operand, order, scope);
    }

    RONDO_SYCL_TRANSPARENT T fetch_max(T operand, RONDO_SYCL_ORDER) const noexcept
    {
        return fetch<detail::update::max>(operand, order, scope);
    }

  private:
    /* What has no instruction is a compare-and-swap loop, whose retries grow with the square of the
     * contending items. So on a device, a relaxed minimum or maximum that changes nothing is a
     * load. */
    template <detail::update Kind, typename Operand>
    RONDO_SYCL_TRANSPARENT T fetch(Operand operand, memory_order order, memory_scope scope) const
    {
        if constexpr (std::is_pointer_v<T>) {
            const auto bytes = static_cast<std::uintptr_t>(operand) * sizeof **address_;
            /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            return reinterpret_cast<T>(detail::fetch<Kind>(
                reinterpret_cast<std::uintptr_t *>(address_), bytes, order, scope));
        } else if constexpr (detail::has_fetch<Kind, T>) {
            return detail::fetch<Kind>(address_, operand, order, scope);
        } else {
            const bool may_skip =
                detail::is_device && Kind >= detail::update::min && order == memory_order::relaxed;
            for (T old = load(memory_order::relaxed, scope);;) {
                const T next = detail::updated<Kind>(old, operand);
                if ((may_skip && !(next < old || old < next)) ||
                    compare_exchange_weak(old, next, order, memory_order::relaxed, scope)) {
                    return old;
                }
            }
        }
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

/* Atomic operations on a device. Each is a relaxed one between fences, by the leading-fence mapping
 * of C++'s memory orders. */
#ifndef RONDO_SYCL_DEVICE_ATOMICS_HPP
#define RONDO_SYCL_DEVICE_ATOMICS_HPP

#include <sycl/device/target.hpp>

namespace sycl::detail
{

inline void fence(memory_order order, memory_scope scope)
{
    if (order != memory_order::relaxed && scope != memory_scope::work_item) {
        isa::fence(order == memory_order::seq_cst, scope);
    }
}

/* Puts the fences of `order` around its own lifetime. */
class fenced
{
  public:
    fenced(memory_order order, memory_scope scope) : order_(order), scope_(scope)
    {
        if (order != memory_order::acquire) {
            fence(order, scope);
        }
    }

    fenced(const fenced &) = delete;
    fenced &operator=(const fenced &) = delete;

    ~fenced()
    {
        if (order_ != memory_order::relaxed && order_ != memory_order::release) {
            fence(memory_order::acquire, scope_);
        }
    }

  private:
    memory_order order_;
    memory_scope scope_;
};

template <typename T>
using word_for = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <typename T> word_for<T> *word_at(T *address)
{
    return reinterpret_cast<word_for<T> *>(const_cast<std::remove_cv_t<T> *>(address));
}

template <typename T> word_for<T> to_word(T value)
{
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<word_for<T>>(value);
    } else {
        return __builtin_bit_cast(word_for<T>, value);
    }
}

template <typename T> T from_word(word_for<T> word)
{
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<T>(word);
    } else {
        return __builtin_bit_cast(T, word);
    }
}

template <typename T> T load(T *address, memory_order order, memory_scope scope)
{
    const fenced ordered(order, scope);
    return from_word<T>(isa::load(word_at(address), scope));
}

template <typename T> void store(T *address, T value, memory_order order, memory_scope scope)
{
    fence(order, scope);
    isa::store(word_at(address), to_word(value), scope);
}

template <typename T> T exchange(T *address, T value, memory_order order, memory_scope scope)
{
    const fenced ordered(order, scope);
    return from_word<T>(isa::exchange(word_at(address), to_word(value), scope));
}

/* Both outcomes get an order that is at least as strong as either. */
template <bool IsWeak, typename T>
bool compare_exchange(T *address, T &expected, T desired, memory_order success,
                      memory_order failure, memory_scope scope)
{
    const memory_order both = failure == memory_order::relaxed ? success
                              : success == memory_order::release && failure == memory_order::acquire
                                  ? memory_order::acq_rel
                              : success < failure ? failure
                                                  : success;
    const fenced ordered(both, scope);
    const word_for<T> wanted = to_word(expected);
    const word_for<T> old =
        isa::compare_exchange(word_at(address), wanted, to_word(desired), scope);
    expected = from_word<T>(old);
    return old == wanted;
}

/* Whether `fetch` takes the operation and the type. */
template <update Kind, typename T>
inline constexpr bool has_fetch = std::is_integral_v<T> ||
                                  (std::is_floating_point_v<T> && Kind <= update::sub &&
                                   isa::adds_floats);

template <update Kind, typename T>
T fetch(T *address, T operand, memory_order order, memory_scope scope)
{
    const fenced ordered(order, scope);
    return isa::fetch<Kind>(address, operand, scope);
}

} // namespace sycl::detail

#endif

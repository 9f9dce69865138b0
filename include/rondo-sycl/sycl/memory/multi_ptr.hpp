/* multi_ptr and its aliases. Address spaces exist only in the type: every one of them is generic
 * memory to the compiler, so a decorated pointer is a plain pointer. One template serves the
 * current interface, the legacy one, and their forms for void. */
#ifndef RONDO_SYCL_MEMORY_MULTI_PTR_HPP
#define RONDO_SYCL_MEMORY_MULTI_PTR_HPP

#include <iterator>
#include <sycl/memory/access.hpp>

namespace sycl
{

template <typename T> struct remove_decoration {
    using type = T;
};
template <typename T> using remove_decoration_t = typename remove_decoration<T>::type;

namespace detail
{

/* Whether a pointer to `From` converts to a pointer to `To`, by adding const or by becoming void.
 */
template <typename From, typename To>
inline constexpr bool
    pointee_converts = (std::is_void_v<To> ||
                        std::is_same_v<std::remove_cv_t<From>,
                                       std::remove_cv_t<To>>)&&std::is_convertible_v<From *, To *>;

constexpr addrspace space_of(target of)
{
    if (of == target::local) {
        return addrspace::local_space;
    }
    return of == target::constant_buffer ? addrspace::constant_space : addrspace::global_space;
}

constexpr bool is_part_of_global(addrspace space)
{
    return space == addrspace::ext_intel_global_device_space ||
           space == addrspace::ext_intel_global_host_space;
}

constexpr bool space_includes(addrspace outer, addrspace inner)
{
    return outer == inner || (outer == addrspace::global_space && is_part_of_global(inner)) ||
           (outer == addrspace::generic_space && inner != addrspace::constant_space);
}

} // namespace detail

template <typename T, access::address_space Space, access::decorated Decorated> class multi_ptr
{
    static constexpr bool is_legacy = Decorated == access::decorated::legacy;

    template <typename U, addrspace From>
    using if_views =
        std::enable_if_t<detail::pointee_converts<U, T> && detail::space_includes(Space, From),
                         int>;

  public:
    static constexpr bool is_decorated = Decorated == access::decorated::yes;
    static constexpr access::address_space address_space = Space;

    using value_type = T;
    using pointer = T *;
    using reference = std::add_lvalue_reference_t<T>;
    using iterator_category = std::random_access_iterator_tag;
    using difference_type = std::ptrdiff_t;

    using element_type = T;
    using pointer_t = T *;
    using const_pointer_t = const T *;
    using reference_t = reference;
    using const_reference_t = std::add_lvalue_reference_t<const T>;

    multi_ptr() = default;

    multi_ptr(std::nullptr_t)
    {
    }

    /* Only the legacy interface converts from a plain pointer implicitly. */
    template <bool Legacy = is_legacy, std::enable_if_t<Legacy, int> = 0>
    multi_ptr(pointer raw) : raw_(raw)
    {
    }

    template <bool Legacy = is_legacy, std::enable_if_t<!Legacy, int> = 0>
    explicit multi_ptr(pointer raw) : raw_(raw)
    {
    }

    /* Legacy code also makes a pointer to mutable elements from a read-only accessor. */
    template <typename U, int Dimensions, access_mode Mode, target Target,
              access::placeholder IsPlaceholder, typename Properties,
              if_views<std::conditional_t<Mode == access_mode::read && !is_legacy, const U, U>,
                       Target == target::device && detail::is_part_of_global(Space)
                           ? Space
                           : detail::space_of(Target)> = 0>
    multi_ptr(const accessor<U, Dimensions, Mode, Target, IsPlaceholder, Properties> &from)
        : raw_(const_cast<U *>(static_cast<const U *>(from.get_pointer())))
    {
    }

    template <typename U, int Dimensions, if_views<U, addrspace::local_space> = 0>
    multi_ptr(const local_accessor<U, Dimensions> &from)
        : raw_(static_cast<U *>(from.get_pointer()))
    {
    }

    /* Adds const, forgets the element type, changes the decoration, or widens the address space. */
    template <typename U, addrspace From, access::decorated Other, if_views<U, From> = 0>
    multi_ptr(const multi_ptr<U, From, Other> &from) : raw_(from.get())
    {
    }

    /* Casts from void, or from the generic address space. */
    template <typename U, addrspace From, access::decorated Other,
              std::enable_if_t<From == Space ? std::is_void_v<U> && !std::is_void_v<T> &&
                                                   (std::is_const_v<T> || !std::is_const_v<U>)
                                             : detail::space_includes(From, Space) &&
                                                   detail::pointee_converts<U, T>,
                               long> = 0>
    explicit multi_ptr(const multi_ptr<U, From, Other> &from) : raw_(static_cast<T *>(from.get()))
    {
    }

    reference operator*() const
    {
        return *raw_;
    }

    reference operator[](difference_type index) const
    {
        return raw_[index];
    }

    /* clang-format off */
    pointer operator->() const { return raw_; }
    operator pointer() const { return raw_; }
    pointer get() const { return raw_; }
    pointer get_raw() const { return raw_; }
    pointer get_decorated() const { return raw_; }
    void prefetch(std::size_t) const {} /* a hint */

    friend multi_ptr &operator+=(multi_ptr &p, difference_type n) { p.raw_ += n; return p; }
    friend multi_ptr &operator-=(multi_ptr &p, difference_type n) { p.raw_ -= n; return p; }
    friend multi_ptr &operator++(multi_ptr &p) { return p += 1; }
    friend multi_ptr &operator--(multi_ptr &p) { return p -= 1; }
    friend multi_ptr operator++(multi_ptr &p, int) { return multi_ptr(p.raw_++); }
    friend multi_ptr operator--(multi_ptr &p, int) { return multi_ptr(p.raw_--); }
    friend multi_ptr operator+(const multi_ptr &p, difference_type n) { return multi_ptr(p.raw_ + n); }
    friend multi_ptr operator+(difference_type n, const multi_ptr &p) { return p + n; }
    friend multi_ptr operator-(const multi_ptr &p, difference_type n) { return multi_ptr(p.raw_ - n); }

    /* All other comparisons, and differences, are those of the plain pointers. The language has no
     * order between a pointer and nullptr. */
    friend bool operator<(const multi_ptr &, std::nullptr_t) { return false; }
    friend bool operator>(const multi_ptr &p, std::nullptr_t) { return p.raw_ != nullptr; }
    friend bool operator<=(const multi_ptr &p, std::nullptr_t) { return p.raw_ == nullptr; }
    friend bool operator>=(const multi_ptr &, std::nullptr_t) { return true; }
    friend bool operator<(std::nullptr_t, const multi_ptr &p) { return p > nullptr; }
    friend bool operator>(std::nullptr_t, const multi_ptr &) { return false; }
    friend bool operator<=(std::nullptr_t, const multi_ptr &) { return true; }
    friend bool operator>=(std::nullptr_t, const multi_ptr &p) { return p <= nullptr; }
    /* clang-format on */

  private:
    pointer raw_ = nullptr;
};

template <typename T, int Dimensions, access_mode Mode, target Target,
          access::placeholder IsPlaceholder, typename Properties>
multi_ptr(accessor<T, Dimensions, Mode, Target, IsPlaceholder, Properties>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read, const T, T>,
                 detail::space_of(Target), access::decorated::no>;

template <typename T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>)
    -> multi_ptr<T, addrspace::local_space, access::decorated::no>;

template <typename T, addrspace Space, access::decorated Decorated = access::decorated::legacy>
multi_ptr<T, Space, Decorated> make_ptr(T *raw)
{
    return multi_ptr<T, Space, Decorated>(raw);
}

/* In legacy code, even a read-only accessor gives a pointer to mutable elements. */
template <typename T, addrspace Space, access::decorated Decorated = access::decorated::legacy,
          std::enable_if_t<!std::is_const_v<T> && Decorated == access::decorated::legacy, int> = 0>
multi_ptr<T, Space, Decorated> make_ptr(const T *raw)
{
    return const_cast<T *>(raw);
}

template <addrspace Space, access::decorated Decorated, typename T>
multi_ptr<T, Space, Decorated> address_space_cast(T *raw)
{
    return multi_ptr<T, Space, Decorated>(raw);
}

#define RONDO_SYCL_POINTER_ALIASES(name)                                                           \
    template <typename T, access::decorated Decorated = access::decorated::legacy>                 \
    using name##_ptr = multi_ptr<T, addrspace::name##_space, Decorated>;                           \
    template <typename T> using raw_##name##_ptr = name##_ptr<T, access::decorated::no>;           \
    template <typename T> using decorated_##name##_ptr = name##_ptr<T, access::decorated::yes>

RONDO_SYCL_POINTER_ALIASES(global);
RONDO_SYCL_POINTER_ALIASES(local);
RONDO_SYCL_POINTER_ALIASES(private);
RONDO_SYCL_POINTER_ALIASES(generic);
#undef RONDO_SYCL_POINTER_ALIASES

template <typename T> using constant_ptr = multi_ptr<T, addrspace::constant_space>;

namespace ext::intel
{
template <typename T, access::decorated Decorated = access::decorated::legacy>
using device_ptr = multi_ptr<T, addrspace::ext_intel_global_device_space, Decorated>;
template <typename T, access::decorated Decorated = access::decorated::legacy>
using host_ptr = multi_ptr<T, addrspace::ext_intel_global_host_space, Decorated>;
} // namespace ext::intel

} // namespace sycl

#define SYCL_EXT_INTEL_USM_ADDRESS_SPACES 2

#endif

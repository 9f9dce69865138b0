/* The accessors of buffers: for commands, for the host, and their older spellings. */
#ifndef RONDO_SYCL_MEMORY_ACCESSOR_HPP
#define RONDO_SYCL_MEMORY_ACCESSOR_HPP

#include <sycl/memory/accessor_base.hpp>

namespace sycl
{

namespace detail
{

/* An accessor converts to one that only reads the same elements, with or without const. */
template <typename From, access_mode FromMode, typename To, access_mode ToMode>
using if_accessor_converts =
    std::enable_if_t<std::is_same_v<std::remove_const_t<From>, std::remove_const_t<To>> &&
                         (FromMode == ToMode ||
                          (FromMode == access_mode::read_write && ToMode == access_mode::read)),
                     int>;

/* The mode, the target and the properties that a constructor's arguments ask for. */
template <typename T, typename... Arguments> struct tagged {
    static constexpr access_mode mode = default_mode<T>;
    static constexpr target where = target::device;
    static constexpr bool has_handler = false;
    using properties = ext::oneapi::accessor_property_list<>;
};

template <typename T, typename First, typename... Rest>
struct tagged<T, First, Rest...> : tagged<T, Rest...> {
};

template <typename T, typename... Rest> struct tagged<T, handler, Rest...> : tagged<T, Rest...> {
    static constexpr bool has_handler = true;
};

template <typename T, typename... Listed>
struct tagged<T, ext::oneapi::accessor_property_list<Listed...>> : tagged<T> {
    using properties = ext::oneapi::accessor_property_list<Listed...>;
};

template <typename T, access_mode Mode, typename... Rest>
struct tagged<T, mode_tag_t<Mode>, Rest...> : tagged<T, Rest...> {
    static constexpr access_mode mode = Mode;
};

template <typename T, access_mode Mode, target Target, typename... Rest>
struct tagged<T, mode_target_tag_t<Mode, Target>, Rest...> : tagged<T, mode_tag_t<Mode>, Rest...> {
    static constexpr target where = Target;
};

template <typename T, typename... Arguments> using tags = tagged<T, std::decay_t<Arguments>...>;

struct accessor_hash {
    template <typename Accessor> std::size_t operator()(const Accessor &of) const noexcept
    {
        return of.request().bound.id;
    }
};

} // namespace detail

template <typename T, int Dimensions, access_mode Mode, target Target,
          access::placeholder IsPlaceholder, typename Properties>
class accessor : public detail::accessor_base<T, Dimensions, Mode, Target>
{
    using base = detail::accessor_base<T, Dimensions, Mode, Target>;

  public:
    using typename base::value_type;

    template <access::decorated Decorated>
    using accessor_ptr = multi_ptr<value_type, detail::space_of(Target), Decorated>;

    using base::base;
    accessor() = default;

    template <typename U, access_mode Other, access::placeholder OtherIsPlaceholder,
              typename Others, detail::if_accessor_converts<U, Other, T, Mode> = 0>
    accessor(const accessor<U, Dimensions, Other, Target, OtherIsPlaceholder, Others> &other)
        : base(other, 0)
    {
    }

    template <int D = Dimensions, std::enable_if_t<D == 0 && !std::is_const_v<value_type>, int> = 0>
    const accessor &operator=(const std::remove_const_t<T> &value) const
    {
        *this->data() = value;
        return *this;
    }

    /* The buffer's first element, whatever the accessor's offset. */
    auto get_pointer() const noexcept
    {
        if constexpr (Target == target::device) {
            return global_ptr<value_type>(this->data());
        } else if constexpr (Target == target::constant_buffer) {
            return constant_ptr<T>(const_cast<T *>(this->data()));
        } else {
            return this->data();
        }
    }

    template <access::decorated Decorated> accessor_ptr<Decorated> get_multi_ptr() const noexcept
    {
        return accessor_ptr<Decorated>(this->data());
    }

    using base::get_property;
    using base::has_property;

    /* Without their parameter, clang would let these two hide those of the base. */
    template <typename Property, typename = typename Property::template instance<>>
    static constexpr bool has_property(std::nullptr_t = nullptr)
    {
        return Properties::template lists<Property>;
    }

    template <typename Property, typename Instance = typename Property::template instance<>>
    static constexpr Instance get_property(std::nullptr_t = nullptr)
    {
        static_assert(has_property<Property>(), "the accessor does not have this property");
        return {};
    }

    void swap(accessor &other)
    {
        std::swap(*this, other);
    }
};

template <typename T, int Dimensions, access_mode Mode>
class host_accessor : public detail::accessor_base<T, Dimensions, Mode, target::host_buffer>
{
    using base = detail::accessor_base<T, Dimensions, Mode, target::host_buffer>;

  public:
    using typename base::value_type;

    using base::base;
    host_accessor() = default;

    template <typename U, access_mode Other, detail::if_accessor_converts<U, Other, T, Mode> = 0>
    host_accessor(const detail::accessor_base<U, Dimensions, Other, target::host_buffer> &other)
        : base(other, 0)
    {
    }

    template <int D = Dimensions, std::enable_if_t<D == 0 && !std::is_const_v<value_type>, int> = 0>
    const host_accessor &operator=(const std::remove_const_t<T> &value) const
    {
        *this->data() = value;
        return *this;
    }

    value_type *get_pointer() const noexcept
    {
        return this->data();
    }

    void swap(host_accessor &other)
    {
        std::swap(*this, other);
    }
};

/* The older spelling of local_accessor. */
template <typename T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder,
          typename Properties>
class accessor<T, Dimensions, Mode, target::local, IsPlaceholder, Properties>
    : public local_accessor<T, Dimensions>
{
    using base = local_accessor<T, Dimensions>;
    using atomic_element = atomic<T, addrspace::local_space>;
    using element = std::conditional_t<Mode == access_mode::atomic, atomic_element, T &>;
    static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;

  public:
    using base::base;
    using base::operator=;

    element operator[](id<rank> index) const
    {
        return detail::element_at(std::addressof(base::operator[](index)),
                                  static_cast<std::remove_reference_t<element> *>(nullptr));
    }

    template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
    decltype(auto) operator[](std::size_t index) const
    {
        if constexpr (D == 1) {
            return (*this)[id<1>(index)];
        } else {
            const auto row = base::operator[](index);
            return detail::subscript<T, D - 1, element>{row.first, row.stride};
        }
    }

    template <access_mode M = Mode,
              std::enable_if_t<M == access_mode::atomic && Dimensions == 0, int> = 0>
    operator atomic_element() const
    {
        return atomic_element(local_ptr<T>(this->get_pointer()));
    }
};

template <typename T, int Dimensions, typename A, typename... Arguments>
accessor(buffer<T, Dimensions, A> &, Arguments &&...)
    -> accessor<T, Dimensions, detail::tags<T, Arguments...>::mode,
                detail::tags<T, Arguments...>::where,
                detail::tags<T, Arguments...>::has_handler ? access::placeholder::false_t
                                                           : access::placeholder::true_t,
                typename detail::tags<T, Arguments...>::properties>;

template <typename T, int Dimensions, typename A, typename... Arguments>
host_accessor(buffer<T, Dimensions, A> &, Arguments &&...)
    -> host_accessor<T, Dimensions, detail::tags<T, Arguments...>::mode>;

template <typename T, int Dimensions, typename Allocator>
template <typename... Arguments>
auto buffer<T, Dimensions, Allocator>::get_access(Arguments &&...arguments)
{
    return accessor(*this, std::forward<Arguments>(arguments)...);
}

template <typename T, int Dimensions, typename Allocator>
template <typename... Arguments>
auto buffer<T, Dimensions, Allocator>::get_host_access(Arguments &&...arguments)
{
    using tags = detail::tags<T, Arguments...>;
    if constexpr (tags::has_handler) { /* the older way to get a host task's accessor */
        return accessor<T, Dimensions, tags::mode, target::host_task>(*this, arguments...);
    } else {
        return host_accessor(*this, std::forward<Arguments>(arguments)...);
    }
}

} // namespace sycl

template <typename T, int Dimensions, sycl::access_mode Mode, sycl::target Target,
          sycl::access::placeholder IsPlaceholder, typename Properties>
struct std::hash<sycl::accessor<T, Dimensions, Mode, Target, IsPlaceholder, Properties>>
    : std::conditional_t<Target == sycl::target::local,
                         std::hash<sycl::local_accessor<T, Dimensions>>,
                         sycl::detail::accessor_hash> {
};

template <typename T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, Dimensions, Mode>> : sycl::detail::accessor_hash {
};

#endif

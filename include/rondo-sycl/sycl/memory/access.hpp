/* The enumerations and tags that describe an access, and the declarations of the classes that are
 * parameterised by them. */
#ifndef RONDO_SYCL_MEMORY_ACCESS_HPP
#define RONDO_SYCL_MEMORY_ACCESS_HPP

#include <cstddef>
#include <sycl/ext/oneapi/accessor_property_list.hpp>
#include <type_traits>

namespace sycl
{

enum class access_mode { read, write, read_write, discard_write, discard_read_write, atomic };

enum class target {
    device,
    host_task,
    constant_buffer,
    local,
    host_buffer,
    image,
    host_image,
    image_array,
    global_buffer = device
};

namespace access
{
using mode = access_mode;
using sycl::target;

enum class placeholder { false_t, true_t };

enum class address_space {
    global_space,
    local_space,
    constant_space,
    private_space,
    generic_space,

    /* The two parts of global_space, from sycl_ext_intel_usm_address_spaces */
    ext_intel_global_device_space,
    ext_intel_global_host_space,
};

enum class decorated { no, yes, legacy };
} // namespace access

using addrspace = access::address_space;
inline constexpr addrspace addrspace_global = addrspace::global_space;
inline constexpr addrspace addrspace_local = addrspace::local_space;
inline constexpr addrspace addrspace_private = addrspace::private_space;
inline constexpr addrspace addrspace_generic = addrspace::generic_space;

template <access_mode Mode> struct mode_tag_t {
    explicit mode_tag_t() = default;
};

template <access_mode Mode, target Target> struct mode_target_tag_t : mode_tag_t<Mode> {
    explicit mode_target_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task>
    read_write_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};

namespace detail
{
template <typename T>
inline constexpr access_mode default_mode =
    std::is_const_v<T> ? access_mode::read : access_mode::read_write;
} // namespace detail

template <typename T, int Dimensions = 1, access_mode Mode = detail::default_mode<T>,
          target Target = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t,
          typename Properties = ext::oneapi::accessor_property_list<>>
class accessor;

template <typename T, int Dimensions = 1, access_mode Mode = detail::default_mode<T>>
class host_accessor;

template <typename T, int Dimensions = 1> class local_accessor;

template <typename T, access::address_space Space,
          access::decorated Decorated = access::decorated::legacy>
class multi_ptr;

template <typename T, access::address_space Space = access::address_space::global_space>
class atomic;

template <typename T> class buffer_allocator;

template <typename T, int Dimensions = 1,
          typename Allocator = buffer_allocator<std::remove_const_t<T>>>
class buffer;

namespace detail
{
/* An element, in the form that the second argument's type asks for. */
template <typename T> T &element_at(T *address, T * /*form*/)
{
    return *address;
}

template <typename T, addrspace Space>
atomic<T, Space> element_at(T *address, atomic<T, Space> * /*form*/)
{
    return multi_ptr<T, Space>(address);
}

/* What a subscript of an array of several dimensions gives, so that a[i][j] works. `Rank` counts
 * the subscripts that are still to come. */
template <typename T, int Rank, typename Reference = T &> struct subscript {
    T *first;
    std::size_t stride; /* of the next subscript, if another follows it */

    decltype(auto) operator[](std::size_t index) const
    {
        if constexpr (Rank == 2) {
            return subscript<T, 1, Reference>{first + index * stride, 1};
        } else {
            return element_at(first + index,
                              static_cast<std::remove_reference_t<Reference> *>(nullptr));
        }
    }
};
} // namespace detail

} // namespace sycl

#endif

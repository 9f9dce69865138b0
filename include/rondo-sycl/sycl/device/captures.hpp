/* Refuses a kernel that has captured what a device cannot get a copy of.
 *
 * No trait lists a closure's members. But clang's __builtin_dump_struct calls a function for each,
 * as if it were printf, and the types of those calls tell enough. A member that has no conversion
 * comes by its address, with a format of 15 bytes. The closure is volatile here, so whatever is not
 * volatile was reached through a reference. */
#ifndef RONDO_SYCL_DEVICE_CAPTURES_HPP
#define RONDO_SYCL_DEVICE_CAPTURES_HPP

#include <string_view>
#include <sycl/core/device_copyable.hpp>
#include <sycl/core/forward.hpp>
#include <sycl/kernel/launch.hpp>

namespace sycl::detail
{

template <typename Kernel, typename Closure> void check_captures();

template <typename Kernel, typename Capture> void check_capture()
{
    if constexpr (is_device_copyable_v<Capture> ||
                  (std::is_trivially_copy_constructible_v<Capture> &&
                   std::is_trivially_destructible_v<Capture>)) {
    } else if constexpr (std::string_view(readable_name<Capture>.text).find("lambda at ") == 0) {
        check_captures<Kernel, Capture>();
    } else {
        static_assert(always_false<Kernel, Capture>,
                      "this kernel captures a value that cannot be copied to a device; capture a "
                      "pointer to USM or an accessor, or specialise sycl::is_device_copyable");
    }
}

template <typename Kernel, typename Capture> void refuse_reference()
{
    static_assert(always_false<Kernel, Capture>,
                  "this kernel captures a variable by reference, which a device cannot reach; "
                  "capture it by value");
}

/* After the format come the indentation, the member's type, its name and its value. */
template <typename Kernel> struct capture_visitor {
    using text = const char *;

    void operator()(text, ...) const
    {
    }

    template <std::size_t Indent, typename T>
    void operator()(const char (&)[15], const char (&)[Indent], text, text, T *&&) const
    {
        if constexpr (std::is_volatile_v<T>) {
            check_capture<Kernel, std::remove_cv_t<std::remove_all_extents_t<T>>>();
        } else if constexpr (Indent == sizeof "  ") { /* a member of the closure itself */
            refuse_reference<Kernel, T>();
        }
    }

    template <typename T, std::enable_if_t<!std::is_volatile_v<T>, int> = 0>
    void operator()(text, text, text, text, T &) const
    {
        refuse_reference<Kernel, T>();
    }
};

template <typename Kernel, typename Closure> void check_captures()
{
    if (false) {
        __builtin_dump_struct(static_cast<volatile Closure *>(nullptr), capture_visitor<Kernel>());
    }
}

} // namespace sycl::detail

#endif

/* stream: text from kernels, on standard output. Each item has its own text and format. The text is
 * written at `flush` and `endl`, or when the item's group has ended. On a device, it is written
 * when the kernel has ended. */
#ifndef RONDO_SYCL_KERNEL_STREAM_HPP
#define RONDO_SYCL_KERNEL_STREAM_HPP

#include <sycl/core/device_copyable.hpp>
#include <sycl/core/handler.hpp>
#include <sycl/core/property_list.hpp>
#include <sycl/device/print_log.hpp>
#include <sycl/kernel/functional.hpp>
#include <sycl/kernel/nd_item.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#include <sycl/device/print.hpp>
#endif

namespace sycl
{

enum class stream_manipulator {
    flush,
    dec,
    hex,
    oct,
    noshowbase,
    showbase,
    noshowpos,
    showpos,
    endl,
    fixed,
    scientific,
    hexfloat,
    defaultfloat
};

inline constexpr auto flush = stream_manipulator::flush;
inline constexpr auto dec = stream_manipulator::dec;
inline constexpr auto hex = stream_manipulator::hex;
inline constexpr auto oct = stream_manipulator::oct;
inline constexpr auto noshowbase = stream_manipulator::noshowbase;
inline constexpr auto showbase = stream_manipulator::showbase;
inline constexpr auto noshowpos = stream_manipulator::noshowpos;
inline constexpr auto showpos = stream_manipulator::showpos;
inline constexpr auto endl = stream_manipulator::endl;
inline constexpr auto fixed = stream_manipulator::fixed;
inline constexpr auto scientific = stream_manipulator::scientific;
inline constexpr auto hexfloat = stream_manipulator::hexfloat;
inline constexpr auto defaultfloat = stream_manipulator::defaultfloat;

namespace detail
{

#ifndef __SYCL_DEVICE_ONLY__
/* Adds to the running item's text. The library has it for the types that `stream` passes. */
template <typename T> void add_to_stream(std::uint64_t stream_id, T value);
#endif

template <typename T> inline constexpr bool is_multi_ptr = false;
template <typename T, access::address_space Space, access::decorated IsDecorated>
inline constexpr bool is_multi_ptr<multi_ptr<T, Space, IsDecorated>> = true;

} // namespace detail

inline detail::precision setprecision(int digits)
{
    return {digits};
}

inline detail::width setw(int characters)
{
    return {characters};
}

class stream : public detail::with_properties<stream>
{
  public:
    stream(std::size_t total_bytes, std::size_t item_bytes, handler &group_handler,
           const property_list &properties = {})
        : id_(detail::kernel_resources::add_stream(group_handler, total_bytes)),
          total_bytes_(total_bytes), item_bytes_(item_bytes), properties_(properties)
    {
    }

    std::size_t size() const noexcept
    {
        return total_bytes_;
    }

    std::size_t get_size() const
    {
        return total_bytes_;
    }

    std::size_t get_work_item_buffer_size() const
    {
        return item_bytes_;
    }

    std::size_t get_max_statement_size() const
    {
        return item_bytes_;
    }

    const property_list &properties() const noexcept
    {
        return properties_;
    }

    friend bool operator==(const stream &left, const stream &right)
    {
        return left.id_ == right.id_;
    }

    friend bool operator!=(const stream &left, const stream &right)
    {
        return !(left == right);
    }

  private:
    friend std::hash<stream>;
    template <typename T> friend const stream &operator<<(const stream &, const T &);

    template <typename T> void put(const T &value) const
    {
        using namespace detail;
        if constexpr (std::is_convertible_v<const T &, const char *> && !is_multi_ptr<T>) {
            add_to_stream<const char *>(id_, value);
        } else if constexpr (std::is_pointer_v<std::decay_t<T>>) {
            add_to_stream<const void *>(id_, value);
        } else if constexpr (is_multi_ptr<T>) {
            add_to_stream<const void *>(id_, value.get());
        } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, char> ||
                             std::is_same_v<T, stream_manipulator> ||
                             std::is_same_v<T, precision> || std::is_same_v<T, width>) {
            add_to_stream(id_, value);
        } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            add_to_stream(id_, +value);
        } else if constexpr (is_array<T>) {
            put_list("", value, shape_of<T>::size, "");
        } else {
            static_assert(std::is_convertible_v<T, double>, "sycl::stream cannot print this type");
            constexpr bool is_narrow = sizeof(T) <= sizeof(float); /* a device may lack double */
            add_to_stream(id_, static_cast<std::conditional_t<is_narrow, float, double>>(value));
        }
    }

    template <typename T, typename Index>
    void put_list(const char *before, const T &values, Index count, const char *after) const
    {
        for (Index i = 0; i < count; i++) {
            put_all(i == 0 ? before : ", ", values[i]);
        }
        put(after);
    }

    template <typename... Values> void put_all(const Values &...values) const
    {
        (put(values), ...);
    }

    template <int D> void put(const id<D> &value) const
    {
        put_list("{", value, D, "}");
    }

    template <int D> void put(const range<D> &value) const
    {
        put_list("{", value, D, "}");
    }

    template <int D, bool WithOffset> void put(const item<D, WithOffset> &value) const
    {
        put_all("item(range: ", value.get_range(), ", id: ", value.get_id());
        if (WithOffset) {
            put_all(", offset: ", value.get_offset());
        }
        put(")");
    }

    template <int D> void put(const nd_range<D> &value) const
    {
        put_all("nd_range(global_range: ", value.get_global_range(),
                ", local_range: ", value.get_local_range(), ", offset: ", value.get_offset(), ")");
    }

    template <int D> void put(const nd_item<D> &value) const
    {
        put_all("nd_item(global_id: ", value.get_global_id(), ", local_id: ", value.get_local_id(),
                ")");
    }

    template <int D> void put(const group<D> &value) const
    {
        put_all("group(id: ", value.get_group_id(), ", global_range: ", value.get_global_range(),
                ", local_range: ", value.get_local_range(),
                ", group_range: ", value.get_group_range(), ")");
    }

    template <int D> void put(const h_item<D> &value) const
    {
        put_all("h_item(\n  global ", value.get_global(), "\n  logical local ",
                value.get_logical_local(), "\n  physical local ", value.get_physical_local(),
                "\n)");
    }

    std::uint64_t id_;
    std::size_t total_bytes_, item_bytes_;
    property_list properties_;
};

template <> struct is_device_copyable<stream> : std::true_type {
};

template <typename T> const stream &operator<<(const stream &out, const T &value)
{
    out.put(value);
    return out;
}

} // namespace sycl

template <> struct std::hash<sycl::stream> {
    std::size_t operator()(const sycl::stream &out) const noexcept
    {
        return out.id_;
    }
};

#endif

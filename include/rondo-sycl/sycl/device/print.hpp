/* The device's side of the log in print_log.hpp. */
#ifndef RONDO_SYCL_DEVICE_PRINT_HPP
#define RONDO_SYCL_DEVICE_PRINT_HPP

#include <sycl/device/entry.hpp>
#include <sycl/device/print_log.hpp>

namespace sycl::detail
{

/* Gives room for a record and `more_bytes`, or null if the log is full. `rondo sycl` takes a kernel
 * that reaches this function for one that prints. */
inline print_record *reserve_in_log(std::uint64_t stream_id, std::size_t more_bytes)
{
    auto *log = reinterpret_cast<print_log *>(std::uintptr_t{shared_log});
    const std::uint64_t bytes = sizeof(print_record) + round_up(more_bytes, alignof(print_record));
    const std::uint64_t start =
        fetch<update::add>(&log->reserved, bytes, memory_order::relaxed, memory_scope::device);
    if (start + bytes > log->capacity) {
        if (start <= log->capacity) {
            log->end = start;
        }
        return nullptr;
    }
    auto *record = reinterpret_cast<print_record *>(reinterpret_cast<char *>(log + 1) + start);
    for (int d = 2; d >= 0; d--) {
        record->group[d] = isa::group_id(d);
    }
    record->item = (isa::local_id(2) * isa::local_size(1) + isa::local_id(1)) * isa::local_size(0) +
                   isa::local_id(0);
    record->stream_id = stream_id;
    return record;
}

inline void add_text(std::uint64_t stream_id, const char *text, bool is_format)
{
    const auto bytes = static_cast<std::uint32_t>(strlen(text) + 1);
    if (print_record *record = reserve_in_log(stream_id, bytes)) {
        new (&record->value) printed_value(printed_text{bytes, is_format});
        for (std::uint32_t i = 0; i < bytes; i++) {
            reinterpret_cast<char *>(record + 1)[i] = text[i];
        }
    }
}

template <typename T> void add_to_stream(std::uint64_t stream_id, T value)
{
    if constexpr (std::is_same_v<T, const char *>) {
        add_text(stream_id, value, false);
    } else if (print_record *record = reserve_in_log(stream_id, 0)) {
        new (&record->value) printed_value(std::in_place_type<T>, value);
    }
}

template <typename T> void add_printf_argument(T value)
{
    if constexpr (std::is_convertible_v<T, const char *>) {
        add_to_stream<const char *>(0, value);
    } else if constexpr (std::is_pointer_v<T>) {
        add_to_stream<const void *>(0, value);
    } else if constexpr (std::is_class_v<T>) { /* half or bfloat16 */
        add_to_stream<float>(0, value);
    } else {
        add_to_stream(0, +value);
    }
}

/* The text is made later, so its length is not known, and the result is 0. */
template <typename... Arguments> int printf(const char *format, Arguments... arguments)
{
    (add_printf_argument(arguments), ...);
    add_text(0, format, true);
    return 0;
}

} // namespace sycl::detail

#endif

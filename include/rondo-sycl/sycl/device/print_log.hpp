/* What a kernel on a device prints. The items append their values to a log in host memory, and the
 * host formats them once the kernel has ended, with the code that serves its own kernels. */
#ifndef RONDO_SYCL_DEVICE_PRINT_LOG_HPP
#define RONDO_SYCL_DEVICE_PRINT_LOG_HPP

#include <cstdint>
#include <variant>

namespace sycl
{

enum class stream_manipulator;

namespace detail
{

struct precision {
    int digits;
};

struct width {
    int characters;
};

/* Its characters and a zero follow the record, padded to whole words. */
struct printed_text {
    std::uint32_t bytes;
    bool is_format; /* of printf, whose arguments came before it */
};

using printed_value =
    std::variant<bool, char, int, unsigned, long, unsigned long, long long, unsigned long long,
                 float, double, const void *, printed_text, stream_manipulator, precision, width>;

struct print_record {
    std::uint32_t group[3], item;
    std::uint64_t stream_id; /* 0 for printf */
    printed_value value;
};

/* The records follow it. */
struct print_log {
    std::uint64_t reserved; /* bytes that items have asked for, whether or not they got them */
    std::uint64_t end; /* the capacity, until a record does not fit; then that record's start */
    std::uint64_t capacity;
};

} // namespace detail
} // namespace sycl

#endif

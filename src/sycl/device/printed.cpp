#include "sycl/device/printed.hpp"

#include "sycl/kernel/item_text.hpp"

#include <cinttypes>
#include <deque>
#include <map>
#include <rondo/memory.h>

namespace sycl::detail
{
namespace
{

constexpr std::size_t least_log_bytes = std::size_t{1} << 20, most_log_bytes = std::size_t{1} << 30;

/* One argument of printf, as each kind of conversion would take it. */
struct argument {
    long long whole = 0;
    unsigned long long bits = 0;
    double real = 0;
    const char *text = "";
};

template <typename T> argument argument_of(T value)
{
    if constexpr (std::is_integral_v<T>) {
        const auto promoted = +value;
        return {static_cast<std::make_signed_t<decltype(promoted)>>(promoted),
                static_cast<std::make_unsigned_t<decltype(promoted)>>(promoted)};
    } else if constexpr (std::is_floating_point_v<T>) {
        return {0, 0, value};
    } else if constexpr (std::is_same_v<T, const void *>) {
        return {0, reinterpret_cast<std::uintptr_t>(value)};
    } else if constexpr (std::is_same_v<T, const char *>) {
        return {0, 0, 0, value};
    } else {
        return {};
    }
}

/* The arguments' own types stand in for the format's length modifiers. */
void print(const char *format, std::deque<argument> arguments)
{
    const auto next = [&] {
        arguments.emplace_back(); /* in case there are too few */
        const argument first = arguments.front();
        arguments.pop_front();
        return first;
    };
    std::string text;
    while (*format) {
        if (*format != '%' || format[1] == '%') {
            text += *format;
            format += *format == '%' ? 2 : 1;
            continue;
        }
        std::string conversion = "%";
        for (format++; *format && std::strchr("-+ #.*0123456789", *format); format++) {
            conversion += *format == '*' ? std::to_string(next().whole) : std::string(1, *format);
        }
        format += std::strspn(format, "hljztL");
        const char kind = *format ? *format++ : 's';
        const argument given = next();
        if (kind == 'd' || kind == 'i') {
            append_formatted(text, conversion + "lld", given.whole);
        } else if (std::strchr("ouxX", kind)) {
            append_formatted(text, conversion + "ll" + kind, given.bits);
        } else if (std::strchr("aAeEfFgG", kind)) {
            append_formatted(text, conversion + kind, given.real);
        } else if (kind == 'c') {
            append_formatted(text, conversion + kind, static_cast<int>(given.whole));
        } else if (kind == 'p') {
            append_formatted(text, conversion + kind, reinterpret_cast<void *>(given.bits));
        } else {
            append_formatted(text, conversion + 's', given.text);
        }
    }
    std::fwrite(text.data(), 1, text.size(), stdout);
}

struct item_state {
    item_text text;                 /* of a stream */
    std::deque<argument> arguments; /* of the next printf */
};

/* Gives the bytes that the record takes. */
std::size_t replay(const print_record &record, item_state &item)
{
    const auto add = [&](auto value) {
        if (record.stream_id) {
            item.text.add(value);
        } else {
            item.arguments.push_back(argument_of(value));
        }
    };
    const auto *characters = reinterpret_cast<const char *>(&record + 1);
    return sizeof record + std::visit(
                               [&](auto value) -> std::size_t {
                                   if constexpr (std::is_same_v<decltype(value), printed_text>) {
                                       value.is_format
                                           ? print(characters, std::exchange(item.arguments, {}))
                                           : add(characters);
                                       return round_up(value.bytes, alignof(print_record));
                                   } else {
                                       add(value);
                                       return 0;
                                   }
                               },
                               record.value);
}

void replay_all(const print_log &log)
{
    std::map<std::array<std::uint64_t, 5>, item_state> items;
    const auto *records = reinterpret_cast<const char *>(&log + 1);
    for (std::size_t at = 0; at < std::min(log.reserved, log.end);) {
        const auto &record = *reinterpret_cast<const print_record *>(records + at);
        const auto &[x, y, z] = record.group;
        at += replay(record, items[{z, y, x, record.item, record.stream_id}]);
    }
    while (!items.empty()) { /* a map would destroy its texts in no useful order */
        items.erase(items.begin());
    }
    std::fflush(stdout);
}

} // namespace

/* There is room for each character of the streams to be a record of its own. */
printed::printed(rondo_device *device, const char *kernel_name, std::size_t stream_bytes)
    : device_(device), kernel_name_(kernel_name)
{
    const std::size_t bytes =
        std::clamp(stream_bytes * sizeof(print_record), least_log_bytes, most_log_bytes);
    void *start = nullptr;
    check(rondo_malloc(device, RONDO_MEMORY_HOST, bytes, &start), errc::memory_allocation);
    log_ = new (start) print_log{0, bytes - sizeof *log_, bytes - sizeof *log_};
}

printed::~printed()
{
    try {
        replay_all(*log_);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "rondo: cannot write the output of kernel \"%s\": %s\n", kernel_name_,
                     error.what());
    }
    if (log_->reserved > log_->capacity) {
        std::fprintf(stderr,
                     "rondo: the output of kernel \"%s\" is cut short, since it needs %" PRIu64
                     " bytes of log and has %" PRIu64 "; give the kernel a larger sycl::stream\n",
                     kernel_name_, log_->reserved, log_->capacity);
    }
    rondo_free(device_, log_);
}

} // namespace sycl::detail

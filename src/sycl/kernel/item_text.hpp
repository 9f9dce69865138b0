/* This formats with snprintf. A C++ stream would take the locale's lock, which orders the items and
 * commands that print, and so hides their races. */
#ifndef RONDO_SYCL_SRC_KERNEL_ITEM_TEXT_HPP
#define RONDO_SYCL_SRC_KERNEL_ITEM_TEXT_HPP

#include <cstdio>
#include <string>
#include <sycl/kernel/stream.hpp>

namespace sycl::detail
{

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
template <typename... Values>
void append_formatted(std::string &text, const std::string &format, Values... values)
{
    const int length = std::snprintf(nullptr, 0, format.c_str(), values...);
    const std::size_t start = text.size();
    text.resize(start + static_cast<std::size_t>(std::max(length, 0)));
    std::snprintf(&text[start], text.size() - start + 1, format.c_str(), values...);
}
#pragma GCC diagnostic pop

/* What one item has written to one stream since its last flush, and its format. */
class item_text
{
  public:
    item_text() = default;
    item_text(const item_text &) = delete;
    item_text &operator=(const item_text &) = delete;

    ~item_text()
    {
        write_out();
    }

    template <typename T> void add(T value)
    {
        if constexpr (std::is_signed_v<T>) {
            if (base_ == 'u') {
                return add_formatted(flags() + "lld", 1, static_cast<long long>(value));
            }
        }
        add_formatted(flags() + "ll" + base_, 1,
                      static_cast<unsigned long long>(static_cast<std::make_unsigned_t<T>>(value)));
    }

    void add(float value)
    {
        add(double{value});
    }

    void add(double value)
    {
        add_formatted(std::string(shows_sign_ ? "%+*.*" : "%*.*") + notation_,
                      notation_ == 'a' ? -1 : precision_, value);
    }

    void add(const char *characters)
    {
        add_formatted("%*.*s", -1, characters);
    }

    void add(char character)
    {
        const char characters[] = {character, '\0'};
        add(static_cast<const char *>(characters));
    }

    void add(bool value)
    {
        add(value ? "true" : "false");
    }

    void add(const void *pointer)
    {
        add_formatted("%#*.*zx", 1, reinterpret_cast<std::size_t>(pointer));
    }

    void add(precision wanted)
    {
        precision_ = wanted.digits;
    }

    void add(width wanted)
    {
        width_ = wanted.characters;
    }

    void add(stream_manipulator change)
    {
        if (change == flush || change == endl) {
            text_ += change == endl ? "\n" : "";
            write_out();
        } else if (change == dec || change == hex || change == oct) {
            base_ = change == dec ? 'u' : change == hex ? 'x' : 'o';
        } else if (change == showbase || change == noshowbase) {
            shows_base_ = change == showbase;
        } else if (change == showpos || change == noshowpos) {
            shows_sign_ = change == showpos;
        } else {
            notation_ = change == fixed        ? 'f'
                        : change == scientific ? 'e'
                        : change == hexfloat   ? 'a'
                                               : 'g';
        }
    }

  private:
    std::string flags() const
    {
        return base_ == 'u' ? (shows_sign_ ? "%+*.*" : "%*.*") : (shows_base_ ? "%#*.*" : "%*.*");
    }

    /* `format` takes a width, a precision and the value. A width lasts for one value. */
    template <typename T> void add_formatted(const std::string &format, int digits, T value)
    {
        append_formatted(text_, format, std::exchange(width_, 0), digits, value);
    }

    /* One call writes the whole text, so that no other thread's comes in between. */
    void write_out()
    {
        if (!text_.empty()) {
            std::fwrite(text_.data(), 1, text_.size(), stdout);
            std::fflush(stdout);
            text_.clear();
        }
    }

    std::string text_;
    int width_ = 0, precision_ = 6;
    char base_ = 'u', notation_ = 'g'; /* as printf's conversions */
    bool shows_base_ = false, shows_sign_ = false;
};

} // namespace sycl::detail

#endif

/* Error codes, exceptions and asynchronous handlers. */
#ifndef RONDO_SYCL_CORE_EXCEPTION_HPP
#define RONDO_SYCL_CORE_EXCEPTION_HPP

#include <rondo/status.h>
#include <sycl/detail/shared.hpp>

#include <exception>
#include <functional>
#include <string>
#include <system_error>
#include <vector>

namespace sycl
{

enum class errc {
    success = 0,
    runtime,
    kernel,
    accessor,
    nd_range,
    event,
    kernel_argument,
    build,
    invalid,
    memory_allocation,
    platform,
    profiling,
    feature_not_supported,
    kernel_not_supported,
    backend_mismatch,
};

const std::error_category &sycl_category() noexcept;
std::error_code make_error_code(errc code) noexcept;

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {
};

namespace sycl
{
namespace detail
{
struct exception_state;
}

class exception : public virtual std::exception
{
  public:
    exception() : exception(errc::invalid) /* as in DPC++ */
    {
    }
    exception(std::error_code code, const std::string &what);
    exception(std::error_code code, const char *what);
    exception(std::error_code code);
    exception(int value, const std::error_category &category, const std::string &what);
    exception(int value, const std::error_category &category, const char *what);
    exception(int value, const std::error_category &category);

    exception(context where, std::error_code code, const std::string &what);
    exception(context where, std::error_code code, const char *what);
    exception(context where, std::error_code code);
    exception(context where, int value, const std::error_category &category,
              const std::string &what);
    exception(context where, int value, const std::error_category &category, const char *what);
    exception(context where, int value, const std::error_category &category);

    /* There is no move, so that every exception keeps its text. */
    exception(const exception &) = default;
    exception &operator=(const exception &) = default;

    const std::error_code &code() const noexcept;
    const std::error_category &category() const noexcept;
    const char *what() const noexcept override;

    bool has_context() const noexcept;
    context get_context() const;

  private:
    detail::shared<detail::exception_state> state_;
};

/* SYCL 1.2.1 had a class for each code, and Rondo throws these so that either style catches them.
 */
using runtime_error = exception;
using device_error = exception;

#define RONDO_SYCL_ERROR_CLASS(name, value)                                                        \
    struct name : exception {                                                                      \
        static constexpr errc own_code = errc::value;                                              \
        explicit name(const std::string &what = "") : exception(own_code, what)                    \
        {                                                                                          \
        }                                                                                          \
    }
RONDO_SYCL_ERROR_CLASS(accessor_error, accessor);
RONDO_SYCL_ERROR_CLASS(compile_program_error, build);
RONDO_SYCL_ERROR_CLASS(event_error, event);
RONDO_SYCL_ERROR_CLASS(feature_not_supported, feature_not_supported);
RONDO_SYCL_ERROR_CLASS(invalid_object_error, invalid);
RONDO_SYCL_ERROR_CLASS(invalid_parameter_error, kernel_argument);
RONDO_SYCL_ERROR_CLASS(kernel_error, kernel);
RONDO_SYCL_ERROR_CLASS(memory_allocation_error, memory_allocation);
RONDO_SYCL_ERROR_CLASS(nd_range_error, nd_range);
RONDO_SYCL_ERROR_CLASS(platform_error, platform);
#undef RONDO_SYCL_ERROR_CLASS

class exception_list
{
  public:
    using value_type = std::exception_ptr;
    using reference = value_type &;
    using const_reference = const value_type &;
    using size_type = size_t;
    using iterator = std::vector<value_type>::const_iterator;
    using const_iterator = iterator;

    exception_list() = default;
    explicit exception_list(std::vector<value_type> errors);

    size_type size() const;
    iterator begin() const;
    iterator end() const;

  private:
    std::vector<value_type> errors_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail
{

/* Throws a sycl::exception, with a message made as by printf. */
[[noreturn]] __attribute__((format(printf, 2, 3))) void raise(errc code, const char *format, ...);

/* Throws errc::feature_not_supported for a feature that Rondo leaves out. */
[[noreturn]] void unsupported(const char *feature);

/* Throws the exception for a failed call of the C API, with rondo_last_error as its message.
 * `refused` is the code for a call that was refused or went past a limit. */
[[noreturn]] void raise(rondo_status status, errc refused);

inline void check(rondo_status status, errc refused = errc::invalid)
{
    if (status != RONDO_OK) {
        raise(status, refused);
    }
}

} // namespace detail
} // namespace sycl

#endif

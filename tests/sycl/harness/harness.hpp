/* Tests of the SYCL layer. CMocka runs them, but its assertions use longjmp, which would skip
 * destructors, so a failed check throws. Checks belong on the test's own thread.
 *
 * A program's one argument, if given, is a pattern for the names of the tests to run. */
#ifndef RONDO_TESTS_SYCL_HARNESS_HPP
#define RONDO_TESTS_SYCL_HARNESS_HPP

#include <sycl/core/exception.hpp>

#include <string>
#include <type_traits>

namespace harness
{

/* An OpenCL driver may offer a CPU too. */
int host_selector(const sycl::device &candidate);

bool add(const char *name, void (*body)()) noexcept;

[[noreturn]] void fail(const char *file, int line, const std::string &problem);

/* Gives the message of the exception, and fails unless `body` throws one with that code. */
std::string thrown(const char *file, int line, sycl::errc code, const std::function<void()> &body);

/* What `body` writes to standard output. */
std::string output_of(const std::function<void()> &body);

template <typename T> std::string text_of(const T &value)
{
    if constexpr (std::is_arithmetic_v<T>) {
        return std::to_string(value);
    } else if constexpr (std::is_convertible_v<T, std::string>) {
        return value;
    } else {
        return "another value";
    }
}

template <typename Actual, typename Expected>
void check_equal(const char *file, int line, const char *expression, const Actual &actual,
                 const Expected &expected)
{
    bool equal;
    if constexpr (std::is_integral_v<Actual> && std::is_integral_v<Expected>) {
        equal = static_cast<long double>(actual) == static_cast<long double>(expected);
    } else {
        equal = actual == expected;
    }
    if (!equal) {
        fail(file, line, expression + (" is " + text_of(actual)) + ", not " + text_of(expected));
    }
}

} // namespace harness

#define SYCL_TEST(name)                                                                            \
    static void test_##name();                                                                     \
    static const bool added_##name = harness::add(#name, test_##name);                             \
    static void test_##name()

#define CHECK(...)                                                                                 \
    ((__VA_ARGS__) ? (void)0 : harness::fail(__FILE__, __LINE__, #__VA_ARGS__ " is false"))

#define CHECK_EQUAL(actual, ...)                                                                   \
    harness::check_equal(__FILE__, __LINE__, #actual, (actual), (__VA_ARGS__))

/* Its value is the exception's message. */
#define CHECK_THROWS(code, ...) harness::thrown(__FILE__, __LINE__, (code), [&] { __VA_ARGS__; })

#endif

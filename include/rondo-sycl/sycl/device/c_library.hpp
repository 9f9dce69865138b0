/* The part of the C library that a kernel may call, whether by SYCL's names or by C++'s. The math
 * functions come from the vendor's library. The compiler has instructions for those that are not
 * listed, such as fabs, floor and memcpy. */
#ifndef RONDO_SYCL_DEVICE_C_LIBRARY_HPP
#define RONDO_SYCL_DEVICE_C_LIBRARY_HPP

#include <cassert>
#include <cmath>
#include <cstring>
#include <sycl/device/target.hpp>

#ifdef __SPIRV__
#define RONDO_SYCL_VENDOR_LINKAGE /* its functions are overloaded */
#else
#define RONDO_SYCL_VENDOR_LINKAGE extern "C"
#endif

#define RONDO_SYCL_FORWARD(Result, name, c_suffix, bits, parameters, arguments)                    \
    RONDO_SYCL_VENDOR_LINKAGE [[gnu::const]] Result RONDO_SYCL_VENDOR(name, c_suffix, bits)        \
    parameters noexcept;                                                                           \
    extern "C" inline Result name##c_suffix parameters noexcept                                    \
    {                                                                                              \
        return RONDO_SYCL_VENDOR(name, c_suffix, bits) arguments;                                  \
    }
#define RONDO_SYCL_UNARY(name)                                                                     \
    RONDO_SYCL_FORWARD(float, name, f, 32, (float x), (x))                                         \
    RONDO_SYCL_FORWARD(double, name, , 64, (double x), (x))
#define RONDO_SYCL_BINARY(name)                                                                    \
    RONDO_SYCL_FORWARD(float, name, f, 32, (float x, float y), (x, y))                             \
    RONDO_SYCL_FORWARD(double, name, , 64, (double x, double y), (x, y))

/* clang-format off */
RONDO_SYCL_UNARY(acos) RONDO_SYCL_UNARY(acosh) RONDO_SYCL_UNARY(asin) RONDO_SYCL_UNARY(asinh)
RONDO_SYCL_UNARY(atan) RONDO_SYCL_UNARY(atanh) RONDO_SYCL_UNARY(cbrt) RONDO_SYCL_UNARY(cos)
RONDO_SYCL_UNARY(cosh) RONDO_SYCL_UNARY(erf) RONDO_SYCL_UNARY(erfc) RONDO_SYCL_UNARY(exp)
RONDO_SYCL_UNARY(exp10) RONDO_SYCL_UNARY(exp2) RONDO_SYCL_UNARY(expm1) RONDO_SYCL_UNARY(lgamma)
RONDO_SYCL_UNARY(log) RONDO_SYCL_UNARY(log10) RONDO_SYCL_UNARY(log1p) RONDO_SYCL_UNARY(log2)
RONDO_SYCL_UNARY(logb) RONDO_SYCL_UNARY(sin) RONDO_SYCL_UNARY(sinh) RONDO_SYCL_UNARY(tan)
RONDO_SYCL_UNARY(tanh) RONDO_SYCL_UNARY(tgamma)
RONDO_SYCL_BINARY(atan2) RONDO_SYCL_BINARY(fdim) RONDO_SYCL_BINARY(fmod) RONDO_SYCL_BINARY(hypot)
RONDO_SYCL_BINARY(nextafter) RONDO_SYCL_BINARY(pow) RONDO_SYCL_BINARY(remainder)
/* clang-format on */

/* The rest, for one type. */
#define RONDO_SYCL_OTHERS(T, f, bits)                                                              \
    RONDO_SYCL_FORWARD(int, ilogb, f, bits, (T x), (x))                                            \
    RONDO_SYCL_FORWARD(T, ldexp, f, bits, (T x, int exponent), (x, exponent))                      \
    extern "C" inline T scalbn##f(T x, int exponent) noexcept                                      \
    {                                                                                              \
        return ldexp##f(x, exponent);                                                              \
    }                                                                                              \
    extern "C" inline T sqrt##f(T x) noexcept                                                      \
    {                                                                                              \
        return __builtin_elementwise_sqrt(x);                                                      \
    }                                                                                              \
    extern "C" inline T fma##f(T x, T y, T z) noexcept                                             \
    {                                                                                              \
        return __builtin_elementwise_fma(x, y, z);                                                 \
    }                                                                                              \
    extern "C" inline long lround##f(T x) noexcept                                                 \
    {                                                                                              \
        return static_cast<long>(round##f(x));                                                     \
    }                                                                                              \
    extern "C" inline long lrint##f(T x) noexcept                                                  \
    {                                                                                              \
        return static_cast<long>(rint##f(x));                                                      \
    }                                                                                              \
    extern "C" inline T frexp##f(T x, int *exponent) noexcept                                      \
    {                                                                                              \
        *exponent = x != 0 && std::isfinite(x) ? ilogb##f(x) + 1 : 0;                              \
        return ldexp##f(x, -*exponent);                                                            \
    }                                                                                              \
    extern "C" inline T modf##f(T x, T *whole) noexcept                                            \
    {                                                                                              \
        *whole = trunc##f(x);                                                                      \
        return copysign##f(std::isinf(x) ? 0 : x - *whole, x);                                     \
    }                                                                                              \
    extern "C" inline void sincos##f(T x, T *sine, T *cosine) noexcept                             \
    {                                                                                              \
        *sine = sin##f(x);                                                                         \
        *cosine = cos##f(x);                                                                       \
    }                                                                                              \
    extern "C" inline T lgamma##f##_r(T x, int *sign) noexcept                                     \
    {                                                                                              \
        const T below = floor##f(x);                                                               \
        const bool is_between_poles = x < 0 && x != below && fmod##f(below, 2) != 0;               \
        *sign = is_between_poles || (x == 0 && std::signbit(x)) ? -1 : 1;                          \
        return lgamma##f(x);                                                                       \
    }                                                                                              \
    extern "C" inline T cabs##f(_Complex T z) noexcept                                             \
    {                                                                                              \
        return hypot##f(__real__ z, __imag__ z);                                                   \
    }                                                                                              \
    extern "C" inline T carg##f(_Complex T z) noexcept                                             \
    {                                                                                              \
        return atan2##f(__imag__ z, __real__ z);                                                   \
    }                                                                                              \
    extern "C" inline _Complex T cexp##f(_Complex T z) noexcept                                    \
    {                                                                                              \
        const T length = exp##f(__real__ z);                                                       \
        return {length * cos##f(__imag__ z), length * sin##f(__imag__ z)};                         \
    }
                                            RONDO_SYCL_OTHERS(float, f, 32)
                                                RONDO_SYCL_OTHERS(double, , 64)

#undef RONDO_SYCL_VENDOR_LINKAGE
#undef RONDO_SYCL_FORWARD
#undef RONDO_SYCL_UNARY
#undef RONDO_SYCL_BINARY
#undef RONDO_SYCL_OTHERS

                                                    extern "C" inline int memcmp(
                                                        const void *left, const void *right,
                                                        std::size_t bytes) noexcept
{
    int difference = 0;
    for (std::size_t i = 0; difference == 0 && i < bytes; i++) {
        difference = static_cast<const unsigned char *>(left)[i] -
                     static_cast<const unsigned char *>(right)[i];
    }
    return difference;
}

extern "C" inline std::size_t strlen(const char *text) noexcept
{
    std::size_t length = 0;
    while (text[length]) {
        length++;
    }
    return length;
}

extern "C" [[gnu::noreturn]] inline void __assert_fail(const char *condition, const char *file,
                                                       unsigned line, const char *function) noexcept
{
    sycl::detail::isa::fail(condition, file, line, function);
}

#endif

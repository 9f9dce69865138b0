/* What half and bfloat16 share. Both are 16-bit formats laid out as in IEEE 754, and differ only in
 * the width of the exponent.
 *
 * Arithmetic is done in float and then rounded. Rounding twice gives the correctly rounded result
 * of + - * / and sqrt, because float has more than twice the precision of either format. */
#ifndef RONDO_SYCL_MATH_NARROW_FLOAT_HPP
#define RONDO_SYCL_MATH_NARROW_FLOAT_HPP

#include <sycl/math/bit_cast.hpp>

#include <cstdint>
#include <iosfwd>
#include <limits>
#include <string_view> /* the lightest header that has std::hash */

namespace sycl
{

class half;

namespace ext::oneapi
{
class bfloat16;
}

namespace detail
{

template <class T>
inline constexpr bool is_narrow_float =
    std::is_same_v<T, half> || std::is_same_v<T, ext::oneapi::bfloat16>;

template <class T>
inline constexpr bool is_floating = std::is_floating_point_v<T> || is_narrow_float<T>;

template <class T> inline constexpr bool is_number = std::is_arithmetic_v<T> || is_narrow_float<T>;

/* The type that computes for T. */
template <class T> using widened_t = std::conditional_t<is_narrow_float<T>, float, T>;

/* These GPUs convert between half and float in one instruction. SPIR-V would need an extension. */
#if defined(__SYCL_DEVICE_ONLY__) && !defined(__SPIRV__)
#define RONDO_SYCL_CONVERTS_HALF
#endif

template <int ExponentBits> struct narrow_format {
    static constexpr int fraction_bits = 15 - ExponentBits;
    static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
    static constexpr unsigned sign = 0x8000;
    static constexpr unsigned least_normal = 1U << fraction_bits;
    static constexpr unsigned infinity = sign - least_normal;
    static constexpr unsigned quiet_nan = infinity | least_normal / 2;

    static constexpr float decode(std::uint32_t bits)
    {
#ifdef RONDO_SYCL_CONVERTS_HALF
        if (bias == 15 && !__builtin_is_constant_evaluated()) {
            return bit_cast<_Float16>(static_cast<std::uint16_t>(bits));
        }
#endif
        constexpr int shift = 23 - fraction_bits;
        if constexpr (bias == 127) {
            return bit_cast<float>(bits << shift);
        } else {
            constexpr float least_subnormal = 1.0F / (1 << (bias - 1 + fraction_bits));
            std::uint32_t magnitude = bits & ~sign;
            std::uint32_t wide = (magnitude << shift) + ((127U - bias) << 23);
            if (magnitude >= infinity) {
                wide |= 0x7f800000;
            } else if (magnitude < least_normal) {
                wide = bit_cast<std::uint32_t>(static_cast<float>(magnitude) * least_subnormal);
            }
            return bit_cast<float>(wide | (bits & sign) << 16);
        }
    }

    /* Rounds a float or a double to the nearest value, with ties to even. */
    template <class Wide> static constexpr std::uint16_t encode(Wide value)
    {
#ifdef RONDO_SYCL_CONVERTS_HALF
        if (bias == 15 && sizeof(Wide) == 4 && !__builtin_is_constant_evaluated()) {
            return bit_cast<std::uint16_t>(static_cast<_Float16>(value));
        }
#endif
        using Bits = std::conditional_t<sizeof(Wide) == 4, std::uint32_t, std::uint64_t>;
        constexpr int wide_fraction_bits = std::numeric_limits<Wide>::digits - 1;
        constexpr int rebias = std::numeric_limits<Wide>::max_exponent - 1 - bias;
        constexpr Bits implicit_one = Bits{1} << wide_fraction_bits;

        Bits magnitude = bit_cast<Bits>(value) & ~Bits{0} >> 1;
        Bits sign_bit = bit_cast<Bits>(value) >> (8 * sizeof(Bits) - 16) & sign;
        if (magnitude > bit_cast<Bits>(std::numeric_limits<Wide>::infinity())) {
            return static_cast<std::uint16_t>(sign_bit | quiet_nan);
        }

        int exponent = static_cast<int>(magnitude >> wide_fraction_bits) - rebias;
        int dropped = wide_fraction_bits - fraction_bits;
        if (rebias == 0 || exponent > 0) {
            magnitude -= Bits{rebias} * implicit_one;
        } else { /* The result is subnormal or zero. */
            magnitude = implicit_one | (magnitude & (implicit_one - 1));
            dropped = exponent < -fraction_bits ? wide_fraction_bits + 2 : dropped + 1 - exponent;
        }
        /* A carry out of the fraction raises the exponent, as it should. */
        Bits is_odd = magnitude >> dropped & 1;
        Bits rounded = (magnitude + (Bits{1} << (dropped - 1)) - 1 + is_odd) >> dropped;
        return static_cast<std::uint16_t>(sign_bit | (rounded < infinity ? rounded : infinity));
    }

    template <class T> static constexpr std::uint16_t encode_number(T value)
    {
        if constexpr (std::is_same_v<widened_t<T>, float> || sizeof(T) < 4) {
            return encode(static_cast<float>(value));
        } else if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
            /* Round to odd what a double cannot hold, so that the second rounding is right. */
            constexpr T excess = 0x7ff;
            bool is_long = value / (T{1} << 53) != 0 && (value & excess) != 0;
            return encode(static_cast<double>(is_long ? (value & ~excess) | (excess + 1) : value));
        } else {
            return encode(static_cast<double>(value));
        }
    }
};

/* Whether an operator with these operands gives a Narrow. A half yields to a float or a double, as
 * in C++, whereas the extension makes every result with a bfloat16 a bfloat16. */
template <class Narrow, class Other>
inline constexpr bool absorbs =
    std::is_same_v<Narrow, half> ? std::is_integral_v<Other> || std::is_same_v<Other, half>
                                 : is_number<Other>;

template <class Narrow, class L, class R>
using if_result = std::enable_if_t<(std::is_same_v<L, Narrow> && absorbs<Narrow, R>) ||
                                       (std::is_same_v<R, Narrow> && absorbs<Narrow, L>),
                                   Narrow>;

/* Argument-dependent lookup searches the namespaces of base classes, so this one has no functions.
 */
namespace bases
{

/* Comparisons, and the operators that give a wider type, are the built-in ones of float. */
template <class Self, int ExponentBits> class narrow_float
{
  public:
    using format = narrow_format<ExponentBits>;

    narrow_float() = default;

    constexpr narrow_float(float value) : bits_(format::encode(value))
    {
    }

    template <class T, std::enable_if_t<is_number<T>, int> = 0>
    constexpr narrow_float(T value) : bits_(format::encode_number(value))
    {
    }

    constexpr operator float() const
    {
        return format::decode(bits_);
    }

#define RONDO_SYCL_ARITHMETIC(op, assign_op)                                                       \
    template <class L, class R> friend constexpr if_result<Self, L, R> operator op(L lhs, R rhs)   \
    {                                                                                              \
        return static_cast<float>(lhs) op static_cast<float>(rhs);                                 \
    }                                                                                              \
    template <class R, std::enable_if_t<std::is_convertible_v<R, float>, int> = 0>                 \
    friend constexpr Self &operator assign_op(Self &lhs, const R &rhs)                             \
    {                                                                                              \
        return lhs = static_cast<float>(lhs) op static_cast<float>(rhs);                           \
    }
    RONDO_SYCL_ARITHMETIC(+, +=)
    RONDO_SYCL_ARITHMETIC(-, -=)
    RONDO_SYCL_ARITHMETIC(*, *=)
    RONDO_SYCL_ARITHMETIC(/, /=)
#undef RONDO_SYCL_ARITHMETIC

    constexpr Self operator+() const
    {
        return bit_cast<Self>(bits_);
    }

    constexpr Self operator-() const
    {
        return bit_cast<Self>(static_cast<std::uint16_t>(bits_ ^ format::sign));
    }

    friend constexpr Self &operator++(Self &x)
    {
        return x += 1;
    }

    friend constexpr Self &operator--(Self &x)
    {
        return x -= 1;
    }

    friend constexpr Self operator++(Self &x, int)
    {
        Self old = x;
        ++x;
        return old;
    }

    friend constexpr Self operator--(Self &x, int)
    {
        Self old = x;
        --x;
        return old;
    }

    template <class Char, class Traits>
    friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                        Self &x)
    {
        double value = x;
        in >> value;
        x = value;
        return in;
    }

  private:
    std::uint16_t bits_;
};

} // namespace bases

/* The members of std::numeric_limits. The rest are as for float. */
template <class T> struct narrow_limits : std::numeric_limits<float> {
    static constexpr int digits = T::format::fraction_bits + 1;
    static constexpr int min_exponent = 2 - T::format::bias;
    static constexpr int max_exponent = 1 + T::format::bias;
    static constexpr bool is_iec559 = std::is_same_v<T, half>;
    /* 301 / 1000 stands for log10(2). */
    static constexpr int digits10 = (digits - 1) * 301 / 1000;
    static constexpr int max_digits10 = digits * 301 / 1000 + 2;
    static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;
    static constexpr int max_exponent10 = max_exponent * 301 / 1000;

#define RONDO_SYCL_LIMIT(name, bits)                                                               \
    static constexpr T name() noexcept                                                             \
    {                                                                                              \
        return bit_cast<T>(static_cast<std::uint16_t>(bits));                                      \
    }
    RONDO_SYCL_LIMIT(min, T::format::least_normal)
    RONDO_SYCL_LIMIT(max, T::format::infinity - 1)
    RONDO_SYCL_LIMIT(lowest, T::format::sign | (T::format::infinity - 1))
    RONDO_SYCL_LIMIT(epsilon, T::format::encode(1.0F / T::format::least_normal))
    RONDO_SYCL_LIMIT(round_error, T::format::encode(0.5F))
    RONDO_SYCL_LIMIT(infinity, T::format::infinity)
    RONDO_SYCL_LIMIT(quiet_NaN, T::format::quiet_nan)
    RONDO_SYCL_LIMIT(signaling_NaN, T::format::infinity | T::format::least_normal / 4)
    RONDO_SYCL_LIMIT(denorm_min, 1)
#undef RONDO_SYCL_LIMIT
};

} // namespace detail
} // namespace sycl

#endif

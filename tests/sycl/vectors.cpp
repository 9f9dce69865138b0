/* vec, its swizzles and marray. */
#define SYCL_SIMPLE_SWIZZLES
#include "harness/harness.hpp"

#include <sycl/math/all.hpp>

#include <climits>
#include <initializer_list>

using sycl::float2, sycl::float3, sycl::float4, sycl::half, sycl::int2, sycl::int3, sycl::int4;
using sycl::marray, sycl::rounding_mode, sycl::vec;

namespace
{

template <class Array>
bool holds(const Array &array, std::initializer_list<typename Array::value_type> expected)
{
    using Index = sycl::detail::index_t<Array>;
    Index i = 0;
    for (auto value : expected) {
        if (static_cast<std::size_t>(i) == Array::size() || array[i++] != value) {
            return false;
        }
    }
    return expected.size() == Array::size();
}

template <class To, rounding_mode Mode, class From> To converted(From value)
{
    return vec<From, 1>(value).template convert<To, Mode>()[0];
}

template <class L, class R, class = void> constexpr bool can_add = false;
template <class L, class R>
constexpr bool can_add<L, R, std::void_t<decltype(std::declval<L>() + std::declval<R>())>> = true;

template <class L, class = void> constexpr bool can_add_to = false;
template <class L>
constexpr bool can_add_to<L, std::void_t<decltype(std::declval<L>() += 1)>> = true;

template <class L, class = void> constexpr bool can_complement = false;
template <class L> constexpr bool can_complement<L, std::void_t<decltype(~L())>> = true;

/* Argument-dependent lookup must offer a program none of the layer's helpers. */
template <class X, class = void> constexpr bool finds_a_helper = false;
template <class X>
constexpr bool finds_a_helper<X, std::void_t<decltype(element_at(std::declval<X &>(), 0))>> = true;

} // namespace

static_assert(!finds_a_helper<half> && !finds_a_helper<float4> && !finds_a_helper<sycl::mint2>);
static_assert(sizeof(float3) == 16 && float3::byte_size() == 16);
static_assert(alignof(float3) == 16);
static_assert(sizeof(sycl::double16) == 128 && alignof(sycl::double16) == 64);
static_assert(sizeof(sycl::half2) == 4 && sizeof(marray<marray<char, 3>, 2>) == 6);
static_assert(std::is_trivial_v<sycl::half4> && std::is_standard_layout_v<float4>);
static_assert(std::is_trivially_copyable_v<sycl::mfloat3> && alignof(sycl::mfloat4) == 4);

static_assert(!std::is_convertible_v<int, int2> && std::is_convertible_v<int, vec<int, 1>>);
static_assert(!std::is_constructible_v<int4, int2, int> && !std::is_constructible_v<int2, float2>);
static_assert(!can_add<int2, int4> && !can_add<int2, float2> && !can_add<int2, sycl::mint2>);
static_assert(can_complement<int2> && !can_complement<sycl::half2>);
static_assert(can_add_to<decltype(std::declval<int2 &>().yx())>);
static_assert(!can_add_to<decltype(std::declval<int2 &>().xx())>);
static_assert(!can_add_to<decltype(std::declval<const int2 &>().yx())>);
static_assert(can_add_to<int2 &> && !can_add_to<const int2 &>);

static_assert(std::is_same_v<decltype(sycl::double2() < 1), sycl::long2>);
static_assert(std::is_same_v<decltype(sycl::mdouble2() < 1), sycl::mbool2>);
static_assert(std::is_same_v<decltype(vec(1.0F, 2.0F)), float2>);
static_assert((int4(int2(1, 2), 3, 4) * 2).w() == 8 && marray<int, 3>(7)[2] == 7);

SYCL_TEST(constructors_join_scalars_and_slices)
{
    float4 v(1, float2(2, 3), 4.0);
    CHECK(holds(v, {1, 2, 3, 4}));
    CHECK(holds(sycl::float8(v.wz(), v, v.x(), half(9)), {4, 3, 1, 2, 3, 4, 1, 9}));
    CHECK(holds(marray<int, 5>(1, sycl::mint3(7), 2), {1, 7, 7, 7, 2}));
    CHECK(holds(marray<int, 2>(), {0, 0}));
    CHECK(holds(int2{v.size()}, {4, 4}));
    v = 5;
    CHECK(holds(v, {5, 5, 5, 5}));
}

SYCL_TEST(operators_take_a_scalar_on_either_side)
{
    int4 v(1, 2, 3, 4);
    CHECK(holds(10 - v, {9, 8, 7, 6}));
    CHECK(holds(v % 2, {1, 0, 1, 0}));
    CHECK(holds((1 << v.xy()) | v.zw(), {3, 4}));
    CHECK(holds(-v >> 1, {-1, -1, -2, -2}));
    CHECK(holds(v * 1.9, {1, 2, 3, 4})); /* The scalar is converted first. */
    CHECK(holds(sycl::mhalf2(1, 3) / 2, {0.5F, 1.5F}));
    CHECK(holds(sycl::ushort2(65535) * sycl::ushort2(65535), {1, 1}));
    CHECK(holds(~vec<std::byte, 2>(std::byte{15}) & std::byte{60}, {std::byte{48}, std::byte{48}}));
    CHECK(holds(vec<std::byte, 1>(std::byte{200}) + std::byte{57}, {std::byte{1}}));
    CHECK(holds(v++, {1, 2, 3, 4}));
    CHECK(holds(--v.yw(), {2, 4}));
    CHECK(holds(v, {2, 2, 4, 4}));
}

SYCL_TEST(true_is_minus_one_in_a_vec)
{
    float3 v(0, 1, NAN);
    CHECK(holds(v < 1, {-1, 0, 0}));
    CHECK(holds(v != v.xyz(), {0, 0, -1}));
    CHECK(holds(!v, {-1, 0, 0}));
    CHECK(holds(v && 2, {0, -1, -1}));
    CHECK(holds(sycl::mint2(1, 2) >= 2, {false, true}));
}

SYCL_TEST(swizzles_compose_and_write_through)
{
    sycl::int8 v(0, 1, 2, 3, 4, 5, 6, 7);
    CHECK(holds(v.hi().odd(), {5, 7}));
    CHECK(holds(v.swizzle<7, 7, 0>().zx(), {0, 7}));
    v.even().lo() = {8, 9};
    v.odd() = -1;
    v.hi().even() *= v.lo().even();
    v.hi().wz().x() = 3;
    CHECK(holds(v, {8, -1, 9, -1, 32, -1, 54, 3}));
}

SYCL_TEST(an_assignment_may_overlap_its_source)
{
    int4 v(1, 2, 3, 4);
    v.xy() = v.yx();
    CHECK(holds(v, {2, 1, 3, 4}));
    v = v.wzyx();
    CHECK(holds(v, {4, 3, 1, 2}));
    v.yzwx() = v;
    CHECK(holds(v, {2, 4, 3, 1}));
    v *= v.x();
    CHECK(holds(v, {4, 8, 6, 2}));
    v += v.wxyz();
    CHECK(holds(v, {6, 12, 14, 8}));
}

SYCL_TEST(the_missing_fourth_element_overwrites_nothing)
{
    int4 v(1, 2, 3, 4);
    v.xyz().hi() = int2(7, 8);
    v.xyz().odd() = int2(5, 6);
    CHECK(holds(v, {1, 5, 7, 4}));
}

SYCL_TEST(one_element_is_a_scalar)
{
    vec<half, 1> one = 2.5F;
    int4 v(1, 2, 3, 4);
    double z = v.swizzle<sycl::elem::z>();
    CHECK_EQUAL(z, 3.0);
    CHECK_EQUAL(static_cast<int>(one), 2);
    CHECK(holds(v.swizzle<1>() * v, {2, 4, 6, 8}));
    CHECK(vec<int, 1>(1) + vec<float, 1>(0.5F) == 1.5F);
}

SYCL_TEST(a_class_derived_from_vec_has_its_operators)
{
    struct color : float3 {
        using float3::float3;
    };
    color c(1, 2, 2);
    c *= 2;
    CHECK(holds(c + c, {4, 8, 8}));
    CHECK_EQUAL(sycl::length(c), 6.0F);
}

SYCL_TEST(load_and_store_step_by_the_number_of_elements)
{
    int memory[7] = {0, 1, 2, 3, 4, 5, 6};
    int3 v;
    v.load(1, memory);
    CHECK(holds(v, {3, 4, 5}));
    v.zyx().store(0, memory);
    v.zx().load(1, memory);
    CHECK(holds(v, {3, 4, 3}));
    CHECK(memory[0] == 5 && memory[2] == 3 && memory[3] == 3);
    CHECK(holds(float2(1, -2).yx().as<sycl::uint2>(), {0xc0000000, 0x3f800000}));
}

SYCL_TEST(convert_obeys_the_rounding_mode)
{
    constexpr auto rte = rounding_mode::rte, rtz = rounding_mode::rtz;
    constexpr auto rtp = rounding_mode::rtp, rtn = rounding_mode::rtn;
    float4 v(2.5F, 3.5F, -2.7F, -0.2F);
    CHECK(holds(v.convert<int>(), {2, 4, -3, 0}));
    CHECK(holds(v.convert<int, rtz>(), {2, 3, -2, 0}));
    CHECK(holds(v.convert<int, rtp>(), {3, 4, -2, 0}));
    CHECK(holds(v.convert<int, rtn>(), {2, 3, -3, -1}));

    CHECK((converted<float, rte>(16777217) == 16777216.0F));
    CHECK((converted<float, rtp>(16777217) == 16777218.0F));
    CHECK((converted<float, rtz>(-16777219) == -16777218.0F));
    CHECK((converted<float, rtn>(INT_MIN) == -0x1p31F));
    CHECK((converted<double, rtz>(ULLONG_MAX) == 0x1p64 - 2048));
    CHECK((converted<double, rtp>(0x7fffffffffffffffLL) == 0x1p63));
    CHECK((converted<float, rtn>(0.1) == std::nextafter(0.1F, 0.0F)));
    CHECK((converted<float, rtp>(1e-300) == 0x1p-149F));
    CHECK((converted<half, rtz>(-70000) == -65504));
    CHECK((converted<half, rtn>(1e9F) == 65504));
    CHECK((converted<half, rtz>(INFINITY) == INFINITY));
}

SYCL_TEST(a_compound_assignment_takes_a_list_in_braces)
{
    sycl::int4 four(1);
    four += {1, 2, 3, 4};
    four.lo() *= {10, 100};
    CHECK(four.x() == 20 && four.y() == 300 && four.w() == 5);
    sycl::marray<int, 2> two(7);
    two -= {1, 2};
    CHECK(two[0] == 6 && two[1] == 5);
}

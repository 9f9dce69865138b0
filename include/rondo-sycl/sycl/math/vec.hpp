/* vec is a short vector with OpenCL's layout, and a swizzle is a view of some of its elements. */
#ifndef RONDO_SYCL_MATH_VEC_HPP
#define RONDO_SYCL_MATH_VEC_HPP

#include <sycl/math/vec_members.hpp>

namespace sycl
{
namespace detail::bases
{

/* The indexes are data, not template arguments, so that all swizzles of one size share a class and
 * its operators. That keeps compiling quick, and the optimizer folds the indexes away.
 * Element is const in a view of a const vec. Distinct says that no index is repeated. */
template <class Element, int N, bool Distinct>
class swizzled : public vec_members<swizzled<Element, N, Distinct>, std::remove_const_t<Element>, N>
{
    using T = std::remove_const_t<Element>;

  public:
    static constexpr bool is_writable = Distinct && !std::is_const_v<Element>;

    swizzled(const swizzled &) = delete;

    constexpr Element &operator[](int index) const
    {
        return elements_[indexes_[index]];
    }

    constexpr const swizzled &operator=(const swizzled &from) const
    {
        return scatter(from);
    }

    template <class From,
              std::enable_if_t<makes_up<vec<T, N>, From> || std::is_convertible_v<const From &, T>,
                               int> = 0>
    constexpr const swizzled &operator=(const From &from) const
    {
        return scatter(vec<T, N>(as_operand<vec<T, N>>(from)));
    }

    /* For a braced list. */
    constexpr const swizzled &operator=(const vec<T, N> &from) const
    {
        return scatter(from);
    }

    template <class Pointer> void load(std::size_t offset, Pointer from) const
    {
        vec<T, N> loaded;
        loaded.load(offset, from);
        scatter(loaded);
    }

  private:
    template <class, int> friend class sycl::vec;
    template <class, int, bool> friend class swizzled;
    template <class, class, int> friend class vec_members;

    constexpr swizzled(Element *elements, index_list indexes)
        : elements_(elements), indexes_(indexes)
    {
    }

    template <int Size, bool StillDistinct>
    constexpr const swizzled<Element, Size, StillDistinct> view(index_list outer) const
    {
        index_list composed{};
#pragma GCC unroll 16
        for (int i = 0; i < Size; i++) {
            composed.set(i, indexes_[outer[i]]);
        }
        return {elements_, composed};
    }

    /* `from` is a copy, since the source may overlap this view. index_list::half_of explains the
     * descending order. */
    constexpr const swizzled &scatter(vec<T, N> from) const
    {
        static_assert(is_writable,
                      "A swizzle of a const vec, or one that repeats an element, is read-only.");
#pragma GCC unroll 16
        for (int i = N - 1; i >= 0; i--) {
            (*this)[i] = from[i];
        }
        return *this;
    }

    Element *elements_;
    index_list indexes_;
};

} // namespace detail::bases

template <class T, int N> class vec : public detail::bases::vec_members<vec<T, N>, T, N>
{
    static_assert((detail::is_number<T> ||
                   std::is_same_v<T, std::byte>)&&std::is_same_v<T, std::remove_cv_t<T>>,
                  "The elements of a vec must be numbers or bytes, without const or volatile.");

  public:
    vec() = default;

    template <class U, std::enable_if_t<(N > 1) && std::is_convertible_v<const U &, T>, int> = 0>
    explicit constexpr vec(const U &value) : elements_{}
    {
        *this = value;
    }

    template <class First, class... Rest,
              std::enable_if_t<detail::makes_up<vec, First, Rest...>, int> = 0>
    constexpr vec(const First &first, const Rest &...rest) : elements_{}
    {
        [[maybe_unused]] T *next = detail::append_part<vec>(elements_, first);
        ((next = detail::append_part<vec>(next, rest)), ...);
    }

    template <class U, std::enable_if_t<std::is_convertible_v<const U &, T>, int> = 0>
    constexpr vec &operator=(const U &value)
    {
        T converted = static_cast<T>(value);
        for (int i = 0; i < N; i++) {
            elements_[i] = converted;
        }
        return *this;
    }

    constexpr T &operator[](int index)
    {
        return elements_[index];
    }
    constexpr const T &operator[](int index) const
    {
#ifdef __SYCL_DEVICE_ONLY__
        /* Knowing the alignment, the compiler loads all elements with one instruction. */
        if (!__builtin_is_constant_evaluated()) {
            return static_cast<const T *>(__builtin_assume_aligned(elements_, alignof(vec)))[index];
        }
#endif
        return elements_[index];
    }

    void load(std::size_t offset, const T *from)
    {
        for (std::size_t i = 0; i < N; i++) {
            elements_[i] = from[offset * N + i];
        }
    }

    template <access::address_space Space, access::decorated Decorated, class U>
    void load(std::size_t offset, multi_ptr<U, Space, Decorated> from)
    {
        load(offset, from.get());
    }

  private:
    template <class, class, int> friend class detail::bases::vec_members;

    static constexpr std::size_t stored = N == 3 ? 4 : N;

    template <int Size, bool Distinct>
    constexpr const detail::bases::swizzled<T, Size, Distinct> view(detail::index_list indexes)
    {
        return {elements_, indexes};
    }

    template <int Size, bool Distinct>
    constexpr const detail::bases::swizzled<const T, Size, Distinct>
    view(detail::index_list indexes) const
    {
        return {elements_, indexes};
    }

    alignas(sizeof(T) * stored < 64 ? sizeof(T) * stored : 64) T elements_[stored];
};

template <class T, class... U, std::enable_if_t<(std::is_same_v<T, U> && ...), int> = 0>
vec(T, U...) -> vec<T, sizeof...(U) + 1>;

template <class T, int N, bool Distinct>
vec(detail::bases::swizzled<T, N, Distinct>) -> vec<std::remove_const_t<T>, N>;

} // namespace sycl

#endif

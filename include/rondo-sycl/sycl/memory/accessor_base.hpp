/* What all accessors of buffers share: their constructors, their shape and their elements. */
#ifndef RONDO_SYCL_MEMORY_ACCESSOR_BASE_HPP
#define RONDO_SYCL_MEMORY_ACCESSOR_BASE_HPP

#include <sycl/memory/box_iterator.hpp>
#include <sycl/memory/buffer.hpp>
#include <sycl/memory/multi_ptr.hpp>

namespace sycl
{

namespace detail::bases
{
struct accessor_tag {
};
} // namespace detail::bases

namespace property
{
struct no_init : detail::property_of<detail::bases::accessor_tag> {
};
} // namespace property

inline constexpr property::no_init no_init;
inline constexpr property::no_init noinit; /* the spelling of the provisional specification */

namespace detail
{

void require(handler &group, const access_request &request);

namespace bases
{

/* Only an accessor for the host's own use owns anything. */
template <target Target> struct host_hold {
};

template <> struct host_hold<target::host_buffer> {
    shared<counted> hold;
};

template <typename T, int Dimensions, access_mode Mode, target Target>
class accessor_base : public accessor_tag, host_hold<Target>
{
    static_assert(Dimensions >= 0 && Dimensions <= 3, "an accessor has 0 to 3 dimensions");
    static_assert(Target < target::image, "Rondo's SYCL does not support images");
    static_assert(!std::is_const_v<T> || Mode == access_mode::read,
                  "an accessor of const elements can only read");

    static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;
    static constexpr bool is_atomic = Mode == access_mode::atomic;
    static constexpr bool is_for_host = Target == target::host_buffer;

    using shape = range<rank>;
    using place = id<rank>;
    using tag = mode_tag_t<Mode>;
    using list = property_list;

    template <typename U>
    using if_element =
        std::enable_if_t<std::is_same_v<std::remove_const_t<U>, std::remove_const_t<T>> &&
                             (Mode == access_mode::read || !std::is_const_v<U>),
                         int>;

    template <typename Property>
    using if_dynamic =
        std::enable_if_t<!ext::oneapi::is_compile_time_property<Property>::value, int>;

  public:
    using value_type = std::conditional_t<Mode == access_mode::read, const T, T>;
    using reference = value_type &;
    using const_reference = const T &;
    using iterator = std::conditional_t<rank == 1, value_type *, box_iterator<value_type>>;
    using const_iterator = std::conditional_t<rank == 1, const T *, box_iterator<const T>>;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = std::reverse_iterator<const_iterator>;
    using difference_type = std::ptrdiff_t;
    using size_type = std::size_t;

  private:
    struct not_an_element {
    };
    using element = std::conditional_t<is_atomic, atomic<T>, reference>;

  public:
    accessor_base() = default;

    /* After the buffer come an optional handler, range, offset, tag and list of properties. */
#define RONDO_SYCL_CONSTRUCTORS(group, size, offset, ...)                                          \
    template <typename U, typename A, if_element<U> = 0>                                           \
    accessor_base(buffer<U, rank, A> &from, __VA_ARGS__ const list &properties = {})               \
        : accessor_base(from.state(), from.get_range(), group, size, offset, properties)           \
    {                                                                                              \
    }                                                                                              \
    template <typename U, typename A, if_element<U> = 0>                                           \
    accessor_base(buffer<U, rank, A> &from, __VA_ARGS__ tag, const list &properties = {})          \
        : accessor_base(from.state(), from.get_range(), group, size, offset, properties)           \
    {                                                                                              \
    }

    RONDO_SYCL_CONSTRUCTORS(nullptr, all_of(from.get_range()), place(), )
    RONDO_SYCL_CONSTRUCTORS(nullptr, size, place(), shape size, )
    RONDO_SYCL_CONSTRUCTORS(nullptr, size, offset, shape size, place offset, )
    RONDO_SYCL_CONSTRUCTORS(&group, all_of(from.get_range()), place(), handler &group, )
    RONDO_SYCL_CONSTRUCTORS(&group, size, place(), handler &group, shape size, )
    RONDO_SYCL_CONSTRUCTORS(&group, size, offset, handler &group, shape size, place offset, )
#undef RONDO_SYCL_CONSTRUCTORS

    /* clang-format off */
    bool is_placeholder() const { return bound_.seal != 0; }
    size_type size() const noexcept { return size_.size(); }
    size_type byte_size() const noexcept { return size() * sizeof(T); }
    size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(T); }
    size_type get_size() const noexcept { return byte_size(); }
    size_type get_count() const noexcept { return size(); }
    bool empty() const noexcept { return size() == 0; }
    shape get_range() const { return size_; }
    place get_offset() const { return offset_; }

    iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
    const_iterator cbegin() const noexcept { return begin(); }
    const_iterator cend() const noexcept { return end(); }
    reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
    reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
    const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
    const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }
    /* clang-format on */

    iterator begin() const noexcept
    {
        value_type *first = data() + index_of(place());
        if constexpr (rank == 1) {
            return first;
        } else {
            const auto count = [](size_type n) { return static_cast<difference_type>(n); };
            const size_type columns = size_[rank - 1], rows = size_[rank - 2];
            return {first,
                    {count(columns), count(rows), count(whole_[rank - 1] - columns),
                     count((whole_[rank - 2] - rows) * whole_[rank - 1])}};
        }
    }

    element operator[](place index) const
    {
        return at(index_of(index));
    }

    /* A type that converts to an id, such as an item, takes the overload above. */
    template <typename Index, std::enable_if_t<std::is_convertible_v<Index, size_type> &&
                                                   (std::is_integral_v<Index> ||
                                                    !std::is_convertible_v<Index, place>),
                                               int> = 0>
    decltype(auto) operator[](Index index) const
    {
        const size_type first = offset_[0] + static_cast<size_type>(index);
        if constexpr (rank == 1) {
            return at(first);
        } else if constexpr (rank == 2) {
            return subscript<value_type, 1, element>{data() + first * whole_[1] + offset_[1], 1};
        } else {
            return subscript<value_type, 2, element>{
                data() + (first * whole_[1] + offset_[1]) * whole_[2] + offset_[2], whole_[2]};
        }
    }

    /* An accessor of no dimensions stands for its element. Any other converts to nothing useful. */
    operator std::conditional_t<Dimensions == 0, element, not_an_element>() const
    {
        static_assert(Dimensions == 0, "only an accessor of no dimensions converts to a value");
        return at(0);
    }

    template <typename Property, if_dynamic<Property> = 0> bool has_property() const noexcept
    {
        return std::is_same_v<Property, property::no_init> && bound_.has_no_init();
    }

    template <typename Property, if_dynamic<Property> = 0> Property get_property() const
    {
        return (bound_.has_no_init() ? list(no_init) : list()).template get_property<Property>();
    }

    friend bool operator==(const accessor_base &a, const accessor_base &b)
    {
        return a.bound_.id == b.bound_.id;
    }

    friend bool operator!=(const accessor_base &a, const accessor_base &b)
    {
        return !(a == b);
    }

    /* For the library. */
    access_request request() const
    {
        return {bound_, box_of<rank>(sizeof(T), whole_, offset_, size_), Mode,
                Target == target::host_task};
    }

  protected:
    template <typename, int, access_mode, target> friend class accessor_base;

    template <typename U, access_mode Other>
    accessor_base(const accessor_base<U, Dimensions, Other, Target> &other, int)
        : host_hold<Target>(other), bound_(other.bound_), whole_(other.whole_), size_(other.size_),
          offset_(other.offset_)
    {
    }

    value_type *data() const
    {
        return static_cast<value_type *>(bound_.data);
    }

  private:
    accessor_base(buffer_state &from, shape whole, handler *group, shape size, place offset,
                  const list &properties)
        : whole_(whole), size_(size), offset_(offset)
    {
        bound_ = from.bind(request().part, Mode, properties, !group && !is_for_host);
        if constexpr (is_for_host) {
            this->hold = acquire_on_host(request());
        } else if (group) {
            require(*group, request());
        }
    }

    static shape all_of(shape whole)
    {
        if constexpr (Dimensions == 0) {
            return whole.size() == 0 ? 0 : 1;
        }
        return whole;
    }

    size_type index_of(const place &index) const
    {
        size_type linear = offset_[0] + index[0];
        if constexpr (rank > 1) {
            linear = linear * whole_[1] + offset_[1] + index[1];
        }
        if constexpr (rank > 2) {
            linear = linear * whole_[2] + offset_[2] + index[2];
        }
        return linear;
    }

    element at(size_type index) const
    {
        if constexpr (is_atomic) {
            return element(global_ptr<T>(data() + index));
        } else {
            return data()[index];
        }
    }

    binding bound_;
    shape whole_, size_;
    place offset_;
};

} // namespace bases

using bases::accessor_base;

} // namespace detail
} // namespace sycl

#endif

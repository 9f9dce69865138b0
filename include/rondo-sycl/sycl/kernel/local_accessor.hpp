/* local_accessor: memory that the items of a work-group share. It holds only an offset into the
 * running group's local memory, so a closure that captures one can be copied as bytes. */
#ifndef RONDO_SYCL_KERNEL_LOCAL_ACCESSOR_HPP
#define RONDO_SYCL_KERNEL_LOCAL_ACCESSOR_HPP

#include <iterator>
#include <sycl/core/property_list.hpp>
#include <sycl/kernel/commands.hpp>
#include <sycl/memory/access.hpp>

namespace sycl
{

template <typename T, int Dimensions>
class local_accessor : public detail::with_properties<local_accessor<T, Dimensions>>
{
    static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;
    using only_if_scalar = std::conditional_t<Dimensions == 0, T &, detail::no_number>;

  public:
    using value_type = T;
    using reference = T &;
    using const_reference = const T &;
    template <access::decorated IsDecorated>
    using accessor_ptr = multi_ptr<T, access::address_space::local_space, IsDecorated>;
    using iterator = T *;
    using const_iterator = const T *;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = std::reverse_iterator<const_iterator>;
    using difference_type = std::ptrdiff_t;
    using size_type = std::size_t;

    local_accessor() = default;

    template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
    local_accessor(detail::kernel_commands &group_handler, const property_list & = {})
        : range_(1), memory_(reserve(group_handler))
    {
    }

    template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
    local_accessor(range<rank> count, detail::kernel_commands &group_handler,
                   const property_list & = {})
        : range_(count), memory_(reserve(group_handler))
    {
    }

    template <typename U,
              std::enable_if_t<!std::is_const_v<U> && std::is_same_v<const U, T>, int> = 0>
    local_accessor(const local_accessor<U, Dimensions> &other)
        : range_(other.range_), memory_(other.memory_)
    {
    }

    void swap(local_accessor &other)
    {
        std::swap(*this, other);
    }

    size_type size() const noexcept
    {
        return range_.size();
    }

    size_type byte_size() const noexcept
    {
        return size() * sizeof(T);
    }

    size_type max_size() const noexcept
    {
        return PTRDIFF_MAX / sizeof(T);
    }

    bool empty() const noexcept
    {
        return size() == 0;
    }

    size_type get_count() const noexcept
    {
        return size();
    }

    size_type get_size() const noexcept
    {
        return byte_size();
    }

    range<rank> get_range() const
    {
        return range_;
    }

    property_list properties() const
    {
        return {};
    }

    operator only_if_scalar() const
    {
        return *begin();
    }

    /* NOLINTBEGIN(misc-unconventional-assign-operator): it assigns to the element. */
    template <int D = Dimensions, std::enable_if_t<D == 0 && !std::is_const_v<T>, int> = 0>
    RONDO_SYCL_TRANSPARENT const local_accessor &operator=(const T &value) const
    {
        *begin() = value;
        return *this;
    }
    /* NOLINTEND(misc-unconventional-assign-operator) */

    reference operator[](id<rank> index) const
    {
        return begin()[detail::linear_id(index, shape())];
    }

    /* As a template, this yields to the overload above for an item, which converts to both. */
    template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
    decltype(auto) operator[](std::size_t index) const
    {
        if constexpr (D == 1) {
            return begin()[index];
        } else if constexpr (D == 2) {
            return detail::subscript<T, 1>{begin() + index * shape()[1], 1};
        } else {
            return detail::subscript<T, 2>{begin() + index * range_[1] * shape()[2], shape()[2]};
        }
    }

    accessor_ptr<access::decorated::legacy> get_pointer() const noexcept
    {
        return get_multi_ptr<access::decorated::legacy>();
    }

    template <access::decorated IsDecorated>
    accessor_ptr<IsDecorated> get_multi_ptr() const noexcept
    {
        return accessor_ptr<IsDecorated>(begin());
    }

    iterator begin() const noexcept
    {
        return static_cast<T *>(detail::local_memory(memory_.offset, byte_size()));
    }

    iterator end() const noexcept
    {
        return begin() + size();
    }

    const_iterator cbegin() const noexcept
    {
        return begin();
    }

    const_iterator cend() const noexcept
    {
        return end();
    }

    reverse_iterator rbegin() const noexcept
    {
        return reverse_iterator(end());
    }

    reverse_iterator rend() const noexcept
    {
        return reverse_iterator(begin());
    }

    const_reverse_iterator crbegin() const noexcept
    {
        return rbegin();
    }

    const_reverse_iterator crend() const noexcept
    {
        return rend();
    }

    friend bool operator==(const local_accessor &left, const local_accessor &right)
    {
        return left.memory_.owner == right.memory_.owner &&
               left.memory_.offset == right.memory_.offset;
    }

    friend bool operator!=(const local_accessor &left, const local_accessor &right)
    {
        return !(left == right);
    }

  private:
    template <typename, int> friend class local_accessor;
    friend std::hash<local_accessor>;

    RONDO_SYCL_TRANSPARENT range<rank> shape() const
    {
        range<rank> same = range_;
        if constexpr (rank > 1) {
            same[rank - 1] = detail::local_row_length<T>(same[rank - 1]);
        }
        return same;
    }

    detail::local_reservation reserve(detail::kernel_commands &group_handler) const
    {
        if constexpr (rank > 1) {
            detail::kernel_resources::note_row(group_handler, range_[rank - 1] * sizeof(T));
        }
        return detail::kernel_resources::reserve(group_handler, size(), sizeof(T), alignof(T),
                                                 detail::is_checked);
    }

    range<rank> range_;
    detail::local_reservation memory_ = {};
};

} // namespace sycl

template <typename T, int Dimensions> struct std::hash<sycl::local_accessor<T, Dimensions>> {
    std::size_t operator()(const sycl::local_accessor<T, Dimensions> &memory) const noexcept
    {
        return memory.memory_.owner + memory.memory_.offset;
    }
};

#endif

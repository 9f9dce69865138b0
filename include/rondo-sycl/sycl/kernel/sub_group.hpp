/* sub_group: a run of consecutive items of a work-group. The last one may be short. */
#ifndef RONDO_SYCL_KERNEL_SUB_GROUP_HPP
#define RONDO_SYCL_KERNEL_SUB_GROUP_HPP

#include <sycl/core/memory_model.hpp>
#include <sycl/kernel/atomic_fence.hpp>
#include <sycl/kernel/primitives.hpp>
#include <sycl/kernel/range.hpp>

namespace sycl
{

template <typename T, int Count> class vec;

class sub_group
{
    template <typename Pointer>
    using element = std::remove_cv_t<std::remove_reference_t<decltype(*std::declval<Pointer>())>>;

  public:
    using id_type = id<1>;
    using range_type = range<1>;
    using linear_id_type = std::uint32_t;
    static constexpr int dimensions = 1;
    static constexpr memory_scope fence_scope = memory_scope::sub_group;

    sub_group() = delete;

    id<1> get_group_id() const noexcept
    {
        return get_group_linear_id();
    }

    id<1> get_local_id() const noexcept
    {
        return get_local_linear_id();
    }

    range<1> get_local_range() const noexcept
    {
        return get_local_linear_range();
    }

    range<1> get_group_range() const noexcept
    {
        return get_group_linear_range();
    }

    range<1> get_max_local_range() const noexcept
    {
        return width_;
    }

    std::uint32_t get_group_linear_id() const noexcept
    {
        return index_ / width_;
    }

    std::uint32_t get_local_linear_id() const noexcept
    {
        return index_ % width_;
    }

    std::uint32_t get_group_linear_range() const noexcept
    {
        return (item_count_ + width_ - 1) / width_;
    }

    std::uint32_t get_local_linear_range() const noexcept
    {
        const std::uint32_t rest = item_count_ - get_group_linear_id() * width_;
        return rest < width_ ? rest : width_;
    }

    bool leader() const noexcept
    {
        return get_local_linear_id() == 0;
    }

    friend bool operator==(const sub_group &left, const sub_group &right) noexcept
    {
        return left.get_group_linear_id() == right.get_group_linear_id();
    }

    friend bool operator!=(const sub_group &left, const sub_group &right) noexcept
    {
        return !(left == right);
    }

    friend detail::meeting meeting_of(const sub_group &member)
    {
        return {RONDO_SCOPE_SUB_GROUP, member.index_, member.item_count_, member.width_};
    }

    /* The rest are DPC++'s spellings from before the group functions. */

    RONDO_SYCL_TRANSPARENT void barrier(access::fence_space = access::fence_space::global_and_local,
                                        detail::barrier_site site = detail::barrier_site()) const
    {
        detail::barrier(meeting_of(*this), site);
    }

    template <typename T> RONDO_SYCL_TRANSPARENT T shuffle(T value, id<1> source) const
    {
        return detail::shuffle(meeting_of(*this), value, source[0]);
    }

    template <typename T> RONDO_SYCL_TRANSPARENT T shuffle_down(T value, std::uint32_t delta) const
    {
        return shuffle(value, get_local_id() + delta);
    }

    template <typename T> RONDO_SYCL_TRANSPARENT T shuffle_up(T value, std::uint32_t delta) const
    {
        return shuffle(value, get_local_id() - delta);
    }

    template <typename T> RONDO_SYCL_TRANSPARENT T shuffle_xor(T value, id<1> mask) const
    {
        return shuffle(value, get_local_id() ^ mask);
    }

    /* Loads and stores are striped: consecutive items touch consecutive elements. */

    template <typename T> RONDO_SYCL_TRANSPARENT std::remove_cv_t<T> load(T *source) const
    {
        return const_cast<const std::remove_cv_t<T> *>(source)[get_local_linear_id()];
    }

    template <typename Pointer, std::enable_if_t<std::is_class_v<Pointer>, int> = 0>
    RONDO_SYCL_TRANSPARENT element<Pointer> load(Pointer source) const
    {
        return load(source.get());
    }

    template <int Count, typename T = void, typename Pointer>
    RONDO_SYCL_TRANSPARENT vec<element<Pointer>, Count> load(Pointer source) const
    {
        vec<element<Pointer>, Count> loaded;
        for (int i = 0; i < Count; i++) {
            loaded[i] = load(&*source + stripe(i));
        }
        return loaded;
    }

    template <typename T>
    RONDO_SYCL_TRANSPARENT void store(T *destination, const std::remove_cv_t<T> &value) const
    {
        destination[get_local_linear_id()] = value;
    }

    template <typename Pointer, std::enable_if_t<std::is_class_v<Pointer>, int> = 0>
    RONDO_SYCL_TRANSPARENT void store(Pointer destination, const element<Pointer> &value) const
    {
        store(destination.get(), value);
    }

    template <int Count, typename T, typename Pointer,
              std::enable_if_t<std::is_same_v<element<Pointer>, T>, int> = 0>
    RONDO_SYCL_TRANSPARENT void store(Pointer destination, const vec<T, Count> &values) const
    {
        for (int i = 0; i < Count; i++) {
            store(&*destination + stripe(i), values[i]);
        }
    }

  private:
    friend detail::builder;

    sub_group(std::uint32_t index, std::uint32_t item_count, std::uint32_t width)
        : index_(index), item_count_(item_count), width_(width)
    {
    }

    std::size_t stripe(int number) const
    {
        return static_cast<std::size_t>(number) * width_;
    }

    std::uint32_t index_, item_count_; /* in the work-group */
    std::uint32_t width_;
};

} // namespace sycl

#endif

/* group, with what hierarchical kernels add to it: h_item and private_memory. */
#ifndef RONDO_SYCL_KERNEL_GROUP_HPP
#define RONDO_SYCL_KERNEL_GROUP_HPP

#include <memory>
#include <sycl/core/memory_model.hpp>
#include <sycl/kernel/atomic_fence.hpp>
#include <sycl/kernel/primitives.hpp>
#include <sycl/kernel/range.hpp>
#include <sycl/memory/access.hpp>

namespace sycl
{

class device_event
{
  public:
    RONDO_SYCL_TRANSPARENT void wait(detail::barrier_site site = detail::barrier_site()) noexcept
    {
        detail::barrier(at_, site);
    }

  private:
    friend detail::builder;

    explicit device_event(detail::meeting at) : at_(at)
    {
    }

    detail::meeting at_;
};

namespace detail
{

namespace bases
{

/* The members that group and nd_item share. A copy is made at once, so waiting for one is a
 * barrier. */
template <typename Derived> class group_copies
{
  public:
    /* The stride applies to the side that is in global memory. */
    template <typename To, access::address_space ToSpace, access::decorated ToDecorated,
              typename From, access::address_space FromSpace, access::decorated FromDecorated>
    RONDO_SYCL_TRANSPARENT device_event async_work_group_copy(
        multi_ptr<To, ToSpace, ToDecorated> dest, multi_ptr<From, FromSpace, FromDecorated> src,
        std::size_t count, std::size_t stride = 1) const noexcept
    {
        constexpr bool is_inward = ToSpace == access::address_space::local_space;
        static_assert(is_inward != (FromSpace == access::address_space::local_space),
                      "async_work_group_copy copies between local and global memory");
        static_assert(std::is_same_v<To, std::remove_const_t<From>>,
                      "async_work_group_copy needs one element type on both sides");
        To *to = dest.get();
        const From *from = src.get();
        const strided own = part_of_copy(meeting_of(self()));
        for (std::size_t i = own.first; i < count; i += own.step) {
            to[is_inward ? i : i * stride] = from[is_inward ? i * stride : i];
        }
        return builder::make<device_event>(meeting_of(self()));
    }

    template <typename... Events> RONDO_SYCL_TRANSPARENT void wait_for(Events...) const noexcept
    {
        static_assert((std::is_same_v<Events, device_event> && ...),
                      "wait_for takes device_events");
        barrier(meeting_of(self()), barrier_site());
    }

    template <access_mode Mode = access_mode::read_write>
    RONDO_SYCL_TRANSPARENT void
    mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept
    {
        atomic_fence(memory_order::acq_rel, memory_scope::work_group);
    }

    friend meeting meeting_of(const Derived &member)
    {
        return {RONDO_SCOPE_WORK_GROUP, static_cast<std::uint32_t>(member.get_local_linear_id()),
                static_cast<std::uint32_t>(member.get_local_range().size()), 0};
    }

  private:
    const Derived &self() const
    {
        return static_cast<const Derived &>(*this);
    }
};

} // namespace bases

/* Calls `visit` with every id of the range, in row-major order. */
template <int Dimensions, typename Visit>
void for_each_id(const range<Dimensions> &size, const Visit &visit)
{
    for (std::size_t i = 0; i < size[0]; i++) {
        if constexpr (Dimensions == 1) {
            visit(id<1>(i));
        } else {
            for (std::size_t j = 0; j < size[1]; j++) {
                if constexpr (Dimensions == 2) {
                    visit(id<2>(i, j));
                } else {
                    for (std::size_t k = 0; k < size[2]; k++) {
                        visit(id<3>(i, j, k));
                    }
                }
            }
        }
    }
}

/* Calls `visit` with every local id of a hierarchical kernel's group. The engine does that for the
 * scheduler's checks, which then take each call for an item. */
template <int Dimensions, typename Visit>
void for_each_item(const range<Dimensions> &size, const Visit &visit)
{
    if constexpr (is_checked) {
        const auto visit_index = [&](std::size_t index) {
            id<Dimensions> local;
            for (int d = Dimensions - 1; d >= 0; index /= size[d--]) {
                local[d] = index % size[d];
            }
            visit(local);
        };
        std::size_t xyz[3] = {1, 1, 1};
        for (int d = 0; d < Dimensions; d++) {
            xyz[d] = size[Dimensions - 1 - d];
        }
        rondo_item_run_inner(
            rondo_item_running(), xyz,
            [](std::uint32_t index, const void *data) {
                (*static_cast<decltype(visit_index) *>(data))(index);
            },
            &visit_index);
    } else {
        for_each_id(size, visit);
    }
}

} // namespace detail

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */
/* Defines a query in both of its forms: for all dimensions, and for one. */
#define RONDO_SYCL_QUERY(type, name, value)                                                        \
    type<Dimensions> name() const noexcept                                                         \
    {                                                                                              \
        return value;                                                                              \
    }                                                                                              \
    std::size_t name(int dimension) const noexcept                                                 \
    {                                                                                              \
        return name()[dimension];                                                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

template <int Dimensions> class h_item
{
    using place = item<Dimensions, false>;

  public:
    static constexpr int dimensions = Dimensions;

    h_item() = delete;

    place get_global() const noexcept
    {
        return global_;
    }

    place get_local() const noexcept
    {
        return logical_;
    }

    place get_logical_local() const noexcept
    {
        return logical_;
    }

    place get_physical_local() const noexcept
    {
        return physical_;
    }

    RONDO_SYCL_QUERY(range, get_global_range, global_.get_range())
    RONDO_SYCL_QUERY(id, get_global_id, global_.get_id())
    RONDO_SYCL_QUERY(range, get_local_range, logical_.get_range())
    RONDO_SYCL_QUERY(id, get_local_id, logical_.get_id())
    RONDO_SYCL_QUERY(range, get_logical_local_range, logical_.get_range())
    RONDO_SYCL_QUERY(id, get_logical_local_id, logical_.get_id())
    RONDO_SYCL_QUERY(range, get_physical_local_range, physical_.get_range())
    RONDO_SYCL_QUERY(id, get_physical_local_id, physical_.get_id())

    friend bool operator==(const h_item &left, const h_item &right) noexcept
    {
        return left.global_ == right.global_ && left.logical_ == right.logical_ &&
               left.physical_ == right.physical_;
    }

    friend bool operator!=(const h_item &left, const h_item &right) noexcept
    {
        return !(left == right);
    }

  private:
    friend detail::builder;

    h_item(const place &global, const place &logical, const place &physical)
        : global_(global), logical_(logical), physical_(physical)
    {
    }

    place global_, logical_, physical_;
};

template <int Dimensions = 1> class group : public detail::bases::group_copies<group<Dimensions>>
{
  public:
    using id_type = id<Dimensions>;
    using range_type = range<Dimensions>;
    using linear_id_type = std::size_t;
    static constexpr int dimensions = Dimensions;
    static constexpr memory_scope fence_scope = memory_scope::work_group;

    group() = delete;

    RONDO_SYCL_QUERY(id, get_group_id, id_)
    RONDO_SYCL_QUERY(id, get_id, id_)
    RONDO_SYCL_QUERY(id, get_local_id, local_id_)
    RONDO_SYCL_QUERY(range, get_local_range, size_)
    RONDO_SYCL_QUERY(range, get_group_range, count_)
    RONDO_SYCL_QUERY(range, get_global_range, count_ *size_)

    range<Dimensions> get_max_local_range() const noexcept
    {
        return size_;
    }

    std::size_t operator[](int dimension) const noexcept
    {
        return id_[dimension];
    }

    std::size_t get_group_linear_id() const noexcept
    {
        return detail::linear_id(id_, count_);
    }

    std::size_t get_linear_id() const noexcept
    {
        return get_group_linear_id();
    }

    std::size_t get_local_linear_id() const noexcept
    {
        return detail::linear_id(local_id_, size_);
    }

    std::size_t get_group_linear_range() const noexcept
    {
        return count_.size();
    }

    std::size_t get_local_linear_range() const noexcept
    {
        return size_.size();
    }

    bool leader() const noexcept
    {
        return get_local_linear_id() == 0;
    }

    template <typename Function> void parallel_for_work_item(const Function &function) const
    {
        detail::for_each_item(size_, [&](const id_type &local) {
            auto place = make_h_item(size_, local, local);
            function(place);
        });
    }

    template <typename Function>
    void parallel_for_work_item(range<Dimensions> logical_size, const Function &function) const
    {
        const auto visit = [&](const id_type &logical) {
            auto place = make_h_item(logical_size, logical, logical % id_type(size_));
            function(place);
        };
        if constexpr (detail::is_checked) {
            /* The logical items of one physical item run in turn, so they cannot race. */
            detail::for_each_item(size_, [&](const id_type &physical) {
                range_type rounds = size_;
                for (int d = 0; d < Dimensions; d++) {
                    rounds[d] = (logical_size[d] + size_[d] - 1 - physical[d]) / size_[d];
                }
                detail::for_each_id(rounds, [&](const id_type &round) {
                    visit(round * id_type(size_) + physical);
                });
            });
        } else {
            detail::for_each_id(logical_size, visit);
        }
    }

    friend bool operator==(const group &left, const group &right) noexcept
    {
        return left.count_ == right.count_ && left.size_ == right.size_ && left.id_ == right.id_;
    }

    friend bool operator!=(const group &left, const group &right) noexcept
    {
        return !(left == right);
    }

  private:
    friend detail::builder;

    group(const range_type &count, const range_type &size, const id_type &index,
          const id_type &local_id)
        : count_(count), size_(size), id_(index), local_id_(local_id)
    {
    }

    h_item<Dimensions> make_h_item(const range_type &logical_size, const id_type &logical,
                                   const id_type &physical) const
    {
        using detail::builder;
        using place = item<Dimensions, false>;
        return builder::make<h_item<Dimensions>>(
            builder::make<place>(count_ * size_, id_ * id_type(size_) + physical),
            builder::make<place>(logical_size, logical), builder::make<place>(size_, physical));
    }

    range_type count_, size_;
    id_type id_, local_id_;
};

template <typename T, int Dimensions = 1> class private_memory
{
  public:
    private_memory([[maybe_unused]] const group<Dimensions> &owner)
    {
        if constexpr (!detail::is_device) {
            values_.reset(new T[owner.get_local_linear_range()]);
        }
    }

    T &operator()(const h_item<Dimensions> &place)
    {
        return values_[place.get_physical_local().get_linear_id()];
    }

  private:
    /* A device has no heap, so there it has room for the largest group. */
    std::conditional_t<detail::is_device, T[detail::max_group_items], std::unique_ptr<T[]>> values_;
};

} // namespace sycl

#endif

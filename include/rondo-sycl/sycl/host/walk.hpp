/* The loops that call a kernel for its items, one for each kind of launch. Each is given an item by
 * the engine, and runs that one and, if it may, the rest of the group. See running.hpp. */
#ifndef RONDO_SYCL_HOST_WALK_HPP
#define RONDO_SYCL_HOST_WALK_HPP

#include <sycl/kernel/nd_item.hpp>

/* At -O2, gcc vectorises no loop whose length it does not know. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__)
#define RONDO_SYCL_VECTORISE __attribute__((optimize("tree-vectorize", "vect-cost-model=dynamic")))
#else
#define RONDO_SYCL_VECTORISE
#endif

namespace sycl::detail
{

/* Makes an id or a range from the engine's x, y and z, which are SYCL's dimensions reversed. */
template <typename T>
T from_xyz(std::size_t x, [[maybe_unused]] std::size_t y, [[maybe_unused]] std::size_t z)
{
    if constexpr (T::dimensions == 1) {
        return T(x);
    } else if constexpr (T::dimensions == 2) {
        return T(y, x);
    } else {
        return T(z, y, x);
    }
}

template <typename T, typename Number> T from_xyz(const Number (&xyz)[3])
{
    return from_xyz<T>(xyz[0], xyz[1], xyz[2]);
}

template <int Dimensions>
nd_item<Dimensions> make_nd_item(const rondo_work_group &engine_group, const grid_head &launch,
                                 const id<Dimensions> &local)
{
    const auto own_group =
        builder::make<group<Dimensions>>(from_xyz<range<Dimensions>>(engine_group.count),
                                         from_xyz<range<Dimensions>>(engine_group.size),
                                         from_xyz<id<Dimensions>>(engine_group.id), local);
    return builder::make<nd_item<Dimensions>>(own_group, from_xyz<id<Dimensions>>(launch.offset),
                                              engine_group.sub_group_items);
}

/* Global ids from `first` up to `end`, in x, y and z. */
struct item_box {
    std::size_t first[3], end[3];
};

/* Takes on the item and, if the engine allows it, the rest of its group. None of them may wait. */
item_box claim_items(const rondo_item &from, const launch_head &launch);

struct task_walk {
    using head = launch_head;
    using grouped_item = void;

    task_walk(const rondo_item *, const head &)
    {
    }

    template <typename Kernel> void run(const Kernel &kernel) const
    {
        kernel();
    }
};

/* The walks call the library only when they are made and destroyed. So no call comes between the
 * start and the end of a reducer, whose value can then stay in a register. */

template <int Dimensions> class range_walk
{
  public:
    using head = grid_head;
    using grouped_item = void;

    range_walk(const rondo_item *from, const head &launch)
        : box_(claim_items(*from, launch)), size_(from_xyz<range<Dimensions>>(from->group->items)),
          offset_(from_xyz<id<Dimensions>>(launch.offset))
    {
    }

/* A kernel may take its index as an `int`. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
    template <typename Kernel, typename... Reducers>
    RONDO_SYCL_VECTORISE void run(const Kernel &kernel, Reducers &&...reducers) const
    {
        using argument =
            item<Dimensions,
                 std::is_invocable_v<const Kernel &, item<Dimensions> &, Reducers &...>>;
        const range_walk own = *this; /* which the kernel's stores cannot change */
        for (std::size_t z = own.box_.first[2]; z < own.box_.end[2]; z++) {
            for (std::size_t y = own.box_.first[1]; y < own.box_.end[1]; y++) {
                for (std::size_t x = own.box_.first[0]; x < own.box_.end[0]; x++) {
                    const auto index = from_xyz<id<Dimensions>>(x, y, z) + own.offset_;
                    auto place = builder::make<argument>(own.size_, index, own.offset_);
                    kernel(place, reducers...); /* an lvalue, for kernels that take `auto &` */
                }
            }
        }
    }
#pragma GCC diagnostic pop

  private:
    item_box box_;
    range<Dimensions> size_;
    id<Dimensions> offset_;
};

template <int Dimensions> class nd_range_walk
{
  public:
    using head = grid_head;
    using grouped_item = nd_item<Dimensions>;

    nd_range_walk(const rondo_item *from, const head &launch) : from_(from), launch_(launch)
    {
    }

    nd_range_walk(const nd_range_walk &) = delete;
    nd_range_walk &operator=(const nd_range_walk &) = delete;

    ~nd_range_walk()
    {
        if (has_run_all_) {
            rondo_item_advance(from_, from_->group->item_count - 1);
        }
    }

    template <typename Kernel, typename... Reducers>
    RONDO_SYCL_VECTORISE void run(const Kernel &kernel, Reducers &&...reducers)
    {
        if constexpr (is_checked) {
            auto place =
                make_nd_item(*from_->group, launch_, from_xyz<id<Dimensions>>(from_->local));
            kernel(place, reducers...);
        } else {
            const head launch = launch_;
            rondo_work_group own_group = *from_->group;
            for (set_running(from_, has_waited::no);
                 run_rest(own_group, launch, kernel, reducers...);
                 set_running(from_, has_waited::no)) {
                /* Reducers start anew in each group, which keeps a long sum's rounding errors
                 * small. */
                if (sizeof...(Reducers) > 0 || !rondo_item_next_group(from_)) {
                    has_run_all_ = true;
                    return;
                }
                for (int d = 0; d < Dimensions; d++) {
                    own_group.id[d] = from_->group->id[d];
                }
            }
        }
    }

  private:
    /* Runs the group's items from the engine's on. False if it has had to stop before the last. */
    template <typename Kernel, typename... Reducers>
    RONDO_SYCL_VECTORISE __attribute__((always_inline)) bool
    run_rest(const rondo_work_group &own_group, const head &launch, const Kernel &kernel,
             Reducers &...reducers) const
    {
        const bool is_alone = own_group.is_shuffled || launch.starts_each_item;
        const std::size_t width = own_group.size[0];
        std::size_t first = from_->local[0], y = from_->local[1], z = from_->local[2];
        for (std::size_t row = from_->index - first; row < own_group.item_count; row += width) {
            /* If the kernel has no barrier, the compiler drops the test of `waited`. */
            for (std::size_t x = first, end = is_alone ? x + 1 : width; x < end; x++) {
                auto place = make_nd_item(own_group, launch, from_xyz<id<Dimensions>>(x, y, z));
                kernel(place, reducers...);
                if (running.waited == has_waited::yes) {
                    return false;
                }
            }
            if (is_alone) {
                return false;
            }
            if constexpr (Dimensions == 1) {
                break;
            }
            first = 0;
            if (++y == own_group.size[1]) {
                y = 0;
                z++;
            }
        }
        return true;
    }

    const rondo_item *from_;
    const head &launch_;
    bool has_run_all_ = false;
};

/* To the engine, each group has one item. So a variable at the group's scope is simply a local. */
template <int Dimensions> class hierarchical_walk
{
  public:
    using head = grid_head;
    using grouped_item = group<Dimensions>;

    hierarchical_walk(const rondo_item *from, const head &launch)
        : group_(builder::make<group<Dimensions>>(from_xyz<range<Dimensions>>(from->group->count),
                                                  from_xyz<range<Dimensions>>(launch.offset),
                                                  from_xyz<id<Dimensions>>(from->group->id),
                                                  id<Dimensions>()))
    {
        set_running(from, has_waited::no);
    }

    template <typename Kernel> RONDO_SYCL_VECTORISE void run(const Kernel &kernel)
    {
        kernel(group_);
    }

  private:
    group<Dimensions> group_;
};

} // namespace sycl::detail

#endif

/* Reductions on a device, in one kernel. Each work-group folds its items' results into scratch
 * memory. The last group to end folds those into the program's variables. The order of the
 * operations is fixed, so a result is the same in every run. */
#ifndef RONDO_SYCL_DEVICE_REDUCTION_HPP
#define RONDO_SYCL_DEVICE_REDUCTION_HPP

#include <sycl/device/entry.hpp>
#include <sycl/kernel/reduction.hpp>

namespace sycl::detail
{

/* One item's results of one reduction. */
template <typename Reduction> class item_results
{
    using partial = typename Reduction::partial;

  public:
    /* Its results lie at `scratch` for the first group, and `group_bytes` further for each next. */
    item_results(const Reduction &reduction, unsigned char *scratch, std::size_t group_bytes)
        : reduction_(reduction), scratch_(scratch), group_bytes_(group_bytes)
    {
        for (partial &each : values_) {
            new (&each) partial(reduction.identity);
        }
    }

    auto make_reducer()
    {
        return builder::make<typename Reduction::reducer_type>(reduction_, +values_);
    }

    void publish(meeting at, std::size_t group) const
    {
        for (std::size_t i = 0; i < Reduction::count; i++) {
            const partial total = fold_group(at, values_[i]);
            if (at.index == 0) {
                __builtin_memcpy(slot(group, i), &total, sizeof total);
            }
        }
    }

    void gather(meeting at, std::size_t group_count) const
    {
        for (std::size_t i = 0; i < Reduction::count; i++) {
            partial sum = reduction_.identity;
            for (std::size_t group = at.index; group < group_count; group += at.item_count) {
                partial more = sum;
                __builtin_memcpy(static_cast<void *>(&more), slot(group, i), sizeof more);
                reduction_.add(sum, more);
            }
            sum = fold_group(at, sum);
            if (at.index == 0) {
                reduction_.merge(i, sum, true);
            }
        }
    }

  private:
    void *slot(std::size_t group, std::size_t index) const
    {
        return __builtin_assume_aligned(scratch_ + group * group_bytes_ + index * sizeof(partial),
                                        alignof(partial) < 8 ? alignof(partial) : 8);
    }

    partial fold_group(meeting at, const partial &own) const
    {
        return fold_over<fold::total, false>(at, own, own, [&](partial sum, const partial &more) {
            reduction_.add(sum, more);
            return sum;
        });
    }

    const Reduction &reduction_;
    unsigned char *scratch_;
    std::size_t group_bytes_;
    union {
        partial values_[Reduction::count]; /* which may have no default constructor */
    };
};

/* Counts the group as ended. The last one sets the count back, for the next launch. */
inline bool ends_last(meeting at, unsigned char *scratch, std::size_t group_count)
{
    auto *ended = reinterpret_cast<std::uint32_t *>(scratch);
    bool is_last = false;
    if (at.index == 0) {
        is_last = fetch<update::add>(ended, 1U, memory_order::acq_rel, memory_scope::device) ==
                  group_count - 1;
        if (is_last) {
            store(ended, 0U, memory_order::relaxed, memory_scope::device);
        }
    }
    return broadcast(at, is_last, 0);
}

template <typename Walk, typename Kernel, typename... Reductions>
struct device_runner<Walk, kernel_and_reductions<Kernel, Reductions...>> {
    using payload = kernel_and_reductions<Kernel, Reductions...>;

    static void run(const device_head &head, const payload &own)
    {
        run_with(head, own, std::index_sequence_for<Reductions...>());
    }

    template <std::size_t... Index>
    static void run_with(const device_head &head, const payload &own, std::index_sequence<Index...>)
    {
        constexpr std::size_t group_bytes = (Reductions::result_bytes + ...);
        unsigned char *next = head.scratch + scratch_header_bytes;
        const auto take = [&](std::size_t bytes) { return std::exchange(next, next + bytes); };
        unsigned char *const starts[] = {take(Reductions::result_bytes)...};
        reduce(head, own.kernel,
               item_results<Reductions>(std::get<Index>(own.reductions), starts[Index],
                                        group_bytes)...);
    }

    static void reduce(const device_head &head, const Kernel &kernel,
                       item_results<Reductions>... results)
    {
        if (!head.is_idle) {
            walk(static_cast<Walk *>(nullptr), head, kernel, results.make_reducer()...);
        }
        const std::size_t(&extent)[3] = head.grid.extent;
        const bool is_grouped = !std::is_void_v<typename Walk::grouped_item> && !head.is_idle;
        const std::size_t count =
            is_grouped ? extent[0] * extent[1] * extent[2] : head.scratch_groups;
        const std::size_t group =
            (isa::group_id(2) * extent[1] + isa::group_id(1)) * extent[0] + isa::group_id(0);
        const meeting at = {RONDO_SCOPE_WORK_GROUP, isa::local_id(0), isa::local_size(0), 0};

        (results.publish(at, group), ...);
        if (ends_last(at, head.scratch, count)) {
            fence(memory_order::acquire, memory_scope::device);
            (results.gather(at, count), ...);
        }
    }
};

} // namespace sycl::detail

#endif

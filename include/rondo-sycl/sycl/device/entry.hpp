/* A kernel's entry point on a device, and the call of the kernel for the running item. */
#ifndef RONDO_SYCL_DEVICE_ENTRY_HPP
#define RONDO_SYCL_DEVICE_ENTRY_HPP

#include <sycl/device/launch.hpp>

namespace sycl::detail
{

/* The runtime passes a launch's range before its arguments. */
struct launch_items {
    std::size_t sizes[3];
};

/* What functions need that are not given the launch. Every item stores the same values, so none has
 * to wait for another. The optimiser drops a variable that no kernel of the file reads. */
struct running_launch {
    device_grid grid;
    std::size_t offset[3];
};

inline running_launch *shared_launch()
{
    static std::size_t RONDO_SYCL_LOCAL_VARIABLE
        words[sizeof(running_launch) / sizeof(std::size_t)];
    return (running_launch *)words;
}

/* It is a number, since the optimiser keeps any variable that holds a pointer. */
inline std::uintptr_t RONDO_SYCL_LOCAL_VARIABLE shared_log;

template <typename T> T own_group_id()
{
    return from_xyz<T>(isa::group_id(0), isa::group_id(1), isa::group_id(2));
}

template <int Dimensions>
nd_item<Dimensions> own_nd_item(const device_grid &grid, const std::size_t (&offset)[3])
{
    std::uint32_t local[3] = {isa::local_id(0), 0, 0};
    for (int d = 1; d < Dimensions; d++) {
        local[d] = local[d - 1] * grid.reciprocals[d - 1] >> reciprocal_shift;
        local[d - 1] -= local[d] * grid.group_size[d - 1];
    }
    const auto own_group = builder::make<group<Dimensions>>(
        from_xyz<range<Dimensions>>(grid.extent), from_xyz<range<Dimensions>>(grid.group_size),
        own_group_id<id<Dimensions>>(), from_xyz<id<Dimensions>>(local));
    return builder::make<nd_item<Dimensions>>(own_group, from_xyz<id<Dimensions>>(offset),
                                              1U << grid.sub_group_shift);
}

template <int Dimensions, typename Kernel, typename... Reducers>
void call_at(const device_head &head, const std::size_t (&index)[3], const Kernel &kernel,
             Reducers &...reducers)
{
    using argument =
        item<Dimensions, std::is_invocable_v<const Kernel &, item<Dimensions> &, Reducers &...>>;
    const auto offset = from_xyz<id<Dimensions>>(head.offset);
    auto place = builder::make<argument>(from_xyz<range<Dimensions>>(head.grid.extent),
                                         from_xyz<id<Dimensions>>(index) + offset, offset);
    kernel(place, reducers...);
}

/* There is one of these for each of the host's walks, which only selects it. */

template <typename Kernel> void walk(task_walk *, const device_head &, const Kernel &kernel)
{
    kernel();
}

/* The last work-group of each row may reach past the range. With thread coarsening, the slowest
 * dimension has fewer threads than items. */
template <int Dimensions, typename Kernel>
void walk(range_walk<Dimensions> *, const device_head &head, const Kernel &kernel)
{
    constexpr int slowest = Dimensions - 1;
    std::size_t index[3] = {};
    bool is_inside = true;
    for (int d = 0; d < Dimensions; d++) {
        index[d] = std::size_t{isa::group_id(d)} * isa::local_size(d) + isa::local_id(d);
        is_inside &= index[d] < (d == slowest ? head.stride : head.grid.extent[d]);
    }
#pragma nounroll
    while (is_inside) {
        call_at<Dimensions>(head, index, kernel);
        index[slowest] += head.stride;
        is_inside = isa::coarsens && index[slowest] < head.grid.extent[slowest];
    }
}

/* With reductions there are only enough threads to fill the device, in a grid-stride loop. Its
 * turns are counted beforehand, so that the compiler can unroll it and overlap their loads. */
template <int Dimensions, typename Kernel, typename First, typename... Rest>
void walk(range_walk<Dimensions> *, const device_head &head, const Kernel &kernel, First &&first,
          Rest &&...rest)
{
    const std::size_t(&extent)[3] = head.grid.extent;
    const std::size_t count = extent[0] * extent[1] * extent[2];
    std::size_t i = std::size_t{isa::group_id(0)} * isa::local_size(0) + isa::local_id(0);
    for (std::size_t turns = (count + head.stride - 1 - i) / head.stride; turns > 0; turns--) {
        std::size_t index[3] = {i, 0, 0};
        for (int d = 1; d < Dimensions; d++) {
            index[d] = index[d - 1] / extent[d - 1];
            index[d - 1] %= extent[d - 1];
        }
        call_at<Dimensions>(head, index, kernel, first, rest...);
        i += head.stride;
    }
}

template <int Dimensions, typename Kernel, typename... Reducers>
void walk(nd_range_walk<Dimensions> *, const device_head &head, const Kernel &kernel,
          Reducers &&...reducers)
{
    *shared_launch() = {head.grid, {head.offset[0], head.offset[1], head.offset[2]}};
    auto place = own_nd_item<Dimensions>(head.grid, head.offset);
    kernel(place, reducers...);
}

/* As on the host, one thread runs all of a group's items. */
template <int Dimensions, typename Kernel>
void walk(hierarchical_walk<Dimensions> *, const device_head &head, const Kernel &kernel)
{
    auto own_group = builder::make<group<Dimensions>>(
        from_xyz<range<Dimensions>>(head.grid.extent), from_xyz<range<Dimensions>>(head.offset),
        own_group_id<id<Dimensions>>(), id<Dimensions>());
    kernel(own_group);
}

/* Kernels with reductions specialise this. */
template <typename Walk, typename Payload> struct device_runner {
    static void run(const device_head &head, const Payload &kernel)
    {
        walk(static_cast<Walk *>(nullptr), head, kernel);
    }
};

template <typename Named, typename Walk, typename Payload>
RONDO_SYCL_TRANSPARENT void enter(const device_arguments<Payload> &args)
{
    /* `rondo sycl` finds the kernel's name by this reference. */
    [[maybe_unused]] const char *name = readable_name<Named>.text;
    isa::await_predecessor();
    shared_log = reinterpret_cast<std::uintptr_t>(args.head.log);
    if constexpr (alignof(Payload) <= RONDO_MAX_ARGS_ALIGNMENT) {
        device_runner<Walk, Payload>::run(args.head,
                                          *reinterpret_cast<const Payload *>(args.payload));
    } else {
        alignas(Payload) unsigned char aligned[sizeof(Payload)];
        __builtin_memcpy(aligned, args.payload, sizeof aligned);
        device_runner<Walk, Payload>::run(args.head, *reinterpret_cast<const Payload *>(aligned));
    }
}

template <typename Key, typename Named, typename Walk, typename Payload>
[[clang::sycl_kernel_entry_point(Key)]] void entry_point(launch_items,
                                                         device_arguments<Payload> args)
{
    enter<Named, Walk>(args);
}

#ifdef __SPIRV__
template <typename Key, typename Named, typename Walk, typename Payload>
[[clang::sycl_kernel_entry_point(Key)]] void
entry_point_with_local(launch_items, device_arguments<Payload> args, RONDO_SYCL_LOCAL char *memory)
{
    isa::accessor_memory_start = memory;
    enter<Named, Walk>(args);
}
#endif

/* The host refuses to launch a payload that is too large, so there is no kernel for one. */
template <typename Key, typename Named, typename Walk, typename Payload> struct entry {
    static void emit()
    {
        if constexpr (sizeof(Payload) > max_shipped_bytes) {
#ifdef __SPIRV__
        } else if constexpr (!std::is_void_v<typename Walk::grouped_item>) {
            entry_point_with_local<Key, Named, Walk, Payload>({}, {}, nullptr);
#endif
        } else {
            entry_point<Key, Named, Walk, Payload>({}, {});
        }
    }
};

} // namespace sycl::detail

#endif

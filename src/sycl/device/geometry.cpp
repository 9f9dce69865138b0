#include "sycl/device/geometry.hpp"

#include "sycl/core/states.hpp"
#include "sycl/device/loaded_kernel.hpp"

#include <algorithm>

namespace sycl::detail
{
namespace
{

/* The threads that one unit of an NVIDIA GPU holds at once. A reduction has just that many. */
constexpr std::size_t unit_threads = 2048;
constexpr std::size_t reducing_group_items = 256;

/* A thread of a light kernel costs about as much to start as to run. So it gets several items, if
 * the threads then still fill the GPU often enough for the last ones to idle little of it. */
constexpr std::size_t most_thread_items = 4, least_waves = 4;

std::size_t product_of(const device_head &head, const std::size_t (&sizes)[3])
{
    std::size_t product = 0;
    if (__builtin_mul_overflow(sizes[0], sizes[1], &product) ||
        __builtin_mul_overflow(product, sizes[2], &product) || product > RONDO_MAX_RANGE_ITEMS) {
        raise(
            errc::nd_range,
            "for kernel \"%s\", the range of %zu x %zu x %zu is past the limit of 2^48 items; was "
            "a size negative?",
            head.head.kernel->name, sizes[2], sizes[1], sizes[0]);
    }
    return product;
}

rondo_range flatten_groups(device_head &head, const rondo_range &planned, rondo_device *device)
{
    const auto &[items, group] = planned;
    const std::size_t group_items = product_of(head, group);
    const std::size_t most = query(device, RONDO_DEVICE_MAX_GROUP_ITEMS);
    if (group_items > most) {
        raise(errc::nd_range, "kernel \"%s\" has work-groups of %zu items; %s takes up to %zu",
              head.head.kernel->name, group_items, rondo_device_id(device), most);
    }
    product_of(head, items);
    device_grid &grid = head.grid;
    for (int d = 0; d < 3; d++) {
        if (items[d] % group[d] != 0) {
            raise(errc::nd_range,
                  "for kernel \"%s\", work-groups of %zu x %zu x %zu do not divide the range of "
                  "%zu x %zu x %zu; round the range up",
                  head.head.kernel->name, group[2], group[1], group[0], items[2], items[1],
                  items[0]);
        }
        grid.extent[d] = items[d] / group[d];
        grid.group_size[d] = static_cast<std::uint16_t>(group[d]);
    }
    for (int d = 0; d < 2; d++) {
        grid.reciprocals[d] = ((1U << reciprocal_shift) - 1) / grid.group_size[d] + 1;
    }
    grid.sub_group_shift = static_cast<std::uint16_t>(__builtin_ctz(head.sub_group_items));
    return {{grid.extent[0] * group_items, grid.extent[1], grid.extent[2]}, {group_items, 1, 1}};
}

void claim_scratch(device_head &head, std::size_t groups)
{
    if (!head.scratch) {
        head.scratch_groups = groups;
    } else if (groups > head.scratch_groups) {
        raise(errc::nd_range,
              "kernel \"%s\" has reductions, so on this device its node cannot grow from %zu "
              "work-groups to %zu; record it with the largest range",
              head.head.kernel->name, head.scratch_groups, groups);
    }
}

rondo_range stride_over(device_head &head, rondo_device *device)
{
    const std::size_t group_items =
        std::min<std::size_t>(reducing_group_items, query(device, RONDO_DEVICE_MAX_GROUP_ITEMS));
    const std::size_t needed = product_of(head, head.grid.extent) / group_items + 1;
    const std::size_t most =
        query(device, RONDO_DEVICE_COMPUTE_UNITS) * unit_threads / reducing_group_items;
    claim_scratch(head, head.scratch ? head.scratch_groups : std::min(needed, most));
    head.stride = head.scratch_groups * group_items;
    return {{head.stride, 1, 1}, {group_items, 1, 1}};
}

/* Thread coarsening has been timed only on CUDA. What a kernel prints is sorted by thread. */
rondo_range coarsen(device_head &head, rondo_range planned, const device &on)
{
    std::size_t &threads = planned.items[head.dimensions > 0 ? head.dimensions - 1 : 0];
    if (threads > 1 && planned.group[0] == 0 && on.get_backend() == backend::ext_oneapi_cuda &&
        !loaded_kernel::of(head)->entry->prints) {
        const std::size_t wave =
            query(on.rondo_handle(), RONDO_DEVICE_COMPUTE_UNITS) * unit_threads;
        const std::size_t thread_items = std::clamp<std::size_t>(
            product_of(head, planned.items) / (least_waves * wave), 1, most_thread_items);
        /* A whole number of work-groups keeps each turn's accesses as aligned as the first's. */
        const std::size_t step = head.dimensions == 1 ? max_group_items : 1;
        threads = std::min(threads, round_up((threads - 1) / thread_items + 1, step));
    }
    head.stride = threads;
    return planned;
}

} // namespace

rondo_range fit_to_device(device_head &head, const rondo_range &planned, const device &on)
{
    rondo_device *const device = on.rondo_handle();
    if (head.sub_group_items > 0 && !head.is_idle) {
        const rondo_range flat = flatten_groups(head, planned, device);
        if (head.has_reductions) {
            claim_scratch(head, product_of(head, head.grid.extent));
        }
        return flat;
    }
    std::copy_n(planned.items, 3, head.grid.extent);
    return head.has_reductions ? stride_over(head, device) : coarsen(head, planned, on);
}

} // namespace sycl::detail

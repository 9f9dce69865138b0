/* Checks a kernel's range and resources, and submits it. */
#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cstring>
#include <rondo/device.h>
#include <sycl/core/device.hpp>
#include <sycl/kernel/commands.hpp>

#include "sycl/core/states.hpp"
#include "sycl/device/geometry.hpp"
#include "sycl/device/loaded_kernel.hpp"
#include "sycl/kernel/frame.hpp"
#include "sycl/kernel/required_sizes.hpp"

namespace sycl::detail
{

/* Noting the running item in a body's loop would keep the loop from being vectorised. So the engine
 * starts each item instead, in those programs that ask for it. This is null in all others. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
__attribute__((weak)) const grid_head &queried_launch();

namespace
{

/* The odd factor makes a serial number unlike anything else that a closure holds. */
std::uint64_t next_serial()
{
    static std::atomic<std::uint64_t> count;
    /* relaxed: only uniqueness matters. */
    return (count.fetch_add(1, std::memory_order_relaxed) + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

bool has_zero(const std::size_t (&sizes)[3])
{
    return sizes[0] == 0 || sizes[1] == 0 || sizes[2] == 0;
}

void check_local_range(const launch_head &launch, const xyz &items, const xyz &group_size)
{
    if (has_zero(group_size.sizes) && !has_zero(items.sizes)) {
        raise(errc::nd_range,
              "the local range of kernel \"%s\" is empty, but its global range is not",
              launch.head.kernel->name);
    }
    check_group_size(launch, group_size);
}

rondo_range plan_grid(launch_head &launch, const xyz &items, const xyz &group_size,
                      const xyz &offset)
{
    std::copy_n(offset.sizes, 3, static_cast<grid_head &>(launch).offset);
    launch.is_idle = has_zero(items.sizes);
    rondo_range planned = {{launch.has_reductions ? 1U : 0U, 1, 1}, {0, 0, 0}};
    if (!launch.is_idle) {
        std::copy_n(items.sizes, 3, planned.items);
        std::copy_n(group_size.sizes, 3, planned.group);
    }
    return planned;
}

xyz reversed(const std::size_t *sizes, int dimensions, std::size_t unused)
{
    xyz result = {{unused, unused, unused}};
    std::reverse_copy(sizes, sizes + dimensions, result.sizes);
    return result;
}

} // namespace

rondo_range change_range(rondo_args *args, const device &on, int dimensions,
                         const std::size_t global[3], const std::size_t *local,
                         const std::size_t offset[3])
{
    auto &launch = *reinterpret_cast<launch_head *>(args);
    if (launch.dimensions != dimensions) {
        raise(errc::invalid, "kernel \"%s\" was not launched over a range of %d dimensions",
              args->kernel->name, dimensions);
    }
    const xyz items = reversed(global, dimensions, 1);
    xyz group_size = {};
    if (local) {
        group_size = reversed(local, dimensions, 1);
        check_local_range(launch, items, group_size);
    } else if (launch.sub_group_items > 0) {
        /* The groups of an nd_range kernel must be whole. */
        group_size = {{query(on.rondo_handle(), RONDO_DEVICE_MAX_GROUP_ITEMS), 1, 1}};
        while (items.sizes[0] % group_size.sizes[0] != 0) {
            group_size.sizes[0]--;
        }
    }
    const rondo_range planned =
        plan_grid(launch, items, group_size, reversed(offset, dimensions, 0));
    return loaded_kernel::of(launch)
               ? fit_to_device(static_cast<device_head &>(launch), planned, on)
               : planned;
}

local_reservation kernel_resources::reserve(kernel_commands &owner, std::size_t count,
                                            std::size_t element_bytes, std::size_t alignment,
                                            bool has_margins)
{
    const std::size_t most = owner.needs_images() ? local_line_bytes : max_local_alignment;
    if (alignment > most) {
        raise(errc::memory_allocation, "local memory can be aligned to at most %zu bytes, not %zu",
              most, alignment);
    }
    /* Too much is refused at the launch. Until then, the sums must only not overflow. */
    const std::size_t bytes = std::min<std::size_t>(count, UINT32_MAX) * element_bytes;
    const std::size_t margin = has_margins ? local_margin_bytes : 0;
    const std::size_t offset = round_up(owner.local_end_ + margin, alignment);
    owner.local_bytes_ += bytes;
    owner.local_end_ = offset + padded_local_bytes(bytes) + margin;
    owner.serial_ = owner.serial_ ? owner.serial_ : next_serial();
    return {owner.serial_, offset};
}

std::uint64_t kernel_resources::add_stream(kernel_commands &owner, std::size_t bytes)
{
    owner.stream_bytes_ += std::min<std::size_t>(bytes, UINT32_MAX);
    owner.has_stream_ = true;
    return next_serial();
}

/* A library cannot list a closure's captures, but it can look for a local accessor's bytes. */
void kernel_commands::refuse_local_memory(const char *kind) const
{
    if (serial_ && memmem(action(), action_bytes(), &serial_, sizeof serial_)) {
        raise(errc::kernel_argument,
              "%s has no work-groups, so its kernel cannot use a local accessor; use an nd_range",
              kind);
    }
}

void kernel_commands::plan_range(int dimensions, const xyz &items, const xyz &offset)
{
    refuse_local_memory("parallel_for over a range");
    head().dimensions = static_cast<std::uint8_t>(dimensions);
    range_ = plan_grid(head(), items, {}, offset);
    is_planned_ = true;
}

void kernel_commands::plan_nd_range(int dimensions, const xyz &items, const xyz &group_size,
                                    const xyz &offset)
{
    check_local_range(head(), items, group_size);
    head().dimensions = static_cast<std::uint8_t>(dimensions);
    head().sub_group_items =
        static_cast<std::uint16_t>(sub_group_size_of(head(), target_queue().state().target));
    head().starts_each_item = &queried_launch != nullptr;
    range_ = plan_grid(head(), items, group_size, offset);
    is_planned_ = true;
}

void kernel_commands::plan_open_hierarchy(const xyz &count, const xyz &usual_size)
{
    plan_hierarchy(count, required_group_size(head()).value_or(usual_size));
}

void kernel_commands::plan_hierarchy(const xyz &count, const xyz &group_size)
{
    check_group_size(head(), group_size);
    const std::uint64_t most = query(device_handle(), RONDO_DEVICE_MAX_GROUP_ITEMS);
    const auto &[x, y, z] = group_size.sizes;
    if (std::max({x, y, z}) > most || x * y * z > most ||
        (has_zero(group_size.sizes) && !has_zero(count.sizes))) {
        raise(errc::nd_range, "a work-group of kernel \"%s\" must have 1 to %" PRIu64 " items",
              head().head.kernel->name, most);
    }
    range_ = plan_grid(head(), count, {{1, 1, 1}}, group_size);
    is_planned_ = true;
}

bool kernel_commands::needs_images() const noexcept
{
    return has_driver(target_queue().state().target);
}

void kernel_commands::refuse_launch(rondo_status status)
{
    const char *const name = head().head.kernel->name;
    const char *const device = rondo_device_id(device_handle());
    if (status == RONDO_ERR_UNSUPPORTED && !image_) {
        raise(errc::kernel_not_supported,
              "kernel \"%s\" has no image for %s; compile its file with `rondo sycl`", name,
              device);
    }
    if (status == RONDO_ERR_UNSUPPORTED) {
        raise(errc::kernel_not_supported, "%s. `rondo sycl --forms` chooses the images.",
              rondo_last_error());
    }
    /* One status serves for all misuse. Each refusal of a range gives its sizes, as "8 x 1 x 1". */
    raise(status, std::strstr(rondo_last_error(), " x ") ? errc::nd_range : errc::invalid);
}

void kernel_commands::submit_kernel(void *self, submission &to)
{
    static_cast<kernel_commands *>(self)->launch_with_resources(to);
}

void kernel_commands::launch_with_resources(submission &to)
{
    if (!is_planned_) {
        raise(errc::runtime, "the command group went on after its kernel had been refused");
    }
    launch_head &own = head();
    if (local_bytes_ > 0) {
        const std::uint64_t most = query(device_handle(), RONDO_DEVICE_LOCAL_MEMORY_BYTES);
        if (local_bytes_ > most) {
            raise(
                errc::memory_allocation,
                "kernel \"%s\" has %zu bytes of local accessors; a work-group on %s is limited to "
                "%" PRIu64,
                own.head.kernel->name, local_bytes_, rondo_device_id(device_handle()), most);
        }
    }
    if (image_) {
        launch_on_device(to);
        return;
    }
    own.local_bytes = static_cast<std::uint32_t>(local_end_);
    own.has_stream = has_stream_;
    own.starts_each_item = own.starts_each_item || has_stream_;
    if (box_) {
        to.options.cleanup = [](void *box) { delete static_cast<boxed_base *>(box); };
        to.options.cleanup_data = box_;
    }
    launch(to.queue, &to.options, to.out_event());
    box_ = nullptr;
}

} // namespace sycl::detail

/* Launches a kernel from its images, with the memory that its reductions and its printing need. */
#include "sycl/core/states.hpp"
#include "sycl/device/geometry.hpp"
#include "sycl/device/loaded_kernel.hpp"
#include "sycl/device/printed.hpp"
#include "sycl/device/scratch.hpp"

#include <sycl/detail/owned.hpp>

namespace sycl::detail
{
namespace
{

/* Each size of local memory is a kernel of its own to the runtime, so there should not be many. */
constexpr std::size_t local_step_bytes = 256;

/* What a command holds until its cleanup. */
struct launch_memory {
    launch_memory() = default;
    launch_memory(const launch_memory &) = delete;
    launch_memory &operator=(const launch_memory &) = delete;

    ~launch_memory()
    {
        if (pool) {
            pool->give_back(scratch);
        }
    }

    shared<scratch_pool> pool;
    scratch_pool::block scratch;
    std::optional<printed> output;
};

/* PoCL names a device after its CPU driver, and then the processor. */
bool is_pocl(const device &on)
{
    const char *name = rondo_device_name(on.rondo_handle());
    return on.get_backend() == backend::opencl &&
           std::strncmp(name, "cpu-", std::strlen("cpu-")) == 0;
}

void check_sub_groups(const device_head &head, const image_entry &entry, const device &on)
{
    const char *name = head.head.kernel->name, *id = rondo_device_id(on.rondo_handle());
    if (head.sub_group_items > on.state().lane_count) {
        raise(errc::kernel_not_supported,
              "kernel \"%s\" needs sub-groups of %d items, and those of %s have at most %u", name,
              head.sub_group_items, id, on.state().lane_count);
    }
    if (entry.uses_lanes && is_pocl(on)) {
        raise(errc::kernel_not_supported,
              "kernel \"%s\" has a reduction or a collective, which PoCL computes wrongly where "
              "items branch; run it on the host device instead of %s",
              name, id);
    }
}

bool is_recorded(const submission &to)
{
    owned_graph graph;
    check(rondo_queue_graph(to.queue, &to.options, graph.out()));
    return graph != nullptr;
}

} // namespace

void kernel_commands::store_for_device(image_kernel &kernel, const void *payload,
                                       std::size_t capture_bytes)
{
    if (kernel.payload_bytes > max_shipped_bytes) {
        raise(errc::kernel_argument,
              "kernel \"%s\" captures %zu bytes, and %s takes up to %zu; put the data in USM or a "
              "buffer",
              kernel.name, kernel.payload_bytes, rondo_device_id(device_handle()),
              max_shipped_bytes);
    }
    const loaded_kernel &loaded = loaded_kernel::find(kernel);
    /* A batch sets only the launches whose bytes have changed, so the padding is zero too. */
    std::memset(args_, 0, kernel.args_bytes);
    (new (args_) device_head{})->head.kernel = &loaded.kernel;
    set_captures(std::memcpy(args_ + sizeof(device_head), payload, kernel.payload_bytes),
                 capture_bytes);
    image_ = &kernel;
}

void kernel_commands::launch_on_device(submission &to)
{
    auto &own = static_cast<device_head &>(head());
    const queue_state &on = target_queue().state();
    rondo_device *const device = device_handle();
    const loaded_kernel &loaded = *loaded_kernel::of(own);
    const image_entry &entry = *loaded.entry;
    check_sub_groups(own, entry, on.target);
    range_ = fit_to_device(own, range_, on.target);
    if (image_->has_groups) {
        const loaded_kernel &chosen = loaded.twin && !has_odd_rows_ ? *loaded.twin : loaded;
        check(rondo_kernel_with_local(&chosen.kernel, round_up(local_end_, local_step_bytes),
                                      &own.head.kernel),
              errc::memory_allocation);
    }

    std::unique_ptr<launch_memory> held;
    if (own.has_reductions) {
        const std::size_t bytes =
            scratch_header_bytes + bytes_of(own.scratch_groups, image_->result_bytes);
        if (target_queue().is_in_order() && !is_recorded(to)) {
            own.scratch = on.scratch->common_block(bytes);
        } else {
            held = std::make_unique<launch_memory>();
            held->scratch = on.scratch->take(bytes);
            held->pool = on.scratch;
            own.scratch = held->scratch.start;
        }
    }
    if (entry.prints) {
        if (is_recorded(to)) {
            raise(errc::feature_not_supported,
                  "kernel \"%s\" prints, so on %s it cannot be a node of a graph", image_->name,
                  rondo_device_id(device));
        }
        held = held ? std::move(held) : std::make_unique<launch_memory>();
        own.log = held->output.emplace(device, image_->name, stream_bytes_).log();
    }
    if (held) {
        to.options.cleanup = [](void *data) { delete static_cast<launch_memory *>(data); };
        to.options.cleanup_data = held.get();
    }
    launch(to.queue, &to.options, to.out_event());
    (void)held.release(); /* NOLINT(bugprone-unused-return-value): the callback has it */
}

} // namespace sycl::detail

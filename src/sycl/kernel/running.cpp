/* Runs a SYCL kernel's work-groups on the engine, and gives them their local memory. */
#include <algorithm>
#include <sycl/core/exception.hpp>
#include <sycl/kernel/launch.hpp>
#include <utility>

#include "sycl/core/quiet.hpp"
#include "sycl/kernel/frame.hpp"

namespace sycl::detail
{

__thread running_kernel running;

namespace
{

const launch_head &head_of(const rondo_args *args)
{
    return *reinterpret_cast<const launch_head *>(args);
}

char *align_up(char *start, std::size_t alignment)
{
    return reinterpret_cast<char *>(round_up(reinterpret_cast<std::uintptr_t>(start), alignment));
}

/* A thread that waits inside a kernel may run another meanwhile. */
class running_scope
{
  public:
    running_scope(kernel_frame &frame, char *local_memory)
        : outer_(std::exchange(running, {nullptr, {}, 0, local_memory, &frame}))
    {
    }

    running_scope(const running_scope &) = delete;
    running_scope &operator=(const running_scope &) = delete;

    ~running_scope()
    {
        running = outer_;
    }

  private:
    running_kernel outer_;
};

void declare_local(const char *name, void *start, std::size_t bytes)
{
    const char *first = static_cast<const char *>(start);
    const rondo_local local = {name,
                               start,
                               bytes,
                               {first - local_margin_bytes, first + padded_local_bytes(bytes)},
                               local_margin_bytes,
                               false};
    rondo_item_declare_local(rondo_item_running(), &local);
}

} // namespace

bool run_groups(const rondo_args *args, const rondo_range *range, std::size_t first,
                std::size_t end, void *const *partials)
{
    const launch_head &launch = head_of(args);
    if (launch.is_idle) {
        return true;
    }
    kernel_frame frame{launch, partials};
    if (launch.local_bytes > 0) {
        frame.accessor_memory.reset(new char[launch.local_bytes + max_local_alignment]);
    }
    const running_scope scope(frame, align_up(frame.accessor_memory.get(), max_local_alignment));
    const rondo_items items = {description_of(args).body, launch.sub_group_items, false, true};
    /* The groups of a plain 1D range mean nothing to its kernel, so the first runs them all in one
     * loop. The scheduler must see each of them. */
    if (launch.dimensions == 1 && launch.sub_group_items == 0 && !launch.starts_each_item &&
        !has_race_detector()) {
        frame.merged_groups = end - first;
        end = first + 1;
    }
    return rondo_items_run(&items, args, range, first, end);
}

bool run_grid(const rondo_args *args, const rondo_range *range, std::size_t first, std::size_t end)
{
    return run_groups(args, range, first, end, nullptr);
}

/* A task is mostly overhead, so it skips the engine if it can. */
bool run_task(const rondo_args *args, const rondo_range *range, std::size_t first, std::size_t end)
{
    return head_of(args).has_stream ? run_grid(args, range, first, end)
                                    : description_of(args).body(nullptr, args);
}

item_box claim_items(const rondo_item &from, const launch_head &launch)
{
    const rondo_work_group &group = *from.group;
    const bool is_alone = group.is_shuffled || launch.starts_each_item;
    item_box box;
    for (int d = 0; d < 3; d++) {
        box.first[d] = group.id[d] * group.size[d] + from.local[d];
        const std::size_t width = is_alone ? 1 : group.size[d] * running.frame->merged_groups;
        box.end[d] = std::min(group.items[d], box.first[d] + width);
    }
    if (!is_alone) {
        rondo_item_advance(&from, group.item_count - 1);
    }
    return box;
}

void *const *partial_results()
{
    return running.frame->partials;
}

kernel_frame &frame_of_group(const rondo_item &item)
{
    kernel_frame &frame = *running.frame;
    const std::size_t group = linear_id_of(*item.group);
    if (std::exchange(frame.group, group) != group) {
        frame.group_memory.clear();
        frame.texts.reset();
    }
    return frame;
}

void *checked_local_memory(std::size_t offset, std::size_t bytes)
{
    char *start = running.local_memory + offset;
    if (running.local_memory && bytes > 0) {
        declare_local("local_accessor", start, bytes);
    }
    return start;
}

void *allocate_local_memory(std::size_t bytes, std::size_t alignment)
{
    const rondo_item &item = *rondo_item_running();
    const std::size_t margin = item.group->is_shuffled ? local_margin_bytes : 0;
    alignment = std::max(alignment, local_line_bytes);
    std::unique_ptr<char[]> block(new char[padded_local_bytes(bytes) + 2 * margin + alignment]);
    char *start = align_up(block.get() + margin, alignment);
    frame_of_group(item).group_memory.push_back(std::move(block));
    if (margin > 0) {
        declare_local("group_local_memory", start, bytes);
    }
    return start;
}

} // namespace sycl::detail

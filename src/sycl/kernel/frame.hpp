/* What a thread keeps while it runs some work-groups of a kernel. */
#ifndef RONDO_SYCL_SRC_KERNEL_FRAME_HPP
#define RONDO_SYCL_SRC_KERNEL_FRAME_HPP

#include <memory>
#include <sycl/kernel/launch.hpp>
#include <vector>

namespace sycl::detail
{

/* The engine wants local variables on lines of their own. Even an empty one has its own address. */
constexpr std::size_t local_line_bytes = 64;
constexpr std::size_t max_local_alignment = 4096;

constexpr std::size_t padded_local_bytes(std::size_t bytes)
{
    return round_up(bytes ? bytes : 1, local_line_bytes);
}

/* Under the scheduler, an overrun of a local variable by up to this much is reported. */
constexpr std::size_t local_margin_bytes = 16 << 10;

/* Only for a kernel of the host. */
inline const kernel_description &description_of(const rondo_args *args)
{
    return *reinterpret_cast<const kernel_description *>(args->kernel);
}

/* The place of a work-group in its launch. */
inline std::size_t linear_id_of(const rondo_work_group &group)
{
    return (group.id[2] * group.count[1] + group.id[1]) * group.count[0] + group.id[0];
}

/* The items' unwritten text. Destroying it writes it. */
struct stream_texts {
    virtual ~stream_texts() = default;
};

/* The samples of check_for_spin that have all found the same. The times are the thread's CPU time.
 */
struct spin_streak {
    const void *atomic;
    std::uint64_t value;
    std::size_t group;
    double first_s, last_s;
};

struct kernel_frame {
    const launch_head &launch;
    void *const *partials;
    std::unique_ptr<char[]> accessor_memory{};
    std::size_t merged_groups = 1; /* that the engine's one group stands for */
    spin_streak streak{};

    /* The group that the rest belongs to. */
    std::size_t group = 0;
    std::vector<std::unique_ptr<char[]>> group_memory{};
    std::unique_ptr<stream_texts> texts{};
};

/* The thread's frame, with nothing in it of an earlier work-group. */
kernel_frame &frame_of_group(const rondo_item &item);

} // namespace sycl::detail

#endif

/* What a kernel on the host needs from the work-item engine of <rondo/items.h>.
 *
 * Calling a body through the engine for each item would keep kernels from being vectorised. So a
 * body runs its group's items in a plain loop, and the engine hears of an item only when that item
 * first waits. Under `rondo c++` the engine starts every item itself, in the seed's order. */
#ifndef RONDO_SYCL_HOST_RUNNING_HPP
#define RONDO_SYCL_HOST_RUNNING_HPP

#include <sycl/kernel/basics.hpp>

namespace sycl::detail
{

/* It has a type of its own, so that the compiler knows that no store of a kernel's hits it. */
enum class has_waited : bool { no, yes };

/* The state of the kernel that the thread is running. */
struct running_kernel {
    const rondo_item *item; /* the engine's, which lags behind the loop until an item waits */
    has_waited waited;
    std::uint32_t polls; /* of atomics, modulo 2^32 */
    char *local_memory;
    struct kernel_frame *frame; /* the library's */
};

extern __thread running_kernel running;

/* Runs work-groups [first, end) of any SYCL kernel. */
bool run_groups(const rondo_args *args, const rondo_range *range, std::size_t first,
                std::size_t end, void *const *partials);

/* The last argument of run_groups. */
void *const *partial_results();

/* The running nd_range kernel, for the free functions. Throws anywhere else. */
const grid_head &queried_launch();

/* The address of a local accessor's memory, which this also declares to the scheduler's checks. */
void *checked_local_memory(std::size_t offset, std::size_t bytes);

/* More local memory, which lasts until the running group ends. */
void *allocate_local_memory(std::size_t bytes, std::size_t alignment);

/* Ends the program if the item has long been spinning, while others wait for its thread. */
void check_for_spin(const void *atomic, std::size_t bytes) noexcept;

/* Brings the engine up to date before the running item waits. */
inline const rondo_item *prepare_to_wait([[maybe_unused]] meeting at)
{
    if constexpr (is_checked) {
        return rondo_item_running();
    } else {
        if (running.item->index != at.index) {
            rondo_item_advance(running.item, at.index);
        }
        return running.item;
    }
}

inline void set_running([[maybe_unused]] const rondo_item *item, [[maybe_unused]] has_waited waited)
{
    if constexpr (!is_checked) {
        running.item = item;
        running.waited = waited;
    }
}

} // namespace sycl::detail

#endif

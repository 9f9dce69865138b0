/* A thread runs one item at a time, so an item that spins on one that has not started never ends.
 * SYCL promises no such progress, but some GPUs give it. This turns the hang into a message. */
#include "sycl/kernel/frame.hpp"

#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace sycl::detail
{
namespace
{

constexpr int patience_s = 5;

/* Between two samples lie 2^20 polls. A loop that takes longer does real work between its polls, as
 * a search does that looks whether another item has found the answer. */
constexpr double longest_sample_s = 0.05;

double thread_time_s()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

/* relaxed: the value is only compared with an earlier one. */
std::uint64_t value_of(const void *atomic, std::size_t bytes)
{
    return bytes == sizeof(std::uint64_t)
               ? __atomic_load_n(static_cast<const std::uint64_t *>(atomic), __ATOMIC_RELAXED)
               : __atomic_load_n(static_cast<const std::uint32_t *>(atomic), __ATOMIC_RELAXED);
}

} // namespace

void check_for_spin(const void *atomic, std::size_t bytes) noexcept
{
    const rondo_item *item = running.frame ? rondo_item_running() : nullptr;
    if (!item || item->group->items[0] * item->group->items[1] * item->group->items[2] == 1) {
        return;
    }
    const double now_s = thread_time_s();
    const spin_streak sample{atomic, value_of(atomic, bytes), linear_id_of(*item->group), now_s,
                             now_s};
    spin_streak &streak = running.frame->streak;
    if (streak.atomic != sample.atomic || streak.value != sample.value ||
        streak.group != sample.group || now_s - streak.last_s > longest_sample_s) {
        streak = sample;
    }
    streak.last_s = now_s;
    if (now_s - streak.first_s > patience_s) {
        std::fprintf(
            stderr,
            "rondo: kernel \"%s\" has spun for %d seconds on an atomic that does not change. "
            "An item cannot wait for another, which may start only after it ends. Use a "
            "group_barrier or a second kernel, or memory_scope::system to wait for the host.\n",
            running.frame->launch.head.kernel->name, patience_s);
        std::abort();
    }
}

} // namespace sycl::detail

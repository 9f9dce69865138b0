#include "sycl/device/scratch.hpp"

#include <algorithm>
#include <rondo/rondo.h>
#include <sycl/core/exception.hpp>
#include <sycl/detail/owned.hpp>

namespace sycl::detail
{

scratch_pool::~scratch_pool()
{
    for (const block &each : all_) {
        rondo_free(device_, each.start); /* once the pending commands are complete */
    }
}

/* Sizes are powers of two, so that a growing range does not leave many blocks behind. */
scratch_pool::block scratch_pool::allocate_locked(std::size_t bytes)
{
    block made{nullptr, std::size_t{16} << 10};
    while (made.bytes < bytes) {
        made.bytes *= 2;
    }
    all_.reserve(all_.size() + 1);
    idle_.reserve(all_.capacity());
    void *start = nullptr;
    check(rondo_malloc(device_, RONDO_MEMORY_DEVICE, made.bytes, &start), errc::memory_allocation);
    made.start = static_cast<unsigned char *>(start);
    all_.push_back(made);

    /* A queue of its own, since the program's may be recording, or held up. */
    const std::uint32_t zero = 0;
    owned_queue aside;
    check(rondo_queue_create(device_, RONDO_QUEUE_IN_ORDER, aside.out()));
    check(rondo_fill(aside, start, &zero, sizeof zero, 1, nullptr, nullptr));
    check(rondo_queue_wait(aside));
    return made;
}

unsigned char *scratch_pool::common_block(std::size_t bytes)
{
    const std::lock_guard guard(lock_);
    if (common_.bytes < bytes) {
        common_ = allocate_locked(bytes);
    }
    return common_.start;
}

scratch_pool::block scratch_pool::take(std::size_t bytes)
{
    const std::lock_guard guard(lock_);
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(),
                                    [&](const block &each) { return each.bytes >= bytes; });
    if (found == idle_.rend()) {
        return allocate_locked(bytes);
    }
    const block taken = std::exchange(*found, idle_.back());
    idle_.pop_back();
    return taken;
}

void scratch_pool::give_back(block used) noexcept
{
    const std::lock_guard guard(lock_);
    idle_.push_back(used); /* into the room that its allocation reserved */
}

} // namespace sycl::detail

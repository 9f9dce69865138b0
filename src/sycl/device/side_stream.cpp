#include "sycl/device/side_stream.hpp"

#include <rondo/native.h>
#include <sycl/core/exception.hpp>

namespace sycl::detail
{

void *side_stream::get()
{
    const std::lock_guard guard(lock_);
    if (!queue_) {
        check(rondo_queue_create(device_, RONDO_QUEUE_NATIVE, queue_.out()));
    }
    void *stream = nullptr;
    check(rondo_queue_native(queue_, &stream));
    return stream;
}

rondo_status side_stream::wait()
{
    std::unique_lock guard(lock_);
    rondo_queue *const made = queue_;
    guard.unlock();
    return made ? rondo_queue_wait(made) : RONDO_OK;
}

/* relaxed, here and below: a thread that relies on it has been given the stream. */
void side_stream::mark_lent() noexcept
{
    is_lent_.store(true, std::memory_order_relaxed);
}

/* A command that fails to reach the driver reports that at the next wait. */
void side_stream::flush_if_lent(rondo_queue *owner) const
{
    if (is_lent_.load(std::memory_order_relaxed) && !rondo_queue_is_recording(owner)) {
        rondo_queue_flush(owner);
    }
}

} // namespace sycl::detail

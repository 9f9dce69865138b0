/* What a queue on a driver's device keeps for code that uses the driver directly. */
#ifndef RONDO_SYCL_SRC_DEVICE_SIDE_STREAM_HPP
#define RONDO_SYCL_SRC_DEVICE_SIDE_STREAM_HPP

#include "sycl/core/quiet.hpp"

#include <sycl/detail/owned.hpp>
#include <sycl/detail/shared.hpp>

namespace sycl::detail
{

/* Its address is null unless the program calls get_native on a queue. An in-order queue then lends
 * its own stream, which rules out batching. */
__attribute__((weak)) extern const bool lends_streams;

/* A stream beside the queue's own, for its host tasks, and for an out-of-order queue, which has no
 * one stream. It is made when somebody first asks for it. */
class side_stream final : public counted
{
  public:
    explicit side_stream(rondo_device *device) : device_(device)
    {
    }

    void *get();

    /* Waits for the work that others have put on it. */
    rondo_status wait();

    /* From now on, the program may put work on the queue's own stream after any submission. */
    void mark_lent() noexcept;
    void flush_if_lent(rondo_queue *owner) const;

  private:
    rondo_device *device_;
    std::atomic<bool> is_lent_{false};
    quiet_mutex lock_;
    owned_queue queue_; /* guard: lock_ */
};

} // namespace sycl::detail

#endif

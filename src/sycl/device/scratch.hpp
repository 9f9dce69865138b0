/* A queue's device memory for reductions. Each block starts with a count that is zero between
 * kernels; see sycl/device/reduction.hpp. So a block is cleared only once, and then kept. */
#ifndef RONDO_SYCL_SRC_DEVICE_SCRATCH_HPP
#define RONDO_SYCL_SRC_DEVICE_SCRATCH_HPP

#include "sycl/core/quiet.hpp"

#include <sycl/detail/shared.hpp>
#include <vector>

namespace sycl::detail
{

class scratch_pool final : public counted
{
  public:
    struct block {
        unsigned char *start = nullptr;
        std::size_t bytes = 0;
    };

    explicit scratch_pool(rondo_device *device) : device_(device)
    {
    }

    /* For the live kernels of an in-order queue, which take turns anyway. */
    unsigned char *common_block(std::size_t bytes);

    /* For one command. */
    block take(std::size_t bytes);
    void give_back(block used) noexcept;

  private:
    ~scratch_pool() override;

    block allocate_locked(std::size_t bytes);

    rondo_device *device_;

    /* Guards all that follows. */
    quiet_mutex lock_;
    block common_;
    std::vector<block> idle_, all_;
};

} // namespace sycl::detail

#endif

/* The host's side of the log in sycl/device/print_log.hpp. */
#ifndef RONDO_SYCL_SRC_DEVICE_PRINTED_HPP
#define RONDO_SYCL_SRC_DEVICE_PRINTED_HPP

#include <rondo/api.h>
#include <sycl/device/print_log.hpp>

namespace sycl::detail
{

/* The log of one launch. Destroying it writes what it holds. */
class printed
{
  public:
    /* `stream_bytes` is the sum of the sizes of the kernel's streams. */
    printed(rondo_device *device, const char *kernel_name, std::size_t stream_bytes);
    printed(const printed &) = delete;
    printed &operator=(const printed &) = delete;
    ~printed();

    print_log *log() const
    {
        return log_;
    }

  private:
    rondo_device *device_;
    const char *kernel_name_;
    print_log *log_;
};

} // namespace sycl::detail

#endif

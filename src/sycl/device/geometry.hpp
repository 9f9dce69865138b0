/* The threads that a device launches for a SYCL range. sycl/device/entry.hpp is the other side. */
#ifndef RONDO_SYCL_SRC_DEVICE_GEOMETRY_HPP
#define RONDO_SYCL_SRC_DEVICE_GEOMETRY_HPP

#include <sycl/device/launch.hpp>

namespace sycl::detail
{

/* Takes the range that the host would launch. Describes it in `head`, and gives the one for the
 * device. With reductions, this also sets how many groups need scratch memory, unless the launch
 * has that already. Throws errc::nd_range if the device cannot take the range. */
rondo_range fit_to_device(device_head &head, const rondo_range &planned, const device &on);

} // namespace sycl::detail

#endif

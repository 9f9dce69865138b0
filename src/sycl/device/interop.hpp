#ifndef RONDO_SYCL_SRC_DEVICE_INTEROP_HPP
#define RONDO_SYCL_SRC_DEVICE_INTEROP_HPP

#include <sycl/core/device.hpp>

namespace sycl::detail
{

/* Throws errc::backend_mismatch unless the device belongs to `wanted`. */
void check_backend(backend wanted, const device &subject);

} // namespace sycl::detail

#endif

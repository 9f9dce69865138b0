/* The operations that the classes for kernels are built on. The host and the devices each have
 * their own, under the same names. */
#ifndef RONDO_SYCL_KERNEL_PRIMITIVES_HPP
#define RONDO_SYCL_KERNEL_PRIMITIVES_HPP

#include <sycl/host/running.hpp> /* a device's pass also parses the host's code */

#ifdef __SYCL_DEVICE_ONLY__
#include <sycl/device/atomics.hpp>
#include <sycl/device/c_library.hpp>
#include <sycl/device/groups.hpp>
#else
#include <sycl/host/atomics.hpp>
#include <sycl/host/groups.hpp>
#endif

#endif

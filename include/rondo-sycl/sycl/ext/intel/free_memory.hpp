/* The query of free memory, from sycl_ext_intel_device_info. */
#ifndef RONDO_SYCL_EXT_INTEL_FREE_MEMORY_HPP
#define RONDO_SYCL_EXT_INTEL_FREE_MEMORY_HPP

#include <sycl/core/device.hpp>

namespace sycl::ext::intel::info::device
{

struct free_memory {
    using return_type = uint64_t;
    static return_type get(const sycl::device &subject);
};

} // namespace sycl::ext::intel::info::device

#endif

#include <sycl/ext/intel/free_memory.hpp>

#include <rondo/device.h>

uint64_t sycl::ext::intel::info::device::free_memory::get(const sycl::device &subject)
{
    uint64_t bytes;
    sycl::detail::check(
        rondo_device_query(subject.rondo_handle(), RONDO_DEVICE_FREE_MEMORY_BYTES, &bytes));
    return bytes;
}

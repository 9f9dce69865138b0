/* The properties of a memory pool. Programs spell them with and without property::memory_pool. */
#ifndef RONDO_SYCL_EXT_ONEAPI_MEMORY_POOL_PROPERTIES_HPP
#define RONDO_SYCL_EXT_ONEAPI_MEMORY_POOL_PROPERTIES_HPP

#include <sycl/ext/forward.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>

namespace sycl::ext::oneapi::experimental
{

struct initial_threshold : sycl::detail::property_of<memory_pool> {
    initial_threshold(size_t bytes) : value(bytes)
    {
    }
    size_t value;
};

struct maximum_size : sycl::detail::property_of<memory_pool> {
    maximum_size(size_t bytes) : value(bytes)
    {
    }
    size_t value;
};

struct zero_init : sycl::detail::property_of<memory_pool> {
};

namespace property::memory_pool
{
using experimental::initial_threshold;
using experimental::maximum_size;
using experimental::zero_init;

/* A promise, which changes nothing here. */
struct read_only : sycl::detail::property_of<experimental::memory_pool> {
};
} // namespace property::memory_pool

} // namespace sycl::ext::oneapi::experimental

#endif

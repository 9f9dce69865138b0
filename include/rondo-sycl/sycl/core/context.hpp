/* Contexts. Rondo's memory and events need none, so a context is only a set of devices and a
 * handler for asynchronous errors. */
#ifndef RONDO_SYCL_CORE_CONTEXT_HPP
#define RONDO_SYCL_CORE_CONTEXT_HPP

#include <sycl/core/device.hpp>
#include <sycl/core/property_list.hpp>
#include <sycl/ext/forward.hpp>

namespace sycl
{
namespace usm
{
enum class alloc : char;
}

namespace detail
{
struct context_state;
}

class context : public detail::handle<context, detail::context_state>,
                public detail::with_info<context>,
                public detail::with_properties<context>
{
  public:
    explicit context(const property_list &properties = {});
    explicit context(async_handler on_error, const property_list &properties = {});
    explicit context(const device &member, const property_list &properties = {});
    explicit context(const device &member, async_handler on_error,
                     const property_list &properties = {});
    explicit context(const platform &members, const property_list &properties = {});
    explicit context(const platform &members, async_handler on_error,
                     const property_list &properties = {});
    explicit context(const std::vector<device> &members, const property_list &properties = {});
    explicit context(const std::vector<device> &members, async_handler on_error,
                     const property_list &properties = {});

    platform get_platform() const;
    std::vector<device> get_devices() const;
    bool is_host() const
    {
        return false;
    }

    /* sycl_ext_oneapi_async_memory_alloc: the pool that async_malloc takes from. */
    detail::experimental::memory_pool ext_oneapi_get_default_memory_pool(const device &target,
                                                                         usm::alloc kind) const;
    detail::experimental::memory_pool ext_oneapi_get_default_memory_pool(usm::alloc kind) const;

    bool contains(const device &candidate) const noexcept;
    const property_list &properties() const noexcept;
};

} // namespace sycl

RONDO_SYCL_HASH(sycl::context);

#endif

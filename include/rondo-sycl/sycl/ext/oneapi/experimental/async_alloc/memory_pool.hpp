/* The memory pools of sycl_ext_oneapi_async_memory_alloc. All blocks come from Rondo's one pool for
 * the device, so a memory_pool only keeps an account of its own, and its threshold is a hint. */
#ifndef RONDO_SYCL_EXT_ONEAPI_MEMORY_POOL_HPP
#define RONDO_SYCL_EXT_ONEAPI_MEMORY_POOL_HPP

#include <sycl/core/queue.hpp>
#include <sycl/core/usm.hpp>
#include <sycl/ext/oneapi/experimental/async_alloc/memory_pool_properties.hpp>

namespace sycl::detail
{
struct pool_state;
}

namespace sycl::ext::oneapi::experimental
{

class memory_pool : public sycl::detail::handle<memory_pool, sycl::detail::pool_state>
{
  public:
    memory_pool(const context &within, const device &target, usm::alloc kind,
                const property_list &properties = {});
    memory_pool(const context &within, usm::alloc kind, const property_list &properties = {});
    memory_pool(const queue &like, usm::alloc kind, const property_list &properties = {});

    /* Throws errc::feature_not_supported. */
    memory_pool(const context &within, void *memory, size_t bytes, const property_list & = {});

    memory_pool(context within, sycl::detail::pool_state &state);

    context get_context() const;
    device get_device() const;
    usm::alloc get_alloc_kind() const;
    size_t get_threshold() const;
    void increase_threshold_to(size_t bytes);

    /* Both give the bytes that live commands have allocated and not yet freed. */
    size_t get_used_size_current() const;
    size_t get_reserved_size_current() const;

  private:
    context within_; /* not in the state, since a context owns the states of its default pools */
};

} // namespace sycl::ext::oneapi::experimental

RONDO_SYCL_HASH(sycl::ext::oneapi::experimental::memory_pool);

#endif

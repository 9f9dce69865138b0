#include "sycl/core/quiet.hpp"
#include "sycl/core/states.hpp"

#include <rondo/memory.h>
#include <sycl/core/usm.hpp>

#include <algorithm>

namespace sycl
{
namespace
{

/* Of a freed allocation. The detector's shadow for them takes several times as much memory. */
constexpr size_t max_checked_bytes = size_t{16} << 20;

/* Gives the allocation's device, or null unless the pointer lies in memory of the context. */
const device *find_allocation(const void *pointer, const context &within,
                              rondo_allocation &allocation)
{
    if (!rondo_memory_find(pointer, &allocation)) {
        return nullptr;
    }
    for (const device &each : within.state().devices) {
        if (each.rondo_handle() == allocation.device) {
            return &each;
        }
    }
    return nullptr;
}

} // namespace

detail::usm_place::usm_place(const queue &of) : owner(of.get_device())
{
}

detail::usm_place::usm_place(const context &within) : owner(within.state().devices.front())
{
}

detail::usm_place::usm_place(const device &its_device, const context &within) : owner(its_device)
{
    if (!within.contains(owner)) {
        raise(errc::invalid, "USM allocation: the context does not contain the device");
    }
}

void *detail::usm_allocate(const void *caller, usm_place place, usm::alloc kind, size_t alignment,
                           size_t count, size_t element_bytes, size_t element_alignment)
{
    size_t bytes;
    if (kind == usm::alloc::unknown || (alignment & (alignment - 1)) != 0 ||
        __builtin_mul_overflow(count, element_bytes, &bytes)) {
        return nullptr;
    }
    const rondo_memory_kind rondo_kind = kind == usm::alloc::device ? RONDO_MEMORY_DEVICE
                                         : kind == usm::alloc::host ? RONDO_MEMORY_HOST
                                                                    : RONDO_MEMORY_SHARED;
    const call_site site(caller);
    void *start;
    const rondo_status status =
        rondo_aligned_malloc(place.owner.rondo_handle(), rondo_kind,
                             std::max(alignment, element_alignment), bytes, &start);
    if (status != RONDO_ERR_NO_MEMORY) {
        check(status);
    }
    return start;
}

void detail::usm_free(const void *caller, void *pointer, const context &within)
{
    /* For a pointer that is not the context's, rondo_free says what is wrong with it. */
    rondo_allocation allocation;
    const device *owner = find_allocation(pointer, within, allocation);
    if (owner && allocation.start == pointer) {
        /* Rondo holds the memory back for pending commands, but SYCL does not promise that. So for
         * the race detector the memory is gone now. */
        void (*const function)(void *, const context &) = sycl::free;
        count_as_write(reinterpret_cast<const void *>(function), caller, pointer,
                       std::min(allocation.bytes, max_checked_bytes));
    }
    const call_site site(caller);
    check(rondo_free((owner ? *owner : within.state().devices.front()).rondo_handle(), pointer));
}

void free(void *pointer, const context &within)
{
    detail::usm_free(RONDO_SYCL_CALLER, pointer, within);
}

void free(void *pointer, const queue &q)
{
    detail::usm_free(RONDO_SYCL_CALLER, pointer, q.state().within);
}

usm::alloc get_pointer_type(const void *pointer, const context &within)
{
    rondo_allocation allocation;
    if (!find_allocation(pointer, within, allocation)) {
        return usm::alloc::unknown;
    }
    return allocation.kind == RONDO_MEMORY_DEVICE ? usm::alloc::device
           : allocation.kind == RONDO_MEMORY_HOST ? usm::alloc::host
                                                  : usm::alloc::shared;
}

device get_pointer_device(const void *pointer, const context &within)
{
    rondo_allocation allocation;
    const device *owner = find_allocation(pointer, within, allocation);
    if (!owner) {
        detail::raise(errc::invalid,
                      "get_pointer_device: %p is not in a USM allocation of this "
                      "context",
                      pointer);
    }
    return allocation.kind == RONDO_MEMORY_HOST ? within.state().devices.front() : *owner;
}

} // namespace sycl

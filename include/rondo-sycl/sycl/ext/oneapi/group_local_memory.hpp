/* sycl_ext_oneapi_local_memory: local memory that a kernel asks for itself. */
#ifndef RONDO_SYCL_EXT_ONEAPI_GROUP_LOCAL_MEMORY_HPP
#define RONDO_SYCL_EXT_ONEAPI_GROUP_LOCAL_MEMORY_HPP

#include <new>
#include <sycl/kernel/group_algorithms.hpp>
#include <sycl/memory/multi_ptr.hpp>

#define SYCL_EXT_ONEAPI_LOCAL_MEMORY 1

namespace sycl
{

namespace detail
{

template <typename T, typename Group, typename Construct>
RONDO_SYCL_TRANSPARENT local_ptr<T> share_new(const Group &g, const Construct &construct)
{
    static_assert(std::is_trivially_destructible_v<T>, "local memory is never destroyed");
    return local_ptr<T>(static_cast<T *>(new_local<T>(meeting_of(g), construct)));
}

} // namespace detail

namespace ext::oneapi
{

template <typename T, int Dimensions>
RONDO_SYCL_TRANSPARENT local_ptr<T> group_local_memory_for_overwrite(group<Dimensions> g)
{
    return sycl::detail::share_new<T>(g, [](void *start) { new (start) T; });
}

template <typename T, int Dimensions, typename... Args>
RONDO_SYCL_TRANSPARENT local_ptr<T> group_local_memory(group<Dimensions> g, Args &&...args)
{
    return sycl::detail::share_new<T>(g, [&](void *start) {
        if constexpr (std::is_constructible_v<T, Args...> && !std::is_array_v<T>) {
            new (start) T(std::forward<Args>(args)...);
        } else {
            new (start) T{std::forward<Args>(args)...};
        }
    });
}

} // namespace ext::oneapi

} // namespace sycl

#endif

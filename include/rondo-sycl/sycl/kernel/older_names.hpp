/* The names that DPC++ gave to features of kernels before SYCL 2020 adopted them. */
#ifndef RONDO_SYCL_KERNEL_OLDER_NAMES_HPP
#define RONDO_SYCL_KERNEL_OLDER_NAMES_HPP

#include <cstdio>
#include <sycl/kernel/atomic_ref.hpp>
#include <sycl/kernel/group_algorithms.hpp>
#include <sycl/kernel/reduction.hpp>
#include <sycl/kernel/stream.hpp>

namespace sycl::ext::oneapi
{

using sycl::atomic_fence;
using sycl::atomic_ref;
using sycl::bit_and;
using sycl::bit_or;
using sycl::bit_xor;
using sycl::has_known_identity;
using sycl::has_known_identity_v;
using sycl::known_identity;
using sycl::known_identity_v;
using sycl::maximum;
using sycl::memory_order;
using sycl::memory_scope;
using sycl::minimum;
using sycl::multiplies;
using sycl::plus;
using sycl::sub_group;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names. */
#define RONDO_SYCL_RENAME(older, newer)                                                            \
    template <typename Group, typename... Args>                                                    \
    RONDO_SYCL_TRANSPARENT auto older(Group g, Args... args)->decltype(sycl::newer(g, args...))    \
    {                                                                                              \
        return sycl::newer(g, args...);                                                            \
    }

/* One name served for a value from each item, and for a range of elements. */
#define RONDO_SYCL_RENAME_BOTH(older, newer)                                                       \
    RONDO_SYCL_RENAME(older, newer)                                                                \
    template <typename Group, typename Pointer, typename... Args,                                  \
              typename = decltype(*std::declval<Pointer>())>                                       \
    RONDO_SYCL_TRANSPARENT auto older(Group g, Pointer first, Pointer last, Args... args)          \
        ->decltype(sycl::joint_##older(g, first, last, args...))                                   \
    {                                                                                              \
        return sycl::joint_##older(g, first, last, args...);                                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

RONDO_SYCL_RENAME(broadcast, group_broadcast)
RONDO_SYCL_RENAME_BOTH(all_of, all_of_group)
RONDO_SYCL_RENAME_BOTH(any_of, any_of_group)
RONDO_SYCL_RENAME_BOTH(none_of, none_of_group)
RONDO_SYCL_RENAME_BOTH(reduce, reduce_over_group)
RONDO_SYCL_RENAME_BOTH(exclusive_scan, exclusive_scan_over_group)
RONDO_SYCL_RENAME_BOTH(inclusive_scan, inclusive_scan_over_group)

#undef RONDO_SYCL_RENAME
#undef RONDO_SYCL_RENAME_BOTH

template <typename Group> sycl::detail::if_group<Group, bool> leader(Group g)
{
    return g.leader();
}

namespace experimental
{
#ifdef __SYCL_DEVICE_ONLY__
using sycl::detail::printf;
#else
using std::printf;
#endif
} // namespace experimental

} // namespace sycl::ext::oneapi

#endif

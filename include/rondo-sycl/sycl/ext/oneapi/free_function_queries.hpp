/* sycl_ext_oneapi_free_function_queries: an nd_range kernel's item, without passing it down. */
#ifndef RONDO_SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES_HPP
#define RONDO_SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES_HPP

#ifdef __SYCL_DEVICE_ONLY__
#include <sycl/device/entry.hpp>
#else
#include <sycl/host/walk.hpp>
#endif

#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1

namespace sycl::ext::oneapi
{

namespace this_work_item
{

template <int Dimensions> nd_item<Dimensions> get_nd_item()
{
    using namespace sycl::detail;
#ifdef __SYCL_DEVICE_ONLY__
    return own_nd_item<Dimensions>(shared_launch()->grid, shared_launch()->offset);
#else
    const grid_head &launch = queried_launch();
    const rondo_item &own = *rondo_item_running();
    return make_nd_item(*own.group, launch, from_xyz<id<Dimensions>>(own.local));
#endif
}

template <int Dimensions> group<Dimensions> get_work_group()
{
    return get_nd_item<Dimensions>().get_group();
}

inline sycl::sub_group get_sub_group()
{
    return get_nd_item<3>().get_sub_group();
}

} // namespace this_work_item

/* The older names. */
namespace experimental
{

template <int Dimensions> nd_item<Dimensions> this_nd_item()
{
    return this_work_item::get_nd_item<Dimensions>();
}

template <int Dimensions> group<Dimensions> this_group()
{
    return this_work_item::get_work_group<Dimensions>();
}

inline sycl::sub_group this_sub_group()
{
    return this_work_item::get_sub_group();
}

} // namespace experimental

} // namespace sycl::ext::oneapi

#endif

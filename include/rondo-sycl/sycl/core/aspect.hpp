/* The optional features of a device. */
#ifndef RONDO_SYCL_CORE_ASPECT_HPP
#define RONDO_SYCL_CORE_ASPECT_HPP

#include <type_traits>

namespace sycl
{

enum class aspect {
    cpu,
    gpu,
    accelerator,
    custom,
    emulated,
    host_debuggable,
    fp16,
    fp64,
    atomic64,
    image,
    online_compiler,
    online_linker,
    queue_profiling,
    usm_device_allocations,
    usm_host_allocations,
    usm_atomic_host_allocations,
    usm_shared_allocations,
    usm_atomic_shared_allocations,
    usm_system_allocations,

    ext_oneapi_graph,
    ext_oneapi_limited_graph,
    ext_oneapi_async_memory_alloc,
    ext_intel_free_memory,
    ext_oneapi_bfloat16_math_functions,
};

namespace detail
{

inline constexpr aspect last_aspect = aspect::ext_oneapi_bfloat16_math_functions;

/* Whether no device has the aspect. */
constexpr bool is_left_out(aspect feature)
{
    return feature == aspect::accelerator || feature == aspect::custom ||
           feature == aspect::image || feature == aspect::online_compiler ||
           feature == aspect::online_linker;
}

/* Whether only some devices have the aspect. */
constexpr bool varies(aspect feature)
{
    return feature == aspect::cpu || feature == aspect::gpu || feature == aspect::emulated ||
           feature == aspect::usm_system_allocations || feature == aspect::fp64 ||
           feature == aspect::host_debuggable;
}

} // namespace detail

template <aspect Feature>
struct any_device_has : std::bool_constant<!detail::is_left_out(Feature)> {
};
template <aspect Feature> inline constexpr bool any_device_has_v = any_device_has<Feature>::value;

template <aspect Feature>
struct all_devices_have
    : std::bool_constant<any_device_has_v<Feature> && !detail::varies(Feature)> {
};
template <aspect Feature>
inline constexpr bool all_devices_have_v = all_devices_have<Feature>::value;

} // namespace sycl

#endif

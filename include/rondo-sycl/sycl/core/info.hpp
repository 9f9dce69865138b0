/* The descriptors for get_info. Each has the type of its answer, and a function that gives it. */
#ifndef RONDO_SYCL_CORE_INFO_HPP
#define RONDO_SYCL_CORE_INFO_HPP

#include <sycl/core/memory_model.hpp>
#include <sycl/core/queue.hpp>
#include <sycl/kernel/range.hpp>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types. */

/* A descriptor whose function is in the library. */
#define RONDO_SYCL_INFO(descriptor, ...)                                                           \
    struct descriptor {                                                                            \
        using return_type = __VA_ARGS__;                                                           \
        static return_type get(const subject &);                                                   \
    }

/* A descriptor with the same answer for every object. */
#define RONDO_SYCL_CONSTANT(descriptor, type, value)                                               \
    struct descriptor {                                                                            \
        using return_type = type;                                                                  \
        static return_type get(const subject &)                                                    \
        {                                                                                          \
            return value;                                                                          \
        }                                                                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

namespace sycl
{

class kernel_id;

namespace detail
{

/* The descriptors that devices and contexts share. Every device has every order and scope. */
struct every_memory_order {
    using return_type = std::vector<memory_order>;
    static return_type all();
    template <typename Subject> static return_type get(const Subject &)
    {
        return all();
    }
};
struct every_memory_scope {
    using return_type = std::vector<memory_scope>;
    static return_type all();
    template <typename Subject> static return_type get(const Subject &)
    {
        return all();
    }
};

struct every_fp_config {
    using return_type = std::vector<info::fp_config>;
    static return_type get(const device &);
};

/* A list that is empty for every object. */
template <typename Element> struct empty_list {
    using return_type = std::vector<Element>;
    template <typename Subject> static return_type get(const Subject &)
    {
        return {};
    }
};

template <aspect Feature> struct has_aspect {
    using return_type = bool;
    static bool get(const device &subject)
    {
        return subject.has(Feature);
    }
};

/* The elements of a vector register of 16 bytes, which every supported processor has. */
template <uint32_t ElementBytes> struct vector_width {
    using return_type = uint32_t;
    static uint32_t get(const device &)
    {
        return 16 / ElementBytes;
    }
};

} // namespace detail

namespace info::platform
{
using subject = sycl::platform;
RONDO_SYCL_INFO(name, std::string);
RONDO_SYCL_INFO(vendor, std::string);
RONDO_SYCL_INFO(version, std::string);
RONDO_SYCL_INFO(profile, std::string);
RONDO_SYCL_INFO(extensions, std::vector<std::string>);
} // namespace info::platform

namespace info::context
{
using subject = sycl::context;
RONDO_SYCL_INFO(platform, sycl::platform);
RONDO_SYCL_INFO(devices, std::vector<sycl::device>);
struct atomic_memory_order_capabilities : detail::every_memory_order {
};
struct atomic_fence_order_capabilities : detail::every_memory_order {
};
struct atomic_memory_scope_capabilities : detail::every_memory_scope {
};
struct atomic_fence_scope_capabilities : detail::every_memory_scope {
};
} // namespace info::context

namespace info::queue
{
using subject = sycl::queue;
RONDO_SYCL_INFO(context, sycl::context);
RONDO_SYCL_INFO(device, sycl::device);
} // namespace info::queue

namespace info::event
{
using subject = sycl::event;
RONDO_SYCL_INFO(command_execution_status, event_command_status);
} // namespace info::event

/* Nanoseconds on CLOCK_MONOTONIC. Each waits for the command. */
namespace info::event_profiling
{
using subject = sycl::event;
RONDO_SYCL_INFO(command_submit, uint64_t);
RONDO_SYCL_INFO(command_start, uint64_t);
RONDO_SYCL_INFO(command_end, uint64_t);
} // namespace info::event_profiling

namespace info::device
{
using subject = sycl::device;

/* Identity */
RONDO_SYCL_INFO(device_type, info::device_type);
RONDO_SYCL_INFO(platform, sycl::platform);
RONDO_SYCL_INFO(name, std::string);
RONDO_SYCL_INFO(vendor, std::string);
RONDO_SYCL_INFO(version, std::string);
RONDO_SYCL_INFO(driver_version, std::string);
RONDO_SYCL_INFO(backend_version, std::string);
RONDO_SYCL_INFO(profile, std::string);
RONDO_SYCL_INFO(aspects, std::vector<aspect>);
RONDO_SYCL_INFO(extensions, std::vector<std::string>);
RONDO_SYCL_INFO(vendor_id, uint32_t);
RONDO_SYCL_CONSTANT(is_available, bool, true);

/* Execution */
RONDO_SYCL_INFO(max_compute_units, uint32_t);
RONDO_SYCL_INFO(max_clock_frequency, uint32_t);
RONDO_SYCL_INFO(max_work_group_size, size_t);
RONDO_SYCL_INFO(max_num_sub_groups, uint32_t);
RONDO_SYCL_INFO(sub_group_sizes, std::vector<size_t>);
RONDO_SYCL_INFO(max_parameter_size, size_t);
RONDO_SYCL_INFO(profiling_timer_resolution, size_t);
RONDO_SYCL_INFO(execution_capabilities, std::vector<execution_capability>);
RONDO_SYCL_CONSTANT(max_work_item_dimensions, uint32_t, 3);
RONDO_SYCL_CONSTANT(sub_group_independent_forward_progress, bool, false);
RONDO_SYCL_CONSTANT(printf_buffer_size, size_t, size_t{1} << 20);
RONDO_SYCL_CONSTANT(preferred_interop_user_sync, bool, true);

template <int Dimensions = 3> struct max_work_item_sizes {
    using return_type = range<Dimensions>;
    static return_type get(const subject &of)
    {
        const size_t most = max_work_group_size::get(of);
        if constexpr (Dimensions == 1) {
            return {most};
        } else if constexpr (Dimensions == 2) {
            return {most, most};
        } else {
            return {most, most, most};
        }
    }
};

/* Memory */
RONDO_SYCL_INFO(global_mem_size, uint64_t);
RONDO_SYCL_INFO(max_mem_alloc_size, uint64_t);
RONDO_SYCL_INFO(max_constant_buffer_size, uint64_t);
RONDO_SYCL_INFO(local_mem_size, uint64_t);
RONDO_SYCL_INFO(global_mem_cache_size, uint64_t);
RONDO_SYCL_CONSTANT(global_mem_cache_line_size, uint32_t, 64);
RONDO_SYCL_CONSTANT(global_mem_cache_type, info::global_mem_cache_type, return_type::read_write);
RONDO_SYCL_CONSTANT(local_mem_type, info::local_mem_type, return_type::global);
RONDO_SYCL_CONSTANT(max_constant_args, uint32_t, 64);
RONDO_SYCL_CONSTANT(address_bits, uint32_t, 8 * sizeof(void *));
RONDO_SYCL_CONSTANT(mem_base_addr_align, uint32_t, 8 * 128); /* the bits of a long16 */
RONDO_SYCL_CONSTANT(error_correction_support, bool, false);
RONDO_SYCL_CONSTANT(is_endian_little, bool, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
struct atomic_memory_order_capabilities : detail::every_memory_order {
};
struct atomic_fence_order_capabilities : detail::every_memory_order {
};
struct atomic_memory_scope_capabilities : detail::every_memory_scope {
};
struct atomic_fence_scope_capabilities : detail::every_memory_scope {
};

/* Arithmetic */
struct half_fp_config : detail::every_fp_config {
};
struct single_fp_config : detail::every_fp_config {
};
RONDO_SYCL_INFO(double_fp_config, std::vector<fp_config>);

#define RONDO_SYCL_WIDTHS(type, bytes)                                                             \
    struct preferred_vector_width_##type : detail::vector_width<bytes> {                           \
    };                                                                                             \
    struct native_vector_width_##type : detail::vector_width<bytes> {                              \
    }
RONDO_SYCL_WIDTHS(char, 1);
RONDO_SYCL_WIDTHS(short, 2);
RONDO_SYCL_WIDTHS(int, 4);
RONDO_SYCL_WIDTHS(long, 8);
RONDO_SYCL_WIDTHS(long_long, 8);
RONDO_SYCL_WIDTHS(half, 2);
RONDO_SYCL_WIDTHS(float, 4);
RONDO_SYCL_WIDTHS(double, 8);
#undef RONDO_SYCL_WIDTHS

/* Older spellings of aspects */
struct image_support : detail::has_aspect<aspect::image> {
};
struct queue_profiling : detail::has_aspect<aspect::queue_profiling> {
};
struct is_compiler_available : detail::has_aspect<aspect::online_compiler> {
};
struct is_linker_available : detail::has_aspect<aspect::online_linker> {
};
struct host_unified_memory : detail::has_aspect<aspect::usm_system_allocations> {
};
struct atomic64 : detail::has_aspect<aspect::atomic64> {
};
struct usm_device_allocations : detail::has_aspect<aspect::usm_device_allocations> {
};
struct usm_host_allocations : detail::has_aspect<aspect::usm_host_allocations> {
};
struct usm_shared_allocations : detail::has_aspect<aspect::usm_shared_allocations> {
};
struct usm_system_allocations : detail::has_aspect<aspect::usm_system_allocations> {
};
RONDO_SYCL_CONSTANT(usm_restricted_shared_allocations, bool, false);

/* There are no images, built-in kernels or sub-devices. */
RONDO_SYCL_CONSTANT(max_read_image_args, uint32_t, 0);
RONDO_SYCL_CONSTANT(max_write_image_args, uint32_t, 0);
RONDO_SYCL_CONSTANT(max_samplers, uint32_t, 0);
RONDO_SYCL_CONSTANT(image2d_max_width, size_t, 0);
RONDO_SYCL_CONSTANT(image2d_max_height, size_t, 0);
RONDO_SYCL_CONSTANT(image3d_max_width, size_t, 0);
RONDO_SYCL_CONSTANT(image3d_max_height, size_t, 0);
RONDO_SYCL_CONSTANT(image3d_max_depth, size_t, 0);
RONDO_SYCL_CONSTANT(image_max_buffer_size, size_t, 0);
RONDO_SYCL_CONSTANT(image_max_array_size, size_t, 0);
struct built_in_kernels : detail::empty_list<std::string> {
};
struct built_in_kernel_ids : detail::empty_list<kernel_id> {
};
RONDO_SYCL_INFO(parent_device, sycl::device);
RONDO_SYCL_CONSTANT(partition_max_sub_devices, uint32_t, 0);
RONDO_SYCL_CONSTANT(partition_type_property, partition_property, return_type::no_partition);
RONDO_SYCL_CONSTANT(partition_type_affinity_domain, partition_affinity_domain,
                    return_type::not_applicable);
struct partition_properties : detail::empty_list<partition_property> {
};
struct partition_affinity_domains : detail::empty_list<partition_affinity_domain> {
};
} // namespace info::device

namespace info::kernel
{
using subject = sycl::kernel;
RONDO_SYCL_INFO(num_args, uint32_t);
RONDO_SYCL_INFO(attributes, std::string);
} // namespace info::kernel

/* Every kernel has the limits of its device. Its name does not lead to its attributes. */
namespace info::kernel_device_specific
{
using subject = sycl::device;
struct work_group_size : device::max_work_group_size {
};
struct max_num_sub_groups : device::max_num_sub_groups {
};
RONDO_SYCL_INFO(preferred_work_group_size_multiple, size_t);
RONDO_SYCL_INFO(max_sub_group_size, uint32_t);
RONDO_SYCL_CONSTANT(private_mem_size, size_t, 0);
RONDO_SYCL_CONSTANT(compile_num_sub_groups, uint32_t, 0);
RONDO_SYCL_CONSTANT(compile_sub_group_size, uint32_t, 0);
RONDO_SYCL_INFO(compile_work_group_size, range<3>);
RONDO_SYCL_INFO(global_work_size, range<3>);
} // namespace info::kernel_device_specific

} // namespace sycl

#undef RONDO_SYCL_INFO
#undef RONDO_SYCL_CONSTANT

#endif

/* The answers of get_info that are not constants. */
#include "sycl/core/states.hpp"

#include <rondo/device.h>
#include <rondo/launch.h>
#include <sycl/core/info.hpp>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <unistd.h>

namespace sycl
{
namespace
{

std::string rondo_version()
{
    return std::to_string(RONDO_VERSION_MAJOR) + "." + std::to_string(RONDO_VERSION_MINOR) + "." +
           std::to_string(RONDO_VERSION_PATCH);
}

/* Programs choose devices by these words, which are those of the vendors' OpenCL drivers. */
std::string vendor_name(uint32_t vendor_id)
{
    switch (vendor_id) {
    case 0:
        return "Rondo";
    case 0x1002:
    case 0x1022:
        return "Advanced Micro Devices, Inc.";
    case 0x10DE:
        return "NVIDIA Corporation";
    case 0x8086:
        return "Intel(R) Corporation";
    default:
        return "Unknown";
    }
}

struct command_times {
    uint64_t submit_ns, start_ns, end_ns;
};

command_times times_of(const event &subject)
{
    rondo_event *const handle = subject.rondo_handle();
    if (!handle) {
        detail::raise(errc::invalid, "get_profiling_info: the event is not that of a command");
    }
    command_times times{};
    rondo_status status =
        rondo_event_times(handle, &times.submit_ns, &times.start_ns, &times.end_ns);
    if (status == RONDO_NOT_READY) {
        subject.wait();
        status = rondo_event_times(handle, &times.submit_ns, &times.start_ns, &times.end_ns);
    }
    if (status == RONDO_ERR_INVALID) {
        detail::raise(errc::invalid,
                      "get_profiling_info needs the event of a command that ran on a "
                      "queue with property::queue::enable_profiling (%s)",
                      rondo_last_error());
    }
    detail::check(status);
    return times;
}

} // namespace

std::vector<memory_order> detail::every_memory_order::all()
{
    return {memory_order::relaxed, memory_order::acquire, memory_order::release,
            memory_order::acq_rel, memory_order::seq_cst};
}

std::vector<memory_scope> detail::every_memory_scope::all()
{
    return {memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group,
            memory_scope::device, memory_scope::system};
}

std::vector<info::fp_config> detail::every_fp_config::get(const device & /*of*/)
{
    using config = info::fp_config;
    return {config::denorm,
            config::inf_nan,
            config::round_to_nearest,
            config::round_to_zero,
            config::round_to_inf,
            config::fma,
            config::correctly_rounded_divide_sqrt};
}

/* Defines a descriptor's function as one expression, in which the object is `of`. */
#define ANSWER(descriptor, ...)                                                                    \
    info::descriptor::return_type info::descriptor::get([[maybe_unused]] const subject &of)        \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

/* clang-format off */
ANSWER(platform::name, of.state().name)
ANSWER(platform::vendor, "Rondo")
ANSWER(platform::version, rondo_version())
ANSWER(platform::profile, "FULL_PROFILE")
ANSWER(platform::extensions, of.state().devices.front().get_info<device::extensions>())

ANSWER(context::platform, of.get_platform())
ANSWER(context::devices, of.get_devices())

ANSWER(queue::context, of.get_context())
ANSWER(queue::device, of.get_device())

ANSWER(event_profiling::command_submit, times_of(of).submit_ns)
ANSWER(event_profiling::command_start, times_of(of).start_ns)
ANSWER(event_profiling::command_end, times_of(of).end_ns)

ANSWER(device::device_type, of.state().type)
ANSWER(device::platform, of.get_platform())
ANSWER(device::name, rondo_device_name(of.rondo_handle()))
ANSWER(device::vendor_id,
       static_cast<uint32_t>(detail::query(of.rondo_handle(), RONDO_DEVICE_VENDOR_ID)))
ANSWER(device::vendor, vendor_name(vendor_id::get(of)))
ANSWER(device::version,
       detail::has_driver(of) ? rondo_device_version(of.rondo_handle()) : rondo_version())
ANSWER(device::driver_version, rondo_version())
ANSWER(device::backend_version, version::get(of))
ANSWER(device::profile, "FULL_PROFILE")
ANSWER(device::double_fp_config, of.has(aspect::fp64) ? single_fp_config::get(of) : return_type())
ANSWER(device::max_compute_units,
       static_cast<uint32_t>(detail::query(of.rondo_handle(), RONDO_DEVICE_COMPUTE_UNITS)))
ANSWER(device::max_work_group_size, detail::query(of.rondo_handle(), RONDO_DEVICE_MAX_GROUP_ITEMS))
ANSWER(device::max_num_sub_groups,
       static_cast<uint32_t>(max_work_group_size::get(of)) / detail::sub_group_size(of))
ANSWER(device::sub_group_sizes, {detail::sub_group_size(of)})
ANSWER(device::max_parameter_size, RONDO_MAX_ARGS_BYTES)
ANSWER(device::execution_capabilities, {execution_capability::exec_kernel})
ANSWER(device::global_mem_size, detail::query(of.rondo_handle(), RONDO_DEVICE_MEMORY_BYTES))
ANSWER(device::max_mem_alloc_size, global_mem_size::get(of) / 2)
ANSWER(device::max_constant_buffer_size, max_mem_alloc_size::get(of))
ANSWER(device::local_mem_size, detail::query(of.rondo_handle(), RONDO_DEVICE_LOCAL_MEMORY_BYTES))
ANSWER(device::global_mem_cache_size,
       static_cast<uint64_t>(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 32L << 10)))

ANSWER(kernel::attributes, {})
ANSWER(kernel_device_specific::preferred_work_group_size_multiple, detail::sub_group_size(of))
ANSWER(kernel_device_specific::max_sub_group_size, detail::sub_group_size(of))
ANSWER(kernel_device_specific::compile_work_group_size, {0, 0, 0})
/* clang-format on */

info::event_command_status info::event::command_execution_status::get(const subject &of)
{
    if (!of.rondo_handle()) {
        return event_command_status::complete;
    }
    if (rondo_event_is_running(of.rondo_handle())) {
        return event_command_status::running;
    }
    const rondo_status status = rondo_event_status(of.rondo_handle());
    if (status == RONDO_ERR_INVALID && detail::is_node(of.rondo_handle())) {
        detail::raise(errc::invalid, "a recorded command never runs, so its event has no status");
    }
    return status == RONDO_NOT_READY ? event_command_status::submitted
                                     : event_command_status::complete;
}

std::vector<aspect> info::device::aspects::get(const subject &of)
{
    std::vector<aspect> present;
    for (int i = 0; i <= static_cast<int>(detail::last_aspect); i++) {
        if (of.has(static_cast<aspect>(i))) {
            present.push_back(static_cast<aspect>(i));
        }
    }
    return present;
}

std::vector<std::string> info::device::extensions::get(const subject &of)
{
    std::vector<std::string> present = {"cl_khr_fp16", "cl_khr_int64_base_atomics",
                                        "cl_khr_int64_extended_atomics", "cl_khr_subgroups"};
    if (of.has(aspect::fp64)) {
        present.emplace_back("cl_khr_fp64");
    }
    return present;
}

/* In megahertz, or 0 if that is not known. */
uint32_t info::device::max_clock_frequency::get(const subject &of)
{
    if (detail::has_driver(of)) {
        return 0;
    }
    char kilohertz[32] = "";
    if (FILE *file = std::fopen("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "re")) {
        kilohertz[std::fread(kilohertz, 1, sizeof kilohertz - 1, file)] = 0;
        std::fclose(file);
    }
    return static_cast<uint32_t>(std::strtoul(kilohertz, nullptr, 10) / 1000);
}

size_t info::device::profiling_timer_resolution::get(const subject & /*of*/)
{
    timespec resolution{};
    clock_getres(CLOCK_MONOTONIC, &resolution);
    return static_cast<size_t>(resolution.tv_nsec);
}

device info::device::parent_device::get(const subject & /*of*/)
{
    detail::raise(errc::invalid, "info::device::parent_device: the device is no sub-device");
}

uint32_t info::kernel::num_args::get(const subject & /*of*/)
{
    detail::raise(errc::invalid,
                  "info::kernel::num_args is only for kernels from outside the program");
}

range<3> info::kernel_device_specific::global_work_size::get(const subject & /*of*/)
{
    detail::raise(errc::invalid,
                  "global_work_size is only for built-in kernels and custom devices");
}

} // namespace sycl

/* The members of devices, platforms and contexts. */
#include "sycl/core/states.hpp"

#include <sycl/core/info.hpp>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ostream>

namespace sycl
{

uint32_t detail::chosen_sub_group_size()
{
    /* relaxed: every thread that finds no value computes the same one. */
    static std::atomic<uint32_t> known{UINT32_MAX};
    if (const uint32_t size = known.load(std::memory_order_relaxed); size != UINT32_MAX) {
        return size;
    }
    const char *const given = std::getenv("RONDO_SUB_GROUP_SIZE");
    std::string text = given ? given : "";
    text.erase(0, text.find_first_not_of(" \t\r\n"));
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    for (const uint32_t size : {0U, 1U, 2U, 4U, 8U, 16U, 32U, 64U}) {
        if (text == (size ? std::to_string(size) : "")) {
            known.store(size, std::memory_order_relaxed);
            return size;
        }
    }
    raise(errc::invalid, "RONDO_SUB_GROUP_SIZE is \"%s\", and must be 1, 2, 4, 8, 16, 32 or 64",
          text.c_str());
}

uint32_t detail::sub_group_size(const device &of)
{
    const uint32_t chosen = chosen_sub_group_size();
    return chosen ? chosen : of.state().lane_count;
}

uint64_t detail::query(const rondo_device *subject, rondo_device_property property)
{
    uint64_t value = 0;
    check(rondo_device_query(subject, property, &value));
    return value;
}

backend detail::backend_of(const platform &subject) noexcept
{
    return subject.state().kind;
}

backend detail::backend_of(const device &subject) noexcept
{
    return subject.state().owner->kind;
}

backend detail::backend_of(const context &subject) noexcept
{
    return backend_of(subject.state().devices.front());
}

backend detail::backend_of(const queue &subject) noexcept
{
    return backend_of(subject.state().target);
}

std::ostream &operator<<(std::ostream &to, backend which)
{
    static const char *const names[] = {
        "ext_rondo",       "opencl",         "ext_oneapi_level_zero",
        "ext_oneapi_cuda", "ext_oneapi_hip", "ext_oneapi_native_cpu"};
    const auto index = static_cast<size_t>(which);
    return to << (index < std::size(names) ? names[index] : "unknown");
}

device::device() : device(default_selector_v)
{
}

bool device::is_cpu() const
{
    return state_->type == info::device_type::cpu;
}

bool device::is_gpu() const
{
    return state_->type == info::device_type::gpu;
}

bool device::is_accelerator() const
{
    return state_->type == info::device_type::accelerator;
}

bool device::has(aspect feature) const
{
    switch (feature) {
    case aspect::cpu:
        return is_cpu();
    case aspect::gpu:
        return is_gpu();
    case aspect::usm_system_allocations:
        return is_cpu() && !detail::has_driver(*this);
    case aspect::emulated:
        return is_gpu() && !detail::has_driver(*this);
    /* Across PCIe, a GPU's atomic updates exclude only its own. */
    case aspect::usm_atomic_host_allocations:
    case aspect::usm_atomic_shared_allocations:
    case aspect::host_debuggable:
        return !detail::has_driver(*this);
    case aspect::fp64:
        return detail::query(rondo_handle(), RONDO_DEVICE_HAS_DOUBLE) != 0;
    default:
        return !detail::is_left_out(feature);
    }
}

bool device::has_extension(const std::string &extension) const
{
    const std::vector<std::string> all = get_info<info::device::extensions>();
    return std::find(all.begin(), all.end(), extension) != all.end();
}

platform device::get_platform() const
{
    return platform(*state_->owner);
}

rondo_device *device::rondo_handle() const noexcept
{
    return state_->handle;
}

platform::platform() : platform(default_selector_v)
{
}

bool platform::has(aspect feature) const
{
    return std::all_of(state_->devices.begin(), state_->devices.end(),
                       [&](const device &each) { return each.has(feature); });
}

bool platform::has_extension(const std::string &extension) const
{
    return std::all_of(state_->devices.begin(), state_->devices.end(),
                       [&](const device &each) { return each.has_extension(extension); });
}

context platform::khr_get_default_context() const
{
    return *state_->default_context;
}

context platform::ext_oneapi_get_default_context() const
{
    return khr_get_default_context();
}

context::context(const property_list &properties) : context(device(), properties)
{
}

context::context(async_handler on_error, const property_list &properties)
    : context(device(), std::move(on_error), properties)
{
}

context::context(const device &member, const property_list &properties)
    : context(member, async_handler(), properties)
{
}

context::context(const device &member, async_handler on_error, const property_list &properties)
    : context(std::vector<device>{member}, std::move(on_error), properties)
{
}

context::context(const platform &members, const property_list &properties)
    : context(members, async_handler(), properties)
{
}

context::context(const platform &members, async_handler on_error, const property_list &properties)
    : context(members.get_devices(), std::move(on_error), properties)
{
}

context::context(const std::vector<device> &members, const property_list &properties)
    : context(members, async_handler(), properties)
{
}

context::context(const std::vector<device> &members, async_handler on_error,
                 const property_list &properties)
    : handle(detail::make<detail::context_state>())
{
    if (members.empty()) {
        detail::raise(errc::invalid, "context: the list of devices is empty");
    }
    for (const device &each : members) {
        if (each.get_platform() != members.front().get_platform()) {
            detail::raise(errc::invalid, "context: the devices belong to different platforms");
        }
    }
    state_->devices = members;
    state_->on_error = std::move(on_error);
    state_->properties = properties;
}

platform context::get_platform() const
{
    return state_->devices.front().get_platform();
}

std::vector<device> context::get_devices() const
{
    return state_->devices;
}

bool context::contains(const device &candidate) const noexcept
{
    const std::vector<device> &members = state_->devices;
    return std::find(members.begin(), members.end(), candidate) != members.end();
}

const property_list &context::properties() const noexcept
{
    return state_->properties;
}

} // namespace sycl

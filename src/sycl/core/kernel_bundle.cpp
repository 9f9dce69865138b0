#include <sycl/core/kernel_bundle.hpp>

#include <algorithm>

namespace sycl
{
namespace
{

template <typename T> bool contains(const std::vector<T> &list, const T &wanted)
{
    return std::find(list.begin(), list.end(), wanted) != list.end();
}

template <typename T> void add_missing(std::vector<T> &list, const std::vector<T> &added)
{
    for (const T &each : added) {
        if (!contains(list, each)) {
            list.push_back(each);
        }
    }
}

} // namespace

detail::bundle_contents::bundle_contents(context its_context, std::vector<device> its_devices,
                                         std::optional<std::vector<kernel_id>> its_kernels)
    : within(std::move(its_context)), devices(std::move(its_devices)),
      kernels(std::move(its_kernels))
{
}

bool detail::bundle_contents::has(const kernel_id &id) const noexcept
{
    return !kernels || contains(*kernels, id);
}

bool detail::bundle_contents::has(const device &candidate) const noexcept
{
    return contains(devices, candidate);
}

void detail::check_bundle_devices(const context &within, const std::vector<device> &devices)
{
    const auto is_member = [&](const device &each) { return within.contains(each); };
    if (devices.empty() || !std::all_of(devices.begin(), devices.end(), is_member)) {
        raise(errc::invalid, "a kernel bundle needs at least one device, and only its context's");
    }
}

detail::shared<detail::bundle_contents>
detail::make_bundle(bundle_state state, const context &within, const std::vector<device> &devices,
                    std::optional<std::vector<kernel_id>> kernels)
{
    check_bundle_devices(within, devices);
    if (state != bundle_state::executable) {
        unsupported("kernel bundles in the input or object state");
    }
    std::vector<device> distinct;
    add_missing(distinct, devices);
    return make<bundle_contents>(within, std::move(distinct), std::move(kernels));
}

detail::shared<detail::bundle_contents>
detail::join_bundles(const std::vector<const bundle_contents *> &parts)
{
    if (parts.empty()) {
        raise(errc::invalid, "join: the list of kernel bundles is empty");
    }
    const bundle_contents &first = *parts.front();
    std::optional<std::vector<kernel_id>> kernels(std::in_place);
    for (const bundle_contents *each : parts) {
        if (each->within != first.within ||
            !std::is_permutation(first.devices.begin(), first.devices.end(), each->devices.begin(),
                                 each->devices.end())) {
            raise(errc::invalid, "join: the kernel bundles have different contexts or devices");
        }
        if (kernels && each->kernels) {
            add_missing(*kernels, *each->kernels);
        } else {
            kernels.reset();
        }
    }
    return make<bundle_contents>(first.within, first.devices, std::move(kernels));
}

void detail::refuse_to_list_kernels()
{
    unsupported("listing all the kernels of a program; name each with get_kernel_id");
}

kernel::kernel(kernel_bundle<bundle_state::executable> bundle, const kernel_id &id)
    : bundle_(std::move(bundle)), id_(id)
{
    if (!bundle_.has_kernel(id)) {
        detail::raise(errc::invalid, "get_kernel: the bundle does not contain %s", id.get_name());
    }
}

backend detail::backend_of(const kernel &subject) noexcept
{
    return subject.get_context().get_backend();
}

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable> &bundle)
{
    if (bundle.get_context() != target_queue().get_context()) {
        detail::raise(errc::invalid, "use_kernel_bundle: the bundle is for another context");
    }
}

} // namespace sycl

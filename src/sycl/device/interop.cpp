/* The native handles of devices and contexts, and those that a task can ask for. */
#include "sycl/device/interop.hpp"

#include "sycl/core/task.hpp"
#include "sycl/device/side_stream.hpp"

#include <rondo/native.h>
#include <sstream>

namespace sycl
{

void detail::check_backend(backend wanted, const device &subject)
{
    if (subject.get_backend() != wanted) {
        std::ostringstream name;
        name << wanted;
        raise(errc::backend_mismatch, "%s has no native handles of the back end %s",
              rondo_device_id(subject.rondo_handle()), name.str().c_str());
    }
}

void *detail::native_handle(backend wanted, const device &of)
{
    check_backend(wanted, of);
    void *handle = nullptr;
    check(rondo_device_native(of.rondo_handle(), &handle, nullptr));
    return handle;
}

static void *context_of(backend wanted, const device &member)
{
    detail::check_backend(wanted, member);
    void *handle = nullptr;
    detail::check(rondo_device_native(member.rondo_handle(), nullptr, &handle));
    return handle;
}

/* Each device has a native context of its own. */
void *detail::native_handle(backend wanted, const context &of)
{
    if (of.state().devices.size() > 1) {
        raise(errc::invalid, "get_native: the context has several devices, and so several native "
                             "contexts; construct one for a single device");
    }
    return context_of(wanted, of.state().devices.front());
}

backend interop_handle::get_backend() const noexcept
{
    return get_device().get_backend();
}

const device &interop_handle::get_device() const noexcept
{
    return task_->target;
}

void *interop_handle::native_context(backend wanted) const
{
    return context_of(wanted, get_device());
}

void *interop_handle::native_stream(backend wanted) const
{
    detail::check_backend(wanted, get_device());
    if (stream_) {
        return *stream_;
    }
    task_->has_stream = true;
    return task_->aside->get();
}

void *interop_handle::native_memory(backend wanted, const detail::binding &bound) const
{
    detail::check_backend(wanted, get_device());
    for (const auto &[id, address] : task_->device_addresses) {
        if (id == bound.id) {
            return address;
        }
    }
    detail::raise(errc::invalid, "get_native_mem needs an accessor of this command group, with "
                                 "target::device");
}

} // namespace sycl

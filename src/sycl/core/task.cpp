#include "sycl/core/task.hpp"

#include "sycl/device/side_stream.hpp"

#include <rondo/command.h>
#include <rondo/native.h>

namespace sycl
{
namespace detail
{

task_state::task_state(shared<host_task_base> its_function, task_kind its_kind,
                       const queue_state &on)
    : kind(its_kind), target(on.target), aside(on.aside), function_(std::move(its_function)),
      on_error_(on.errors)
{
}

task_state::~task_state() = default;

/* The destructors of the captures are the user's code, so they are checked for races. */
void task_state::finish() noexcept
{
    function_ = {};
}

/* An exception is an asynchronous error, which does not skip the commands that follow. */
void task_state::run(void *const *stream) noexcept
{
    try {
        function_->run(interop_handle(*this, stream));
    } catch (...) {
        on_error_->report(std::current_exception());
    }
}

rondo_status task_state::copy_staged(bool is_inward) const
{
    if (staged.empty()) {
        return RONDO_OK;
    }
    owned_queue mover;
    rondo_status status =
        rondo_queue_create(target.rondo_handle(), RONDO_QUEUE_IN_ORDER, mover.out());
    for (const staging &each : staged) {
        if (status == RONDO_OK && (is_inward || each.is_written)) {
            status =
                rondo_copy(mover, is_inward ? each.on_host : each.on_device,
                           is_inward ? each.on_device : each.on_host, each.bytes, nullptr, nullptr);
        }
    }
    const rondo_status waited = mover ? rondo_queue_wait(mover) : status;
    return status == RONDO_OK ? waited : status;
}

int task_state::run_on_host(void *self)
{
    auto &task = *static_cast<task_state *>(self);
    if (task.copy_staged(true) != RONDO_OK) {
        return 1;
    }
    task.run(nullptr);
    if (task.aside && std::exchange(task.has_stream, false) && task.aside->wait() != RONDO_OK) {
        return 1;
    }
    return task.copy_staged(false) != RONDO_OK;
}

int task_state::enqueue(void *stream, const void *address_of_self)
{
    (*static_cast<task_state *const *>(address_of_self))->run(&stream);
    return 0;
}

} // namespace detail

void handler::set_task(detail::shared<detail::host_task_base> function, detail::task_kind kind)
{
    using detail::task_state;
    const detail::queue_state &on = target_queue().state();
    if (kind == detail::task_kind::native && !on.aside) {
        detail::raise(errc::feature_not_supported, "%s has no driver, and so no native commands",
                      rondo_device_id(device_handle()));
    }
    detail::shared<task_state> task = detail::make<task_state>(std::move(function), kind, on);
    task_state *const self = task.get();
    set_action([task = std::move(task), self](detail::submission &to) mutable {
        to.options.cleanup = [](void *data) { static_cast<task_state *>(data)->release(); };
        to.options.cleanup_data = self;
        detail::check(self->kind == detail::task_kind::native
                          ? rondo_native_command(to.queue, task_state::enqueue, &self,
                                                 sizeof(void *), 0, &to.options, to.out_event())
                          : rondo_host_task(to.queue, task_state::run_on_host, self, &to.options,
                                            to.out_event()));
        task.disown(); /* to the cleanup callback */
    });
    task_ = self;
}

} // namespace sycl

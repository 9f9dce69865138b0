#include "sycl/core/states.hpp"
#include "sycl/device/scratch.hpp"
#include "sycl/device/side_stream.hpp"

namespace sycl
{
namespace
{

uint32_t flags_for(const device &target, const property_list &properties)
{
    namespace oneapi = ext::oneapi::property::queue;
    const bool low = properties.has_property<oneapi::priority_low>();
    const bool high = properties.has_property<oneapi::priority_high>();
    if (low + high + properties.has_property<oneapi::priority_normal>() > 1) {
        detail::raise(errc::invalid, "queue: the properties name more than one priority");
    }
    const bool profiling = properties.has_property<property::queue::enable_profiling>();
    if (profiling && properties.has_property<oneapi::discard_events>()) {
        detail::raise(errc::invalid, "queue: enable_profiling needs the events that "
                                     "discard_events gives up; leave one of them out");
    }
    const bool out_of_order = !properties.has_property<property::queue::in_order>();
    const bool lends = &detail::lends_streams && !out_of_order && detail::has_driver(target);
    return (lends ? uint32_t{RONDO_QUEUE_NATIVE} : 0) |
           (out_of_order ? uint32_t{RONDO_QUEUE_OUT_OF_ORDER} : 0) |
           (profiling ? uint32_t{RONDO_QUEUE_PROFILING} : 0) |
           (low ? uint32_t{RONDO_QUEUE_LOW_PRIORITY} : 0) |
           (high ? uint32_t{RONDO_QUEUE_HIGH_PRIORITY} : 0);
}

/* A refused wait and a failed kernel may give the same status, so this asks the queue. */
bool refuses_waits(const queue &q)
{
    rondo_event *last = nullptr;
    const bool follows_node =
        q.is_in_order() && rondo_queue_last_event(q.rondo_handle(), &last) == RONDO_ERR_INVALID;
    rondo_event_release(last);
    return follows_node || rondo_queue_is_recording(q.rondo_handle());
}

/* Throws if the wait itself is refused. Otherwise gives the error of the first command that failed,
 * or null, and lets the queue run commands again. */
std::exception_ptr drain(const queue &q)
{
    rondo_status status = rondo_queue_wait(q.rondo_handle());
    if (status == RONDO_OK && &detail::lends_streams && q.state().aside) {
        status = q.state().aside->wait();
    }
    if (status == RONDO_OK) {
        return nullptr;
    }
    const std::string message = rondo_last_error();
    if (status == RONDO_ERR_DEADLOCK || refuses_waits(q)) {
        throw invalid_object_error(message);
    }
    /* If other threads keep the queue busy, the error stays, and the next wait gives it. */
    rondo_queue_clear_error(q.rondo_handle());
    return std::make_exception_ptr(kernel_error(message));
}

} // namespace

detail::queue_state::queue_state(context its_context, const device &its_device,
                                 const async_handler &on_error, property_list its_properties)
    : within(std::move(its_context)), target(its_device), properties(std::move(its_properties)),
      errors(make<error_handler>(on_error ? on_error : within.state().on_error))
{
    if (has_driver(target)) {
        scratch = make<scratch_pool>(target.rondo_handle());
        aside = make<side_stream>(target.rondo_handle());
    }
}

detail::queue_state::~queue_state()
{
    rondo_queue_release(handle);
}

queue::queue(const property_list &properties) : queue(device(), properties)
{
}

queue::queue(const async_handler &on_error, const property_list &properties)
    : queue(device(), on_error, properties)
{
}

queue::queue(const device &target, const property_list &properties)
    : queue(target, async_handler(), properties)
{
}

queue::queue(const device &target, const async_handler &on_error, const property_list &properties)
    : queue(target.get_platform().khr_get_default_context(), target, on_error, properties)
{
}

queue::queue(const context &within, const device &target, const property_list &properties)
    : queue(within, target, async_handler(), properties)
{
}

queue::queue(const context &within, const device &target, const async_handler &on_error,
             const property_list &properties)
    : handle(detail::make<detail::queue_state>(within, target, on_error, properties))
{
    if (!within.contains(target)) {
        detail::raise(errc::invalid, "queue: the context does not contain the device");
    }
    detail::check(
        rondo_queue_create(target.rondo_handle(), flags_for(target, properties), &state_->handle),
        errc::runtime);
    handle_ = state_->handle;
}

queue::queue(detail::adopt_t /*tag*/, rondo_queue *adopted, const context &within,
             const device &target)
    : handle(detail::make<detail::queue_state>(within, target, async_handler(), property_list()))
{
    handle_ = state_->handle = adopted;
}

context queue::get_context() const
{
    return state_->within;
}

device queue::get_device() const
{
    return state_->target;
}

bool queue::is_in_order() const
{
    return has_property<property::queue::in_order>();
}

bool queue::khr_empty() const
{
    return rondo_queue_is_empty(state_->handle);
}

void queue::wait()
{
    if (const std::exception_ptr failure = drain(*this)) {
        std::rethrow_exception(failure);
    }
}

void queue::wait_and_throw()
{
    if (std::exception_ptr failure = drain(*this)) {
        state_->report(std::move(failure));
    }
    throw_asynchronous();
}

void queue::throw_asynchronous()
{
    state_->errors->deliver();
}

event queue::memcpy(void *to, const void *from, size_t bytes, detail::dependencies after)
{
    return submit_from(RONDO_SYCL_CALLER, [&](handler &group) {
        after.add_to(group);
        group.memcpy(to, from, bytes);
    });
}

event queue::memset(void *start, int value, size_t bytes, detail::dependencies after)
{
    return submit_from(RONDO_SYCL_CALLER, [&](handler &group) {
        after.add_to(group);
        group.memset(start, value, bytes);
    });
}

event queue::prefetch(const void *start, size_t bytes, detail::dependencies after)
{
    return submit_from(RONDO_SYCL_CALLER, [&](handler &group) {
        after.add_to(group);
        group.prefetch(start, bytes);
    });
}

event queue::mem_advise(const void *start, size_t bytes, int advice, detail::dependencies after)
{
    return submit_from(RONDO_SYCL_CALLER, [&](handler &group) {
        after.add_to(group);
        group.mem_advise(start, bytes, advice);
    });
}

const property_list &queue::properties() const noexcept
{
    return state_->properties;
}

} // namespace sycl

/* Command groups, and their commands for unified shared memory. */
#include "sycl/core/quiet.hpp"
#include "sycl/core/task.hpp"
#include "sycl/device/side_stream.hpp"
#include "sycl/memory/requirements.hpp"

#include <rondo/command.h>
#include <rondo/memory.h>

#include <algorithm>

namespace sycl
{
namespace detail
{
namespace
{

/* A copy of no bytes orders its dependents after its dependencies, and unlike a barrier holds back
 * nothing else. */
void submit_empty(submission &to, const char *label)
{
    to.options.label = label;
    check(rondo_copy(to.queue, nullptr, nullptr, 0, &to.options, to.out_event()));
}

} // namespace

rondo_device *command_group::device_handle() const noexcept
{
    return queue_.state().target.rondo_handle();
}

/* The capacity is `few`, or else the count rounded up to a power of two. */
void command_group::grow_dependencies()
{
    if ((after_count_ & (after_count_ - 1)) == 0) {
        auto **larger = new rondo_event *[2 * after_count_];
        std::copy_n(after_, after_count_, larger);
        if (after_ != few_after_) {
            delete[] after_;
        }
        after_ = larger;
    }
}

void command_group::release_dependencies() noexcept
{
    std::for_each_n(after_, after_count_, rondo_event_release);
    if (after_ != few_after_) {
        delete[] after_;
    }
}

shared<wait_list> command_group::take_wait_list()
{
    if (after_count_ == 0 || !&keeps_wait_lists) {
        return {};
    }
    shared<wait_list> list = wait_list::with_room(after_count_);
    list->adopt_all(after_, std::exchange(after_count_, 0));
    forget_dependencies();
    return list;
}

void command_group::refuse_second_action()
{
    raise(errc::runtime, "a command group may have only one kernel, copy, fill or host task; "
                         "submit the second one by itself");
}

void command_group::submit_nothing(void * /*action*/, submission &to)
{
    submit_empty(to, "empty");
}

void submit_fill(submission &to, void *start, const void *pattern, size_t pattern_bytes,
                 size_t count)
{
    check(rondo_fill(to.queue, start, pattern, pattern_bytes, count, &to.options, to.out_event()));
}

size_t bytes_of(size_t count, size_t element_bytes)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, element_bytes, &bytes)) {
        raise(errc::invalid, "%zu elements of %zu bytes are more than memory can hold", count,
              element_bytes);
    }
    return bytes;
}

} // namespace detail

void handler::depends_on(const std::vector<event> &dependencies)
{
    for (const event &each : dependencies) {
        depends_on(each);
    }
}

void handler::memcpy(void *to, const void *from, size_t bytes)
{
    set_action([=](detail::submission &s) {
        detail::check(rondo_copy(s.queue, to, from, bytes, &s.options, s.out_event()));
    });
}

void handler::memset(void *start, int value, size_t bytes)
{
    set_action([=](detail::submission &to) {
        const auto byte = static_cast<unsigned char>(value);
        to.options.label = "memset";
        detail::submit_fill(to, start, &byte, 1, bytes);
    });
}

void handler::prefetch(const void *start, size_t bytes)
{
    set_action([=](detail::submission &to) {
        to.options.label = "prefetch";
        detail::check(rondo_prefetch(to.queue, start, bytes, &to.options, to.out_event()));
    });
}

void handler::mem_advise(const void * /*start*/, size_t /*bytes*/, int /*advice*/)
{
    set_action([](detail::submission &to) { detail::submit_empty(to, "mem_advise"); });
}

/* Most command groups are one plain kernel, which goes straight to the C API. Without the hint, gcc
 * takes a path behind so many tests for rare, and copies the range with a slow `rep movs`. */
event handler::finalize(const void *caller, bool wants_event)
{
    const bool is_plain =
        has_plain_kernel() && !uses_buffers() && !detail::call_site::may_be_wanted() &&
        !detail::placeholders_exist.load(std::memory_order_relaxed) && !&detail::keeps_wait_lists;
    if (__builtin_expect(!is_plain, 0)) {
        return finalize_any(caller, wants_event);
    }
    rondo_options options;
    if (has_dependencies()) {
        options = {};
        options.size = sizeof options;
        list_dependencies(options);
    }
    rondo_event *made = nullptr;
    launch(target_queue().rondo_handle(), has_dependencies() ? &options : nullptr,
           wants_event ? &made : nullptr);
    return {detail::adopt, made};
}

__attribute__((noinline)) event handler::finalize_any(const void *caller, bool wants_event)
{
    const detail::call_site site(caller);
    detail::submission to{target_queue().rondo_handle(), {}, nullptr, wants_event};
    to.options.size = sizeof to.options;
    try {
        finish(to);
        const detail::queue_state &on = target_queue().state();
        if (on.aside && !(task_ && task_->kind != detail::task_kind::native)) {
            on.aside->flush_if_lent(on.handle);
        }
        return {detail::adopt, to.event, on.target.state().owner->kind,
                wants_event ? take_wait_list() : detail::shared<detail::wait_list>()};
    } catch (...) {
        rondo_event_release(to.event);
        throw;
    }
}

} // namespace sycl

/* Events. A sycl::event is a reference to a rondo_event, or null if it stands for no command. */
#ifndef RONDO_SYCL_CORE_EVENT_HPP
#define RONDO_SYCL_CORE_EVENT_HPP

#include <rondo/event.h>
#include <sycl/core/device.hpp>

#include <vector>

namespace sycl
{

namespace detail
{
class wait_list;
}

class event : public detail::with_info<event>
{
  public:
    /* It is complete, and equal only to its copies. */
    event();
    event(detail::adopt_t, rondo_event *handle, backend kind = backend::ext_rondo,
          detail::shared<detail::wait_list> after = {}) noexcept
        : handle_(handle), after_(std::move(after)), kind_(kind)
    {
    }
    event(const event &other) noexcept
        : handle_(rondo_event_retain(other.handle_)), after_(other.after_), kind_(other.kind_)
    {
    }
    event(event &&other) noexcept
        : handle_(std::exchange(other.handle_, nullptr)), after_(std::move(other.after_)),
          kind_(other.kind_)
    {
    }
    event &operator=(event other) noexcept
    {
        std::swap(handle_, other.handle_);
        after_ = std::move(other.after_);
        kind_ = other.kind_;
        return *this;
    }
    ~event()
    {
        if (handle_) {
            rondo_event_release(handle_);
        }
    }

    /* Each wait throws if the command failed in the runtime, or was skipped because one did. */
    void wait() const;
    void wait_and_throw() const;
    static void wait(const std::vector<event> &events);
    static void wait_and_throw(const std::vector<event> &events);

    /* Gives the command's direct dependencies. So that no event keeps a whole history alive, those
     * do not know their own, and throw errc::feature_not_supported if asked while pending. */
    std::vector<event> get_wait_list() const;

    template <typename Descriptor> typename Descriptor::return_type get_profiling_info() const
    {
        return Descriptor::get(*this);
    }

    backend get_backend() const noexcept
    {
        return kind_;
    }

    bool is_host() const
    {
        return false;
    }

    rondo_event *rondo_handle() const noexcept
    {
        return handle_;
    }
    const void *identity() const noexcept
    {
        return handle_ ? handle_ : after_.identity();
    }
    friend bool operator==(const event &left, const event &right) noexcept
    {
        return left.identity() == right.identity();
    }
    friend bool operator!=(const event &left, const event &right) noexcept
    {
        return left.identity() != right.identity();
    }

  private:
    rondo_event *handle_ = nullptr;
    detail::shared<detail::wait_list> after_; /* null if the command has no dependencies */
    backend kind_ = backend::ext_rondo;
};

} // namespace sycl

RONDO_SYCL_HASH(sycl::event);

#endif

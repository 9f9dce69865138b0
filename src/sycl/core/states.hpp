/* The state behind the runtime classes. It is constant after construction, unless it has a guard.
 */
#ifndef RONDO_SYCL_CORE_STATES_HPP
#define RONDO_SYCL_CORE_STATES_HPP

#include <rondo/device.h>
#include <sycl/core/queue.hpp>

namespace sycl::detail
{

struct device_state {
    rondo_device *handle;
    const platform_state *owner;
    info::device_type type;
    int default_score;
    uint32_t lane_count; /* the items that run in step; 32 on the host and the virtual GPU */
};

struct platform_state {
    std::string name;
    backend kind;
    std::vector<device> devices;
    std::optional<context> default_context;
};

/* Whether the device is a driver's, whose kernels come from images and whose memory is its own. */
bool has_driver(const rondo_device *handle) noexcept;

inline bool has_driver(const device &subject) noexcept
{
    return subject.state().owner->kind != backend::ext_rondo;
}

uint64_t query(const rondo_device *subject, rondo_device_property property);

struct pool_state;
class scratch_pool;
class side_stream;

struct context_state : counted {
    std::vector<device> devices;
    async_handler on_error;
    property_list properties;
    std::vector<shared<pool_state>> default_pools; /* guard: the lock of the pools' accounts */
};

/* The direct dependencies of a command, since the runtime keeps only its successors. They follow
 * this object in one allocation. An empty list stands for one that is not known. */
class wait_list final : public counted
{
  public:
    /* Gives a list with room for `count` events. */
    static shared<wait_list> with_room(size_t count);

    /* Takes over a reference to each of as many events as there is room for. */
    void adopt_all(rondo_event *const *events, size_t count) noexcept;

    rondo_event *const *begin() const noexcept
    {
        return reinterpret_cast<rondo_event *const *>(this + 1);
    }
    rondo_event *const *end() const noexcept
    {
        return begin() + count_;
    }

    /* The sized form would be given too small a size. */
    static void
    operator delete(void *memory) noexcept // NOLINT(misc-new-delete-overloads,cert-dcl54-cpp)
    {
        ::operator delete(memory);
    }

  private:
    ~wait_list() override;

    size_t count_ = 0;
};

/* Its address is null unless the program calls event::get_wait_list. */
__attribute__((weak)) extern const bool keeps_wait_lists;

/* Whether the event is that of a recorded command. The C API refuses to wait on or poll one, with a
 * status that a failed kernel may also have. */
bool is_node(rondo_event *handle);

/* Where one queue's asynchronous errors go. A host task may outlive its queue, so it holds this. */
class error_handler final : public counted
{
  public:
    explicit error_handler(async_handler function) : function_(std::move(function))
    {
    }

    /* Keeps `error` until it is delivered. */
    void report(std::exception_ptr error);

    /* Calls the function with the errors that were kept, if there are any. Without a function, it
     * prints them and terminates the program, as the specification demands. */
    void deliver();

    /* Delivers the errors of every queue. */
    static void deliver_all();

    /* Delivers for the last time, as the queue is destroyed. */
    void deliver_last() noexcept;

  private:
    async_handler function_;
};

struct queue_state final : counted {
    queue_state(context its_context, const device &its_device, const async_handler &on_error,
                property_list its_properties);
    ~queue_state() override;

    void finish() noexcept override
    {
        errors->deliver_last();
    }
    void report(std::exception_ptr error) const
    {
        errors->report(std::move(error));
    }

    rondo_queue *handle = nullptr;
    context within;
    device target;
    property_list properties;
    shared<error_handler> errors;

    /* Only a queue on a driver's device has these. */
    shared<scratch_pool> scratch;
    shared<side_stream> aside;
};

} // namespace sycl::detail

#endif

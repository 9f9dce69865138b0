/* A host task or a native command, from its command group to its cleanup. */
#ifndef RONDO_SYCL_SRC_CORE_TASK_HPP
#define RONDO_SYCL_SRC_CORE_TASK_HPP

#include "sycl/core/states.hpp"

namespace sycl::detail
{

/* A copy that a host task in a graph makes for itself; see move_to_host in requirements.cpp. */
struct staging {
    char *on_device, *on_host;
    std::size_t bytes;
    bool is_written;
};

/* It may outlive its queue, so it holds what it needs of that. */
class task_state final : public counted
{
  public:
    task_state(shared<host_task_base> its_function, task_kind its_kind, const queue_state &on);

    static int run_on_host(void *self);
    static int enqueue(void *stream, const void *address_of_self);

    const task_kind kind;
    const device target;
    const shared<side_stream> aside;

    /* Set before the submission. */
    std::vector<std::pair<std::uint64_t, void *>> device_addresses; /* by an accessor's id */
    std::vector<staging> staged;

    /* Whether the function has taken the side stream. Only the thread that runs it uses this. */
    bool has_stream = false;

  private:
    ~task_state() override;

    void finish() noexcept override;
    void run(void *const *stream) noexcept;
    rondo_status copy_staged(bool is_inward) const;

    shared<host_task_base> function_;
    shared<error_handler> on_error_;
};

} // namespace sycl::detail

#endif

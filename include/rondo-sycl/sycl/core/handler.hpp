/* The command group handler. Its bases have the members for kernels and for accessors. */
#ifndef RONDO_SYCL_CORE_HANDLER_HPP
#define RONDO_SYCL_CORE_HANDLER_HPP

#include <sycl/core/event.hpp>
#include <sycl/core/interop.hpp>
#include <sycl/memory/commands.hpp>

#include <memory>
#include <optional>

namespace sycl
{

namespace detail
{

/* The function of a host task or a native command. */
class host_task_base : public counted
{
  public:
    virtual void run(const interop_handle &handle) = 0;
};

enum class task_kind { plain, with_handle, native };

template <typename Function> class host_task final : public host_task_base
{
  public:
    explicit host_task(Function function) : function_(std::move(function))
    {
    }
    void *captures() noexcept
    {
        return std::addressof(*function_);
    }
    void run([[maybe_unused]] const interop_handle &handle) override
    {
        if constexpr (std::is_invocable_v<Function &>) {
            (*function_)();
        } else {
            (*function_)(interop_handle(handle));
        }
    }

  private:
    /* The destructors of the captures are the user's code, so they are checked for races. */
    void finish() noexcept override
    {
        function_.reset();
    }

    std::optional<Function> function_;
};

void submit_fill(submission &to, void *start, const void *pattern, size_t pattern_bytes,
                 size_t count);

/* Gives count * element_bytes, or throws errc::invalid if that overflows. */
size_t bytes_of(size_t count, size_t element_bytes);

} // namespace detail

class handler : public detail::memory_commands
{
  public:
    void depends_on(const event &dependency)
    {
        depend_on(dependency.rondo_handle());
    }
    void depends_on(const std::vector<event> &dependencies);

    template <typename Function> void host_task(Function &&function)
    {
        using type = std::decay_t<Function>;
        static_assert(std::is_invocable_v<type &> || std::is_invocable_v<type &, interop_handle>,
                      "a host task takes no argument, or one sycl::interop_handle");
        keep_task(std::forward<Function>(function), std::is_invocable_v<type &>
                                                        ? detail::task_kind::plain
                                                        : detail::task_kind::with_handle);
    }

    /* The function only enqueues work on the handle's queue, and the command ends when that does.
     */
    template <typename Function> void ext_codeplay_enqueue_native_command(Function &&function)
    {
        static_assert(std::is_invocable_v<std::decay_t<Function> &, interop_handle>,
                      "a native command takes one sycl::interop_handle");
        keep_task(std::forward<Function>(function), detail::task_kind::native);
    }

    void memcpy(void *to, const void *from, size_t bytes);
    void memset(void *start, int value, size_t bytes);

    using memory_commands::copy;
    template <typename T> void copy(const T *from, T *to, size_t count)
    {
        memcpy(to, from, detail::bytes_of(count, sizeof(T)));
    }

    using memory_commands::fill;
    template <typename T> void fill(void *start, const T &pattern, size_t count)
    {
        set_action([start, pattern, count](detail::submission &to) {
            detail::submit_fill(to, start, std::addressof(pattern), sizeof(T), count);
        });
    }

    /* These two are hints, and only order their dependents after their dependencies. */
    void prefetch(const void *start, size_t bytes);
    void mem_advise(const void *start, size_t bytes, int advice);

    /* Every kernel is in every bundle, so this only checks the bundle's context. */
    void use_kernel_bundle(const kernel_bundle<bundle_state::executable> &bundle);

    template <typename... Arguments> void set_arg(int, Arguments &&...)
    {
        detail::unsupported("set_arg, which is for kernels from outside the program");
    }
    template <typename... Arguments> void set_args(Arguments &&...)
    {
        detail::unsupported("set_args, which is for kernels from outside the program");
    }
    template <auto &Name, typename Value> void set_specialization_constant(const Value &)
    {
        detail::unsupported("specialization constants");
    }

  private:
    friend class queue;

    explicit handler(queue &target) noexcept : memory_commands(target)
    {
    }

    template <typename Function> void keep_task(Function &&function, detail::task_kind kind)
    {
        using type = std::decay_t<Function>;
        auto *task = new detail::host_task<type>(std::forward<Function>(function));
        set_task({detail::adopt, task}, kind);
        set_captures(task->captures(), sizeof(type));
    }

    void set_task(detail::shared<detail::host_task_base> function, detail::task_kind kind);
    event finalize(const void *caller, bool wants_event);
    event finalize_any(const void *caller, bool wants_event);
};

} // namespace sycl

#endif

/* The drivers' own handles, for calling a vendor's library on SYCL's devices, queues and buffers.
 */
#ifndef RONDO_SYCL_CORE_INTEROP_HPP
#define RONDO_SYCL_CORE_INTEROP_HPP

#include <sycl/core/forward.hpp>
#include <sycl/memory/binding.hpp>

/* What the vendors' handles point to. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
struct CUctx_st;
struct CUstream_st;
struct ihipCtx_t;
struct ihipStream_t;
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _ze_device_handle_t;
struct _ze_context_handle_t;
struct _ze_command_list_handle_t;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

namespace sycl
{

namespace detail
{

template <typename Device, typename Context, typename Queue, typename Memory> struct native_types {
    template <typename Object>
    using return_type = std::conditional_t<
        std::is_same_v<Object, device>, Device,
        std::conditional_t<std::is_same_v<Object, context>, Context,
                           std::conditional_t<std::is_same_v<Object, queue>, Queue, Memory>>>;
};

} // namespace detail

template <backend Backend> struct backend_traits {
    static_assert(Backend != Backend, "only the back ends of drivers have native handles");
};

template <>
struct backend_traits<backend::ext_oneapi_cuda>
    : detail::native_types<int, CUctx_st *, CUstream_st *, unsigned long long> {
};

template <>
struct backend_traits<backend::ext_oneapi_hip>
    : detail::native_types<int, ihipCtx_t *, ihipStream_t *, void *> {
};

template <>
struct backend_traits<backend::ext_oneapi_level_zero>
    : detail::native_types<_ze_device_handle_t *, _ze_context_handle_t *,
                           _ze_command_list_handle_t *, void *> {
};

template <>
struct backend_traits<backend::opencl>
    : detail::native_types<_cl_device_id *, _cl_context *, _cl_command_queue *, void *> {
};

template <backend Backend, typename Object>
using backend_return_t = typename backend_traits<Backend>::template return_type<Object>;

namespace detail
{

/* Each throws errc::backend_mismatch unless the object belongs to `wanted`. */
void *native_handle(backend wanted, const device &of);
void *native_handle(backend wanted, const context &of);
void *native_handle(backend wanted, const queue &of);

template <backend Backend, typename Object> backend_return_t<Backend, Object> typed(void *handle)
{
    using type = backend_return_t<Backend, Object>;
    if constexpr (std::is_pointer_v<type>) {
        return static_cast<type>(handle);
    } else {
        return static_cast<type>(reinterpret_cast<std::uintptr_t>(handle));
    }
}

class task_state;

} // namespace detail

template <backend Backend, typename Object>
backend_return_t<Backend, Object> get_native(const Object &object)
{
    return detail::typed<Backend, Object>(detail::native_handle(Backend, object));
}

/* What a host task may take, and a native command must. It is valid only during that call. */
class interop_handle
{
  public:
    /* `stream` is that of a native command, or null in a host task. */
    interop_handle(detail::task_state &task, void *const *stream) noexcept
        : task_(&task), stream_(stream)
    {
    }

    backend get_backend() const noexcept;

    template <backend Backend> auto get_native_device() const
    {
        return get_native<Backend>(get_device());
    }

    template <backend Backend> auto get_native_context() const
    {
        return detail::typed<Backend, context>(native_context(Backend));
    }

    template <backend Backend> auto get_native_queue() const
    {
        return detail::typed<Backend, queue>(native_stream(Backend));
    }

    template <backend Backend, typename Accessor> auto get_native_mem(const Accessor &of) const
    {
        return detail::typed<Backend, Accessor>(native_memory(Backend, of.request().bound));
    }

    /* A graph calls a native command at each launch, and never asks it to add nodes. */
    bool ext_codeplay_has_graph() const noexcept
    {
        return false;
    }

  private:
    const device &get_device() const noexcept;
    void *native_context(backend wanted) const;
    void *native_stream(backend wanted) const;
    void *native_memory(backend wanted, const detail::binding &bound) const;

    detail::task_state *task_;
    void *const *stream_;
};

} // namespace sycl

#define SYCL_EXT_ONEAPI_ENQUEUE_NATIVE_COMMAND 1
#define SYCL_EXT_CODEPLAY_ENQUEUE_NATIVE_COMMAND 1

#endif

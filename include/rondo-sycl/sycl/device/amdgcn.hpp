/* AMD's GPUs; see target.hpp. */
#ifndef RONDO_SYCL_DEVICE_AMDGCN_HPP
#define RONDO_SYCL_DEVICE_AMDGCN_HPP

#include <sycl/device/scoped_atomics.hpp>

#define RONDO_SYCL_VENDOR(name, c_suffix, bits) __ocml_##name##_f##bits

namespace sycl::detail::isa
{

#define RONDO_SYCL_REGISTER(name, special)                                                         \
    inline std::uint32_t name(int d)                                                               \
    {                                                                                              \
        return d == 0   ? __builtin_amdgcn_##special##_x()                                         \
               : d == 1 ? __builtin_amdgcn_##special##_y()                                         \
                        : __builtin_amdgcn_##special##_z();                                        \
    }
RONDO_SYCL_REGISTER(local_id, workitem_id)
RONDO_SYCL_REGISTER(local_size, workgroup_size)
RONDO_SYCL_REGISTER(group_id, workgroup_id)
#undef RONDO_SYCL_REGISTER

inline std::uint32_t lane_count()
{
    return __builtin_amdgcn_wavefrontsize();
}

inline void barrier()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

inline void lanes_barrier(lanes)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

inline std::uint32_t shuffle(lanes, std::uint32_t word, std::uint32_t source_lane)
{
    const auto address = static_cast<int>(source_lane * sizeof word);
    return static_cast<std::uint32_t>(
        __builtin_amdgcn_ds_bpermute(address, static_cast<int>(word)));
}

inline void fence(bool is_sequential, memory_scope scope)
{
    __scoped_atomic_thread_fence(is_sequential ? __ATOMIC_SEQ_CST : __ATOMIC_ACQ_REL,
                                 builtin_scope(scope));
}

inline constexpr bool adds_floats = true;
inline constexpr bool coarsens = false;

extern "C" __attribute__((aligned(128))) RONDO_SYCL_LOCAL char rondo_accessor_memory[];

inline RONDO_SYCL_LOCAL char *accessor_memory()
{
    return rondo_accessor_memory;
}

inline void await_predecessor()
{
}

[[noreturn]] inline void fail(const char *, const char *, unsigned, const char *)
{
    __builtin_trap();
}

} // namespace sycl::detail::isa

#endif

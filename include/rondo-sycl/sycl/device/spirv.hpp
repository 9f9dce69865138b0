/* SPIR-V, for Level Zero and OpenCL; see target.hpp. LLVM's back end knows a function whose name
 * starts with __spirv_ as the instruction or built-in variable of that name. */
#ifndef RONDO_SYCL_DEVICE_SPIRV_HPP
#define RONDO_SYCL_DEVICE_SPIRV_HPP

#include <sycl/device/scoped_atomics.hpp>

#define RONDO_SYCL_VENDOR(name, c_suffix, bits) __spirv_ocl_##name
#define RONDO_SYCL_CONSTANT_SPACE __attribute__((address_space(2)))

[[gnu::const]] std::size_t __spirv_BuiltInLocalInvocationId(int d) noexcept;
[[gnu::const]] std::size_t __spirv_BuiltInWorkgroupSize(int d) noexcept;
[[gnu::const]] std::size_t __spirv_BuiltInWorkgroupId(int d) noexcept;
unsigned __spirv_SubgroupShuffleINTEL(unsigned word, unsigned source_lane) noexcept;
int __spirv_ocl_printf(const RONDO_SYCL_CONSTANT_SPACE char *format, ...) noexcept;

/* Their operands must stay constants, so two calls must not become one. */
[[clang::nomerge]] void __spirv_ControlBarrier(int items, int memory, int semantics) noexcept;
[[clang::nomerge]] void __spirv_MemoryBarrier(int memory, int semantics) noexcept;

namespace sycl::detail::isa
{

enum { cross_device = 0, one_device = 1, work_group = 2, sub_group = 3 };

/* Memory semantics: an order, and the two kinds of memory that it applies to. */
enum { acquire_release = 0x8 | 0x300, sequentially_consistent = 0x10 | 0x300 };

#define RONDO_SYCL_REGISTER(name, special)                                                         \
    inline std::uint32_t name(int d)                                                               \
    {                                                                                              \
        return static_cast<std::uint32_t>(__spirv_BuiltIn##special(d));                            \
    }
RONDO_SYCL_REGISTER(local_id, LocalInvocationId)
RONDO_SYCL_REGISTER(local_size, WorkgroupSize)
RONDO_SYCL_REGISTER(group_id, WorkgroupId)
#undef RONDO_SYCL_REGISTER

/* `rondo sycl` requires this size of each kernel that reaches the mark. */
inline std::uint32_t lane_count()
{
    return 32;
}

inline void mark_use_of_lanes()
{
}

inline void barrier()
{
    __spirv_ControlBarrier(work_group, work_group, acquire_release);
}

inline void lanes_barrier(lanes)
{
    mark_use_of_lanes();
    __spirv_ControlBarrier(sub_group, sub_group, acquire_release);
}

inline std::uint32_t shuffle(lanes, std::uint32_t word, std::uint32_t source_lane)
{
    mark_use_of_lanes();
    return __spirv_SubgroupShuffleINTEL(word, source_lane);
}

template <int Semantics> void fence_with(memory_scope scope)
{
    if (scope == memory_scope::system) {
        __spirv_MemoryBarrier(cross_device, Semantics);
    } else if (scope == memory_scope::device) {
        __spirv_MemoryBarrier(one_device, Semantics);
    } else {
        __spirv_MemoryBarrier(work_group, Semantics);
    }
}

inline void fence(bool is_sequential, memory_scope scope)
{
    is_sequential ? fence_with<sequentially_consistent>(scope) : fence_with<acquire_release>(scope);
}

inline constexpr bool adds_floats = false; /* that needs an extension */
inline constexpr bool coarsens = false;

/* Dynamic local memory is a kernel's parameter, which the entry stores here. */
inline RONDO_SYCL_LOCAL char *RONDO_SYCL_LOCAL_VARIABLE accessor_memory_start;

inline RONDO_SYCL_LOCAL char *accessor_memory()
{
    return accessor_memory_start;
}

inline void await_predecessor()
{
}

/* SPIR-V has no trap, and prints only literal strings. `rondo sycl` ends the item after this. */
[[noreturn]] inline void fail(const char *, const char *, unsigned line, const char *)
{
    static const RONDO_SYCL_CONSTANT_SPACE char format[] =
        "rondo: an assertion failed in a kernel, at line %u\n";
    __spirv_ocl_printf(format, line);
    __builtin_trap();
}

} // namespace sycl::detail::isa

#endif

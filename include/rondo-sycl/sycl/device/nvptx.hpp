/* NVIDIA's GPUs, from sm_70 on; see target.hpp. clang drops the scope of an atomic built-in here,
 * so the atomics are written in PTX. */
#ifndef RONDO_SYCL_DEVICE_NVPTX_HPP
#define RONDO_SYCL_DEVICE_NVPTX_HPP

#define RONDO_SYCL_VENDOR(name, c_suffix, bits) __nv_##name##c_suffix

extern "C" void __assertfail(const char *condition, const char *file, unsigned line,
                             const char *function, std::size_t character_bytes) noexcept;

namespace sycl::detail::isa
{

#define RONDO_SYCL_REGISTER(name, special)                                                         \
    inline std::uint32_t name(int d)                                                               \
    {                                                                                              \
        return static_cast<std::uint32_t>(d == 0   ? __nvvm_read_ptx_sreg_##special##_x()          \
                                          : d == 1 ? __nvvm_read_ptx_sreg_##special##_y()          \
                                                   : __nvvm_read_ptx_sreg_##special##_z());        \
    }
RONDO_SYCL_REGISTER(local_id, tid)
RONDO_SYCL_REGISTER(local_size, ntid)
RONDO_SYCL_REGISTER(group_id, ctaid)
RONDO_SYCL_REGISTER(group_count, nctaid)
#undef RONDO_SYCL_REGISTER

inline std::uint32_t lane_count()
{
    return 32;
}

inline std::uint32_t mask_of(lanes among)
{
    return UINT32_MAX >> (32 - among.count) << among.first;
}

inline void barrier()
{
    __nvvm_bar_sync(0);
}

inline void lanes_barrier(lanes among)
{
    __nvvm_bar_warp_sync(mask_of(among));
}

inline std::uint32_t shuffle(lanes among, std::uint32_t word, std::uint32_t source_lane)
{
    return static_cast<std::uint32_t>(__nvvm_shfl_sync_idx_i32(
        mask_of(among), static_cast<int>(word), static_cast<int>(source_lane), 31));
}

/* One instruction, whose scope stands between its two parts. */
#define RONDO_SYCL_SCOPED(before, after, ...)                                                      \
    if (scope == memory_scope::system) {                                                           \
        asm volatile(before ".sys" after:__VA_ARGS__ : "memory");                                  \
    } else if (scope == memory_scope::device) {                                                    \
        asm volatile(before ".gpu" after:__VA_ARGS__ : "memory");                                  \
    } else {                                                                                       \
        asm volatile(before ".cta" after:__VA_ARGS__ : "memory");                                  \
    }

/* Expands `instruction` with the width of T, and the constraint for a register of that width. */
#define RONDO_SYCL_SIZED(instruction, ...)                                                         \
    if constexpr (sizeof(T) == 4) {                                                                \
        instruction("32", "r", __VA_ARGS__)                                                        \
    } else {                                                                                       \
        instruction("64", "l", __VA_ARGS__)                                                        \
    }

#define RONDO_SYCL_LOAD(bits, in, ...)                                                             \
    RONDO_SYCL_SCOPED("ld.relaxed", ".b" bits " %0, [%1];", "=" in(old) : "l"(address))
#define RONDO_SYCL_STORE(bits, in, ...)                                                            \
    RONDO_SYCL_SCOPED("st.relaxed", ".b" bits " [%0], %1;", : "l"(address), in(value))
#define RONDO_SYCL_SWAP(bits, in, ...)                                                             \
    RONDO_SYCL_SCOPED("atom.relaxed", ".cas.b" bits " %0, [%1], %2, %3;", "=" in(old)              \
                      : "l"(address), in(expected), in(value))
#define RONDO_SYCL_UPDATE(bits, in, operation)                                                     \
    RONDO_SYCL_SCOPED("atom.relaxed", operation bits " %0, [%1], %2;", "=" in(old)                 \
                      : "l"(address), in(value))

inline void fence(bool is_sequential, memory_scope scope)
{
    if (is_sequential) {
        RONDO_SYCL_SCOPED("fence.sc", ";", :)
    } else {
        RONDO_SYCL_SCOPED("fence.acq_rel", ";", :)
    }
}

template <typename T> T load(T *address, memory_scope scope)
{
    T old;
    RONDO_SYCL_SIZED(RONDO_SYCL_LOAD, )
    return old;
}

template <typename T> void store(T *address, T value, memory_scope scope)
{
    RONDO_SYCL_SIZED(RONDO_SYCL_STORE, )
}

template <typename T> T exchange(T *address, T value, memory_scope scope)
{
    T old;
    RONDO_SYCL_SIZED(RONDO_SYCL_UPDATE, ".exch.b")
    return old;
}

template <typename T> T compare_exchange(T *address, T expected, T value, memory_scope scope)
{
    T old;
    RONDO_SYCL_SIZED(RONDO_SYCL_SWAP, )
    return old;
}

inline constexpr bool adds_floats = true;
inline constexpr bool coarsens = true;

template <update Kind, typename T> T fetch(T *address, T value, memory_scope scope)
{
    T old;
    if constexpr (Kind == update::sub && std::is_integral_v<T>) {
        old =
            fetch<update::add>(address, static_cast<T>(0 - std::make_unsigned_t<T>(value)), scope);
    } else if constexpr (Kind == update::sub) {
        old = fetch<update::add>(address, -value, scope);
    } else if constexpr (std::is_same_v<T, float>) {
        RONDO_SYCL_UPDATE("32", "f", ".add.f")
    } else if constexpr (std::is_same_v<T, double>) {
        RONDO_SYCL_UPDATE("64", "d", ".add.f")
    } else if constexpr (Kind == update::add) {
        RONDO_SYCL_SIZED(RONDO_SYCL_UPDATE, ".add.u")
    } else if constexpr (Kind == update::bit_and) {
        RONDO_SYCL_SIZED(RONDO_SYCL_UPDATE, ".and.b")
    } else if constexpr (Kind == update::bit_or) {
        RONDO_SYCL_SIZED(RONDO_SYCL_UPDATE, ".or.b")
    } else if constexpr (Kind == update::bit_xor) {
        RONDO_SYCL_SIZED(RONDO_SYCL_UPDATE, ".xor.b")
    } else if constexpr (Kind == update::min && std::is_signed_v<T>) {
        RONDO_SYCL_SIZED(RONDO_SYCL_UPDATE, ".min.s")
    } else if constexpr (Kind == update::min) {
        RONDO_SYCL_SIZED(RONDO_SYCL_UPDATE, ".min.u")
    } else if constexpr (std::is_signed_v<T>) {
        RONDO_SYCL_SIZED(RONDO_SYCL_UPDATE, ".max.s")
    } else {
        RONDO_SYCL_SIZED(RONDO_SYCL_UPDATE, ".max.u")
    }
    return old;
}

#undef RONDO_SYCL_SCOPED
#undef RONDO_SYCL_SIZED
#undef RONDO_SYCL_LOAD
#undef RONDO_SYCL_STORE
#undef RONDO_SYCL_SWAP
#undef RONDO_SYCL_UPDATE

extern "C" __attribute__((aligned(128))) RONDO_SYCL_LOCAL char rondo_accessor_memory[];

inline RONDO_SYCL_LOCAL char *accessor_memory()
{
    return rondo_accessor_memory;
}

/* Programmatic dependent launch, under the same contract with the loader as in rondo/kernel/cuda.h,
 * which explains it. */
inline void await_predecessor()
{
    if (group_count(0) * group_count(1) * group_count(2) <= 1024) {
#if RONDO_SYCL_SM >= 90
        asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" : : : "memory");
#else
        asm volatile("// from sm_90: griddepcontrol.wait; griddepcontrol.launch_dependents;\n"
                     :
                     :
                     : "memory");
#endif
    }
}

[[noreturn]] inline void fail(const char *condition, const char *file, unsigned line,
                              const char *function)
{
    __assertfail(condition, file, line, function, 1);
    __builtin_trap();
}

} // namespace sycl::detail::isa

#endif

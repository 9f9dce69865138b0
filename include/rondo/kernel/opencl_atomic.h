/* The dialect's atomics in OpenCL C 1.2. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_OPENCL_ATOMIC_H
#define RONDO_KERNEL_OPENCL_ATOMIC_H

#ifdef __SPIR__
__attribute__((overloadable)) void __spirv_MemoryBarrier(int scope, int semantics);
#endif

/* mem_fence orders nothing between work-groups, so each compiler is asked in its own way. */
RONDO_FUNCTION void RONDO_FENCE(void)
{
#if defined(__SPIR__)
    __spirv_MemoryBarrier(1,
                          0x310); /* device; sequentially consistent, in local and global memory */
#elif defined(__AMDGCN__)
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
#elif defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
    __asm__ volatile("membar.gl;" : : : "memory");
#else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

#define RONDO__ATOMIC(name, native, space, T)                                                      \
    RONDO__OVERLOAD T name(space T *p, T v)                                                        \
    {                                                                                              \
        return native(p, v);                                                                       \
    }

/* On AMD's GPUs, five atomics on global memory are compare-and-swap loops. cuda_atomic.h says why.
 */
#define RONDO__ATOMIC__local(name, prefix, operation, T, next)                                     \
    RONDO__ATOMIC(name, prefix##operation, __local, T)
#ifdef __AMDGCN__
#define RONDO__ATOMIC__global(name, prefix, operation, T, next)                                    \
    RONDO__OVERLOAD T name(__global T *p, T v)                                                     \
    {                                                                                              \
        T old = *(volatile __global T *)p;                                                         \
        for (T seen; (seen = prefix##_cmpxchg(p, old, next)) != old;) {                            \
            old = seen;                                                                            \
        }                                                                                          \
        return old;                                                                                \
    }
#else
#define RONDO__ATOMIC__global(name, prefix, operation, T, next)                                    \
    RONDO__ATOMIC(name, prefix##operation, __global, T)
#endif

/* A volatile access may stop at a cache that other work-groups do not see, so the stores and the
 * acquire load are read-modify-writes. */
/* clang-format off */
#define RONDO__ATOMICS_IN(space, prefix, T)                                                        \
    RONDO__ATOMIC##space(RONDO_ATOMIC_MIN, prefix, _min, T, v < old ? v : old)                     \
    RONDO__ATOMIC##space(RONDO_ATOMIC_MAX, prefix, _max, T, v > old ? v : old)                     \
    RONDO__ATOMIC##space(RONDO_ATOMIC_AND, prefix, _and, T, (old & v))                             \
    RONDO__ATOMIC##space(RONDO_ATOMIC_OR, prefix, _or, T, old | v)                                 \
    RONDO__ATOMIC##space(RONDO_ATOMIC_XOR, prefix, _xor, T, old ^ v)                               \
    RONDO__ATOMIC(RONDO_ATOMIC_ADD, prefix##_add, space, T)                                        \
    RONDO__ATOMIC(RONDO_ATOMIC_EXCHANGE, prefix##_xchg, space, T)                                  \
    RONDO__OVERLOAD T RONDO_ATOMIC_CAS(space T *p, T expected, T desired)                          \
    {                                                                                              \
        return prefix##_cmpxchg(p, expected, desired);                                             \
    }                                                                                              \
    RONDO__OVERLOAD T RONDO_ATOMIC_LOAD(const volatile space T *p)                                 \
    {                                                                                              \
        return *p;                                                                                 \
    }                                                                                              \
    RONDO__OVERLOAD T RONDO_ATOMIC_LOAD_ACQUIRE(const space T *p)                                  \
    {                                                                                              \
        const T v = prefix##_add((space T *)p, 0);                                                 \
        RONDO_FENCE();                                                                             \
        return v;                                                                                  \
    }                                                                                              \
    RONDO__OVERLOAD void RONDO_ATOMIC_STORE(space T *p, T v)                                       \
    {                                                                                              \
        prefix##_xchg(p, v);                                                                       \
    }                                                                                              \
    RONDO__OVERLOAD void RONDO_ATOMIC_STORE_RELEASE(space T *p, T v)                               \
    {                                                                                              \
        RONDO_FENCE();                                                                             \
        prefix##_xchg(p, v);                                                                       \
    }
/* clang-format on */

#define RONDO__ATOMIC_REAL_ADD(space, prefix, T, Bits)                                             \
    RONDO__OVERLOAD T RONDO_ATOMIC_ADD(space T *p, T v)                                            \
    {                                                                                              \
        volatile space Bits *bits = (volatile space Bits *)p;                                      \
        Bits old = *bits;                                                                          \
        for (Bits seen;                                                                            \
             (seen = prefix##_cmpxchg(bits, old, as_##Bits(as_##T(old) + v))) != old;) {           \
            old = seen;                                                                            \
        }                                                                                          \
        return as_##T(old);                                                                        \
    }

#define RONDO__IN_BOTH_SPACES(define, ...)                                                         \
    define(__global, __VA_ARGS__) define(__local, __VA_ARGS__)

RONDO__IN_BOTH_SPACES(RONDO__ATOMICS_IN, atomic, int)
RONDO__IN_BOTH_SPACES(RONDO__ATOMICS_IN, atomic, uint)
RONDO__IN_BOTH_SPACES(RONDO__ATOMIC_REAL_ADD, atomic, float, uint)

#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
RONDO__IN_BOTH_SPACES(RONDO__ATOMICS_IN, atom, long)
RONDO__IN_BOTH_SPACES(RONDO__ATOMICS_IN, atom, ulong)
#ifdef cl_khr_fp64
RONDO__IN_BOTH_SPACES(RONDO__ATOMIC_REAL_ADD, atom, double, ulong)
#endif
#else
/* A call finds these only if it finds nothing above, and its error then says what is missing.
 * The values are `bool`, which no argument fits better than it fits the others. */
#define RONDO__LACKING(space, name, ...)                                                           \
    __attribute__((overloadable, unavailable("the device has no 64-bit atomics"))) long name(      \
        const volatile space void *__VA_ARGS__);
/* clang-format off */
#define RONDO__ALL_LACKING(space, T)                                                               \
    RONDO__LACKING(space, RONDO_ATOMIC_ADD, p, T) RONDO__LACKING(space, RONDO_ATOMIC_MIN, p, T)    \
    RONDO__LACKING(space, RONDO_ATOMIC_MAX, p, T) RONDO__LACKING(space, RONDO_ATOMIC_AND, p, T)    \
    RONDO__LACKING(space, RONDO_ATOMIC_OR, p, T) RONDO__LACKING(space, RONDO_ATOMIC_XOR, p, T)     \
    RONDO__LACKING(space, RONDO_ATOMIC_EXCHANGE, p, T)                                             \
    RONDO__LACKING(space, RONDO_ATOMIC_CAS, p, T, T)                                               \
    RONDO__LACKING(space, RONDO_ATOMIC_LOAD, p) RONDO__LACKING(space, RONDO_ATOMIC_STORE, p, T)    \
    RONDO__LACKING(space, RONDO_ATOMIC_LOAD_ACQUIRE, p)                                            \
    RONDO__LACKING(space, RONDO_ATOMIC_STORE_RELEASE, p, T)
/* clang-format on */
RONDO__IN_BOTH_SPACES(RONDO__ALL_LACKING, bool)
#endif

#endif

/* The dialect's atomics in CUDA and HIP. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_CUDA_ATOMIC_H
#define RONDO_KERNEL_CUDA_ATOMIC_H

/* CUDA's 64-bit atomics take `long long` but not `long`, and most of them only unsigned. */
template <typename T> struct rondo__atomic_types {
    typedef T value, bits, ordered;
};
template <> struct rondo__atomic_types<long> {
    typedef long value;
    typedef unsigned long long bits;
    typedef long long ordered;
};
template <> struct rondo__atomic_types<long long> {
    typedef long long value, ordered;
    typedef unsigned long long bits;
};
template <> struct rondo__atomic_types<unsigned long> {
    typedef unsigned long value;
    typedef unsigned long long bits, ordered;
};

template <typename T>
RONDO_FUNCTION T RONDO_ATOMIC_CAS(T *p, typename rondo__atomic_types<T>::value expected,
                                  typename rondo__atomic_types<T>::value desired)
{
    typedef typename rondo__atomic_types<T>::bits Native;
    return (T)atomicCAS((Native *)p, (Native)expected, (Native)desired);
}

template <typename T> RONDO_FUNCTION T RONDO_ATOMIC_LOAD(const T *p)
{
    return *(const volatile T *)p;
}

template <typename T>
RONDO_FUNCTION void RONDO_ATOMIC_STORE(T *p, typename rondo__atomic_types<T>::value v)
{
    *(volatile T *)p = v;
}

RONDO_FUNCTION void RONDO_FENCE(void)
{
    __threadfence();
}

template <typename T> RONDO_FUNCTION T RONDO_ATOMIC_LOAD_ACQUIRE(const T *p)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    if (sizeof(T) == 4) {
        uint32_t v;
        asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(v) : "l"(p) : "memory");
        return (T)v;
    }
    uint64_t v;
    asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(v) : "l"(p) : "memory");
#else
    const T v = RONDO_ATOMIC_LOAD(p);
    RONDO_FENCE();
#endif
    return (T)v;
}

template <typename T>
RONDO_FUNCTION void RONDO_ATOMIC_STORE_RELEASE(T *p, typename rondo__atomic_types<T>::value v)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    if (sizeof(T) == 4) {
        asm volatile("st.release.gpu.b32 [%0], %1;" : : "l"(p), "r"((uint32_t)v) : "memory");
    } else {
        asm volatile("st.release.gpu.b64 [%0], %1;" : : "l"(p), "l"((uint64_t)v) : "memory");
    }
#else
    RONDO_FENCE();
    RONDO_ATOMIC_STORE(p, v);
#endif
}

#define RONDO__ATOMIC(name, native, as)                                                            \
    template <typename T> RONDO_FUNCTION T name(T *p, typename rondo__atomic_types<T>::value v)    \
    {                                                                                              \
        typedef typename rondo__atomic_types<T>::as Native;                                        \
        return (T)native((Native *)p, (Native)v);                                                  \
    }

/* An AMD GPU sends atomics on host and shared memory over PCIe, which has only add, exchange and
 * compare-and-swap. It loses the other five without an error, so outside local memory they are
 * compare-and-swap loops. `builtin` is Clang's form, since HIP 5 has no signed 64-bit minimum. */
#ifdef __AMDGCN__
RONDO__BUILT_IN bool rondo__is_local(const void *p)
{
    return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void *)p);
}

#define RONDO__ATOMIC_NOT_ON_PCIE(name, native, as, builtin, next)                                 \
    template <typename T> RONDO_FUNCTION T name(T *p, typename rondo__atomic_types<T>::value v)    \
    {                                                                                              \
        if (rondo__is_local(p)) {                                                                  \
            return builtin(p, v, __ATOMIC_RELAXED);                                                \
        }                                                                                          \
        T old = __atomic_load_n(p, __ATOMIC_RELAXED);                                              \
        for (T seen; (next) != old && (seen = RONDO_ATOMIC_CAS(p, old, next)) != old;) {           \
            old = seen;                                                                            \
        }                                                                                          \
        return old;                                                                                \
    }
#else
#define RONDO__ATOMIC_NOT_ON_PCIE(name, native, as, builtin, next) RONDO__ATOMIC(name, native, as)
#endif

RONDO__ATOMIC(RONDO_ATOMIC_ADD, atomicAdd, bits)
RONDO__ATOMIC(RONDO_ATOMIC_EXCHANGE, atomicExch, bits)
RONDO__ATOMIC_NOT_ON_PCIE(RONDO_ATOMIC_MIN, atomicMin, ordered, __atomic_fetch_min,
                          v < old ? v : old)
RONDO__ATOMIC_NOT_ON_PCIE(RONDO_ATOMIC_MAX, atomicMax, ordered, __atomic_fetch_max,
                          v > old ? v : old)
RONDO__ATOMIC_NOT_ON_PCIE(RONDO_ATOMIC_AND, atomicAnd, bits, __atomic_fetch_and, (old & v))
RONDO__ATOMIC_NOT_ON_PCIE(RONDO_ATOMIC_OR, atomicOr, bits, __atomic_fetch_or, old | v)
RONDO__ATOMIC_NOT_ON_PCIE(RONDO_ATOMIC_XOR, atomicXor, bits, __atomic_fetch_xor, old ^ v)

#endif

/* The kernel dialect in CUDA and HIP. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_CUDA_H
#define RONDO_KERNEL_CUDA_H

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__) /* these have no C library */
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 0x7FFFFFFF
#define UINT32_MAX 0xFFFFFFFFU
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX 0x7FFFFFFFFFFFFFFFL
#define UINT64_MAX 0xFFFFFFFFFFFFFFFFUL
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#ifndef INFINITY
#define INFINITY __int_as_float(0x7F800000)
#endif
#else
#include <stdint.h>
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#endif

#include <rondo/kernel/gpu.h>

/* Each item loop hides a name, and NVIDIA's compiler remarks that pre-standard C++ would differ. */
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diag_suppress 780
#endif

#define RONDO_FUNCTION static inline __device__
#define RONDO_GLOBAL_SPACE
#define RONDO_LOCAL_SPACE

#define RONDO__ENTRY extern "C" __global__
#define RONDO__REQUIRE_SIZE(x, y, z) __launch_bounds__((x) * (y) * (z))
#define RONDO__SHARED __shared__
#define RONDO__BARRIER() __syncthreads()

#define RONDO__PICK(vector, d) ((size_t)((d) == 0 ? vector.x : (d) == 1 ? vector.y : vector.z))
#define RONDO__THREAD_ID(d) RONDO__PICK(threadIdx, d)
#define RONDO_GROUP_COUNT(d) RONDO__PICK(gridDim, d)
#define RONDO_GROUP_SIZE(d) RONDO__PICK(blockDim, d)
#define RONDO_GROUP_ID(d) RONDO__PICK(blockIdx, d)

/* CUDA's atomics take `long long` where <stdint.h> has `long`, and most of them only unsigned. */
template <typename T> struct rondo__atomic_types {
    typedef T value, bits, ordered;
};
template <> struct rondo__atomic_types<int64_t> {
    typedef int64_t value;
    typedef unsigned long long bits;
    typedef long long ordered;
};
template <> struct rondo__atomic_types<uint64_t> {
    typedef uint64_t value;
    typedef unsigned long long bits, ordered;
};

#define RONDO__ATOMIC(name, native, as)                                                            \
    template <typename T> RONDO_FUNCTION T name(T *p, typename rondo__atomic_types<T>::value v)    \
    {                                                                                              \
        typedef typename rondo__atomic_types<T>::as Native;                                        \
        return (T)native((Native *)p, (Native)v);                                                  \
    }

RONDO__ATOMIC(RONDO_ATOMIC_ADD, atomicAdd, bits)
RONDO__ATOMIC(RONDO_ATOMIC_MIN, atomicMin, ordered)
RONDO__ATOMIC(RONDO_ATOMIC_MAX, atomicMax, ordered)
RONDO__ATOMIC(RONDO_ATOMIC_AND, atomicAnd, bits)
RONDO__ATOMIC(RONDO_ATOMIC_OR, atomicOr, bits)
RONDO__ATOMIC(RONDO_ATOMIC_XOR, atomicXor, bits)
RONDO__ATOMIC(RONDO_ATOMIC_EXCHANGE, atomicExch, bits)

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

#endif

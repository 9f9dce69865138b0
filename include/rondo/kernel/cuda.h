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
#ifdef __HIPCC_RTC__ /* HIP 5 and 6 declare these two in the same way, and HIP 7 does not. */
typedef long long int64_t;
typedef unsigned long long uint64_t;
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#else
typedef long int64_t;
typedef unsigned long uint64_t;
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#endif
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 0x7FFFFFFF
#define UINT32_MAX 0xFFFFFFFFU
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX INT64_C(0x7FFFFFFFFFFFFFFF)
#define UINT64_MAX UINT64_C(0xFFFFFFFFFFFFFFFF)
#ifndef INFINITY
#define INFINITY __int_as_float(0x7F800000)
#endif
#ifndef NAN
#define NAN __int_as_float(0x7FC00000)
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
#define RONDO_CONSTANT_SPACE

/* Not __constant__, which is slow when a warp's lanes read different entries. */
#define RONDO_CONSTANT __attribute__((unused)) static const __device__

#ifdef __HIP__
#define RONDO__TRAP __builtin_trap
#else
#define RONDO__TRAP __trap
#endif

/* NVRTC has no statement expressions. */
#define RONDO__EXPRESSION(result, ...) ([&] { __VA_ARGS__ return result; }())

#define RONDO__SHARED __shared__
#define RONDO__BARRIER() rondo__barrier()
#define RONDO__REGION(barrier) RONDO__BETWEEN(barrier, (void)0)
#define RONDO__BUILT_IN static __device__ __forceinline__ __attribute__((unused))

RONDO__BUILT_IN void rondo__barrier(void)
{
    __syncthreads();
}

#define RONDO__DEFINE_QUERY(name, vector)                                                          \
    RONDO__BUILT_IN size_t name(int d)                                                             \
    {                                                                                              \
        return d == 0 ? vector.x : d == 1 ? vector.y : vector.z;                                   \
    }

RONDO__DEFINE_QUERY(rondo__thread_id, threadIdx)
RONDO__DEFINE_QUERY(rondo__group_count, gridDim)
RONDO__DEFINE_QUERY(rondo__group_size, blockDim)
RONDO__DEFINE_QUERY(rondo__group_id, blockIdx)

/* The size of a sized kernel's groups, or zeros. Inlining turns it into constants. */
struct rondo__shape {
    unsigned sizes[3];
};

#define RONDO__GROUP_PARAMETERS                                                                    \
    RONDO__RANGE_PARAMETER, __attribute__((unused)) const rondo__shape rondo__fixed,               \
        __attribute__((unused)) const bool rondo__sized
#define RONDO__GROUP_ARGUMENTS rondo__items, rondo__fixed, rondo__sized

#define RONDO__FIXED(d)                                                                            \
    ((d) == 0 ? rondo__fixed.sizes[0] : (d) == 1 ? rondo__fixed.sizes[1] : rondo__fixed.sizes[2])
#define RONDO_GROUP_SIZE(d) (rondo__sized ? (size_t)RONDO__FIXED(d) : rondo__group_size((int)(d)))
#define RONDO__THREAD_ID(d) (RONDO__FIXED(d) == 1 ? 0 : rondo__thread_id(d))

/* Programmatic dependent launch, from sm_90 on. A launch of up to 1,024 groups may be started while
 * the kernel before it in its stream still runs. So it first waits for that one, and then lets its
 * own successor start. A larger launch is never started early, and would lose more than it saves.
 * In PTX for an older GPU the instructions are comments, which the loader enables on a GPU that has
 * them. */
#if !defined(__HIP__) && defined(__CUDACC_VER_MAJOR__) &&                                          \
    __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1108
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define RONDO__FROM_SM_90(instruction) instruction "\n"
#else
#define RONDO__FROM_SM_90(instruction) "// from sm_90: " instruction "\n"
#endif

/* Tells the loader that the module's kernels wait. */
extern "C" {
#ifdef __CUDA_ARCH__ /* nvcc's copy for the host is static */
__attribute__((weak, used))
#endif
__device__ extern const char rondo__kernels_wait = 1;
}

/* Always true, since no size of a range is 0, but the compiler cannot know that. The caller's test
 * keeps loads of read-only memory from moving above the wait. */
RONDO__BUILT_IN bool rondo__await_predecessor(unsigned rows)
{
    if (gridDim.x * gridDim.y * gridDim.z > 1024) {
        return true;
    }
    asm volatile(RONDO__FROM_SM_90("griddepcontrol.wait; griddepcontrol.launch_dependents;")
                 : "+r"(rows)
                 :
                 : "memory");
    return rows != 0;
}
#else
RONDO__BUILT_IN bool rondo__await_predecessor(unsigned)
{
    return true;
}
#endif

/* The library cannot learn the size that a module's kernel is written for, so the kernel itself
 * refuses another. */
RONDO__BUILT_IN void rondo__check_shape(RONDO__GROUP_PARAMETERS)
{
    if (rondo__sized && (blockDim.x != RONDO__FIXED(0) || blockDim.y != RONDO__FIXED(1) ||
                         blockDim.z != RONDO__FIXED(2) ||
                         (rondo__items.n0 % RONDO__FIXED(0) | rondo__items.n1 % RONDO__FIXED(1) |
                          rondo__items.n2 % RONDO__FIXED(2)))) {
        RONDO__TRAP();
    }
}

RONDO__BUILT_IN void *rondo__dynamic_local(void)
{
    extern __shared__ __attribute__((aligned(64))) char rondo__dynamic[];
    return rondo__dynamic;
}

#define RONDO__ARGUMENT(kernel, access, type, name)                                                \
    RONDO__IF_PASSED(access, (, name), (, (type)rondo__dynamic_local()))
#define RONDO__BODY(...)                                                                           \
    RONDO__BUILT_IN void RONDO__NAMED(body, __VA_ARGS__)(                                          \
        RONDO__GROUP_PARAMETERS RONDO__EACH(RONDO__PARAMETER, __VA_ARGS__))

#define RONDO__DEFINE(bounds, x, y, z, ...)                                                        \
    RONDO__BODY(__VA_ARGS__);                                                                      \
    extern "C" __global__ bounds void RONDO__ENTRY_NAME(__VA_ARGS__)(                              \
        RONDO__RANGE_PARAMETER RONDO__EACH(RONDO__PASSED_PARAMETER, __VA_ARGS__))                  \
    {                                                                                              \
        const rondo__shape rondo__fixed = {{x, y, z}};                                             \
        const bool rondo__sized = x != 0;                                                          \
        rondo__check_shape(RONDO__GROUP_ARGUMENTS);                                                \
        if (rondo__await_predecessor((unsigned)rondo__items.n1)) {                                 \
            RONDO__NAMED(body, __VA_ARGS__)                                                        \
            (RONDO__GROUP_ARGUMENTS RONDO__EACH(RONDO__ARGUMENT, __VA_ARGS__));                    \
        }                                                                                          \
    }                                                                                              \
    RONDO__BODY(__VA_ARGS__)

#define RONDO_KERNEL(...) RONDO__DEFINE(, 0, 0, 0, __VA_ARGS__)
#define RONDO_SIZED_KERNEL(size, ...) RONDO__DEFINE_SIZED(RONDO__XYZ size, __VA_ARGS__)
#define RONDO__DEFINE_SIZED(...) RONDO__DEFINE_BOUNDED(__VA_ARGS__)
#define RONDO__DEFINE_BOUNDED(x, y, z, ...)                                                        \
    RONDO__DEFINE(__launch_bounds__((x) * (y) * (z)), x, y, z, __VA_ARGS__)

#include <rondo/kernel/cuda_atomic.h>
#include <rondo/kernel/lanes_in_registers.h>

#endif

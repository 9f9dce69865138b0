/* The kernel dialect in OpenCL C 1.2 and later. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_OPENCL_H
#define RONDO_KERNEL_OPENCL_H

#include <rondo/kernel/gpu.h>

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define RONDO_FUNCTION static inline __attribute__((unused))
#define RONDO_GLOBAL_SPACE __global
#define RONDO_LOCAL_SPACE __local

#define RONDO__ENTRY __kernel
#define RONDO__REQUIRE_SIZE(x, y, z) __attribute__((reqd_work_group_size(x, y, z)))
#define RONDO__SHARED __local
#define RONDO__BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define RONDO__THREAD_ID(d) get_local_id(d)
#define RONDO_GROUP_COUNT(d) get_num_groups(d)
#define RONDO_GROUP_SIZE(d) get_local_size(d)
#define RONDO_GROUP_ID(d) get_group_id(d)

/* OpenCL overloads its mathematical functions where C has a suffix. */
#define acosf acos
#define asinf asin
#define atan2f atan2
#define atanf atan
#define ceilf ceil
#define copysignf copysign
#define cosf cos
#define erfcf erfc
#define erff erf
#define exp2f exp2
#define expf exp
#define fabsf fabs
#define floorf floor
#define fmaf fma
#define fmaxf fmax
#define fminf fmin
#define fmodf fmod
#define log2f log2
#define logf log
#define powf pow
#define rintf rint
#define roundf round
#define sinf sin
#define sqrtf sqrt
#define tanf tan
#define tanhf tanh
#define truncf trunc

#define RONDO__OVERLOAD RONDO_FUNCTION __attribute__((overloadable))

#define RONDO__ATOMIC(name, native, space, T)                                                      \
    RONDO__OVERLOAD T name(space T *p, T v)                                                        \
    {                                                                                              \
        return native(p, v);                                                                       \
    }

#define RONDO__ATOMICS_IN(space, prefix, T)                                                        \
    RONDO__ATOMIC(RONDO_ATOMIC_ADD, prefix##_add, space, T)                                        \
    RONDO__ATOMIC(RONDO_ATOMIC_MIN, prefix##_min, space, T)                                        \
    RONDO__ATOMIC(RONDO_ATOMIC_MAX, prefix##_max, space, T)                                        \
    RONDO__ATOMIC(RONDO_ATOMIC_AND, prefix##_and, space, T)                                        \
    RONDO__ATOMIC(RONDO_ATOMIC_OR, prefix##_or, space, T)                                          \
    RONDO__ATOMIC(RONDO_ATOMIC_XOR, prefix##_xor, space, T)                                        \
    RONDO__ATOMIC(RONDO_ATOMIC_EXCHANGE, prefix##_xchg, space, T)                                  \
    RONDO__OVERLOAD T RONDO_ATOMIC_CAS(space T *p, T expected, T desired)                          \
    {                                                                                              \
        return prefix##_cmpxchg(p, expected, desired);                                             \
    }                                                                                              \
    RONDO__OVERLOAD T RONDO_ATOMIC_LOAD(const volatile space T *p)                                 \
    {                                                                                              \
        return *p;                                                                                 \
    }

#define RONDO__ATOMICS(prefix, T)                                                                  \
    RONDO__ATOMICS_IN(__global, prefix, T) RONDO__ATOMICS_IN(__local, prefix, T)

#define RONDO__ATOMIC_FLOAT_ADD(space)                                                             \
    RONDO__OVERLOAD float RONDO_ATOMIC_ADD(space float *p, float v)                                \
    {                                                                                              \
        volatile space uint *bits = (volatile space uint *)p;                                      \
        uint old;                                                                                  \
        do {                                                                                       \
            old = *bits;                                                                           \
        } while (atomic_cmpxchg(bits, old, as_uint(as_float(old) + v)) != old);                    \
        return as_float(old);                                                                      \
    }

RONDO__ATOMICS(atomic, int)
RONDO__ATOMICS(atomic, uint)
RONDO__ATOMIC_FLOAT_ADD(__global)
RONDO__ATOMIC_FLOAT_ADD(__local)

#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
RONDO__ATOMICS(atom, long)
RONDO__ATOMICS(atom, ulong)
#endif

#endif

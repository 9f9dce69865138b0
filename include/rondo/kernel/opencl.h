/* The kernel dialect in OpenCL C 1.2 and later. Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_OPENCL_H
#define RONDO_KERNEL_OPENCL_H

#include <rondo/kernel/gpu.h>
#include <rondo/kernel/lanes_in_memory.h>

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL

#define RONDO_FUNCTION static inline __attribute__((unused))
#define RONDO_GLOBAL_SPACE __global
#define RONDO_LOCAL_SPACE __local
#define RONDO_CONSTANT_SPACE __constant
#define RONDO_CONSTANT __attribute__((unused)) static __constant

/* Dynamic local memory is the last parameter. */
#define RONDO__DYNAMIC_PARAMETER(kernel, access, type, name)                                       \
    RONDO__IF_PASSED(access, (), (RONDO__PARAMETER(kernel, access, type, name)))
#define RONDO__SIGNATURE(...)                                                                      \
    void RONDO__ENTRY_NAME(__VA_ARGS__)(RONDO__RANGE_PARAMETER RONDO__EACH(                        \
        RONDO__PASSED_PARAMETER, __VA_ARGS__) RONDO__EACH(RONDO__DYNAMIC_PARAMETER, __VA_ARGS__))
#define RONDO__REQUIRE_SIZE(x, y, z) __attribute__((reqd_work_group_size(x, y, z)))

#define RONDO_KERNEL(...) __kernel RONDO__SIGNATURE(__VA_ARGS__)
#define RONDO_SIZED_KERNEL(size, ...)                                                              \
    __kernel RONDO__CALL(RONDO__REQUIRE_SIZE, RONDO__XYZ size) RONDO__SIGNATURE(__VA_ARGS__)

#define RONDO_GROUP_SIZE(d) rondo__group_size((int)(d))
#define RONDO__THREAD_ID(d) rondo__thread_id(d)

/* A body cannot tell whether its kernel is sized, so it always checks the range. */
enum { rondo__sized = 0 };

#define RONDO__GROUP_PARAMETERS RONDO__RANGE_PARAMETER
#define RONDO__EXPRESSION(result, ...) (__extension__({ __VA_ARGS__ result; }))
#define RONDO__SUB_GROUP_BARRIER() RONDO__BARRIER()
#define RONDO__OVERLOAD RONDO_FUNCTION __attribute__((overloadable))
#define RONDO__SHARED __local
#define RONDO__BUILT_IN RONDO_FUNCTION __attribute__((always_inline))

RONDO__BUILT_IN void rondo__barrier(void)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* Where the code after a barrier can reach more than one next barrier, as it does around an early
 * return, PoCL makes every item follow the first item's branches. That is right only for uniform
 * code. So there an item loop or leader block also ends with a barrier, and empty assembly with a
 * unique operand keeps the optimiser from merging the barriers of different branches. The copies
 * of a group function share their operands, so each call has an operand of its own. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define RONDO__PIN __asm__ volatile("" : : "i"(__COUNTER__))
#define RONDO__BARRIER()                                                                           \
    ({                                                                                             \
        RONDO__PIN;                                                                                \
        rondo__barrier();                                                                          \
        RONDO__PIN;                                                                                \
    })
#define RONDO__REGION(barrier) RONDO__BETWEEN(barrier, RONDO__BARRIER())
#define RONDO__GROUP_ARGUMENTS RONDO__EXPRESSION(rondo__items, RONDO__PIN;)
#else
#define RONDO__BARRIER() rondo__barrier()
#define RONDO__REGION(barrier) RONDO__BETWEEN(barrier, (void)0)
#define RONDO__GROUP_ARGUMENTS rondo__items
#endif

#define RONDO__DEFINE_QUERY(name, native)                                                          \
    RONDO__BUILT_IN size_t name(int d)                                                             \
    {                                                                                              \
        return native((uint)d);                                                                    \
    }

RONDO__DEFINE_QUERY(rondo__thread_id, get_local_id)
RONDO__DEFINE_QUERY(rondo__group_count, get_num_groups)
RONDO__DEFINE_QUERY(rondo__group_size, get_local_size)
RONDO__DEFINE_QUERY(rondo__group_id, get_group_id)

#include <rondo/kernel/opencl_atomic.h>
#include <rondo/kernel/opencl_math.h>

#endif

/* The kernel dialect: C that also compiles as C++, CUDA, HIP and OpenCL C. docs/runtime/kernels.md
 * is the guide.
 *
 *     RONDO_KERNEL(saxpy, RONDO_VALUE(float, a), RONDO_IN(float, x), RONDO_INOUT(float, y))
 *     {
 *         RONDO_FOR_EACH_ITEM(i) {
 *             y[i] += a * x[i];
 *         }
 *     }
 *
 * The body runs once for each work-group. An item loop is a loop on the CPU and one thread's turn
 * on a GPU. Code outside item loops is uniform: it computes the same for every item, and writes
 * memory only in a leader block. Each item loop and leader block starts with a group barrier.
 * Under `rondo cc` each item runs the whole body, as on a GPU.
 *
 * Defining
 *     RONDO_KERNEL(name, params...)                   up to 32 parameters
 *     RONDO_SIZED_KERNEL((x, y, z), name, params...)  for one work-group size; y and z are optional
 *     RONDO_KERNEL_SIGNATURE(name, params...);        parameters alone; see module.h
 *     RONDO_VALUE(type, name)                         a parameter, by value
 *     RONDO_IN, RONDO_OUT, RONDO_INOUT(type, name)    a pointer to memory read, written or both
 *     RONDO_DYNAMIC_LOCAL(type, name)                 local memory; see rondo_kernel_with_local
 *     RONDO_CONSTANT                                  stands before a table at file scope
 *     RONDO_FUNCTION                                  stands before a function that kernels call
 *     RONDO_GLOBAL_SPACE, _LOCAL_SPACE, _CONSTANT_SPACE   qualify the pointers that it takes
 *     RONDO_GROUP_FUNCTION(type, name, params...)     a function whose body is like a kernel's
 *     RONDO_PRIVATE_PARAMETER(type, name)             its parameter for RONDO_PASS(a private)
 * Anywhere in the body, with a dimension from 0 to 2
 *     RONDO_RANGE_SIZE(d), RONDO_GROUP_COUNT(d), RONDO_GROUP_SIZE(d), RONDO_GROUP_ID(d)
 * Outside item loops; elsewhere they do not compile
 *     RONDO_LOCAL(type, declarator);                  memory that the group's items share
 *     RONDO_PRIVATE(type, declarator);                a value for each item, kept between loops
 *     RONDO_FOR_EACH_ITEM(x, y, z) { }                names the global ids; y and z are optional
 *     RONDO_FOR_EACH_INDEX(i, count) { }              deals 0 to count - 1 out to the items
 *     RONDO_LEADER { }                                runs once for the group
 *     RONDO_BARRIER();                                before uniform code reads what items wrote
 * Inside item loops; elsewhere they do not compile
 *     RONDO_LOCAL_ID(d), RONDO_LOCAL_INDEX            the place in the group, by dimension or flat
 *     RONDO_MINE(name)                                this item's private value
 * Group operations, outside item loops. `op` is ADD, MIN, MAX, AND, OR or XOR. Each item evaluates
 * `value`, `condition`, `lane` and the lvalue `to`, as in an item loop. Scans are exclusive.
 *     RONDO_SUB_GROUPS(size);                         comes first; 1, 2, 4, 8, 16 or 32
 *     RONDO_SUB_GROUP_SIZE, RONDO_SUB_GROUP_ID, RONDO_LANE
 *     RONDO_GROUP_REDUCE(op, value), RONDO_GROUP_SCAN(op, to, value)    give the total
 *     RONDO_GROUP_BROADCAST(value, index)             gives one item's value
 *     RONDO_SUB_GROUP_REDUCE, _SCAN(op, to, value);
 *     RONDO_SUB_GROUP_SHUFFLE(to, value, lane);       that lane's value
 *     RONDO_SUB_GROUP_BALLOT(to, condition);          a bit for each lane where it holds
 *     RONDO_SUB_GROUP_MATCH(to, value, bits);         a bit for each lane with the same low bits
 *     RONDO_FOR_EACH_LANE(x, y, z) { }                an item loop that waits for no other
 * sub-group RONDO_CALL(name, arguments...)                  calls a group function Atomics:
 * relaxed, on 32- and 64-bit integers in global or local memory; each gives the old value
 *     RONDO_ATOMIC_ADD(p, v)                          also on float and double
 *     RONDO_ATOMIC_MIN, _MAX, _AND, _OR, _XOR, _EXCHANGE(p, v)
 *     RONDO_ATOMIC_CAS(p, expected, desired), RONDO_ATOMIC_LOAD(p), RONDO_ATOMIC_STORE(p, v)
 * Order among the device's items
 *     RONDO_ATOMIC_LOAD_ACQUIRE(p), RONDO_ATOMIC_STORE_RELEASE(p, v), RONDO_FENCE()
 * kernel/numbers.h has rondo_half, rondo_bfloat16 and the counts of bits. */
#ifndef RONDO_KERNEL_H
#define RONDO_KERNEL_H

#include <rondo/kernel/macros.h>

/* The most items that a work-group may have on any device. */
#define RONDO_MAX_GROUP_ITEMS 1024

/* A GPU compiler makes the GPU form. Define RONDO_KERNEL_HOST to get the host's from it instead. */
#if defined(__OPENCL_C_VERSION__)
#include <rondo/kernel/opencl.h>
#elif (defined(__CUDACC__) || defined(__CUDA__) || defined(__HIP__)) && !defined(RONDO_KERNEL_HOST)
#include <rondo/kernel/cuda.h>
#else
#include <rondo/kernel/host.h>
#endif

#include <rondo/kernel/group.h>
#include <rondo/kernel/numbers.h>

/* The arguments are types and declarators, which take no parentheses. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* Declare a kernel's parameter: a value, or a pointer to memory that the kernel reads, writes, or
 * both. */
#define RONDO_VALUE(type, name) (RONDO_ACCESS_VALUE, type, name)
#define RONDO_IN(type, name) (RONDO_ACCESS_IN, RONDO_GLOBAL_SPACE type const *, name)
#define RONDO_OUT(type, name) (RONDO_ACCESS_OUT, RONDO_GLOBAL_SPACE type *, name)
#define RONDO_INOUT(type, name) (RONDO_ACCESS_INOUT, RONDO_GLOBAL_SPACE type *, name)

/* Declares a kernel's dynamic local memory among its parameters. RONDO_ARGS leaves it out. */
#define RONDO_DYNAMIC_LOCAL(type, name) (RONDO__DYNAMIC, RONDO_LOCAL_SPACE type *, name)

/* Declares memory that the items of a work-group share. Only outside item loops. */
#define RONDO_LOCAL(type, declarator)                                                              \
    RONDO__COUNT_BYTES(type, declarator, false)                                                    \
    RONDO__LOCAL_STORAGE(type, declarator)                                                         \
    rondo_not_allowed_in_a_group_function(), rondo_not_allowed_in_an_item_loop()

/* Declares a value for each item that lasts from one item loop to the next. Only outside item
 * loops.
 *
 * With a declarator such as `acc[4]`, the slots become the last dimension of the storage, not the
 * first. So the storage only supplies the bytes, which RONDO_MINE views as one value per slot. */
#define RONDO_PRIVATE(type, declarator)                                                            \
    RONDO__COUNT_BYTES(type, declarator, true)                                                     \
    RONDO__TYPEDEF type rondo__private_type_##declarator;                                          \
    RONDO__PRIVATE_STORAGE(type rondo__private_##declarator)                                       \
    rondo_not_allowed_in_an_item_loop()
/* NOLINTEND(bugprone-macro-parentheses) */

/* The current item's copy of a RONDO_PRIVATE variable. Only inside item loops. */
#define RONDO_MINE(name)                                                                           \
    ((RONDO__TYPE_OF(rondo__private_type_##name) *)rondo__private_##name)[RONDO__PRIVATE_SLOT]

/* A work-group barrier, needed before uniform code reads what items wrote. Only outside item
 * loops. */
#define RONDO_BARRIER() (rondo_not_allowed_in_an_item_loop(), RONDO__BARRIER())

/* Runs the following block once for each item of the work-group. The one to three arguments name
 * the item's global ids. */
#define RONDO_FOR_EACH_ITEM(...) RONDO__ITEMS(RONDO__BARRIER(), __VA_ARGS__)
#define RONDO__ITEMS(barrier, ...)                                                                 \
    RONDO__CAT(RONDO__ITEMS_, RONDO__COUNT(__VA_ARGS__))(barrier, __VA_ARGS__)
#define RONDO__ITEMS_1(barrier, x) RONDO__ITEMS_3(barrier, x, rondo__y, rondo__z)
#define RONDO__ITEMS_2(barrier, x, y) RONDO__ITEMS_3(barrier, x, y, rondo__z)

#define RONDO__GLOBAL_ID(item, d) (RONDO_GROUP_ID(d) * RONDO_GROUP_SIZE(d) + (item))

/* The group's items along `d`. Where the device chose the size, the last of a row may be short. */
#define RONDO__EXTENT(d)                                                                           \
    (rondo__sized                                                                                  \
         ? RONDO_GROUP_SIZE(d)                                                                     \
         : rondo__least_size(RONDO_GROUP_SIZE(d), RONDO_RANGE_SIZE(d) - RONDO__GLOBAL_ID(0, d)))

/* RONDO_FOR_EACH_INDEX gives each item every RONDO__STRIDE-th index, from its rank on. */
#define RONDO__STRIDE (RONDO__EXTENT(0) * RONDO__EXTENT(1) * RONDO__EXTENT(2))
#define RONDO__RANK(x) ((rondo__item_z * RONDO__EXTENT(1) + rondo__item_y) * RONDO__EXTENT(0) + (x))

RONDO__BUILT_IN size_t rondo__least_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The item's position in its work-group, in dimension `d` or as a flat index. Only inside item
 * loops. */
#define RONDO_LOCAL_ID(d) ((d) == 0 ? rondo__item_x : (d) == 1 ? rondo__item_y : rondo__item_z)
#define RONDO_LOCAL_INDEX                                                                          \
    ((rondo__item_z * RONDO_GROUP_SIZE(1) + rondo__item_y) * RONDO_GROUP_SIZE(0) + rondo__item_x)

/* Item loops and leader blocks hide this name behind a variable, so that a call does not compile.
 */
RONDO_FUNCTION void rondo_not_allowed_in_an_item_loop(void)
{
}

/* Likewise. OpenCL C declares local memory in kernels alone. */
RONDO_FUNCTION void rondo_not_allowed_in_a_group_function(void)
{
}

#endif

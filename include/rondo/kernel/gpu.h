/* The kernel dialect where each item is a thread: what CUDA, HIP and OpenCL C share. Include
 * rondo/kernel.h instead.
 *
 * A kernel's GPU form is named NAME__rondo, and takes the range before its own parameters. */
#ifndef RONDO_KERNEL_GPU_H
#define RONDO_KERNEL_GPU_H

#include <rondo/kernel/threads.h>

/* One parameter, since a driver may copy each to the heap at every launch. */
struct rondo__sizes {
    unsigned long n0, n1, n2;
};

/* <stdint.h>'s macros for narrow constants. `rondo kernels` copies its limits from the host. */
#ifndef INT32_C
#define INT8_C(value) value
#define UINT8_C(value) value
#define INT16_C(value) value
#define UINT16_C(value) value
#define INT32_C(value) value
#define UINT32_C(value) value##U
#endif

#define RONDO__RANGE_PARAMETER __attribute__((unused)) struct rondo__sizes rondo__items
#define RONDO__ENTRY_NAME(...) RONDO__CAT(RONDO__NAME(__VA_ARGS__), __rondo)

#define RONDO__GROUP_FUNCTION RONDO__BUILT_IN

/* The macros reach the compiler's built-ins only through functions with Rondo's prefix. A user's
 * variable named `barrier` or `blockDim` therefore hides nothing that they need. */
#define RONDO_GROUP_COUNT(d) rondo__group_count((int)(d))
#define RONDO_GROUP_ID(d) rondo__group_id((int)(d))

#define RONDO_RANGE_SIZE(d)                                                                        \
    ((size_t)((d) == 0 ? rondo__items.n0 : (d) == 1 ? rondo__items.n1 : rondo__items.n2))

#define RONDO__COUNT_BYTES(type, declarator, is_private)
#define RONDO__LOCAL_STORAGE(type, declarator) RONDO__SHARED type declarator;
#define RONDO__PRIVATE_STORAGE(declaration) declaration[1];
#define RONDO__PRIVATE_SLOT (0 * rondo__item_x)

#define RONDO_LEADER                                                                               \
    RONDO__REGION(RONDO__BARRIER())                                                                \
    for (int rondo_not_allowed_in_an_item_loop =                                                   \
             (RONDO__THREAD_ID(0) | RONDO__THREAD_ID(1) | RONDO__THREAD_ID(2)) == 0;               \
         rondo_not_allowed_in_an_item_loop; rondo_not_allowed_in_an_item_loop = 0)

/* Runs what follows once, between a barrier and `closing`. */
#define RONDO__BETWEEN(barrier, closing)                                                           \
    for (int rondo__open = (rondo_not_allowed_in_an_item_loop(), barrier, 1); rondo__open;         \
         closing, rondo__open = 0)

#endif

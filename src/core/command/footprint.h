/* A kernel's local and private memory, which on a CPU lies on the stack of whichever thread runs
 * the work-group. rondo/kernel/footprint.h says how the sizes reach the library. */
#ifndef RONDO_CORE_COMMAND_FOOTPRINT_H
#define RONDO_CORE_COMMAND_FOOTPRINT_H

#include <rondo/kernel/footprint.h>
#include <rondo/launch.h>

/* For one work-group. Every thread that runs kernels has at least twice as much stack. */
enum { RONDO__GROUP_STACK_BYTES = 1 << 20 };

typedef struct rondo__kernel_memory {
    size_t local_bytes;   /* for the group */
    size_t private_bytes; /* for each item */
} rondo__kernel_memory;

/* Adds up the kernel's declarations. Only the first call for a kernel searches for them. */
rondo__kernel_memory rondo__kernel_memory_of(const rondo_kernel *kernel);

/* Whether it has a RONDO_DYNAMIC_LOCAL parameter, and is not from rondo_kernel_with_local. */
bool rondo__kernel_lacks_size(const rondo_kernel *kernel);

/* The footprint of such a kernel once it has `dynamic_bytes`. */
rondo__footprint rondo__footprint_with(const rondo_kernel *kernel, size_t dynamic_bytes);

/* Zero unless it is from rondo_kernel_with_local. */
size_t rondo__kernel_dynamic_bytes(const rondo_kernel *kernel);

/* The most items, up to `limit`, of a work-group that fits the stack. It may be zero. */
uint32_t rondo__items_that_fit(rondo__kernel_memory memory, uint32_t limit);

#endif

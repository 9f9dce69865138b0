/* What the hooks on memory accesses call, so that those of a kernel's items are checked. Outside an
 * item each costs one comparison. A `caller` is the hook's return address. */
#ifndef RONDO_SIM_KERNEL_ITEM_ACCESS_H
#define RONDO_SIM_KERNEL_ITEM_ACCESS_H

#include "protocol/operation.h"

#include <stddef.h>

typedef struct sim_group sim_group;

/* The group of the item that the thread is running, or NULL. */
extern _Thread_local sim_group *rondo__sim_item_group __attribute__((tls_model("local-exec")));

bool rondo__sim_item_access(sim_operation operation, const volatile void *address, size_t bytes,
                            size_t alignment, const void *caller);
void rondo__sim_item_atomic(sim_operation operation, const volatile void *address, size_t bytes,
                            int order, const void *caller);
void rondo__sim_item_fence(int order, const void *caller);

/* Comes before a plain access, after any yield, and before an atomic one's step. Returns true if
 * the memory is the item's or its group's own. The scheduler and the sanitizer should then not hear
 * of the access, since no other thread shares it. `alignment` is what the compiler has assumed of
 * the address. */
static inline bool sim_item_keeps(sim_operation operation, const volatile void *address,
                                  size_t bytes, size_t alignment, const void *caller)
{
    return __builtin_expect(rondo__sim_item_group != NULL, 0) &&
           rondo__sim_item_access(operation, address, bytes, alignment, caller);
}

/* Comes after an atomic operation's step, if it took one. A compare-and-swap that fails is a
 * SIM_OP_LOAD. The arguments are evaluated only in an item. */
#define SIM_ITEM_ATOMIC(operation, at, order)                                                      \
    (rondo__sim_item_group                                                                         \
         ? rondo__sim_item_atomic(operation, at, sizeof *(at), order, __builtin_return_address(0)) \
         : (void)0)

/* Comes after a fence's step. */
static inline void sim_item_fence(int order, const void *caller)
{
    if (rondo__sim_item_group) {
        rondo__sim_item_fence(order, caller);
    }
}

#endif

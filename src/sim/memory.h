/* The order that atomics and fences give. The caller has taken its step, and performs the real
 * operation afterwards. Orders are the __ATOMIC_ constants. Of a 16-byte value these get the low
 * half. */
#ifndef RONDO_SIM_MEMORY_H
#define RONDO_SIM_MEMORY_H

#include <stdint.h>

typedef struct sim_atomic {
    const void *address;
    unsigned size;
    uint64_t current; /* what is in memory */
} sim_atomic;

void rondo__sim_memory_load(sim_atomic atomic, int order);
void rondo__sim_memory_fail_swap(sim_atomic atomic, int order);
void rondo__sim_memory_store(sim_atomic atomic, uint64_t value, int order);
void rondo__sim_memory_update(sim_atomic atomic, uint64_t value, int order);
void rondo__sim_memory_fence(int order);

#endif

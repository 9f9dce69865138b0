#include "core/command/footprint.h"

#include "base/inlining.h"
#include "base/least.h"

#include <string.h>

/* The cache is one word: these flags, then 30 bits of local bytes and 32 bits of private bytes. A
 * kernel that lacks its size keeps RONDO__LACKS_SIZE there. */
#define IS_CACHED (UINT64_C(1) << 63)
#define HAS_DYNAMIC_BYTES (UINT64_C(1) << 62)
#define MOST_LOCAL_BYTES ((UINT64_C(1) << 30) - 1)

/* Which group functions a kernel calls is unknown, so it counts the variables of all in its file.
 */
static bool may_use(const rondo_kernel *kernel, const rondo__variable *variable)
{
    static const char prefix[] = "rondo__body_";
    return variable->file == kernel->footprint->file &&
           (strncmp(variable->function, prefix, strlen(prefix)) != 0 ||
            strcmp(variable->function + strlen(prefix), kernel->name) == 0);
}

RONDO__OUT_OF_LINE static rondo__kernel_memory add_up(const rondo_kernel *kernel)
{
    const rondo__footprint *footprint = kernel->footprint;
    rondo__kernel_memory memory = {0, 0};
    for (const rondo__variable *each = footprint->first; each != footprint->end; each++) {
        if (may_use(kernel, each)) {
            *(each->is_private ? &memory.private_bytes : &memory.local_bytes) += each->bytes;
        }
    }
    return memory;
}

static uint64_t word_of(rondo__kernel_memory memory)
{
    return IS_CACHED | rondo__least(memory.local_bytes, MOST_LOCAL_BYTES) << 32 |
           rondo__least(memory.private_bytes, UINT32_MAX);
}

/* relaxed: racing threads store the same word, which publishes nothing else. For the same reason
 * the scheduler need not explore the orders of these accesses. */
__attribute__((no_sanitize("thread"))) static uint64_t cached_word(const rondo_kernel *kernel)
{
    return kernel->footprint ? __atomic_load_n(&kernel->footprint->cached, __ATOMIC_RELAXED)
                             : IS_CACHED;
}

__attribute__((no_sanitize("thread"))) rondo__kernel_memory
rondo__kernel_memory_of(const rondo_kernel *kernel)
{
    const uint64_t word = cached_word(kernel);
    if (word & IS_CACHED) {
        return (rondo__kernel_memory){word >> 32 & MOST_LOCAL_BYTES, (uint32_t)word};
    }
    const rondo__kernel_memory memory = add_up(kernel);
    if (word == 0 && memory.local_bytes <= MOST_LOCAL_BYTES && memory.private_bytes <= UINT32_MAX) {
        __atomic_store_n(&kernel->footprint->cached, word_of(memory), __ATOMIC_RELAXED);
    }
    return memory;
}

bool rondo__kernel_lacks_size(const rondo_kernel *kernel)
{
    return cached_word(kernel) == RONDO__LACKS_SIZE;
}

rondo__footprint rondo__footprint_with(const rondo_kernel *kernel, size_t dynamic_bytes)
{
    rondo__kernel_memory memory = add_up(kernel);
    memory.local_bytes += dynamic_bytes;
    return (rondo__footprint){.cached = word_of(memory) | HAS_DYNAMIC_BYTES,
                              .dynamic_bytes = dynamic_bytes};
}

size_t rondo__kernel_dynamic_bytes(const rondo_kernel *kernel)
{
    return cached_word(kernel) & HAS_DYNAMIC_BYTES ? kernel->footprint->dynamic_bytes : 0;
}

uint32_t rondo__items_that_fit(rondo__kernel_memory memory, uint32_t limit)
{
    if (memory.local_bytes > RONDO__GROUP_STACK_BYTES) {
        return 0;
    }
    const size_t room = RONDO__GROUP_STACK_BYTES - memory.local_bytes;
    return memory.private_bytes ? (uint32_t)rondo__least(limit, room / memory.private_bytes)
                                : limit;
}

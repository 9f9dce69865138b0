/* A set is one mapping: its header, and then a guard and a stack for each item. */
#include "core/item/stacks.h"

#include "base/os/memory_tools.h"
#include "core/upcalls/hooks.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* This is a multiple of every page size, and more than almost any one frame. */
    GUARD_BYTES = 64 << 10,

    /* Stacks that all began at a page boundary would compete for the same few sets of the cache.
     * So each begins this much lower than the one before, modulo a page (cache colouring). */
    COLOUR_BYTES = 7 * 64,
    COLOURS_BYTES = 4096,

    /* Tools that scan a stack may read a little past its top. */
    HEADROOM_BYTES = 4096,
};

struct rondo__stacks {
    size_t stack_bytes;
    uint32_t usable_count; /* the first stacks, which have been made accessible */
    unsigned tool_ids[RONDO_MAX_GROUP_ITEMS];
};

/* Holds each thread's spare set. It is created at load time, because a lazy creation would order
 * the first two kernels that wait, and could hide a race between them from ThreadSanitizer. */
static pthread_key_t spare_key;
static bool has_spare_key;

static size_t offset_of(size_t stack_bytes, uint32_t number)
{
    return GUARD_BYTES + number * (GUARD_BYTES + stack_bytes) + GUARD_BYTES;
}

static size_t mapped_bytes(size_t stack_bytes)
{
    return offset_of(stack_bytes, RONDO_MAX_GROUP_ITEMS);
}

static void destroy(void *set)
{
    rondo__stacks *stacks = set;
    for (uint32_t i = 0; i < stacks->usable_count; i++) {
        rondo__tools_remove_stack(stacks->tool_ids[i]);
    }
    munmap(stacks, mapped_bytes(stacks->stack_bytes));
}

__attribute__((constructor(101))) static void create_spare_key(void)
{
    has_spare_key = pthread_key_create(&spare_key, destroy) == 0;
}

static void *reserve(size_t bytes)
{
    if (RONDO_HAS_HOOK(item_checker)) {
        return rondo__hooks.item_checker->reserve_stacks(bytes);
    }
    void *start = mmap(NULL, bytes, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

static rondo__stacks *create(size_t stack_bytes)
{
    const size_t bytes = mapped_bytes(stack_bytes);
    rondo__stacks *stacks = reserve(bytes);
    if (!stacks) {
        return NULL;
    }
    if (mprotect(stacks, sizeof *stacks, PROT_READ | PROT_WRITE) != 0) {
        munmap(stacks, bytes);
        return NULL;
    }
    stacks->stack_bytes = stack_bytes;
    return stacks;
}

/* The stacks lie an odd number of pages apart, so that their tops use every set of the TLB. */
static size_t padded(size_t bytes)
{
    const size_t page_bytes = (size_t)getpagesize();
    const size_t pages =
        (GUARD_BYTES + bytes + COLOURS_BYTES + HEADROOM_BYTES - 1) / page_bytes + 1;
    return (pages | 1) * page_bytes - GUARD_BYTES;
}

rondo__stacks *rondo__stacks_take(size_t bytes)
{
    const size_t stack_bytes = padded(bytes);
    rondo__stacks *spare = has_spare_key ? pthread_getspecific(spare_key) : NULL;
    if (spare) {
        pthread_setspecific(spare_key, NULL);
        if (spare->stack_bytes >= stack_bytes) {
            return spare;
        }
        destroy(spare);
    }
    return create(stack_bytes);
}

void rondo__stacks_give_back(rondo__stacks *stacks, bool has_frames)
{
    for (uint32_t i = 0; has_frames && i < stacks->usable_count; i++) {
        rondo__tools_allow((char *)stacks + offset_of(stacks->stack_bytes, i), stacks->stack_bytes);
    }
    if (!has_spare_key || pthread_getspecific(spare_key) ||
        pthread_setspecific(spare_key, stacks) != 0) {
        destroy(stacks);
    }
}

rondo__stack rondo__stacks_at(rondo__stacks *stacks, uint32_t number)
{
    char *start = (char *)stacks + offset_of(stacks->stack_bytes, number);
    if (number == stacks->usable_count) {
        if (mprotect(start, stacks->stack_bytes, PROT_READ | PROT_WRITE) != 0) {
            return (rondo__stack){NULL, 0};
        }
        stacks->tool_ids[stacks->usable_count++] =
            rondo__tools_add_stack(start, stacks->stack_bytes);
    }
    return (rondo__stack){start, stacks->stack_bytes - HEADROOM_BYTES -
                                     number * COLOUR_BYTES % COLOURS_BYTES};
}

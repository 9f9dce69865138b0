/* The launches and work-groups that are running. The checks of kernels are organised like this:
 *
 *     group.c          follows the runtime's engine, and takes its choices from the seed
 *     item_access.c    checks each access of an item
 *     shadow.c         finds races, by the happens-before order of item_order.c
 *     allocations.c    knows the bounds of global memory, and what has been freed
 *     local.c          does the same for local memory, and fills it
 *     unwritten.c      knows which bytes of global memory nothing has written
 *     uninitialised.c  finds out whether a result depends on unwritten bytes
 *     report.c         words what they find, and ends the run
 *
 * Their state is not in sim_run, because it belongs to commands and allocations of the program,
 * which may outlive a run. All of it needs the run token. */
#ifndef RONDO_SIM_KERNEL_GROUP_H
#define RONDO_SIM_KERNEL_GROUP_H

#include "protocol/kernel.h"
#include "sim/kernel/item_access.h"
#include "sim/kernel/shadow.h"

/* An order of `count` things: the n-th is number (first + n * stride) modulo `count`. */
typedef struct sim_shuffle {
    uint64_t count, first, stride;
} sim_shuffle;

static inline uint64_t sim_shuffle_at(sim_shuffle shuffle, uint64_t turn)
{
    if (shuffle.count <= UINT32_MAX) {
        return (shuffle.first + turn * shuffle.stride) % shuffle.count;
    }
    return (uint64_t)((shuffle.first + (__uint128_t)turn * shuffle.stride) % shuffle.count);
}

struct sim_launch {
    sim_arena arena; /* holds this struct, and the items' clocks */
    uint64_t serial; /* among all launches of the process */
    const void *event;
    uint32_t part;
    sim_kernel kernel;
    size_t inner_size[3]; /* of each group, if its one item runs inner items; otherwise zeros */

    uint64_t seed;
    bool is_in_order; /* groups and items start in ascending order */
    bool interleaves; /* items take turns at atomics */
    sim_shuffle groups;
    uint64_t started, finished;

    bool has_released;
    bool has_other_order; /* an item has used a lock or the like, which may order anything */
    sim_shadow shadow;    /* of all memory but the local and the private */

    /* For each scope, the site of the last fence, release or acquire that had it, or NULL. */
    const void *ordering_sites[SIM_SCOPE_ITEM + 1];
    sim_launch *next;
};

typedef enum sim_space {
    SIM_SPACE_GLOBAL,
    SIM_SPACE_LOCAL,
    SIM_SPACE_STACK, /* that inner items share */
    SIM_SPACE_CONSTANT,
} sim_space;

/* Bytes that items may touch. */
typedef struct sim_window {
    uintptr_t start;
    size_t bytes;
    sim_space space;
} sim_window;

static inline bool sim_window_holds(sim_window window, uintptr_t address, size_t bytes)
{
    return address - window.start < window.bytes && bytes <= window.start + window.bytes - address;
}

enum { SIM_WINDOW_SLOTS = 32 };

struct sim_group {
    sim_arena arena; /* holds this struct */
    sim_launch *launch;
    uint64_t serial; /* among all groups of the process */
    sim_group_order order;
    sim_shuffle items;
    uint64_t random;
    void (*yield)(void *engine);
    void *engine;

    /* Of the running item */
    uintptr_t stack_top;
    unsigned patience; /* falls with each read, and at zero the item yields */

    /* Of the thread */
    uint32_t steps;      /* when the group last looked */
    unsigned call_depth; /* when the group began */

    bool has_shared;
    uint32_t constant_count;
    sim_window constants[2];
    sim_window shared_stack;              /* empty unless inner items are running */
    sim_window windows[SIM_WINDOW_SLOTS]; /* a cache: where each site has accessed last */
    struct sim_local *locals;
    sim_shadow local_shadow; /* of the local variables and the shared stack */

    sim_group *outer; /* that the thread was in before, if a kernel waited for this one */
    bool was_in_item;
    sim_group *next;
};

/* The list of all running groups, through `next`. */
extern sim_group *rondo__sim_groups;

/* Lets the group's other items run. */
void rondo__sim_group_yield(sim_group *group);

/* Catches up with what may have happened while the thread took steps. Returns false if the run in
 * which the group began is over. */
bool rondo__sim_group_resume(sim_group *group);

void rondo__sim_group_forget_windows(sim_group *group);

/* Takes the thread out of its group and its launch for good, before a report. */
void rondo__sim_group_abandon(void);

#endif

/* What the runtime tells the scheduler's checks of kernels, which are in sim/kernel.
 *
 * None of these calls is a scheduling point, and ThreadSanitizer sees nothing of them. Those about
 * allocations may be made on any thread. The others need the run token, except
 * rondo__sim_items_are_checked and rondo__sim_items_reserve_stacks. */
#ifndef RONDO_PROTOCOL_KERNEL_H
#define RONDO_PROTOCOL_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The checks record what they find as a sim_sanitizer_report, whose type is this and a title. */
#define SIM_COMMAND_REPORT "command: "

/* Allocations, which are named by their start. A `site` is a return address in the program. */

/* The block has `capacity` bytes, and the margins around it hold nothing else. */
void rondo__sim_allocation_add(const void *start, size_t capacity, size_t margin_before,
                               size_t margin_after);

/* Nothing has written these bytes of a new block, each aligned word of which holds `filling`. */
void rondo__sim_allocation_watch(const void *start, size_t bytes, uint64_t filling);

/* The program has got the block from the call at `site`, and kernels may use `bytes` of it. */
void rondo__sim_allocation_give(const void *start, size_t bytes, const void *site);

/* The call at `site` frees the block, now or later. `in_graph` if that call was recorded. */
void rondo__sim_allocation_claim(const void *start, const void *site, bool in_graph);

/* Counts the allocations of the block that have been submitted and whose frees have not run. It is
 * freed whenever that count returns to zero. */
void rondo__sim_allocation_count_owners(const void *start, int change);

/* The first says that the block is freed for good, and the second that the system has it back. */
void rondo__sim_allocation_end(const void *start);
void rondo__sim_allocation_returned(const void *start);

/* Whether `address` is in a block that has been freed. */
bool rondo__sim_allocation_is_freed(const void *address);

/* The start of the block around `address` if a graph has a node that frees it, or else NULL. */
const void *rondo__sim_allocation_freed_in_graph(const void *address);

/* Commands */

enum { SIM_MAX_POINTERS = 32 };

/* One of a kernel's pointer parameters. */
typedef struct sim_pointer {
    const char *name;
    const void *value;
} sim_pointer;

/* A block that a node of a graph has freed before a certain other node runs. */
typedef struct sim_graph_free {
    const void *start;
    const void *site;
} sim_graph_free;

typedef struct sim_graph_frees {
    uint32_t count;
    sim_graph_free blocks[SIM_MAX_POINTERS];
} sim_graph_frees;

/* A kernel as one command runs it. */
typedef struct sim_kernel {
    const char *name;
    const void *site; /* of its submission, or NULL */
    size_t items[3], group_size[3];
    bool is_sycl; /* known once a group has begun */
    uint32_t pointer_count;
    sim_pointer pointers[SIM_MAX_POINTERS];
    sim_graph_frees graph_frees;
} sim_kernel;

typedef struct sim_launch sim_launch;

/* Several threads may each run some groups of one launch, which `event` and `part` name. The first
 * to do so finds nothing, and adds it. */
sim_launch *rondo__sim_launch_find(const void *event, uint32_t part);
sim_launch *rondo__sim_launch_add(const void *event, uint32_t part, const sim_kernel *kernel);

/* The thread runs `group_count` of the launch's groups between these two. The second takes the
 * result of the first. */
sim_launch *rondo__sim_launch_enter(sim_launch *launch);
void rondo__sim_launch_leave(sim_launch *outer, size_t group_count);

/* Drops the event's launches that did not run all of their groups. */
void rondo__sim_launch_forget(const void *event);

/* Reports a copy or a fill, as `noun` says, if the memory at `address` has been freed. */
void rondo__sim_check_transfer(const char *noun, const void *site, const void *address, bool writes,
                               const sim_graph_frees *graph_frees);

/* The work-item engine */

/* Whether the thread has entered a launch. */
bool rondo__sim_items_are_checked(void);

/* Maps inaccessible address space for stacks, which the items of many commands will use in turn.
 * Returns NULL if the system refuses. */
void *rondo__sim_items_reserve_stacks(size_t bytes);

/* Returns the index of the group to run. The checks may call `yield` inside an item, to let the
 * group's other items run. */
size_t rondo__sim_items_begin_group(uint32_t sub_group_items, bool is_sycl,
                                    void (*yield)(void *engine), void *engine);
void rondo__sim_items_end_group(bool failed);

/* The group's items may read these bytes, and never write them. There may be two such ranges. */
void rondo__sim_items_add_constant(const void *start, size_t bytes);

/* The parameters are the fields of a rondo_local. */
void rondo__sim_items_add_local(const char *name, void *start, size_t bytes,
                                const void *const margins[2], size_t margin_bytes, bool is_static);

/* Returns the index of the item to start as the group's `turn`-th. Its private memory is the stack
 * below `stack_top`. */
uint32_t rondo__sim_items_begin_item(uint32_t turn, const void *stack_top);
void rondo__sim_items_end_item(void);

/* Calls `wait` outside of the running item. Other items may run before it returns. */
void rondo__sim_items_step_aside(void (*wait)(void *engine), void *engine);

/* Between these two, the group's one item runs the inner items of rondo_item_run_inner, and begins
 * each as above. They share that item's stack, down to `stack_top`. */
void rondo__sim_items_begin_inner(const size_t size[3], const void *stack_top);
void rondo__sim_items_end_inner(void);

/* The values of rondo_memory_scope, from the widest to the narrowest. */
typedef enum sim_scope {
    SIM_SCOPE_DEVICE,
    SIM_SCOPE_WORK_GROUP,
    SIM_SCOPE_SUB_GROUP,
    SIM_SCOPE_ITEM,
} sim_scope;

/* Sets the sim_scope of the running item's atomic operations and fences. */
void rondo__sim_items_set_scope(unsigned scope);

/* A bit from the seed, for the order in which items go on after a barrier. */
bool rondo__sim_items_draw_bit(void);

/* Whether an item of the group has touched anything but private memory and constants. */
bool rondo__sim_items_have_shared(void);

/* The `count` items from index `first` on have all arrived at a barrier. */
void rondo__sim_items_pass_barrier(uint32_t first, uint32_t count);

/* Reports that one item waits at `barrier`, while the other waits at `its_barrier`, or has ended if
 * that is NULL. Both are return addresses. */
void rondo__sim_items_diverge(uint32_t waiting, const void *barrier, uint32_t other,
                              const void *its_barrier);

#endif

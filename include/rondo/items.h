/* The work-item engine, for language bindings whose kernels are written for one item, as SYCL's and
 * CUDA's are. It runs the items of a work-group on the calling thread, and suspends them at
 * barriers. The dialect of kernel.h uses it under `rondo cc`, and needs nothing from here.
 *
 * A binding calls rondo_items_run from the `run` function of its rondo_kernel:
 *
 *     static bool run(const rondo_args *args, const rondo_range *range, size_t first, size_t end)
 *     {
 *         static const rondo_items items = {.body = one_item, .sub_group_items = 32};
 *         return rondo_items_run(&items, args, range, first, end);
 *     }
 *
 * Items run one after another on the thread's own stack until one has to wait. Only then do others
 * get stacks, which the thread keeps for its later kernels. Each has a guard, and room for
 * RONDO_ITEM_STACK_BYTES and the kernel's private memory. It takes two of the process's memory
 * mappings, which Linux limits by vm.max_map_count.
 *
 * Under `rondo explore` the seed gives the order of groups and items, and their accesses are
 * checked; see docs/runtime/kernel-checks.md. */
#ifndef RONDO_ITEMS_H
#define RONDO_ITEMS_H

#include <rondo/launch.h>

/* The stack of an item, which is as much as CUDA gives a thread. */
enum { RONDO_ITEM_STACK_BYTES = 512 << 10 };

/* A running work-group. All sizes are in x, y and z. */
typedef struct rondo_work_group {
    size_t items[3]; /* of the launch */
    size_t size[3];  /* of each group */
    size_t count[3]; /* of the groups */
    size_t id[3];
    uint32_t item_count; /* the product of `size` */
    uint32_t sub_group_items;
    bool is_shuffled; /* the scheduler orders the items; see rondo_item_advance */
} rondo_work_group;

/* A running item. Every group has all of its items, even where the last of a row reaches past the
 * range. A sub-group is a run of consecutive indices, and the last one may be short. */
typedef struct rondo_item {
    const rondo_work_group *group;
    uint32_t index;    /* in the group, with x varying fastest */
    uint32_t local[3]; /* the same place, by dimension */
} rondo_item;

/* How to run a kernel's items. */
typedef struct rondo_items {
    /* Runs one item. Returning false or throwing fails the command; the group's suspended items
     * are then abandoned, without running their destructors. */
    bool (*body)(const rondo_item *item, const rondo_args *args);

    uint32_t sub_group_items; /* 0 makes the whole group one sub-group */

    /* No item looks at its own place before the first barrier. Under the scheduler, that barrier is
     * then skipped if the items have touched no shared memory either. */
    bool starts_uniform;

    bool is_sycl; /* reports then use SYCL's words, and its order of dimensions */
} rondo_items;

/* The items that take part in a barrier. */
typedef enum rondo_scope { RONDO_SCOPE_WORK_GROUP, RONDO_SCOPE_SUB_GROUP } rondo_scope;

/* Runs work-groups [first, end), and returns false if one of them failed. The kernel's `run` must
 * return that result, and the command then fails with the cause. */
RONDO_API bool rondo_items_run(const rondo_items *items, const rondo_args *args,
                               const rondo_range *range, size_t first, size_t end);

/* The item that the calling thread is running, or NULL. */
RONDO_API const rondo_item *rondo_item_running(void);

/* Lets a body run consecutive items in a loop of its own, which the compiler can vectorise. It says
 * that the items from this one up to `index` have ended, and turns this one into item `index`. Call
 * it before that item waits, and before the body returns. Not allowed in a shuffled group, or once
 * `item` has waited. */
RONDO_API void rondo_item_advance(const rondo_item *item, uint32_t index);

/* Lets such a loop go on through further groups. It says that this item and all later ones of its
 * group have ended, and turns this one into the first item of the thread's next group. Gives false,
 * and changes nothing, if there is no such group, if the group is shuffled, or if any of its items
 * has had to wait. */
RONDO_API bool rondo_item_next_group(const rondo_item *item);

/* Suspends the item until all in its scope have arrived, and orders their accesses to memory.
 * `site` tells one barrier in the source from another; a line number will do. If some of those
 * items end, or wait with another scope or site, the command fails. */
RONDO_API void rondo_item_barrier(const rondo_item *item, rondo_scope scope, uint32_t site);

/* Combines the values of `count` items, which are in the order of their indices. It may change
 * them, and must neither wait nor throw. */
typedef void rondo_combiner(void *const *values, uint32_t count);

/* A barrier at which the last item to arrive calls `combiner` with every item's `value`. So a
 * reduction, a scan, a shuffle or a vote costs one suspension for each item. */
RONDO_API void rondo_item_combine(const rondo_item *item, rondo_scope scope, uint32_t site,
                                  void *value, rondo_combiner *combiner);

/* For a binding whose one item stands for a whole work-group of `size`, as in SYCL's hierarchical
 * kernels. Calls `body` for each index of that group, with x varying fastest, and with
 * `item->index` set to it. Under the scheduler those calls are checked as items between two
 * barriers, which share the caller's variables. `body` must neither wait nor call this again, and
 * `size` must be the same throughout the launch. */
RONDO_API void rondo_item_run_inner(const rondo_item *item, const size_t size[3],
                                    void (*body)(uint32_t index, const void *data),
                                    const void *data);

/* The items for which an atomic operation is atomic, and with which it or a fence synchronises. */
typedef enum rondo_memory_scope {
    RONDO_MEMORY_SCOPE_DEVICE,
    RONDO_MEMORY_SCOPE_WORK_GROUP,
    RONDO_MEMORY_SCOPE_SUB_GROUP,
    RONDO_MEMORY_SCOPE_ITEM,
} rondo_memory_scope;

/* Gives the running item's next atomic operations and fences this scope; each item starts with the
 * device's. Only the scheduler's checks heed it, since a CPU has one coherent memory. */
RONDO_API void rondo_item_set_memory_scope(rondo_memory_scope scope);

/* A variable in a work-group's local memory. */
typedef struct rondo_local {
    const char *name; /* for reports */
    void *start;      /* aligned to 64 bytes */
    size_t bytes;

    /* Two areas that hold nothing, best right before and after the variable. Under the scheduler,
     * touching one is reported as running off the variable. */
    const void *margins[2];
    size_t margin_bytes;

    /* Other threads use the same storage for their groups, so the engine lets them take turns. */
    bool is_static;
} rondo_local;

/* Makes the storage local memory until the item's group ends. Its contents are undefined. Each item
 * may call this before it uses the variable; only the group's first call has an effect. */
RONDO_API void rondo_item_declare_local(const rondo_item *item, const rondo_local *local);

#endif

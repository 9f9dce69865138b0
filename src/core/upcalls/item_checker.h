/* What the work-item engine tells the scheduler's checks of kernels, and asks them. The table
 * exists only in the build for the scheduler. protocol/kernel.h describes each function, under its
 * name with the prefix rondo__sim_items_. */
#ifndef RONDO_CORE_UPCALLS_ITEM_CHECKER_H
#define RONDO_CORE_UPCALLS_ITEM_CHECKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rondo__item_checker {
    bool (*is_scheduled)(void);            /* see protocol/runtime.h */
    bool (*is_freed)(const void *address); /* rondo__sim_allocation_is_freed */

    bool (*are_checked)(void);
    void *(*reserve_stacks)(size_t bytes);

    size_t (*begin_group)(uint32_t sub_group_items, bool is_sycl, void (*yield)(void *engine),
                          void *engine);
    void (*end_group)(bool failed);
    void (*add_constant)(const void *start, size_t bytes);
    void (*add_local)(const char *name, void *start, size_t bytes, const void *const margins[2],
                      size_t margin_bytes, bool is_static);

    uint32_t (*begin_item)(uint32_t turn, const void *stack_top);
    void (*end_item)(void);
    void (*step_aside)(void (*wait)(void *engine), void *engine);
    void (*begin_inner)(const size_t size[3], const void *stack_top);
    void (*end_inner)(void);
    void (*set_scope)(unsigned scope);

    bool (*draw_bit)(void);
    bool (*have_shared)(void);
    void (*pass_barrier)(uint32_t first, uint32_t count);
    void (*diverge)(uint32_t waiting, const void *barrier, uint32_t other, const void *its_barrier);
} rondo__item_checker;

#endif

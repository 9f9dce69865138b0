/* Running a kernel, copy or fill on the CPU, as independent pieces that threads can share:
 * work-groups, or ranges of memory. */
#ifndef RONDO_CORE_COMMAND_PIECES_H
#define RONDO_CORE_COMMAND_PIECES_H

#include "core/command/work.h"
#include "core/event/outcome.h"

static inline bool rondo__kernel_is_one_group(const rondo__kernel_work *launch)
{
    return launch->items[0] - 1 < launch->group[0] && launch->items[1] - 1 < launch->group[1] &&
           launch->items[2] - 1 < launch->group[2];
}

/* 0 if there is nothing to do. */
size_t rondo__pieces_count(rondo__kind kind, const rondo__work *work);

/* Runs pieces [first, end) on this thread. A kernel leaves the thread in the floating-point mode of
 * float_mode.h. Returns false if a kernel failed or threw, and the same thread must then call
 * rondo__pieces_failure. */
bool rondo__pieces_run(rondo__kind kind, const rondo__work *work, size_t first, size_t end);

/* The same, for a kernel, when the caller has just set the floating-point mode. */
bool rondo__pieces_run_groups(const rondo__work *work, size_t first, size_t end);

/* Says why it failed. `label` is the command's, or NULL. */
rondo__outcome rondo__pieces_failure(const rondo__work *work, const char *label);

#endif

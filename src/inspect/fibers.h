/* Logical threads, on ThreadSanitizer's fibers. For the scheduler's build only.
 *
 * A task is named by an object and a number, and exists from its first mention until the object is
 * forgotten. It comes after the tasks that it follows, and after what real threads have given it.
 * Nothing else orders its work, whichever thread runs that. */
#ifndef RONDO_INSPECT_FIBERS_H
#define RONDO_INSPECT_FIBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rondo__task_name {
    const void *object;
    uint32_t part; /* an object's parts are numbered from 0, without gaps */
} rondo__task_name;

/* These are only for a thread to which rondo__tasks_are_logical says yes. */

/* All that this thread has done comes before the task's work. Reports show `site` as its caller. */
void rondo__task_prepare(rondo__task_name name, const void *site);

void rondo__task_follow(rondo__task_name name, rondo__task_name earlier);

/* Runs some of its work, once all that it follows has. `work` gets a private copy of `data`. Parts
 * that different threads run have no order. */
enum { RONDO__TASK_DATA_BYTES = 8192 };
bool rondo__task_run(rondo__task_name name, bool (*work)(const void *data), const void *data,
                     size_t bytes);

/* Lets go of those that it follows, which have all run. */
void rondo__task_settle(rondo__task_name name);

/* The task so far comes before what this thread does next; and the reverse. */
void rondo__task_join(rondo__task_name name);
void rondo__task_extend(rondo__task_name name);

/* The same, for all tasks. */
void rondo__task_join_all(void);
void rondo__task_extend_all(void);

void rondo__task_forget(const void *object);

#endif

/* Host-driven copies and fills, which the queue's device cannot do alone: those of a GPU that touch
 * ordinary host memory, and any that touch another back end's device memory. A driver may block in
 * these, or read the memory at once. So they run like host tasks, on the same threads, once all
 * their dependencies are complete, unless a waiter takes one. So does a step that reads a condition
 * from device memory. */
#ifndef RONDO_CORE_COMMAND_HOST_TRANSFER_H
#define RONDO_CORE_COMMAND_HOST_TRANSFER_H

#include "core/command/work.h"
#include "core/event/job.h"
#include "core/event/outcome.h"

/* Does the job's work, and blocks until it is done. */
rondo__outcome rondo__host_transfer(rondo__job *job, rondo__kind kind, const rondo__work *work);

#endif

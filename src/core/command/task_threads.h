/* The threads that run users' host tasks and cleanup callbacks, for every device. Workers and
 * pollers never run these, so a callback may block, and may take a lock that a submitter holds. */
#ifndef RONDO_CORE_COMMAND_TASK_THREADS_H
#define RONDO_CORE_COMMAND_TASK_THREADS_H

#include "core/event/job.h"

#include <rondo/status.h>

/* Starts the first threads, unless they run. Must succeed before a callback is accepted. */
rondo_status rondo__tasks_start(const char *call);

/* Takes a ready command or step: runs it if it is a host task that was not skipped, calls its
 * cleanup, and completes it. */
void rondo__tasks_dispatch(rondo__job *job);

/* Does a ready copy that `event` covers on the calling thread, which is about to wait for it. False
 * if there is none. */
bool rondo__tasks_help(const rondo_event *event);

/* Whether RONDO_MAX_RUNNING_HOST_TASKS callbacks are running, and more are ready. */
bool rondo__tasks_are_held_back(void);

/* The command or launch whose callback this thread is in, or NULL. */
const rondo_event *rondo__tasks_current(void);

#endif

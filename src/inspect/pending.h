/* The events that have yet to complete, and the threads that wait. */
#ifndef RONDO_INSPECT_PENDING_H
#define RONDO_INSPECT_PENDING_H

#include "inspect/inspect.h"

void rondo__pending_add_locked(rondo__record *record);
void rondo__pending_remove_locked(rondo__record *record);

void rondo__pending_add_wait_locked(rondo__wait *wait);
void rondo__pending_remove_wait_locked(const rondo__wait *wait);

/* For the hazard check: whether a host task with at most that serial may be pending. */
bool rondo__pending_has_task_locked(uint64_t serial);

#endif

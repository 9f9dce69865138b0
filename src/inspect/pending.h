/* The threads that wait, for rondo_print_pending. */
#ifndef RONDO_INSPECT_PENDING_H
#define RONDO_INSPECT_PENDING_H

#include "inspect/inspect.h"

void rondo__pending_add_wait_locked(rondo__wait *wait);
void rondo__pending_remove_wait_locked(const rondo__wait *wait);

#endif

/* The hazard check takes a launch step by step, so that marks and waits in the middle of it, and
 * changes by node, count exactly. */
#ifndef RONDO_INSPECT_STEPS_H
#define RONDO_INSPECT_STEPS_H

#include "inspect/deed.h"

/* Puts a moment for each step between the closed `start` and the open `end`, and closes that.
 * `launch` is NULL for a graph by itself. Says whether a step is a host task. */
bool rondo__steps_check_locked(const rondo__resource *snapshot, const rondo_event *launch,
                               const rondo__origin *origin, rondo__moment *start,
                               rondo__moment *end);

#endif

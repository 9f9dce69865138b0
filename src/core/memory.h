/* The allocations that Rondo has made. */
#ifndef RONDO_CORE_MEMORY_H
#define RONDO_CORE_MEMORY_H

#include <rondo/memory.h>

/* Refuses `bytes` at `pointer` unless they lie within one allocation or touch none. `name` is what
 * the message calls them. Takes no lock. */
rondo_status rondo__memory_check(const char *call, const char *name, const void *pointer,
                                 size_t bytes);

size_t rondo__memory_live_count(void);

#endif

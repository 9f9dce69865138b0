/* Host memory that the program has registered. Every back end checks its use alike, whether or not
 * its driver pins anything. A driver that does then reports the memory through `classify`. */
#ifndef RONDO_CORE_MEMORY_REGISTRATION_H
#define RONDO_CORE_MEMORY_REGISTRATION_H

#include <rondo/status.h>

/* Refuses `bytes` at `pointer` if they cross the boundary of a registered range, or would write a
 * read-only one. `name` is what the message calls them. Takes no lock. */
rondo_status rondo__registration_check(const char *call, const char *name, const void *pointer,
                                       size_t bytes, bool is_written);

#endif

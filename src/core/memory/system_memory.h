/* Getting a block's memory from its back end, and giving it back.
 *
 * Memory that a program has freed may not be with the system yet: the pool caches it, rondo_free
 * holds it back for pending work, or a driver's free has been postponed. So an allocation that
 * finds no room first reclaims all of that. */
#ifndef RONDO_CORE_MEMORY_SYSTEM_MEMORY_H
#define RONDO_CORE_MEMORY_SYSTEM_MEMORY_H

#include "core/memory/block.h"

/* Allocates one byte more than `capacity`. No lock is held. */
rondo_status rondo__system_allocate(const char *call, rondo_device *device, rondo_memory_kind kind,
                                    size_t capacity, void **out_pointer);

/* Counts a new block, until rondo__system_free. */
void rondo__system_count(const rondo__block *block);

/* Says that the program has freed a block which the pool does not keep. */
void rondo__system_expect(rondo__block *block);

/* Each frees a block that nothing uses, and its memory. The first does so once that stalls no other
 * work, and the second does so now. No lock is held. */
void rondo__system_release(rondo__block *block);
void rondo__system_free(rondo__block *block);

/* For RONDO_DEVICE_FREE_MEMORY_BYTES. */
rondo_status rondo__system_free_bytes(const char *call, rondo_device *device, uint64_t *out_bytes);

/* Gives back all that can go now, which may wait in the driver. Returns the bytes that cannot. */
size_t rondo__system_reclaim(rondo_device *device);

#endif

/* A bounded cache of freed chunks of memory, in front of malloc.
 *
 * malloc gives a released graph's memory back to the system, and the next graph then pays a page
 * fault for every 30 nodes. So a graph's pages and arrays go through this cache. A chunk is an
 * ordinary allocation: `free` and `realloc` take those from here, and the reverse. */
#ifndef RONDO_BASE_CHUNK_CACHE_H
#define RONDO_BASE_CHUNK_CACHE_H

#include <stddef.h>

/* Enough for a graph and an executable of 200,000 nodes. */
enum { RONDO__CHUNK_CACHE_BYTES = 32 << 20 };

/* As malloc, realloc and free, for memory that will be written soon. Growing keeps the first
 * `used_bytes`. */
void *rondo__chunk_allocate(size_t bytes);
void *rondo__chunk_grow(void *chunk, size_t used_bytes, size_t bytes);
void rondo__chunk_free(void *chunk);

#endif

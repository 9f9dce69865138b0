/* Segregated free lists, four for each power of two.
 *
 * Freeing more than the cache holds empties it, and bypasses it until the next allocation. A cached
 * chunk high in the heap would otherwise keep malloc from giving back all that lies below it. */
#include "base/chunk_cache.h"

#include "base/inlining.h"
#include "base/least.h"
#include "base/lock.h"
#include "base/os/memory_tools.h"
#include "base/os/os.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_BYTES = 1 << 10,
    LISTS_PER_DOUBLING = 4,
    LIST_COUNT = 64 * LISTS_PER_DOUBLING,

    PREFETCH_BYTES = 8 << 10, /* the processor prefetches the rest of a longer chunk itself */
    LEAST_PREFAULT_BYTES = 64 << 10, /* faulting in one call takes a third less time */
};

/* Under the scheduler the lock would order threads that share no graph, and so hide their races. */
#ifdef RONDO__SCHEDULED
enum { IS_ON = false };
#else
enum { IS_ON = true };
#endif

typedef struct cached_chunk {
    struct cached_chunk *next;
    size_t bytes;
} cached_chunk;

static rondo__lock lock = RONDO_LOCK_INIT(RONDO__RANK_CHUNKS);

/* Guard: lock */
static cached_chunk *lists[LIST_COUNT];
static size_t cached_bytes;
static bool has_overflowed;

static cached_chunk **list_for(size_t bytes)
{
    const size_t doublings = 63 - (size_t)__builtin_clzll(bytes);
    return &lists[doublings * LISTS_PER_DOUBLING + (bytes >> (doublings - 2)) % LISTS_PER_DOUBLING];
}

/* NULL if no cached chunk is of about that size. */
RONDO__OUT_OF_LINE static void *take(size_t bytes)
{
    if (!IS_ON || bytes < LEAST_BYTES || bytes > RONDO__CHUNK_CACHE_BYTES) {
        return NULL;
    }
    RONDO_LOCK(&lock);
    has_overflowed = false;
    cached_chunk **list = list_for(bytes);
    list += !*list || (*list)->bytes < bytes; /* any chunk of the next list is large enough */
    cached_chunk *taken = *list;
    if (taken) {
        *list = taken->next;
        cached_bytes -= taken->bytes;
        rondo__tools_allow(taken, taken->bytes);
    }
    RONDO_UNLOCK(&lock);
    return taken;
}

void *rondo__chunk_allocate(size_t bytes)
{
    char *chunk = take(bytes);
    if (chunk) {
        /* The workers that replayed the previous graph may have these lines. */
        for (size_t offset = 0; offset < rondo__least(bytes, PREFETCH_BYTES);
             offset += RONDO__CACHE_LINE) {
            rondo__prefetch_for_writing(chunk + offset);
        }
        return chunk;
    }
    chunk = malloc(bytes);
    if (IS_ON && chunk && bytes >= LEAST_PREFAULT_BYTES) {
        rondo__prefault(chunk, bytes);
    }
    return chunk;
}

void *rondo__chunk_grow(void *chunk, size_t used_bytes, size_t bytes)
{
    if (!chunk) {
        return rondo__chunk_allocate(bytes);
    }
    void *moved = take(bytes);
    if (!moved) {
        return realloc(chunk, bytes);
    }
    memcpy(moved, chunk, used_bytes);
    rondo__chunk_free(chunk);
    return moved;
}

static void empty_locked(void)
{
    for (size_t i = 0; i < LIST_COUNT; i++) {
        while (lists[i]) {
            cached_chunk *freed = lists[i];
            lists[i] = freed->next;
            free(freed);
        }
    }
    cached_bytes = 0;
}

void rondo__chunk_free(void *chunk)
{
    const size_t bytes = IS_ON ? malloc_usable_size(chunk) : 0;
    if (bytes < LEAST_BYTES) {
        free(chunk);
        return;
    }
    RONDO_LOCK(&lock);
    if (!has_overflowed && cached_bytes + bytes > RONDO__CHUNK_CACHE_BYTES) {
        has_overflowed = true;
        empty_locked();
    }
    const bool keeps = !has_overflowed;
    if (keeps) {
        cached_chunk **list = list_for(bytes);
        *(cached_chunk *)chunk = (cached_chunk){*list, bytes};
        *list = chunk;
        cached_bytes += bytes;
        rondo__tools_forbid(*list + 1, bytes - sizeof **list);
    }
    RONDO_UNLOCK(&lock);
    if (!keeps) {
        free(chunk);
    }
}

/* Memory for kernels, as plain pointers. */
#ifndef RONDO_MEMORY_H
#define RONDO_MEMORY_H

#include <rondo/status.h>

typedef enum rondo_memory_kind {
    RONDO_MEMORY_DEVICE, /* for kernels, copies and fills only */
    RONDO_MEMORY_HOST,   /* pinned on the host; kernels reach it too */
    RONDO_MEMORY_SHARED, /* moves to whichever side uses it */
} rondo_memory_kind;

/* Gives uninitialised memory, aligned to at least 64 bytes. Zero bytes give NULL and RONDO_OK. */
RONDO_API rondo_status rondo_malloc(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                                    void **out_pointer);

/* Frees at once, so no pending command may still use the memory. Freeing NULL does nothing. An
 * unknown, inner or freed pointer is refused, as is another device's. */
RONDO_API rondo_status rondo_free(rondo_device *device, void *pointer);

#endif

#include "core/memory/ordinary_memory.h"

#include "base/error.h"
#include "base/least.h"

#include <stdlib.h>

enum {
    ALIGNMENT = 64,
    LEAST_MARGIN = 4 << 10,
    MOST_MARGIN = 1 << 20,
};

size_t rondo__margin_after(size_t bytes)
{
    return bytes < LEAST_MARGIN ? LEAST_MARGIN : rondo__least(bytes, MOST_MARGIN);
}

__attribute__((no_sanitize("thread"), noinline)) void rondo__scribble(void *start, size_t bytes)
{
    volatile uint64_t *words = start;
    for (size_t i = 0; i < rondo__least(bytes, RONDO__SCRIBBLED_BYTES) / sizeof *words; i++) {
        words[i] = RONDO__SCRIBBLE;
    }
}

#ifdef RONDO__SCHEDULED

rondo_status rondo__ordinary_allocate(size_t bytes, void **out_pointer)
{
    void *whole;
    const size_t whole_bytes = RONDO__MARGIN_BEFORE + bytes + rondo__margin_after(bytes);
    if (posix_memalign(&whole, ALIGNMENT, whole_bytes) != 0) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "the system gives no more");
    }
    *out_pointer = (char *)whole + RONDO__MARGIN_BEFORE;
    rondo__scribble(*out_pointer, bytes + sizeof(uint64_t));
    return RONDO_OK;
}

void rondo__ordinary_free(void *pointer)
{
    free((char *)pointer - RONDO__MARGIN_BEFORE);
}

#else

rondo_status rondo__ordinary_allocate(size_t bytes, void **out_pointer)
{
    return posix_memalign(out_pointer, ALIGNMENT, bytes) == 0
               ? RONDO_OK
               : RONDO_FAIL(RONDO_ERR_NO_MEMORY, "the system gives no more");
}

void rondo__ordinary_free(void *pointer)
{
    free(pointer);
}

#endif

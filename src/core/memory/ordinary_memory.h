/* Blocks from the C library's heap, for the back ends that run kernels on the CPU. */
#ifndef RONDO_CORE_MEMORY_ORDINARY_MEMORY_H
#define RONDO_CORE_MEMORY_ORDINARY_MEMORY_H

#include <rondo/status.h>

/* In the build for the scheduler, every block has margins that hold nothing, so that a kernel which
 * runs off it is caught before it reaches a neighbour. The first margin is small, because
 * ThreadSanitizer marks only the first KiB of what is freed. */
enum { RONDO__MARGIN_BEFORE = 256 };
size_t rondo__margin_after(size_t bytes);

rondo_status rondo__ordinary_allocate(size_t bytes, void **out_pointer);
void rondo__ordinary_free(void *pointer);

/* Fills the start of a new block with a pattern, so that a program which counts on zeros there
 * fails every time. ThreadSanitizer does not see this. */
void rondo__scribble(void *start, size_t bytes);

/* As integers or as floating-point numbers, its halves are large. It is unlike any real data, so
 * the scheduler's checks take a word that still holds it for unwritten. */
#define RONDO__SCRIBBLE UINT64_C(0x5ac9b5e75ac3abf1)

/* The rest of a large block costs nothing until it is used. */
#ifdef RONDO__SCHEDULED
enum { RONDO__SCRIBBLED_BYTES = 1 << 20 };
#else
enum { RONDO__SCRIBBLED_BYTES = 64 << 10 };
#endif

#endif

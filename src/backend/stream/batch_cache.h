/* A stream's cache of native graphs for batches. Only the stream's owner uses it, or the batcher
 * while that builds a graph; see batch.h. */
#ifndef RONDO_BACKEND_STREAM_BATCH_CACHE_H
#define RONDO_BACKEND_STREAM_BATCH_CACHE_H

#include "backend/stream/stream.h"

/* Sets the batch's `graph` to one that now does the batch's work, or leaves it NULL. The stream's
 * ops up to `retired` are done. True if the cache wants a call of rondo__batch_cache_build. */
bool rondo__batch_cache_find(rondo__stream *stream, rondo__batch *batch, uint64_t retired);

void rondo__batch_cache_build(rondo__stream *stream);

/* The stream has no ops. */
void rondo__batch_cache_destroy(rondo__stream *stream);

#endif

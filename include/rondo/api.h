/* What every public header shares: the handle types and the marks on a declaration.
 *
 * Handles are opaque and counted. Each kind has _release, and a _retain that returns its argument;
 * both accept NULL. A call that fills `out_x` gives a reference, and sets it to NULL on failure.
 * Every call is safe from any thread.
 *
 * "Refused" means RONDO_ERR_INVALID, a sentence in rondo_last_error, and nothing changed. A NULL
 * handle or function is refused; queries that return no status just survive it. */
#ifndef RONDO_API_H
#define RONDO_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RONDO_VERSION_MAJOR 0
#define RONDO_VERSION_MINOR 1
#define RONDO_VERSION_PATCH 0

#ifdef __cplusplus
#define RONDO_API extern "C" __attribute__((visibility("default")))
#else
#define RONDO_API extern __attribute__((visibility("default")))
#endif

typedef struct rondo_device rondo_device;
typedef struct rondo_queue rondo_queue;
typedef struct rondo_event rondo_event; /* a recorded event is also the graph's node */
typedef struct rondo_graph rondo_graph;
typedef struct rondo_exec rondo_exec; /* a finalized graph */
typedef struct rondo_marker rondo_marker;

#endif

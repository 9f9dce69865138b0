/* Tiling: how each algorithm divides an array into spans, one for each work-group. The tests take
 * their counts from here, so tuning cannot move a boundary away from them. */
#ifndef RONDO_ALGO_TILING_H
#define RONDO_ALGO_TILING_H

#include "algo/kernels/tiles.h"

/* Spans have a fixed length on the host, and elsewhere are of whole tiles. */
typedef struct rondo__tiling {
    size_t host_length, tile_length;
    uint32_t gpu_spans_per_unit; /* at most */
} rondo__tiling;

enum { RONDO__CPU_SPANS_PER_UNIT = 4 }; /* at most, under a driver */

/* For reduce-then-scan, and min and max element. On the host a span is some 3 microseconds of
 * summing: enough to be worth a worker, and still evenly shared out. An H100 reads 3% faster with
 * 256 spans for each unit than with 32. With 1,024 it scans 32 bits 2% faster, but 64 bits 2%
 * slower. */
static inline rondo__tiling rondo__fold_tiling(size_t element_bytes)
{
    return (rondo__tiling){(64 << 10) / element_bytes, RONDO__TILE(element_bytes), 256};
}

/* A plain reduction interleaves its groups' tiles, and then reads as fast with fewer groups. An
 * H200 takes 4 microseconds less to combine their totals. */
static inline rondo__tiling rondo__reduce_tiling(size_t element_bytes)
{
    rondo__tiling tiling = rondo__fold_tiling(element_bytes);
    tiling.gpu_spans_per_unit = 64;
    return tiling;
}

/* For transform, combine and predicates. With an element for each item, an H200 starts groups too
 * slowly to keep its memory busy. So items take a run each, once there are this many elements for
 * each unit. */
enum { RONDO__MAP_RUNS_FROM = 4096 };

static const rondo__tiling rondo__select_tiling = {32 << 10, SELECT_TILE, 32};

/* Spans are long, since each one clears and adds a whole table. */
static const rondo__tiling rondo__histogram_tiling = {256 << 10, HISTOGRAM_TILE, 32};

/* On the host, a span's table and rows cost as much as a few thousand keys. On a GPU a span is one
 * tile, so that groups which run together write next to each other, and the cache merges their
 * short runs: an H100 then scatters in 1.6 ms what otherwise takes it 2.4. */
static const rondo__tiling rondo__sort_tiling = {64 << 10, SORT_TILE, UINT32_MAX};

/* For Onesweep's first pass, whose spans each clear and add a table too. */
static const rondo__tiling rondo__counting_tiling = {256 << 10, COUNTING_TILE, 32};

#endif

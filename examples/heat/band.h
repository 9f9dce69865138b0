/* One rank's band of rows, on a device. */
#ifndef HEAT_BAND_H
#define HEAT_BAND_H

#include <rondo/rondo.h>

/* In one launch. It is even, so that a launch ends in the grid that it began with. */
enum { GRAPH_STEPS = 10 };

typedef struct band {
    uint32_t width, rows;
    float *grids[2];
    float *sent, *received; /* pinned; two rows each */
    rondo_queue *inside, *edges;
    rondo_exec *exec;
} band;

/* Its arrays last until free_arrays, and `b` must stay where it is. */
void open_band(band *b, rondo_device *device, uint32_t width, uint32_t rows);
void close_band(band *b);

/* Each waits for the device. */
void load_band(band *b, const float *cells);
void store_band(band *b, float *cells);

typedef enum method { LIVE, BY_GRAPH, WITHOUT_OVERLAP } method;

/* Every rank takes the same steps, a multiple of GRAPH_STEPS, and waits for them. */
void spread_heat(band *b, method how, uint32_t steps);

#endif

#include "band.h"

#include "kernels.h"
#include "ring.h"
#include "support/app.h"

#include <string.h>

/* After an event, which may be NULL, and touching those regions. */
#define OPTIONS(event, touched)                                                                    \
    RONDO_OPTIONS(.after = &(rondo_event *){event}, .after_count = 1, .regions = (touched),        \
                  .region_count = COUNT_OF(touched))

static size_t bytes_of_rows(const band *b, size_t rows)
{
    return rows * b->width * sizeof(float);
}

static int exchange(void *data)
{
    const band *b = data;
    return exchange_rows(b->sent, b->received, b->width);
}

/* Each kernel follows the other's previous step, which wrote the rows next to its own. The exchange
 * follows only the edges, so it overlaps the inside:
 *
 *     inside queue    [ inside 0           ][ inside 1           ]
 *     edges queue     [exchange][edges 0][exchange]    [edges 1]
 */
static void submit_step(band *b, rondo_queue *inside, rondo_queue *edges, uint32_t step)
{
    const float *from = b->grids[step % 2];
    float *to = b->grids[1 - step % 2];
    rondo_event *inside_before = NULL;
    rondo_event *edges_before = NULL;
    must(rondo_queue_last_event(inside, &inside_before));
    must(rondo_queue_last_event(edges, &edges_before));

    /* For RONDO_CHECK=hazards: the kernels share `to`, and a host task has no parameters. */
    const rondo_region inner_rows[] = {RONDO_WRITES(to + b->width, bytes_of_rows(b, b->rows - 2))};
    const rondo_region outer_rows[] = {
        RONDO_WRITES(to, bytes_of_rows(b, 1)),
        RONDO_WRITES(to + (size_t)(b->rows - 1) * b->width, bytes_of_rows(b, 1))};
    const rondo_region messages[] = {RONDO_READS(b->sent, bytes_of_rows(b, 2)),
                                     RONDO_WRITES(b->received, bytes_of_rows(b, 2))};

    must(rondo_launch(inside, &spread_inside, RONDO_RANGE(b->width - 2, b->rows - 2),
                      RONDO_ARGS(spread_inside, b->width, from, to),
                      OPTIONS(edges_before, inner_rows), NULL));
    must(rondo_host_task(edges, exchange, b, OPTIONS(NULL, messages), NULL));
    must(rondo_launch(edges, &spread_edges, RONDO_RANGE(b->width - 2, 2),
                      RONDO_ARGS(spread_edges, b->width, b->rows, from, b->received, to, b->sent),
                      OPTIONS(inside_before, outer_rows), NULL));

    rondo_event_release(inside_before);
    rondo_event_release(edges_before);
}

static void submit_steps(band *b, rondo_queue *inside, rondo_queue *edges, uint32_t steps)
{
    for (uint32_t step = 0; step < steps; step++) {
        submit_step(b, inside, edges, step);
    }
}

static void record_steps(band *b)
{
    rondo_graph *graph = NULL;
    must(rondo_graph_create(rondo_queue_device(b->inside), &graph));
    must(rondo_graph_begin_recording(graph, b->inside));
    must(rondo_graph_begin_recording(graph, b->edges));
    submit_steps(b, b->inside, b->edges, GRAPH_STEPS);
    must(rondo_graph_end_recording(graph));
    must(rondo_graph_finalize(graph, 0, &b->exec));
    rondo_graph_release(graph);
}

void spread_heat(band *b, method how, uint32_t steps)
{
    if (how == BY_GRAPH) {
        for (uint32_t step = 0; step < steps; step += GRAPH_STEPS) {
            must(rondo_exec_launch(b->inside, b->exec, NULL, NULL));
        }
    } else {
        submit_steps(b, b->inside, how == LIVE ? b->edges : b->inside, steps);
    }
    must(rondo_queue_wait(b->edges));
    must(rondo_queue_wait(b->inside));
}

void load_band(band *b, const float *cells)
{
    must(rondo_copy(b->inside, b->grids[0], cells, bytes_of_rows(b, b->rows), NULL, NULL));
    must(rondo_copy(b->inside, b->grids[1], b->grids[0], bytes_of_rows(b, b->rows), NULL, NULL));
    memcpy(b->sent, cells, bytes_of_rows(b, 1));
    memcpy(b->sent + b->width, cells + (size_t)(b->rows - 1) * b->width, bytes_of_rows(b, 1));
    must(rondo_queue_wait(b->inside));
}

void store_band(band *b, float *cells)
{
    must(rondo_copy(b->inside, cells, b->grids[0], bytes_of_rows(b, b->rows), NULL, NULL));
    must(rondo_queue_wait(b->inside));
}

void open_band(band *b, rondo_device *device, uint32_t width, uint32_t rows)
{
    const size_t row_bytes = width * sizeof(float);
    *b = (band){
        .width = width,
        .rows = rows,
        .grids = {device_array(device, rows, row_bytes), device_array(device, rows, row_bytes)},
        .sent = pinned_array(device, 2, row_bytes),
        .received = pinned_array(device, 2, row_bytes),
        .inside = new_queue(device, "inside", RONDO_QUEUE_IN_ORDER),
        .edges = new_queue(device, "edges", RONDO_QUEUE_IN_ORDER | RONDO_QUEUE_HIGH_PRIORITY),
    };
    record_steps(b);
}

void close_band(band *b)
{
    rondo_exec_release(b->exec);
    rondo_queue_release(b->inside);
    rondo_queue_release(b->edges);
}

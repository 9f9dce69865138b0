#include "grid.h"

#include "fixture.h"
#include "kernels.h"
#include "problems.h"

uint32_t *grid_create(rondo_queue *queue)
{
    uint32_t words[GRID_WORDS];
    uint32_t *grid = new_memory(RONDO_MEMORY_DEVICE, sizeof words);
    grid_start(words);
    copy_now(queue, grid, words, sizeof words);
    return grid;
}

void grid_verify(rondo_queue *queue, const uint32_t *grid, int passes)
{
    uint32_t words[GRID_WORDS];
    copy_now(queue, words, grid, sizeof words);
    grid_check(words, passes);
}

void grid_submit(rondo_queue *queue, uint32_t *grid)
{
    rondo_event *latest[GRID_SIDE] = {NULL}; /* of each column */
    for (size_t row = 0; row < GRID_SIDE; row++) {
        rondo_event *left = NULL;
        for (size_t column = 0; column < GRID_SIDE; column++) {
            rondo_event *above = latest[column];
            must(rondo_launch(queue, &step_cell, RONDO_RANGE(1),
                              RONDO_ARGS(step_cell, grid_cell(grid, row, column)),
                              RONDO_AFTER(above, left), &latest[column]));
            rondo_event_release(above);
            left = latest[column];
        }
    }
    for (size_t column = 0; column < GRID_SIDE; column++) {
        rondo_event_release(latest[column]);
    }
}

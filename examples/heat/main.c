/* Heat spreading over the wall of a pipe: a grid whose last row lies next to its first. Each MPI
 * rank has a band of the rows. band.c overlaps their exchange with the computing; this file checks
 * what comes out, and times it. */
#include "band.h"
#include "plain.h"
#include "ring.h"
#include "support/app.h"
#include "support/settings.h"
#include "support/timing.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct app {
    uint32_t steps;
    size_t first_cell; /* of this rank's band */
    band band;
    float *start, *expected; /* of the whole pipe */
    float *cells;            /* of the band */
} app;

/* The additions are in the same order and none can be fused, so the bits have to be the same. */
static void check(app *a)
{
    const size_t width = a->band.width;
    store_band(&a->band, a->cells);
    for (size_t i = 0; i < a->band.rows * width; i++) {
        const size_t cell = a->first_cell + i;
        if (a->cells[i] != a->expected[cell]) {
            fail("column %zu of row %zu has %.9g, but plain loops give %.9g", cell % width,
                 cell / width, a->cells[i], a->expected[cell]);
        }
    }
}

static double run(app *a, method how)
{
    load_band(&a->band, a->start + a->first_cell);
    meet_ranks();
    const double start_s = now_s();
    spread_heat(&a->band, how, a->steps);
    meet_ranks();
    const double seconds = now_s() - start_s;
    check(a);
    return seconds;
}

static double run_live(void *a)
{
    return run(a, LIVE);
}

static double run_graph(void *a)
{
    return run(a, BY_GRAPH);
}

static double run_without_overlap(void *a)
{
    return run(a, WITHOUT_OVERLAP);
}

static float *new_pipe(size_t cells, uint64_t seed)
{
    float *pipe = new_array(cells, sizeof *pipe);
    for (size_t i = 0; i < cells; i++) {
        pipe[i] = 300 + 100 * next_random(&seed);
    }
    return pipe;
}

int main(int argc, char **argv)
{
    app a = {0};
    uint32_t width = 0;
    uint32_t rows = 0;
    uint32_t rounds = 0;
    const setting settings[] = {
        {"--width", "cells in a row", &width, 2048, 37, 3, 1 << 20, 1, NULL},
        {"--rows", "of all ranks together", &rows, 2048, 13, 2, 1 << 20, 1, NULL},
        {"--steps", "in each run", &a.steps, 200, 20, GRAPH_STEPS, 1000000, GRAPH_STEPS, NULL},
        {"--rounds", "timed runs of each way", &rounds, 5, 0, 0, MOST_ROUNDS, 1, NULL},
    };
    read_settings(argc, argv, settings, COUNT_OF(settings));
    const ring r = join_ring();
    if (rows < 2 * r.size) {
        refuse("--rows is %u; give at least two for each of the %u ranks", rows, r.size);
    }
    const size_t first_row = (size_t)rows * r.rank / r.size;
    const size_t end_row = (size_t)rows * (r.rank + 1) / r.size;

    rondo_device *device = choose_device();
    open_band(&a.band, device, width, (uint32_t)(end_row - first_row));
    a.first_cell = first_row * width;
    a.start = new_pipe((size_t)rows * width, 1);
    a.expected = spread_plainly(a.start, width, rows, a.steps);
    a.cells = new_array(a.band.rows, width * sizeof *a.cells);

    way ways[] = {{"live", .run = run_live},
                  {"graph", .run = run_graph},
                  {"no overlap", .run = run_without_overlap}};
    take_turns(ways, COUNT_OF(ways), rounds, &a);
    meet_ranks(); /* so every band has passed */
    if (r.rank == 0) {
        printf("%u x %u cells in %u band%s on %s (%s)\n", width, rows, r.size,
               r.size == 1 ? "" : "s", rondo_device_id(device), rondo_device_name(device));
        printf("after %u steps, plain loops have the same bits in every cell\n", a.steps);
        print_rates(ways, COUNT_OF(ways), rounds, a.steps, "steps");
    }

    close_band(&a.band);
    free_arrays(device);
    free(a.start);
    free(a.expected);
    free(a.cells);
    leave_ring();
    return EXIT_SUCCESS;
}

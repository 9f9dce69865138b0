/* A preconditioned conjugate-gradient solver that converges in one launch. solver.c records it;
 * this file checks what comes out, and times it against waiting after each iteration. */
#include "plain.h"
#include "solver.h"
#include "support/app.h"
#include "support/settings.h"
#include "support/timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct app {
    linear_system system;
    solver solver;
    double tolerance;
    double *x, *expected;
    double *first_x; /* of the first run */
    uint32_t iterations, expected_iterations;
} app;

/* The sums are rounded otherwise than in the plain loops, so the last iterations may differ. */
static void check_against_plain_loops(const app *a)
{
    const double residual = relative_residual(&a->system, a->x);
    if (!(residual <= 2 * a->tolerance)) {
        fail("the residual is %g of b after %u iterations", residual, a->iterations);
    }
    if (abs((int)a->iterations - (int)a->expected_iterations) >
        (int)a->expected_iterations / 50 + 1) {
        fail("it took %u iterations, but plain loops take %u", a->iterations,
             a->expected_iterations);
    }
    for (uint32_t i = 0; i < a->system.rows; i++) {
        if (!(fabs(a->x[i] - a->expected[i]) <= 10 * a->tolerance * a->expected[i])) {
            fail("x[%u] is %.17g, but plain loops give %.17g", i, a->x[i], a->expected[i]);
        }
    }
}

static double run(app *a, void (*solve)(const solver *s))
{
    const size_t bytes = a->system.rows * sizeof *a->x;
    const double start_s = now_s();
    solve(&a->solver);
    const double seconds = now_s() - start_s;

    const uint32_t iterations = read_solution(&a->solver, a->x);
    if (!a->first_x) {
        a->iterations = iterations;
        a->first_x = memcpy(new_array(1, bytes), a->x, bytes);
        check_against_plain_loops(a);
    } else if (iterations != a->iterations || memcmp(a->x, a->first_x, bytes) != 0) {
        fail("a later run gave other bits than the first");
    }
    return seconds;
}

static double run_in_one_launch(void *a)
{
    return run(a, solve_in_one_launch);
}

static double run_with_waits(void *a)
{
    return run(a, solve_with_waits);
}

int main(int argc, char **argv)
{
    uint32_t edge = 0;
    uint32_t digits = 0;
    uint32_t group_items = 0;
    uint32_t rounds = 0;
    const setting settings[] = {
        {"--edge", "cells along the grid's edge", &edge, 256, 6, 1, 2048, 1, NULL},
        {"--digits", "by which the residual must fall", &digits, 8, 3, 1, 8, 1, NULL},
        {"--group", "items in a work-group", &group_items, 256, 32, 32, 256, 32, NULL},
        {"--rounds", "timed runs of each way", &rounds, 5, 0, 0, MOST_ROUNDS, 1, NULL},
    };
    read_settings(argc, argv, settings, COUNT_OF(settings));
    rondo_device *device = choose_device();

    app a = {.system = new_system(edge), .tolerance = pow(0.1, digits)};
    a.x = new_array(a.system.rows, sizeof *a.x);
    a.expected = new_array(a.system.rows, sizeof *a.expected);
    a.expected_iterations = solve_plainly(&a.system, a.tolerance, a.expected);
    open_solver(&a.solver, device, &a.system, a.tolerance, group_items);

    way ways[] = {{"one launch", .run = run_in_one_launch}, {"waiting", .run = run_with_waits}};
    take_turns(ways, COUNT_OF(ways), rounds, &a);
    printf("%u unknowns on %s (%s)\n", a.system.rows, rondo_device_id(device),
           rondo_device_name(device));
    printf("converged in %u iterations; plain loops reach the same solution in %u\n", a.iterations,
           a.expected_iterations);
    print_rates(ways, COUNT_OF(ways), rounds, a.iterations, "iterations");

    close_solver(&a.solver);
    free_arrays(device);
    free_system(&a.system);
    free(a.x);
    free(a.expected);
    free(a.first_x);
    return EXIT_SUCCESS;
}

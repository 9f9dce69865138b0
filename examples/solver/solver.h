/* The solver on a device, in two ways that run the same kernels. */
#ifndef SOLVER_SOLVER_H
#define SOLVER_SOLVER_H

#include "matrix.h"

#include <rondo/rondo.h>

typedef struct solver {
    rondo_queue *queue;
    rondo_range range;
    double tolerance;
    linear_system system; /* in device memory, like the rest */
    double *x, *r, *p, *q;
    struct dot_parts *parts;
    struct progress *state;

    rondo_exec *whole;      /* the start, and a while node */
    rondo_exec *iteration;  /* for the host's own loop */
    uint32_t *host_goes_on; /* that loop's condition, in pinned memory */
} solver;

/* `group_items` is a multiple of 32, up to 256. */
void open_solver(solver *s, rondo_device *device, const linear_system *system, double tolerance,
                 uint32_t group_items);
void close_solver(solver *s);

/* Each solves the system from the start, and waits. */
void solve_in_one_launch(const solver *s);
void solve_with_waits(const solver *s);

/* Copies the solution out, and returns the number of iterations. */
uint32_t read_solution(const solver *s, double *out_x);

#endif

/* The same method in plain loops, which share no code with the kernels. */
#ifndef SOLVER_PLAIN_H
#define SOLVER_PLAIN_H

#include "matrix.h"

/* Iterates until |b - A x| is at most `tolerance` times |b|, and returns how often. `x` starts as
 * zero. */
uint32_t solve_plainly(const linear_system *system, double tolerance, double *x);

/* |b - A x| over |b|. */
double relative_residual(const linear_system *system, const double *x);

#endif

/* The linear system: diffusion on a square grid, whose cells conduct very unevenly. */
#ifndef SOLVER_MATRIX_H
#define SOLVER_MATRIX_H

#include <stdint.h>

/* A x = b, with a symmetric and positive definite A in compressed sparse row form. */
typedef struct linear_system {
    uint32_t rows;
    uint32_t *row_starts; /* for each row, and one more */
    uint32_t *columns;
    double *values, *diagonal, *b;
} linear_system;

linear_system new_system(uint32_t edge);
void free_system(linear_system *system);

#endif

#include "plain.h"

#include "support/app.h"

#include <math.h>
#include <stdlib.h>

static double row_times(const linear_system *system, uint32_t row, const double *vector)
{
    double sum = 0;
    for (uint32_t k = system->row_starts[row]; k < system->row_starts[row + 1]; k++) {
        sum += system->values[k] * vector[system->columns[k]];
    }
    return sum;
}

static double dot(const double *left, const double *right, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += left[i] * right[i];
    }
    return sum;
}

uint32_t solve_plainly(const linear_system *system, double tolerance, double *x)
{
    const uint32_t n = system->rows;
    double *r = new_array(n, 4 * sizeof *r);
    double *z = r + n;
    double *p = z + n;
    double *q = p + n;
    for (uint32_t i = 0; i < n; i++) {
        r[i] = system->b[i];
        p[i] = z[i] = r[i] / system->diagonal[i];
    }
    const double limit = tolerance * tolerance * dot(r, r, n);
    uint32_t iterations = 0;
    for (double rz = dot(r, z, n); dot(r, r, n) > limit; iterations++) {
        for (uint32_t i = 0; i < n; i++) {
            q[i] = row_times(system, i, p);
        }
        const double alpha = rz / dot(p, q, n);
        for (uint32_t i = 0; i < n; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
            z[i] = r[i] / system->diagonal[i];
        }
        const double last_rz = rz;
        rz = dot(r, z, n);
        for (uint32_t i = 0; i < n; i++) {
            p[i] = z[i] + rz / last_rz * p[i];
        }
    }
    free(r);
    return iterations;
}

double relative_residual(const linear_system *system, const double *x)
{
    double sum = 0;
    for (uint32_t i = 0; i < system->rows; i++) {
        const double residual = system->b[i] - row_times(system, i, x);
        sum += residual * residual;
    }
    return sqrt(sum / dot(system->b, system->b, system->rows));
}

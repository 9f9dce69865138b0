#include "matrix.h"

#include "support/app.h"

#include <math.h>
#include <stdlib.h>

enum { NEIGHBOURS = 4 };

/* Beyond the edge there are cells like this one, which are held at zero. */
static void add_row(linear_system *system, const double *conductivity, uint32_t edge, uint32_t row)
{
    const uint32_t x = row % edge;
    const uint32_t y = row / edge;
    const bool is_inside[NEIGHBOURS] = {y > 0, x > 0, x + 1 < edge, y + 1 < edge};
    const uint32_t neighbours[NEIGHBOURS] = {row - edge, row - 1, row + 1, row + edge};
    uint32_t next = system->row_starts[row];
    for (int i = 0; i < NEIGHBOURS; i++) {
        const double flow = conductivity[row] + conductivity[is_inside[i] ? neighbours[i] : row];
        system->diagonal[row] += flow;
        if (is_inside[i]) {
            system->columns[next] = neighbours[i];
            system->values[next++] = -flow;
        }
    }
    system->columns[next] = row;
    system->values[next] = system->diagonal[row];
    system->row_starts[row + 1] = next + 1;
}

linear_system new_system(uint32_t edge)
{
    const uint32_t rows = edge * edge;
    linear_system system = {.rows = rows,
                            .row_starts = new_array((size_t)rows + 1, sizeof(uint32_t)),
                            .columns = new_array(rows, (NEIGHBOURS + 1) * sizeof(uint32_t)),
                            .values = new_array(rows, (NEIGHBOURS + 1) * sizeof(double)),
                            .diagonal = new_array(rows, sizeof(double)),
                            .b = new_array(rows, sizeof(double))};
    double *conductivity = new_array(rows, sizeof *conductivity);
    uint64_t seed = 1;
    for (uint32_t row = 0; row < rows; row++) {
        conductivity[row] = pow(30, next_random(&seed));
        system.b[row] = 1 + next_random(&seed);
    }
    for (uint32_t row = 0; row < rows; row++) {
        add_row(&system, conductivity, edge, row);
    }
    free(conductivity);
    return system;
}

void free_system(linear_system *system)
{
    free(system->row_starts);
    free(system->columns);
    free(system->values);
    free(system->diagonal);
    free(system->b);
}

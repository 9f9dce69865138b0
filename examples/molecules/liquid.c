#include "liquid.h"

#include "support/app.h"

#include <math.h>

/* The usual benchmark: argon near its triple point, once half of the heat has gone into melting. */
static const double density = 0.8442;
static const double temperature = 1.44;

liquid new_liquid(uint32_t edge, uint64_t seed)
{
    static const double basis[4][3] = {{0, 0, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 0.5, 0}};
    const double spacing = cbrt(4 / density);
    liquid l = {.count = 4 * edge * edge * edge, .side = edge * spacing};
    l.atoms = new_array(l.count, sizeof *l.atoms);
    for (uint32_t i = 0; i < l.count; i++) {
        uint32_t cell = i / 4;
        for (int d = 0; d < 3; d++, cell /= edge) {
            l.atoms[i].position[d] = (cell % edge + basis[i % 4][d]) * spacing;
            l.atoms[i].velocity[d] = sqrt(3 * temperature) * next_random(&seed);
        }
    }
    return l;
}

#include "plain.h"

#include "support/app.h"

#include <math.h>
#include <stdlib.h>

/* An atom during one step. */
typedef struct body {
    struct body *next; /* in its bin */
    double position[3], force[3];
} body;

static double lennard_jones(double r)
{
    const double r6 = r * r * r * r * r * r;
    return 4 / (r6 * r6) - 4 / r6;
}

static double slope(double r)
{
    const double r6 = r * r * r * r * r * r;
    return (24 / r6 - 48 / (r6 * r6)) / r;
}

/* Gives the pair's energy. */
static double interact(body *a, body *b, double side)
{
    double apart[3];
    double r2 = 0;
    for (int d = 0; d < 3; d++) {
        apart[d] = a->position[d] - b->position[d];
        apart[d] += apart[d] > side / 2 ? -side : apart[d] < -side / 2 ? side : 0;
        r2 += apart[d] * apart[d];
    }
    if (r2 >= CUTOFF * CUTOFF) {
        return 0;
    }
    const double r = sqrt(r2);
    const double push = (slope(CUTOFF) - slope(r)) / r;
    for (int d = 0; d < 3; d++) {
        a->force[d] += push * apart[d];
        b->force[d] -= push * apart[d];
    }
    return lennard_jones(r) - lennard_jones(CUTOFF) - (r - CUTOFF) * slope(CUTOFF);
}

static int bin_at(const int at[3], int x, int y, int z, int n)
{
    return ((at[2] + z + n) % n * n + (at[1] + y + n) % n) * n + (at[0] + x + n) % n;
}

/* Each body meets those that are in the bins around it, and then joins its own. */
static double find_forces(body *bodies, uint32_t count, double side)
{
    const int reach = side >= 3 * CUTOFF; /* with fewer than three, a bin would be met twice */
    const int n = reach ? (int)(side / CUTOFF) : 1;
    body **bins = new_array((size_t)n * (size_t)n * (size_t)n, sizeof *bins);
    double energy = 0;
    for (body *a = bodies; a < bodies + count; a++) {
        const int at[3] = {(int)(a->position[0] / side * n), (int)(a->position[1] / side * n),
                           (int)(a->position[2] / side * n)};
        for (int z = -reach; z <= reach; z++) {
            for (int y = -reach; y <= reach; y++) {
                for (int x = -reach; x <= reach; x++) {
                    for (body *b = bins[bin_at(at, x, y, z, n)]; b; b = b->next) {
                        energy += interact(a, b, side);
                    }
                }
            }
        }
        body **own = &bins[bin_at(at, 0, 0, 0, n)];
        a->next = *own;
        *own = a;
    }
    free(bins);
    return energy;
}

double step_plainly(liquid *l)
{
    body *bodies = new_array(l->count, sizeof *bodies);
    for (uint32_t i = 0; i < l->count; i++) {
        for (int d = 0; d < 3; d++) {
            const double x = l->atoms[i].position[d];
            bodies[i].position[d] = x - l->side * floor(x / l->side);
        }
    }
    double energy = find_forces(bodies, l->count, l->side);
    for (uint32_t i = 0; i < l->count; i++) {
        atom *a = &l->atoms[i];
        for (int d = 0; d < 3; d++) {
            const double before = a->velocity[d];
            a->velocity[d] += TIME_STEP * bodies[i].force[d];
            a->position[d] += TIME_STEP * a->velocity[d];
            energy += (before + a->velocity[d]) * (before + a->velocity[d]) / 8;
        }
    }
    free(bodies);
    return energy / l->count;
}

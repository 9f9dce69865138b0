/* Melts a Lennard-Jones crystal. engine.c has the queues, the markers and the graph; this file
 * checks what comes out, and times it. */
#include "engine.h"
#include "plain.h"
#include "support/app.h"
#include "support/settings.h"
#include "support/timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The motion is chaotic, so rounding leads two simulations apart after some hundred steps. */
enum { MOST_COMPARED_SEARCHES = 3 };

static const double atom_tolerance = 2e-3;   /* of a coordinate or a speed; speeds are about 1 */
static const double energy_tolerance = 1e-5; /* per atom, against plain loops */
static const double drift_tolerance = 3e-3;  /* per atom; the melting turns 1.1 into potential */

typedef struct app {
    uint32_t searches, interval;
    liquid start;
    engine *engine;
    double *energies;
    atom *atoms;
    atom *expected; /* where the first run ended */
} app;

/* Gives the seconds that it took. */
static double run(app *a, method how, uint32_t searches)
{
    load_atoms(a->engine, a->start.atoms);
    const double start_s = now_s();
    simulate(a->engine, how, searches, a->interval, a->energies);
    const double seconds = now_s() - start_s;
    store_atoms(a->engine, a->atoms);
    return seconds;
}

/* Fails unless each atom is where it is expected, or one box away, and moves as expected. Gives the
 * greatest difference. */
static double compare_atoms(const app *a, const atom *expected, double tolerance, const char *whose)
{
    double greatest = 0;
    for (uint32_t i = 0; i < a->start.count; i++) {
        const atom *is = &a->atoms[i];
        for (int d = 0; d < 3; d++) {
            const double off =
                fabs(remainder(is->position[d] - expected[i].position[d], a->start.side)) +
                fabs(is->velocity[d] - expected[i].velocity[d]);
            if (!(off <= tolerance)) {
                fail("in %c, atom %u is at %.9g with speed %.9g, but in %s at %.9g with %.9g",
                     'x' + d, i, is->position[d], is->velocity[d], whose, expected[i].position[d],
                     expected[i].velocity[d]);
            }
            greatest = fmax(greatest, off);
        }
    }
    return greatest;
}

static atom *copy_of(const atom *atoms, uint32_t count)
{
    return memcpy(new_array(count, sizeof *atoms), atoms, count * sizeof *atoms);
}

static void compare_with_plain_loops(app *a)
{
    const uint32_t searches =
        a->searches < MOST_COMPARED_SEARCHES ? a->searches : MOST_COMPARED_SEARCHES;
    run(a, BY_GRAPH, searches);

    liquid plain = a->start;
    plain.atoms = copy_of(a->start.atoms, plain.count);
    for (uint32_t i = 0; i < searches; i++) {
        double energy = 0;
        for (uint32_t step = 0; step < a->interval; step++) {
            energy = step_plainly(&plain);
        }
        if (!(fabs(a->energies[i] - energy) <= energy_tolerance)) {
            fail("after search %u the energy per atom is %f, but plain loops give %f", i,
                 a->energies[i], energy);
        }
    }
    printf("after %u steps, plain loops have each atom within %.1e\n", searches * a->interval,
           compare_atoms(a, plain.atoms, atom_tolerance, "plain loops"));
    free(plain.atoms);
}

static double check_drift(const app *a)
{
    double greatest = 0;
    for (uint32_t i = 0; i < a->searches; i++) {
        const double drift = fabs(a->energies[i] - a->energies[0]);
        if (!(drift <= drift_tolerance)) {
            fail("the energy per atom went from %f to %f in %u steps", a->energies[0],
                 a->energies[i], i * a->interval);
        }
        greatest = fmax(greatest, drift);
    }
    return greatest;
}

/* The sort is stable and no sum depends on timing, so every run has to give the same bits. */
static double run_and_check(app *a, method how)
{
    const double seconds = run(a, how, a->searches);
    const double drift = check_drift(a);
    if (!a->expected) {
        printf("over %u steps, the energy per atom stays within %.1e of %.5f\n",
               (a->searches - 1) * a->interval, drift, a->energies[0]);
        a->expected = copy_of(a->atoms, a->start.count);
    }
    compare_atoms(a, a->expected, 0, "the first run");
    return seconds;
}

static double run_live(void *a)
{
    return run_and_check(a, LIVE);
}

static double run_graph(void *a)
{
    return run_and_check(a, BY_GRAPH);
}

int main(int argc, char **argv)
{
    app a = {0};
    uint32_t edge = 0;
    uint32_t seed = 0;
    uint32_t rounds = 0;
    const setting settings[] = {
        /* With fewer than 4, an atom could be within reach of another both ways round the box. */
        {"--edge", "unit cells each way, of four atoms", &edge, 12, 4, 4, 50, 1, NULL},
        {"--seed", "of the velocities", &seed, 1, 1, 0, UINT32_MAX, 1, NULL},
        /* The energy is taken once for each, and a drift needs two. */
        {"--searches", "for neighbours", &a.searches, 10, 3, 2, 1000000, 1, NULL},
        {"--interval", "steps after each search", &a.interval, 10, 2, 1, 1000, 1, NULL},
        {"--rounds", "timed runs of each way", &rounds, 5, 0, 0, MOST_ROUNDS, 1, NULL},
    };
    read_settings(argc, argv, settings, COUNT_OF(settings));

    rondo_device *device = choose_device();
    a.start = new_liquid(edge, seed);
    a.engine = new_engine(device, &a.start);
    a.energies = new_array(a.searches, sizeof *a.energies);
    a.atoms = new_array(a.start.count, sizeof *a.atoms);
    printf("%u atoms on %s (%s)\n", a.start.count, rondo_device_id(device),
           rondo_device_name(device));

    compare_with_plain_loops(&a);
    way ways[] = {{"live", .run = run_live}, {"graph", .run = run_graph}};
    take_turns(ways, COUNT_OF(ways), rounds, &a);
    print_rates(ways, COUNT_OF(ways), rounds, a.searches * a.interval, "steps");

    free_engine(a.engine);
    free_arrays(device);
    free(a.start.atoms);
    free(a.energies);
    free(a.atoms);
    free(a.expected);
    return EXIT_SUCCESS;
}

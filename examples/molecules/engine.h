/* Molecular dynamics on a device, laid out like GROMACS. Pairs inside the box are local work. Pairs
 * across its faces, which with several domains would be on the path of the communication, are
 * non-local work, and have a queue of high priority. */
#ifndef MOLECULES_ENGINE_H
#define MOLECULES_ENGINE_H

#include "liquid.h"

#include <rondo/rondo.h>

typedef struct engine engine;

/* For liquids of that count and side. Its arrays last until free_arrays. */
engine *new_engine(rondo_device *device, const liquid *l);
void free_engine(engine *e);

/* Each waits for the device. */
void load_atoms(engine *e, const atom *atoms);
void store_atoms(engine *e, atom *atoms);

typedef enum method { LIVE, BY_GRAPH } method;

/* Searches for neighbours `searches` times, and takes `interval` steps after each. Gives the energy
 * per atom at the last step of each interval. */
void simulate(engine *e, method how, uint32_t searches, uint32_t interval, double *out_energies);

#endif

/* The same dynamics in plain loops and double precision, with none of the kernels' code: no sort,
 * no neighbour lists, and each pair only once. */
#ifndef MOLECULES_PLAIN_H
#define MOLECULES_PLAIN_H

#include "liquid.h"

/* Takes one step, and gives the energy per atom before it. */
double step_plainly(liquid *l);

#endif

/* The whole pipe in plain loops, with no ranks and none of the kernels' code. */
#ifndef HEAT_PLAIN_H
#define HEAT_PLAIN_H

#include <stddef.h>
#include <stdint.h>

/* Gives a new array. */
float *spread_plainly(const float *start, size_t width, size_t rows, uint32_t steps);

#endif

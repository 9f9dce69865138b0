/* The same transformer in plain loops and double precision, with none of the kernels' code. */
#ifndef DECODER_PLAIN_H
#define DECODER_PLAIN_H

#include "layout.h"
#include "model.h"

/* Follows the choices, so that a near tie cannot lead the two apart. Fails unless each has the
 * greatest logit, to within rounding, and gives the greatest error of one. */
double check_plainly(const model *m, const choice *choices, uint32_t positions);

#endif

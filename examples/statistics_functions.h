/* What statistics.c gives to the algorithms. A header of their own lets the build add GPU forms. */
#ifndef EXAMPLES_STATISTICS_FUNCTIONS_H
#define EXAMPLES_STATISTICS_FUNCTIONS_H

#include <rondo/operator.h>

/* Its parameter points to the result of an earlier algorithm, so the host need not wait for it. */
RONDO_PREDICATE(is_above_mean, uint32_t, x, RONDO_IN(uint32_t, sum), RONDO_VALUE(uint32_t, count))
{
    return (uint64_t)x * count > *sum;
}

#endif

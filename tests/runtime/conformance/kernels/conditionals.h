/* The kernels of ../conditionals.c. */
#ifndef CONFORMANCE_KERNELS_CONDITIONALS_H
#define CONFORMANCE_KERNELS_CONDITIONALS_H

#include <rondo/kernel.h>

RONDO_KERNEL(count_down, RONDO_INOUT(uint32_t, left))
{
    RONDO_LEADER {
        *left -= 1;
    }
}

RONDO_KERNEL(test_odd, RONDO_IN(uint32_t, number), RONDO_OUT(uint32_t, is_odd))
{
    RONDO_LEADER {
        *is_odd = *number % 2;
    }
}

#endif

/* Onesweep's decoupled look-back. Each tile has a state for each digit value: a count, below a
 * status. One relaxed atomic publishes both. Statuses rise from one sweep to the next, so the
 * states are cleared only once. */
#ifndef RONDO_ALGO_KERNELS_DIGIT_STATES_H
#define RONDO_ALGO_KERNELS_DIGIT_STATES_H

#include "digits.h"

enum {
    STATUS_SHIFT = 56,
    LOOK_BACK_LOADS = 4, /* in flight at once; on an H200, 1 is 5% slower and 8 is 4% slower */
};

RONDO__INLINE uint64_t sweep_state(sort_pass pass, uint64_t status, uint64_t count)
{
    return ((uint64_t)pass.shift / 8 * RONDO__PREFIX + status) << STATUS_SHIFT | count;
}

/* Sums one digit value's counts over the `tiles` before the one that has `state`. */
RONDO__INLINE uint64_t look_back(sort_pass pass, const uint64_t *state, size_t tiles)
{
    const uint64_t prefix = sweep_state(pass, RONDO__PREFIX, 0);
    uint64_t sum = 0;
    for (;; tiles -= LOOK_BACK_LOADS) {
        uint64_t seen[LOOK_BACK_LOADS];
        RONDO__UNROLL
        for (size_t k = 0; k < LOOK_BACK_LOADS; k++) {
            seen[k] = k < tiles ? RONDO_ATOMIC_LOAD(state - (k + 1) * DIGITS) : prefix;
        }
        RONDO__UNROLL
        for (size_t k = 0; k < LOOK_BACK_LOADS; k++) {
            while (seen[k] < sweep_state(pass, RONDO__AGGREGATE, 0)) {
                seen[k] = RONDO_ATOMIC_LOAD(state - (k + 1) * DIGITS);
            }
            sum += seen[k] & (((uint64_t)1 << STATUS_SHIFT) - 1);
            if (seen[k] >= prefix) {
                return sum;
            }
        }
        state -= (size_t)LOOK_BACK_LOADS * DIGITS;
    }
}

#endif

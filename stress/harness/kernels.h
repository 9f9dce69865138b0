/* The scenarios' kernels. They pass data by plain reads and writes only. */
#ifndef STRESS_KERNELS_H
#define STRESS_KERNELS_H

#include <rondo/kernel.h>

RONDO_KERNEL(bump, RONDO_INOUT(int, cells))
{
    RONDO_FOR_EACH_ITEM(i) {
        cells[i] += 1;
    }
}

RONDO_KERNEL(relay, RONDO_IN(int, from), RONDO_OUT(int, to))
{
    RONDO_FOR_EACH_ITEM(i) {
        to[i] = from[i] + 1;
    }
}

/* Each item reads what an item of another work-group wrote in the launch before. */
RONDO_KERNEL(relay_reversed, RONDO_IN(int, from), RONDO_OUT(int, to))
{
    RONDO_FOR_EACH_ITEM(i) {
        to[i] = from[RONDO_RANGE_SIZE(0) - 1 - i] + 1;
    }
}

/* Moves a counter from `turn` to the next value. Out of turn, it spoils the counter for good. */
RONDO_KERNEL(take_turn, RONDO_INOUT(int, counter), RONDO_VALUE(int, turn))
{
    RONDO_LEADER {
        *counter = *counter == turn ? turn + 1 : -1;
    }
}

RONDO_KERNEL(add_at, RONDO_INOUT(int, cells), RONDO_VALUE(int, index), RONDO_VALUE(int, amount))
{
    RONDO_LEADER {
        cells[index] += amount;
    }
}

RONDO_KERNEL(doubled, RONDO_INOUT(int, cells))
{
    RONDO_FOR_EACH_ITEM(i) {
        cells[i] *= 2;
    }
}

/* Appends `value` to a log, whose first cell is its length. */
RONDO_KERNEL(append, RONDO_INOUT(int, entries), RONDO_VALUE(int, value))
{
    RONDO_LEADER {
        entries[0] += 1;
        entries[entries[0]] = value;
    }
}

RONDO_KERNEL(sum_up, RONDO_IN(int, cells), RONDO_VALUE(int, count), RONDO_OUT(int, total))
{
    RONDO_LEADER {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += cells[i];
        }
        *total = sum;
    }
}

/* Adds 1 to *cell, but only after `steps` steps of work in *scratch. */
RONDO_KERNEL(slow_bump, RONDO_INOUT(int, cell), RONDO_OUT(int, scratch), RONDO_VALUE(int, steps))
{
    RONDO_LEADER {
        uint32_t state = 1;
        for (int i = 0; i < steps; i++) {
            state = (state ^ (state >> 7)) * 2654435761u + 1;
        }
        *scratch = (int)(state >> 1);
        *cell += 1;
    }
}

/* Runs until the host sets the flag. */
RONDO_KERNEL(await_flag, RONDO_IN(int, flag))
{
    RONDO_LEADER {
        while (!RONDO_ATOMIC_LOAD(flag)) {
        }
    }
}

#endif

/* Vector clocks over commands, which stay small however long the program runs.
 *
 * Each command has a serial number, and lies on a line: a chain of commands that each follow the
 * one before. A tick, which is a line and a serial, stands for that line's commands up to there.
 * Each queue has one trunk and any number of side lines, and a tick on the trunk also stands for
 * the sides' commands up to there. So a barrier folds any number of ticks into one.
 *
 * What the host has seen complete comes before all that is submitted later, and leaves the clocks.
 *
 * All of this needs the lock. */
#ifndef RONDO_INSPECT_CLOCK_H
#define RONDO_INSPECT_CLOCK_H

#include "base/array.h"

/* Past this, a clock's oldest ticks count as seen. That can hide a hazard, but invents none. */
enum { RONDO__MAX_TICKS = 4096 };

typedef enum rondo__witness { RONDO__ANY_THREAD, RONDO__A_HOST_TASK } rondo__witness;

typedef struct rondo__line {
    size_t references;
    struct rondo__line *trunk; /* itself, or else a reference */
    uint64_t trunk_id, id;
    uint64_t latest;  /* the serial of its last command */
    uint64_t seen[2]; /* by witness: the serial up to which it is known to be complete */
} rondo__line;

typedef struct rondo__tick {
    rondo__line *line;
    uint64_t serial;
} rondo__tick;

/* Never changes. NULL is the empty clock. */
typedef struct rondo__clock {
    size_t references;
    size_t count;
    rondo__tick ticks[]; /* by trunk, each before its sides; their lines are references */
} rondo__clock;

/* A NULL `trunk` makes a trunk. */
rondo__line *rondo__line_create(rondo__line *trunk);
rondo__line *rondo__line_retain(rondo__line *line);
void rondo__line_release(rondo__line *line);

static inline bool rondo__tick_covers(rondo__tick tick, rondo__tick other)
{
    return tick.serial >= other.serial &&
           (tick.line == other.line || tick.line == other.line->trunk);
}

static inline bool rondo__tick_is_seen(rondo__tick tick, rondo__witness witness)
{
    return tick.serial <= tick.line->seen[witness] ||
           tick.serial <= tick.line->trunk->seen[witness];
}

void rondo__tick_see(rondo__tick tick, rondo__witness witness);

rondo__clock *rondo__clock_retain(rondo__clock *clock);
void rondo__clock_release(rondo__clock *clock);

bool rondo__clock_covers(const rondo__clock *clock, rondo__tick tick);

/* Each gives a reference. */
rondo__clock *rondo__clock_with(const rondo__clock *clock, rondo__tick tick);
rondo__clock *rondo__clock_without(rondo__clock *clock, rondo__tick covered);

/* The union of many clocks, in time that is nearly linear in their ticks. Starts as zero. */
typedef struct rondo__union {
    rondo__clock *top;
    RONDO_ARRAY(rondo__clock *) below; /* each is at least twice the size of the next */
} rondo__union;

/* The first takes a reference, and the second gives one and leaves the union as zero. */
void rondo__union_add(rondo__union *clocks, rondo__clock *clock);
rondo__clock *rondo__union_take(rondo__union *clocks);

#endif

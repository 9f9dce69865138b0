/* What is known about each address that threads synchronise on. Needs the baton. */
#ifndef RONDO_SIM_LOCATION_H
#define RONDO_SIM_LOCATION_H

#include "order.h"

typedef struct sim_location {
    const void *address;
    uint32_t number;   /* in order of first use */
    unsigned writer;   /* the thread of the last atomic store */
    sim_view released; /* what an acquire of it learns */
    bool by_fence;     /* the sanitizer does not know all of that */
} sim_location;

/* Forgets them all. */
void rondo__sim_location_start(void);

/* Valid until the next call for another address. Memory is bounded: past 65,536 locations all are
 * forgotten, and each then counts as released by every thread at that moment. */
sim_location *rondo__sim_location(const void *address);

/* For locks and the like. */
void rondo__sim_release(const void *object);
void rondo__sim_acquire(const void *object);

#endif

/* The virtual device's streams and events, which driver.c fills and engine.c runs. */
#ifndef RONDO_BACKEND_VIRTUAL_ENGINE_H
#define RONDO_BACKEND_VIRTUAL_ENGINE_H

#include "backend/virtual/virtual.h"

/* Guard, on all of these: rondo__virtual_lock. */

typedef struct rondo__virtual_event {
    enum { RONDO__NEVER_RECORDED, RONDO__RECORDED, RONDO__PASSED } state;
    uint32_t waits; /* in streams, and not yet passed */
    bool timed;
    uint64_t time_ns;
} rondo__virtual_event;

typedef struct rondo__operation {
    struct rondo__operation *next;
    enum { RONDO__DO_WORK, RONDO__DO_RECORD, RONDO__DO_WAIT } type;
    rondo__kind kind;
    rondo__pool_slot slot;
    rondo__virtual_event *event;
    rondo__work work; /* and its rest */
} rondo__operation;

typedef struct rondo__virtual_stream {
    struct rondo__virtual_stream *next_busy;
    rondo__operation *first, *last;
    bool running; /* an engine is in the first operation */
    uint64_t added, passed;
} rondo__virtual_stream;

/* Waits, unlocked, until the bell has rung; or less long. */
void rondo__bell_await_locked(rondo__bell *bell);

/* Gets an engine going, if a stream can go on. */
void rondo__virtual_offer_locked(rondo__virtual_device *device);

#endif

/* A move is one step of a run, as an exhaustive search sees it: a thread, and what it touched. */
#ifndef RONDO_SIM_MOVE_H
#define RONDO_SIM_MOVE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    SIM_MAX_MOVERS = 16, /* threads in a run; each has a lane of its own */
    SIM_MAX_MOVES = 1 << 14,
    SIM_MAX_TOUCHES = 8 * SIM_MAX_MOVES,
    SIM_MAX_SLEEPING = 1024,
};

/* Aspects of one address do not conflict with each other. */
typedef enum sim_aspect {
    SIM_ASPECT_VALUE,
    SIM_ASPECT_WAITERS,
    SIM_ASPECT_SEQ_CST, /* what such loads must see; of NULL, the order of such fences */
    SIM_ASPECT_THREAD,  /* of a handle, that it has ended; of NULL, how many were created */
    SIM_ASPECT_COUNT,
} sim_aspect;

enum {
    SIM_READS = 1,
    SIM_WRITES = 2,
    SIM_UNLOCKS = 4,  /* goes with writing */
    SIM_LOCKS = 8,    /* the same; the thread would have waited for the unlock before it */
    SIM_FOLLOWS = 16, /* it would have waited for the write before it, and changes nothing */
};

typedef struct sim_touch {
    uint64_t object; /* an address and an aspect */
    uint8_t thread;
    uint8_t modes;
} sim_touch;

typedef struct sim_move {
    uint32_t first_touch;
    uint16_t runnable; /* a bit for each thread, before the move */
    uint16_t asleep;
    uint8_t thread;
    bool after_rest; /* no thread could run, and then time passed */
} sim_move;

static inline bool sim_touches_conflict(const sim_touch *left, const sim_touch *right)
{
    return left->object == right->object && (left->modes | right->modes) & SIM_WRITES;
}

#endif

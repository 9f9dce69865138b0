/* A strategy decides who runs next. It is three calls and one file, listed in schedule.c. */
#ifndef RONDO_SIM_STRATEGY_H
#define RONDO_SIM_STRATEGY_H

#include "schedule.h"

typedef struct sim_choice {
    const sim_thread_list *runnable; /* at least two, in order of creation */
    sim_thread *current;             /* NULL if the last thread to run has blocked or ended */
    sim_operation operation;         /* what `current` is about to do */
    bool yielding;                   /* `current` yields, or seems to spin */
} sim_choice;

typedef struct sim_strategy {
    /* Draws the parameters of this run. */
    void (*start)(void);
    /* Optional. Meets a new thread. */
    void (*admit)(sim_thread *thread);
    /* Must be fair in the long run, or a spin loop looks like a livelock. */
    sim_thread *(*choose)(const sim_choice *choice);
} sim_strategy;

extern const sim_strategy rondo__sim_random_walk;
extern const sim_strategy rondo__sim_pct;

#endif

/* The run's side of an exhaustive search: a log of what each step touched, and the threads that are
 * asleep because the search has been where they lead. Needs the baton.
 *
 * Two steps that do not conflict must give the same state in either order. So in such a run
 * nothing else depends on the order of steps: each thread has its own clock (clock.h), timeouts are
 * choices, and a thread that spins rests (spin.h). */
#ifndef RONDO_SIM_MOVES_H
#define RONDO_SIM_MOVES_H

#include "protocol.h"
#include "strategy.h"

/* Whether the plan is of that kind. A replay is too, although it keeps no log. */
extern bool rondo__sim_exhaustive;

void rondo__sim_moves_start(void);

/* The step in progress has touched that aspect of `object`, in the ways of `modes`. */
void rondo__sim_touch(const void *object, sim_aspect aspect, unsigned modes);

/* The same, for what a deed implies. */
void rondo__sim_touch_for(const sim_deed *deed);

/* No thread could run, so the next step comes after all earlier ones. */
void rondo__sim_moves_note_rest(void);

/* `usual`, or if that is asleep, another that is not, if there is one. */
sim_thread *rondo__sim_moves_awake(const sim_turn *turn, sim_thread *usual);

/* Begins the next step. Ends the run if `chosen` is asleep. */
void rondo__sim_moves_begin(const sim_turn *turn, const sim_thread *chosen);

#endif

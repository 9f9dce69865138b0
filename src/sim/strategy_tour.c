/* Follows the plan's tour, for shrinking. A script says whom to switch to, so cutting one switch
 * derails all that follow. A tour says how far each thread gets in turn, and still makes sense with
 * legs or whole threads taken out. */
#include "choice.h"
#include "run.h"

static sim_leg *current;

static void start(const sim_plan *plan)
{
    (void)plan;
    current = NULL;
}

static sim_thread *traveller_of(const sim_leg *leg, const sim_turn *turn)
{
    sim_thread *thread = rondo__sim_find_thread(turn->runnable, leg->thread);
    return thread && thread->steps < leg->until ? thread : NULL;
}

/* A leg whose thread cannot run is taken up later, but never in the middle of another. */
static sim_thread *choose(const sim_turn *turn)
{
    if (current && current->until == SIM_OPEN_ENDED && turn->yielding) {
        current->until = 0;
    }
    sim_thread *thread = current ? traveller_of(current, turn) : NULL;
    sim_leg *tour = rondo__sim_exchange->tour;
    for (size_t i = 0; !thread && i < rondo__sim_exchange->plan.tour_length; i++) {
        current = &tour[i];
        thread = traveller_of(current, turn);
    }
    return thread ? thread : rondo__sim_usual_thread(turn);
}

const sim_strategy rondo__sim_tour = {.start = start, .choose = choose};

/* Random walk: at each step, with a probability drawn for the run, pick any thread. Frequent
 * switches find narrow windows, and rare ones let a thread get far ahead. */
#include "random.h"
#include "strategy.h"

static uint64_t mean_steps_per_turn;

static void start(const sim_plan *plan)
{
    (void)plan;
    mean_steps_per_turn = rondo__sim_random_scale(0, 5);
}

static sim_thread *choose(const sim_turn *turn)
{
    if (turn->current && !turn->yielding && rondo__sim_random_below(mean_steps_per_turn) != 0) {
        return turn->current;
    }
    return turn->runnable->items[rondo__sim_random_below(turn->runnable->count)];
}

const sim_strategy rondo__sim_random_walk = {.start = start, .choose = choose};

/* Random walk: at each step, with a probability drawn for the run, pick any thread. Frequent
 * switches find narrow windows, and rare ones let a thread get far ahead. */
#include "random.h"
#include "strategy.h"

static uint64_t mean_steps_per_turn;

static void start(void)
{
    mean_steps_per_turn = rondo__sim_random_scale(0, 5);
}

static sim_thread *choose(const sim_choice *choice)
{
    if (choice->current && !choice->yielding && rondo__sim_random_below(mean_steps_per_turn) != 0) {
        return choice->current;
    }
    return choice->runnable->items[rondo__sim_random_below(choice->runnable->count)];
}

const sim_strategy rondo__sim_random_walk = {.start = start, .choose = choose};

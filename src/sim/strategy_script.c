/* Follows the plan's script, and preempts nowhere else. A line that has become impossible, because
 * others were cut, is passed over. */
#include "choice.h"
#include "moves.h"

static void start(const sim_plan *plan)
{
    (void)plan;
}

static sim_thread *choose(const sim_turn *turn)
{
    const sim_choice *scripted = rondo__sim_scripted(SIM_CHOICE_SWITCH);
    sim_thread *wanted = scripted ? rondo__sim_find_thread(turn->runnable, scripted->value) : NULL;
    return wanted ? wanted : rondo__sim_moves_awake(turn, rondo__sim_usual_thread(turn));
}

const sim_strategy rondo__sim_script = {.start = start, .choose = choose};

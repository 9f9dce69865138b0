/* The last phase: every schedule with fewer surprises than the best, shortest scripts first. A
 * script's children each add one choice that comes later in its run than all of its own. */
#include "shrink.h"

#include "tool.h"

#include <stdlib.h>

enum { MAX_RUNS = 500, MAX_NODES = 1 << 18 };

typedef struct node {
    size_t parent;
    size_t length; /* of its script */
    sim_choice choice;
    size_t next_position; /* in the record of its run */
    uint64_t surprises;
} node;

typedef struct tree {
    node *nodes;
    size_t count;
    bool is_whole;
    unsigned kinds; /* a bit for each kind of choice that is varied */
} tree;

/* A spurious wake-up or a delay in the place of preemptions would make it another bug. */
static unsigned kinds_to_vary(const shrinker *state)
{
    unsigned kinds = 1U << SIM_CHOICE_SWITCH | 1U << SIM_CHOICE_WAKE | 1U << SIM_CHOICE_VALUE;
    for (size_t i = 0; i < state->best_count; i++) {
        kinds |= 1U << state->best[i].choice.kind;
    }
    return kinds;
}

static void add_children(tree *all, size_t parent, const shrinker *state)
{
    const sim_exchange *exchange = state->worker->exchange;
    node from = all->nodes[parent];
    all->is_whole &= !exchange->reply.recorded_in_part;
    for (size_t at = from.next_position; at < exchange->reply.recorded_count; at++) {
        const sim_recorded *made = &exchange->recorded[at];
        node child = {parent, from.length + 1, made->choice, at + 1,
                      from.surprises + shrink_is_surprise(made)};
        if (child.surprises >= state->surprises || !(all->kinds >> made->choice.kind & 1)) {
            continue;
        }
        all->is_whole &= made->options != 0 && all->count < MAX_NODES;
        for (uint32_t value = 0; value < 64 && all->count < MAX_NODES; value++) {
            child.choice.value = value;
            if ((made->options >> value & 1) && value != made->usual) {
                APPEND(all->nodes, all->count, child);
            }
        }
    }
}

static void run_node(const tree *all, size_t index, shrinker *state)
{
    size_t length = all->nodes[index].length;
    sim_choice *script = allocate(length + 1, sizeof *script);
    for (size_t i = 0; i < length; i++, index = all->nodes[index].parent) {
        script[i] = all->nodes[index].choice;
    }
    shrink_try(state, script, length, 0, SIM_RECORD_ALL);
    free(script);
}

void shrink_search(shrinker *state)
{
    tree all = {.is_whole = true, .kinds = kinds_to_vary(state)};
    APPEND(all.nodes, all.count, (node){0});
    uint64_t last_run = state->runs + MAX_RUNS;
    size_t next = 0;
    for (; next < all.count && state->runs < last_run && shrink_may_go_on(state); next++) {
        if (all.nodes[next].surprises < state->surprises) {
            run_node(&all, next, state);
            add_children(&all, next, state);
        }
    }
    state->is_least =
        state->surprises == 0 || (all.is_whole && next == all.count && !process_interrupted());
    free(all.nodes);
}

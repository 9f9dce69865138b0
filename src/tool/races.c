#include "races.h"

#include "table.h"
#include "tool.h"

#include <stdlib.h>

/* Here a move is known by its index plus 1, and 0 is none. */
typedef uint32_t move_id;

/* For each thread, its last move that happens before some point. */
typedef struct past {
    move_id last[SIM_MAX_MOVERS];
} past;

typedef struct object_state {
    move_id write;
    move_id take; /* the last write that was no unlock */
    past reads;   /* since `write` */
} object_state;

typedef struct analysis {
    const sim_exchange *run;
    bool by_holds;
    past *pasts; /* of each move, by its id, with the move itself */
    past threads[SIM_MAX_MOVERS];
    table objects;
    object_state *states;
    race_list found;
} analysis;

const sim_touch *touches_of(const sim_exchange *run, uint32_t move, size_t *out_count)
{
    uint32_t first = run->moves[move].first_touch;
    bool is_last = move + 1 == run->reply.move_count;
    *out_count = (is_last ? run->reply.touch_count : run->moves[move + 1].first_touch) - first;
    return &run->touches[first];
}

static void join(past *into, const past *other)
{
    for (size_t i = 0; i < SIM_MAX_MOVERS; i++) {
        into->last[i] = other->last[i] > into->last[i] ? other->last[i] : into->last[i];
    }
}

static unsigned thread_of(const analysis *state, move_id move)
{
    return state->run->moves[move - 1].thread;
}

static bool is_in(const analysis *state, const past *known, move_id move)
{
    return move == 0 || known->last[thread_of(state, move)] >= move;
}

static object_state *state_of(analysis *state, const sim_touch *touch)
{
    return &state->states[table_add(&state->objects, touch->object)];
}

static bool follows_any(const past *known, const past *firsts)
{
    for (size_t i = 0; i < SIM_MAX_MOVERS; i++) {
        if (firsts->last[i] && known->last[i] >= firsts->last[i]) {
            return true;
        }
    }
    return false;
}

/* The other order is the moves in between that do not follow `earlier`, and then `later`. */
static void add_race(analysis *state, move_id earlier, move_id later)
{
    past firsts = {0};
    uint32_t starters = 0;
    for (move_id move = earlier + 1; move <= later; move++) {
        unsigned thread = thread_of(state, move);
        const past *known = &state->pasts[move];
        if (!firsts.last[thread] && (move == later || !is_in(state, known, earlier))) {
            starters |= follows_any(known, &firsts) ? 0 : 1U << thread;
            firsts.last[thread] = move;
        }
    }
    APPEND(state->found.items, state->found.count, (race){earlier - 1, starters});
}

/* What the scheduler has ordered before the move, which no other schedule can undo. */
static past enabling_past(analysis *state, uint32_t index)
{
    const sim_move *move = &state->run->moves[index];
    past before = state->pasts[index];
    for (size_t i = 0; move->after_rest && i < SIM_MAX_MOVERS; i++) {
        join(&before, &state->threads[i]);
    }
    uint32_t woken = index == 0 ? 0 : move->runnable & ~(uint32_t)move[-1].runnable;
    for (size_t i = 0; i < SIM_MAX_MOVERS; i++) {
        if (move->after_rest || woken >> i & 1) {
            join(&state->threads[i], &before);
        }
    }
    return state->threads[move->thread];
}

static bool waits_out_hold(const analysis *state, const sim_touch *touch)
{
    return state->by_holds && touch->modes & SIM_LOCKS;
}

/* For each thread, its last move that conflicts. Any earlier one comes before that anyway. */
static past find_rivals(analysis *state, const sim_touch *touches, size_t count, past *known)
{
    past rivals = {0};
    for (const sim_touch *touch = touches; touch < touches + count; touch++) {
        const object_state *object = state_of(state, touch);
        move_id write = waits_out_hold(state, touch) ? object->take : object->write;
        if (touch->modes == SIM_FOLLOWS) {
            join(known, &state->pasts[write]);
        } else if (write && write > rivals.last[thread_of(state, write)]) {
            rivals.last[thread_of(state, write)] = write;
        }
        if (touch->modes & SIM_WRITES) {
            join(&rivals, &object->reads);
        }
    }
    return rivals;
}

/* An earlier load must keep its place among the seq_cst operations. */
static bool could_precede_store(analysis *state, const sim_touch *touches, size_t count, past known)
{
    for (const sim_touch *touch = touches; touch < touches + count; touch++) {
        const object_state *object = state_of(state, touch);
        if (touch->object % SIM_ASPECT_COUNT == SIM_ASPECT_VALUE) {
            return !is_in(state, &known, object->write);
        }
        join(&known, &state->pasts[object->write]);
        for (size_t i = 0; i < SIM_MAX_MOVERS; i++) {
            join(&known, &state->pasts[object->reads.last[i]]);
        }
    }
    return false;
}

static bool is_direct(const analysis *state, const past *rivals, move_id rival)
{
    for (size_t i = 0; i < SIM_MAX_MOVERS; i++) {
        if (rivals->last[i] != rival && is_in(state, &state->pasts[rivals->last[i]], rival)) {
            return false;
        }
    }
    return true;
}

static void record_touches(analysis *state, move_id move, const sim_touch *touches, size_t count)
{
    for (const sim_touch *touch = touches; touch < touches + count; touch++) {
        object_state *object = state_of(state, touch);
        if (waits_out_hold(state, touch)) {
            join(&state->pasts[move], &state->pasts[object->write]);
        }
        if (touch->modes & SIM_WRITES) {
            *object = (object_state){.write = move,
                                     .take = touch->modes & SIM_UNLOCKS ? object->take : move};
        } else if (touch->modes & SIM_READS) {
            object->reads.last[thread_of(state, move)] = move;
        }
    }
}

static void analyse_move(analysis *state, uint32_t index, bool is_new)
{
    move_id move = index + 1;
    size_t count = 0;
    const sim_touch *touches = touches_of(state->run, index, &count);
    past known = enabling_past(state, index);
    past rivals = find_rivals(state, touches, count, &known);
    state->found.could_precede_store[index] = could_precede_store(state, touches, count, known);

    past *own = &state->pasts[move];
    *own = known;
    for (size_t i = 0; i < SIM_MAX_MOVERS; i++) {
        join(own, &state->pasts[rivals.last[i]]);
    }
    for (size_t i = 0; is_new && i < SIM_MAX_MOVERS; i++) {
        if (!is_in(state, &known, rivals.last[i]) && is_direct(state, &rivals, rivals.last[i])) {
            add_race(state, rivals.last[i], move);
        }
    }
    record_touches(state, move, touches, count);
    own->last[thread_of(state, move)] = move;
    state->threads[thread_of(state, move)] = *own;
}

race_list races_find(const sim_exchange *run, uint32_t first, bool by_holds)
{
    uint32_t count = run->reply.move_count;
    analysis state = {.run = run,
                      .by_holds = by_holds,
                      .pasts = allocate(count + 1, sizeof(past)),
                      .states = allocate(run->reply.touch_count + 1, sizeof(object_state)),
                      .found.could_precede_store = allocate(count + 1, sizeof(bool))};
    for (uint32_t index = 0; index < count; index++) {
        analyse_move(&state, index, index >= first);
    }
    table_free(&state.objects);
    free(state.states);
    free(state.pasts);
    return state.found;
}

void races_free(race_list *found)
{
    free(found->items);
    free(found->could_precede_store);
}

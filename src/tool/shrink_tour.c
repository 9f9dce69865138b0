/* The first phase: editing the tour of the best run, which is the order and the length of its
 * threads' turns. It lets threads stand by until they are needed, and joins turns together. */
#include "shrink.h"

#include "tool.h"

#include <stdlib.h>

static bool try_tour(shrinker *state, const sim_leg *tour, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        state->worker->exchange->tour[i] = tour[i];
    }
    sim_choice *script = shrink_script(state);
    bool better = length > 0 && shrink_may_go_on(state) &&
                  shrink_try(state, script, state->best_count, length, SIM_RECORD_UNUSUAL);
    free(script);
    return better;
}

/* Drops the legs whose thread, or else whose position, is from `start` up to `end`. */
static bool try_without(shrinker *state, bool by_thread, size_t start, size_t end)
{
    sim_leg tour[SIM_MAX_LEGS];
    size_t length = 0;
    for (size_t i = 0; i < state->tour_length; i++) {
        size_t key = by_thread ? state->tour[i].thread : i;
        if (key < start || key >= end) {
            tour[length++] = state->tour[i];
        }
    }
    return length < state->tour_length && try_tour(state, tour, length);
}

static bool try_without_threads(shrinker *state, size_t start, size_t end)
{
    return try_without(state, true, start, end);
}

static bool try_without_legs(shrinker *state, size_t start, size_t end)
{
    return try_without(state, false, start, end);
}

static size_t count_threads(const shrinker *state)
{
    size_t count = 0;
    for (size_t i = 0; i < state->tour_length; i++) {
        count = state->tour[i].thread < count ? count : state->tour[i].thread + 1;
    }
    return count;
}

/* Lets the leg take in its thread's next one, or with `all` go on until the thread blocks. */
static bool try_longer(shrinker *state, size_t position, bool all)
{
    sim_leg tour[SIM_MAX_LEGS];
    size_t length = state->tour_length;
    uint32_t until = SIM_OPEN_ENDED;
    for (size_t i = length; i-- > 0;) {
        tour[i] = state->tour[i];
        bool is_later_turn = i > position && tour[i].thread == state->tour[position].thread;
        until = is_later_turn && !all ? tour[i].until : until;
    }
    tour[position].until = until;
    return try_tour(state, tour, length);
}

static bool lengthen_legs(shrinker *state)
{
    bool improved = false;
    for (size_t i = 0; i < state->tour_length && shrink_may_go_on(state);) {
        bool better =
            state->tour[i].preempted && (try_longer(state, i, true) || try_longer(state, i, false));
        improved |= better;
        i += !better;
    }
    return improved;
}

bool shrink_tour(shrinker *state)
{
    if (state->preemptions == 0) {
        return false;
    }
    bool improved = shrink_cut_ranges(state, count_threads(state), try_without_threads);
    improved |= lengthen_legs(state);
    return shrink_cut_ranges(state, state->tour_length, try_without_legs) || improved;
}

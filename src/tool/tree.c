#include "tree.h"

#include "job.h"
#include "races.h"
#include "tool.h"

#include <stdlib.h>

/* A choice on the path. The sets of threads are for a switch. */
typedef struct branch {
    sim_recorded made;
    uint64_t preemptions; /* on the path before it */
    uint64_t mishaps;
    uint64_t stale_loads;
    uint32_t wanted;
    uint32_t tried;
    uint32_t asleep;
    sim_touch *touches; /* all that the tried threads' moves have made */
    size_t touch_count;
} branch;

static bool is_switch(const branch *at)
{
    return at->made.choice.kind == SIM_CHOICE_SWITCH;
}

static bool is_mishap(const branch *at)
{
    return at->made.choice.kind == SIM_CHOICE_SPURIOUS || at->made.choice.kind == SIM_CHOICE_DELAY;
}

static bool is_load(const branch *at)
{
    return at->made.choice.kind == SIM_CHOICE_STALE;
}

static bool is_unusual(const branch *at)
{
    return at->made.choice.value != at->made.usual;
}

static bool is_reduced(const tree *walk)
{
    return !walk->within.preemptions.is_set;
}

static bool follows_path(const tree *walk, const sim_exchange *run)
{
    for (size_t i = 0; i < walk->depth; i++) {
        const sim_recorded *planned = &walk->path[i].made;
        const sim_recorded *made = &run->recorded[i];
        if (i == run->reply.recorded_count || sim_choice_order(&made->choice, &planned->choice) ||
            made->choice.value != planned->choice.value || made->options != planned->options ||
            made->move != planned->move) {
            return false;
        }
    }
    return true;
}

static void extend(tree *walk, const sim_exchange *run, const race_list *races)
{
    branch added = {.made = run->recorded[walk->depth]};
    if (walk->depth > 0) {
        const branch *last = &walk->path[walk->depth - 1];
        added.preemptions = last->preemptions + (is_unusual(last) && last->made.preempts);
        added.mishaps = last->mishaps + (is_unusual(last) && is_mishap(last));
        added.stale_loads = last->stale_loads + (is_unusual(last) && is_load(last));
    }
    if (is_switch(&added)) {
        added.tried = 1U << added.made.choice.value;
        bool tries_all = !is_reduced(walk) && !added.made.preempts;
        added.wanted = tries_all ? (uint32_t)added.made.options : added.tried;
        added.asleep = run->moves[added.made.move].asleep;
    } else if (is_load(&added) && is_reduced(walk) && races->could_precede_store[added.made.move]) {
        added.made.count = 1;
    }
    walk->path[walk->depth++] = added;
}

/* The switch that began the move, or NULL if only one thread could run. */
static branch *switch_before(const tree *walk, uint32_t move)
{
    size_t low = 0;
    for (size_t high = walk->depth; low < high;) {
        size_t middle = (low + high) / 2;
        low = walk->path[middle].made.move < move ? middle + 1 : low;
        high = walk->path[middle].made.move < move ? high : middle;
    }
    branch *first = &walk->path[low];
    return low < walk->depth && first->made.move == move && is_switch(first) ? first : NULL;
}

static void keep_touch(branch *at, const sim_touch *touch)
{
    for (sim_touch *kept = at->touches; kept < at->touches + at->touch_count; kept++) {
        if (kept->object == touch->object && kept->thread == touch->thread) {
            kept->modes |= touch->modes;
            return;
        }
    }
    APPEND(at->touches, at->touch_count, *touch);
}

static void plan_reversal(const tree *walk, const race *found)
{
    branch *at = switch_before(walk, found->move);
    if (!at || (is_reduced(walk) && found->starters & (at->wanted | at->asleep))) {
        return;
    }
    uint32_t options = (uint32_t)at->made.options;
    uint32_t starters = found->starters & options;
    at->wanted |= starters && is_reduced(walk) ? starters & -starters : options;
}

bool tree_learn(tree *walk, const sim_exchange *run)
{
    if (!follows_path(walk, run)) {
        return false;
    }
    walk->path = walk->path ? walk->path : allocate(SIM_MAX_CHOICES, sizeof *walk->path);
    uint32_t first = walk->depth > 0 ? walk->path[walk->depth - 1].made.move : 0;
    race_list races = races_find(run, first, is_reduced(walk));
    while (walk->depth < run->reply.recorded_count &&
           run->recorded[walk->depth].move < run->reply.move_count) {
        extend(walk, run, &races);
    }
    for (uint32_t move = first; move < run->reply.move_count; move++) {
        branch *at = switch_before(walk, move);
        size_t count = 0;
        const sim_touch *touches = touches_of(run, move, &count);
        for (size_t i = 0; at && i < count; i++) {
            keep_touch(at, &touches[i]);
        }
    }
    for (size_t i = 0; i < races.count; i++) {
        plan_reversal(walk, &races.items[i]);
    }
    races_free(&races);
    return true;
}

static bool allows_more(bound *limit, uint64_t so_far)
{
    bool is_reached = limit->is_set && so_far >= limit->most;
    limit->was_reached |= is_reached;
    return !is_reached;
}

static bool try_next_thread(tree *walk, branch *at)
{
    uint32_t left = at->wanted & ~at->tried & ~at->asleep;
    if (!left || (at->made.preempts && !allows_more(&walk->within.preemptions, at->preemptions))) {
        return false;
    }
    at->made.choice.value = (uint32_t)__builtin_ctz(left);
    at->tried |= left & -left;
    return true;
}

static bool try_next_value(tree *walk, branch *at)
{
    return ++at->made.choice.value < at->made.count &&
           (!is_mishap(at) || allows_more(&walk->within.mishaps, at->mishaps)) &&
           (!is_load(at) || allows_more(&walk->within.stale_loads, at->stale_loads));
}

bool tree_advance(tree *walk)
{
    for (; walk->depth > 0; walk->depth--) {
        branch *last = &walk->path[walk->depth - 1];
        if (is_switch(last) ? try_next_thread(walk, last) : try_next_value(walk, last)) {
            return true;
        }
        free(last->touches);
    }
    return false;
}

static uint32_t passed_over(const branch *at)
{
    return is_switch(at) ? at->tried & ~(1U << at->made.choice.value) : 0;
}

/* A thread whose touches do not fit stays awake, which only costs runs. */
void tree_list_sleepers(const tree *walk, sim_request *request, sim_touch *out_sleeping)
{
    bool has_any = walk->depth > 0 && is_reduced(walk);
    const branch *at = has_any ? switch_before(walk, walk->path[walk->depth - 1].made.move) : NULL;
    if (!at) {
        return;
    }
    request->asleep_from = at->made.move;
    for (uint32_t unlisted = at->asleep | passed_over(at); unlisted; at--) {
        uint32_t threads = unlisted & passed_over(at);
        unlisted &= ~threads;
        if (request->sleeping_count + at->touch_count > SIM_MAX_SLEEPING) {
            continue;
        }
        request->asleep |= (uint16_t)threads;
        for (size_t i = 0; i < at->touch_count; i++) {
            if (threads >> at->touches[i].thread & 1) {
                out_sleeping[request->sleeping_count++] = at->touches[i];
            }
        }
    }
}

sim_choice *tree_script(const tree *walk, uint32_t *out_length)
{
    sim_choice *script = allocate(walk->depth + 1, sizeof *script);
    *out_length = 0;
    for (size_t i = 0; i < walk->depth; i++) {
        if (is_unusual(&walk->path[i])) {
            script[(*out_length)++] = walk->path[i].made.choice;
        }
    }
    qsort(script, *out_length, sizeof *script, in_script_order);
    return script;
}

void tree_free(tree *walk)
{
    for (size_t i = 0; i < walk->depth; i++) {
        free(walk->path[i].touches);
    }
    free(walk->path);
}

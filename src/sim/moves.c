#include "moves.h"

#include "run.h"

bool rondo__sim_exhaustive;

static bool logging;
static bool rested;
static uint32_t asleep;

void rondo__sim_moves_start(void)
{
    sim_exchange *exchange = rondo__sim_exchange;
    rondo__sim_exhaustive = exchange->plan.rounds > 0;
    logging = exchange->request.log_moves;
    if (logging) {
        exchange->moves[0] = (sim_move){.runnable = 1};
        exchange->reply.move_count = 1;
    }
}

static void wake_rivals_of(const sim_touch *touch)
{
    const sim_exchange *exchange = rondo__sim_exchange;
    for (size_t i = 0; asleep && i < exchange->request.sleeping_count; i++) {
        if (sim_touches_conflict(touch, &exchange->sleeping[i])) {
            asleep &= ~(1U << exchange->sleeping[i].thread);
        }
    }
}

void rondo__sim_touch(const void *object, sim_aspect aspect, unsigned modes)
{
    if (!logging) {
        return;
    }
    sim_exchange *exchange = rondo__sim_exchange;
    sim_touch touch = {.object = (uint64_t)(uintptr_t)object * SIM_ASPECT_COUNT + aspect,
                       .thread = (uint8_t)rondo__sim_self->number,
                       .modes = (uint8_t)modes};
    wake_rivals_of(&touch);
    uint32_t at = exchange->moves[exchange->reply.move_count - 1].first_touch;
    while (at < exchange->reply.touch_count && exchange->touches[at].object != touch.object) {
        at++;
    }
    if (at < exchange->reply.touch_count) {
        exchange->touches[at].modes |= touch.modes;
    } else if (at < SIM_MAX_TOUCHES) {
        exchange->touches[exchange->reply.touch_count++] = touch;
    } else {
        rondo__sim_unsupported("so many accesses in one execution of an exhaustive search");
    }
}

static void touch_for_block(const sim_deed *deed)
{
    if (deed->kind == SIM_WAIT_CONDITION || deed->kind == SIM_WAIT_FUTEX) {
        rondo__sim_touch(deed->object, SIM_ASPECT_WAITERS, SIM_WRITES);
    } else if (deed->kind >= SIM_WAIT_DESCRIPTORS) {
        rondo__sim_touch(deed->object, SIM_ASPECT_VALUE, SIM_READS);
    }
}

void rondo__sim_touch_for(const sim_deed *deed)
{
    sim_operation operation = deed->operation;
    if (operation == SIM_OP_BLOCKED) {
        touch_for_block(deed);
    } else if (operation == SIM_OP_WAKE) {
        rondo__sim_touch(deed->object, SIM_ASPECT_WAITERS, deed->value ? SIM_WRITES : SIM_READS);
    } else if (operation == SIM_OP_RELEASE) {
        rondo__sim_touch(deed->object, SIM_ASPECT_VALUE, SIM_WRITES | SIM_UNLOCKS);
    } else if (operation == SIM_OP_CREATE) {
        rondo__sim_touch(NULL, SIM_ASPECT_THREAD, SIM_WRITES); /* their order numbers them */
    } else if (sim_is_access(operation)) {
        rondo__sim_touch(deed->object, SIM_ASPECT_VALUE,
                         sim_is_write(operation) ? SIM_WRITES : SIM_READS);
    }
}

void rondo__sim_moves_note_rest(void)
{
    rested = true;
}

static bool is_asleep(const sim_thread *thread)
{
    return asleep && asleep >> thread->number & 1;
}

sim_thread *rondo__sim_moves_awake(const sim_turn *turn, sim_thread *usual)
{
    sim_thread *chosen = usual;
    for (size_t i = 0; i < turn->runnable->count && is_asleep(chosen); i++) {
        chosen = turn->runnable->items[i];
    }
    return chosen;
}

void rondo__sim_moves_begin(const sim_turn *turn, const sim_thread *chosen)
{
    sim_exchange *exchange = rondo__sim_exchange;
    if (!logging) {
        return;
    }
    if (is_asleep(chosen)) {
        rondo__sim_run_judge(SIM_REDUNDANT);
        rondo__sim_exit(0);
    }
    if (exchange->reply.move_count == exchange->request.asleep_from) {
        asleep = exchange->request.asleep;
    }
    sim_move move = {.first_touch = exchange->reply.touch_count,
                     .asleep = (uint16_t)asleep,
                     .thread = (uint8_t)chosen->number,
                     .after_rest = rested};
    for (size_t i = 0; i < turn->runnable->count; i++) {
        move.runnable |= (uint16_t)(1U << turn->runnable->items[i]->number);
    }
    exchange->moves[exchange->reply.move_count++] = move;
    rested = false;
}

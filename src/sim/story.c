#include "story.h"

#include "run.h"

#include <sys/uio.h>
#include <unwind.h>

/* A long computation must not push all else out of the ring. */
enum { MAX_PLAIN_PER_STEP = 48, RING_SIZE = SIM_STORY_EPISODES - SIM_OLD_SURPRISES };

static sim_episode ring[RING_SIZE];
static uint64_t added;
static sim_episode old_surprises[SIM_OLD_SURPRISES]; /* the last that fell out of the ring */
static uint64_t rescued;
static sim_episode *unsettled;
static unsigned plain_in_step;

typedef struct unwinding {
    sim_place *place;
    const void *first;
    size_t count;
} unwinding;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
    unwinding *state = argument;
    void *address = (void *)_Unwind_GetIP(context);
    if (state->count > 0 || address == state->first) {
        state->place->addresses[state->count++] = address;
    }
    return state->count < SIM_PLACE_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* A call from a library that lacks the sanitizer, such as libstdc++, leaves no trace of the line
 * that called the library. */
static void unwind_into(sim_place *place)
{
    sim_thread *self = rondo__sim_self;
    rondo__sim_self = NULL;
    _Unwind_Backtrace(add_frame, &(unwinding){place, place->addresses[0], 0});
    rondo__sim_self = self;
}

void rondo__sim_story_start(void)
{
    added = rescued = 0;
    unsettled = NULL;
    if (rondo__sim_exchange->request.narration == SIM_NARRATE_ALL) {
        /* The unwinder's first use runs a pthread_once, which would order two threads. */
        unwind_into(&(sim_place){0});
    }
}

/* By the kernel, since the address may be a bad one. */
static void fetch_value(sim_episode *episode)
{
    struct iovec to = {&episode->deed.value, episode->deed.size};
    struct iovec from = {(void *)episode->deed.object, episode->deed.size};
    episode->has_value = episode->deed.size <= sizeof episode->deed.value &&
                         SIM_SYSCALL(SYS_process_vm_readv, rondo__sim_process_id(), (long)&to, 1,
                                     (long)&from, 1) > 0;
}

void rondo__sim_story_settle(void)
{
    if (unsettled) {
        fetch_value(unsettled);
        unsettled = NULL;
    }
}

/* Plain accesses and unwinding are slow, and wasted on steps that will not stay in the ring. */
static bool wants_details(void)
{
    const sim_request *request = &rondo__sim_exchange->request;
    uint64_t end = request->stop_at ? request->stop_at : rondo__sim_exchange->plan.steps;
    return request->narration == SIM_NARRATE_ALL && rondo__sim_run_steps() + RING_SIZE >= end;
}

static sim_episode *next_in_ring(void)
{
    sim_episode *episode = &ring[added % RING_SIZE];
    if (added++ >= RING_SIZE && sim_is_surprise(&episode->deed)) {
        old_surprises[rescued++ % SIM_OLD_SURPRISES] = *episode;
    }
    return episode;
}

void rondo__sim_story_add(const sim_deed *deed)
{
    bool plain = deed->operation == SIM_OP_READ || deed->operation == SIM_OP_WRITE;
    if (rondo__sim_exchange->request.narration == SIM_NARRATE_NOTHING ||
        (plain && !wants_details())) {
        return;
    }
    rondo__sim_story_settle();
    bool same_step = added && ring[(added - 1) % RING_SIZE].step == rondo__sim_run_steps();
    plain_in_step = same_step ? plain_in_step + plain : 0;
    if (plain && plain_in_step > MAX_PLAIN_PER_STEP) {
        return;
    }
    sim_episode *episode = next_in_ring();
    episode->step = rondo__sim_run_steps();
    episode->thread = rondo__sim_self->number;
    episode->has_value = deed->size <= sizeof deed->value;
    episode->deed = *deed;
    rondo__sim_place_of(&rondo__sim_self->calls, &episode->place);
    const void *innermost = episode->place.addresses[0];
    if (wants_details() && innermost && !rondo__sim_is_instrumented(innermost)) {
        unwind_into(&episode->place);
    }
    if (deed->operation == SIM_OP_READ) {
        fetch_value(episode);
    } else if (deed->operation == SIM_OP_WRITE) {
        episode->has_value = false;
        unsettled = episode;
    }
}

static size_t at_most(uint64_t count, size_t limit)
{
    return count < limit ? count : limit;
}

size_t rondo__sim_story_length(void)
{
    return at_most(rescued, SIM_OLD_SURPRISES) + at_most(added, RING_SIZE);
}

const sim_episode *rondo__sim_story_at(size_t index)
{
    size_t old = at_most(rescued, SIM_OLD_SURPRISES);
    if (index < old) {
        return &old_surprises[(rescued - old + index) % SIM_OLD_SURPRISES];
    }
    return &ring[(added - at_most(added, RING_SIZE) + index - old) % RING_SIZE];
}

bool rondo__sim_story_find_write(size_t *index)
{
    const void *object = rondo__sim_story_at(*index)->deed.object;
    for (size_t at = *index; at-- > 0;) {
        const sim_deed *earlier = &rondo__sim_story_at(at)->deed;
        if (earlier->object == object && sim_is_write(earlier->operation) && earlier->size > 0) {
            *index = at;
            return true;
        }
    }
    return false;
}

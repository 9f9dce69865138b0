/* src/base/lock.c, once.c and ranges.c: mutual exclusion, one-time initialisation and
 * Left-Right. */
#include "model.h"

#include "base/lock.h"
#include "base/once.h"
#include "base/ranges.h"

static rondo__lock lock = RONDO_LOCK_INIT(RONDO__RANK_QUEUE);
static int turns;

static void take_turn(int place)
{
    (void)place;
    RONDO_LOCK(&lock);
    turns++;
    RONDO_UNLOCK(&lock);
}

static void lock_by_three(void)
{
    RACE_WITHOUT_HEAPS(take_turn, take_turn, take_turn);
    CHECK(turns == 3);
}

static rondo__once once;
static int attempts;
static int failing_attempts;

static rondo_status attempt(void *data)
{
    (void)data;
    return attempts++ < failing_attempts ? RONDO_ERR_NO_MEMORY : RONDO_OK;
}

static void use(int place)
{
    (void)place;
    if (rondo__once_run(&once, attempt, NULL) == RONDO_OK) {
        CHECK(attempts == failing_attempts + 1);
    }
}

static void once_by_three(void)
{
    RACE_WITHOUT_HEAPS(use, use, use);
    CHECK(attempts == 1);
}

static void once_after_failure(void)
{
    failing_attempts = 1;
    RACE_WITHOUT_HEAPS(use, use);
    CHECK(attempts == 2);
}

static rondo__ranges ranges;
static rondo__span span;

static void change_ranges(int place)
{
    (void)place;
    span = (rondo__span){64, 128};
    CHECK(rondo__ranges_insert(&ranges, &span));
    rondo__ranges_remove(&ranges, &span);
    span = (rondo__span){0, 0};
}

static void search_ranges(int place)
{
    (void)place;
    rondo__ranges_reader visit = rondo__ranges_enter(&ranges);
    const rondo__span *found = rondo__ranges_find(visit, 100, 1);
    CHECK(!found || found->begin == 64);
    rondo__ranges_leave(visit);
}

/* Each reader has a stripe of its own. */
static void search_vs_change(void)
{
    RACE_WITHOUT_HEAPS(change_ranges, search_ranges, search_ranges);
}

/* Threads take the two stripes in turn, so the first and the third reader share one. */
static void shared_stripe_vs_change(void)
{
    search_ranges(0);
    RACE_WITHOUT_HEAPS(search_ranges, search_ranges);
    search_vs_change();
}

const harness lock_harnesses[] = {
    HARNESS(lock_by_three, NULL, NO_MISHAPS),
    HARNESS(once_by_three, NULL, ONE_MISHAP),
    HARNESS(once_after_failure, ONE_MISHAP, ONE_MISHAP),
    HARNESS(search_vs_change, NULL, ONE_MISHAP),
    HARNESS(shared_stripe_vs_change, NULL, ONE_MISHAP),
    {0},
};

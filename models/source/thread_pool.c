/* src/base/run_queue.c and thread_pool.c: the workers' queues, and sleeping against waking. A lost
 * wake-up shows as a deadlock. */
#include "model.h"

#include "base/thread_pool.h"

enum { MOST = 4 };

typedef struct item {
    rondo__link link;
    int pushed;
    int taken;
} item;

static rondo__run_queue run_queues[3];
static rondo__thread_pool thread_pool = {.run_queues = run_queues, .run_queue_count = 1};
static item items[MOST];

static rondo__link *fill(int place)
{
    items[place].pushed = 1;
    return &items[place].link;
}

static void count(rondo__link *link)
{
    item *taken = (item *)link;
    CHECK(taken->pushed && taken->taken++ == 0);
}

static void push(int place)
{
    rondo__run_queue_push(run_queues, fill(place));
}

static void take(int place)
{
    (void)place;
    rondo__link *link = rondo__run_queue_take(run_queues, NULL, NULL);
    if (link) {
        count(link);
    }
}

static void expect_each_taken_once(void)
{
    while (rondo__run_queue_has_work(run_queues)) {
        take(0);
    }
    for (int i = 0; i < MOST; i++) {
        CHECK(items[i].taken == items[i].pushed);
    }
}

static void push_vs_take(void)
{
    RACE_WITHOUT_HEAPS(push, push, take, take);
    expect_each_taken_once();
}

static void look(int place)
{
    (void)place;
    CHECK(rondo__run_queue_has_work(run_queues));
}

/* One of the two entries is always left, wherever it is on its way. */
static void look_vs_take(void)
{
    push(0);
    push(1);
    RACE_WITHOUT_HEAPS(take, look);
    expect_each_taken_once();
}

static void offer(int place)
{
    rondo__thread_pool_push(&thread_pool, 0, fill(place));
}

static void offer_two(int place)
{
    offer(place);
    offer(place + 1);
}

/* It takes one piece of work and never comes back, like a worker with a long kernel. */
static void work(int place)
{
    (void)place;
    count(rondo__worker_find(&(rondo__worker){.thread_pool = &thread_pool}));
}

/* Each role starts once those before it are at rest. */
static void work_then_offer(int place)
{
    for (int i = 0; i < place; i++) {
        await_rest();
    }
    (place < 2 ? work : offer_two)(place);
}

static void sleep_vs_wake(void)
{
    RACE_WITHOUT_HEAPS(offer, work);
    expect_each_taken_once();
}

/* The second push may find the first worker searching, which must then wake the other. */
static void last_searcher_wakes_another(void)
{
    RACE_WITHOUT_HEAPS(work_then_offer, work_then_offer, work_then_offer);
    expect_each_taken_once();
}

/* Both places for scanners belong to workers that never run again. */
static void stand_by_vs_wake(void)
{
    thread_pool.run_queue_count = 3;
    thread_pool.scanners = 2;
    sleep_vs_wake();
    CHECK(thread_pool.scanners == 2);
}

static uint64_t leaving_ns;

/* It hands back any work that it finds, and does not return for it. */
static void leave(int place)
{
    (void)place;
    await_rest();
    rondo__link *link =
        rondo__worker_find_until(&(rondo__worker){.thread_pool = &thread_pool}, leaving_ns);
    if (link) {
        await_rest();
        rondo__thread_pool_push(&thread_pool, 0, link);
    }
}

static void offer_as_it_leaves(int place)
{
    _Atomic uint32_t never_woken = 0;
    rondo__futex_wait(&never_woken, 0, leaving_ns);
    offer(place);
}

/* A push may rely on the worker that is leaving, which must then wake the one that stays. */
static void leave_vs_wake(void)
{
    leaving_ns = rondo__now_ns() + UINT64_C(3600000000000); /* long after both are asleep */
    RACE_WITHOUT_HEAPS(work, leave, offer_as_it_leaves);
    expect_each_taken_once();
    CHECK(thread_pool.state == 0 && thread_pool.wake_ups == 0);
}

const harness thread_pool_harnesses[] = {
    HARNESS(push_vs_take, NO_MISHAPS, ONE_MISHAP),
    HARNESS(look_vs_take, ONE_MISHAP, ONE_MISHAP),
    HARNESS(sleep_vs_wake, ONE_MISHAP, ONE_MISHAP),
    HARNESS(last_searcher_wakes_another, NULL, ONE_STALE_LOAD),
    HARNESS(stand_by_vs_wake, NULL, ONE_STALE_LOAD),
    HARNESS(leave_vs_wake, NULL, ONE_STALE_LOAD),
    {0},
};

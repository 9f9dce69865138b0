/* The layout and lifetime of an event. A command is an event with its work attached, in one block:
 *
 *     | rondo_event, one cache line | work | extras, if any | an edge for each dependency |
 *
 * chain.h says how events order each other. */
#ifndef RONDO_CORE_EVENT_EVENT_H
#define RONDO_CORE_EVENT_EVENT_H

#include "core/command/work.h"
#include "core/event/job.h"
#include "core/event/outcome.h"

#include <rondo/event.h>

/* An event's state word.
 *     pending:  the newest edge to a successor, or 0; plus SLEEPER if a waiter may be asleep
 *     complete: DONE, for ever */
enum { RONDO__DONE = 1, RONDO__SLEEPER = 2 };

/* The stages of a pending event. A command that runs nothing on the host skips RUNNING. FINISHING
 * says that its group is being counted down; see phase.c. */
enum { RONDO__WAITING, RONDO__RUNNING, RONDO__FINISHING };

/* An event's flags. */
enum {
    RONDO__IN_ORDER = 1 << 0, /* a command of an in-order queue */
    RONDO__PROFILED = 1 << 1,
    RONDO__HAS_CLEANUP = 1 << 2,
    RONDO__STREAMED = 1 << 3,      /* has an issue event; see issue.h */
    RONDO__OBSERVED = 1 << 4,      /* has a tag; see hooks.h */
    RONDO__TIMES_UNASKED = 1 << 5, /* profiled only for the trace */
};

/* From this bit up, `references` counts the pins of tail.h. */
#define RONDO__EVENT_PIN (UINT64_C(1) << 50)

struct rondo_event {
    rondo__job job;
    _Atomic uintptr_t state;
    _Atomic uint64_t references;    /* handles, tails, and one while pending; also see tail.h */
    _Atomic rondo__outcome outcome; /* final once the state is DONE */
    rondo_queue *queue;             /* NULL unless a command; alive while that is pending */
    rondo_event *group;             /* the batch or phase that counts it; see phase.c */
    _Atomic uint32_t woken;         /* the futex that waiters sleep on */
    _Atomic uint8_t stage;
    uint8_t flags;
    uint16_t extras_offset; /* 0 if it has none */
};

_Static_assert(sizeof(rondo_event) == RONDO__CACHE_LINE, "an event is one cache line");

/* Optional fields, which most commands do without. */
typedef struct rondo__extras {
    void (*cleanup)(void *data);
    void *cleanup_data;
    rondo__signals unblocked; /* by the submitter, if there is a cleanup */
    uint64_t submit_ns, start_ns, end_ns;
    rondo_event *issue; /* a reference, if the command is streamed */
    char label[];
} rondo__extras;

/* Makes a pending event in a block of `bytes`. `references` includes the one that completion drops.
 * NULL when out of memory. */
rondo_event *rondo__event_create(rondo__kind kind, size_t bytes, uint32_t references);
void rondo__event_init(rondo_event *event, rondo__kind kind, uint32_t references);

/* Frees an event that nobody else can reach, whatever its count. */
void rondo__event_destroy(rondo_event *event);

static inline rondo_event *rondo__event_retain(rondo_event *event)
{
    if (event) {
        /* relaxed: the caller has a reference already. */
        atomic_fetch_add_explicit(&event->references, 1, memory_order_relaxed);
    }
    return event;
}

/* Subtracts `count` references. True if they were the last, and the caller must destroy the
 * event. */
static inline bool rondo__event_subtract_references(rondo_event *event, uint64_t count)
{
    /* acq_rel: every holder's use comes before the free. The last holder need not write. */
    if (atomic_load_explicit(&event->references, memory_order_acquire) == count) {
        return true;
    }
    const uint64_t before =
        atomic_fetch_sub_explicit(&event->references, count, memory_order_acq_rel);
    RONDO_ASSERT(before % RONDO__EVENT_PIN >= count % RONDO__EVENT_PIN,
                 "an event's reference count underflowed");
    return before == count;
}

static inline void rondo__event_drop(rondo_event *event, uint64_t count)
{
    if (rondo__event_subtract_references(event, count)) {
        rondo__event_destroy(event);
    }
}

static inline void rondo__event_release(rondo_event *event)
{
    if (event) {
        rondo__event_drop(event, 1);
    }
}

static inline bool rondo__event_is_done(const rondo_event *event)
{
    /* acquire: pairs with the exchange that completes it, in chain.c. */
    return atomic_load_explicit(&event->state, memory_order_acquire) == RONDO__DONE;
}

/* For the owner of the event's job, or a thread that has seen the event done. */
static inline rondo__outcome rondo__event_outcome(const rondo_event *event)
{
    /* relaxed: `pending_count` or `state` has ordered it. */
    return atomic_load_explicit(&event->outcome, memory_order_relaxed);
}

static inline void *rondo__event_work(const rondo_event *event)
{
    return (void *)(event + 1);
}

static inline rondo__extras *rondo__event_extras(const rondo_event *event)
{
    return (rondo__extras *)(void *)((char *)event + event->extras_offset);
}

/* NULL if it has none. */
static inline const char *rondo__event_label(const rondo_event *event)
{
    const bool labelled = event->extras_offset && rondo__event_extras(event)->label[0];
    return labelled ? rondo__event_extras(event)->label : NULL;
}

#endif

/* The lock-free dependency graph between events.
 *
 * An event's state word heads a Treiber stack of edges to its successors. Adding an edge is a
 * compare-and-swap on that word, and completing the event exchanges DONE into it. So an edge is
 * either in the list that the completer takes, or was never added because its adder saw DONE.
 * Either way exactly one thread counts it down, and the thread that takes a command's pending count
 * to zero starts the command.
 *
 * Reclamation. An edge lies in its successor's block, which lives at least until the successor is
 * complete, and so until the edge has been counted down. Whoever adds an edge holds a reference to
 * the predecessor.
 *
 * ABA. Edges are only pushed, and then taken all at once, so the word never repeats a value.
 *
 * Progress. Adding an edge is lock-free. Completing is a loop over a list of ready events, without
 * recursion. Kernels, host tasks and cleanups go to other threads, but a command for a stream is
 * issued on the completing thread. That calls the driver, which may block, and the callback of a
 * native command. */
#ifndef RONDO_CORE_EVENT_CHAIN_H
#define RONDO_CORE_EVENT_CHAIN_H

#include "core/event/event.h"
#include "core/upcalls/hooks.h"

typedef struct rondo__edge {
    struct rondo__edge *next;
    uintptr_t successor; /* plus RONDO__ORDER_ONLY */
} rondo__edge;

typedef enum rondo__edge_kind { RONDO__CARRIES_FAILURE, RONDO__ORDER_ONLY } rondo__edge_kind;

/* The top of the stack of edges in a pending event's state word, or NULL. */
static inline rondo__edge *rondo__first_edge(uintptr_t state)
{
    return (rondo__edge *)(state & ~(uintptr_t)RONDO__SLEEPER);
}

static inline rondo_event *rondo__edge_successor(const rondo__edge *edge)
{
    return (rondo_event *)(edge->successor & ~(uintptr_t)RONDO__ORDER_ONLY);
}

/* Adds a new event's edges: call begin, then add for each dependency but the last, then end. */
typedef struct rondo__edge_builder {
    rondo_event *event;
    rondo__edge *edge; /* the next unused one */
    uint32_t unused;
    uint32_t capacity;
    bool is_lazy; /* do not expedite the poller for a dependency */
} rondo__edge_builder;

/* `edges` has room for each added dependency that was pending before this call, and one more. */
static inline rondo__edge_builder rondo__edge_builder_begin(rondo_event *event, rondo__edge *edges,
                                                            uint32_t capacity)
{
    /* relaxed: the first edge publishes it. */
    atomic_store_explicit(&event->job.pending_count, capacity, memory_order_relaxed);
    return (rondo__edge_builder){event, edges, capacity, capacity, false};
}

/* Call this before the first edge, to make a streamed command also wait for its op to retire. */
static inline void rondo__edge_builder_hold(rondo__edge_builder *edge_builder)
{
    atomic_store_explicit(&edge_builder->event->job.pending_count, ++edge_builder->capacity,
                          memory_order_relaxed);
    edge_builder->is_lazy = true; /* a stream orders it */
}

/* A NULL `dependency` adds nothing. */
void rondo__edge_builder_add(rondo__edge_builder *edge_builder, rondo_event *dependency,
                             rondo__edge_kind kind);

/* Adds the last dependency, and starts the event if none is pending. From here on the event may
 * complete, and be freed unless the caller has a reference. */
void rondo__edge_builder_end(rondo__edge_builder *edge_builder, rondo_event *dependency,
                             rondo__edge_kind kind);

/* Completes an event whose job the caller owns, and starts all that this makes ready. */
void rondo__event_complete(rondo_event *event);

/* Counts down a batch or phase by `count`, and completes any that reach zero. */
void rondo__group_count_down(rondo_event *group, uint32_t count);

/* Call these before and after a command's work. Set its outcome before the second. */

static inline void rondo__command_will_run(rondo_event *command)
{
    /* relaxed: rondo_event_is_running orders nothing. */
    atomic_store_explicit(&command->stage, RONDO__RUNNING, memory_order_relaxed);
    if (command->flags & RONDO__PROFILED) {
        rondo__event_extras(command)->start_ns = rondo__now_ns();
    }
}

static inline void rondo__command_has_ended(rondo_event *command)
{
    if (command->flags & RONDO__PROFILED) {
        rondo__event_extras(command)->end_ns = rondo__now_ns();
    }
}

/* Notes the end, has any cleanup callbacks called, and completes the command. */
void rondo__command_did_run(rondo_event *command);

/* The same, for one that starts and ends at once. */
void rondo__command_ran_nothing(rondo_event *command);

/* For a back end with streams: the device has run the command, and its times are set. */
void rondo__command_retire(rondo_event *command);

/* For a thread that may run callbacks: calls those that rondo__command_did_run left for it. */
void rondo__command_clean_up(rondo_event *command);

/* A hint: the answer may be out of date at once. */
static inline bool rondo__event_has_successor(const rondo_event *event)
{
    return atomic_load_explicit(&event->state, memory_order_relaxed) > RONDO__SLEEPER;
}

#endif

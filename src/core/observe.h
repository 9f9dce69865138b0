/* The one seam through which inspect/ sees the runtime. inspect/ defines these functions, and
 * nothing that they do changes what a command does or when it may run.
 *
 * With no observer on, each use below is one test of a byte that is already at hand. */
#ifndef RONDO_CORE_OBSERVE_H
#define RONDO_CORE_OBSERVE_H

#include "core/event.h"
#include "core/logical.h"
#include "core/request.h"
#include "core/resource.h"

struct rondo__block;

enum {
    RONDO__HAZARDS = 1 << 0,
    RONDO__LEAKS = 1 << 1,
    RONDO__PENDING = 1 << 2, /* set with either of those; submissions then take the queue's lock */
    RONDO__TRACE = 1 << 3,
};

/* Those that are on. Set at first use, before any handle exists. */
extern uint8_t rondo__observers __attribute__((visibility("hidden")));

void rondo__observers_start(void);

#define RONDO_OBSERVE_IF(condition, call) (__builtin_expect(!!(condition), 0) ? (call) : (void)0)
#define RONDO_OBSERVE(call) RONDO_OBSERVE_IF(rondo__observers, call)
#define RONDO_OBSERVE_EVENT(event, call) RONDO_OBSERVE_IF((event)->flags &RONDO__OBSERVED, call)

/* Events. An observed one has a tag, which starts as zero, just before its extras. */

enum { RONDO__TAG_BYTES = 32 };

static inline void *rondo__event_tag(const rondo_event *event)
{
    return (char *)rondo__event_extras(event) - RONDO__TAG_BYTES;
}

/* As rondo__event_create, for an event that is no command, but that users can depend on. */
rondo_event *rondo__observe_create(rondo__kind kind, size_t bytes, uint32_t references,
                                   const void *site);
#define RONDO_CREATE_OBSERVED(kind, bytes, references, site)                                       \
    (rondo__observers ? rondo__observe_create(kind, bytes, references, site)                       \
                      : rondo__event_create(kind, bytes, references))

/* A command has taken its place, and then is about to be linked. Only the second holds no lock. */
void rondo__observe_placed(rondo_event *command);
void rondo__observe_submitted(rondo_event *command, const rondo__request *request,
                              const rondo_options *options, rondo_event *external);

/* A join is about to be linked. Either dependency may be NULL. */
void rondo__observe_joined(rondo_event *join, rondo_event *first, rondo_event *second);

/* Each comes just before what it names. */
void rondo__observe_cleanup(const rondo_event *command);
void rondo__observe_completion(rondo_event *event);
void rondo__observe_destruction(rondo_event *event);

/* The host has learned that the event is complete. */
void rondo__observe_seen(const rondo_event *event);

static inline void rondo__event_seen(const rondo_event *event)
{
    RONDO_LOGICALLY(rondo__logical_see(event));
    RONDO_OBSERVE_EVENT(event, rondo__observe_seen(event));
}

/* A wait on an event or a queue, or a poll of an out-of-order queue. */
typedef struct rondo__wait {
    const char *call; /* NULL for a poll */
    const rondo_queue *queue;
    const rondo_event *event;
    bool complete; /* set by the waiter, once all that it covers is */

    /* The observers' */
    struct rondo__wait *next;
    struct rondo__moment *covered;
    uint64_t begin_ns;
    int thread;
} rondo__wait;

void rondo__observe_wait(rondo__wait *wait, const char *call, const rondo_queue *queue,
                         const rondo_event *event);
void rondo__observe_waited(rondo__wait *wait);

static inline void rondo__wait_ends(rondo__wait *wait)
{
    RONDO_OBSERVE(rondo__observe_waited(wait));
}

/* Declares a wait that lasts to the end of the block. It stands before the queue is read. */
#define RONDO_OBSERVE_WAIT(wait, call, queue, event)                                               \
    __attribute__((cleanup(rondo__wait_ends))) rondo__wait wait;                                   \
    RONDO_OBSERVE(rondo__observe_wait(&(wait), call, queue, event))

/* Queues. `queue->observed` is the observers'. */

void rondo__observe_queue_made(rondo_queue *queue);
void rondo__observe_queue_labelled(const rondo_queue *queue, const char *label);
void rondo__observe_queue_gone(const rondo_queue *queue);

/* Graphs, which are seen through core/view.h */

/* Gives a reference to what a new node is to keep for the observers, or NULL. */
rondo__resource *rondo__observe_recorded(const rondo__request *request,
                                         const rondo_options *options);

/* Drops that reference, also under a lock. */
void rondo__observe_drop_note(rondo__resource *note);

/* A snapshot has been taken, to finalize or to update. No lock is held. */
void rondo__observe_snapshot(const rondo__resource *snapshot, const char *graph_name);

/* A step of a launch starts on the host, or has ended wherever it ran. */
void rondo__observe_step(const rondo__job *step, bool starts);

/* Memory */

/* rondo_free is about to free the block. */
void rondo__observe_free(const struct rondo__block *block, const void *site);

/* Whatever uses the block's addresses from now on follows all that has used them. */
void rondo__observe_reuse(const struct rondo__block *block);

/* What users hold. `noun` is such as "queue"; `bytes` is 0 unless it is memory. */

void rondo__observe_given(const void *handle, const char *noun, size_t bytes, const void *site);
void rondo__observe_count(const void *handle, int change);

#define RONDO_OBSERVE_GIVEN_AT(handle, noun, bytes, site)                                          \
    RONDO_OBSERVE_IF(rondo__observers &RONDO__LEAKS,                                               \
                     rondo__observe_given(handle, noun, bytes, site))
#define RONDO_OBSERVE_GIVEN(handle, noun) RONDO_OBSERVE_GIVEN_AT(handle, noun, 0, RONDO__CALLER)

/* Before a retain or a release. Takes NULL. */
#define RONDO_OBSERVE_COUNT(handle, change)                                                        \
    RONDO_OBSERVE_IF((handle) && rondo__observers & RONDO__LEAKS,                                  \
                     rondo__observe_count(handle, change))

#endif

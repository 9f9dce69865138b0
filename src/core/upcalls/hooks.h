/* Hooks: how src/inspect watches the runtime without the core depending on it.
 *
 * There is one table of function pointers. It is filled in at first use, before any counted handle
 * exists, and never changes afterwards. An entry that nobody needs stays NULL, and costs one
 * compare and one branch. No hook changes what a command does or when it may run.
 *
 * Two clients fill it in: the observers (RONDO_CHECK and RONDO_TRACE), and, in the build for the
 * scheduler, the code that shows each command to ThreadSanitizer as a logical thread and has its
 * kernels checked. The entries that only the second uses are compiled away in the shipped build. */
#ifndef RONDO_CORE_UPCALLS_HOOKS_H
#define RONDO_CORE_UPCALLS_HOOKS_H

#include "core/event/event.h"
#include "core/memory/resource.h"
#include "core/queue/request.h"
#include "core/upcalls/item_checker.h"

#include <stdlib.h>

struct rondo__block;

enum {
    RONDO__HAZARDS = 1 << 0,
    RONDO__LEAKS = 1 << 1,
    RONDO__PENDING = 1 << 2, /* set with any check; submissions then take the queue's lock */
    RONDO__TRACE = 1 << 3,
};

/* The observers that are on. The core tests this where an observer needs a fast path turned off. */
extern uint8_t rondo__observers __attribute__((visibility("hidden")));

/* Reads the settings, and sets rondo__observers and rondo__hooks. Defined in inspect/start.c. */
void rondo__observers_start(void);

/* The checks count users' references to most objects. A policy or a kernel may be static, or older
 * than the first use, so they are told only when it is destroyed. */
typedef enum rondo__tracking { RONDO__COUNTED, RONDO__UNCOUNTED } rondo__tracking;

/* A wait on an event or a queue, or a poll of an out-of-order queue. */
typedef struct rondo__wait {
    const char *call; /* NULL for a poll */
    const rondo_queue *queue;
    const rondo_event *event;
    bool complete; /* set by the waiter, once everything that it waits for is complete */

    /* Private to the observers */
    struct rondo__wait *next;
    struct rondo__hb_node *covered;
    uint64_t begin_ns;
    int thread;
} rondo__wait;

/* Names a logical thread: a command, or a step of a launch. All zero for any other work. */
typedef struct rondo__actor {
    const rondo_event *event;
    uint32_t part;
} rondo__actor;

/* The stages in the life of a block of memory. */
typedef enum rondo__block_news {
    RONDO__BLOCK_CREATED,
    RONDO__BLOCK_GIVEN,      /* to a live or recorded allocation, of which it may have many */
    RONDO__BLOCK_CLAIMED,    /* by a call that frees that allocation, now or later */
    RONDO__BLOCK_SCRATCHED,  /* an algorithm has submitted the last use of its scratch memory */
    RONDO__BLOCK_GIVEN_BACK, /* a free has taken effect, and the pool has the block */
    RONDO__BLOCK_DESTROYED,
    RONDO__BLOCK_RETURNED, /* to the back end, which may be later */
} rondo__block_news;

typedef struct rondo__hook_table {
    /* Events */

    /* Wraps rondo__event_create, for an event that is no command but that users can depend on. */
    rondo_event *(*create_event)(rondo__kind kind, size_t bytes, uint32_t references,
                                 const void *site);

    /* Wraps the freeing of a destroyed event's memory, which a check may delay. */
    void (*free_event)(rondo_event *event);

    /* The stages of a submission: before anything reads the request's handles; once the command has
     * its place in the queue, under the queue's lock; and before its edges are added, unlocked. */
    void (*request)(const rondo__request *request, const rondo_options *options);
    void (*placed)(rondo_event *command);
    void (*submitted)(rondo_event *command, const rondo__request *request,
                      const rondo_options *options, rondo_event *external);

    /* A join's edges are about to be added. Either dependency may be NULL. */
    void (*joined)(rondo_event *join, rondo_event *first, rondo_event *second);

    /* The command's cleanup callback is about to run. */
    void (*cleanup)(const rondo_event *command);

    /* The event is about to become complete. */
    void (*completion)(rondo_event *event);

    /* The program has learned, by a wait or a poll, that the event is complete. */
    void (*seen)(const rondo_event *event);

    /* See RONDO_OBSERVE_WAIT. */
    void (*wait)(rondo__wait *wait, const char *call, const rondo_queue *queue,
                 const rondo_event *event);
    void (*waited)(rondo__wait *wait);

    /* Queues */

    void (*queue_made)(rondo_queue *queue);
    void (*queue_labelled)(const rondo_queue *queue, const char *label);
    void (*queue_gone)(const rondo_queue *queue);

    /* Graphs, which the hooks read through view.h */

    /* Returns a reference to a note for the new node to keep. The second drops that reference, and
     * may be called under a lock. */
    rondo__resource *(*recorded)(const rondo__request *request, const rondo_options *options);
    void (*drop_note)(rondo__resource *note);

    /* A snapshot has been taken, to finalize or to update. No lock is held. */
    void (*snapshot)(const rondo__resource *snapshot, const char *graph_name);

    /* A step of a launch starts on the host, or has ended on any device. */
    void (*step)(const rondo__job *step, bool starts);

    /* Memory */

    /* `bytes` is how far kernels may reach into a block that is given. `site` is the user's call
     * that gives or claims it. Both are 0 otherwise. */
    void (*block)(const struct rondo__block *block, rondo__block_news news, size_t bytes,
                  const void *site);

    /* The first wraps rondo__system_release, which a check may delay. The second makes it release
     * all the blocks that it still holds. */
    void (*release_block)(struct rondo__block *block);
    void (*reclaim)(void);

    /* rondo_free is about to free the block. */
    void (*freeing)(const struct rondo__block *block, const void *site);

    /* Every later use of the block's addresses is ordered after all earlier uses. */
    void (*reuse)(const struct rondo__block *block);

    /* Failures */

    /* An event or queue already held the failure `kept`, so it discards `dropped`. */
    void (*displaced)(rondo__outcome kept, rondo__outcome dropped);

    /* The program has been told of the failure, or has cleared it. */
    void (*reported)(rondo__outcome outcome);

    /* The last reference to a failure's cause is gone. */
    void (*cause_gone)(struct rondo__failure *observed);

    /* Users' handles and memory. Each hook accepts a NULL handle. A use, retain or release of a
     * released handle prints a report and aborts. */

    /* The user receives a reference. `noun` is such as "queue"; `bytes` is 0 except for memory. */
    void (*given)(const void *handle, const char *noun, size_t bytes, const void *site);
    void (*use)(const char *call, const void *handle, const char *name, rondo__tracking tracking);
    void (*reference)(const char *call, const void *handle, int change, const void *site);

    /* With a `change` of -1, one reference can no longer leak: it is memory that is being freed, or
     * a handle that Rondo keeps for ever. */
    void (*count)(const void *handle, int change);

    /* An object that is RONDO__UNCOUNTED is about to be destroyed. */
    void (*expired)(const void *handle, const char *noun, const void *site);

    /* Wraps `free`; see rondo__dispose. */
    void (*dispose)(void *objects, size_t count, size_t each_bytes);

    /* Only in the build for the scheduler, from here on. None of these takes a lock or is a
     * scheduling point. `depends` must stay the first. */

    /* The event depends on `dependency`, whether or not that is still pending. */
    void (*depends)(const rondo_event *event, const rondo_event *dependency);

    /* A barrier had nothing to wait for, and the queue's latest command now stands for it. */
    void (*barrier_skipped)(const rondo_event *latest, const rondo_options *options);

    /* The runtime has found, on this thread, that the event is complete; or, for a batch or a
     * phase, that all of its members so far are. */
    void (*acquired)(const rondo_event *event);

    /* A launch, malloc or free is about to drop the resource that it holds. */
    void (*dropping_resource)(const rondo_event *holder);

    void (*destruction)(const rondo_event *event);

    /* A job's callbacks, which run on a real thread, start or have ended. */
    void (*callbacks)(const rondo__job *job, bool starts);

    /* The second wraps rondo__pieces_run, to run the pieces as the actor's logical thread. */
    rondo__actor (*actor_of)(const rondo__job *job);
    bool (*run_pieces)(rondo__actor actor, rondo__kind kind, const rondo__work *work, size_t first,
                       size_t end);

    /* Wraps rondo__condition_holds, to read the condition as the step's logical thread. */
    bool (*read_condition)(const rondo__job *step, const uint32_t *value);

    /* A loop's body has run, and its RONDO__CONDITION step is about to start again. */
    void (*repeating)(const rondo__job *step);

    /* A driver is given only the work, so the stream layer says which job, and which node of its
     * segment, this thread is issuing. A NULL job ends that. The virtual driver reads it back. */
    void (*issuing)(const rondo__job *job);
    void (*issuing_node)(uint32_t node);
    void (*actor_being_issued)(rondo__actor *out_actor);

    /* Work that a user has put on a stream starts or has ended. It may follow or precede any
     * command. */
    void (*foreign_work)(bool starts);

    const rondo__item_checker *item_checker;
} rondo__hook_table;

extern rondo__hook_table rondo__hooks __attribute__((visibility("hidden")));

#ifdef RONDO__SCHEDULED
#define RONDO__HOOKS_END sizeof(rondo__hook_table)
#else
#define RONDO__HOOKS_END offsetof(rondo__hook_table, depends)
#endif

#define RONDO_HAS_HOOK(name)                                                                       \
    (offsetof(rondo__hook_table, name) < RONDO__HOOKS_END &&                                       \
     __builtin_expect(rondo__hooks.name != NULL, 0))

/* Calls a hook if it is set, and evaluates its arguments only then. The first form is for a hook
 * that returns a value or wraps an operation, and evaluates `otherwise` if it is not set. */
#define RONDO_HOOK_OR(otherwise, name, ...)                                                        \
    (RONDO_HAS_HOOK(name) ? rondo__hooks.name(__VA_ARGS__) : (otherwise))
#define RONDO_HOOK(name, ...) RONDO_HOOK_OR((void)0, name, __VA_ARGS__)

/* Shorthands for the public calls, which supply the call's name and the place in the user's code.
 * RONDO_OBSERVE_USE is for a handle that does not pass through rondo__enter. */
#define RONDO_OBSERVE_GIVEN(handle, noun) RONDO_HOOK(given, handle, noun, 0, RONDO__CALLER)
#define RONDO_OBSERVE_RETAIN(handle) RONDO_HOOK(reference, __func__, handle, 1, RONDO__CALLER)
#define RONDO_OBSERVE_RELEASE(handle) RONDO_HOOK(reference, __func__, handle, -1, RONDO__CALLER)
#define RONDO_OBSERVE_USE(handle, name) RONDO_HOOK(use, __func__, handle, name, RONDO__COUNTED)

static inline void rondo__wait_ends(rondo__wait *wait)
{
    RONDO_HOOK(waited, wait);
}

/* Declares a wait that lasts to the end of the block. It must come before the queue is read. */
#define RONDO_OBSERVE_WAIT(variable, call, queue, event)                                           \
    __attribute__((cleanup(rondo__wait_ends))) rondo__wait variable;                               \
    RONDO_HOOK(wait, &(variable), call, queue, event)

#define RONDO_CREATE_OBSERVED(kind, bytes, references, site)                                       \
    RONDO_HOOK_OR(rondo__event_create(kind, bytes, references), create_event, kind, bytes,         \
                  references, site)

#define RONDO_RUN_PIECES(actor, ...)                                                               \
    RONDO_HOOK_OR(rondo__pieces_run(__VA_ARGS__), run_pieces, actor, __VA_ARGS__)

/* Whether the scheduler is running this thread, and so checks every access of a kernel. */
static inline bool rondo__kernels_are_checked(void)
{
    return RONDO_HAS_HOOK(item_checker) && rondo__hooks.item_checker->is_scheduled();
}

/* Frees an array of objects to which users have had handles. */
static inline void rondo__dispose(void *objects, size_t count, size_t each_bytes)
{
    RONDO_HOOK_OR(free(objects), dispose, objects, count, each_bytes);
}

/* An event that is RONDO__OBSERVED has room for the observers' data just before its extras. This
 * tag starts as zero. */
enum { RONDO__TAG_BYTES = 32 };

static inline void *rondo__event_tag(const rondo_event *event)
{
    return (char *)rondo__event_extras(event) - RONDO__TAG_BYTES;
}

#endif

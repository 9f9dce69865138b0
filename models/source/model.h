/* A harness calls the runtime's real code from a few threads, and checks what comes of it. Plain
 * data goes through each hand-over, so that the sanitizer checks its order too. */
#ifndef RONDO_MODELS_MODEL_H
#define RONDO_MODELS_MODEL_H

#include <rondo/rondo.h>

#include <stdatomic.h>
#include <stdbool.h>

typedef struct harness {
    const char *name;
    void (*run)(void);
    const char *quick; /* its bounds in .ci/run, or NULL if it is not run there */
    const char *full;  /* those in ci/soak */
} harness;

/* clang-format off */
#define HARNESS(run, quick, full) {#run, run, quick, full}
/* clang-format on */

#define ONE_MISHAP "--mishaps 1"
#define NO_MISHAPS "--mishaps 0"
#define ONE_STALE_LOAD NO_MISHAPS " --stale-loads 1"
#define ONE_PREEMPTION ONE_STALE_LOAD " --preemptions 1"

/* Each ends in an entry with no name. */
extern const harness batch_harnesses[], chain_harnesses[], thread_pool_harnesses[],
    phase_harnesses[], exit_harnesses[], first_use_harnesses[], handle_harnesses[],
    launch_harnesses[], lock_harnesses[], memory_harnesses[], slab_harnesses[], record_harnesses[],
    stream_harnesses[], tail_harnesses[];

#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))
#define MUST(call) CHECK((call) == RONDO_OK)
_Noreturn void check_failed(const char *condition, const char *file, int line);

/* `place` is the thread's position in the list, from 0. */
typedef void role(int place);

/* Runs the last on the caller and the others in new threads, all from the same instant, and waits
 * for them. Each has its heap already, since the race for those would multiply every harness's
 * executions. */
#define RACE(...) race((role *const[]){__VA_ARGS__, NULL}, true)
#define RACE_WITHOUT_HEAPS(...) race((role *const[]){__VA_ARGS__, NULL}, false)
void race(role *const *roles, bool with_heaps);

/* Returns once no other thread can run. It orders no memory. */
void await_rest(void);

/* A queue of the host, whose workers have gone to sleep. */
rondo_queue *idle_queue(uint32_t flags);

rondo_event *user_event(void);

/* Submits a command that has no work, and so needs no worker. `after` may be NULL. */
rondo_event *submit_nothing(rondo_queue *queue, rondo_event *after);

#endif

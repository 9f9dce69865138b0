#include "run.h"

#include "os.h"
#include "sanitizer.h"
#include "stack.h"
#include "thread.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

/* All relaxed: each field stands alone, and the server reads them after the run has died. */
typedef struct run_record {
    _Atomic(uint64_t) hash;
    _Atomic(uint64_t) steps;
    _Atomic(uint64_t) heartbeat;
    atomic_int verdict;
} run_record;

static run_record *record;
static int root_id; /* the process that is the run, as opposed to those that it forks */
static bool forked;
static atomic_bool line_is_due;
static atomic_int own_verdict;

bool rondo__sim_run_prepare(void)
{
    record = rondo__sim_map(sizeof *record, MAP_SHARED);
    return record != NULL;
}

sim_reply rondo__sim_run_collect(void)
{
    return (sim_reply){
        .hash = atomic_exchange_explicit(&record->hash, 0, memory_order_relaxed),
        .steps = atomic_exchange_explicit(&record->steps, 0, memory_order_relaxed),
        .verdict = atomic_exchange_explicit(&record->verdict, SIM_NO_VERDICT, memory_order_relaxed),
    };
}

static void on_fork_in_child(void)
{
    forked = true;
    if (rondo__sim_self) {
        rondo__sim_thread_forget_others();
    }
}

/* Output that explains a failure is often still in the buffer. No other thread runs, so it needs no
 * lock. A forked process leaves it alone, since it would repeat its parent's. */
static void flush_output(void)
{
    if (!forked) {
        fflush_unlocked(stdout);
    }
}

static void on_sanitizer_death(void)
{
    rondo__sim_run_judge(SIM_SANITIZER_REPORT);
    flush_output();
    rondo__sim_run_finish();
}

void rondo__sim_run_start(bool served)
{
    root_id = rondo__sim_process_id();
    atomic_init(&line_is_due, !served);
    pthread_atfork(NULL, NULL, on_fork_in_child);
    __sanitizer_set_death_callback(on_sanitizer_death);
}

void rondo__sim_run_note_step(uint64_t hash, uint64_t steps)
{
    atomic_fetch_add_explicit(&record->heartbeat, 1, memory_order_relaxed);
    if (!forked) {
        atomic_store_explicit(&record->hash, hash, memory_order_relaxed);
        atomic_store_explicit(&record->steps, steps, memory_order_relaxed);
    }
}

uint64_t rondo__sim_run_heartbeat(void)
{
    return atomic_load_explicit(&record->heartbeat, memory_order_relaxed);
}

void rondo__sim_run_step_aside(void)
{
    rondo__sim_self = NULL;
    atomic_fetch_add_explicit(&record->heartbeat, 1, memory_order_relaxed);
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    flush_output();
}

static void set_first(atomic_int *slot, sim_verdict verdict)
{
    int expected = SIM_NO_VERDICT;
    atomic_compare_exchange_strong_explicit(slot, &expected, (int)verdict, memory_order_relaxed,
                                            memory_order_relaxed);
}

void rondo__sim_run_judge(sim_verdict verdict)
{
    set_first(&own_verdict, verdict);
    set_first(&record->verdict, verdict);
}

bool rondo__sim_run_judged(void)
{
    return atomic_load_explicit(&own_verdict, memory_order_relaxed) != SIM_NO_VERDICT;
}

void rondo__sim_run_finish(void)
{
    /* By process id, since a child of vfork shares this memory and runs no fork handler. */
    if (rondo__sim_process_id() != root_id) {
        return;
    }
    rondo__sim_self = NULL;
    if (atomic_exchange_explicit(&line_is_due, false, memory_order_relaxed)) {
        rondo__sim_say("schedule: %016" PRIx64 "\n",
                       atomic_load_explicit(&record->hash, memory_order_relaxed));
    }
}

_Noreturn void rondo__sim_run_abandon(void)
{
    rondo__sim_run_finish();
    bool found_bug = atomic_load_explicit(&own_verdict, memory_order_relaxed) != SIM_UNSUPPORTED;
    rondo__sim_exit(found_bug ? SIM_EXIT_BUG : SIM_EXIT_WRONG_USE);
}

_Noreturn void rondo__sim_unsupported(const char *what)
{
    rondo__sim_run_judge(SIM_UNSUPPORTED);
    rondo__sim_run_step_aside();
    rondo__sim_say("rondo: unsupported: the scheduler does not model %s\n", what);
    rondo__sim_print_stack(NULL);
    rondo__sim_run_abandon();
}

#include "sim/report/verdict.h"

#include "protocol/wording.h"
#include "sim/kernel/report.h"
#include "sim/process/in_process.h"
#include "sim/process/tsan_interface.h"
#include "sim/process/watchdog.h"
#include "sim/report/story_select.h"
#include "sim/report/symbolize.h"
#include "sim/sched/run.h"
#include "sim/syscall/dispatch.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

static sim_run *const run = &rondo__sim_run;

static _Thread_local bool is_hidden __attribute__((tls_model("local-exec")));

static bool set_if_first(atomic_int *slot, sim_verdict verdict)
{
    int expected = SIM_NO_VERDICT;
    /* relaxed: the command reads the details only after the run's processes have ended. */
    return atomic_compare_exchange_strong_explicit(slot, &expected, (int)verdict,
                                                   memory_order_relaxed, memory_order_relaxed);
}

void rondo__sim_set_verdict(const sim_ending *ending)
{
    set_if_first(&run->verdict, ending->verdict);
    if (set_if_first(&rondo__sim_control->reply.verdict, ending->verdict)) {
        rondo__sim_control->ending = *ending;
        run->has_first_verdict = true;
    }
}

static const char *limit_behind(const sim_ending *ending)
{
    if (ending->verdict == SIM_LIVELOCK ||
        (ending->verdict == SIM_CUT_SHORT && ending->steps > 0)) {
        return "--max-steps or " SIM_ENV_MAX_STEPS;
    }
    if (ending->verdict == SIM_HANG || ending->verdict == SIM_CUT_SHORT) {
        return "--timeout";
    }
    bool by_watchdog =
        ending->obstacle == SIM_OBSTACLE_NO_STEP || ending->obstacle == SIM_OBSTACLE_BLOCKING_CALL;
    return by_watchdog ? SIM_ENV_WATCHDOG : NULL;
}

void rondo__sim_print_ending(const sim_ending *ending)
{
    rondo__sim_print("rondo: %s\n", rondo__sim_word_ending(ending).text);
    if (limit_behind(ending)) {
        rondo__sim_print("  (if the program just needs longer, raise %s)\n", limit_behind(ending));
    }
}

/* No other thread runs, so this needs no lock. A forked child does not flush, because its buffer
 * repeats what the parent had written. */
void rondo__sim_flush_output(void)
{
    if (!run->is_forked) {
        fflush_unlocked(stdout);
    }
}

static sim_verdict verdict_so_far(void)
{
    return (sim_verdict)atomic_load_explicit(&run->verdict, memory_order_relaxed);
}

/* Returns false if no debugger is attached. A tracer sees the signal although it is ignored, and
 * one that merely passes it on, as strace does, does no harm. */
static bool stop_in_debugger(void)
{
    if (!rondo__sim_is_debugged()) {
        return false;
    }
    struct sigaction previous;
    __sigaction(SIGTRAP, &(struct sigaction){.sa_handler = SIG_IGN}, &previous);
    SIM_SYSCALL(SYS_tgkill, rondo__sim_process_id(), rondo__sim_thread_id(), SIGTRAP);
    __sigaction(SIGTRAP, &previous, NULL);
    return true;
}

bool rondo__sim_run_check(void)
{
    rondo__sim_watchdog_watch(rondo__sim_self->kernel_id);
    if (run->mode == SIM_IN_PROCESS && !run->is_forked &&
        (verdict_so_far() == SIM_SANITIZER_REPORT ||
         atomic_load_explicit(&run->is_finished, memory_order_relaxed))) {
        rondo__sim_run_abort();
    }
    uint64_t *stop_at = &rondo__sim_control->request.stop_at;
    if (*stop_at == 0 || run->steps != *stop_at) {
        return false;
    }
    *stop_at = 0;
    return !stop_in_debugger();
}

static void set_reporting(bool is_reporting)
{
    atomic_store_explicit(&rondo__sim_control->reply.is_reporting, is_reporting,
                          memory_order_relaxed);
}

static void leave_scheduler(void)
{
    rondo__sim_self = NULL;
    rondo__sim_dispatch_suspend();
    rondo__sim_watchdog_watch(0);
    set_reporting(true);
}

void rondo__sim_report_begin(void)
{
    leave_scheduler();
    if (!is_hidden) {
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
        is_hidden = true;
    }
    rondo__sim_flush_output();
}

void rondo__sim_report_end(void)
{
    if (is_hidden) {
        AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
        is_hidden = false;
    }
}

static void check_against_plan(void)
{
    const sim_plan *plan = &rondo__sim_control->plan;
    if (plan->steps > 0 && verdict_so_far() != SIM_STOPPED &&
        (run->steps != plan->steps || rondo__sim_control->reply.hash != plan->hash)) {
        rondo__sim_flush_output();
        rondo__sim_print("rondo: the replay diverged from the saved schedule, %016" PRIx64 ": %s\n",
                         plan->hash, SIM_CAUSES_OF_DIVERGENCE);
        rondo__sim_exit(SIM_EXIT_WRONG_USE);
    }
}

/* A test runner only passes on its child's failure, so the child's story is the one to tell. But a
 * child with one thread may have been meant to fail, as in a death test. */
static void tell_story(void)
{
    sim_reply *reply = &rondo__sim_control->reply;
    bool has_failed = sim_is_first_process() || !run->exits_cleanly;
    if (!run->has_first_verdict && (reply->is_story_final || !has_failed)) {
        return;
    }
    /* ThreadSanitizer stops the program before the racing write, so there is no value to fetch. */
    if (verdict_so_far() != SIM_SANITIZER_REPORT) {
        rondo__sim_log_fetch_written();
    }
    rondo__sim_story_select();
    reply->is_story_final = run->has_first_verdict || run->has_created_thread;
}

void rondo__sim_run_finish(void)
{
    /* This compares process ids, because a child of vfork shares this memory and runs no fork
     * handler. */
    if (rondo__sim_process_id() != run->process_id) {
        return;
    }
    rondo__sim_report_held();
    if (atomic_exchange_explicit(&run->is_finished, true, memory_order_relaxed)) {
        rondo__sim_self = NULL;
        rondo__sim_dispatch_suspend();
        return;
    }
    leave_scheduler();
    tell_story();
    rondo__sim_mutation_finish();
    if (!sim_is_first_process()) {
        set_reporting(false);
        rondo__sim_turns_leave();
    } else if (run->mode == SIM_DIRECT) {
        rondo__sim_print("schedule: %016" PRIx64 "\n", rondo__sim_control->reply.hash);
        check_against_plan();
    }
}

_Noreturn void rondo__sim_run_abort(void)
{
    rondo__sim_run_finish();
    if (run->mode == SIM_IN_PROCESS && !run->is_forked) {
        rondo__sim_in_process_escape();
    }
    stop_in_debugger();
    rondo__sim_exit(rondo__sim_exit_status_for(verdict_so_far()));
}

int rondo__sim_exit_status_for(sim_verdict verdict)
{
    bool is_unjudged = verdict == SIM_UNSUPPORTED || verdict == SIM_CUT_SHORT;
    return is_unjudged ? SIM_EXIT_WRONG_USE : verdict == SIM_STOPPED ? 0 : SIM_EXIT_BUG;
}

_Noreturn void rondo__sim_cut_short(void)
{
    sim_ending ending = {.verdict = SIM_CUT_SHORT, .steps = run->steps};
    rondo__sim_set_verdict(&ending);
    rondo__sim_report_begin();
    rondo__sim_print_ending(&ending);
    rondo__sim_run_abort();
}

_Noreturn void rondo__sim_unsupported(const char *what)
{
    sim_ending ending = {.verdict = SIM_UNSUPPORTED, .obstacle = SIM_OBSTACLE_FEATURE};
    rondo__sim_copy_text(ending.subject.text, sizeof ending.subject.text, what);
    rondo__sim_set_verdict(&ending);
    rondo__sim_report_begin();
    rondo__sim_print_ending(&ending);
    rondo__sim_print_stack(NULL);
    rondo__sim_run_abort();
}

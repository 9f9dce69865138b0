/* A failed run cannot be unwound. Its threads stay parked for ever, and the thread that called
 * rondo_sim_explore returns to that function by siglongjmp. */
#include "sim/process/in_process.h"

#include "protocol/shell_quote.h"
#include "protocol/wording.h"
#include "sim/intercept/hook.h"
#include "sim/kernel/report.h"
#include "sim/process/control_segment.h"
#include "sim/process/environment.h"
#include "sim/process/watchdog.h"
#include "sim/report/crash.h"
#include "sim/sched/choice.h"
#include "sim/sched/run.h"
#include "sim/syscall/dispatch.h"

#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Makes a failed CMocka assertion abort. By default it would longjmp out of rondo_sim_explore. */
#define CMOCKA_SETTING "CMOCKA_TEST_ABORT"

static sigjmp_buf escape_point;
static sim_thread *explorer; /* the caller of rondo_sim_explore, while that runs */
static unsigned explorer_depth;

void rondo__sim_in_process_escape(void)
{
    if (!explorer) {
        return;
    }
    if (explorer->kernel_id == rondo__sim_thread_id()) {
        siglongjmp(escape_point, 1);
    }
    rondo__sim_token_pass(explorer);
    uint64_t all_signals = UINT64_MAX;
    SIM_SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, (long)&all_signals, 0, sizeof all_signals);
    for (;;) {
        SIM_SYSCALL(SYS_ppoll, 0);
    }
}

static void start_run(uint64_t seed)
{
    sim_control_block *control = rondo__sim_control;
    uint64_t heartbeat = atomic_load_explicit(&control->reply.heartbeat, memory_order_relaxed);
    control->reply = (sim_reply){.heartbeat = heartbeat + 1};
    control->plan.seed = seed;
    rondo__sim_run_start(SIM_IN_PROCESS);
}

static void run_body(rondo_sim_body *body, void *argument)
{
    int result = body(argument);
    if (result != 0) {
        rondo__sim_report_begin();
        rondo__sim_print("rondo: the function returned %d\n", result);
        rondo__sim_run_abort();
    }
    rondo__sim_step(SIM_OP_END, NULL);
    rondo__sim_await_quiescence();
    rondo__sim_report_held();
}

static bool has_control_character(const char *word)
{
    while ((unsigned char)*word >= ' ') {
        word++;
    }
    return *word != '\0';
}

/* Each run starts from the memory that the one before left, so a replay must repeat the whole
 * program. */
static void print_replay(void)
{
    static const char *const names[] = {SIM_ENV_MAX_STEPS, SIM_ENV_MAX_DELAY, SIM_ENV_SEQUENTIAL,
                                        SIM_ENV_CORES, SIM_ENV_WATCHDOG};
    enum { NAME_COUNT = sizeof names / sizeof *names, SETTING_BYTES = 64 };
    char settings[NAME_COUNT * SETTING_BYTES] = "";
    for (size_t i = 0; i < NAME_COUNT; i++) {
        if (rondo__sim_setting(names[i])) {
            snprintf(settings + strlen(settings), SETTING_BYTES, "%s=%" PRIu64 " ", names[i],
                     rondo__sim_number_setting(names[i], 0, UINT64_MAX, 0));
        }
    }
    char path[PATH_MAX] = "";
    char **words = rondo__sim_arguments();
    const char *program = readlink("/proc/self/exe", path, sizeof path - 1) > 0 ? path : words[0];
    bool escaped = has_control_character(program);
    for (char **word = words + 1; *word; word++) {
        escaped |= has_control_character(*word);
    }
    rondo__sim_quote_command(stderr, settings, program, words + 1, escaped);
}

static void print_failure(void)
{
    const sim_control_block *control = rondo__sim_control;
    fprintf(stderr, "story of seed %" PRIu64 ":\n", control->plan.seed);
    if (control->reply.has_story) {
        rondo__sim_write_story(stderr, &control->story);
    }
    fprintf(stderr, "schedule: %016" PRIx64 "\nreplay: ", control->reply.hash);
    print_replay();
    fputc('\n', stderr);
}

static int recover(void)
{
    rondo__sim_report_end();
    rondo__sim_self = explorer;
    explorer->wait = NULL;
    explorer->held_count = 0;
    explorer->calls.depth = explorer_depth;
    rondo__sim_thread_forget_others();
    rondo__sim_run.initialisation_count = 0;
    rondo__sim_self = NULL;
    print_failure();
    rondo__sim_self = explorer;
    explorer->signals = (sim_thread_signals){.blocked = rondo__sim_signals_hold()};
    rondo__sim_dispatch_resume();
    int verdict = atomic_load_explicit(&rondo__sim_control->reply.verdict, memory_order_relaxed);
    return rondo__sim_exit_status_for((sim_verdict)verdict);
}

static int run_seeds(rondo_sim_body *body, void *argument, uint64_t first_seed, uint64_t seeds)
{
    if (sigsetjmp(escape_point, 1)) {
        return recover();
    }
    for (uint64_t i = 0; i < seeds; i++) {
        start_run(first_seed + i);
        explorer = rondo__sim_self;
        explorer_depth = explorer->calls.depth;
        run_body(body, argument);
    }
    return 0;
}

/* Threads that outlive the last run, such as a pool's, can continue only under the scheduler. If
 * there are any, the caller stays in a last run that has no limit. */
static void leave_scheduler(void)
{
    explorer = NULL;
    rondo__sim_control->request.story_level = SIM_STORY_NONE;
    rondo__sim_control->plan.max_steps = UINT64_MAX;
    start_run(0);
    if (rondo__sim_run.threads.count == 1) {
        rondo__sim_run_release_thread();
    }
}

static const char *refusal(rondo_sim_body *body, uint64_t seeds)
{
    if (!body || seeds == 0) {
        return "it needs a function and at least one seed";
    }
    if (explorer || rondo__sim_thread_id() != rondo__sim_process_id()) {
        return "only the main thread may call it, and not from the function being explored";
    }
    if (atomic_load_explicit(&rondo__sim_run.unscheduled_threads, memory_order_relaxed) > 0) {
        return "threads that were started outside the scheduler are still running";
    }
    return rondo__sim_control || rondo__sim_segment_create() >= 0 ? NULL : "out of memory";
}

int rondo_sim_explore(rondo_sim_body *body, void *argument, uint64_t first_seed, uint64_t seeds)
{
    const char *problem = refusal(body, seeds);
    if (problem) {
        rondo__sim_print("rondo_sim_explore: %s\n", problem);
        return SIM_EXIT_WRONG_USE;
    }
    if (rondo__sim_is_requested()) {
        return body(argument) == 0 ? 0 : SIM_EXIT_BUG;
    }
    rondo__sim_read_limits(&rondo__sim_control->plan);
    rondo__sim_control->request.story_level = SIM_STORY_STEPS;
    bool had_setting = getenv(CMOCKA_SETTING) != NULL;
    setenv(CMOCKA_SETTING, "1", 0);
    cpu_set_t cores;
    long cores_size = SIM_SYSCALL(SYS_sched_getaffinity, 0, sizeof cores, (long)&cores);
    rondo__sim_stay_on_this_core();
    rondo__sim_descriptors_prepare(true);
    rondo__sim_dispatch_install();
    rondo__sim_signals_prepare();
    rondo__sim_crash_start();
    rondo__sim_watchdog_arm(true);

    int status = run_seeds(body, argument, first_seed, seeds);

    rondo__sim_watchdog_arm(false);
    rondo__sim_crash_stop();
    SIM_SYSCALL(SYS_sched_setaffinity, 0, cores_size, (long)&cores);
    leave_scheduler();
    if (!had_setting) {
        unsetenv(CMOCKA_SETTING);
    }
    return status;
}

uint32_t rondo_sim_choose(uint32_t count)
{
    if (!rondo__sim_self) {
        return 0;
    }
    SIM_PUSH_CALLER();
    rondo__sim_step(SIM_OP_CHOOSE, NULL);
    rondo__sim_progress();
    uint32_t value = rondo__sim_choose(SIM_CHOICE_VALUE, count);
    rondo__sim_emit(&(sim_event){.operation = SIM_OP_CHOOSE, .value = value});
    return value;
}

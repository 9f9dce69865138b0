/* The options, reports and manners of rondo explore. */
#include "session.h"

#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static void expect_seeds(const char *prefix, const char *options, const char *seeds)
{
    run(0,
        "rm -f log; %s rondo explore %s -- \"$SUBJECT\" log_seed log >/dev/null && "
        "echo $(sort -nu log)",
        prefix, options);
    assert_string_equal(output(), seeds);
}

static void runs_the_seeds_that_it_is_asked_for(void **state)
{
    (void)state;
    expect_seeds("", "--seeds 4", "1 2 3 4\n");
    expect_seeds("", "--seeds=' 3 ' --first-seed 9 --jobs 3", "9 10 11\n");
    expect_seeds("", "--first-seed 18446744073709551615", "18446744073709551615\n");
    expect_seeds("RONDO_SEED=42", "", "42\n");
    expect_seeds("", "--seeds 7 --shard 0/3", "1 4 7\n");
    expect_seeds("", "--seeds 7 --shard 1/3", "2 5\n");
    expect_seeds("", "--seeds 7 --shard 2/3", "3 6\n");
}

static void leaves_the_programs_options_alone(void **state)
{
    (void)state;
    run(1, "rondo explore --seeds 1 \"$SUBJECT\" fail_showing_arguments --seeds 0 -- --help");
    expect_text("  [--seeds]\n  [0]\n  [--]\n  [--help]\n");
}

static void takes_the_rank_from_each_launcher(void **state)
{
    (void)state;
    expect_seeds("SLURM_PROCID=2 SLURM_STEP_NUM_TASKS=3", "--seeds 6", "3 6\n");
    expect_seeds("PMI_RANK=1 PMI_SIZE=3 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2", "--seeds 6",
                 "2 5\n");
    expect_seeds("PMI_RANK=1 PMI_SIZE=3", "--seeds 6 --shard 0/2", "1 3 5\n");
    /* A batch script, not a step. */
    expect_seeds("SLURM_PROCID=0 SLURM_NTASKS=3", "--seeds 6", "1 2 3 4 5 6\n");
    run(2, "PMI_RANK=3 PMI_SIZE=3 rondo explore -- \"$SUBJECT\" interleave");
    expect_text("PMI_RANK is \"3\"");
}

static void time_alone_ends_the_search(void **state)
{
    (void)state;
    run(0, "rondo explore --time 0.2 -- \"$SUBJECT\" interleave");
    assert_int_equal(count_lines("ok "), 1);
    run(2, "timeout 60 rondo explore --time 0.1 -- \"$SUBJECT\" linger ids");
    expect_text("its first run had not ended");
    run(2, "timeout 60 rondo explore --time 0.1 --exhaustive -- \"$SUBJECT\" flood_for_ever");
    assert_int_equal(count_lines("not run "), 1);
}

static void jobs_do_not_change_the_finding(void **state)
{
    (void)state;
    for (int jobs = 1; jobs <= 7; jobs += 6) {
        run(0,
            "rondo explore --jobs %d --seeds 60 --keep-going -- \"$SUBJECT\" lost_wakeup | "
            "sed 's/[0-9.]* s$//' >%d.txt",
            jobs, jobs);
    }
    run(0, "cmp 1.txt 7.txt && grep '^cause: ' 1.txt");
}

static void a_clean_run_says_what_it_covered(void **state)
{
    (void)state;
    run(0, "rondo explore --seeds 40 --json r.json -- \"$SUBJECT\" interleave");
    expect_text("saw 9 of 9 reads-from pairs, and no new one in the last ");
    run(0, "grep '\"saturated\": true' r.json");
    run(0, "rondo explore --seeds 1 -- \"$SUBJECT\" interleave");
    expect_text("was still seeing new ones");
}

static void groups_failures_by_cause(void **state)
{
    (void)state;
    run(1, "rondo explore --seeds 40 --keep-going --junit r.xml -- \"$SUBJECT\" two_bugs");
    assert_int_equal(count_lines("replay: "), 2);
    assert_int_equal(count_lines("cause: deadlock: every thread is blocked at buggy.c:"), 1);
    assert_int_equal(count_lines("cause: Assertion `total == 2' failed. at buggy.c:"), 1);
    run(0, "xmllint --xpath 'concat(count(//testcase/failure), //testsuite/@tests)' r.xml");
    assert_string_equal(output(), "22\n");
}

static void each_strategy_can_run_alone(void **state)
{
    (void)state;
    static const char *const names[] = {"random-walk", "pct", "pos", "contended", "reads-from"};
    for (size_t i = 0; i < COUNT(names); i++) {
        run(1,
            "TSAN_OPTIONS=symbolize=0 rondo explore --no-shrink --strategy %s --save %s -- "
            "\"$SUBJECT\" "
            "lost_update",
            names[i], names[i]);
        run(0, "grep -x 'strategy %s' %s/*", names[i], names[i]);
    }
}

static void shared_plain_accesses_become_steps(void **state)
{
    (void)state;
    run(1, "rondo explore --ignore-races -- \"$SUBJECT\" plain_lost_update");
    expect_text("not true: plain == 2");
    expect_text("is PREEMPTED before it can write to `plain`");
    char *replay = only_line("replay: ");
    run(1, "%s", replay);
    expect_text("not true: plain == 2");
    free(replay);
    run(0, "rondo explore --ignore-races --seeds 5 -- \"$SUBJECT\" mutexes >with && "
           "rondo explore --seeds 5 -- \"$SUBJECT\" mutexes >without && "
           "test \"$(grep -o '[0-9]* steps' with)\" = \"$(grep -o '[0-9]* steps' without)\"");
}

static void shows_progress_only_on_a_terminal(void **state)
{
    (void)state;
    run(0, "rondo explore --time 0.5 -- \"$SUBJECT\" interleave");
    expect_no_text("\r");
    require_program("script");
    run(0,
        "script -qec 'rondo explore --time 0.5 -- \"$SUBJECT\" interleave' /dev/null </dev/null");
    expect_text(" pairs seen\r\033[K");
}

static void bounds_a_program_that_never_ends(void **state)
{
    (void)state;
    run(1, "rondo explore --timeout 0.3 -- \"$SUBJECT\" flood_for_ever");
    expect_text("hang: still running after 0.3 s");
    assert_in_range(strlen(output()), 1, 128 * 1024);
    run(0, "rondo explore --seeds 2 -- \"$SUBJECT\" leave_a_daemon daemons && test -s daemons && "
           "for id in $(cat daemons); do test ! -e /proc/$id || exit; done");
    run(2, "rondo explore --seeds 1 -- \"$SUBJECT\" fork_for_ever");
    expect_text("more than 1024 forks");
}

static long peak_mib(long steps)
{
    run(1, "RONDO_SEED=1 RONDO_MAX_STEPS=20000000 \"$SUBJECT\" take_many_steps %ld", steps);
    char *peak = only_line("peak: ");
    long mib = strtol(peak, NULL, 10);
    free(peak);
    return mib;
}

static void a_hang_replays_with_its_timeout(void **state)
{
    (void)state;
    run(1, "rondo explore --seeds 1 --timeout 0.3 -- \"$SUBJECT\" linger ids");
    char *replay = only_line("replay: ");
    run(1, "timeout 8 sh -c \"%s\"", replay);
    expect_text("hang: still running after 0.3 s");
    expect_line("replay: ", replay);
    free(replay);
}

static void memory_does_not_grow_with_steps(void **state)
{
    (void)state;
    long short_run = peak_mib(200000);
    assert_in_range(peak_mib(10000000), 1, short_run + 4);
}

static void the_step_limit_survives_in_the_replay(void **state)
{
    (void)state;
    run(1, "rondo explore --max-steps 20 -- \"$SUBJECT\" endless_spin");
    char *replay = only_line("replay: ");
    run(1, "%s", replay);
    expect_text("no thread has made progress in 20 steps");
    free(replay);
}

static void expect_arguments_survive(const char *arguments)
{
    run(1, "\"$SUBJECT\" fail_showing_arguments %s >direct", arguments);
    run(1, "rondo explore --json r.json --junit r.xml -- \"$SUBJECT\" fail_showing_arguments %s",
        arguments);
    char *replay = only_line("replay: ");
    run(0, "%s 2>/dev/null | cmp - direct", replay);

    json_t *report = json_load_file("r.json", 0, NULL);
    const char *in_json = "";
    assert_int_equal(json_unpack(report, "{s[{s{ss}}]}", "results", "failure", "replay", &in_json),
                     0);
    assert_string_equal(in_json, replay);
    json_decref(report);

    run(0, "xmllint --xpath 'string(//testcase/failure)' r.xml");
    char *in_xml = only_line("replay: ");
    assert_string_equal(in_xml, replay);
    free(in_xml);
    free(replay);

    run(0,
        "rm -r rondo-schedules; rondo explore -- \"$SUBJECT\" fail_showing_arguments %s | "
        "grep '^  ' >explored; rondo replay rondo-schedules/* | grep '^  ' | cmp - explored",
        arguments);
}

static void the_replay_overrides_the_environment(void **state)
{
    (void)state;
    run(1,
        "RONDO_MAX_STEPS=1 rondo explore --max-steps 1000000 -- \"$SUBJECT\" take_many_steps 100");
    char *replay = only_line("replay: ");
    run(1, "export RONDO_MAX_STEPS=1; %s", replay);
    expect_text("peak: ");
    free(replay);
    run(2, "RONDO_MAX_DELAY_MS=bad rondo explore --max-delay 2000 -- \"$SUBJECT\" exit_three");
    assert_int_equal(count_lines("rondo: "), 1);
    expect_text("RONDO_MAX_DELAY_MS is \"bad\"");
}

static void arguments_stay_text(void **state)
{
    (void)state;
    expect_arguments_survive(
        "'two words' '' \"it's\" '$HOME `id` \\ *' '<a b=\"&\">]]>' é --seeds");
    expect_arguments_survive("\"$(printf 'a\\nb\\t\\001\\377 100%% \\\\n')\" \"it's\"");
}

static void json_describes_the_finding(void **state)
{
    (void)state;
    run(1, "rondo explore --first-seed 5 --json r.json -- \"$SUBJECT\" race");
    char *printed = only_line("schedule: ");
    json_t *report = json_load_file("r.json", 0, NULL);
    const char *outcome = "";
    const char *kind = "";
    const char *seed = "";
    const char *hash = "";
    assert_int_equal(json_unpack(report, "{s[{ss s{ss ss ss}}]}", "results", "outcome", &outcome,
                                 "failure", "kind", &kind, "seed", &seed, "schedule", &hash),
                     0);
    assert_string_equal(outcome, "failed");
    assert_string_equal(kind, "race");
    assert_string_equal(seed, "5");
    assert_string_equal(hash, printed);
    json_decref(report);
    free(printed);
}

static void keeps_both_ends_of_a_flood(void **state)
{
    (void)state;
    run(1, "rondo explore --seeds 1 -- \"$SUBJECT\" flood");
    expect_text("the first line\n");
    expect_text(" bytes left out]\n");
    expect_text("the last line\n");
    assert_int_equal(count_lines("replay: "), 1);
    assert_in_range(strlen(output()), 1, 80 * 1024);
}

/* The subject and its child are gone when neither is more than a zombie. */
static void interrupt_with(const char *name, int number)
{
    run(128 + number,
        "rm -f ids; (until test -s ids; do sleep 0.02; done; kill -%s $$) & "
        "exec rondo explore --jobs 1 --json i.json -- \"$SUBJECT\" linger ids",
        name);
    run(0, "for try in $(seq 200); do alive=; for id in $(cat ids); do "
           "grep -qs 'State:.[RSD]' /proc/$id/status && alive=1; done; "
           "test -z \"$alive\" && exit; sleep 0.02; done; exit 1");
}

static void an_interrupt_leaves_no_child(void **state)
{
    (void)state;
    signal(SIGINT, SIG_DFL);
    interrupt_with("INT", SIGINT);
    run(0, "grep '\"outcome\": \"interrupted\"' i.json");
    interrupt_with("KILL", SIGKILL);
}

static void an_interrupt_keeps_what_was_found(void **state)
{
    (void)state;
    signal(SIGINT, SIG_DFL);
    run(128 + SIGINT,
        "rm -f ids; (until test -s ids; do sleep 0.02; done; kill -INT $$) & exec rondo explore "
        "--jobs 1 --keep-going --json i.json -- \"$SUBJECT\" fail_then_linger ids");
    expect_text("exit status 1; seed 1");
    char *file = only_line("saved: ");
    run(1, "grep '\"outcome\": \"failed\"' i.json && rondo replay '%s'", file);
    expect_text("exit status 1");
    free(file);
}

static void finds_the_program_as_a_shell_does(void **state)
{
    (void)state;
    run(0, "mkdir -p first/app second && ln -s \"$SUBJECT\" second/app && "
           "PATH=first:second:$PATH rondo explore --seeds 1 -- app interleave");
}

static void needs_no_standard_descriptors(void **state)
{
    (void)state;
    run(0, "rondo explore --seeds 1 -- \"$SUBJECT\" interleave <&- 2>&-");
    run(2, "rondo explore --seeds 1 -- \"$SUBJECT\" interleave >&-");
    expect_text("cannot write to standard output");
}

static void a_report_does_not_replace_the_program(void **state)
{
    (void)state;
    run(2, "cp \"$SUBJECT\" app && rondo explore --seeds 1 --html app -- ./app interleave");
    expect_text("--html and the program both name ");
    run(0, "cmp app \"$SUBJECT\"");
}

static void refuses_wrong_use_by_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"--seeds 0", "--seeds is \"0\""},
        {"--seeds ten", "--seeds is \"ten\""},
        {"--seeds", "--seeds needs a value"},
        {"--first-seed -1", "--first-seed is \"-1\""},
        {"--first-seed 18446744073709551615 --seeds 2", "--seeds goes past the last seed"},
        {"--time nan", "--time is \"nan\""},
        {"--time 5m", "--time is \"5m\""},
        {"--max-steps 1e6", "--max-steps is \"1e6\""},
        {"--jobs 100000", "--jobs is \"100000\""},
        {"--shard 2/2", "--shard is \"2/2\""},
        {"--shard 2", "--shard is \"2\""},
        {"--seeds 2 --shard 2/3", "none of the 2 seeds"},
        {"--junit absent/r.xml", "cannot write absent/r.xml"},
        {"--json .", "--json needs the name of a file"},
        {"--json r --junit r", "both name r"},
        {"--json ./r --junit r", "--junit and --json both name r"},
        {"--strategy best", "--strategy is \"best\""},
        {"--timeout 0", "--timeout is \"0\""},
        {"--max-delay 1s", "--max-delay is \"1s\""},
        {"--save absent/saved", "cannot write into \"absent/saved\""},
        {"--seed 1", "unknown option \"--seed\""},
        {"--keep", "unknown option \"--keep\""},
        {"-x", "unknown option \"-x\""},
        {"--keep-going=no", "--keep-going takes no value"},
        {"--json --seeds 5", "--json needs a value"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        run(2, "rondo explore %s -- \"$SUBJECT\" interleave", cases[i][0]);
        expect_text(cases[i][1]);
    }
    run(2, "RONDO_SEED=x rondo explore -- \"$SUBJECT\" interleave");
    expect_text("RONDO_SEED is \"x\"");
    run(2, "rondo explore --seeds 1 --json /dev/full -- \"$SUBJECT\" interleave");
    expect_text("cannot write /dev/full");
}

static void refuses_a_program_that_it_cannot_schedule(void **state)
{
    (void)state;
    run(2, "cp \"$(command -v touch)\" foreign && rondo explore -- ./foreign ran");
    expect_text("not built with rondo cc");
    run(0, "test ! -e ran");
    run(2, "rondo explore -- rondo --version");
    expect_text("not built with rondo cc");
    run(2, "rondo explore -- ./absent");
    expect_text("absent: No such file");
    run(2, "rondo explore -- /");
    expect_text("not a file");
    run(2, "rondo explore --");
    expect_text("needs a program");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_the_seeds_that_it_is_asked_for),
        cmocka_unit_test(leaves_the_programs_options_alone),
        cmocka_unit_test(takes_the_rank_from_each_launcher),
        cmocka_unit_test(time_alone_ends_the_search),
        cmocka_unit_test(jobs_do_not_change_the_finding),
        cmocka_unit_test(a_clean_run_says_what_it_covered),
        cmocka_unit_test(groups_failures_by_cause),
        cmocka_unit_test(each_strategy_can_run_alone),
        cmocka_unit_test(shared_plain_accesses_become_steps),
        cmocka_unit_test(shows_progress_only_on_a_terminal),
        cmocka_unit_test(bounds_a_program_that_never_ends),
        cmocka_unit_test(a_hang_replays_with_its_timeout),
        cmocka_unit_test(memory_does_not_grow_with_steps),
        cmocka_unit_test(the_step_limit_survives_in_the_replay),
        cmocka_unit_test(the_replay_overrides_the_environment),
        cmocka_unit_test(arguments_stay_text),
        cmocka_unit_test(json_describes_the_finding),
        cmocka_unit_test(keeps_both_ends_of_a_flood),
        cmocka_unit_test(an_interrupt_leaves_no_child),
        cmocka_unit_test(an_interrupt_keeps_what_was_found),
        cmocka_unit_test(finds_the_program_as_a_shell_does),
        cmocka_unit_test(needs_no_standard_descriptors),
        cmocka_unit_test(a_report_does_not_replace_the_program),
        cmocka_unit_test(refuses_wrong_use_by_name),
        cmocka_unit_test(refuses_a_program_that_it_cannot_schedule),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}

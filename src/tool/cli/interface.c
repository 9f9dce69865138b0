#include "tool/cli/interface.h"

#include "tool/commands/commands.h"
#include "tool/support/support.h"
#include "tool/support/values.h"

#include <stdlib.h>

#define FIELD(member) offsetof(arguments, member)
#define FLAG(member) .type = OPTION_FLAG, .field = FIELD(member)
#define TEXT(member) .type = OPTION_TEXT, .field = FIELD(member)
#define LIST(member) .type = OPTION_LIST, .field = FIELD(member)
#define SECONDS(member) .type = OPTION_SECONDS, .field = FIELD(member)
#define NUMBER(member, low, high)                                                                  \
    .type = OPTION_NUMBER, .field = FIELD(member), .lowest = (low), .highest = (high)
#define CUSTOM(function) .type = OPTION_CUSTOM, .parse = (function)
#define REPORT(member) TEXT(search.reports.member), .pass = PASS_REPORTS
#define FOREIGN .type = OPTION_FOREIGN
#define BOUND(name)                                                                                \
    NUMBER(search.within.name.most, 0, SIM_MAX_TRANSITIONS),                                       \
        .given_flag = FIELD(search.within.name.is_set), .scope = SCOPE_EXHAUSTIVE

#define GROUP(name, title)                                                                         \
    static const option_group name = {title, name##_options, COUNT(name##_options)}

static void parse_shard(arguments *given, const char *text)
{
    size_t slash = strcspn(text, "/");
    char *before = text_format("%.*s", (int)slash, text);
    uint64_t index = 0;
    uint64_t count = 0;
    if (!text[slash] || !sim_parse_number(before, &index) ||
        !sim_parse_number(text + slash + 1, &count) || index >= count) {
        fail("--shard is \"%s\", but must be I/N with I from 0 to N-1, such as 0/4", text);
    }
    given->search.shard_index = index;
    given->search.shard_count = count;
    free(before);
}

static void parse_strategy(arguments *given, const char *text)
{
    static const char *const names[] = {SIM_STRATEGIES(SIM_NAME)};
    for (sim_strategy_id strategy = SIM_RANDOM_WALK; strategy <= SIM_READS_FROM; strategy++) {
        if (is_named(text, names[strategy])) {
            given->search.strategy = strategy;
            return;
        }
    }
    if (!is_named(text, "all")) {
        fail(
            "--strategy is \"%s\", but must be random-walk, pct, pos, contended, reads-from or all",
            text);
    }
    given->search.strategy = SIM_BY_SEED;
}

static void parse_saved_html(arguments *given, const char *path)
{
    report_check_path("--html", path);
    given->saved.html = given->search.reports.html = absolute_path(path);
    given->search.shard_count = 1;
}

static const option_spec searching_options[] = {
    {"--seeds", "N", "Run N schedules. The default is 1000, or no limit with --time.",
     NUMBER(search.seeds, 1, UINT64_MAX), .scope = SCOPE_SCHEDULED},
    {"--first-seed", "N", "Start from seed N. The default is 1.",
     NUMBER(search.first_seed, 0, UINT64_MAX), .given_flag = FIELD(search.has_first_seed),
     .scope = SCOPE_SCHEDULED},
    {"--time", "S", "End the search after S seconds.", SECONDS(search.seconds)},
    {"--keep-going", NULL, "Continue after a failure, and group the failures by cause.",
     FLAG(search.keep_going), .scope = SCOPE_SAMPLING},
    {"--max-steps", "N",
     "Report a livelock after N steps in which no thread makes progress, and cut a run short "
     "after 8 times N in all. The default is 1000000.",
     NUMBER(search.max_steps, 1, UINT64_MAX), .scope = SCOPE_SCHEDULED},
    {"--timeout", "S",
     "Report a hang when one run takes S seconds. Without it, a run is cut short, which is no "
     "failure, after 60 seconds for each million of --max-steps.",
     SECONDS(search.timeout), .scope = SCOPE_SCHEDULED},
    {"--max-delay", "MS",
     "Hold up runnable threads for at most MS virtual milliseconds in a run, so that timeouts can "
     "fire. The default is 750, or 2000 for stress.",
     NUMBER(search.max_delay_ms, 0, SIM_LONGEST_DELAY_MS),
     .given_flag = FIELD(search.has_max_delay), .scope = SCOPE_SCHEDULED},
    {"--cores", "N", "Let the program see N cores. By default each seed picks from 2 to 8.",
     NUMBER(search.cores, 1, SIM_MAX_CORES), .scope = SCOPE_SCHEDULED},
    {"--strategy", "NAME",
     "Use only one of random-walk, pct, pos, contended and reads-from. The default is all.",
     CUSTOM(parse_strategy), .scope = SCOPE_SAMPLING},
    {"--jobs", "J", "Run J schedules at once. The default is one for each core.",
     NUMBER(search.jobs, 1, MAX_JOBS), .scope = SCOPE_SCHEDULED},
    {"--shard", "I/N",
     "Run only every Nth seed, starting with the Ith; I counts from 0. Under mpirun or srun the "
     "default is the rank, which then also goes into the names of the reports.",
     CUSTOM(parse_shard), .scope = SCOPE_SAMPLING, .pass = PASS_SHARD},
    {"--no-shrink", NULL, "Report a failing schedule as it was found, without shrinking it.",
     FLAG(search.no_shrink), .scope = SCOPE_SCHEDULED},
    {"--save", "DIR", "Save failing schedules in DIR. The default is rondo-schedules.",
     TEXT(search.save_directory), .scope = SCOPE_SCHEDULED},
};
GROUP(searching, "Search options");

static const option_spec checking_options[] = {
    {"--ignore-races", NULL,
     "Switch off ThreadSanitizer's reports, and search for the failures that the races cause.",
     FLAG(search.ignore_races), .scope = SCOPE_SCHEDULED},
    {"--sequential", NULL, "Assume sequential consistency: every load returns the latest store.",
     FLAG(search.sequential), .scope = SCOPE_SCHEDULED},
    {"--no-spurious", NULL,
     "Assume that no wait ends spuriously, and that no weak compare-and-swap fails spuriously.",
     FLAG(search.no_spurious), .scope = SCOPE_SCHEDULED},
};
GROUP(checking, "Checking options");

static const option_spec exhaustive_options[] = {
    {"--exhaustive", NULL,
     "Model-check the program with DPOR: run one schedule from each class of equivalent "
     "interleavings, within the bounds below.",
     FLAG(search.exhaustive), .scope = SCOPE_SCHEDULED},
    {"--preemptions", "N", "Allow N preemptions in an execution. The default is any number.",
     BOUND(preemptions)},
    {"--stale-loads", "N", "Allow N stale loads in an execution. The default is any number.",
     BOUND(stale_loads)},
    {"--mishaps", "N",
     "Allow N spurious failures and early timeouts in an execution. The default is 1.",
     BOUND(mishaps)},
    {"--rounds", "N",
     "Let a loop that yields or changes nothing go round N times before it waits for the other "
     "threads. The default is 2.",
     NUMBER(search.rounds, 1, SIM_MAX_TRANSITIONS), .scope = SCOPE_EXHAUSTIVE},
};
GROUP(exhaustive, "Exhaustive search options");

static const option_spec reporting_options[] = {
    {"--junit", "FILE", "Write the result as JUnit XML.", REPORT(junit)},
    {"--json", "FILE", "Write the result as JSON. It quotes the source lines of each failure.",
     REPORT(json)},
    {"--html", "FILE",
     "Write the result as one self-contained web page. It quotes those lines too.", REPORT(html)},
};
GROUP(reporting, "Report options");

static const option_spec saved_run_options[] = {
    {"--program", "PATH", "Run the program at PATH, if it has moved since the schedule was saved.",
     TEXT(saved.program)},
    {"--directory", "DIR", "Run it in DIR, instead of the saved or the current directory.",
     TEXT(saved.directory)},
    {"--timeout", "S",
     "Report a hang when one run takes S seconds. The default is that of explore.",
     SECONDS(saved.timeout)},
    {"--html", "FILE", "Write the result as one self-contained web page.", CUSTOM(parse_saved_html),
     .pass = PASS_REPORTS},
};
GROUP(saved_run, "Saved schedule options");

static const option_spec replaying_options[] = {
    {"--stop-at", "STEP", "Stop just before that step of the story, and show where each thread is.",
     TEXT(replay.stop_at)},
    {"--gdb", NULL, "Run the program in gdb, which gets control at the failure or at --stop-at.",
     FLAG(replay.gdb)},
};
GROUP(replaying, NULL);

static const option_spec shrinking_options[] = {
    {"--output", "FILE",
     "Save the result as FILE. By default it goes beside the original, with -shrunk in its name.",
     TEXT(shrink.output)},
    {"--runs", "N", "Stop after N runs, and keep the best schedule so far.",
     NUMBER(shrink.runs, 1, UINT64_MAX)},
    {"--time", "S", "Stop after S seconds, and keep the best schedule so far. The default is 60.",
     SECONDS(shrink.seconds)},
};
GROUP(shrinking, NULL);

static const option_spec testing_options[] = {
    {"--filter", "REGEX",
     "Run only the tests whose names match. The option may be repeated, and so may the next three.",
     LIST(test.filters)},
    {"--exclude", "REGEX", "Leave out the tests whose names match.", LIST(test.exclusions)},
    {"--known", "FILE",
     "Do not fail for the tests that FILE names, one on each line. After a colon, a line may name "
     "the only cause that is known.",
     LIST(test.known_files)},
    {"--schedules", "PATH",
     "Try the saved schedule at PATH first, or those in that directory. Those in the directory of "
     "--save are always tried.",
     LIST(test.kept_paths)},
    {"--list-cases", "WORD",
     "Split programs of other frameworks too. Given WORD, such a program must print a line for "
     "each case that begins with its name, and given a name it must run that case.",
     TEXT(test.list_option)},
    {"--skip-status", "N",
     "Take exit status N for a skip, in the place of 77, unless the build names a test's own.",
     NUMBER(test.skip_status, 1, UINT8_MAX)},
    {"--config", "NAME", "Test that configuration of a CMake build that has several.",
     TEXT(test.configuration)},
    {"--list", NULL, "Name the tests, and run none.", FLAG(test.list)},
};
GROUP(testing, NULL);

static const option_spec auditing_options[] = {
    {"--runtime", NULL, "Audit the orders in Rondo's runtime instead of the program's.",
     FLAG(audit.runtime)},
    {"--known", "FILE", "Skip the orders that FILE, the output of earlier audits, lists as needed.",
     LIST(audit.known_files)},
};
GROUP(auditing, NULL);

static const option_spec stressing_options[] = {
    {"--list", NULL, "Name and describe the scenarios.", FLAG(stress.list)},
    {"--native", NULL,
     "Run each scenario once at full size, without the scheduler. One that takes longer than "
     "--time, 300 seconds by default, counts as hung.",
     FLAG(search.native)},
    {"--device", "SELECTOR", "Use that device, such as host:0.", TEXT(stress.device)},
};
GROUP(stressing, NULL);

static const option_spec compiling_options[] = {
    {"--rondo-compiler", "PATH", "Run that compiler instead. This must be the first argument.",
     FOREIGN},
};
GROUP(compiling, NULL);

/* src/tool/sycl/request.c parses these. */
static const option_spec sycl_options[] = {
    {"--forms", "LIST",
     "Build these forms: any of ptx, spirv and architectures such as sm_90 or gfx90a; or host, for "
     "none. "
     "The default is ptx if the CUDA toolkit is installed, and otherwise spirv. DPC++'s "
     "-fsycl-targets does the same.",
     FOREIGN},
    {"--cuda-path", "DIR", "Take NVIDIA's math library and ptxas from there.", FOREIGN},
    {"--rocm-path", "DIR", "Take AMD's math library from there.", FOREIGN},
    {"--in-place-of", "COMPILER", "Ignore that word, which CMake puts after a compiler's launcher.",
     FOREIGN},
};
GROUP(sycl, NULL);

/* src/kernels/rondo-kernels parses these. */
static const option_spec kernel_options[] = {
    {"--forms", "LIST",
     "Build these forms: any of ptx, spirv and architectures such as sm_90 or gfx90a; or source, "
     "for none. The default is ptx if nvcc is in PATH, and spirv if clang and llvm-spirv are.",
     FOREIGN},
    {"-I", "DIR", "Look in DIR for the headers that it includes.", FOREIGN},
    {"-D", "NAME[=VALUE]", "Define a macro that the program is also compiled with.", FOREIGN},
    {"--compiler", "WORD",
     "Read the header with this compiler's preprocessor. The default is cc, or c++ for C++ output. "
     "Repeat the option for a command of several words.",
     FOREIGN},
    {"--cuda-option", "WORD", "Pass WORD to nvcc and NVRTC. It may be repeated.", FOREIGN},
    {"--hip-option", "WORD", "Likewise, to hipcc and hiprtc.", FOREIGN},
    {"--opencl-option", "WORD", "Likewise, to clang for spirv, and to OpenCL's compiler.", FOREIGN},
    {"--depfile", "FILE", "Also write the list of files that were read, for make or ninja.",
     FOREIGN},
    {"--anchor", "SYMBOL",
     "Also define SYMBOL, by which a linker can pull the file out of an archive.", FOREIGN},
};
GROUP(kernel, NULL);

/* bench/harness.c parses these. */
static const option_spec benchmark_options[] = {
    {"--list", NULL, "Name the workloads.", FOREIGN},
    {"--device", "SELECTOR", "Measure that device.", FOREIGN},
    {"--first-task", NULL, "Run one task and exit. The workloads that measure start-up use this.",
     FOREIGN},
};
GROUP(benchmark, NULL);

#define COMPILER_DESCRIPTION(variable, compiler)                                                   \
    "Runs the compiler that " variable " names, or else " compiler                                 \
    ", with those arguments. It adds "                                                             \
    "debug information, ThreadSanitizer, the scheduler, and Rondo's headers and instrumented "     \
    "library. The program then runs under `rondo explore`, or under one schedule as "              \
    "`RONDO_SEED=N PROGRAM`."

const command_spec all_commands[] = {
    {"devices", command_devices, "", "list the devices, and why each missing back end is missing",
     "Lists each device with the selector that picks it, best first. Then says why each other back "
     "end has no device.",
     .syntax = OPERANDS_MIXED},
    {"cc", command_cc, "ARGUMENT...", "compile C with ThreadSanitizer and the scheduler",
     "Works as CC. " COMPILER_DESCRIPTION("RONDO_CC", "cc"), OPERANDS_COMPILER,
     .groups = {&compiling}},
    {"c++", command_cxx, "ARGUMENT...", "compile C++ in the same way",
     "Works as CXX. " COMPILER_DESCRIPTION("RONDO_CXX", "c++"), OPERANDS_COMPILER,
     .groups = {&compiling}},
    {"explore", command_explore, "[OPTION...] -- PROGRAM [ARGUMENT...]",
     "search a program's schedules for a bug",
     "Runs a program that was built with `rondo cc` under one schedule after another. Stops at the "
     "first race, crash, deadlock, livelock or exit status other than 0 and 77. Prints the events "
     "that led to it (its story), saves the schedule, and prints the command that replays it. Each "
     "run gets the same standard input.",
     OPERANDS_PROGRAM, .groups = {&searching, &checking, &exhaustive, &reporting}},
    {"test", command_test, "[OPTION...] BUILD_DIR | [OPTION...] -- PROGRAM [ARGUMENT...]",
     "explore every test of a CMake or Meson build",
     "Explores each test that CMake or Meson lists, and each case of a GoogleTest, Catch2 or "
     "doctest program, and ends with a table. --time is the budget of the whole suite, and --seeds "
     "that of each test. A test in which no two threads meet runs once. A test that could not be "
     "run, or had no time to, gives exit status 2.",
     OPERANDS_THEN_EXTRA, .groups = {&testing, &searching, &checking, &exhaustive, &reporting}},
    {"replay", command_replay, "FILE [OPTION...] [-- GDB_OPTION...]",
     "run a saved schedule again, and print its story",
     "Runs a saved schedule again, and prints its story. The token of a `replay:` line can take "
     "the place of FILE; the words after -- are then the program and its arguments.",
     OPERANDS_THEN_EXTRA, .groups = {&replaying, &saved_run}},
    {"shrink", command_shrink, "FILE [OPTION...]",
     "reduce a saved schedule to its fewest preemptions",
     "Uses delta debugging to find the schedule with the fewest preemptions that fails for the "
     "same cause as a saved one. Saves the result, and prints its story. It takes a token as "
     "`rondo replay` does.",
     OPERANDS_MIXED, .groups = {&shrinking, &saved_run}},
    {"audit", command_audit, "[OPTION...] -- PROGRAM [ARGUMENT...]",
     "find out which memory orders a program's checks depend on",
     "Mutation testing of memory orders. Weakens each order in a program that was built with "
     "`rondo cc`, one source line at a time, and searches for a failure. Lists which orders the "
     "program's checks depend on.",
     OPERANDS_PROGRAM, .groups = {&auditing, &searching, &exhaustive},
     .refused = {&checking, &reporting}},
    {"merge", command_merge, "[OPTION...] REPORT...",
     "combine the JSON reports of a search's shards",
     "Combines the JSON reports of a search's shards into one report. Failures with the same cause "
     "are listed once. If no shard failed, a missing or interrupted shard gives exit status 2.",
     OPERANDS_MIXED, .groups = {&reporting}},
    {"stress", command_stress, "[NAME...] [OPTION...]", "run the runtime's stress scenarios",
     "Explores the schedules of the runtime's stress scenarios: the named ones, or all. Each gets "
     "the same seeds, and an equal share of --time.",
     OPERANDS_MIXED, .groups = {&stressing, &searching, &checking, &exhaustive, &reporting}},
    {"kernels", command_kernels, "HEADER -o OUTPUT [OPTION...]",
     "compile a header's kernels for GPUs",
     "Writes a C or C++ file that gives the header's kernels their GPU forms.", OPERANDS_FOREIGN,
     .groups = {&kernel}},
    {"sycl", command_sycl, "ARGUMENT...", "compile a SYCL program for GPUs",
     "Works as CXX. Runs clang 22, or the one that RONDO_SYCL_CXX names, with those arguments. It "
     "also "
     "compiles the kernels for each form, embeds the images, and adds Rondo's headers and "
     "libraries.",
     OPERANDS_COMPILER, .groups = {&sycl}},
    {"bench", command_bench, "[NAME...] [OPTION...]", "measure the runtime",
     "Measures the named workloads, or all that suit the device.", OPERANDS_FOREIGN,
     .groups = {&benchmark}},
    {0},
};

const variable_spec all_variables[] = {
    {"RONDO_CC", "The C compiler that `rondo cc` runs."},
    {"RONDO_CXX", "The C++ compiler that `rondo c++` runs."},
    {SIM_ENV_SEED, "The seed of the one schedule that a program runs when it is started directly, "
                   "or the first seed of a search."},
    {SIM_ENV_SCHEDULE, "A saved schedule for a program to run when it is started directly."},
    {SIM_ENV_STOP_AT, "A step at which such a run stops."},
    {SIM_ENV_MAX_STEPS, "The default of --max-steps."},
    {SIM_ENV_MAX_DELAY, "The default of --max-delay."},
    {SIM_ENV_SEQUENTIAL, "If it is 1, the same as --sequential."},
    {SIM_ENV_CORES, "The default of --cores."},
    {SIM_ENV_WATCHDOG, "How many seconds a thread may take between two steps. The default is 10."},
    {0},
};

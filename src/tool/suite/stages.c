#include "tool/suite/stages.h"

#include "tool/runner/child_process.h"
#include "tool/suite/dependencies.h"
#include "tool/suite/dispatch.h"
#include "tool/suite/native_run.h"
#include "tool/support/progress.h"
#include "tool/support/shell_line.h"
#include "tool/triage/diagnose.h"

#include <math.h>
#include <stdlib.h>

/* As in CTest. */
#define DEFAULT_TIMEOUT_SECONDS 1500.0

/* A cleanup gets this long even when the suite's time is over, or it has been interrupted. */
#define CLEANUP_SECONDS 10.0

typedef enum native_state { NOT_STARTED, SUCCEEDED, DID_NOT_SUCCEED } native_state;

/* A listed test, and the suite's tests that come from it. */
typedef struct entry {
    suite_test *tests;
    size_t count;
    native_state native;
} entry;

typedef struct stager {
    suite *all;
    test_node *nodes;
    entry *entries;
    const test_node **order;
    size_t pending; /* tests that are still to be searched */
} stager;

static const listed_test *listed_at(const stager *state, size_t index)
{
    return &state->all->listed.tests[index];
}

static bool is_searched(const stager *state, const suite_test *test)
{
    return suite_test_is_pending(test) && !listed_is_fixture(listed_at(state, test->origin));
}

/* Marks in `needed` all that the test depends on, and the cleanups of their fixtures. */
static void mark_surroundings(const stager *state, size_t index, bool *needed)
{
    const listing *listed = &state->all->listed;
    test_node *nodes = allocate(listed->count, sizeof *nodes);
    for (size_t i = 0; i < listed->count; i++) {
        nodes[i] = state->nodes[i];
        nodes[i].is_selected = i == index;
        nodes[i].runs_natively = false;
    }
    dependencies_mark_needed(listed, nodes);
    for (size_t i = 0; i < listed->count; i++) {
        needed[i] = nodes[i].runs_natively && i != index && listed->tests[i].command.count > 0;
    }
    free(nodes);
}

/* A replay needs the fixtures too, which will have been cleaned up. */
static void surround_replay(const stager *state, size_t index, finding *bug)
{
    size_t count = state->all->listed.count;
    bool *needed = allocate(count, sizeof *needed);
    mark_surroundings(state, index, needed);
    text_builder builder;
    FILE *stream = text_open(&builder);
    fputc('(', stream);
    for (size_t i = 0; i < count; i++) {
        size_t at = state->order[i]->index;
        if (at == index) {
            fprintf(stream, "%s; result=$?; ", bug->replay);
        } else if (needed[at]) {
            char *command = shell_line("", listed_at(state, at)->command.items);
            char *line = context_shell_line(&listed_at(state, at)->context, command);
            fprintf(stream, "%s; ", line);
            free(line);
            free(command);
        }
    }
    fputs("exit $result)", stream);
    free(bug->replay);
    bug->replay = text_close(&builder);
    free(needed);
}

static void note_expectations(suite_test *test)
{
    if (result_outcome(&test->found) != OUTCOME_PASSED) {
        return;
    }
    if (test->known.causes.count > 0) {
        result_note(&test->found, text_format("it is a known failure, but did not fail"));
    }
    if (test->context.expected.ending != EXPECT_SUCCESS) {
        result_note(&test->found, text_format("it is expected to fail, and did in every run"));
    }
}

static void announce(void *untyped, suite_test *test)
{
    const stager *state = untyped;
    result *found = &test->found;
    known_mark(&test->known, found);
    note_expectations(test);
    bool has_details = false;
    for (size_t i = 0; i < found->finding_count; i++) {
        finding *bug = &found->findings[i];
        has_details |= finding_has_run(bug) || *bug->output;
        if (finding_has_run(bug) && state->nodes[test->origin].before_count > 0) {
            surround_replay(state, test->origin, bug);
        }
    }
    if (has_details) {
        progress_clear();
        report_print_findings(found);
    }
}

/* Returns the setup of a required fixture that has not succeeded, or NULL. */
static const entry *missing_setup(const stager *state, const test_node *node)
{
    for (size_t k = 0; k < node->before_count; k++) {
        size_t at = node->before[k];
        if (state->nodes[at].runs_natively && state->entries[at].native != SUCCEEDED &&
            fixtures_overlap(&listed_at(state, node->index)->fixtures_required,
                             &listed_at(state, at)->fixtures_set_up)) {
            return &state->entries[at];
        }
    }
    return NULL;
}

/* A test shares the fate of a setup that it lacks. */
static void inherit_fate(result *found, const result *setup)
{
    if (setup->finding_count > 0) {
        char *message = text_format("its fixture was not set up: %s failed", setup->name);
        result_refuse(found, message);
        free(message);
    } else if (setup->skipped) {
        found->skipped = text_format("its fixture was not set up: %s was skipped", setup->name);
    } else if (setup->interrupted) {
        found->interrupted = true;
    } else {
        found->not_run = text_format(NOT_RUN_FOR_LACK_OF_TIME);
    }
}

/* A fixture that fails shows no bug under any schedule, so it is an error. */
static void judge_fixture(const listed_test *listed, const native_run *run, result *found)
{
    static const capture no_output;
    char *output = text_format("%s%s", run->output, run->errors);
    judgement verdict =
        expectation_judge(&listed->context.expected, run->wait_status, output, strlen(output));
    finding ending = diagnose_native(run->wait_status, &no_output);
    if (!run->ended || verdict.outcome == RUN_FAILED) {
        size_t length = strlen(output);
        char *message = text_format("this fixture failed: %s\n%s",
                                    run->has_flooded  ? "it printed too much"
                                    : !run->ended     ? "it did not end within its timeout"
                                    : *verdict.reason ? verdict.reason
                                                      : ending.summary,
                                    output + (length > CAPTURE_TAIL ? length - CAPTURE_TAIL : 0));
        result_refuse(found, message);
        free(message);
    } else if (verdict.outcome == RUN_SKIPPED) {
        found->skipped = TEXT_OF_ARRAY(verdict.reason);
    }
    found->native = true;
    found->runs = 1;
    finding_free(&ending);
    free(output);
}

/* A cleanup is owed once anything that it follows has started. */
static bool is_owed(const stager *state, const test_node *node)
{
    bool is_owed = false;
    for (size_t k = 0; k < node->before_count; k++) {
        const entry *earlier = &state->entries[node->before[k]];
        is_owed |= earlier->native != NOT_STARTED || earlier->tests->found.seconds > 0;
    }
    return is_owed && listed_at(state, node->index)->fixtures_cleaned_up.count > 0;
}

/* Only a fixture's native run has a result. Another test runs natively only for its files. */
static void run_natively(stager *state, const test_node *node)
{
    const listed_test *listed = listed_at(state, node->index);
    entry *own = &state->entries[node->index];
    result unused = {0};
    result *found = listed_is_fixture(listed) ? &own->tests->found : &unused;
    bool is_cleanup = is_owed(state, node);
    double timeout = listed->timeout > 0 ? listed->timeout : DEFAULT_TIMEOUT_SECONDS;
    double left = process_was_signalled() ? 0 : state->all->deadline - seconds_now();
    left = is_cleanup ? fmax(left, CLEANUP_SECONDS) : left;
    native_run run = {0};
    if (left > 0) {
        progress_show("running %s", own->tests->context.name);
        run =
            native_start_and_wait(listed->command.items, &listed->context,
                                  is_cleanup ? NATIVE_CLEANUP : NATIVE_SETUP, fmin(timeout, left));
        own->native = DID_NOT_SUCCEED;
        found->seconds = run.seconds;
    }
    if (run.ended || run.has_flooded || run.seconds >= timeout) {
        judge_fixture(listed, &run, found);
        own->native = result_outcome(found) == OUTCOME_PASSED ? SUCCEEDED : DID_NOT_SUCCEED;
    } else if (process_was_signalled()) {
        found->interrupted = true;
    } else {
        found->not_run = text_format(NOT_RUN_FOR_LACK_OF_TIME);
    }
    native_run_free(&run);
    result_free(&unused);
}

static void search_stage(stager *state, const test_node **nodes, size_t count)
{
    suite_test **tests = NULL;
    size_t test_count = 0;
    size_t pending = state->pending;
    for (size_t i = 0; i < count; i++) {
        const entry *own = &state->entries[nodes[i]->index];
        const entry *setup = missing_setup(state, nodes[i]);
        for (suite_test *test = own->tests; test < own->tests + own->count; test++) {
            state->pending -= is_searched(state, test);
            if (suite_test_is_pending(test) && setup) {
                inherit_fate(&test->found, &setup->tests->found);
                announce(state, test);
            } else if (is_searched(state, test)) {
                APPEND(tests, test_count, test);
            } else if (test->is_selected && !suite_test_is_pending(test)) {
                announce(state, test);
            }
        }
    }
    if (test_count > 0) {
        dispatch_batch(state->all, tests, test_count, (double)test_count / (double)pending,
                       announce, state);
    }
    free(tests);
}

static void run_stage(stager *state, const test_node **nodes, size_t count)
{
    search_stage(state, nodes, count);
    for (size_t i = 0; i < count; i++) {
        const listed_test *listed = listed_at(state, nodes[i]->index);
        if (nodes[i]->runs_natively && !listed->problem && !missing_setup(state, nodes[i])) {
            run_natively(state, nodes[i]);
            if (listed_is_fixture(listed)) {
                announce(state, state->entries[nodes[i]->index].tests);
            }
        }
    }
}

static int by_group_then_stage(const void *left, const void *right)
{
    const test_node *first = *(const test_node *const *)left;
    const test_node *second = *(const test_node *const *)right;
    if (first->group != second->group) {
        return first->group < second->group ? -1 : 1;
    }
    if (first->stage != second->stage) {
        return first->stage < second->stage ? -1 : 1;
    }
    return (first->index > second->index) - (first->index < second->index);
}

static stager prepare(suite *all)
{
    size_t count = all->listed.count;
    stager state = {all, dependencies_of(&all->listed), allocate(count, sizeof(entry)),
                    .order = allocate(count, sizeof(test_node *))};
    for (suite_test *test = all->tests; test < all->tests + all->count; test++) {
        entry *own = &state.entries[test->origin];
        own->tests = own->count++ == 0 ? test : own->tests;
        state.nodes[test->origin].is_selected |= suite_test_is_pending(test);
        state.pending += is_searched(&state, test);
    }
    dependencies_mark_needed(&all->listed, state.nodes);
    for (size_t i = 0; i < count; i++) {
        state.order[i] = &state.nodes[i];
        if (state.nodes[i].runs_natively && listed_is_fixture(listed_at(&state, i))) {
            state.entries[i].tests->is_selected = true;
        }
    }
    qsort(state.order, count, sizeof(test_node *), by_group_then_stage);
    return state;
}

void stages_run(suite *all)
{
    stager state = prepare(all);
    size_t count = all->listed.count;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && state.order[end]->group == state.order[start]->group &&
               state.order[end]->stage == state.order[start]->stage) {
            end++;
        }
        run_stage(&state, state.order + start, end - start);
    }
    progress_clear();
    free(state.order);
    free(state.entries);
    dependencies_free(state.nodes, count);
}

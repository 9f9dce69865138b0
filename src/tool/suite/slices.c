#include "tool/suite/slices.h"

#include "tool/runner/saved_schedule.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Counted in all shards together, as the options do. */
static uint64_t seeds_left(const batch *tests, const test_share *share)
{
    uint64_t used = share->used_seeds * tests->options->shard_count;
    return used < tests->options->seeds ? tests->options->seeds - used : 0;
}

/* If only some of a test's failures are known, the search must get past them. */
static bool looks_past_known(const suite_test *test)
{
    return test->known.causes.count > 0 && !test->known.is_any;
}

static search_options options_for(const batch *tests, const turn *own)
{
    const test_share *share = own->share;
    search_options options = *tests->options;
    options.jobs = own->jobs;
    options.seconds = isinf(own->seconds) ? 0 : own->seconds;
    options.no_shrink |=
        own->is_short || share->has_false_leads || share->test->known.causes.count > 0;
    options.finish_by = tests->deadline;
    options.keep_going |= looks_past_known(share->test);
    if (!options.exhaustive) {
        uint64_t left = seeds_left(tests, share);
        bool is_first = share->phase != PHASE_SEARCHING;
        options.first_seed += options.seeds - left;
        /* A first run is planned as one of two. The last run of a search does not look for racing
         * plain accesses, which show that threads have met. */
        options.seeds = is_first && left > 2 * options.shard_count ? 2 * options.shard_count : left;
    }
    return options;
}

worker slice_start(const batch *tests, const turn *own)
{
    const test_share *share = own->share;
    work_order order = {share->test, share->origin, .options = options_for(tests, own)};
    text_list suspects = {0};
    if (share->phase == PHASE_SUSPECT) {
        for (size_t i = 0; i < share->suspected.finding_count; i++) {
            text_list_add(&suspects, text_format("%s", share->suspected.findings[i].file));
        }
        order.schedules = &suspects;
        order.skips_search = order.options.skip_rerun = order.options.keep_going = true;
    } else if (share->phase != PHASE_SEARCHING) {
        order.schedules = &share->test->kept;
        order.stops_at_first_pass = !order.options.exhaustive;
    }
    worker started = worker_start(&order);
    text_list_free(&suspects);
    return started;
}

static const finding *same_cause_in(const result *found, const finding *bug)
{
    for (size_t i = 0; i < found->finding_count; i++) {
        if (strcmp(found->findings[i].cause, bug->cause) == 0) {
            return &found->findings[i];
        }
    }
    return NULL;
}

/* Saving a schedule again gives the same file, which may be kept or reported already. */
static void discard_file(const suite_test *test, const finding *bug)
{
    const finding *earlier = same_cause_in(&test->found, bug);
    if (bug->file && !text_list_has(&test->kept, bug->file) &&
        !(earlier && earlier->file && strcmp(earlier->file, bug->file) == 0)) {
        schedule_discard(bug->file);
    }
}

void slice_discard(const test_share *share, result *part)
{
    for (size_t i = 0; i < part->finding_count; i++) {
        discard_file(share->test, &part->findings[i]);
    }
    result_free(part);
}

static bool wants_more(const batch *tests, const test_share *share)
{
    const result *found = &share->test->found;
    for (size_t i = 0; i < found->finding_count; i++) {
        const finding *bug = &found->findings[i];
        bool is_passed_over = bug->is_known && looks_past_known(share->test);
        if (finding_is_error(bug) || !(is_passed_over || tests->options->keep_going)) {
            return false;
        }
    }
    return !found->settled && seeds_left(tests, share) > tests->options->shard_index;
}

/* A later exhaustive search repeats the earlier one, so it takes its place. */
static void add_exhaustive(const batch *tests, test_share *share, result *part)
{
    result *whole = &share->test->found;
    if (part->runs >= whole->runs || part->finding_count > 0) {
        whole->runs = whole->steps = 0;
        result_combine(whole, part);
        free(whole->bounds);
        whole->bounds = part->bounds;
        whole->executions = part->executions;
        whole->unfinished = part->unfinished;
        part->bounds = NULL;
    }
    bool lacked_time = whole->unfinished && whole->finding_count == 0 && !isinf(tests->until) &&
                       whole->runs < tests->options->seeds;
    whole->unfinished = lacked_time ? "--time ran out" : whole->unfinished;
    share->phase = lacked_time ? PHASE_CUT_OFF : PHASE_DONE;
}

static void add_sampled(const batch *tests, test_share *share, result *part)
{
    result *whole = &share->test->found;
    if (!whole->search && part->search && share->phase != PHASE_SEARCHING) {
        whole->search = text_format("%" PRIu64 " seeds, %s", tests->options->seeds, part->search);
    }
    /* A slice that only tried kept schedules has no identity, and has used no seed. */
    share->used_seeds += part->search ? part->runs : 0;
    size_t seen_before = whole->covered.seen_count;
    uint64_t quiet_runs = part->covered.quiet_runs;
    result_combine(whole, part);
    if (whole->covered.seen_count > seen_before) {
        whole->covered.quiet_runs = quiet_runs;
    } else {
        whole->covered.quiet_runs += part->runs - quiet_runs;
    }
    share_reward(share, whole->covered.seen_count > seen_before);
    share->phase = wants_more(tests, share) ? PHASE_SEARCHING : PHASE_DONE;
}

/* Takes ownership of `part`. */
static void add_slice(const batch *tests, test_share *share, result part)
{
    for (size_t i = 0; i < part.finding_count; i++) {
        finding *bug = &part.findings[i];
        bug->run += part.bounds ? 0 : share->test->found.runs;
        if (same_cause_in(&share->test->found, bug)) {
            discard_file(share->test, bug);
        }
    }
    (tests->options->exhaustive ? add_exhaustive : add_sampled)(tests, share, &part);
    result_free(&part);
}

static bool needs_confirming(const test_share *share, const result *part)
{
    bool has_new = false;
    for (size_t i = 0; i < part->finding_count; i++) {
        const finding *bug = &part->findings[i];
        if (!bug->file) {
            return false;
        }
        has_new |= !bug->is_known && !same_cause_in(&share->test->found, bug);
    }
    return has_new;
}

static bool has_kind(const result *found, const char *kind)
{
    for (size_t i = 0; i < found->finding_count; i++) {
        if (strcmp(found->findings[i].kind, kind) == 0) {
            return true;
        }
    }
    return false;
}

static test_phase phase_before_suspicion(const batch *tests, const test_share *share)
{
    return share->test->found.runs > 0 && !tests->options->exhaustive ? PHASE_SEARCHING
                                                                      : PHASE_UNTRIED;
}

static void accept_suspected(const batch *tests, test_share *share)
{
    share->phase = phase_before_suspicion(tests, share);
    add_slice(tests, share, share->suspected);
    share->suspected = (result){0};
}

/* Tests can disturb each other through what the scheduler does not control, such as a port. If a
 * failure does not come back when its schedule runs alone, the slice is repeated alone. */
static void judge_suspect(const batch *tests, test_share *share, const result *alone)
{
    bool is_confirmed = true;
    for (size_t i = 0; i < share->suspected.finding_count; i++) {
        is_confirmed &= has_kind(alone, share->suspected.findings[i].kind);
    }
    if (is_confirmed) {
        accept_suspected(tests, share);
    } else if (!alone->interrupted) {
        slice_discard(share, &share->suspected);
        share->is_serial = true;
        share->phase = phase_before_suspicion(tests, share);
    }
}

void slice_take_in(const batch *tests, test_share *share, result part, double seconds,
                   bool had_company)
{
    share->test->found.seconds += seconds;
    if (share->phase == PHASE_SUSPECT) {
        judge_suspect(tests, share, &part);
        result_free(&part);
        return;
    }
    share->last_seconds = seconds;
    share->run_seconds = seconds / (double)(part.runs > 0 ? part.runs : 1);
    known_mark(&share->test->known, &part);
    bool is_empty = part.runs == 0 && part.finding_count == 0 && !part.skipped;
    part.interrupted = false;
    if (is_empty) {
        share->phase = share->phase == PHASE_SEARCHING ? PHASE_SEARCHING : PHASE_CUT_OFF;
        result_free(&part);
    } else if (had_company && needs_confirming(share, &part)) {
        share->suspected = part;
        share->phase = PHASE_SUSPECT;
    } else {
        add_slice(tests, share, part);
    }
}

void slice_conclude(const batch *tests, test_share *share)
{
    result *found = &share->test->found;
    if (share->phase == PHASE_SUSPECT) {
        accept_suspected(tests, share);
        result_note(found, text_format("its failure was seen beside other runs, and there was no "
                                       "time to repeat it alone"));
    }
    if (share->phase != PHASE_DONE && process_was_signalled()) {
        found->interrupted = true;
    } else if (share->phase == PHASE_CUT_OFF && found->runs == 0) {
        found->not_run = text_format(NOT_RUN_TO_ITS_END, "its first run", share->last_seconds);
    } else if (share->phase == PHASE_UNTRIED && found->runs == 0) {
        found->not_run = text_format(NOT_RUN_FOR_LACK_OF_TIME);
    }
    share->phase = PHASE_DONE;
}

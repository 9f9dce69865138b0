#include "tool/suite/kept_schedules.h"

#include "tool/runner/saved_schedule.h"
#include "tool/triage/diagnose.h"
#include "tool/triage/reproduce.h"

#include <dirent.h>
#include <stdlib.h>

/* A path may have moved, with the whole build. Any other word counts in full, since the names of
 * cases have slashes too. */
static const char *lasting_part(const char *word, bool is_program)
{
    return is_program || *word == '/' || *word == '.' || strstr(word, "=/") ? last_name(word)
                                                                            : word;
}

/* `rondo explore` records no test's name. */
static bool has_same_command(const suite_test *test, char *const *command)
{
    const text_list *own = &test->command;
    size_t at = 0;
    while (at < own->count && command[at] &&
           strcmp(lasting_part(own->items[at], at == 0), lasting_part(command[at], at == 0)) == 0) {
        at++;
    }
    return at == own->count && !command[at];
}

static void assign_file(suite *all, const char *path, bool warns)
{
    schedule saved = schedule_read(path, NULL);
    const char *name = context_name_in(saved.context);
    suite_test *owner = NULL;
    for (suite_test *test = all->tests; test < all->tests + all->count; test++) {
        if ((name && strcmp(name, test->context.name) == 0) ||
            (!owner && has_same_command(test, saved.command))) {
            owner = test;
        }
    }
    char *absolute = absolute_path(path);
    if (owner && !text_list_has(&owner->kept, absolute)) {
        text_list_add(&owner->kept, absolute);
        return;
    }
    if (!owner && warns) {
        fprintf(stderr, "rondo: %s belongs to no test of this suite\n", path);
    }
    free(absolute);
}

static int is_schedule(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return extension && strcmp(extension, SCHEDULE_EXTENSION) == 0;
}

void kept_assign(suite *all, const char *path, bool is_required)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_schedule, alphasort);
    if (count < 0 && is_required) {
        assign_file(all, path, true);
    }
    for (int i = 0; i < count; i++) {
        char *file = text_format("%s/%s", path, entries[i]->d_name);
        assign_file(all, file, is_required);
        free(file);
        free(entries[i]);
    }
    free(entries);
}

/* The saved choices are followed wherever they still apply, without the check that the run is the
 * same. What the options rule out stays ruled out. */
static sim_plan plan_from(const schedule *saved, const search_options *options)
{
    sim_plan plan = saved->plan;
    plan.steps = 0;
    plan.max_steps = options->max_steps > plan.max_steps ? options->max_steps : plan.max_steps;
    plan.max_delay_ms =
        options->max_delay_ms < plan.max_delay_ms ? options->max_delay_ms : plan.max_delay_ms;
    plan.sequential |= options->sequential;
    plan.no_spurious |= options->no_spurious;
    plan.cores = options->cores ? options->cores : plan.cores;
    return plan;
}

static void note_passes(result *found, size_t passed, size_t from_other_builds)
{
    if (passed > 0) {
        result_note(found, text_format("%zu kept schedule%s passed%s", passed, plural(passed),
                                       from_other_builds > 0
                                           ? "; the choices of another build fit only roughly"
                                           : ""));
    }
}

result kept_try(const char *name, char **command, const text_list *paths,
                const search_options *options)
{
    static fork_server server;
    result found = {.name = text_format("%s", name), .shard_count = 1};
    size_t passed = 0;
    size_t from_other_builds = 0;
    server_check_program(command[0]);
    server_start(&server, command);
    for (size_t i = 0; i < paths->count && (found.runs == 0 || options->keep_going); i++) {
        schedule saved = schedule_read(paths->items[i], NULL);
        sim_plan plan = plan_from(&saved, options);
        if (!server_run(&server, &plan, saved.script, schedule_request(&plan, options->timeout))) {
            break;
        }
        char *build_id = TEXT_OF_ARRAY(server.control->build_id);
        if (server_passed(&server)) {
            passed++;
            from_other_builds += strcmp(build_id, saved.build_id) != 0;
        } else {
            finding bug = diagnose_run(&server);
            bug.run = ++found.runs;
            found.steps += bug.steps;
            reproduce_note_ending(&server, &plan);
            if (!options->skip_rerun) {
                schedule failing = {plan, saved.script, command, .build_id = build_id};
                reproduce_and_save(&bug, failing, &server, name, options, SHRINK_SECONDS);
            }
            bug.replay = bug.replay ? bug.replay : text_format("%s", "");
            result_add(&found, bug);
        }
        free(build_id);
    }
    server_stop(&server);
    found.interrupted = process_interrupted();
    note_passes(&found, passed, from_other_builds);
    return found;
}

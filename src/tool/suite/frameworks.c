#include "tool/suite/frameworks.h"

#include "protocol/control_block.h"
#include "tool/suite/native_run.h"
#include "tool/support/key_table.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct lister lister;

typedef struct framework {
    const char *name;
    const char *marks[2]; /* either string is in the executable, if it is linked either way */

    /* Returns the selection if words[at] selects cases, and NULL otherwise. */
    const char *(*selection_at)(char *const *words, size_t at);
    const char *wildcards; /* a selection without these names one case */

    bool (*list)(lister *state);
    void (*select)(text_list *command, const char *name);
} framework;

struct lister {
    const framework *kind;
    const listed_test *test;
    size_t program_at; /* in the command, which may begin with a wrapper */
    const char *list_option;
    double deadline;
    key_table names;
    case_list found;
};

static bool is_known_framework(const lister *state)
{
    return state->kind->marks[0];
}

static void add_case(lister *state, const char *name, bool is_disabled)
{
    if (key_table_add(&state->names, key_of_text(name)) < state->found.count) {
        return;
    }
    const text_list *words = &state->test->command;
    test_case own = {.name = text_format("%s", name), .is_disabled = is_disabled};
    for (size_t i = 0; i < words->count; i++) {
        if (i <= state->program_at || !state->kind->selection_at(words->items, i)) {
            text_list_add(&own.command, text_format("%s", words->items[i]));
        }
    }
    state->kind->select(&own.command, name);
    APPEND(state->found.cases, state->found.count, own);
}

/* With these options of Catch2 and doctest, a listing would go to a file or have another form. */
static bool redirects_listing(const char *word)
{
    static const char *const options[] = {"-r", "--reporter", "--reporters", "-o", "--out"};
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < COUNT(options); i++) {
        if (length == strlen(options[i]) && text_starts_with(word, options[i])) {
            return true;
        }
    }
    return false;
}

/* Runs the test's command with more words, which end in NULL, and returns the lines that it
 * printed. There are none if it did not exit, or a plain runner failed. */
static text_list ask(const lister *state, const char *const *more)
{
    text_list command = {0};
    char *const *words = state->test->command.items;
    for (char *const *word = words; *word; word++) {
        if (word <= words + state->program_at || !is_known_framework(state) ||
            !redirects_listing(*word)) {
            text_list_add(&command, text_format("%s", *word));
        } else if (!strchr(*word, '=') && word[1]) {
            word++;
        }
    }
    for (; *more; more++) {
        text_list_add(&command, text_format("%s", *more));
    }
    native_run run = native_start_and_wait(command.items, &state->test->context, NATIVE_LISTING,
                                           state->deadline - seconds_now());
    /* Catch2 2 exits with the number of cases. */
    bool has_answered = run.ended && WIFEXITED(run.wait_status) &&
                        (run.wait_status == 0 || is_known_framework(state));
    text_list lines = {0};
    for (char *rest = run.output; has_answered && rest && *rest;) {
        text_list_add(&lines, text_format("%s", strsep(&rest, "\n")));
    }
    native_run_free(&run);
    text_list_free(&command);
    return lines;
}

/* Puts a backslash before each of the `special` characters. */
static char *escaped(const char *prefix, const char *name, const char *special)
{
    text_builder builder;
    FILE *stream = text_open(&builder);
    fputs(prefix, stream);
    for (; *name; name++) {
        fprintf(stream, strchr(special, *name) ? "\\%c" : "%c", *name);
    }
    return text_close(&builder);
}

static const char *after_any(const char *word, const char *const *prefixes)
{
    while (*prefixes && !text_starts_with(word, *prefixes)) {
        prefixes++;
    }
    return *prefixes ? word + strlen(*prefixes) : NULL;
}

/* GoogleTest */

#define GTEST_FILTER "--gtest_filter="

static const char *gtest_selection_at(char *const *words, size_t at)
{
    return after_any(words[at], (const char *[]){GTEST_FILTER, NULL});
}

/* A line holds one name, and perhaps a comment on its parameter. Anything else is the program's own
 * output. */
static bool trim_to_gtest_name(char *line)
{
    char *comment = strstr(line, "  # ");
    if (comment) {
        *comment = '\0';
    }
    return *line && !strchr(line, ' ');
}

static bool gtest_list(lister *state)
{
    text_list lines = ask(state, (const char *[]){"--gtest_list_tests", NULL});
    bool runs_disabled = text_list_has(&state->test->command, "--gtest_also_run_disabled_tests");
    const char *suite = NULL;
    for (size_t i = 0; i < lines.count; i++) {
        char *line = lines.items[i];
        if (!text_starts_with(line, "  ")) {
            suite = trim_to_gtest_name(line) && line[strlen(line) - 1] == '.' ? line : suite;
        } else if (suite && trim_to_gtest_name(line + 2)) {
            char *name = text_format("%s%s", suite, line + 2);
            bool is_disabled = text_starts_with(name, "DISABLED_") || strstr(name, ".DISABLED_") ||
                               strstr(name, "/DISABLED_");
            add_case(state, name, is_disabled && !runs_disabled);
            free(name);
        }
    }
    text_list_free(&lines);
    return state->found.count > 0;
}

static void gtest_select(text_list *command, const char *name)
{
    text_list_add(command, text_format(GTEST_FILTER "%s", name));
}

/* Catch2 */

/* A test specification is any word that is neither an option nor the value of one. */
static const char *catch_selection_at(char *const *words, size_t at)
{
    static const char *const flags[] = {"-s",
                                        "-b",
                                        "-e",
                                        "-i",
                                        "-a",
                                        "-#",
                                        "--success",
                                        "--break",
                                        "--nothrow",
                                        "--abort",
                                        "--invisibles",
                                        "--filenames-as-tags",
                                        "--skip-benchmarks",
                                        "--allow-running-no-tests"};
    const char *before = words[at - 1];
    bool is_value = *before == '-' && !strpbrk(before, "=: ");
    for (size_t i = 0; i < COUNT(flags); i++) {
        is_value &= strcmp(before, flags[i]) != 0;
    }
    return *words[at] && *words[at] != '-' && !is_value ? words[at] : NULL;
}

/* The listing is bare names, so the program's own output looks the same. A second listing that
 * matches no case shows which lines those are. A name that begins with # is in quotes. */
static bool catch_list(lister *state, const char *option, const char *verbosity)
{
    text_list lines = ask(state, (const char *[]){option, verbosity, NULL});
    text_list noise =
        ask(state, (const char *[]){option, "[rondo lists nothing]", verbosity, NULL});
    bool is_listing = noise.count < lines.count;
    for (size_t i = 0; is_listing && i < lines.count; i++) {
        char *line = lines.items[i];
        if (*line && !text_list_has(&noise, line)) {
            bool is_quoted = text_starts_with(line, "\"#");
            line[strlen(line) - is_quoted] = '\0';
            add_case(state, line + is_quoted, false);
        }
    }
    text_list_free(&noise);
    text_list_free(&lines);
    return state->found.count > 0;
}

static bool catch2_list(lister *state)
{
    return catch_list(state, "--list-test-names-only", NULL);
}

static bool catch3_list(lister *state)
{
    return catch_list(state, "--list-tests", "--verbosity=quiet");
}

static void catch_select(text_list *command, const char *name)
{
    text_list_add(command, escaped(*name == '-' ? "\\" : "", name, "\\,[]~\""));
}

/* doctest */

static const char *doctest_selection_at(char *const *words, size_t at)
{
    return after_any(words[at],
                     (const char *[]){"--test-case=", "--dt-test-case=", "-tc=", "--dt-tc=", NULL});
}

/* The names come between two rules. */
static bool doctest_list(lister *state)
{
    text_list lines = ask(state, (const char *[]){"--dt-list-test-cases", "--dt-no-colors",
                                                  "--dt-reporters=console", NULL});
    size_t at = 0;
    while (at < lines.count && !strstr(lines.items[at], "listing all test case names")) {
        at++;
    }
    for (at += 2; at < lines.count && strcmp(lines.items[at], "") != 0 &&
                  !text_starts_with(lines.items[at], "================");
         at++) {
        add_case(state, lines.items[at], false);
    }
    text_list_free(&lines);
    return state->found.count > 0;
}

static void doctest_select(text_list *command, const char *name)
{
    text_list_add(command, escaped("--dt-test-case=", name, "\\,"));
    text_list_add(command, text_format("--dt-case-sensitive"));
}

/* Any other program, if the user has said how it lists its cases */

static const char *plain_selection_at(char *const *words, size_t at)
{
    (void)words;
    (void)at;
    return NULL;
}

static bool plain_list(lister *state)
{
    text_list lines = ask(state, (const char *[]){state->list_option, NULL});
    for (size_t i = 0; i < lines.count; i++) {
        char *name = lines.items[i] + strspn(lines.items[i], SPACES);
        name[strcspn(name, SPACES)] = '\0';
        if (*name) {
            add_case(state, name, false);
        }
    }
    text_list_free(&lines);
    return state->found.count > 0;
}

static void plain_select(text_list *command, const char *name)
{
    text_list_add(command, text_format("%s", name));
}

static const framework plain_runner = {"test", .selection_at = plain_selection_at,
                                       .list = plain_list, .select = plain_select};

static const framework frameworks[] = {
    {"GoogleTest",
     {"gtest_list_tests", "_ZN7testing8internal23MakeAndRegisterTestInfo"},
     gtest_selection_at,
     "*?:-",
     gtest_list,
     gtest_select},
    {"Catch2", {"--list-test-names-only"}, catch_selection_at, "*[,~", catch2_list, catch_select},
    {"Catch2",
     {"--allow-running-no-tests", "_ZN5Catch7AutoRegC"},
     catch_selection_at,
     "*[,~",
     catch3_list,
     catch_select},
    {"doctest",
     {"listing all test case names", "_ZN7doctest6detail7regTest"},
     doctest_selection_at,
     "*?,",
     doctest_list,
     doctest_select},
};

static const framework *framework_in(const char *path)
{
    for (const framework *kind = frameworks; kind < frameworks + COUNT(frameworks); kind++) {
        for (size_t i = 0; i < COUNT(kind->marks) && kind->marks[i]; i++) {
            if (file_contains(path, kind->marks[i], strlen(kind->marks[i]))) {
                return kind;
            }
        }
    }
    return &plain_runner;
}

/* Returns NULL unless the file is a test program. Many tests share one, so each is searched once.
 */
static const framework *framework_of_file(const char *path)
{
    static key_table paths;
    static const framework **known;
    static size_t count;
    size_t at = key_table_add(&paths, key_of_text(path));
    if (at < count) {
        return known[at];
    }
    APPEND(known, count, NULL);
    struct stat file;
    /* This command has all of the marks itself. */
    if (strcmp(last_name(path), "rondo") == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        access(path, X_OK) != 0) {
        return NULL;
    }
    /* ctest and cmake know of GoogleTest too, but have no scheduler. */
    if (file_contains(path, SIM_GREETING_PREFIX, strlen(SIM_GREETING_PREFIX))) {
        known[at] = framework_in(path);
    }
    return known[at];
}

/* A script of libtool stands for the executable of its name in .libs. */
static const framework *framework_of_word(const char *word, const char *directory)
{
    char *path = *word == '/' || !directory ? text_format("%s", word)
                                            : text_format("%s/%s", directory, word);
    char *hidden_name = text_format(".libs/%s", last_name(path));
    char *hidden = sibling_path(path, hidden_name);
    const framework *kind = framework_of_file(path);
    kind = kind ? kind : framework_of_file(hidden);
    free(hidden);
    free(hidden_name);
    free(path);
    return kind;
}

static bool has_wildcard(const char *selection, const char *wildcards)
{
    for (; *selection && !strchr(wildcards, *selection); selection++) {
        selection += *selection == '\\' && selection[1];
    }
    return *selection;
}

/* The build may have split the executable already, as gtest_discover_tests does. */
static bool names_one_case(const lister *state)
{
    const text_list *words = &state->test->command;
    const char *last = NULL;
    for (size_t i = state->program_at + 1; i < words->count; i++) {
        const char *selection = state->kind->selection_at(words->items, i);
        last = selection ? selection : last;
    }
    return last && !has_wildcard(last, state->kind->wildcards);
}

case_list frameworks_list_cases(const listed_test *test, const char *list_option, double seconds)
{
    lister state = {.test = test, .list_option = list_option, .deadline = seconds_now() + seconds};
    for (; state.program_at < test->command.count; state.program_at++) {
        state.kind =
            framework_of_word(test->command.items[state.program_at], test->context.directory);
        if (state.kind) {
            break;
        }
    }
    if (!state.kind || (state.kind == &plain_runner && !list_option)) {
        return state.found;
    }
    /* An expectation about the whole executable does not hold for each of its cases. */
    const expectation *expected = &test->context.expected;
    bool is_indivisible = expected->ending != EXPECT_SUCCESS || expected->pass_patterns.count > 0;
    if (!is_indivisible && !names_one_case(&state) && !state.kind->list(&state)) {
        state.found.note =
            text_format("it listed no %s cases, so it was explored whole", state.kind->name);
    }
    state.found.uses_framework = is_known_framework(&state);
    key_table_free(&state.names);
    return state.found;
}

void case_list_free(case_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->cases[i].name);
        text_list_free(&list->cases[i].command);
    }
    free(list->cases);
    free(list->note);
}

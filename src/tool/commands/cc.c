/* rondo cc and rondo c++: a compiler wrapper that adds ThreadSanitizer, the scheduler and the
 * instrumented runtime. It must pass on options that it does not know, so it reads its arguments by
 * hand. */
#include "config.h"
#include "tool/commands/commands.h"
#include "tool/commands/link_program.h"
#include "tool/support/support.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Is set in the compiler's environment, to detect a compiler that is rondo itself. */
#define ENV_NESTED "RONDO_INSIDE_CC"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum product { PRODUCT_NONE, PRODUCT_OBJECT, PRODUCT_LIBRARY, PRODUCT_PROGRAM } product;

typedef struct command_line {
    const char **words;
    size_t count;
} command_line;

static void add(command_line *line, const char *word)
{
    APPEND(line->words, line->count, word);
}

static void add_all(command_line *line, const char *const *words)
{
    for (; *words; words++) {
        add(line, *words);
    }
}

static bool matches_any(const char *word, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        if (fnmatch(*patterns, word, 0) == 0) {
            return true;
        }
    }
    return false;
}

/* Returns 2 for an option with a separate value, and otherwise 1. */
static size_t span(char *const *word)
{
    bool has_value =
        matches_any(*word, LIST("-[oxlLIDU]", "-M[FTQ]", "-X*", "-include", "-isystem"));
    return has_value && word[1] ? 2 : 1;
}

static product product_of(char *const *words)
{
    bool has_input = false;
    product kind = PRODUCT_PROGRAM;
    for (char *const *word = words; *word; word += span(word)) {
        if (matches_any(*word, LIST("-[cSEMr]", "-MM", "-fsyntax-only"))) {
            kind = PRODUCT_OBJECT;
        } else if (strcmp(*word, "-shared") == 0 && kind == PRODUCT_PROGRAM) {
            kind = PRODUCT_LIBRARY;
        }
        if (span(word) == 2 && matches_any(word[1], LIST("c-header", "c++-header"))) {
            kind = PRODUCT_OBJECT;
        }
        has_input |= matches_any(*word, LIST("[!-]*", "-", "-l*", "-Wl,*", "-Xlinker"));
    }
    return has_input ? kind : PRODUCT_NONE;
}

/* The plain runtime hides its atomics from the scheduler, so the instrumented one replaces it. */
static bool names_plain_runtime(char *const *word)
{
    if (span(word) == 2) {
        return strcmp(word[0], "-l") == 0 && strcmp(word[1], "rondo") == 0;
    }
    return matches_any(basename(*word), LIST("-lrondo", "librondo.a", "librondo.so*"));
}

static bool names_sycl_library(char *const *word)
{
    if (span(word) == 2) {
        return strcmp(word[0], "-l") == 0 && strcmp(word[1], "rondo-sycl") == 0;
    }
    return matches_any(basename(*word), LIST("-lrondo-sycl", "librondo-sycl.a"));
}

/* The word that gives the SYCL layer's library to the linker, or NULL if the line has none.
 *
 * That library is not instrumented, and orders nothing that a program may rely on. So it goes
 * behind the scheduler's, or behind a mark, where nothing takes it for code that could explain a
 * race. */
static const char *sycl_library_in(char *const *words)
{
    for (char *const *word = words; *word; word += span(word)) {
        if (names_sycl_library(word)) {
            return **word == '-' ? "-lrondo-sycl" : *word;
        }
    }
    return NULL;
}

static void add_user_words(command_line *line, char *const *words)
{
    for (char *const *word = words; *word; word += span(word)) {
        for (size_t i = 0;
             i < span(word) && !names_plain_runtime(word) && !names_sycl_library(word); i++) {
            add(line, word[i]);
        }
    }
}

/* This uses -Xlinker, because after -x a plain path would be taken for source, and -Wl splits a
 * path at commas. */
static void add_whole(command_line *line, const char *archive)
{
    add_all(line, LIST("-Wl,--whole-archive", "-Xlinker", archive, "-Wl,--no-whole-archive"));
}

static void add_archive(command_line *line, const char *path)
{
    add_whole(line, installed_path(path));
}

/* The variable is split at spaces, as in "ccache gcc", unless the whole of it names a file. */
static void add_compiler(command_line *line, const char *variable, const char *otherwise)
{
    char *setting = getenv(variable);
    if (setting && strchr(setting, '/') && access(setting, X_OK) == 0) {
        add(line, setting);
    } else if (setting) {
        char *rest = text_format("%s", setting);
        for (char *word; (word = strtok_r(rest, SPACES, &rest));) {
            add(line, word);
        }
    }
    if (line->count == 0) {
        add(line, otherwise);
    }
}

/* There is no prelude for -E and the like, because their input may not be C. A linker script is an
 * example. */
static void add_prelude(command_line *line, char *const *words)
{
    for (char *const *word = words; *word; word += span(word)) {
        if (matches_any(*word, LIST("-[EM]", "-MM"))) {
            return;
        }
    }
    add_all(line, LIST("-include", installed_path(TOOL_PRIVATE_LIB_DIR "/prelude.h")));
}

/* If the first word is --rondo-compiler, steps past it and its value, and returns the value. */
static const char *take_compiler_option(char ***words)
{
    static const char name[] = "--rondo-compiler";
    const char *first = **words;
    if (!first || !matches_any(first, LIST(name, "--rondo-compiler=*"))) {
        return NULL;
    }
    const char *value = first[strlen(name)] == '=' ? first + strlen(name) + 1 : *++*words;
    if (!value || strncmp(value, "--", 2) == 0) {
        fail("%s needs a value", name);
    }
    ++*words;
    return value;
}

/* Completes a line that has only the compiler so far. */
static void add_all_for(product kind, command_line *line, char *const *words)
{
    const char *sycl = sycl_library_in(words);
    if (kind != PRODUCT_NONE) {
        add_all(line, LIST(TOOL_COMPILE_OPTIONS));
    }
    if (kind == PRODUCT_PROGRAM) {
        /* The compiler's messages are collected first, so it cannot see the terminal. */
        add_all(line, LIST(isatty(STDERR_FILENO) ? "-fdiagnostics-color=always" : NULL));
        add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_sim_begin.a");
    } else if (kind == PRODUCT_LIBRARY && sycl) {
        add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_sim_mark.a");
    }
    add_user_words(line, words);
    if (kind != PRODUCT_NONE) {
        /* These come last, so that the user's own include directories are searched first. */
        add_all(line, LIST("-I", installed_path(TOOL_INCLUDE_DIR)));
        add_prelude(line, words);
        /* clang does not instrument a wide or masked vector access, and a later -O would undo
         * this. */
        add_all(line, LIST("-fno-tree-vectorize", "-fno-tree-slp-vectorize"));
    }
    if (kind == PRODUCT_LIBRARY) {
        /* A shared library gets the hooks and the runtime from the program, so it must allow
         * undefined symbols even if its build forbids them. */
        add_all(line, LIST(TOOL_LINK_OPTIONS, "-Wl,-z,undefs"));
        if (sycl) {
            add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_sim_mark.a");
            add_whole(line, sycl); /* as the line may have asked, where it named the archive */
        }
    } else if (kind == PRODUCT_PROGRAM) {
        add_all(line, LIST(TOOL_LINK_OPTIONS));
        add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_sim.a");
        add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_instrumented.a");
        add_all(line, LIST(sycl ? "-Xlinker" : NULL, sycl));
    }
    add(line, NULL);
}

static int compile(char **words, const char *variable, const char *otherwise)
{
    if (getenv(ENV_NESTED)) {
        fail("the compiler that rondo runs is rondo itself; set %s to a real one, such as gcc",
             variable);
    }
    setenv(ENV_NESTED, "1", 1);

    /* It is static so that it does not count as a leak: exec replaces the process, and nothing
     * frees it. */
    static command_line line;
    const char *compiler = take_compiler_option(&words);
    if (compiler) {
        add(&line, compiler);
    } else {
        add_compiler(&line, variable, otherwise);
    }
    size_t compiler_words = line.count;
    product kind = product_of(words);
    add_all_for(kind, &line, words);
    if (kind != PRODUCT_PROGRAM) {
        execvp(line.words[0], (char **)line.words);
    } else {
        static command_line plain;
        for (size_t i = 0; i < compiler_words; i++) {
            add(&plain, line.words[i]);
        }
        add_user_words(&plain, words);
        add_all(&plain, LIST("-I", installed_path(TOOL_INCLUDE_DIR)));
        add(&plain, NULL);
        link_program(line.words, plain.words);
    }
    fail("cannot run the compiler \"%s\": %s; set %s to choose another", line.words[0],
         strerror(errno), variable);
}

int command_cc(arguments *given)
{
    return compile(given->operands, "RONDO_CC", "cc");
}

int command_cxx(arguments *given)
{
    return compile(given->operands, "RONDO_CXX", "c++");
}

/* rondo cc and rondo c++: a compiler wrapper that adds ThreadSanitizer, the scheduler and the
 * instrumented runtime. */
#include "config.h"
#include "tool/commands/commands.h"
#include "tool/commands/link_program.h"
#include "tool/support/compiler_words.h"
#include "tool/support/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Is set in the compiler's environment, to detect a compiler that is rondo itself. */
#define ENV_NESTED "RONDO_INSIDE_CC"

/* The plain runtime hides its atomics from the scheduler, so the instrumented one replaces it. */
static bool names_plain_runtime(char *const *word)
{
    if (option_span(word) == 2) {
        return strcmp(word[0], "-l") == 0 && strcmp(word[1], "rondo") == 0;
    }
    return matches_any(basename(*word), LIST("-lrondo", "librondo.a", "librondo.so*"));
}

static bool names_sycl_library(char *const *word)
{
    if (option_span(word) == 2) {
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
    for (char *const *word = words; *word; word += option_span(word)) {
        if (names_sycl_library(word)) {
            return **word == '-' ? "-lrondo-sycl" : *word;
        }
    }
    return NULL;
}

static void add_user_words(command_line *line, char *const *words)
{
    for (char *const *word = words; *word; word += option_span(word)) {
        for (size_t i = 0;
             i < option_span(word) && !names_plain_runtime(word) && !names_sycl_library(word);
             i++) {
            line_add(line, word[i]);
        }
    }
}

/* This uses -Xlinker, because after -x a plain path would be taken for source, and -Wl splits a
 * path at commas. */
static void add_whole(command_line *line, const char *archive)
{
    line_add_all(line, LIST("-Wl,--whole-archive", "-Xlinker", archive, "-Wl,--no-whole-archive"));
}

static void add_archive(command_line *line, const char *path)
{
    add_whole(line, installed_path(path));
}

/* There is no prelude for -E and the like, because their input may not be C. A linker script is an
 * example. */
static void add_prelude(command_line *line, char *const *words)
{
    for (char *const *word = words; *word; word += option_span(word)) {
        if (matches_any(*word, LIST("-[EM]", "-MM"))) {
            return;
        }
    }
    line_add_all(line, LIST("-include", installed_path(TOOL_PRIVATE_LIB_DIR "/prelude.h")));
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
        line_add_all(line, LIST(TOOL_COMPILE_OPTIONS));
    }
    if (kind == PRODUCT_PROGRAM) {
        /* The compiler's messages are collected first, so it cannot see the terminal. */
        line_add_all(line, LIST(isatty(STDERR_FILENO) ? "-fdiagnostics-color=always" : NULL));
        add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_sim_begin.a");
    } else if (kind == PRODUCT_LIBRARY && sycl) {
        add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_sim_mark.a");
    }
    add_user_words(line, words);
    if (kind != PRODUCT_NONE) {
        /* These come last, so that the user's own include directories are searched first. */
        line_add_all(line, LIST("-I", installed_path(TOOL_INCLUDE_DIR)));
        add_prelude(line, words);
        /* clang does not instrument a wide or masked vector access, and a later -O would undo
         * this. */
        line_add_all(line, LIST("-fno-tree-vectorize", "-fno-tree-slp-vectorize"));
    }
    if (kind == PRODUCT_LIBRARY) {
        /* A shared library gets the hooks and the runtime from the program, so it must allow
         * undefined symbols even if its build forbids them. */
        line_add_all(line, LIST(TOOL_LINK_OPTIONS, "-Wl,-z,undefs"));
        if (sycl) {
            add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_sim_mark.a");
            add_whole(line, sycl); /* as the line may have asked, where it named the archive */
        }
    } else if (kind == PRODUCT_PROGRAM) {
        line_add_all(line, LIST(TOOL_LINK_OPTIONS));
        add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_sim.a");
        add_archive(line, TOOL_PRIVATE_LIB_DIR "/librondo_instrumented.a");
        line_add_all(line, LIST(sycl ? "-Xlinker" : NULL, sycl));
    }
    line_add(line, NULL);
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
        line_add(&line, compiler);
    } else {
        line_add_setting(&line, variable);
    }
    if (line.count == 0) {
        line_add(&line, otherwise);
    }
    size_t compiler_words = line.count;
    product kind = product_of(words);
    add_all_for(kind, &line, words);
    if (kind != PRODUCT_PROGRAM) {
        execvp(line.words[0], (char **)line.words);
    } else {
        static command_line plain;
        for (size_t i = 0; i < compiler_words; i++) {
            line_add(&plain, line.words[i]);
        }
        add_user_words(&plain, words);
        line_add_all(&plain, LIST("-I", installed_path(TOOL_INCLUDE_DIR)));
        line_add(&plain, NULL);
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

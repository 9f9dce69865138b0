#include "tool/support/compiler_words.h"

#include "tool/support/support.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

void line_add(command_line *line, const char *word)
{
    APPEND(line->words, line->count, word);
}

void line_add_all(command_line *line, const char *const *words)
{
    for (; *words; words++) {
        line_add(line, *words);
    }
}

void line_extend(command_line *line, const command_line *more)
{
    for (size_t i = 0; i < more->count; i++) {
        line_add(line, more->words[i]);
    }
}

void line_add_setting(command_line *line, const char *variable)
{
    char *setting = getenv(variable);
    if (setting && strchr(setting, '/') && access(setting, X_OK) == 0) {
        line_add(line, setting);
    } else if (setting) {
        char *rest = text_format("%s", setting);
        for (char *word; (word = strtok_r(rest, SPACES, &rest));) {
            line_add(line, word);
        }
    }
}

bool matches_any(const char *word, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        if (fnmatch(*patterns, word, 0) == 0) {
            return true;
        }
    }
    return false;
}

size_t option_span(char *const *word)
{
    bool has_value = matches_any(
        *word, LIST("-[oxlLIDUTuz]", "-M[FJTQ]", "-X*", "-include", "-include-pch", "-imacros",
                    "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "-target",
                    "-mllvm", "--param", "--forms", "--cuda-path", "--rocm-path", "--in-place-of"));
    return has_value && word[1] ? 2 : 1;
}

product product_of(char *const *words)
{
    bool has_input = false;
    product kind = PRODUCT_PROGRAM;
    for (char *const *word = words; *word; word += option_span(word)) {
        if (matches_any(*word, LIST("-[cSEMr]", "-MM", "-fsyntax-only"))) {
            kind = PRODUCT_OBJECT;
        } else if (strcmp(*word, "-shared") == 0 && kind == PRODUCT_PROGRAM) {
            kind = PRODUCT_LIBRARY;
        }
        if (option_span(word) == 2 && matches_any(word[1], LIST("c-header", "c++-header"))) {
            kind = PRODUCT_OBJECT;
        }
        has_input |= matches_any(*word, LIST("[!-]*", "-", "-l*", "-Wl,*", "-Xlinker"));
    }
    return has_input ? kind : PRODUCT_NONE;
}

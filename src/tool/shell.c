#include "shell.h"

#include "tool.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void shell_write_word(FILE *stream, const char *word)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:@_";
    if (*word && word[strspn(word, harmless)] == '\0') {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (; *word; word++) {
        if (*word == '\'') {
            fputs("'\\''", stream);
        } else {
            fputc(*word, stream);
        }
    }
    fputc('\'', stream);
}

static bool is_one_printable_line(const char *line)
{
    char *printable = text_printable(line, strlen(line));
    bool unchanged = strcmp(printable, line) == 0;
    free(printable);
    return unchanged && !strpbrk(line, "\t\n");
}

/* No quoting that every shell knows has escapes, but printf does. */
static char *through_printf(const char *line)
{
    text_builder builder;
    FILE *stream = text_open(&builder);
    fputs("eval \"$(printf '", stream);
    for (const unsigned char *byte = (const unsigned char *)line; *byte; byte++) {
        bool plain = *byte >= ' ' && *byte <= '~' && !strchr("'\\%!", *byte);
        fprintf(stream, plain ? "%c" : "\\%03o", *byte);
    }
    fputs("')\"", stream);
    return text_close(&builder);
}

char *shell_line(const char *prefix, char *const *words)
{
    text_builder builder;
    FILE *stream = text_open(&builder);
    fputs(prefix, stream);
    for (; *words; words++) {
        shell_write_word(stream, *words);
        fputs(words[1] ? " " : "", stream);
    }
    char *line = text_close(&builder);
    if (is_one_printable_line(line)) {
        return line;
    }
    char *escaped = through_printf(line);
    free(line);
    return escaped;
}

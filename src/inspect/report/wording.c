#include "inspect/report/wording.h"

#include <stdio.h>
#include <string.h>

enum { SHOWN_BYTES = 96 };

const char *rondo__noun_of(rondo__kind kind)
{
    static const char *const nouns[] = {
        [RONDO__KERNEL] = "kernel",
        [RONDO__COPY] = "copy",
        [RONDO__FILL] = "fill",
        [RONDO__NATIVE] = "native command",
        [RONDO__HOST_TASK] = "host task",
        [RONDO__BARRIER] = "barrier",
        [RONDO__PARTIAL_BARRIER] = "partial barrier",
        [RONDO__GRAPH_LAUNCH] = "graph launch",
        [RONDO__MARK] = "mark",
        [RONDO__WAIT_MARKER] = "wait on a marker",
        [RONDO__EXTERNAL_MARK] = "external mark",
        [RONDO__EXTERNAL_WAIT] = "external wait",
        [RONDO__MALLOC] = "malloc",
        [RONDO__FREE] = "free",
        [RONDO__WHILE] = "while",
        [RONDO__IF] = "if",
        [RONDO__CONDITION] = "condition",
        [RONDO__USER] = "user event",
        [RONDO__JOIN] = "event",
    };
    return nouns[kind];
}

const char *rondo__kernel_name_of(rondo__kind kind, const rondo__work *work)
{
    return kind == RONDO__KERNEL ? ((const rondo_args *)rondo__work_rest(work))->kernel->name
                                 : NULL;
}

/* Appends a space and the text, cut short if it is long. */
static char *append(char *to, const char *quote, const char *text)
{
    to = stpcpy(stpcpy(to, " "), quote);
    to = rondo__escape(to, to + SHOWN_BYTES, &text, RONDO__JSON);
    return stpcpy(stpcpy(to, *text ? "..." : ""), quote);
}

rondo__name rondo__title_of(rondo__kind kind, const char *kernel_name, const char *label)
{
    rondo__name title;
    char *end = stpcpy(title.text, rondo__noun_of(kind));
    if (kernel_name && kernel_name[0]) {
        end = append(end, "", kernel_name);
    }
    if (label && label[0]) {
        append(end, "\"", label);
    }
    return title;
}

rondo__name rondo__one_line(const char *name)
{
    rondo__name line;
    snprintf(line.text, sizeof line.text, "%s", name);
    const char *quote = strchr(name, '"');
    if (quote) {
        rondo__name label;
        snprintf(label.text, sizeof label.text, "%.*s", (int)strlen(quote) - 2, quote + 1);
        append(line.text + (quote - name) - 1, "\"", label.text);
    }
    return line;
}

size_t rondo__bytes_of(rondo__kind kind, const rondo__work *work)
{
    if (kind == RONDO__FILL) {
        return work->fill.pattern_bytes * work->fill.count;
    }
    const rondo__box box = rondo__work_box(work);
    return work->copy.bytes * box.rows * box.slices;
}

/* Gives the length of the character at `text`, or 0 if it is not one that is safe in any document.
 */
static size_t decode(const unsigned char *text, uint32_t *out_point)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t length = text[0] < 0x80   ? 1
                          : text[0] < 0xC0 ? 0
                          : text[0] < 0xE0 ? 2
                          : text[0] < 0xF0 ? 3
                          : text[0] < 0xF8 ? 4
                                           : 0;
    uint32_t point = length == 1 ? text[0] : text[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        point = point << 6 | (text[i] & 0x3FU);
    }
    *out_point = point;
    const bool is_character = point >= least[length] && point <= 0x10FFFF &&
                              (point < 0xD800 || point > 0xDFFF) && (point | 1) != 0xFFFF;
    return is_character ? length : 0;
}

static char *put(char *to, const char *text)
{
    return mempcpy(to, text, strlen(text));
}

static char *escape_one(char *to, const char **text, rondo__syntax syntax)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    const char *start = *text;
    uint32_t point = 0;
    const size_t length = decode((const unsigned char *)start, &point);
    const bool is_control = point < ' ' || (point >= 0x7F && point < 0xA0);
    *text += length ? length : 1;
    if (length && point == '\n') {
        return put(to, "\\n");
    }
    if (!length || (is_control && syntax == RONDO__DOT)) {
        return put(to, replacement);
    }
    if (is_control) {
        char escaped[RONDO__ESCAPE_GROWTH + 1];
        snprintf(escaped, sizeof escaped, "\\u%04x", (unsigned char)point);
        return put(to, escaped);
    }
    if (point == '&' && syntax == RONDO__DOT) { /* Graphviz reads entities in any label */
        return put(to, "&amp;");
    }
    return mempcpy(point == '"' || point == '\\' ? put(to, "\\") : to, start, length);
}

char *rondo__escape(char *to, const char *limit, const char **text, rondo__syntax syntax)
{
    const char *next = *text;
    while (*next && limit - to >= RONDO__ESCAPE_GROWTH) {
        if (*next > '&' && *next < 0x7F && *next != '\\') {
            *to++ = *next++;
        } else {
            to = escape_one(to, &next, syntax);
        }
    }
    *text = next;
    return to;
}

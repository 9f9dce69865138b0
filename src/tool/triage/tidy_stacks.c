#include "tool/triage/tidy_stacks.h"

#include "protocol/frame_filter.h"
#include "tool/support/support.h"

#include <stdlib.h>

/* If the line looks like "    #2 function path:line (module)", returns what follows the number.
 * Otherwise returns NULL. */
static const char *frame_in(const char *line)
{
    static const char start[] = "    #";
    size_t digits =
        strncmp(line, start, strlen(start)) == 0 ? strspn(line + strlen(start), "0123456789") : 0;
    return digits > 0 ? line + strlen(start) + digits : NULL;
}

static bool next_is_in_cxx_library(const char *rest)
{
    char *line = text_format("%.*s", rest ? (int)strcspn(rest, "\n") : 0, rest ? rest : "");
    bool inside = frame_in(line) && sim_is_in_cxx_library(line);
    free(line);
    return inside;
}

/* sycl::free stays, since it counts as a write and nothing else would say why. */
static bool is_in_sycl_layer(const char *frame)
{
    return sim_is_in_sycl(frame, frame + 1, !strstr(frame, " <null> ")) &&
           !text_starts_with(frame, " sycl::free(");
}

/* Such a paragraph says where the runtime has made a logical thread, which tells the user nothing.
 */
static bool introduces_logical_thread(const char *line)
{
    return text_starts_with(line, "  Thread T") && strstr(line, " 'rondo command' ");
}

char *tidy_stacks(const char *output)
{
    char *text = text_format("%s", output);
    text_builder builder;
    FILE *stream = text_open(&builder);
    unsigned long dropped = 0;
    bool was_inside = false;
    bool was_in_command = false;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        if (introduces_logical_thread(line)) {
            while (rest && *strsep(&rest, "\n")) {
            }
            continue;
        }
        const char *frame = frame_in(line);
        bool in_command = frame && sim_runs_commands(frame) && !text_starts_with(line, "    #0 ");
        bool inside = frame && sim_is_in_cxx_library(frame);
        if (!frame) {
            dropped = 0;
            was_in_command = false;
            fprintf(stream, rest ? "%s\n" : "%s", line);
        } else if (in_command || strstr(frame, SIM_SOURCE_PREFIX) || is_in_sycl_layer(frame) ||
                   (was_inside && inside && next_is_in_cxx_library(rest))) {
            dropped++;
            was_in_command |= in_command && strstr(frame, "/fibers.c:");
        } else {
            fputs(was_in_command ? "   in a command that was submitted at\n" : "", stream);
            was_in_command = false;
            unsigned long number = strtoul(strchr(line, '#') + 1, NULL, 10);
            fprintf(stream, "    #%lu%s\n", number > dropped ? number - dropped : 0, frame);
        }
        was_inside = inside;
    }
    free(text);
    return text_close(&builder);
}

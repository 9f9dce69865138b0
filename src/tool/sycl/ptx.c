#include "tool/sycl/ptx.h"

#include "tool/support/support.h"

#include <ctype.h>
#include <stdlib.h>

/* By LLVM's names for them; 0 for any other operand. */
static int register_bits(const char *operand)
{
    return text_starts_with(operand, "%rd")   ? 64
           : text_starts_with(operand, "%rs") ? 16
           : text_starts_with(operand, "%r")  ? 32
                                              : 0;
}

/* The line is like "st.global.v2.b32 [%rd1+8], {%rd2, 7};". */
static void write_store(FILE *out, const char *line)
{
    const char *type = line + strcspn(line, " \t");
    while (isdigit((unsigned char)type[-1])) {
        type--;
    }
    const int bits = (int)strtol(type, NULL, 10);

    text_builder store;
    text_open(&store);
    const char *copied = line;
    for (const char *each = strchr(line, ']'); each && (each = strchr(each, '%')); each++) {
        const int held_bits = register_bits(each), place = (int)(each - line);
        if (held_bits > bits) {
            const int length = (int)strcspn(each, ",;}");
            fprintf(out, "%s.reg .b%d low%d; cvt.u%d.u%d low%d, %.*s; ", copied == line ? "{ " : "",
                    held_bits, place, bits, held_bits, place, length, each);
            fprintf(store.stream, "%.*slow%d", (int)(each - copied), copied, place);
            copied = each + length;
        }
    }
    char *start = text_close(&store);
    fprintf(out, "%s%s%s", start, copied, copied == line ? "" : "\n\t}");
    free(start);
}

char *ptx_with_exact_stores(const char *ptx)
{
    text_builder changed;
    FILE *out = text_open(&changed);
    char *const copy = text_format("%s", ptx);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n")); fputc('\n', out)) {
        if (text_starts_with(line, "\tst.")) {
            fputc('\t', out);
            write_store(out, line + 1);
        } else {
            fputs(line, out);
        }
    }
    free(copy);
    return text_close(&changed);
}

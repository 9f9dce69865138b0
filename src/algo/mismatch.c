#include "algo/mismatch.h"

#include "base/error.h"

#include <rondo/algorithm/shape.h>
#include <stdio.h>

typedef struct mismatch {
    const char *array, *taker; /* `array` is NULL if there is none */
    uint32_t given, wanted;
} mismatch;

static _Thread_local mismatch noted;

void rondo__note_mismatch(const char *array, uint32_t given, const char *taker, uint32_t wanted)
{
    if (!noted.array) {
        noted = (mismatch){array, taker ? taker : "the call", given, wanted};
    }
}

typedef struct description {
    char text[64];
} description;

static description describe(uint32_t shape)
{
    static const char *const kinds[] = {
        [RONDO__SIGNED] = "signed integers", [RONDO__UNSIGNED] = "unsigned integers",
        [RONDO__INTEGER] = "integers",       [RONDO__FLOATING] = "floating-point numbers",
        [RONDO__COMPOUND] = "structs",       [RONDO__ANY_KIND] = "elements"};
    description words;
    snprintf(words.text, sizeof words.text, "%u-byte %s", shape >> 4,
             kinds[shape & RONDO__ANY_KIND]);
    return words;
}

rondo_status rondo__refuse_noted_mismatch(const char *call)
{
    const mismatch found = noted;
    if (!found.array) {
        return RONDO_OK;
    }
    noted.array = NULL;
    return RONDO_REFUSE("%s: %s points to %s, but %s is for %s; make the types agree, or cast the "
                        "pointer to void * if you mean it",
                        call, found.array, describe(found.given).text, found.taker,
                        describe(found.wanted).text);
}

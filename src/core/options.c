#include "core/options.h"

#include "base/error.h"
#include "core/name.h"

#include <string.h>

enum {
    OLDEST_SIZE = offsetof(rondo_options, after_count) + sizeof(size_t),
    GREATEST_SIZE = 4096, /* anything larger is an uninitialised struct, not a future one */
};

static rondo_status read_other_version(const char *call, const rondo_options *given,
                                       rondo_options *out_options)
{
    if (given->size < OLDEST_SIZE || given->size > GREATEST_SIZE || given->size % sizeof(void *)) {
        return RONDO_REFUSE("%s: options->size is %zu; set it to sizeof(rondo_options)", call,
                            given->size);
    }
    for (size_t i = sizeof *given; i < given->size; i++) {
        if (((const char *)given)[i] != 0) {
            return RONDO_REFUSE("%s: the options set byte %zu, in a field unknown to this version "
                                "of Rondo; leave it zero, or use a newer library",
                                call, i);
        }
    }
    *out_options = (rondo_options){0};
    memcpy(out_options, given, given->size < sizeof *given ? given->size : sizeof *given);
    return RONDO_OK;
}

rondo_status rondo__options_read(const char *call, const rondo_options *given,
                                 rondo_options *out_options)
{
    if (given->size == sizeof *given) {
        *out_options = *given;
    } else {
        RONDO_TRY(read_other_version(call, given, out_options));
    }
    if (out_options->after_count > RONDO_MAX_AFTER) {
        return RONDO_FAIL(RONDO_ERR_LIMIT,
                          "%s: options->after lists %zu events, past the limit of %d; gather them "
                          "with barriers",
                          call, out_options->after_count, RONDO_MAX_AFTER);
    }
    if (out_options->after_count > 0 && !out_options->after) {
        return RONDO_REFUSE("%s: options->after is NULL, but after_count is %zu", call,
                            out_options->after_count);
    }
    return rondo__label_check(call, out_options->label);
}

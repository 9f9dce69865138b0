#include "core/queue/options.h"

#include "base/error.h"
#include "base/inlining.h"
#include "core/device/name.h"

static bool overflows(const rondo_region *region)
{
    uintptr_t end;
    return __builtin_mul_overflow(region->rows ? region->rows - 1 : 0, region->row_bytes, &end) ||
           __builtin_add_overflow(end, region->bytes, &end) || end > PTRDIFF_MAX ||
           __builtin_add_overflow(end, (uintptr_t)region->start, &end);
}

RONDO__OUT_OF_LINE static rondo_status check_regions(const char *call, const rondo_options *options)
{
    if (options->region_count > RONDO_MAX_REGIONS) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "%s: the options have %zu regions, past the limit of %d",
                          call, options->region_count, RONDO_MAX_REGIONS);
    }
    if (!options->regions) {
        return RONDO_REFUSE("%s: options->regions is NULL, but region_count is %zu", call,
                            options->region_count);
    }
    for (size_t i = 0; i < options->region_count; i++) {
        const rondo_region *region = &options->regions[i];
        if (!region->start && region->bytes > 0) {
            return RONDO_REFUSE("%s: region %zu has %zu bytes at NULL", call, i, region->bytes);
        }
        if (overflows(region)) {
            return RONDO_REFUSE("%s: region %zu overflows the address space; was a size negative?",
                                call, i);
        }
        if (region->rows > 1 && region->row_bytes < region->bytes) {
            return RONDO_REFUSE(
                "%s: the rows of region %zu overlap: they have %zu bytes, and a pitch of %zu", call,
                i, region->bytes, region->row_bytes);
        }
    }
    return RONDO_OK;
}

rondo_status rondo__options_check(const char *call, const rondo_options *options)
{
    if (options->size != sizeof *options) {
        return RONDO_REFUSE("%s: options->size is %zu; set it to sizeof(rondo_options)", call,
                            options->size);
    }
    if (options->after_count > RONDO_MAX_AFTER) {
        return RONDO_FAIL(RONDO_ERR_LIMIT,
                          "%s: options->after lists %zu events, past the limit of %d; gather them "
                          "with barriers",
                          call, options->after_count, RONDO_MAX_AFTER);
    }
    if (options->after_count > 0 && !options->after) {
        return RONDO_REFUSE("%s: options->after is NULL, but after_count is %zu", call,
                            options->after_count);
    }
    if (options->region_count > 0) {
        RONDO_TRY(check_regions(call, options));
    }
    return options->label ? rondo__label_check(call, options->label) : RONDO_OK;
}

rondo_status rondo__options_read(const char *call, const rondo_options *given,
                                 rondo_options *out_options)
{
    RONDO_TRY(rondo__options_check(call, given));
    *out_options = *given;
    return RONDO_OK;
}

#include "core/command/pieces.h"

#include "base/inlining.h"
#include "base/least.h"
#include "base/os/float_mode.h"
#include "base/os/guard.h"
#include "core/item/engine.h"

#include <string.h>

enum {
    /* Some 20 microseconds of copying, which is worth waking a worker for. */
    PIECE_BYTES = 256 << 10,

    /* A fill copies from its own beginning, and this much of that stays in the first-level cache.
     */
    FILL_SOURCE_BYTES = 8 << 10,
};

static size_t parts(size_t total, size_t each)
{
    return total <= each ? total > 0 : (total - 1) / each + 1;
}

static size_t patterns_per_piece(const rondo__fill_work *fill)
{
    return PIECE_BYTES / fill->pattern_bytes;
}

static size_t rows_per_piece(const rondo__copy_work *copy)
{
    return parts(PIECE_BYTES, copy->bytes);
}

size_t rondo__pieces_count(rondo__kind kind, const rondo__work *work)
{
    if (kind == RONDO__KERNEL) {
        const rondo__kernel_work *launch = &work->kernel;
        if (rondo__kernel_is_one_group(launch)) {
            return 1; /* the only case in which the time spent here matters */
        }
        return parts(launch->items[0], launch->group[0]) *
               parts(launch->items[1], launch->group[1]) *
               parts(launch->items[2], launch->group[2]);
    }
    if (kind == RONDO__COPY && work->copy.is_box) {
        const rondo__box *box = rondo__work_rest(work);
        return parts(box->rows * box->slices, rows_per_piece(&work->copy));
    }
    if (kind == RONDO__COPY) {
        return parts(work->copy.bytes, PIECE_BYTES);
    }
    const rondo__fill_work *fill = &work->fill;
    return fill->count > 0 ? parts(fill->count, patterns_per_piece(fill)) : 0;
}

bool rondo__pieces_run_groups(const rondo__work *work, size_t first, size_t end)
{
    const rondo__kernel_work *launch = &work->kernel;
    const rondo_args *args = rondo__work_rest(work);
    const rondo_range range = {{launch->items[0], launch->items[1], launch->items[2]},
                               {launch->group[0], launch->group[1], launch->group[2]}};
    const rondo__guarded call = RONDO_GUARDED_CALL(args->kernel->run, args, &range, first, end);
    return call.returned && (uint8_t)call.result;
}

RONDO__OUT_OF_LINE rondo__outcome rondo__pieces_failure(const rondo__work *work, const char *label)
{
    const rondo_args *args = rondo__work_rest(work);
    const char *thrown = rondo__exception_take();
    rondo_status status;
    const char *cause = rondo__items_take_failure(&status);
    if (thrown) {
        status = RONDO_ERR_TASK_FAILED;
        cause = thrown;
    } else if (!cause) {
        status = RONDO_ERR_INVALID;
        cause = "left an item loop or leader block by return or goto, which loses the group's "
                "other items; use continue";
    }
    return rondo__outcome_make(status, "kernel \"%s\"%s%s%s %s%s", args->kernel->name,
                               label ? " of \"" : "", label ? label : "", label ? "\"" : "",
                               thrown ? "threw " : "", cause);
}

static void run_copy(const rondo__copy_work *copy, size_t first, size_t end)
{
    const size_t offset = first * PIECE_BYTES;
    memcpy((char *)copy->to + offset, (const char *)copy->from + offset,
           rondo__least(end * PIECE_BYTES, copy->bytes) - offset);
}

RONDO__OUT_OF_LINE static void run_box(const rondo__work *work, size_t first, size_t end)
{
    const rondo__copy_work *copy = &work->copy;
    const rondo__box *box = rondo__work_rest(work);
    const size_t end_row = rondo__least(end * rows_per_piece(copy), box->rows * box->slices);
    for (size_t row = first * rows_per_piece(copy); row < end_row; row++) {
        memcpy((char *)copy->to + rondo__box_offset(box, box->to, row),
               (const char *)copy->from + rondo__box_offset(box, box->from, row), copy->bytes);
    }
}

RONDO__OUT_OF_LINE static void run_fill(const rondo__work *work, size_t first, size_t end)
{
    const rondo__fill_work *fill = &work->fill;
    const unsigned char *pattern = rondo__work_rest(work);
    const size_t size = fill->pattern_bytes;
    const size_t offset = first * patterns_per_piece(fill) * size;
    const size_t bytes = rondo__least(end * patterns_per_piece(fill), fill->count) * size - offset;
    char *to = (char *)fill->to + offset;

    if (memcmp(pattern, pattern + 1, size - 1) == 0) {
        memset(to, pattern[0], bytes);
        return;
    }
    memcpy(to, pattern, size);
    for (size_t done = size, source = size; done < bytes;) {
        const size_t step = rondo__least(source, bytes - done);
        memcpy(to + done, to, step);
        done += step;
        source = source < FILL_SOURCE_BYTES ? done : source;
    }
}

bool rondo__pieces_run(rondo__kind kind, const rondo__work *work, size_t first, size_t end)
{
    if (first == end) {
        return true;
    }
    if (kind == RONDO__KERNEL) {
        rondo__float_reset();
        return rondo__pieces_run_groups(work, first, end);
    }
    if (kind == RONDO__COPY && work->copy.is_box) {
        run_box(work, first, end);
    } else if (kind == RONDO__COPY) {
        run_copy(&work->copy, first, end);
    } else {
        run_fill(work, first, end);
    }
    return true;
}

#include "inspect/clock.h"

#include "inspect/finding.h"

#include <stdlib.h>

rondo__line *rondo__line_create(rondo__line *trunk)
{
    static uint64_t last_id;
    rondo__line *line = rondo__inspect_allocate(sizeof *line);
    *line = (rondo__line){.references = 1, .id = ++last_id};
    line->trunk = trunk ? rondo__line_retain(trunk) : line;
    line->trunk_id = line->trunk->id;
    return line;
}

rondo__line *rondo__line_retain(rondo__line *line)
{
    if (line->references == 0) {
        __builtin_unreachable(); /* the caller has one, which the static analyzer cannot know */
    }
    line->references++;
    return line;
}

void rondo__line_release(rondo__line *line)
{
    while (line && --line->references == 0) {
        rondo__line *trunk = line->trunk == line ? NULL : line->trunk;
        free(line);
        line = trunk;
    }
}

void rondo__tick_see(rondo__tick tick, rondo__witness witness)
{
    uint64_t *seen = &tick.line->seen[witness];
    *seen = tick.serial > *seen ? tick.serial : *seen;
}

rondo__clock *rondo__clock_retain(rondo__clock *clock)
{
    if (clock) {
        clock->references++;
    }
    return clock;
}

void rondo__clock_release(rondo__clock *clock)
{
    if (clock && --clock->references == 0) {
        for (size_t i = 0; i < clock->count; i++) {
            rondo__line_release(clock->ticks[i].line);
        }
        free(clock);
    }
}

static size_t size_of(const rondo__clock *clock)
{
    return clock ? clock->count : 0;
}

static int compare(const void *left, const void *right)
{
    const rondo__line *a = ((const rondo__tick *)left)->line;
    const rondo__line *b = ((const rondo__tick *)right)->line;
    if (a->trunk_id != b->trunk_id) {
        return a->trunk_id < b->trunk_id ? -1 : 1;
    }
    return (a->id > b->id) - (a->id < b->id);
}

static bool reaches(const rondo__clock *clock, rondo__tick tick)
{
    const rondo__tick *found = bsearch(&tick, clock->ticks, clock->count, sizeof tick, compare);
    return found && found->serial >= tick.serial;
}

bool rondo__clock_covers(const rondo__clock *clock, rondo__tick tick)
{
    return clock &&
           (reaches(clock, (rondo__tick){tick.line->trunk, tick.serial}) || reaches(clock, tick));
}

static rondo__clock *begin(size_t capacity)
{
    rondo__clock *clock = rondo__inspect_allocate(sizeof *clock + capacity * sizeof *clock->ticks);
    *clock = (rondo__clock){.references = 1};
    return clock;
}

static void forget_older_half(rondo__clock *clock)
{
    uint64_t oldest = UINT64_MAX;
    uint64_t newest = 0;
    for (size_t i = 0; i < clock->count; i++) {
        const uint64_t serial = clock->ticks[i].serial;
        oldest = serial < oldest ? serial : oldest;
        newest = serial > newest ? serial : newest;
    }
    size_t kept = 0;
    for (size_t i = 0; i < clock->count; i++) {
        if (clock->ticks[i].serial > oldest + (newest - oldest) / 2) {
            clock->ticks[kept++] = clock->ticks[i];
        } else {
            rondo__tick_see(clock->ticks[i], RONDO__ANY_THREAD);
        }
    }
    clock->count = kept;
    rondo__findings_note_forgetting_locked();
}

/* Its ticks hold no references until this. */
static rondo__clock *finish(rondo__clock *clock)
{
    while (clock->count > RONDO__MAX_TICKS) {
        forget_older_half(clock);
    }
    if (clock->count == 0) {
        free(clock);
        return NULL;
    }
    for (size_t i = 0; i < clock->count; i++) {
        rondo__line_retain(clock->ticks[i].line);
    }
    return clock;
}

static rondo__clock *merge(const rondo__tick *a, size_t a_count, const rondo__tick *b,
                           size_t b_count)
{
    rondo__clock *clock = begin(a_count + b_count);
    rondo__tick trunk = {0};
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        const int order = i == a_count ? 1 : j == b_count ? -1 : compare(&a[i], &b[j]);
        const rondo__tick tick =
            order < 0 || (order == 0 && a[i].serial > b[j].serial) ? a[i] : b[j];
        i += order <= 0;
        j += order >= 0;
        if (!rondo__tick_is_seen(tick, RONDO__ANY_THREAD) && !rondo__tick_covers(trunk, tick)) {
            clock->ticks[clock->count++] = tick;
            trunk = tick.line == tick.line->trunk ? tick : trunk;
        }
    }
    return finish(clock);
}

rondo__clock *rondo__clock_with(const rondo__clock *clock, rondo__tick tick)
{
    return merge(clock ? clock->ticks : NULL, size_of(clock), &tick, 1);
}

rondo__clock *rondo__clock_without(rondo__clock *clock, rondo__tick covered)
{
    size_t kept = 0;
    for (size_t i = 0; i < size_of(clock); i++) {
        kept += !rondo__tick_covers(covered, clock->ticks[i]);
    }
    if (kept == 0 || kept == clock->count) {
        return kept ? rondo__clock_retain(clock) : NULL;
    }
    rondo__clock *rest = begin(kept);
    for (size_t i = 0; i < clock->count; i++) {
        if (!rondo__tick_covers(covered, clock->ticks[i])) {
            rest->ticks[rest->count++] = clock->ticks[i];
        }
    }
    return finish(rest);
}

static void merge_down(rondo__union *clocks)
{
    rondo__clock *a = clocks->below.items[--clocks->below.count];
    rondo__clock *b = clocks->top;
    clocks->top = merge(a->ticks, a->count, b ? b->ticks : NULL, size_of(b));
    rondo__clock_release(a);
    rondo__clock_release(b);
}

void rondo__union_add(rondo__union *clocks, rondo__clock *clock)
{
    if (!clock || clock == clocks->top) {
        rondo__clock_release(clock);
        return;
    }
    if (clocks->top) {
        RONDO_INSPECT_PUSH(&clocks->below, clocks->top);
    }
    clocks->top = clock;
    while (clocks->below.count > 0 &&
           clocks->below.items[clocks->below.count - 1]->count < 2 * size_of(clocks->top)) {
        merge_down(clocks);
    }
}

rondo__clock *rondo__union_take(rondo__union *clocks)
{
    while (clocks->below.count > 0) {
        merge_down(clocks);
    }
    rondo__clock *all = clocks->top;
    free(clocks->below.items);
    *clocks = (rondo__union){0};
    return all;
}

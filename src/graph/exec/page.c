#include "graph/exec/page.h"

#include "base/chunk_cache.h"
#include "base/inlining.h"

#include <stdlib.h>
#include <string.h>

typedef struct extras {
    rondo__resource *cleanup;
    rondo__resource *held;
    rondo__resource *note;
    char label[];
} extras;

static size_t aligned(size_t bytes)
{
    return (bytes + _Alignof(rondo__work) - 1) & ~(_Alignof(rondo__work) - 1);
}

static extras *extras_after(const rondo__work *work, uint32_t rest_bytes)
{
    return (extras *)(void *)((char *)(work + 1) + aligned(rest_bytes));
}

rondo__step rondo__pages_step(rondo__page *const *pages, uint32_t index)
{
    const rondo__page_entry entry = *rondo__pages_entry(pages, index);
    const rondo__work *work = rondo__pages_work(pages, index);
    rondo__step step = {.kind = entry.kind,
                        .flags = entry.flags & (RONDO__DISABLED | RONDO__MUTED),
                        .rest_bytes = entry.rest_bytes,
                        .work = work,
                        .rest = rondo__work_rest(work)};
    if (entry.flags & RONDO__HAS_EXTRAS) {
        const extras *more = extras_after(work, entry.rest_bytes);
        step.label = more->label[0] ? more->label : NULL;
        step.cleanup = more->cleanup;
        step.held = more->held;
        step.note = more->note;
    }
    return step;
}

static void destroy(rondo__resource *resource, rondo__garbage *garbage)
{
    rondo__page *page = (rondo__page *)resource;
    for (uint32_t slot = 0; page->holds && slot < page->count; slot++) {
        const rondo__step step = rondo__pages_step(&page, slot);
        rondo__resource_drop(step.cleanup, garbage);
        rondo__resource_drop(step.held, garbage);
        rondo__resource_drop(step.note, garbage);
    }
    rondo__chunk_free(page);
}

void rondo__page_restamp(rondo__page *page)
{
    static _Atomic uint64_t last_stamp;
    /* relaxed: the stamp only has to be unique. */
    page->stamp = atomic_fetch_add_explicit(&last_stamp, 1, memory_order_relaxed) + 1;
}

RONDO__OUT_OF_LINE static bool resize(rondo__page **page, size_t capacity_bytes)
{
    rondo__page *moved = *page ? realloc(*page, sizeof *moved + capacity_bytes)
                               : rondo__chunk_allocate(sizeof *moved + capacity_bytes);
    if (!moved) {
        return false;
    }
    if (!*page) {
        rondo__resource_init(&moved->resource, destroy);
        moved->count = moved->used_bytes = 0;
        moved->holds = moved->has_callbacks = moved->resists_capture = false;
        rondo__page_restamp(moved);
    }
    moved->capacity_bytes = (uint32_t)capacity_bytes;
    *page = moved;
    return true;
}

static void fit(rondo__page **page)
{
    if ((*page)->used_bytes < (*page)->capacity_bytes) {
        resize(page, (*page)->used_bytes); /* if that fails, it just stays large */
    }
}

bool rondo__page_append(rondo__page **page, const rondo__step *step, uint32_t guess_bytes)
{
    const bool holds = step->cleanup || step->held || step->note;
    const size_t label_bytes = step->label ? strlen(step->label) + 1 : 1;
    const size_t extras_bytes = holds || step->label ? aligned(sizeof(extras) + label_bytes) : 0;
    const uint32_t offset = *page ? (*page)->used_bytes : 0;
    const size_t end = offset + sizeof(rondo__work) + aligned(step->rest_bytes) + extras_bytes;
    if ((!*page || end > (*page)->capacity_bytes) &&
        !resize(page, end <= guess_bytes ? guess_bytes : 2 * end)) {
        return false;
    }

    rondo__page *into = *page;
    into->entries[into->count++] =
        (rondo__page_entry){offset, (uint16_t)step->rest_bytes, (uint8_t)step->kind,
                            (uint8_t)(step->flags | (extras_bytes ? RONDO__HAS_EXTRAS : 0))};
    into->used_bytes = (uint32_t)end;
    into->holds |= holds;
    into->has_callbacks |= step->kind == RONDO__HOST_TASK || step->cleanup;
    into->resists_capture |= rondo__work_resists_capture(step->kind, step->work);
    rondo__work *work = (rondo__work *)(void *)((char *)into->data + offset);
    *work = *step->work;
    if (step->rest_bytes) {
        memcpy(work + 1, step->rest, step->rest_bytes);
    }
    if (extras_bytes) {
        extras *more = extras_after(work, step->rest_bytes);
        more->cleanup = rondo__resource_retain(step->cleanup);
        more->held = rondo__resource_retain(step->held);
        more->note = rondo__resource_retain(step->note);
        memcpy(more->label, step->label ? step->label : "", label_bytes);
    }
    if (into->count == RONDO__PAGE_STEPS) {
        fit(page);
    }
    return true;
}

rondo__page *rondo__page_build(uint32_t number, uint32_t step_count, rondo__step_source *source,
                               const void *context, rondo__garbage *garbage)
{
    const uint32_t first = number * RONDO__PAGE_STEPS;
    const uint32_t left = step_count - first;
    const uint32_t count = left < RONDO__PAGE_STEPS ? left : RONDO__PAGE_STEPS;
    rondo__page *page = NULL;
    for (uint32_t slot = 0; slot < count; slot++) {
        const rondo__step step = source(context, first + slot);
        const size_t guess_bytes = count * (sizeof(rondo__work) + aligned(step.rest_bytes));
        if (!rondo__page_append(&page, &step, (uint32_t)guess_bytes)) {
            rondo__resource_drop(page, garbage);
            return NULL;
        }
    }
    if (page) {
        fit(&page);
    }
    return page;
}

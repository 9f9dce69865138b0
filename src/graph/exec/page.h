/* Copy-on-write storage for steps. A step is what one node does: its kind, its work and its
 * arguments. Steps are packed 64 to a page, and a shared page is immutable. So finalizing copies no
 * arguments, and an update copies only the pages that it touches. */
#ifndef RONDO_GRAPH_EXEC_PAGE_H
#define RONDO_GRAPH_EXEC_PAGE_H

#include "core/command/work.h"
#include "core/memory/resource.h"

enum { RONDO__PAGE_STEPS = 64 };

/* A step's flags. */
enum {
    RONDO__DISABLED = 1 << 0,
    RONDO__MUTED = 1 << 1, /* the subgraph that it lies in is disabled */
    RONDO__HAS_EXTRAS = 1 << 2,
};

/* A view of a step. It owns no references. */
typedef struct rondo__step {
    rondo__kind kind;
    uint8_t flags;
    uint32_t rest_bytes;
    const rondo__work *work;
    const void *rest;
    const char *label;        /* or NULL */
    rondo__resource *cleanup; /* or NULL */
    rondo__resource *held;    /* the block of a malloc, the marker of an external mark or wait */
    rondo__resource *note;    /* the observers', or NULL */
} rondo__step;

typedef struct rondo__page_entry {
    uint32_t offset;
    uint16_t rest_bytes;
    uint8_t kind;
    uint8_t flags;
} rondo__page_entry;

typedef struct rondo__page {
    rondo__resource resource;
    uint32_t count;
    uint32_t used_bytes, capacity_bytes;
    bool holds;           /* some step has a cleanup or holds a resource */
    bool has_callbacks;   /* some step is a host task or has a cleanup */
    bool resists_capture; /* some step may; see work.h */
    uint64_t stamp;       /* a version, unique across all pages and all changes */
    rondo__page_entry entries[RONDO__PAGE_STEPS];
    rondo__work data[]; /* for each step: its work, the rest, and any extras */
} rondo__page;

static inline uint32_t rondo__page_count(uint32_t steps)
{
    return (steps + RONDO__PAGE_STEPS - 1) / RONDO__PAGE_STEPS;
}

static inline rondo__page_entry *rondo__pages_entry(rondo__page *const *pages, uint32_t index)
{
    return &pages[index / RONDO__PAGE_STEPS]->entries[index % RONDO__PAGE_STEPS];
}

static inline bool rondo__entry_is_disabled(const rondo__page_entry *entry)
{
    return entry->flags & (RONDO__DISABLED | RONDO__MUTED);
}

static inline rondo__work *rondo__pages_work(rondo__page *const *pages, uint32_t index)
{
    char *data = (char *)pages[index / RONDO__PAGE_STEPS]->data;
    return (rondo__work *)(void *)(data + rondo__pages_entry(pages, index)->offset);
}

rondo__step rondo__pages_step(rondo__page *const *pages, uint32_t index);

/* Call this before changing a step of an unshared page in place. */
void rondo__page_restamp(rondo__page *page);

/* Copies the step to the end of an unshared page, and retains the step's resources. The page may be
 * reallocated, and is created if NULL, with room for `guess_bytes`. False, with no change, when out
 * of memory. */
bool rondo__page_append(rondo__page **page, const rondo__step *step, uint32_t guess_bytes);

/* Gives the step that belongs at `index`. */
typedef rondo__step rondo__step_source(const void *context, uint32_t index);

/* Makes page `number` of `step_count` steps. NULL when out of memory. */
rondo__page *rondo__page_build(uint32_t number, uint32_t step_count, rondo__step_source *source,
                               const void *context, rondo__garbage *garbage);

#endif

#include "inspect/shadow.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A read looks through this many other reads for those that it follows. Longer lists are looked
     * through as they double. A write that collides with more keeps only the latest. */
    SHORT_LIST = 64,
    FIRST_SWEEP = 1024,
};

typedef RONDO_ARRAY(rondo__use) use_list; /* their deeds are references */

/* Bytes that have all had the same accesses. */
typedef struct rondo__cell {
    rondo__span span;
    use_list writes, reads;
    uint32_t reads_when_pruned;
    struct rondo__cell *next, **link;
} cell;

/* Spans that overlap are equal. */
static int compare(const void *left, const void *right)
{
    const rondo__span *a = left;
    const rondo__span *b = right;
    return (a->begin >= b->end) - (a->end <= b->begin);
}

/* The lowest cell that overlaps `span`, or NULL. */
static cell *first_in(const rondo__shadow *shadow, rondo__span span)
{
    cell *first = NULL;
    for (cell **found; span.begin < span.end && (found = tfind(&span, &shadow->tree, compare));) {
        first = *found;
        span.end = first->span.begin;
    }
    return first;
}

static cell *add_cell(rondo__shadow *shadow, rondo__span span)
{
    cell *added = rondo__inspect_allocate(sizeof *added);
    *added = (cell){.span = span, .next = shadow->cells, .link = &shadow->cells};
    if (!tsearch(added, &shadow->tree, compare)) {
        rondo__inspect_exhausted();
    }
    if (added->next) {
        added->next->link = &added->next;
    }
    shadow->cells = added;
    return added;
}

static void push(rondo__shadow *shadow, use_list *list, rondo__use use)
{
    RONDO_INSPECT_PUSH(list, use);
    rondo__deed_retain_locked(use.deed);
    shadow->use_count++;
}

static void drop(rondo__shadow *shadow, rondo__use use)
{
    rondo__deed_release_locked(use.deed);
    shadow->use_count--;
}

static void keep_latest(rondo__shadow *shadow, use_list *list, uint32_t count)
{
    if (list->count > count) {
        for (uint32_t i = 0; i < list->count - count; i++) {
            drop(shadow, list->items[i]);
        }
        memmove(list->items, list->items + list->count - count, count * sizeof *list->items);
        list->count = count;
    }
}

static void remove_cell(rondo__shadow *shadow, cell *gone)
{
    tdelete(gone, &shadow->tree, compare);
    *gone->link = gone->next;
    if (gone->next) {
        gone->next->link = gone->link;
    }
    keep_latest(shadow, &gone->writes, 0);
    keep_latest(shadow, &gone->reads, 0);
    free(gone->writes.items);
    free(gone->reads.items);
    free(gone);
}

/* Drops what `moment` covers, if there is one, what has been seen, and all up to `horizon`. */
static void prune(rondo__shadow *shadow, use_list *list, const rondo__moment *moment,
                  uint64_t horizon)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const rondo__tick at = list->items[i].deed->at;
        if (moment ? rondo__moment_covers(moment, at)
                   : at.serial <= horizon || rondo__tick_is_seen(at, RONDO__ANY_THREAD)) {
            drop(shadow, list->items[i]);
        } else {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

/* Gives the part from `at` on. */
static cell *split(rondo__shadow *shadow, cell *whole, uintptr_t at)
{
    const rondo__span upper = {at, whole->span.end};
    whole->span.end = at;
    cell *part = add_cell(shadow, upper);
    prune(shadow, &whole->writes, NULL, 0);
    prune(shadow, &whole->reads, NULL, 0);
    for (uint32_t i = 0; i < whole->writes.count; i++) {
        push(shadow, &part->writes, whole->writes.items[i]);
    }
    for (uint32_t i = 0; i < whole->reads.count; i++) {
        push(shadow, &part->reads, whole->reads.items[i]);
    }
    return part;
}

/* Cuts a cell that overlaps `span` to fit into it. */
static cell *cut(rondo__shadow *shadow, cell *found, rondo__span span)
{
    cell *inside = found->span.begin < span.begin ? split(shadow, found, span.begin) : found;
    if (inside->span.end > span.end) {
        split(shadow, inside, span.end);
    }
    return inside;
}

static void collide(const use_list *list, rondo__use use, const rondo__moment *moment)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (!rondo__moment_covers(moment, list->items[i].deed->at)) {
            rondo__findings_add_locked(list->items[i], use);
        }
    }
}

static void enter_cell(rondo__shadow *shadow, cell *into, rondo__use use,
                       const rondo__moment *moment)
{
    const bool writes = use.access->writes;
    if (writes || into->reads.count <= SHORT_LIST ||
        into->reads.count >= 2 * into->reads_when_pruned) {
        prune(shadow, &into->reads, moment, 0);
        into->reads_when_pruned = into->reads.count;
    }
    if (writes) {
        prune(shadow, &into->writes, moment, 0);
        collide(&into->reads, use, moment);
        keep_latest(shadow, &into->reads, SHORT_LIST);
    }
    collide(&into->writes, use, moment);
    keep_latest(shadow, &into->writes, SHORT_LIST);
    push(shadow, writes ? &into->writes : &into->reads, use);
}

static bool are_alike(const use_list *a, const use_list *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

static void sweep(rondo__shadow *shadow, uint64_t horizon)
{
    for (cell *each = shadow->cells, *next; each; each = next) {
        next = each->next;
        prune(shadow, &each->writes, NULL, horizon);
        prune(shadow, &each->reads, NULL, horizon);
        if (each->writes.count + each->reads.count == 0) {
            remove_cell(shadow, each);
        }
    }
}

/* Sweeps each time that it has doubled, so the cost for each use is constant. */
static void keep_small(rondo__shadow *shadow, uint64_t serial)
{
    if (shadow->use_count < FIRST_SWEEP + 2 * shadow->swept_count) {
        return;
    }
    sweep(shadow, 0);
    for (uint64_t age = RONDO__MAX_USES; shadow->use_count > RONDO__MAX_USES; age /= 2) {
        rondo__findings_note_forgetting_locked();
        sweep(shadow, age == 0 ? UINT64_MAX : serial > age ? serial - age : 0);
    }
    shadow->swept_count = shadow->use_count;
}

void rondo__shadow_enter_locked(rondo__shadow *shadow, rondo__use use, const rondo__moment *moment)
{
    rondo__span rest = {use.access->begin, use.access->end};
    for (cell *before = NULL; rest.begin < rest.end;) {
        cell *found = first_in(shadow, rest);
        cell *into =
            found && found->span.begin <= rest.begin
                ? cut(shadow, found, rest)
                : add_cell(shadow, (rondo__span){rest.begin, found ? found->span.begin : rest.end});
        enter_cell(shadow, into, use, moment);
        rest.begin = into->span.end;
        if (before && are_alike(&before->writes, &into->writes) &&
            are_alike(&before->reads, &into->reads)) {
            remove_cell(shadow, into);
            before->span.end = rest.begin;
        } else {
            before = into;
        }
    }
    keep_small(shadow, moment->at.serial);
}

void rondo__shadow_clear_locked(rondo__shadow *shadow, rondo__span bytes, rondo__use_visitor *visit,
                                void *context)
{
    for (cell *found; (found = first_in(shadow, bytes));) {
        cell *gone = cut(shadow, found, bytes);
        for (uint32_t i = 0; visit && i < gone->writes.count; i++) {
            visit(gone->writes.items[i], context);
        }
        for (uint32_t i = 0; visit && i < gone->reads.count; i++) {
            visit(gone->reads.items[i], context);
        }
        remove_cell(shadow, gone);
    }
}

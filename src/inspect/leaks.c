#include "inspect/leaks.h"

#include "core/process.h"
#include "inspect/inspect.h"
#include "inspect/site.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct holding {
    const void *handle;
    const char *noun;
    const void *site; /* of the call that gave the first reference */
    size_t references, bytes;
    uint64_t serial;
} holding;

/* Those of one kind and site. */
typedef struct leak {
    const holding *first;
    size_t count, bytes;
} leak;

typedef RONDO_ARRAY(leak) leak_list;

static void *holdings;

static int compare_handles(const void *left, const void *right)
{
    const uintptr_t a = (uintptr_t)((const holding *)left)->handle;
    const uintptr_t b = (uintptr_t)((const holding *)right)->handle;
    return (a > b) - (a < b);
}

void rondo__observe_given(const void *handle, const char *noun, size_t bytes, const void *site)
{
    static uint64_t last_serial;
    if (!handle) {
        return;
    }
    holding *made = rondo__inspect_allocate(sizeof *made);
    rondo__inspect_lock();
    *made = (holding){handle, noun, site, 0, bytes, ++last_serial};
    holding **found = tsearch(made, &holdings, compare_handles);
    if (!found) {
        rondo__inspect_exhausted();
    }
    (*found)->references++;
    if (*found != made) {
        free(made);
    }
    rondo__inspect_unlock();
}

void rondo__observe_count(const void *handle, int change)
{
    if (rondo__forked) {
        return;
    }
    rondo__inspect_lock();
    holding **found = tfind(&(holding){.handle = handle}, &holdings, compare_handles);
    holding *held = found ? *found : NULL;
    if (held && (held->references += (size_t)change) == 0) {
        tdelete(held, &holdings, compare_handles);
        free(held);
    }
    rondo__inspect_unlock();
}

static void gather(const void *node, VISIT visit, void *context)
{
    if (visit != postorder && visit != leaf) {
        return;
    }
    const holding *held = *(const holding *const *)node;
    leak_list *leaks = context;
    for (uint32_t i = 0; i < leaks->count; i++) {
        leak *same = &leaks->items[i];
        if (same->first->site == held->site && strcmp(same->first->noun, held->noun) == 0) {
            *same = (leak){held->serial < same->first->serial ? held : same->first, same->count + 1,
                           same->bytes + held->bytes};
            return;
        }
    }
    RONDO_INSPECT_PUSH(leaks, ((leak){held, 1, held->bytes}));
}

static int compare_ages(const void *left, const void *right)
{
    const uint64_t a = ((const leak *)left)->first->serial;
    const uint64_t b = ((const leak *)right)->first->serial;
    return (a > b) - (a < b);
}

bool rondo__leaks_report_locked(void)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    leak_list leaks = {0};
    twalk_r(holdings, gather, &leaks);
    if (leaks.count == 0) {
        return false;
    }
    qsort(leaks.items, leaks.count, sizeof *leaks.items, compare_ages);
    rondo__message message;
    FILE *file = rondo__message_begin(&message);
    for (const leak *each = leaks.items; each < leaks.items + leaks.count; each++) {
        fprintf(file, "rondo: leak: %zu %s%s", each->count, each->first->noun,
                each->count == 1 ? "" : "s");
        if (each->bytes > 0) {
            fprintf(file, " of %zu bytes%s", each->bytes, each->count == 1 ? "" : " in all");
        }
        fprintf(file, ", made at %s\n", rondo__site_text_locked(each->first->site));
    }
    rondo__message_send(&message);
    free(leaks.items);
    return true;
}

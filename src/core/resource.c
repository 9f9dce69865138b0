#include "core/resource.h"

#include "base/lock.h"

#include <stdlib.h>

typedef struct cleanup_call {
    rondo__resource resource;
    void (*callback)(void *data);
    void *data;
} cleanup_call;

static void call_cleanup(rondo__resource *resource, rondo__garbage *garbage)
{
    (void)garbage;
    const cleanup_call *call = (cleanup_call *)resource;
    if (call->callback) {
        call->callback(call->data);
    }
    free(resource);
}

rondo__resource *rondo__cleanup_create(void (*callback)(void *data), void *data)
{
    cleanup_call *call = malloc(sizeof *call);
    if (call) {
        rondo__resource_init(&call->resource, call_cleanup);
        call->callback = callback;
        call->data = data;
    }
    return (rondo__resource *)call;
}

void rondo__cleanup_cancel(rondo__resource *cleanup)
{
    ((cleanup_call *)cleanup)->callback = NULL;
}

void rondo__resource_drop(void *object, rondo__garbage *garbage)
{
    rondo__resource *resource = object;
    /* acq_rel: every holder's use comes before the destruction. */
    if (resource &&
        atomic_fetch_sub_explicit(&resource->references, 1, memory_order_acq_rel) == 1) {
        rondo__resource **list =
            resource->destroy == call_cleanup ? &garbage->callbacks : &garbage->plain;
        resource->next = *list;
        *list = resource;
    }
}

static void destroy_all(rondo__resource **list, rondo__garbage *garbage)
{
    while (*list) {
        RONDO_ASSERT_UNLOCKED();
        rondo__resource *resource = *list;
        *list = resource->next;
        resource->destroy(resource, garbage);
    }
}

void rondo__garbage_sweep(rondo__garbage *garbage)
{
    destroy_all(&garbage->plain, garbage);
}

void rondo__garbage_collect(rondo__garbage *garbage)
{
    rondo__garbage_sweep(garbage);
    destroy_all(&garbage->callbacks, garbage);
}

void rondo__resource_release(void *object)
{
    rondo__garbage garbage = {0};
    rondo__resource_drop(object, &garbage);
    rondo__garbage_collect(&garbage);
}

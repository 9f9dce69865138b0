#include "core/memory.h"
#include "core/queue.h"

#include <rondo/live.h>

size_t rondo_live_count(rondo_object_kind kind)
{
    switch (kind) {
    case RONDO_OBJECT_QUEUE:
        return rondo__queue_live_count();
    case RONDO_OBJECT_EVENT:
        return rondo__pool_live_count();
    case RONDO_OBJECT_ALLOCATION:
        return rondo__memory_live_count();
    }
    return 0;
}

/* Allocation that is not ordered by a queue. */
#include "core/device.h"
#include "core/event.h"
#include "core/observe.h"
#include "core/process.h"

rondo_status rondo_malloc(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                          void **out_pointer)
{
    RONDO_CLEAR_RESULT(__func__, out_pointer);
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    RONDO_TRY(rondo__memory_kind_check(__func__, kind));
    if (bytes > 0) {
        rondo__block *block;
        RONDO_TRY(rondo__block_create(__func__, device, kind, bytes, &block));
        rondo__block_give_out(block, bytes);
        *out_pointer = rondo__block_pointer(block);
        RONDO_OBSERVE_GIVEN_AT(*out_pointer, "allocation", bytes, RONDO__CALLER);
    }
    return RONDO_OK;
}

rondo_status rondo_free(rondo_device *device, void *pointer)
{
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    if (pointer) {
        rondo__block *block;
        RONDO_TRY(rondo__block_claim(__func__, device, pointer, NULL, &block));
        RONDO_OBSERVE_COUNT(pointer, -1);
        RONDO_OBSERVE(rondo__observe_free(block, RONDO__CALLER));
        if (block->earlier_free && !rondo__event_is_done(block->earlier_free)) {
            RONDO_LOCK(&device->pool.lock); /* its earlier life is not over */
            rondo__block_pool_put_locked(&device->pool, block, block->earlier_free, 0);
            RONDO_UNLOCK(&device->pool.lock);
        } else {
            rondo__resource_release(block);
        }
    }
    return RONDO_OK;
}

rondo_status rondo_device_trim_pool(rondo_device *device)
{
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    rondo__block_pool_trim(device);
    return RONDO_OK;
}

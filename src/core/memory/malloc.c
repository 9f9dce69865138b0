/* rondo_malloc and rondo_free, which are not ordered by a queue. */
#include "core/device/device.h"
#include "core/device/process.h"
#include "core/event/event.h"
#include "core/memory/system_memory.h"
#include "core/queue/all_queues.h"
#include "core/upcalls/hooks.h"

static RONDO__IN_CALL rondo_status allocate(const char *call, rondo_device *device,
                                            rondo_memory_kind kind, size_t alignment, size_t bytes,
                                            void **out_pointer)
{
    RONDO_CLEAR_RESULT(call, out_pointer);
    RONDO_TRY(rondo__enter(call, device, "the device"));
    RONDO_TRY(rondo__memory_kind_check(call, kind));
    if (alignment & (alignment - 1)) {
        return RONDO_REFUSE("%s: the alignment of %zu is not a power of two", call, alignment);
    }
    if (bytes > 0) {
        rondo__block *block;
        RONDO_TRY(rondo__block_create(call, device, kind, alignment, bytes, &block));
        rondo__block_give_out(block, bytes);
        *out_pointer = rondo__block_pointer(block);
        RONDO_HOOK(block, block, RONDO__BLOCK_GIVEN, bytes, RONDO__CALLER);
        RONDO_HOOK(given, *out_pointer, "allocation", bytes, RONDO__CALLER);
    }
    return RONDO_OK;
}

rondo_status rondo_malloc(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                          void **out_pointer)
{
    return allocate(__func__, device, kind, 0, bytes, out_pointer);
}

rondo_status rondo_aligned_malloc(rondo_device *device, rondo_memory_kind kind, size_t alignment,
                                  size_t bytes, void **out_pointer)
{
    return allocate(__func__, device, kind, alignment, bytes, out_pointer);
}

rondo_status rondo_free(rondo_device *device, void *pointer)
{
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    if (!pointer) {
        return RONDO_OK;
    }
    rondo__block *block;
    RONDO_TRY(rondo__block_claim(__func__, device, pointer, NULL, &block));

    /* Any pending command may use the block, even one that reaches it through other memory. */
    if (!rondo__all_queues_hold(&block->resource)) {
        rondo__block_unclaim(block);
        return RONDO_OUT_OF_MEMORY(__func__);
    }
    RONDO_HOOK(count, pointer, -1);
    RONDO_HOOK(freeing, block, RONDO__CALLER);
    block->is_freed_by_host = true;
    RONDO_HOOK(block, block, RONDO__BLOCK_CLAIMED, 0, RONDO__CALLER);
    rondo__system_expect(block);
    rondo__resource_release(block);
    return RONDO_OK;
}

rondo_status rondo_device_trim_pool(rondo_device *device)
{
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    rondo__system_reclaim(device);
    return RONDO_OK;
}

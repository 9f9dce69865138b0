#include "core/memory/memory_settings.h"

#include "base/error.h"
#include "base/least.h"

#include <stdlib.h>

enum { DEFAULT_POOL_SHARE = 16, QUOTED_BYTES = 100 };

/* A CPU's memory is that of the whole machine, of which a container may have little. */
#define CPU_POOL_BYTES (UINT64_C(1) << 30)

static int quoted(rondo__text setting)
{
    return setting.length < QUOTED_BYTES ? setting.length : QUOTED_BYTES;
}

rondo_status rondo__memory_settings_read(rondo__memory_settings *out_settings)
{
    const rondo__text limit = rondo__text_of(getenv("RONDO_POOL_LIMIT"));
    const rondo__text shared = rondo__text_of(getenv("RONDO_SHARED_MEMORY"));
    *out_settings = (rondo__memory_settings){
        .has_pool_limit = limit.length > 0, .pins_shared_memory = rondo__text_is(shared, "pinned")};
    if (limit.length > 0 && !rondo__text_to_size(limit, &out_settings->pool_limit)) {
        return RONDO_REFUSE("RONDO_POOL_LIMIT is \"%.*s\"; give a whole number of bytes, a size "
                            "such as 512M or 2 GiB, or a share of the memory from 0%% to 100%%",
                            quoted(limit), limit.start);
    }
    if (shared.length > 0 && !out_settings->pins_shared_memory && !rondo__text_is(shared, "auto")) {
        return RONDO_REFUSE("RONDO_SHARED_MEMORY is \"%.*s\"; give \"pinned\" or \"auto\"",
                            quoted(shared), shared.start);
    }
    return RONDO_OK;
}

static uint64_t pool_limit_bytes(const rondo__memory_settings *settings, const rondo_device *device)
{
    const rondo__size limit = settings->pool_limit;
    if (settings->has_pool_limit) {
        return limit.is_percentage ? device->memory_bytes * limit.amount / 100 : limit.amount;
    }
    const uint64_t share = device->memory_bytes / DEFAULT_POOL_SHARE;
    return device->type == RONDO__CPU ? rondo__least(share, CPU_POOL_BYTES) : share;
}

void rondo__memory_settings_apply(const rondo__memory_settings *settings, rondo_device *device)
{
    device->pool.limit_bytes = pool_limit_bytes(settings, device);
    device->pins_shared_memory |= settings->pins_shared_memory;
    device->migrates_shared_memory &= !device->pins_shared_memory;
}

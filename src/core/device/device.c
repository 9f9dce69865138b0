#include "core/device/device.h"

#include "core/device/process.h"
#include "core/memory/memory_settings.h"
#include "core/memory/system_memory.h"

#include <stdio.h>

rondo_device *rondo__devices[RONDO__BACKEND_COUNT * RONDO__MAX_BACKEND_DEVICES];

_Static_assert(sizeof rondo__devices / sizeof *rondo__devices <= 256, "a slot is one byte");

static struct discovery {
    rondo__once once;
    size_t count;
} discoveries[RONDO__BACKEND_COUNT];

static rondo_status discover(void *data)
{
    struct discovery *discovery = data;
    const size_t backend = (size_t)(discovery - discoveries);
    const rondo__backend_entry *entry = &rondo__backends[backend];
    rondo_device *devices[RONDO__MAX_BACKEND_DEVICES];
    size_t count;
    rondo__memory_settings settings;
    RONDO_TRY(rondo__memory_settings_read(&settings));
    RONDO_TRY(entry->backend->discover(devices, &count));

    for (unsigned i = 0; i < count; i++) {
        rondo_device *device = devices[i];
        device->backend = entry->backend;
        device->pool.lock = (rondo__lock)RONDO_LOCK_INIT(RONDO__RANK_POOL);
        rondo__memory_settings_apply(&settings, device);
        device->slot = (uint8_t)(backend * RONDO__MAX_BACKEND_DEVICES + i);
        snprintf(device->id, sizeof device->id, "%s:%u", entry->name, i);
        rondo__devices[device->slot] = device;
        discovery->count++;
    }
    return RONDO_OK;
}

rondo_status rondo__backend_devices(size_t backend, rondo_device *const **out_devices,
                                    size_t *out_count)
{
    *out_devices = &rondo__devices[backend * RONDO__MAX_BACKEND_DEVICES];
    *out_count = 0;
    if (!rondo__backends[backend].backend) {
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "a program under the scheduler has no %s back end",
                          rondo__backends[backend].name);
    }
    RONDO_TRY(rondo__once_run(&discoveries[backend].once, discover, &discoveries[backend]));
    *out_count = discoveries[backend].count;
    return RONDO_OK;
}

rondo_status rondo__device_refuse(const rondo_device *device)
{
    return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "%s (%s) %s", device->id, device->name,
                      device->why_unusable);
}

static rondo_status open_device(void *data)
{
    rondo_device *device = data;
    return device->backend->open(device);
}

rondo_status rondo__device_open(const char *call, rondo_device *device)
{
    const rondo_status status = rondo__once_run(&device->opened, open_device, device);
    if (status != RONDO_OK) {
        rondo__set_error("%s: %s did not open: %s", call, device->id, rondo_last_error());
    }
    return status;
}

int rondo__device_rank(const rondo_device *device)
{
    if (device->type == RONDO__GPU) {
        return RONDO__GPU_RANK;
    }
    if (device->type == RONDO__SIMULATED) {
        return RONDO__VIRTUAL_RANK;
    }
    return rondo__device_has_streams(device) ? RONDO__OTHER_RANK : RONDO__HOST_RANK;
}

/* Returns the number of devices, and gives the one at `index` if there is one. */
static size_t enumerate(size_t index, rondo_device **out_device)
{
    rondo_device *const *devices[RONDO__BACKEND_COUNT];
    size_t counts[RONDO__BACKEND_COUNT];
    RONDO_KEEP_LAST_ERROR();
    for (size_t backend = 0; backend < RONDO__BACKEND_COUNT; backend++) {
        rondo__backend_devices(backend, &devices[backend], &counts[backend]);
    }

    size_t total = 0;
    for (int rank = 0; rank < RONDO__DEVICE_RANKS; rank++) {
        for (size_t backend = 0; backend < RONDO__BACKEND_COUNT; backend++) {
            for (size_t i = 0; i < counts[backend]; i++) {
                rondo_device *device = devices[backend][i];
                if (!device->why_unusable && rondo__device_rank(device) == rank &&
                    total++ == index) {
                    *out_device = device;
                }
            }
        }
    }
    return total;
}

size_t rondo_device_count(void)
{
    rondo_device *first;
    return rondo__process_use(__func__) == RONDO_OK ? enumerate(0, &first) : 0;
}

rondo_status rondo_device_at(size_t index, rondo_device **out_device)
{
    RONDO_CLEAR_RESULT(__func__, out_device);
    RONDO_TRY(rondo__process_use(__func__));
    const size_t count = enumerate(index, out_device);
    if (index >= count) {
        return RONDO_REFUSE("%s: index %zu is past the end; the device count is %zu", __func__,
                            index, count);
    }
    return RONDO_OK;
}

const char *rondo_device_id(const rondo_device *device)
{
    return device ? device->id : "";
}

const char *rondo_device_name(const rondo_device *device)
{
    return device ? device->name : "";
}

const char *rondo_device_version(const rondo_device *device)
{
    return device ? device->version : "";
}

static uint64_t max_groups(const rondo_device *device, int d)
{
    return device->max_groups[d] ? device->max_groups[d] : RONDO_MAX_RANGE_ITEMS;
}

rondo_status rondo_device_query(const rondo_device *device, rondo_device_property property,
                                uint64_t *out_value)
{
    RONDO_CLEAR_RESULT(__func__, out_value);
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    if (property == RONDO_DEVICE_FREE_MEMORY_BYTES) {
        return rondo__system_free_bytes(__func__, (rondo_device *)device, out_value);
    }
    const uint64_t values[] = {
        [RONDO_DEVICE_COMPUTE_UNITS] = device->compute_units,
        [RONDO_DEVICE_MAX_GROUP_ITEMS] = device->max_group_items,
        [RONDO_DEVICE_MAX_GROUPS_X] = max_groups(device, 0),
        [RONDO_DEVICE_MAX_GROUPS_Y] = max_groups(device, 1),
        [RONDO_DEVICE_MAX_GROUPS_Z] = max_groups(device, 2),
        [RONDO_DEVICE_SUB_GROUP_ITEMS] = device->sub_group_items,
        [RONDO_DEVICE_MEMORY_BYTES] = device->memory_bytes,
        [RONDO_DEVICE_LOCAL_MEMORY_BYTES] = device->local_memory_bytes,
        [RONDO_DEVICE_HAS_DOUBLE] = device->has_double,
        [RONDO_DEVICE_IS_GPU] = device->type == RONDO__GPU,
        [RONDO_DEVICE_VENDOR_ID] = device->vendor_id,
    };
    if ((size_t)property >= sizeof values / sizeof *values) {
        return RONDO_REFUSE("%s: property %d is unknown", __func__, (int)property);
    }
    *out_value = values[property];
    return RONDO_OK;
}

size_t rondo_backend_count(void)
{
    return RONDO__BACKEND_COUNT;
}

const char *rondo_backend_name(size_t index)
{
    return index < RONDO__BACKEND_COUNT ? rondo__backends[index].name : NULL;
}

rondo_status rondo_backend_status(size_t index)
{
    RONDO_TRY(rondo__process_use(__func__));
    if (index >= RONDO__BACKEND_COUNT) {
        return RONDO_REFUSE("%s: index %zu is past the end; the back end count is %d", __func__,
                            index, RONDO__BACKEND_COUNT);
    }
    rondo_device *const *devices;
    size_t count;
    RONDO_TRY(rondo__backend_devices(index, &devices, &count));
    for (size_t i = 0; i < count; i++) {
        if (!devices[i]->why_unusable) {
            return RONDO_OK;
        }
    }
    return rondo__device_refuse(devices[0]);
}

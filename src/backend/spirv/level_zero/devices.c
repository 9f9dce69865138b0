/* Level Zero devices: loading the loader, discovering drivers and devices, and translating
 * errors. */
#include "backend/spirv/level_zero/level_zero.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DRIVERS = 16, MAX_EXTENSIONS = 256, MAX_QUEUE_GROUPS = 16, MAX_MEMORIES = 16 };

struct rondo__ze_calls rondo__ze;

static const char *name_of(ze_result_t result)
{
    switch (result) {
        RONDO__NAME_CASE(ZE_RESULT_ERROR_DEVICE_LOST);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_MODULE_LINK_FAILURE);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_UNINITIALIZED);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_INVALID_ARGUMENT);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_INVALID_NATIVE_BINARY);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE);
        RONDO__NAME_CASE(ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED);
    default:
        return "the driver failed";
    }
}

rondo_status rondo__ze_failure(ze_result_t result)
{
    rondo__set_error("%s (Level Zero error 0x%x)", name_of(result), (unsigned)result);
    switch (result) {
    case ZE_RESULT_ERROR_DEVICE_LOST:
    case ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET:
        return RONDO_ERR_DEVICE;
    case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
    case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
    case ZE_RESULT_ERROR_UNSUPPORTED_SIZE:
        return RONDO_ERR_NO_MEMORY;
    case ZE_RESULT_ERROR_UNSUPPORTED_FEATURE:
    case ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE: /* such as the driver's compiler */
        return RONDO_ERR_UNSUPPORTED;
    default:
        return RONDO_ERR_INVALID;
    }
}

/* Fills up to `room` entries by one of the calls that list things, and gives their number, or 0 if
 * that fails. It asks for the number first: Intel's driver 22.43 lists as many devices as there is
 * room for, whether they exist or not. */
#define LIST(count, call, owner, entries, room)                                                    \
    do {                                                                                           \
        (count) = 0;                                                                               \
        rondo__ze.call((owner), &(count), NULL);                                                   \
        (count) = (uint32_t)rondo__least((count), (room));                                         \
        (count) = (count) && !rondo__ze.call((owner), &(count), (entries)) ? (count) : 0;          \
    } while (0)

/* Each of these functions queries some of a device's properties, and returns why the device is
 * unusable, or NULL. A query that fails leaves zeros, which make the device unusable wherever they
 * matter. */

static const char *query_identity(rondo__ze_device *self, ze_api_version_t version)
{
    const bool in_hertz = version >= ZE_MAKE_VERSION(1, 2);
    ze_device_properties_t is = {.stype = in_hertz ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                                   : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    const ze_result_t result = rondo__ze.zeDeviceGetProperties(self->native, &is);
    memcpy(self->name, is.name, sizeof self->name - 1);
    self->base.device.name = self->name;
    snprintf(self->base.device.version, sizeof self->base.device.version, "%u.%u",
             ZE_MAJOR_VERSION((unsigned)version), ZE_MINOR_VERSION((unsigned)version));
    self->base.device.vendor_id = is.vendorId;
    self->base.device.type = is.type == ZE_DEVICE_TYPE_GPU   ? RONDO__GPU
                             : is.type == ZE_DEVICE_TYPE_CPU ? RONDO__CPU
                                                             : RONDO__FPGA;
    self->base.device.compute_units = is.numSlices * is.numSubslicesPerSlice * is.numEUsPerSubslice;
    self->max_allocation_bytes = is.maxMemAllocSize;
    self->tick_ns = in_hertz && is.timerResolution ? 1e9 / (double)is.timerResolution
                                                   : (double)is.timerResolution;
    self->time_bits = (uint32_t)rondo__least(is.timestampValidBits, is.kernelTimestampValidBits);
    return result ? "does not answer" : NULL;
}

static const char *query_kernel_limits(rondo__ze_device *self)
{
    rondo_device *device = &self->base.device;
    ze_device_compute_properties_t most = {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    ze_device_module_properties_t code = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
    rondo__ze.zeDeviceGetComputeProperties(self->native, &most);
    rondo__ze.zeDeviceGetModuleProperties(self->native, &code);
    const uint32_t sizes[] = {most.maxGroupSizeX, most.maxGroupSizeY, most.maxGroupSizeZ};
    const uint32_t counts[] = {most.maxGroupCountX, most.maxGroupCountY, most.maxGroupCountZ};
    for (int d = 0; d < 3; d++) {
        device->max_group_size[d] = rondo__group_limit(sizes[d]);
        device->max_groups[d] = counts[d];
    }
    device->max_group_items = rondo__group_limit(most.maxTotalGroupSize);
    device->local_memory_bytes = most.maxSharedLocalMemory;
    /* The compiler chooses a size for each kernel, so only the least holds for all. */
    device->sub_group_items = most.numSubGroupSizes ? UINT32_MAX : 1;
    for (size_t i = 0; i < rondo__least(most.numSubGroupSizes, 8); i++) {
        device->sub_group_items =
            (uint32_t)rondo__least(device->sub_group_items, most.subGroupSizes[i]);
    }
    device->has_double = code.flags & ZE_DEVICE_MODULE_FLAG_FP64;
    return code.spirvVersionSupported && device->max_group_items ? NULL : "runs no SPIR-V";
}

static const char *query_queue_groups(rondo__ze_device *self)
{
    ze_command_queue_group_properties_t groups[MAX_QUEUE_GROUPS];
    uint32_t count;
    for (uint32_t i = 0; i < MAX_QUEUE_GROUPS; i++) {
        groups[i] = (ze_command_queue_group_properties_t){
            .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    }
    LIST(count, zeDeviceGetCommandQueueGroupProperties, self->native, groups, MAX_QUEUE_GROUPS);
    for (uint32_t i = 0; i < count; i++) {
        if (groups[i].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE &&
            groups[i].maxMemoryFillPatternSize > 0) {
            self->group = i;
            return NULL;
        }
    }
    return "has no queue that runs kernels and fills";
}

static const char *query_memory(rondo__ze_device *self)
{
    ze_device_memory_properties_t memories[MAX_MEMORIES];
    uint32_t count;
    for (uint32_t i = 0; i < MAX_MEMORIES; i++) {
        memories[i] =
            (ze_device_memory_properties_t){.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    }
    LIST(count, zeDeviceGetMemoryProperties, self->native, memories, MAX_MEMORIES);
    for (uint32_t i = 0; i < count; i++) {
        self->base.device.memory_bytes += memories[i].totalSize;
    }
    ze_device_memory_access_properties_t can = {
        .stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
    rondo__ze.zeDeviceGetMemoryAccessProperties(self->native, &can);
    self->shares_concurrently =
        can.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT;
    self->uses_shared_memory = self->shares_concurrently ||
                               can.sharedSingleDeviceAllocCapabilities &
                                   ~can.hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
    self->base.device.migrates_shared_memory = self->uses_shared_memory;
    return can.hostAllocCapabilities & can.deviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW
               ? NULL
               : "lacks the unified memory that Rondo needs, in which kernels reach both host and "
                 "device allocations";
}

static bool has_extension(ze_driver_handle_t driver, const char *name)
{
    ze_driver_extension_properties_t *extensions = calloc(MAX_EXTENSIONS, sizeof *extensions);
    uint32_t count;
    bool found = false;
    LIST(count, zeDriverGetExtensionProperties, driver, extensions,
         extensions ? MAX_EXTENSIONS : 0);
    for (uint32_t i = 0; i < count; i++) {
        found |= strcmp(extensions[i].name, name) == 0;
    }
    free(extensions);
    return found;
}

static rondo__ze_graph_launch graph_launch_of(ze_driver_handle_t driver, ze_api_version_t version)
{
    if (rondo__ze.append_lists && version >= ZE_MAKE_VERSION(1, 16)) {
        return RONDO__ZE_APPENDED;
    }
    return rondo__ze.append_lists_exp &&
                   has_extension(driver, ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME)
               ? RONDO__ZE_APPENDED_BY_EXTENSION
               : RONDO__ZE_ON_QUEUE;
}

/* Passes over a driver that does not answer. Returns how many devices it added. */
static uint32_t add_devices(ze_driver_handle_t driver, rondo__ze_device *devices, uint32_t room)
{
    ze_device_handle_t natives[RONDO__MAX_BACKEND_DEVICES];
    ze_api_version_t version;
    ze_context_handle_t context;
    const ze_context_desc_t plain = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    uint32_t count;
    LIST(count, zeDeviceGet, driver, natives, room);
    if (count == 0 || rondo__ze.zeDriverGetApiVersion(driver, &version) ||
        rondo__ze.zeContextCreate(driver, &plain, &context)) {
        return 0;
    }
    const rondo__ze_graph_launch graph_launch = graph_launch_of(driver, version);
    for (uint32_t i = 0; i < count; i++) {
        rondo__ze_device *self = &devices[i];
        *self = (rondo__ze_device){.base = {.device.has_native_graphs = true,
                                            .driver = &rondo__ze_driver,
                                            .lock = RONDO_LOCK_INIT(RONDO__RANK_POLLER)},
                                   .driver = driver,
                                   .context = context,
                                   .native = natives[i],
                                   .has_in_order_lists = graph_launch != RONDO__ZE_ON_QUEUE ||
                                                         version >= ZE_MAKE_VERSION(1, 9),
                                   .graph_launch = graph_launch,
                                   .event_lock = RONDO_LOCK_INIT(RONDO__RANK_DRIVER)};
        const char *why_unusable = query_identity(self, version);
        why_unusable = why_unusable ? why_unusable : query_kernel_limits(self);
        why_unusable = why_unusable ? why_unusable : query_queue_groups(self);
        self->base.device.why_unusable = why_unusable ? why_unusable : query_memory(self);
    }
    return count;
}

static bool may_have_gpu(void)
{
    return getenv("ZE_ENABLE_ALT_DRIVERS") || rondo__machine_may_have_gpu();
}

static ze_result_t find_drivers_by_init(ze_driver_handle_t *drivers, uint32_t *count)
{
    if (!rondo__ze.zeInit || !rondo__ze.zeDriverGet) {
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    }
    ze_result_t result = rondo__ze.zeInit(ZE_INIT_FLAG_GPU_ONLY);
    result = result ? result : rondo__ze.zeDriverGet(count, NULL);
    *count = (uint32_t)rondo__least(*count, MAX_DRIVERS);
    return result ? result : rondo__ze.zeDriverGet(count, drivers);
}

/* zeInit is deprecated, but comes first while it works. Its successor passes over every driver that
 * is older than API 1.10, and those are the only drivers for Intel's GPUs before Tiger Lake. */
static ze_result_t find_drivers(ze_driver_handle_t drivers[MAX_DRIVERS], uint32_t *count)
{
    *count = 0;
    ze_result_t result = find_drivers_by_init(drivers, count);
    if ((!result && *count > 0) || !rondo__ze.init_drivers) {
        return result;
    }
    rondo__ze_driver_types gpus = {.stype = RONDO__ZE_STRUCTURE_TYPE_DRIVER_TYPES,
                                   .flags = RONDO__ZE_DRIVER_TYPE_GPU};
    *count = 0;
    result = rondo__ze.init_drivers(count, NULL, &gpus);
    *count = (uint32_t)rondo__least(*count, MAX_DRIVERS);
    return result ? result : rondo__ze.init_drivers(count, drivers, &gpus);
}

#define SYMBOL(name) {#name, offsetof(struct rondo__ze_calls, name), false},
#define OPTIONAL_SYMBOL(name, field) {#name, offsetof(struct rondo__ze_calls, field), true},

/* clang-format off */
static const rondo__symbol symbols[] = {
    RONDO__ZE_CALLS(SYMBOL)
    OPTIONAL_SYMBOL(zeInit, zeInit)
    OPTIONAL_SYMBOL(zeDriverGet, zeDriverGet)
    OPTIONAL_SYMBOL(zeInitDrivers, init_drivers)
    OPTIONAL_SYMBOL(zeCommandListImmediateAppendCommandListsExp, append_lists_exp)
    OPTIONAL_SYMBOL(zeCommandListImmediateAppendCommandListsWithParameters, append_lists)
    {0}};
/* clang-format on */

static rondo_status discover(rondo_device **out_devices, size_t *out_count)
{
    static const char *const names[] = {"libze_loader.so.1", NULL};
    static rondo__ze_device devices[RONDO__MAX_BACKEND_DEVICES];
    RONDO__UNLESS_EXITING(RONDO_ERR_NO_DEVICE);
    if (rondo__library_open(names, symbols, &rondo__ze) != RONDO_OK) {
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "no Level Zero loader: %s", rondo_last_error());
    }
    ze_driver_handle_t drivers[MAX_DRIVERS];
    uint32_t driver_count;
    const ze_result_t result = find_drivers(drivers, &driver_count);
    if (result) {
        rondo__ze_failure(result);
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE,
                          "the Level Zero loader finds no driver with a GPU: %s",
                          rondo_last_error());
    }
    rondo__exit_watch();
    uint32_t count = 0;
    for (uint32_t i = 0; i < driver_count; i++) {
        count += add_devices(drivers[i], &devices[count], RONDO__MAX_BACKEND_DEVICES - count);
    }
    for (uint32_t i = 0; i < count; i++) {
        out_devices[i] = &devices[i].base.device;
    }
    *out_count = count;
    return count ? RONDO_OK
                 : RONDO_FAIL(RONDO_ERR_NO_DEVICE, "no Level Zero driver offers a device");
}

static rondo_status native_device(rondo_device *device, void **out_device, void **out_context)
{
    *out_device = rondo__ze_of(device)->native;
    *out_context = rondo__ze_of(device)->context;
    return RONDO_OK;
}

const rondo__backend rondo__level_zero_backend = {
    RONDO__STREAM_BACKEND,          .may_have_gpu = may_have_gpu,
    .discover = discover,           .open = rondo__stream_open,
    .allocate = rondo__ze_allocate, .deallocate = rondo__ze_deallocate,
    .reaches = rondo__ze_reaches,   .classify = rondo__ze_classify,
    .loader = &rondo__ze_loader,    .native_device = native_device,
    .pin = rondo__ze_pin,           .unpin = rondo__ze_unpin,
};

/* The driver, its devices and their properties, and contexts. */
#include "soft.h"

static object driver = {.kind = DRIVER};
static struct _ze_device_handle_t devices[DEVICE_COUNT] = {{.self.kind = DEVICE},
                                                           {.self.kind = DEVICE}};

/* The protocol of calls that fill an array. Returns how many entries to fill. */
static uint32_t offer(uint32_t *count, const void *entries, uint32_t present)
{
    const bool asks_for_count = *count == 0;
    *count = asks_for_count || *count > present ? present : *count;
    return entries && !asks_for_count ? *count : 0;
}

ze_result_t zeInit(ze_init_flags_t flags)
{
    if (soft_is("newest")) {
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    }
    return flags == ZE_INIT_FLAG_VPU_ONLY ? ZE_RESULT_ERROR_UNINITIALIZED : ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGet(uint32_t *pCount, ze_driver_handle_t *phDrivers)
{
    if (offer(pCount, phDrivers, 1)) {
        *phDrivers = (ze_driver_handle_t)&driver;
    }
    return ZE_RESULT_SUCCESS;
}

/* The loader passes over a driver that is older than this call. */
ze_result_t init_drivers(uint32_t *count, ze_driver_handle_t *drivers, const driver_type_desc *desc)
{
    REQUIRE(desc->stype == STRUCTURE_TYPE_INIT_DRIVER_TYPE_DESC && !desc->pNext,
            "the stype is not INIT_DRIVER_TYPE_DESC");
    return soft_is("newest") && desc->flags & INIT_DRIVER_TYPE_FLAG_GPU
               ? zeDriverGet(count, drivers)
               : ZE_RESULT_ERROR_UNINITIALIZED;
}

ze_result_t zeDriverGetApiVersion(ze_driver_handle_t hDriver, ze_api_version_t *version)
{
    CALL(hDriver, DRIVER);
    *version = (ze_api_version_t)ZE_MAKE_VERSION(1, soft_is("newest")   ? 16
                                                    : soft_is("modern") ? 9
                                                                        : 4);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetProperties(ze_driver_handle_t hDriver,
                                  ze_driver_properties_t *pDriverProperties)
{
    CALL(hDriver, DRIVER);
    pDriverProperties->driverVersion = 1;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionProperties(ze_driver_handle_t hDriver, uint32_t *pCount,
                                           ze_driver_extension_properties_t *pExtensionProperties)
{
    CALL(hDriver, DRIVER);
    if (offer(pCount, pExtensionProperties, soft_is("modern") && !soft_is("newest"))) {
        *pExtensionProperties = (ze_driver_extension_properties_t){
            ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME, ZE_MAKE_VERSION(1, 0)};
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGet(ze_driver_handle_t hDriver, uint32_t *pCount, ze_device_handle_t *phDevices)
{
    CALL(hDriver, DRIVER);
    for (uint32_t i = offer(pCount, phDevices, soft_is("no_devices") ? 0 : DEVICE_COUNT);
         i-- > 0;) {
        phDevices[i] = &devices[i];
    }
    return ZE_RESULT_SUCCESS;
}

/* A query leaves the head of its structure alone. */
#define ANSWER(properties, ...)                                                                    \
    (*(properties) =                                                                               \
         (__typeof__(*(properties))){(properties)->stype, (properties)->pNext, __VA_ARGS__})

ze_result_t zeDeviceGetProperties(ze_device_handle_t hDevice,
                                  ze_device_properties_t *pDeviceProperties)
{
    CALL(hDevice, DEVICE);
    const bool in_hertz = pDeviceProperties->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    if (!in_hertz) {
        REQUIRE_STYPE(pDeviceProperties, DEVICE_PROPERTIES);
    }
    ANSWER(pDeviceProperties, .type = ZE_DEVICE_TYPE_GPU, .vendorId = 0x8086,
           .maxMemAllocSize = MEMORY_BYTES, .numThreadsPerEU = 1, .physicalEUSimdWidth = 8,
           .numEUsPerSubslice = 2, .numSubslicesPerSlice = 2, .numSlices = 1,
           .timerResolution = in_hertz ? 1000000000 / TICK_NS : TICK_NS, .timestampValidBits = 36,
           .kernelTimestampValidBits = KERNEL_TIME_BITS, .name = "Software Level Zero device");
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t hDevice,
                                         ze_device_compute_properties_t *pComputeProperties)
{
    CALL(hDevice, DEVICE);
    REQUIRE_STYPE(pComputeProperties, DEVICE_COMPUTE_PROPERTIES);
    ANSWER(pComputeProperties, .maxTotalGroupSize = MAX_GROUP_ITEMS,
           .maxGroupSizeX = MAX_GROUP_ITEMS, .maxGroupSizeY = MAX_GROUP_ITEMS,
           .maxGroupSizeZ = MAX_GROUP_ITEMS, .maxGroupCountX = UINT32_MAX,
           .maxGroupCountY = UINT32_MAX, .maxGroupCountZ = UINT32_MAX,
           .maxSharedLocalMemory = LOCAL_BYTES, .numSubGroupSizes = 1, .subGroupSizes = {8});
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetModuleProperties(ze_device_handle_t hDevice,
                                        ze_device_module_properties_t *pModuleProperties)
{
    CALL(hDevice, DEVICE);
    REQUIRE_STYPE(pModuleProperties, DEVICE_MODULE_PROPERTIES);
    ANSWER(pModuleProperties,
           .spirvVersionSupported = soft_is("no_spirv") ? 0 : ZE_MAKE_VERSION(1, 2),
           .flags = ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS |
                    (soft_is("no_double") ? 0 : ZE_DEVICE_MODULE_FLAG_FP64),
           .maxArgumentsSize = 8192);
    return ZE_RESULT_SUCCESS;
}

/* Group 0 only copies, so that a caller has to look for the one that computes. */
ze_result_t zeDeviceGetCommandQueueGroupProperties(
    ze_device_handle_t hDevice, uint32_t *pCount,
    ze_command_queue_group_properties_t *pCommandQueueGroupProperties)
{
    CALL(hDevice, DEVICE);
    for (uint32_t i = offer(pCount, pCommandQueueGroupProperties, 2); i-- > 0;) {
        REQUIRE_STYPE(&pCommandQueueGroupProperties[i], COMMAND_QUEUE_GROUP_PROPERTIES);
        ANSWER(&pCommandQueueGroupProperties[i],
               .flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
                        (i == COMPUTE_GROUP ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0),
               .maxMemoryFillPatternSize = MAX_PATTERN_BYTES, .numQueues = 1);
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetMemoryProperties(ze_device_handle_t hDevice, uint32_t *pCount,
                                        ze_device_memory_properties_t *pMemProperties)
{
    CALL(hDevice, DEVICE);
    if (offer(pCount, pMemProperties, 1)) {
        REQUIRE_STYPE(pMemProperties, DEVICE_MEMORY_PROPERTIES);
        ANSWER(pMemProperties, .totalSize = MEMORY_BYTES, .name = "heap");
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t
zeDeviceGetMemoryAccessProperties(ze_device_handle_t hDevice,
                                  ze_device_memory_access_properties_t *pMemAccessProperties)
{
    enum { ALL = ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC };
    CALL(hDevice, DEVICE);
    REQUIRE_STYPE(pMemAccessProperties, DEVICE_MEMORY_ACCESS_PROPERTIES);
    ANSWER(pMemAccessProperties,
           .hostAllocCapabilities = soft_is("no_host_memory")    ? 0
                                    : soft_is("no_host_atomics") ? ZE_MEMORY_ACCESS_CAP_FLAG_RW
                                                                 : ALL,
           .deviceAllocCapabilities = ALL,
           .sharedSingleDeviceAllocCapabilities = soft_is("no_shared_memory") ? 0
                                                  : soft_is("concurrent")
                                                      ? ALL | ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT
                                                      : ALL);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceCanAccessPeer(ze_device_handle_t hDevice, ze_device_handle_t hPeerDevice,
                                  ze_bool_t *value)
{
    CALL(hDevice, DEVICE);
    *value = hDevice == hPeerDevice || !soft_is("no_peers");
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetGlobalTimestamps(ze_device_handle_t hDevice, uint64_t *hostTimestamp,
                                        uint64_t *deviceTimestamp)
{
    CALL(hDevice, DEVICE);
    *deviceTimestamp = soft_ticks();
    *hostTimestamp = *deviceTimestamp * TICK_NS; /* the specification names no clock */
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextCreate(ze_driver_handle_t hDriver, const ze_context_desc_t *desc,
                            ze_context_handle_t *phContext)
{
    CALL(hDriver, DRIVER);
    REQUIRE_STYPE(desc, CONTEXT_DESC);
    *phContext = soft_create(CONTEXT, sizeof(object), hDriver);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextDestroy(ze_context_handle_t hContext)
{
    EXCLUSIVE_CALL(hContext, CONTEXT);
    soft_destroy(entered);
    return ZE_RESULT_SUCCESS;
}

/* The part of Level Zero 1.4 that Rondo uses, so that it builds with no SDK. A test compiles the
 * back end against the real header instead, and requires the same machine code. */
#ifndef RONDO_BACKEND_LEVEL_ZERO_API_H
#define RONDO_BACKEND_LEVEL_ZERO_API_H

#include <stddef.h>
#include <stdint.h>

typedef struct _ze_driver_handle_t *ze_driver_handle_t;
typedef struct _ze_device_handle_t *ze_device_handle_t;
typedef struct _ze_context_handle_t *ze_context_handle_t;
typedef struct _ze_command_queue_handle_t *ze_command_queue_handle_t;
typedef struct _ze_command_list_handle_t *ze_command_list_handle_t;
typedef struct _ze_fence_handle_t *ze_fence_handle_t;
typedef struct _ze_event_pool_handle_t *ze_event_pool_handle_t;
typedef struct _ze_event_handle_t *ze_event_handle_t;
typedef struct _ze_module_handle_t *ze_module_handle_t;
typedef struct _ze_module_build_log_handle_t *ze_module_build_log_handle_t;
typedef struct _ze_kernel_handle_t *ze_kernel_handle_t;

typedef uint32_t ze_api_version_t;
typedef uint8_t ze_bool_t;

typedef enum ze_result_t {
    ZE_RESULT_SUCCESS = 0,
    ZE_RESULT_NOT_READY = 1,
    ZE_RESULT_ERROR_DEVICE_LOST = 0x70000001,
    ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY = 0x70000002,
    ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY = 0x70000003,
    ZE_RESULT_ERROR_MODULE_BUILD_FAILURE = 0x70000004,
    ZE_RESULT_ERROR_MODULE_LINK_FAILURE = 0x70000005,
    ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET = 0x70000006,
    ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS = 0x70010000,
    ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE = 0x70020000,
    ZE_RESULT_ERROR_UNINITIALIZED = 0x78000001,
    ZE_RESULT_ERROR_UNSUPPORTED_FEATURE = 0x78000003,
    ZE_RESULT_ERROR_INVALID_ARGUMENT = 0x78000004,
    ZE_RESULT_ERROR_UNSUPPORTED_SIZE = 0x78000009,
    ZE_RESULT_ERROR_INVALID_NATIVE_BINARY = 0x7800000f,
    ZE_RESULT_ERROR_INVALID_KERNEL_NAME = 0x78000011,
    ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION = 0x78000013,
    ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE = 0x78000016,
    ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED = 0x78000018,
} ze_result_t;

enum {
    ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES = 0x3,
    ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES = 0x4,
    ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES = 0x5,
    ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES = 0x6,
    ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES = 0x7,
    ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES = 0x8,
    ZE_STRUCTURE_TYPE_CONTEXT_DESC = 0xd,
    ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC = 0xe,
    ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC = 0xf,
    ZE_STRUCTURE_TYPE_EVENT_POOL_DESC = 0x10,
    ZE_STRUCTURE_TYPE_EVENT_DESC = 0x11,
    ZE_STRUCTURE_TYPE_FENCE_DESC = 0x12,
    ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC = 0x15,
    ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC = 0x16,
    ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES = 0x17,
    ZE_STRUCTURE_TYPE_MODULE_DESC = 0x1b,
    ZE_STRUCTURE_TYPE_KERNEL_DESC = 0x1d,
    ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES = 0x1e,
    ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 = 0x20006,

    ZE_INIT_FLAG_GPU_ONLY = 1 << 0,
    ZE_DEVICE_TYPE_GPU = 1,
    ZE_DEVICE_TYPE_CPU = 2,
    ZE_DEVICE_MODULE_FLAG_FP64 = 1 << 1,
    ZE_MEMORY_ACCESS_CAP_FLAG_RW = 1 << 0,
    ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT = 1 << 2,
    ZE_MEMORY_TYPE_UNKNOWN = 0,
    ZE_MEMORY_TYPE_DEVICE = 2,
    ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE = 1 << 0,
    ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS = 2,
    ZE_COMMAND_QUEUE_PRIORITY_NORMAL = 0,
    ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW = 1,
    ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH = 2,
    ZE_EVENT_POOL_FLAG_HOST_VISIBLE = 1 << 0,
    ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP = 1 << 2,
    ZE_EVENT_SCOPE_FLAG_HOST = 1 << 2,
    ZE_MODULE_FORMAT_IL_SPIRV = 0,
    ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST = 1 << 0,
    ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE = 1 << 1,
    ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED = 1 << 2,
};

#define RONDO__ZE_STRUCT(name, ...)                                                                \
    typedef struct ze_##name##_t {                                                                 \
        uint32_t stype;                                                                            \
        const void *pNext;                                                                         \
        __VA_ARGS__                                                                                \
    } ze_##name##_t

/* clang-format off */
RONDO__ZE_STRUCT(device_properties,
    uint32_t type, vendorId, deviceId, flags, subdeviceId, coreClockRate;
    uint64_t maxMemAllocSize;
    uint32_t maxHardwareContexts, maxCommandQueuePriority, numThreadsPerEU, physicalEUSimdWidth;
    uint32_t numEUsPerSubslice, numSubslicesPerSlice, numSlices;
    uint64_t timerResolution;
    uint32_t timestampValidBits, kernelTimestampValidBits;
    uint8_t uuid[16];
    char name[256];);
RONDO__ZE_STRUCT(device_compute_properties,
    uint32_t maxTotalGroupSize, maxGroupSizeX, maxGroupSizeY, maxGroupSizeZ;
    uint32_t maxGroupCountX, maxGroupCountY, maxGroupCountZ;
    uint32_t maxSharedLocalMemory, numSubGroupSizes, subGroupSizes[8];);
RONDO__ZE_STRUCT(device_module_properties,
    uint32_t spirvVersionSupported, flags, fp16flags, fp32flags, fp64flags;
    uint32_t maxArgumentsSize, printfBufferSize;
    uint8_t nativeKernelSupported[16];);
/* NOLINTBEGIN(clang-analyzer-optin.performance.Padding): the layouts are the API's */
RONDO__ZE_STRUCT(command_queue_group_properties,
    uint32_t flags; size_t maxMemoryFillPatternSize; uint32_t numQueues;);
RONDO__ZE_STRUCT(device_memory_properties,
    uint32_t flags, maxClockRate, maxBusWidth; uint64_t totalSize; char name[256];);
/* NOLINTEND(clang-analyzer-optin.performance.Padding) */
RONDO__ZE_STRUCT(device_memory_access_properties,
    uint32_t hostAllocCapabilities, deviceAllocCapabilities, sharedSingleDeviceAllocCapabilities;
    uint32_t sharedCrossDeviceAllocCapabilities, sharedSystemAllocCapabilities;);
RONDO__ZE_STRUCT(context_desc, uint32_t flags;);
RONDO__ZE_STRUCT(command_queue_desc, uint32_t ordinal, index, flags, mode, priority;);
RONDO__ZE_STRUCT(command_list_desc, uint32_t commandQueueGroupOrdinal, flags;);
RONDO__ZE_STRUCT(event_pool_desc, uint32_t flags, count;);
RONDO__ZE_STRUCT(event_desc, uint32_t index, signal, wait;);
RONDO__ZE_STRUCT(fence_desc, uint32_t flags;);
RONDO__ZE_STRUCT(device_mem_alloc_desc, uint32_t flags, ordinal;);
RONDO__ZE_STRUCT(host_mem_alloc_desc, uint32_t flags;);
RONDO__ZE_STRUCT(memory_allocation_properties, uint32_t type; uint64_t id, pageSize;);
RONDO__ZE_STRUCT(module_desc,
    uint32_t format; size_t inputSize; const uint8_t *pInputModule; const char *pBuildFlags;
    const void *pConstants;);
RONDO__ZE_STRUCT(kernel_desc, uint32_t flags; const char *pKernelName;);
RONDO__ZE_STRUCT(kernel_properties,
    uint32_t numKernelArgs, requiredGroupSizeX, requiredGroupSizeY, requiredGroupSizeZ;
    uint32_t requiredNumSubGroups, requiredSubgroupSize, maxSubgroupSize, maxNumSubgroups;
    uint32_t localMemSize, privateMemSize, spillMemSize;
    uint8_t uuid[32];);

typedef struct { char name[256]; uint32_t version; } ze_driver_extension_properties_t;
typedef struct { uint32_t originX, originY, originZ, width, height, depth; } ze_copy_region_t;
typedef struct { uint32_t groupCountX, groupCountY, groupCountZ; } ze_group_count_t;
typedef struct { struct { uint64_t kernelStart, kernelEnd; } global, context; }
    ze_kernel_timestamp_result_t;

/* Nothing links against these: they give the types of the table in level_zero.h. */
#define RONDO__ZE_EVENTS ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits
ze_result_t
    zeInit(uint32_t flags),
    zeDriverGet(uint32_t *count, ze_driver_handle_t *),
    zeDriverGetApiVersion(ze_driver_handle_t, ze_api_version_t *),
    zeDriverGetExtensionProperties(ze_driver_handle_t, uint32_t *count,
                                   ze_driver_extension_properties_t *),
    zeDeviceGet(ze_driver_handle_t, uint32_t *count, ze_device_handle_t *),
    zeDeviceGetProperties(ze_device_handle_t, ze_device_properties_t *),
    zeDeviceGetComputeProperties(ze_device_handle_t, ze_device_compute_properties_t *),
    zeDeviceGetModuleProperties(ze_device_handle_t, ze_device_module_properties_t *),
    zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t, uint32_t *count,
                                           ze_command_queue_group_properties_t *),
    zeDeviceGetMemoryProperties(ze_device_handle_t, uint32_t *count,
                                ze_device_memory_properties_t *),
    zeDeviceGetMemoryAccessProperties(ze_device_handle_t, ze_device_memory_access_properties_t *),
    zeDeviceCanAccessPeer(ze_device_handle_t, ze_device_handle_t peer, ze_bool_t *),
    zeDeviceGetGlobalTimestamps(ze_device_handle_t, uint64_t *host, uint64_t *device),
    zeContextCreate(ze_driver_handle_t, const ze_context_desc_t *, ze_context_handle_t *),

    zeMemAllocDevice(ze_context_handle_t, const ze_device_mem_alloc_desc_t *, size_t bytes,
                     size_t alignment, ze_device_handle_t, void **),
    zeMemAllocHost(ze_context_handle_t, const ze_host_mem_alloc_desc_t *, size_t bytes,
                   size_t alignment, void **),
    zeMemAllocShared(ze_context_handle_t, const ze_device_mem_alloc_desc_t *,
                     const ze_host_mem_alloc_desc_t *, size_t bytes, size_t alignment,
                     ze_device_handle_t, void **),
    zeMemFree(ze_context_handle_t, void *),
    zeMemGetAllocProperties(ze_context_handle_t, const void *, ze_memory_allocation_properties_t *,
                            ze_device_handle_t *),

    zeCommandQueueCreate(ze_context_handle_t, ze_device_handle_t, const ze_command_queue_desc_t *,
                         ze_command_queue_handle_t *),
    zeCommandQueueExecuteCommandLists(ze_command_queue_handle_t, uint32_t count,
                                      ze_command_list_handle_t *, ze_fence_handle_t),
    zeCommandListCreate(ze_context_handle_t, ze_device_handle_t, const ze_command_list_desc_t *,
                        ze_command_list_handle_t *),
    zeCommandListCreateImmediate(ze_context_handle_t, ze_device_handle_t,
                                 const ze_command_queue_desc_t *, ze_command_list_handle_t *),
    zeCommandListClose(ze_command_list_handle_t),
    zeCommandListDestroy(ze_command_list_handle_t),
    zeCommandListAppendBarrier(ze_command_list_handle_t, RONDO__ZE_EVENTS),
    zeCommandListAppendWaitOnEvents(ze_command_list_handle_t, uint32_t count, ze_event_handle_t *),
    zeCommandListAppendMemoryCopy(ze_command_list_handle_t, void *to, const void *from,
                                  size_t bytes, RONDO__ZE_EVENTS),
    zeCommandListAppendMemoryCopyRegion(ze_command_list_handle_t,
        void *to, const ze_copy_region_t *, uint32_t to_row_pitch, uint32_t to_slice_pitch,
        const void *from, const ze_copy_region_t *, uint32_t from_row_pitch,
        uint32_t from_slice_pitch, RONDO__ZE_EVENTS),
    zeCommandListAppendMemoryFill(ze_command_list_handle_t, void *to, const void *pattern,
                                  size_t pattern_bytes, size_t bytes, RONDO__ZE_EVENTS),
    zeCommandListAppendLaunchKernel(ze_command_list_handle_t, ze_kernel_handle_t,
                                    const ze_group_count_t *, RONDO__ZE_EVENTS),

    zeEventPoolCreate(ze_context_handle_t, const ze_event_pool_desc_t *, uint32_t device_count,
                      ze_device_handle_t *, ze_event_pool_handle_t *),
    zeEventCreate(ze_event_pool_handle_t, const ze_event_desc_t *, ze_event_handle_t *),
    zeEventHostReset(ze_event_handle_t),
    zeEventHostSynchronize(ze_event_handle_t, uint64_t timeout_ns),
    zeEventQueryStatus(ze_event_handle_t),
    zeEventQueryKernelTimestamp(ze_event_handle_t, ze_kernel_timestamp_result_t *),
    zeFenceCreate(ze_command_queue_handle_t, const ze_fence_desc_t *, ze_fence_handle_t *),
    zeFenceHostSynchronize(ze_fence_handle_t, uint64_t timeout_ns),
    zeFenceReset(ze_fence_handle_t),
    zeFenceDestroy(ze_fence_handle_t),

    zeModuleCreate(ze_context_handle_t, ze_device_handle_t, const ze_module_desc_t *,
                   ze_module_handle_t *, ze_module_build_log_handle_t *),
    zeModuleDestroy(ze_module_handle_t),
    zeModuleBuildLogGetString(ze_module_build_log_handle_t, size_t *bytes, char *),
    zeModuleBuildLogDestroy(ze_module_build_log_handle_t),
    zeKernelCreate(ze_module_handle_t, const ze_kernel_desc_t *, ze_kernel_handle_t *),
    zeKernelDestroy(ze_kernel_handle_t),
    zeKernelGetProperties(ze_kernel_handle_t, ze_kernel_properties_t *),
    zeKernelSetGroupSize(ze_kernel_handle_t, uint32_t x, uint32_t y, uint32_t z),
    zeKernelSetArgumentValue(ze_kernel_handle_t, uint32_t index, size_t bytes, const void *),
    zeKernelSetIndirectAccess(ze_kernel_handle_t, uint32_t flags);
/* clang-format on */

#endif

/* What the loader asks a driver for. A call that is not here gives an error in the loader. */
#include "soft.h"

#include <level_zero/ze_ddi.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define TABLE(Name, name, entries)                                                                 \
    ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t version,                               \
                                           ze_##name##_dditable_t *pDdiTable)                      \
    {                                                                                              \
        (void)version;                                                                             \
        entries return ZE_RESULT_SUCCESS;                                                          \
    }
#define HAS(prefix, call) pDdiTable->pfn##call = ze##prefix##call;

#define EMPTY(name)                                                                                \
    ZE_DLLEXPORT ze_result_t name##ProcAddrTable(ze_api_version_t, void *);                        \
    ze_result_t name##ProcAddrTable(ze_api_version_t version, void *table)                         \
    {                                                                                              \
        (void)version, (void)table;                                                                \
        return ZE_RESULT_SUCCESS;                                                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
TABLE(Global, global, HAS(, Init))
TABLE(Driver, driver,
      HAS(Driver, Get) HAS(Driver, GetApiVersion) HAS(Driver, GetProperties)
      HAS(Driver, GetExtensionProperties) HAS(Driver, GetExtensionFunctionAddress))
TABLE(Device, device,
      HAS(Device, Get) HAS(Device, GetProperties) HAS(Device, GetComputeProperties)
      HAS(Device, GetModuleProperties) HAS(Device, GetCommandQueueGroupProperties)
      HAS(Device, GetMemoryProperties) HAS(Device, GetMemoryAccessProperties)
      HAS(Device, CanAccessPeer) HAS(Device, GetGlobalTimestamps))
TABLE(Context, context, HAS(Context, Create) HAS(Context, Destroy))
TABLE(CommandQueue, command_queue,
      HAS(CommandQueue, Create) HAS(CommandQueue, Destroy) HAS(CommandQueue, ExecuteCommandLists))
TABLE(CommandList, command_list,
      HAS(CommandList, Create) HAS(CommandList, CreateImmediate) HAS(CommandList, Destroy)
      HAS(CommandList, Close) HAS(CommandList, Reset) HAS(CommandList, AppendBarrier)
      HAS(CommandList, AppendWaitOnEvents) HAS(CommandList, AppendMemoryCopy)
      HAS(CommandList, AppendMemoryCopyRegion) HAS(CommandList, AppendMemoryFill)
      HAS(CommandList, AppendMemoryPrefetch) HAS(CommandList, AppendLaunchKernel))
TABLE(Fence, fence,
      HAS(Fence, Create) HAS(Fence, Destroy) HAS(Fence, HostSynchronize) HAS(Fence, Reset))
TABLE(EventPool, event_pool, HAS(EventPool, Create) HAS(EventPool, Destroy))
TABLE(Event, event,
      HAS(Event, Create) HAS(Event, Destroy) HAS(Event, HostSignal) HAS(Event, HostSynchronize)
      HAS(Event, QueryStatus) HAS(Event, HostReset) HAS(Event, QueryKernelTimestamp))
TABLE(Module, module, HAS(Module, Create) HAS(Module, Destroy))
TABLE(ModuleBuildLog, module_build_log, HAS(ModuleBuildLog, Destroy) HAS(ModuleBuildLog, GetString))
TABLE(Kernel, kernel,
      HAS(Kernel, Create) HAS(Kernel, Destroy) HAS(Kernel, GetProperties) HAS(Kernel, SetGroupSize)
      HAS(Kernel, SetArgumentValue) HAS(Kernel, SetIndirectAccess))
TABLE(Mem, mem,
      HAS(Mem, AllocDevice) HAS(Mem, AllocHost) HAS(Mem, AllocShared) HAS(Mem, Free)
      HAS(Mem, GetAllocProperties))

/* Loader 1.8 wants each of these to exist. */
TABLE(Image, image, (void)pDdiTable;)
TABLE(Sampler, sampler, (void)pDdiTable;)
TABLE(PhysicalMem, physical_mem, (void)pDdiTable;)
TABLE(VirtualMem, virtual_mem, (void)pDdiTable;)
EMPTY(zesGetDriver) EMPTY(zesGetDevice) EMPTY(zesGetScheduler) EMPTY(zesGetPerformanceFactor)
EMPTY(zesGetPower) EMPTY(zesGetFrequency) EMPTY(zesGetEngine) EMPTY(zesGetStandby)
EMPTY(zesGetFirmware) EMPTY(zesGetMemory) EMPTY(zesGetFabricPort) EMPTY(zesGetTemperature)
EMPTY(zesGetPsu) EMPTY(zesGetFan) EMPTY(zesGetLed) EMPTY(zesGetRas) EMPTY(zesGetDiagnostics)
EMPTY(zetGetDevice) EMPTY(zetGetContext) EMPTY(zetGetCommandList) EMPTY(zetGetModule)
EMPTY(zetGetKernel) EMPTY(zetGetMetricGroup) EMPTY(zetGetMetric) EMPTY(zetGetMetricStreamer)
EMPTY(zetGetMetricQueryPool) EMPTY(zetGetMetricQuery) EMPTY(zetGetTracerExp) EMPTY(zetGetDebug)
    /* clang-format on */

    /* API 1.9's table, under another name since only newer headers declare it. */
    ZE_DLLEXPORT ze_result_t
    get_list_extensions(ze_api_version_t version,
                        void (**table)(void)) __asm__("zeGetCommandListExpProcAddrTable");
ze_result_t get_list_extensions(ze_api_version_t version, void (**table)(void))
{
    (void)version;
    table[1] = (void (*)(void))zeCommandListImmediateAppendCommandListsExp;
    return ZE_RESULT_SUCCESS;
}

/* The part of OpenCL 3.0 and its extensions that Rondo uses, so that it builds with no SDK. A test
 * compiles the back end against the real headers instead, and requires the same machine code. */
#ifndef RONDO_BACKEND_OPENCL_API_H
#define RONDO_BACKEND_OPENCL_API_H

#include <stddef.h>
#include <stdint.h>

typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_event *cl_event;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;

enum {
    CL_SUCCESS = 0,
    CL_DEVICE_NOT_AVAILABLE = -2,
    CL_COMPILER_NOT_AVAILABLE = -3,
    CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    CL_OUT_OF_RESOURCES = -5,
    CL_OUT_OF_HOST_MEMORY = -6,
    CL_BUILD_PROGRAM_FAILURE = -11,
    CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST = -14,
    CL_INVALID_VALUE = -30,
    CL_INVALID_CONTEXT = -34,
    CL_INVALID_COMMAND_QUEUE = -36,
    CL_INVALID_MEM_OBJECT = -38,
    CL_INVALID_BINARY = -42,
    CL_INVALID_BUILD_OPTIONS = -43,
    CL_INVALID_KERNEL_NAME = -46,
    CL_INVALID_ARG_VALUE = -50,
    CL_INVALID_ARG_SIZE = -51,
    CL_INVALID_KERNEL_ARGS = -52,
    CL_INVALID_WORK_GROUP_SIZE = -54,
    CL_INVALID_OPERATION = -59,
    CL_INVALID_GLOBAL_WORK_SIZE = -63,

    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_TYPE_CPU = 1 << 1,
    CL_DEVICE_TYPE_GPU = 1 << 2,
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
    CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
    CL_DEVICE_ADDRESS_BITS = 0x100D,
    CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010,
    CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F,
    CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
    CL_DEVICE_AVAILABLE = 0x1027,
    CL_DEVICE_NAME = 0x102B,
    CL_DEVICE_VERSION = 0x102F,
    CL_DEVICE_EXTENSIONS = 0x1030,
    CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
    CL_DEVICE_SVM_CAPABILITIES = 0x1053,
    CL_DEVICE_SVM_COARSE_GRAIN_BUFFER = 1 << 0,
    CL_DEVICE_SVM_FINE_GRAIN_BUFFER = 1 << 1,
    CL_DEVICE_SVM_ATOMICS = 1 << 3,
    CL_DEVICE_IL_VERSION = 0x105B,
    CL_CONTEXT_PLATFORM = 0x1084,
    CL_QUEUE_CONTEXT = 0x1090,
    CL_QUEUE_PROPERTIES = 0x1093,
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1 << 0,
    CL_QUEUE_PROFILING_ENABLE = 1 << 1,
    CL_MEM_READ_WRITE = 1 << 0,
    CL_MEM_SVM_FINE_GRAIN_BUFFER = 1 << 10,
    CL_MEM_SVM_ATOMICS = 1 << 11,
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_KERNEL_FUNCTION_NAME = 0x1190,
    CL_KERNEL_NUM_ARGS = 0x1191,
    CL_KERNEL_PROGRAM = 0x1194,
    CL_KERNEL_WORK_GROUP_SIZE = 0x11B0,
    CL_KERNEL_COMPILE_WORK_GROUP_SIZE = 0x11B1,
    CL_KERNEL_LOCAL_MEM_SIZE = 0x11B2,
    CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
    CL_COMPLETE = 0,
    CL_PROFILING_COMMAND_QUEUED = 0x1280,
    CL_PROFILING_COMMAND_END = 0x1283,

    /* cl_khr_priority_hints */
    CL_QUEUE_PRIORITY_KHR = 0x1096,
    CL_QUEUE_PRIORITY_HIGH_KHR = 1 << 0,
    CL_QUEUE_PRIORITY_LOW_KHR = 1 << 2,

    /* cl_intel_unified_shared_memory */
    CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL = 0x4190,
    CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL = 0x4191,
    CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL = 0x4192,
    CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL = 1 << 0,
    CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL = 1 << 2,
    CL_MEM_TYPE_UNKNOWN_INTEL = 0x4196,
    CL_MEM_TYPE_DEVICE_INTEL = 0x4198,
    CL_MEM_ALLOC_TYPE_INTEL = 0x419A,
    CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL = 0x4200,
    CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL = 0x4201,
    CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL = 0x4202,
};

#define CL_DEVICE_TYPE_ALL 0xFFFFFFFF

/* Nothing links against these: they give the types of the tables in opencl.h. */
/* clang-format off */
#define RONDO__CL_INFO uint32_t name, size_t room, void *value, size_t *bytes
#define RONDO__CL_EVENTS uint32_t wait_count, const cl_event *waits, cl_event *event
int32_t
    clGetPlatformIDs(uint32_t room, cl_platform_id *, uint32_t *count),
    clGetDeviceIDs(cl_platform_id, uint64_t type, uint32_t room, cl_device_id *, uint32_t *count),
    clGetDeviceInfo(cl_device_id, RONDO__CL_INFO),
    clGetCommandQueueInfo(cl_command_queue, RONDO__CL_INFO),
    clFlush(cl_command_queue),
    clFinish(cl_command_queue),

    clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, uint32_t dimensions, const size_t *offset,
                           const size_t *items, const size_t *group, RONDO__CL_EVENTS),
    clEnqueueSVMMemcpy(cl_command_queue, uint32_t blocking, void *to, const void *from,
                       size_t bytes, RONDO__CL_EVENTS),
    clEnqueueMemcpyINTEL(cl_command_queue, uint32_t blocking, void *to, const void *from,
                         size_t bytes, RONDO__CL_EVENTS),
    clEnqueueSVMMemFill(cl_command_queue, void *to, const void *pattern, size_t pattern_bytes,
                        size_t bytes, RONDO__CL_EVENTS),
    clEnqueueMemFillINTEL(cl_command_queue, void *to, const void *pattern, size_t pattern_bytes,
                          size_t bytes, RONDO__CL_EVENTS),
    clEnqueueMarkerWithWaitList(cl_command_queue, RONDO__CL_EVENTS),
    clEnqueueBarrierWithWaitList(cl_command_queue, RONDO__CL_EVENTS),

    clGetEventInfo(cl_event, RONDO__CL_INFO),
    clGetEventProfilingInfo(cl_event, RONDO__CL_INFO),
    clWaitForEvents(uint32_t count, const cl_event *),
    clReleaseEvent(cl_event),

    clBuildProgram(cl_program, uint32_t device_count, const cl_device_id *, const char *options,
                   void (*notify)(cl_program, void *), void *data),
    clGetProgramBuildInfo(cl_program, cl_device_id, RONDO__CL_INFO),
    clReleaseProgram(cl_program),
    clGetKernelInfo(cl_kernel, RONDO__CL_INFO),
    clGetKernelWorkGroupInfo(cl_kernel, cl_device_id, RONDO__CL_INFO),
    clSetKernelArg(cl_kernel, uint32_t index, size_t bytes, const void *value),
    clSetKernelArgSVMPointer(cl_kernel, uint32_t index, const void *pointer),
    clSetKernelArgMemPointerINTEL(cl_kernel, uint32_t index, const void *pointer),
    clSetKernelExecInfo(cl_kernel, uint32_t name, size_t bytes, const void *value),
    clReleaseKernel(cl_kernel),

    clMemBlockingFreeINTEL(cl_context, void *),
    clGetMemAllocInfoINTEL(cl_context, const void *pointer, RONDO__CL_INFO);

cl_context clCreateContext(const intptr_t *properties, uint32_t device_count, const cl_device_id *,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           int32_t *error);
cl_command_queue clCreateCommandQueueWithProperties(cl_context, cl_device_id, const uint64_t *,
                                                    int32_t *error);
cl_program clCreateProgramWithSource(cl_context, uint32_t count, const char **texts,
                                     const size_t *lengths, int32_t *error);
cl_program clCreateProgramWithIL(cl_context, const void *, size_t bytes, int32_t *error);
cl_kernel clCreateKernel(cl_program, const char *name, int32_t *error);
void clSVMFree(cl_context, void *);
void
    *clGetExtensionFunctionAddressForPlatform(cl_platform_id, const char *name),
    *clSVMAlloc(cl_context, uint64_t flags, size_t bytes, uint32_t alignment),
    *clHostMemAllocINTEL(cl_context, const uint64_t *properties, size_t bytes, uint32_t alignment,
                         int32_t *error),
    *clDeviceMemAllocINTEL(cl_context, cl_device_id, const uint64_t *properties, size_t bytes,
                           uint32_t alignment, int32_t *error),
    *clSharedMemAllocINTEL(cl_context, cl_device_id, const uint64_t *properties, size_t bytes,
                           uint32_t alignment, int32_t *error);
/* clang-format on */

#endif

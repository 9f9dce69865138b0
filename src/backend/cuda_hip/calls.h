/* The calls that CUDA's driver API and HIP's runtime have in common, declared here so that Rondo
 * builds with neither SDK. Each returns 0 or an error, and takes handles as plain pointers. CUDA's
 * are named by their versioned symbols, which never change. tests/drivers/cuda_hip checks all of
 * this against the vendors' own headers. */
#ifndef RONDO_BACKEND_CUDA_HIP_CALLS_H
#define RONDO_BACKEND_CUDA_HIP_CALLS_H

#include <stddef.h>

/* X(field, CUDA's symbol, HIP's symbol, parameters) */
#define RONDO__GPU_CALLS(X)                                                                        \
    X(init, cuInit, hipInit, (unsigned flags))                                                     \
    X(device_count, cuDeviceGetCount, hipGetDeviceCount, (int *count))                             \
    X(device_name, cuDeviceGetName, hipDeviceGetName, (char *name, int bytes, int device))         \
    X(device_attribute, cuDeviceGetAttribute, hipDeviceGetAttribute,                               \
      (int *value, int attribute, int device))                                                     \
    X(device_memory, cuDeviceTotalMem_v2, hipDeviceTotalMem, (size_t * bytes, int device))         \
    X(can_access_peer, cuDeviceCanAccessPeer, hipDeviceCanAccessPeer,                              \
      (int *can_access, int device, int peer))                                                     \
    X(memory_info, cuMemGetInfo_v2, hipMemGetInfo, (size_t * free_bytes, size_t * all_bytes))      \
    X(allocate_device, cuMemAlloc_v2, hipMalloc, (void **pointer, size_t bytes))                   \
    X(allocate_host, cuMemHostAlloc, hipHostMalloc,                                                \
      (void **pointer, size_t bytes, unsigned flags))                                              \
    X(allocate_shared, cuMemAllocManaged, hipMallocManaged,                                        \
      (void **pointer, size_t bytes, unsigned flags))                                              \
    X(free_device, cuMemFree_v2, hipFree, (void *pointer))                                         \
    X(free_host, cuMemFreeHost, hipHostFree, (void *pointer))                                      \
    X(pin, cuMemHostRegister_v2, hipHostRegister, (void *start, size_t bytes, unsigned flags))     \
    X(unpin, cuMemHostUnregister, hipHostUnregister, (void *start))                                \
    X(prefetch, cuMemPrefetchAsync, hipMemPrefetchAsync,                                           \
      (const void *start, size_t bytes, int device, void *stream))                                 \
    X(priority_range, cuCtxGetStreamPriorityRange, hipDeviceGetStreamPriorityRange,                \
      (int *lowest, int *highest))                                                                 \
    X(stream_create, cuStreamCreateWithPriority, hipStreamCreateWithPriority,                      \
      (void **stream, unsigned flags, int priority))                                               \
    X(stream_destroy, cuStreamDestroy_v2, hipStreamDestroy, (void *stream))                        \
    X(stream_wait, cuStreamWaitEvent, hipStreamWaitEvent,                                          \
      (void *stream, void *event, unsigned flags))                                                 \
    X(stream_finish, cuStreamSynchronize, hipStreamSynchronize, (void *stream))                    \
    X(event_create, cuEventCreate, hipEventCreateWithFlags, (void **event, unsigned flags))        \
    X(event_destroy, cuEventDestroy_v2, hipEventDestroy, (void *event))                            \
    X(event_record, cuEventRecord, hipEventRecord, (void *event, void *stream))                    \
    X(event_query, cuEventQuery, hipEventQuery, (void *event))                                     \
    X(event_finish, cuEventSynchronize, hipEventSynchronize, (void *event))                        \
    X(event_elapsed, cuEventElapsedTime, hipEventElapsedTime, (float *ms, void *from, void *to))   \
    X(fill_8, cuMemsetD8Async, hipMemsetD8Async,                                                   \
      (void *to, unsigned char value, size_t count, void *stream))                                 \
    X(fill_16, cuMemsetD16Async, hipMemsetD16Async,                                                \
      (void *to, unsigned short value, size_t count, void *stream))                                \
    X(fill_32, cuMemsetD32Async, hipMemsetD32Async,                                                \
      (void *to, unsigned value, size_t count, void *stream))                                      \
    X(module_unload, cuModuleUnload, hipModuleUnload, (void *module))                              \
    X(module_function, cuModuleGetFunction, hipModuleGetFunction,                                  \
      (void **function, void *module, const char *name))                                           \
    X(function_attribute, cuFuncGetAttribute, hipFuncGetAttribute,                                 \
      (int *value, int attribute, void *function))                                                 \
    X(launch, cuLaunchKernel, hipModuleLaunchKernel,                                               \
      (void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z, unsigned group_x,  \
       unsigned group_y, unsigned group_z, unsigned local_bytes, void *stream, void **values,      \
       void **extra))                                                                              \
    X(capture_begin, cuStreamBeginCapture_v2, hipStreamBeginCapture, (void *stream, int mode))     \
    X(exchange_capture_mode, cuThreadExchangeStreamCaptureMode,                                    \
      hipThreadExchangeStreamCaptureMode, (int *mode))                                             \
    X(capture_end, cuStreamEndCapture, hipStreamEndCapture, (void *stream, void **graph))          \
    X(capture_info, cuStreamGetCaptureInfo_v2, hipStreamGetCaptureInfo_v2,                         \
      (void *stream, int *state, unsigned long long *id, void **graph, void *const **nodes,        \
       size_t *count))                                                                             \
    X(capture_follow, cuStreamUpdateCaptureDependencies, hipStreamUpdateCaptureDependencies,       \
      (void *stream, void **nodes, size_t count, unsigned flags))                                  \
    X(graph_add_empty, cuGraphAddEmptyNode, hipGraphAddEmptyNode,                                  \
      (void **node, void *graph, void *const *after, size_t count))                                \
    X(graph_destroy, cuGraphDestroy, hipGraphDestroy, (void *graph))                               \
    X(exec_create, cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags,                      \
      (void **exec, void *graph, unsigned long long flags))                                        \
    X(exec_launch, cuGraphLaunch, hipGraphLaunch, (void *exec, void *stream))                      \
    X(exec_destroy, cuGraphExecDestroy, hipGraphExecDestroy, (void *exec))

/* The same for NVRTC and hiprtc. */
#define RONDO__GPU_COMPILER_CALLS(X)                                                               \
    X(create, nvrtcCreateProgram, hiprtcCreateProgram,                                             \
      (void **program, const char *source, const char *name, int header_count,                     \
       const char **headers, const char **header_names))                                           \
    X(compile, nvrtcCompileProgram, hiprtcCompileProgram,                                          \
      (void *program, int count, const char **options))                                            \
    X(log_bytes, nvrtcGetProgramLogSize, hiprtcGetProgramLogSize, (void *program, size_t *bytes))  \
    X(log, nvrtcGetProgramLog, hiprtcGetProgramLog, (void *program, char *log))                    \
    X(code_bytes, nvrtcGetCUBINSize, hiprtcGetCodeSize, (void *program, size_t *bytes))            \
    X(code, nvrtcGetCUBIN, hiprtcGetCode, (void *program, char *code))                             \
    X(destroy, nvrtcDestroyProgram, hiprtcDestroyProgram, (void **program))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declarator. */
#define RONDO__GPU_FIELD(field, cuda, hip, parameters) int(*field) parameters;

typedef struct rondo__gpu_calls {
    RONDO__GPU_CALLS(RONDO__GPU_FIELD)
} rondo__gpu_calls;

typedef struct rondo__gpu_compiler {
    RONDO__GPU_COMPILER_CALLS(RONDO__GPU_FIELD)
} rondo__gpu_compiler;

/* X(name, value, CUDA's name, HIP's name) */
#define RONDO__GPU_CONSTANTS(X)                                                                    \
    X(OUT_OF_MEMORY, 2, CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory)                             \
    X(DEINITIALISED, 4, CUDA_ERROR_DEINITIALIZED, hipErrorDeinitialized)                           \
    X(NO_BINARY, 209, CUDA_ERROR_NO_BINARY_FOR_GPU, hipErrorNoBinaryForGpu)                        \
    X(ECC_FAULT, 214, CUDA_ERROR_ECC_UNCORRECTABLE, hipErrorECCNotCorrectable)                     \
    X(NOT_FOUND, 500, CUDA_ERROR_NOT_FOUND, hipErrorNotFound)                                      \
    X(NOT_READY, 600, CUDA_ERROR_NOT_READY, hipErrorNotReady)                                      \
    X(BAD_ADDRESS, 700, CUDA_ERROR_ILLEGAL_ADDRESS, hipErrorIllegalAddress)                        \
    X(TIMED_OUT, 702, CUDA_ERROR_LAUNCH_TIMEOUT, hipErrorLaunchTimeOut)                            \
    X(PEER_ALREADY_ENABLED, 704, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED,                           \
      hipErrorPeerAccessAlreadyEnabled)                                                            \
    X(CONTEXT_GONE, 709, CUDA_ERROR_CONTEXT_IS_DESTROYED, hipErrorContextIsDestroyed)              \
    X(ASSERTED, 710, CUDA_ERROR_ASSERT, hipErrorAssert)                                            \
    X(LAST_FAULT, 719, CUDA_ERROR_LAUNCH_FAILED, hipErrorLaunchFailure)                            \
    X(REFUSED_IN_CAPTURE, 900, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,                              \
      hipErrorStreamCaptureUnsupported)                                                            \
    X(UNKNOWN, 999, CUDA_ERROR_UNKNOWN, hipErrorUnknown)                                           \
    X(NON_BLOCKING, 1, CU_STREAM_NON_BLOCKING, hipStreamNonBlocking)                               \
    X(UNTIMED, 2, CU_EVENT_DISABLE_TIMING, hipEventDisableTiming)                                  \
    X(PORTABLE, 1, CU_MEMHOSTALLOC_PORTABLE, hipHostMallocPortable)                                \
    X(MAPPED, 2, CU_MEMHOSTALLOC_DEVICEMAP, hipHostMallocMapped)                                   \
    X(PIN_PORTABLE, 1, CU_MEMHOSTREGISTER_PORTABLE, hipHostRegisterPortable)                       \
    X(PIN_MAPPED, 2, CU_MEMHOSTREGISTER_DEVICEMAP, hipHostRegisterMapped)                          \
    /* From HIP 6 on, this bit is also hipHostRegisterReadOnly. */                                 \
    X(PIN_READ_ONLY, 8, CU_MEMHOSTREGISTER_READ_ONLY, hipExtHostRegisterCoarseGrained)             \
    X(ATTACH_GLOBAL, 1, CU_MEM_ATTACH_GLOBAL, hipMemAttachGlobal)                                  \
    X(FUNCTION_ITEMS, 0, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,                                  \
      HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)                                                    \
    X(FUNCTION_LOCAL_BYTES, 1, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,                                \
      HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)                                                        \
    X(CAPTURE_RELAXED, 2, CU_STREAM_CAPTURE_MODE_RELAXED, hipStreamCaptureModeRelaxed)             \
    X(FOLLOW_ONLY, 1, CU_STREAM_SET_CAPTURE_DEPENDENCIES, hipStreamSetCaptureDependencies)

/* Stream handles that are not pointers. Both vendors have the same two. */
enum { RONDO__GPU_LEGACY_STREAM = 1, RONDO__GPU_PER_THREAD_STREAM = 2 };

#define RONDO__GPU_CONSTANT(name, value, cuda, hip) RONDO__GPU_##name = (value),
enum { RONDO__GPU_CONSTANTS(RONDO__GPU_CONSTANT) };

/* X(name, CUDA's value and name, HIP's value and name). Those of x are followed by y and z. */
#define RONDO__GPU_ATTRIBUTES(X)                                                                   \
    X(GROUP_ITEMS, 1, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 56,                               \
      hipDeviceAttributeMaxThreadsPerBlock)                                                        \
    X(GROUP_SIZE_X, 2, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 26, hipDeviceAttributeMaxBlockDimX)    \
    X(GROUPS_X, 5, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 29, hipDeviceAttributeMaxGridDimX)          \
    X(LOCAL_BYTES, 8, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 74,                         \
      hipDeviceAttributeMaxSharedMemoryPerBlock)                                                   \
    X(WARP_ITEMS, 10, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 87, hipDeviceAttributeWarpSize)               \
    X(CONCURRENT_MANAGED, 89, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 9,                    \
      hipDeviceAttributeConcurrentManagedAccess)                                                   \
    X(UNITS, 16, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 63,                                     \
      hipDeviceAttributeMultiprocessorCount)

#define RONDO__GPU_ATTRIBUTE(name, cuda, cuda_name, hip, hip_name) RONDO__GPU_##name,
enum { RONDO__GPU_ATTRIBUTES(RONDO__GPU_ATTRIBUTE) RONDO__GPU_ATTRIBUTE_COUNT };

#endif

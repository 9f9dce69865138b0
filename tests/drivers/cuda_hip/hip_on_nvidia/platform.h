/* HIP's NVIDIA platform, which is inline wrappers around CUDA. Debian's header, of HIP 5.2.3, is
 * older than CUDA 12 and 13, and hides its graph calls from C. This bridges both gaps. */
#ifndef HIP_ON_NVIDIA_PLATFORM_H
#define HIP_ON_NVIDIA_PLATFORM_H

#include <cuda.h>
#include <cuda_runtime_api.h>

/* These have gone or changed, and no wrapper that Rondo calls uses them. */
struct textureReference;
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaChooseDevice(...) cudaErrorNotSupported
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrReserved96

/* CUDA 13 takes a location in the place of a device's ordinal. */
#define cudaMemPrefetchAsync(start, bytes, device, stream)                                         \
    cudaMemPrefetchAsync((start), (bytes),                                                         \
                         (struct cudaMemLocation){cudaMemLocationTypeDevice, (device)}, 0,         \
                         (stream))

/* The five fields that CUDA 13 dropped read as 0. The first member needs -fms-extensions. */
struct old_properties {
    struct cudaDeviceProp; /* NOLINT(clang-diagnostic-microsoft-anon-tag) */
    int clockRate, memoryClockRate, computeMode, cooperativeMultiDeviceLaunch,
        kernelExecTimeoutEnabled;
};
#define cudaGetDeviceProperties(properties, device)                                                \
    (*(properties) = (struct old_properties){0},                                                   \
     cudaGetDeviceProperties((void *)(properties), (device)))
#define cudaDeviceProp old_properties

#include <hip/hip_runtime_api.h>
#include <hip/nvidia_detail/nvidia_hiprtc.h>

#define WRAP(name, parameters, call)                                                               \
    static hipError_t name parameters                                                              \
    {                                                                                              \
        return hipCUDAErrorTohipError(call);                                                       \
    }

WRAP(hipStreamBeginCapture, (hipStream_t stream, hipStreamCaptureMode mode),
     cudaStreamBeginCapture(stream, mode))
WRAP(hipThreadExchangeStreamCaptureMode, (hipStreamCaptureMode * mode),
     cudaThreadExchangeStreamCaptureMode(mode))
WRAP(hipStreamEndCapture, (hipStream_t stream, hipGraph_t *graph),
     cudaStreamEndCapture(stream, graph))
WRAP(hipStreamGetCaptureInfo_v2,
     (hipStream_t stream, enum cudaStreamCaptureStatus *state, unsigned long long *id,
      hipGraph_t *graph, const hipGraphNode_t **nodes, size_t *count),
     cudaStreamGetCaptureInfo(stream, state, id, graph, nodes, NULL, count))
WRAP(hipStreamUpdateCaptureDependencies,
     (hipStream_t stream, hipGraphNode_t *nodes, size_t count, unsigned flags),
     cudaStreamUpdateCaptureDependencies(stream, nodes, NULL, count, flags))
WRAP(hipGraphAddEmptyNode,
     (hipGraphNode_t * node, hipGraph_t graph, const hipGraphNode_t *after, size_t count),
     cudaGraphAddEmptyNode(node, graph, after, count))
WRAP(hipGraphDestroy, (hipGraph_t graph), cudaGraphDestroy(graph))
WRAP(hipGraphInstantiateWithFlags,
     (hipGraphExec_t * exec, hipGraph_t graph, unsigned long long flags),
     cudaGraphInstantiateWithFlags(exec, graph, flags))
WRAP(hipGraphLaunch, (hipGraphExec_t exec, hipStream_t stream), cudaGraphLaunch(exec, stream))
WRAP(hipGraphExecDestroy, (hipGraphExec_t exec), cudaGraphExecDestroy(exec))

static int hipGetStreamDeviceId(hipStream_t stream)
{
    int device;
    return cudaStreamGetDevice(stream, &device) == cudaSuccess ? device : -1;
}

#endif

/* OpenCL, through the ICD loader. Each device has a context of its own, and a stream is an in-order
 * command queue.
 *
 *     devices.c   finding devices, their contexts, and errors
 *     memory.c    USM, or else SVM
 *     streams.c   queues, and putting work on one
 *     events.c    markers, and their times
 *     loss.c      telling a lost device from a transient error
 *     modules.c   building programs */
#ifndef RONDO_BACKEND_SPIRV_OPENCL_OPENCL_H
#define RONDO_BACKEND_SPIRV_OPENCL_OPENCL_H

#include "backend/spirv/common/common.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <pthread.h>

/* clang-format off */
#define RONDO__CL_CALLS(X)                                                                         \
    X(clGetPlatformIDs) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext)                    \
    X(clGetExtensionFunctionAddressForPlatform) X(clSVMAlloc) X(clSVMFree)                         \
    X(clCreateCommandQueueWithProperties) X(clGetCommandQueueInfo) X(clFlush) X(clFinish)          \
    X(clRetainCommandQueue) X(clReleaseCommandQueue)                                               \
    X(clEnqueueNDRangeKernel) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill)                         \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList)                                 \
    X(clGetEventInfo) X(clGetEventProfilingInfo) X(clWaitForEvents) X(clReleaseEvent)              \
    X(clCreateProgramWithSource) X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram)    \
    X(clCreateKernel) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) X(clReleaseKernel)            \
    X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo)

#define RONDO__CL_USM_CALLS(X)                                                                     \
    X(clHostMemAllocINTEL) X(clDeviceMemAllocINTEL) X(clSharedMemAllocINTEL)                       \
    X(clMemBlockingFreeINTEL) X(clGetMemAllocInfoINTEL) X(clSetKernelArgMemPointerINTEL)           \
    X(clEnqueueMemcpyINTEL) X(clEnqueueMemFillINTEL)
/* clang-format on */

extern struct rondo__cl_calls {
    RONDO__CL_CALLS(RONDO__CALL_FIELD)
    RONDO__CALL_FIELD(clCreateProgramWithIL) /* NULL in a loader before 2.1 */
} rondo__cl;

typedef struct rondo__cl_device {
    rondo__stream_device base;
    cl_platform_id platform;
    cl_device_id native;
    char name[256];
    uint64_t max_allocation_bytes, svm_capabilities;
    bool has_usm, uses_shared_usm, shares_concurrently, has_priorities, takes_spirv;
    _Atomic bool is_lost; /* see loss.c */
    struct rondo__cl_usm_calls {
        RONDO__CL_USM_CALLS(RONDO__CALL_FIELD)
    } usm;
    rondo__lock svm_lock; /* allocations that overlap in time fail in NVIDIA's driver */

    rondo__once opened;
    cl_context context;
    _Atomic uint64_t clock_offset;

    pthread_mutex_t queues_mutex;   /* unranked, since it is held while the queues are finished */
    struct rondo__cl_queue *queues; /* of all its streams. Guard: queues_mutex */
} rondo__cl_device;

static inline rondo__cl_device *rondo__cl_of(const rondo_device *device)
{
    return (rondo__cl_device *)device;
}

extern const rondo__driver rondo__cl_driver;
extern const rondo__loader rondo__cl_loader;

/* devices.c */

/* Sets `context`. */
rondo_status rondo__cl_open(rondo__cl_device *self);

/* A property that is a number of up to 64 bits, or 0 if the device does not know it. */
uint64_t rondo__cl_number(const rondo__cl_device *self, uint32_t name);

/* Translates a driver's error into a status, and sets the thread's last error. Never gives
 * RONDO_ERR_DEVICE. */
__attribute__((cold)) rondo_status rondo__cl_failure(int32_t error);

static inline rondo_status rondo__cl_check(int32_t error)
{
    return error ? rondo__cl_failure(error) : RONDO_OK;
}

/* memory.c */

/* Sets `has_usm` and all that goes with it, for a device that names the extension. */
void rondo__cl_find_usm(rondo__cl_device *self);

rondo_status rondo__cl_allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                                void **out_pointer);
void rondo__cl_deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer);
bool rondo__cl_reaches(const rondo_device *device, const rondo_device *owner,
                       rondo_memory_kind kind);
rondo__pointer_kind rondo__cl_classify(const rondo_device *device, const void *pointer);

/* modules.c: gives the entry a new kernel object, with no arguments. Its lock is held. */

int32_t rondo__cl_renew(rondo__entry *entry);

/* loss.c */

/* Takes a reference to a queue that Rondo will put work on, and drops the one to `replaced` unless
 * that is NULL. */
rondo_status rondo__cl_track_queue(rondo__cl_device *self, cl_command_queue queue,
                                   cl_command_queue replaced);

/* Call this after adding work to a queue. If the device was lost meanwhile, it waits for that work
 * too, and gives RONDO_ERR_DEVICE. */
rondo_status rondo__cl_check_not_lost(rondo__cl_device *self);

/* Reading an event's status, waiting for an event, and finishing a queue. Each gives
 * RONDO_ERR_DEVICE only once none of the device's queues runs anything. */
rondo_status rondo__cl_poll(rondo__cl_device *self, cl_event event);
rondo_status rondo__cl_await(rondo__cl_device *self, cl_event event);
rondo_status rondo__cl_finish(rondo__cl_device *self, cl_command_queue queue);

/* events.c, for the driver */

rondo_status rondo__cl_create_event(rondo_device *device, bool timed, void **out_event);
rondo_status rondo__cl_record(rondo_device *device, void *stream, void *event);
rondo_status rondo__cl_wait(rondo_device *device, void *stream, void *event);
rondo_status rondo__cl_query(rondo_device *device, void *event);
rondo_status rondo__cl_finish_event(rondo_device *device, void *event);
rondo_status rondo__cl_finish_stream(rondo_device *device, void *stream);
uint64_t rondo__cl_event_time_ns(rondo_device *device, void *event);

#endif

/* USM over fine-grained SVM. Intel's own driver takes these calls too, but runs nothing. */
#include "shim.h"

#include <string.h>

static bool has_shared_atomics;

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                              size_t *bytes)
{
    static const char extensions[] = "cl_khr_fp64 cl_intel_unified_shared_memory";
    const bool is_usm = name >= CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL &&
                        name <= CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL;
    cl_bitfield bits = is_usm ? CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL : 0;
    if (has_shared_atomics && name == CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL) {
        bits |= CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
    }
    if (is_usm || name == CL_DEVICE_SVM_CAPABILITIES) {
        return answer(&bits, sizeof bits, room, value, bytes);
    }
    return name == CL_DEVICE_EXTENSIONS ? answer(extensions, sizeof extensions, room, value, bytes)
                                        : driver.clGetDeviceInfo(device, name, room, value, bytes);
}

static void *allocate_host(cl_context context, const cl_mem_properties_intel *properties,
                           size_t bytes, cl_uint alignment, cl_int *error)
{
    void *memory = driver.clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER,
                                     bytes, alignment);
    (void)properties;
    if (error) {
        *error = memory ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    }
    return memory;
}

static void *allocate(cl_context context, cl_device_id device,
                      const cl_mem_properties_intel *properties, size_t bytes, cl_uint alignment,
                      cl_int *error)
{
    (void)device;
    return allocate_host(context, properties, bytes, alignment, error);
}

static cl_int release(cl_context context, void *memory)
{
    driver.clSVMFree(context, memory);
    return CL_SUCCESS;
}

/* Rondo asks only about memory that it did not allocate, and the tests have none of that kind. */
static cl_int get_type(cl_context context, const void *memory, cl_mem_info_intel name, size_t room,
                       void *value, size_t *bytes)
{
    static const cl_unified_shared_memory_type_intel unknown = CL_MEM_TYPE_UNKNOWN_INTEL;
    (void)context, (void)memory;
    return name == CL_MEM_ALLOC_TYPE_INTEL ? answer(&unknown, sizeof unknown, room, value, bytes)
                                           : CL_INVALID_VALUE;
}

/* Each function gets the type that the header gives its name. */
#define OFFER(call, function)                                                                      \
    if (strcmp(name, #call) == 0) {                                                                \
        const call##_fn typed = (function);                                                        \
        memcpy(&address, &typed, sizeof address);                                                  \
    }

static void *get_extension(cl_platform_id platform, const char *name)
{
    void *address = NULL;
    (void)platform;
    OFFER(clHostMemAllocINTEL, allocate_host)
    OFFER(clDeviceMemAllocINTEL, allocate)
    OFFER(clSharedMemAllocINTEL, allocate)
    OFFER(clMemBlockingFreeINTEL, release)
    OFFER(clGetMemAllocInfoINTEL, get_type)
    OFFER(clSetKernelArgMemPointerINTEL, driver.clSetKernelArgSVMPointer)
    OFFER(clEnqueueMemcpyINTEL, driver.clEnqueueSVMMemcpy)
    OFFER(clEnqueueMemFillINTEL, driver.clEnqueueSVMMemFill)
    return address;
}

/* Its shared memory is not concurrent, so Rondo must not ask for indirect access to that. */
static cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t bytes,
                            const void *value)
{
    (void)kernel, (void)value;
    return name >= CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL &&
                   name <= CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL &&
                   bytes == sizeof(cl_bool)
               ? CL_SUCCESS
               : CL_INVALID_VALUE;
}

void shim_usm(cl_icd_dispatch *calls, bool with_shared_atomics)
{
    has_shared_atomics = with_shared_atomics;
    calls->clGetDeviceInfo = get_device_info;
    calls->clGetExtensionFunctionAddressForPlatform = get_extension;
    calls->clSetKernelExecInfo = set_exec_info;
}

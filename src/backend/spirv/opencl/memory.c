/* Memory on OpenCL: Intel's unified shared memory (USM), or else shared virtual memory (SVM).
 *
 * USM has Rondo's three kinds. With SVM, device memory is coarse-grained and never mapped, and the
 * two kinds that the host touches need fine grain. */
#include "backend/spirv/opencl/opencl.h"

#include <inttypes.h>
#include <string.h>

enum { ALIGNMENT = RONDO__MEMORY_ALIGNMENT };

static bool can_access(const rondo__cl_device *self, uint32_t kind)
{
    return rondo__cl_number(self, kind) & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL;
}

#define SYMBOL(name) {#name, offsetof(struct rondo__cl_usm_calls, name), false},

void rondo__cl_find_usm(rondo__cl_device *self)
{
    static const rondo__symbol symbols[] = {RONDO__CL_USM_CALLS(SYMBOL){0}};
    for (const rondo__symbol *symbol = symbols; symbol->name; symbol++) {
        void *address =
            rondo__cl.clGetExtensionFunctionAddressForPlatform(self->platform, symbol->name);
        if (!address) {
            return;
        }
        memcpy((char *)&self->usm + symbol->offset, &address, sizeof address);
    }
    self->has_usm = can_access(self, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL) &&
                    can_access(self, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL);
    const uint64_t host = rondo__cl_number(self, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL);
    const uint64_t shared =
        rondo__cl_number(self, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
    self->shares_concurrently = shared & CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL;
    self->uses_shared_usm =
        self->shares_concurrently || shared & ~host & CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
}

/* As on Level Zero, host memory stands in for shared memory where it is the safer of the two. */
static void *allocate_usm(const rondo__cl_device *self, rondo_memory_kind kind, size_t bytes)
{
    if (kind == RONDO_MEMORY_DEVICE) {
        return self->usm.clDeviceMemAllocINTEL(self->context, self->native, NULL, bytes, ALIGNMENT,
                                               NULL);
    }
    if (kind == RONDO_MEMORY_SHARED && self->uses_shared_usm) {
        return self->usm.clSharedMemAllocINTEL(self->context, self->native, NULL, bytes, ALIGNMENT,
                                               NULL);
    }
    return self->usm.clHostMemAllocINTEL(self->context, NULL, bytes, ALIGNMENT, NULL);
}

static void *allocate_svm(rondo__cl_device *self, rondo_memory_kind kind, size_t bytes)
{
    uint64_t flags = CL_MEM_READ_WRITE;
    if (kind != RONDO_MEMORY_DEVICE) {
        flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
        flags |= self->svm_capabilities & CL_DEVICE_SVM_ATOMICS ? CL_MEM_SVM_ATOMICS : 0;
    }
    RONDO_LOCK(&self->svm_lock);
    void *pointer = rondo__cl.clSVMAlloc(self->context, flags, bytes, ALIGNMENT);
    RONDO_UNLOCK(&self->svm_lock);
    return pointer;
}

rondo_status rondo__cl_allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                                void **out_pointer)
{
    rondo__cl_device *self = rondo__cl_of(device);
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    if (bytes > self->max_allocation_bytes) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "one allocation must be under %" PRIu64 " bytes",
                          self->max_allocation_bytes);
    }
    if (kind != RONDO_MEMORY_DEVICE && !self->has_usm &&
        !(self->svm_capabilities & CL_DEVICE_SVM_FINE_GRAIN_BUFFER)) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED,
                          "it has only coarse-grained SVM, which the host cannot touch; use "
                          "RONDO_MEMORY_DEVICE, and copy to and from ordinary memory");
    }
    RONDO_TRY(rondo__cl_open(self));
    *out_pointer =
        self->has_usm ? allocate_usm(self, kind, bytes) : allocate_svm(self, kind, bytes);
    return *out_pointer ? RONDO_OK : RONDO_FAIL(RONDO_ERR_NO_MEMORY, "the driver has none to give");
}

/* With indirect access, every running kernel counts as using every USM allocation. So USM must be
 * freed with the blocking call. */
void rondo__cl_deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer)
{
    rondo__cl_device *self = rondo__cl_of(device);
    (void)kind;
    RONDO__UNLESS_EXITING();
    rondo__arguments_forget_pointers();
    if (self->has_usm) {
        self->usm.clMemBlockingFreeINTEL(self->context, pointer);
    } else {
        RONDO_LOCK(&self->svm_lock);
        rondo__cl.clSVMFree(self->context, pointer);
        RONDO_UNLOCK(&self->svm_lock);
    }
}

/* Each device has a context of its own, so none reaches another's memory. */
bool rondo__cl_reaches(const rondo_device *device, const rondo_device *owner,
                       rondo_memory_kind kind)
{
    (void)device, (void)owner, (void)kind;
    return false;
}

/* SVM has no such query. */
rondo__pointer_kind rondo__cl_classify(const rondo_device *device, const void *pointer)
{
    rondo__cl_device *self = rondo__cl_of(device);
    uint32_t type = CL_MEM_TYPE_UNKNOWN_INTEL;
    RONDO__UNLESS_EXITING(RONDO__UNKNOWN_POINTER);
    if (self->has_usm && rondo__cl_open(self) == RONDO_OK) {
        self->usm.clGetMemAllocInfoINTEL(self->context, pointer, CL_MEM_ALLOC_TYPE_INTEL,
                                         sizeof type, &type, NULL);
    }
    return type == CL_MEM_TYPE_UNKNOWN_INTEL  ? RONDO__UNKNOWN_POINTER
           : type == CL_MEM_TYPE_DEVICE_INTEL ? RONDO__VENDOR_DEVICE_POINTER
                                              : RONDO__VENDOR_HOST_POINTER;
}

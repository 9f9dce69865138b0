#include "backend/spirv/level_zero/level_zero.h"

#include <inttypes.h>

/* Memory on Level Zero.
 *
 * Unless access to shared allocations is concurrent, the driver moves a whole allocation to the
 * side that touches it, and loses what the other side is writing. Host memory then stands in for
 * shared allocations, unless that would take away their atomics. */
rondo_status rondo__ze_allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                                void **out_pointer)
{
    const rondo__ze_device *self = rondo__ze_of(device);
    const ze_device_mem_alloc_desc_t on_device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    const ze_host_mem_alloc_desc_t on_host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    if (bytes >= self->max_allocation_bytes) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "one allocation must be under %" PRIu64 " bytes",
                          self->max_allocation_bytes);
    }
    if (kind == RONDO_MEMORY_DEVICE) {
        return rondo__ze_check(rondo__ze.zeMemAllocDevice(
            self->context, &on_device, bytes, RONDO__MEMORY_ALIGNMENT, self->native, out_pointer));
    }
    if (kind == RONDO_MEMORY_SHARED && self->uses_shared_memory) {
        return rondo__ze_check(rondo__ze.zeMemAllocShared(self->context, &on_device, &on_host,
                                                          bytes, RONDO__MEMORY_ALIGNMENT,
                                                          self->native, out_pointer));
    }
    return rondo__ze_check(rondo__ze.zeMemAllocHost(self->context, &on_host, bytes,
                                                    RONDO__MEMORY_ALIGNMENT, out_pointer));
}

void rondo__ze_deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer)
{
    (void)kind;
    RONDO__UNLESS_EXITING();
    rondo__arguments_forget_pointers();
    rondo__ze.zeMemFree(rondo__ze_of(device)->context, pointer);
}

/* Intel's driver imports host memory through an extension. With any other, nothing is pinned. */
static bool find_extension(const rondo_device *device, const char *name, void *out_function)
{
    return !rondo__ze.zeDriverGetExtensionFunctionAddress(rondo__ze_of(device)->driver, name,
                                                          out_function);
}

rondo_status rondo__ze_pin(rondo_device *device, void *start, size_t bytes, bool is_read_only)
{
    ze_result_t (*import)(ze_driver_handle_t driver, void *start, size_t bytes);
    (void)is_read_only;
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    return find_extension(device, "zexDriverImportExternalPointer", &import)
               ? rondo__ze_check(import(rondo__ze_of(device)->driver, start, bytes))
               : RONDO_OK;
}

void rondo__ze_unpin(rondo_device *device, void *start)
{
    ze_result_t (*release)(ze_driver_handle_t driver, void *start);
    RONDO__UNLESS_EXITING();
    if (find_extension(device, "zexDriverReleaseImportedPointer", &release)) {
        release(rondo__ze_of(device)->driver, start);
    }
}

/* Shared memory is shared with the host and one device only. */
bool rondo__ze_reaches(const rondo_device *device, const rondo_device *owner,
                       rondo_memory_kind kind)
{
    const rondo__ze_device *self = rondo__ze_of(device);
    const rondo__ze_device *other = rondo__ze_of(owner);
    ze_bool_t is_peer = false;
    RONDO__UNLESS_EXITING(false);
    if (self->context != other->context || kind == RONDO_MEMORY_SHARED) {
        return false;
    }
    return kind == RONDO_MEMORY_HOST ||
           (!rondo__ze.zeDeviceCanAccessPeer(self->native, other->native, &is_peer) && is_peer);
}

rondo__pointer_kind rondo__ze_classify(const rondo_device *device, const void *pointer)
{
    ze_memory_allocation_properties_t is = {.stype =
                                                ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
    RONDO__UNLESS_EXITING(RONDO__UNKNOWN_POINTER);
    if (rondo__ze.zeMemGetAllocProperties(rondo__ze_of(device)->context, pointer, &is, NULL) ||
        is.type == ZE_MEMORY_TYPE_UNKNOWN) {
        return RONDO__UNKNOWN_POINTER;
    }
    return is.type == ZE_MEMORY_TYPE_DEVICE ? RONDO__VENDOR_DEVICE_POINTER
                                            : RONDO__VENDOR_HOST_POINTER;
}

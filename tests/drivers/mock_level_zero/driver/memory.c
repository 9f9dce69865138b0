/* Allocations. The host faults on device memory, whose contents lie elsewhere. */
#include "soft.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LEAST_ALIGNMENT = 16, GARBAGE = 0xA5, GARBAGE_BYTES = 1 << 16 };

static void *allocations; /* a search tree */
static uint64_t last_serial;

static int compare(const void *left, const void *right)
{
    const allocation *a = left;
    const allocation *b = right;
    return (uintptr_t)a->address >= (uintptr_t)b->address + b->bytes   ? 1
           : (uintptr_t)b->address >= (uintptr_t)a->address + a->bytes ? -1
                                                                       : 0;
}

allocation *soft_allocation_at(const void *address)
{
    allocation **found =
        tfind(&(allocation){.address = (char *)address, .bytes = 1}, &allocations, compare);
    return found ? *found : NULL;
}

uint64_t soft_serial_behind(ze_kernel_handle_t kernel, uint32_t param)
{
    const void *address = NULL;
    if (kernel->entry.params[param].is_pointer) {
        memcpy(&address, kernel->args + kernel->entry.params[param].offset, sizeof address);
    }
    const allocation *memory = address ? soft_allocation_at(address) : NULL;
    return memory ? memory->serial : 0;
}

/* Shared memory belongs to one device, as on Intel's GPUs. */
bool soft_can_reach(ze_device_handle_t device, const allocation *memory)
{
    return !memory->device || memory->device == device ||
           (memory->type == ZE_MEMORY_TYPE_DEVICE && !soft_is("no_peers"));
}

static ze_result_t allocate(allocation model, size_t alignment, void **out_pointer)
{
    const bool on_device = model.type == ZE_MEMORY_TYPE_DEVICE;
    REQUIRE((alignment & (alignment - 1)) == 0, "an alignment of %zu is no power of two",
            alignment);
    if (model.bytes == 0 || model.bytes > MEMORY_BYTES) {
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    }
    if (on_device && model.device->allocated_bytes + model.bytes > MEMORY_BYTES) {
        return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    void *contents;
    if (posix_memalign(&contents, alignment > LEAST_ALIGNMENT ? alignment : LEAST_ALIGNMENT,
                       model.bytes) != 0) {
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    memset(contents, GARBAGE, model.bytes < GARBAGE_BYTES ? model.bytes : GARBAGE_BYTES);
    model.address = model.contents = contents;
    if (on_device) {
        model.address = mmap(NULL, model.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        model.device->allocated_bytes += model.bytes;
    }
    allocation *memory = soft_calloc(sizeof *memory);
    *memory = model;
    memory->serial = ++last_serial;
    if (model.address == MAP_FAILED || !tsearch(memory, &allocations, compare)) {
        abort();
    }
    *out_pointer = model.address;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemAllocDevice(ze_context_handle_t hContext,
                             const ze_device_mem_alloc_desc_t *device_desc, size_t size,
                             size_t alignment, ze_device_handle_t hDevice, void **pptr)
{
    CALL(hContext, CONTEXT);
    soft_check(hDevice, DEVICE);
    REQUIRE_STYPE(device_desc, DEVICE_MEM_ALLOC_DESC);
    return allocate((allocation){NULL, size, NULL, ZE_MEMORY_TYPE_DEVICE, hContext, hDevice, 0, 0},
                    alignment, pptr);
}

ze_result_t zeMemAllocHost(ze_context_handle_t hContext, const ze_host_mem_alloc_desc_t *host_desc,
                           size_t size, size_t alignment, void **pptr)
{
    CALL(hContext, CONTEXT);
    REQUIRE_STYPE(host_desc, HOST_MEM_ALLOC_DESC);
    return allocate((allocation){NULL, size, NULL, ZE_MEMORY_TYPE_HOST, hContext, NULL, 0, 0},
                    alignment, pptr);
}

ze_result_t zeMemAllocShared(ze_context_handle_t hContext,
                             const ze_device_mem_alloc_desc_t *device_desc,
                             const ze_host_mem_alloc_desc_t *host_desc, size_t size,
                             size_t alignment, ze_device_handle_t hDevice, void **pptr)
{
    CALL(hContext, CONTEXT);
    soft_check(hDevice, DEVICE);
    REQUIRE_STYPE(device_desc, DEVICE_MEM_ALLOC_DESC);
    REQUIRE_STYPE(host_desc, HOST_MEM_ALLOC_DESC);
    REQUIRE(!soft_is("no_shared_memory"), "the device said that it has no shared memory");
    return allocate((allocation){NULL, size, NULL, ZE_MEMORY_TYPE_SHARED, hContext, hDevice, 0, 0},
                    alignment, pptr);
}

ze_result_t zeMemFree(ze_context_handle_t hContext, void *ptr)
{
    CALL(hContext, CONTEXT);
    allocation *memory = soft_allocation_at(ptr);
    REQUIRE(memory && memory->address == ptr && memory->context == hContext,
            "%p is not the start of an allocation of this context", ptr);
    REQUIRE(!memory->uses, "memory is freed while in use");
    tdelete(memory, &allocations, compare);
    if (memory->type == ZE_MEMORY_TYPE_DEVICE) {
        munmap(memory->address, memory->bytes);
        memory->device->allocated_bytes -= memory->bytes;
    }
    free(memory->contents);
    free(memory);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetAllocProperties(ze_context_handle_t hContext, const void *ptr,
                                    ze_memory_allocation_properties_t *pMemAllocProperties,
                                    ze_device_handle_t *phDevice)
{
    CALL(hContext, CONTEXT);
    REQUIRE_STYPE(pMemAllocProperties, MEMORY_ALLOCATION_PROPERTIES);
    const allocation *memory = soft_allocation_at(ptr);
    const bool known = memory && memory->context == hContext;
    pMemAllocProperties->type = known ? memory->type : ZE_MEMORY_TYPE_UNKNOWN;
    if (phDevice && known) {
        *phDevice = memory->device;
    }
    return ZE_RESULT_SUCCESS;
}

/* Intel's extension for importing host memory, here for one range at a time. */

static void *imported;

static ze_result_t import_pointer(ze_driver_handle_t driver, void *start, size_t bytes)
{
    CALL(driver, DRIVER);
    REQUIRE(!imported && bytes > 0, "a range is empty, or the last one was never released");
    imported = start;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t release_pointer(ze_driver_handle_t driver, void *start)
{
    CALL(driver, DRIVER);
    REQUIRE(start == imported, "the pointer was not imported");
    imported = NULL;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionFunctionAddress(ze_driver_handle_t hDriver, const char *name,
                                                void **ppFunctionAddress)
{
    CALL(hDriver, DRIVER);
    void (*function)(void) =
        strcmp(name, "zexDriverImportExternalPointer") == 0    ? (void (*)(void))import_pointer
        : strcmp(name, "zexDriverReleaseImportedPointer") == 0 ? (void (*)(void))release_pointer
                                                               : NULL;
    memcpy(ppFunctionAddress, &function, sizeof function);
    return function ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

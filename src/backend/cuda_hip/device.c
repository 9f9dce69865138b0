/* CUDA and HIP devices: discovery, making a device current, translating errors, and allocating
 * memory. */
#include "backend/cuda_hip/gpu.h"

#include <stdlib.h>

enum { FIRST_FAULT = 714 }; /* from here to LAST_FAULT: a bad stack, instruction or alignment */

/* After one of these, every call on the device fails. */
static bool is_fatal(const rondo__gpu_vendor *vendor, int error)
{
    return (vendor->is_fatal && vendor->is_fatal(error)) || error == RONDO__GPU_DEINITIALISED ||
           error == RONDO__GPU_ECC_FAULT || error == RONDO__GPU_BAD_ADDRESS ||
           error == RONDO__GPU_TIMED_OUT || error == RONDO__GPU_CONTEXT_GONE ||
           error == RONDO__GPU_ASSERTED || (error >= FIRST_FAULT && error <= RONDO__GPU_LAST_FAULT);
}

/* Reports the device as lost, and every other device of the vendor if they share faults. The
 * thread's last error already describes the fault. */
static rondo_status lose(const rondo__gpu_vendor *vendor)
{
    if (vendor->shares_faults && vendor->gpu_count > 1) {
        rondo__set_error("%s; a fault on any %s device stops all of them", rondo_last_error(),
                         vendor->name);
        for (int i = 0; i < vendor->gpu_count; i++) {
            rondo__stream_check(&vendor->gpus[i].base, RONDO_ERR_DEVICE);
        }
    }
    return RONDO_ERR_DEVICE;
}

rondo_status rondo__gpu_failure(const rondo__gpu *gpu, int error)
{
    rondo__set_error("%s (%s error %d)",
                     error == RONDO__GPU_DEINITIALISED
                         ? "the process is exiting, and the driver has shut down"
                         : gpu->vendor->describe(error),
                     gpu->vendor->name, error);
    if (is_fatal(gpu->vendor, error)) {
        return lose(gpu->vendor);
    }
    return error == RONDO__GPU_OUT_OF_MEMORY ? RONDO_ERR_NO_MEMORY : RONDO_ERR_INVALID;
}

rondo_status rondo__gpu_check_alive(const rondo__gpu *gpu, int error)
{
    const rondo_status status = rondo__gpu_check(gpu, error);
    return error == RONDO__GPU_UNKNOWN ? lose(gpu->vendor) : status;
}

/* Keeps the first error. */
static uint32_t attribute(const rondo__gpu *gpu, int which, int dimension, int *error)
{
    int value = 0;
    if (!*error) {
        *error = gpu->calls->device_attribute(&value, gpu->vendor->attributes[which] + dimension,
                                              gpu->ordinal);
    }
    return (uint32_t)value;
}

static int describe(rondo__gpu *gpu)
{
    rondo_device *device = &gpu->base.device;
    size_t memory_bytes = 0;
    int error = gpu->calls->device_name(gpu->name, sizeof gpu->name - 1, gpu->ordinal);
    error = error ? error : gpu->calls->device_memory(&memory_bytes, gpu->ordinal);
    *device = (rondo_device){
        .name = gpu->name, .type = RONDO__GPU, .memory_bytes = memory_bytes, .has_double = true};
    device->compute_units = attribute(gpu, RONDO__GPU_UNITS, 0, &error);
    device->max_group_items = attribute(gpu, RONDO__GPU_GROUP_ITEMS, 0, &error);
    device->sub_group_items = attribute(gpu, RONDO__GPU_WARP_ITEMS, 0, &error);
    device->pins_shared_memory = !attribute(gpu, RONDO__GPU_CONCURRENT_MANAGED, 0, &error);
    device->migrates_shared_memory = !device->pins_shared_memory;
    device->local_memory_bytes = gpu->most_local_bytes =
        attribute(gpu, RONDO__GPU_LOCAL_BYTES, 0, &error);
    for (int d = 0; d < 3; d++) {
        device->max_group_size[d] = attribute(gpu, RONDO__GPU_GROUP_SIZE_X, d, &error);
        device->max_groups[d] = attribute(gpu, RONDO__GPU_GROUPS_X, d, &error);
    }
    return error ? error : gpu->vendor->identify(gpu);
}

static rondo_status no_device(const rondo__gpu_vendor *vendor, int error)
{
    return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "the %s library finds no device: %s (error %d)",
                      vendor->name, vendor->describe(error), error);
}

rondo_status rondo__gpu_discover(rondo__gpu_vendor *vendor, rondo_device **out_devices,
                                 size_t *out_count)
{
    int count = 0;
    int error = vendor->calls.init(0);
    error = error ? error : vendor->calls.device_count(&count);
    if (error || count <= 0) {
        return no_device(vendor, error);
    }
    count = count < RONDO__MAX_BACKEND_DEVICES ? count : RONDO__MAX_BACKEND_DEVICES;
    rondo__gpu *gpus = calloc((size_t)count, sizeof *gpus);
    if (!gpus) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    }
    for (int i = 0; i < count; i++) {
        gpus[i] = (rondo__gpu){
            .base = {.driver = &rondo__gpu_driver, .lock = RONDO_LOCK_INIT(RONDO__RANK_POLLER)},
            .vendor = vendor,
            .calls = &vendor->calls,
            .ordinal = i,
            .clock_lock = RONDO_LOCK_INIT(RONDO__RANK_DRIVER)};
        error = describe(&gpus[i]);
        if (error) {
            free(gpus);
            return no_device(vendor, error);
        }
        out_devices[i] = &gpus[i].base.device;
    }
    vendor->gpus = gpus;
    vendor->gpu_count = count;
    *out_count = (size_t)count;
    return RONDO_OK;
}

static rondo_status open_context(void *data)
{
    rondo__gpu *gpu = data;
    return gpu->vendor->open ? rondo__gpu_check(gpu, gpu->vendor->open(gpu)) : RONDO_OK;
}

rondo_status rondo__gpu_open(rondo__gpu *gpu)
{
    return rondo__once_run(&gpu->opened, open_context, gpu);
}

rondo_status rondo__gpu_enter(rondo_device *device, rondo__gpu_scope *out_scope)
{
    rondo__gpu *gpu = rondo__gpu_of(device);
    *out_scope = (rondo__gpu_scope){.gpu = gpu};
    RONDO_TRY(rondo__gpu_open(gpu));
    const rondo_status status = rondo__gpu_check(gpu, gpu->vendor->enter(gpu, &out_scope->before));

    /* HIP 7 gives a fault's error at every call, and for some faults that is an everyday error such
     * as "invalid value". Nothing else makes entering fail there. */
    const bool is_masked_fault =
        status != RONDO_OK && status != RONDO_ERR_DEVICE && gpu->vendor->shares_faults;
    return is_masked_fault ? lose(gpu->vendor) : status;
}

_Static_assert((int)RONDO__GPU_CAPTURE_RELAXED == RONDO__CAPTURE_RELAXED, "modes pass unchanged");

/* This call needs no current device, and fails only once the driver has shut down. */
void rondo__gpu_exchange_capture_mode(rondo_device *device, int *mode)
{
    rondo__gpu_of(device)->calls->exchange_capture_mode(mode);
}

rondo_status rondo__gpu_native(rondo_device *device, void **out_device, void **out_context)
{
    rondo__gpu *gpu = rondo__gpu_of(device);
    RONDO_TRY(rondo__gpu_open(gpu));
    *out_device = (void *)(intptr_t)gpu->ordinal;
    *out_context = gpu->context;
    return RONDO_OK;
}

static rondo_status allocate_shared(const rondo__gpu *gpu, size_t bytes, void **out_pointer)
{
    size_t free_bytes;
    size_t all_bytes;
    RONDO_TRY(rondo__gpu_check(gpu, gpu->calls->memory_info(&free_bytes, &all_bytes)));
    if (bytes > free_bytes) { /* the driver would give it, and using it can hang the GPU */
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY,
                          "shared memory must fit in the %zu bytes that the device has free",
                          free_bytes);
    }
    return rondo__gpu_check(
        gpu, gpu->calls->allocate_shared(out_pointer, bytes, RONDO__GPU_ATTACH_GLOBAL));
}

rondo_status rondo__gpu_allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                                 void **out_pointer)
{
    rondo__gpu_scope scope;
    RONDO_TRY(rondo__gpu_enter(device, &scope));
    const rondo__gpu *gpu = scope.gpu;
    rondo_status status;
    if (kind == RONDO_MEMORY_DEVICE) {
        status = rondo__gpu_check(gpu, gpu->calls->allocate_device(out_pointer, bytes));
    } else if (kind == RONDO_MEMORY_HOST) {
        status = rondo__gpu_check(
            gpu, gpu->calls->allocate_host(out_pointer, bytes, gpu->vendor->host_memory_flags));
    } else {
        status = allocate_shared(gpu, bytes, out_pointer);
    }
    /* A size that is absurd is an invalid value to the driver. */
    return rondo__gpu_leave(scope, status == RONDO_ERR_INVALID ? RONDO_ERR_NO_MEMORY : status);
}

/* Freeing fails only on a device that is lost, or in a process that is exiting. */
void rondo__gpu_deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer)
{
    rondo__gpu_scope scope;
    if (rondo__gpu_enter(device, &scope) == RONDO_OK) {
        (kind == RONDO_MEMORY_HOST ? scope.gpu->calls->free_host
                                   : scope.gpu->calls->free_device)(pointer);
        rondo__gpu_leave(scope, RONDO_OK);
    }
}

rondo_status rondo__gpu_free_memory(rondo_device *device, uint64_t *out_bytes)
{
    size_t all_bytes;
    RONDO__GPU_RETURN(device, memory_info(out_bytes, &all_bytes));
}

rondo_status rondo__gpu_pin(rondo_device *device, void *start, size_t bytes, bool is_read_only)
{
    const unsigned flags = RONDO__GPU_PIN_PORTABLE | RONDO__GPU_PIN_MAPPED |
                           (is_read_only ? RONDO__GPU_PIN_READ_ONLY : 0);
    RONDO__GPU_RETURN(device, pin(start, bytes, flags));
}

void rondo__gpu_unpin(rondo_device *device, void *start)
{
    rondo__gpu_scope scope;
    if (rondo__gpu_enter(device, &scope) == RONDO_OK) {
        scope.gpu->calls->unpin(start);
        rondo__gpu_leave(scope, RONDO_OK);
    }
}

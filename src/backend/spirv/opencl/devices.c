/* OpenCL devices: loading the ICD loader, discovering platforms and devices, creating contexts, and
 * translating errors. */
#include "backend/spirv/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DIMENSIONS = 16 };

struct rondo__cl_calls rondo__cl;

static const char *name_of(int32_t error)
{
    switch (error) {
        RONDO__NAME_CASE(CL_DEVICE_NOT_AVAILABLE);
        RONDO__NAME_CASE(CL_COMPILER_NOT_AVAILABLE);
        RONDO__NAME_CASE(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        RONDO__NAME_CASE(CL_OUT_OF_RESOURCES);
        RONDO__NAME_CASE(CL_OUT_OF_HOST_MEMORY);
        RONDO__NAME_CASE(CL_BUILD_PROGRAM_FAILURE);
        RONDO__NAME_CASE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        RONDO__NAME_CASE(CL_INVALID_VALUE);
        RONDO__NAME_CASE(CL_INVALID_CONTEXT);
        RONDO__NAME_CASE(CL_INVALID_COMMAND_QUEUE);
        RONDO__NAME_CASE(CL_INVALID_MEM_OBJECT);
        RONDO__NAME_CASE(CL_INVALID_BINARY);
        RONDO__NAME_CASE(CL_INVALID_BUILD_OPTIONS);
        RONDO__NAME_CASE(CL_INVALID_ARG_VALUE);
        RONDO__NAME_CASE(CL_INVALID_ARG_SIZE);
        RONDO__NAME_CASE(CL_INVALID_KERNEL_ARGS);
        RONDO__NAME_CASE(CL_INVALID_WORK_GROUP_SIZE);
        RONDO__NAME_CASE(CL_INVALID_OPERATION);
        RONDO__NAME_CASE(CL_INVALID_GLOBAL_WORK_SIZE);
    default:
        return "the driver failed";
    }
}

rondo_status rondo__cl_failure(int32_t error)
{
    rondo__set_error("%s (OpenCL error %d)", name_of(error), error);
    if (error == CL_COMPILER_NOT_AVAILABLE) {
        return RONDO_ERR_UNSUPPORTED;
    }
    return error == CL_OUT_OF_HOST_MEMORY || error == CL_OUT_OF_RESOURCES ||
                   error == CL_MEM_OBJECT_ALLOCATION_FAILURE
               ? RONDO_ERR_NO_MEMORY
               : RONDO_ERR_INVALID;
}

uint64_t rondo__cl_number(const rondo__cl_device *self, uint32_t name)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {.wide = 0};
    size_t bytes = 0;
    if (rondo__cl.clGetDeviceInfo(self->native, name, sizeof value, &value, &bytes)) {
        return 0;
    }
    return bytes == sizeof value.narrow ? value.narrow : value.wide;
}

/* Whether a property that is a list of words has a word that begins with `start`. */
static bool lists(const rondo__cl_device *self, uint32_t name, const char *start)
{
    size_t bytes = 0;
    rondo__cl.clGetDeviceInfo(self->native, name, 0, NULL, &bytes);
    char *words = calloc(bytes + 2, 1); /* a space, the list and a zero */
    bool found = false;
    if (words && !rondo__cl.clGetDeviceInfo(self->native, name, bytes, words + 1, NULL)) {
        words[0] = words[bytes] = ' ';
        found = strstr(words, start);
    }
    free(words);
    return found;
}

/* The text is "OpenCL 3.0 " and the vendor's words. A driver cuts nothing to fit. */
static void read_version(rondo__cl_device *self)
{
    char text[1024] = "";
    rondo__cl.clGetDeviceInfo(self->native, CL_DEVICE_VERSION, sizeof text, text, NULL);
    memcpy(self->base.device.version, text, sizeof self->base.device.version - 1);
}

static bool is_at_least(const rondo__cl_device *self, const char *version)
{
    return strncmp(self->base.device.version, version, strlen(version)) >= 0;
}

static void describe(rondo__cl_device *self)
{
    const uint64_t type = rondo__cl_number(self, CL_DEVICE_TYPE);
    rondo_device *device = &self->base.device;
    *device = (rondo_device){
        .name = self->name,
        .vendor_id = (uint32_t)rondo__cl_number(self, CL_DEVICE_VENDOR_ID),
        .type = type & CL_DEVICE_TYPE_GPU   ? RONDO__GPU
                : type & CL_DEVICE_TYPE_CPU ? RONDO__CPU
                                            : RONDO__FPGA,
        .compute_units = (uint32_t)rondo__cl_number(self, CL_DEVICE_MAX_COMPUTE_UNITS),
        .max_group_items =
            rondo__group_limit(rondo__cl_number(self, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
        .sub_group_items = 1, /* OpenCL promises no more */
        .memory_bytes = rondo__cl_number(self, CL_DEVICE_GLOBAL_MEM_SIZE),
        .local_memory_bytes = rondo__cl_number(self, CL_DEVICE_LOCAL_MEM_SIZE),
        .has_double = rondo__cl_number(self, CL_DEVICE_DOUBLE_FP_CONFIG) != 0};
    read_version(self);

    size_t sizes[MAX_DIMENSIONS] = {0};
    rondo__cl.clGetDeviceInfo(self->native, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes,
                              NULL);
    for (int d = 0; d < 3; d++) {
        device->max_group_size[d] = rondo__group_limit(sizes[d]);
        /* OpenCL has no query for this, and Intel's driver cuts a greater count to 32 bits. */
        device->max_groups[d] = UINT32_MAX;
    }
    if (rondo__cl.clGetDeviceInfo(self->native, CL_DEVICE_NAME, sizeof self->name, self->name,
                                  NULL)) {
        strcpy(self->name, "OpenCL device");
    }
    self->max_allocation_bytes = rondo__cl_number(self, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    self->svm_capabilities = rondo__cl_number(self, CL_DEVICE_SVM_CAPABILITIES);
    self->has_priorities = lists(self, CL_DEVICE_EXTENSIONS, " cl_khr_priority_hints ");
    self->takes_spirv = rondo__cl.clCreateProgramWithIL && is_at_least(self, "OpenCL 2.1") &&
                        lists(self, CL_DEVICE_IL_VERSION, " SPIR-V");
    if (lists(self, CL_DEVICE_EXTENSIONS, " cl_intel_unified_shared_memory ")) {
        rondo__cl_find_usm(self);
    }
}

/* Why Rondo cannot use the device, or NULL. */
static const char *check_usable(const rondo__cl_device *self)
{
    if (!rondo__cl_number(self, CL_DEVICE_AVAILABLE)) {
        return "is not available";
    }
    if (!self->has_usm && !(self->svm_capabilities & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) {
        return "has neither USM nor SVM, so its memory has no plain pointers";
    }
    if (!is_at_least(self, "OpenCL 2.0")) {
        return "is older than OpenCL 2.0";
    }
    return rondo__cl_number(self, CL_DEVICE_ADDRESS_BITS) != 8 * sizeof(void *)
               ? "has pointers of another size than the host's"
               : NULL;
}

/* Returns how many it added, which is none for a driver whose hardware is absent. */
static uint32_t add_devices(cl_platform_id platform, rondo__cl_device *devices, uint32_t room)
{
    cl_device_id natives[RONDO__MAX_BACKEND_DEVICES];
    uint32_t count;
    if (room == 0 ||
        rondo__cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, natives, &count)) {
        return 0;
    }
    count = (uint32_t)rondo__least(count, room);
    for (uint32_t i = 0; i < count; i++) {
        rondo__cl_device *self = &devices[i];
        *self = (rondo__cl_device){
            .base = {.driver = &rondo__cl_driver, .lock = RONDO_LOCK_INIT(RONDO__RANK_POLLER)},
            .platform = platform,
            .svm_lock = RONDO_LOCK_INIT(RONDO__RANK_DRIVER),
            .queues_mutex = PTHREAD_MUTEX_INITIALIZER,
            .native = natives[i]};
        describe(self);
        self->base.device.why_unusable = check_usable(self);
    }
    return count;
}

#define SYMBOL(name) {#name, offsetof(struct rondo__cl_calls, name), false},

static rondo_status discover(rondo_device **out_devices, size_t *out_count)
{
    static const char *const names[] = {"libOpenCL.so.1", NULL};
    static const rondo__symbol symbols[] = {
        {"clCreateProgramWithIL", offsetof(struct rondo__cl_calls, clCreateProgramWithIL), true},
        RONDO__CL_CALLS(SYMBOL){0}};
    static rondo__cl_device devices[RONDO__MAX_BACKEND_DEVICES];
    RONDO__UNLESS_EXITING(RONDO_ERR_NO_DEVICE);
    if (rondo__library_open(names, symbols, &rondo__cl) != RONDO_OK) {
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "no OpenCL loader: %s", rondo_last_error());
    }
    cl_platform_id platforms[MAX_PLATFORMS];
    uint32_t platform_count = 0;
    if (rondo__cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) || !platform_count) {
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE,
                          "the OpenCL loader finds no driver in %s; install one, such as PoCL",
                          getenv("OCL_ICD_VENDORS") ? "OCL_ICD_VENDORS" : "/etc/OpenCL/vendors");
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < rondo__least(platform_count, MAX_PLATFORMS); i++) {
        count += add_devices(platforms[i], &devices[count], RONDO__MAX_BACKEND_DEVICES - count);
    }
    rondo__exit_watch();
    for (uint32_t i = 0; i < count; i++) {
        out_devices[i] = &devices[i].base.device;
    }
    *out_count = count;
    return count ? RONDO_OK : RONDO_FAIL(RONDO_ERR_NO_DEVICE, "no OpenCL driver offers a device");
}

static rondo_status create_context(void *data)
{
    rondo__cl_device *self = data;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)self->platform, 0};
    int32_t error;
    RONDO__UNLESS_EXITING(RONDO_ERR_DEVICE);
    self->context = rondo__cl.clCreateContext(properties, 1, &self->native, NULL, NULL, &error);
    rondo__exit_watch();
    return rondo__cl_check(error);
}

rondo_status rondo__cl_open(rondo__cl_device *self)
{
    return rondo__once_run(&self->opened, create_context, self);
}

static rondo_status open_device(rondo_device *device)
{
    RONDO_TRY(rondo__cl_open(rondo__cl_of(device)));
    return rondo__stream_open(device);
}

static rondo_status native_device(rondo_device *device, void **out_device, void **out_context)
{
    rondo__cl_device *self = rondo__cl_of(device);
    RONDO_TRY(rondo__cl_open(self));
    *out_device = self->native;
    *out_context = self->context;
    return RONDO_OK;
}

const rondo__backend rondo__opencl_backend = {
    RONDO__STREAM_BACKEND,          .may_have_gpu = rondo__machine_may_have_gpu,
    .discover = discover,           .open = open_device,
    .allocate = rondo__cl_allocate, .deallocate = rondo__cl_deallocate,
    .reaches = rondo__cl_reaches,   .classify = rondo__cl_classify,
    .loader = &rondo__cl_loader,    .native_device = native_device,
};

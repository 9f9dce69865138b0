#include "machine.h"

#include "base/error.h"
#include "core/device/device.h"
#include "core/memory/system_memory.h"
#include "core/upcalls/hooks.h"
#include "fuzz.h"

#include <string.h>

const machine_device machine[MACHINE_DEVICES] = {
    {"cuda", 0, "gpu", 0, false},        {"cuda", 1, "gpu", 0, false},
    {"level_zero", 0, "gpu", 0, true},   {"level_zero", 1, "gpu", 0, false},
    {"level_zero", 2, "fpga", 2, false}, {"opencl", 0, "cpu", 2, false},
    {"opencl", 1, "gpu", 0, false},      {"opencl", 2, "fpga", 2, false},
    {"opencl", 3, "cpu", 2, true},       {"host", 0, "cpu", 1, false},
    {"virtual", 0, "", 3, false},        {"virtual", 1, "", 3, false},
};

static rondo_status discover(const char *backend, rondo_device **out_devices, size_t *out_count)
{
    *out_count = 0;
    for (size_t i = 0; i < MACHINE_DEVICES; i++) {
        const char initial = machine[i].type[0];
        if (strcmp(machine[i].backend, backend) == 0) {
            rondo_device *device = calloc(1, sizeof *device); /* the core keeps it for good */
            REQUIRE(device);
            device->name = "a stand-in";
            device->why_unusable = machine[i].unusable ? "has a flaw" : NULL;
            device->type = initial == 'g'   ? RONDO__GPU
                           : initial == 'c' ? RONDO__CPU
                           : initial == 'f' ? RONDO__FPGA
                                            : RONDO__SIMULATED;
            out_devices[(*out_count)++] = device;
        }
    }
    return *out_count ? RONDO_OK : RONDO_FAIL(RONDO_ERR_NO_DEVICE, "%s has no device", backend);
}

/* Having streams is what tells a driver's CPU from the host. */
static const rondo__stream_calls streams;

static bool may_have_gpu(void)
{
    return true;
}

#define BACKEND(name, ...)                                                                         \
    static rondo_status discover_##name(rondo_device **out_devices, size_t *out_count)             \
    {                                                                                              \
        return discover(#name, out_devices, out_count);                                            \
    }                                                                                              \
    static const rondo__backend name##_backend = {.discover = discover_##name, __VA_ARGS__}

BACKEND(cuda, .streams = &streams);
BACKEND(hip, .streams = &streams);
BACKEND(level_zero, .streams = &streams, .may_have_gpu = may_have_gpu);
BACKEND(opencl, .streams = &streams, .may_have_gpu = may_have_gpu);
BACKEND(host, .streams = NULL);
BACKEND(virtual, .streams = &streams);

void rondo__observers_start(void)
{
}

rondo_status rondo__system_free_bytes(const char *call, rondo_device *device, uint64_t *out_bytes)
{
    (void)call;
    *out_bytes = device->memory_bytes; /* nothing is ever allocated here */
    return RONDO_OK;
}

const bool rondo__is_scheduled = false;
const rondo__backend_entry rondo__backends[RONDO__BACKEND_COUNT] = {
    {"cuda", &cuda_backend},     {"hip", &hip_backend},   {"level_zero", &level_zero_backend},
    {"opencl", &opencl_backend}, {"host", &host_backend}, {"virtual", &virtual_backend},
};

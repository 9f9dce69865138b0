/* Device discovery and properties. Devices live as long as the process, and need no release.
 *
 * The first call here is a process's first use of Rondo. In a child forked after that, every call
 * that returns a status gives RONDO_ERR_FORKED, and releases do nothing. */
#ifndef RONDO_DEVICE_H
#define RONDO_DEVICE_H

#include <rondo/status.h>

/* Gives the best device that `selector` matches. The selector has ONEAPI_DEVICE_SELECTOR's grammar,
 * with `host` and `virtual` as further back ends: "host:*", "cuda:0", "*:gpu;!opencl:*". Letter
 * case and spaces do not matter. NULL or blank means RONDO_DEVICE, else ONEAPI_DEVICE_SELECTOR,
 * else the best device present. A malformed selector is refused. A selector that matches nothing,
 * or names an unknown back end, gives RONDO_ERR_NO_DEVICE, with a message that lists what is
 * present. */
RONDO_API rondo_status rondo_device_select(const char *selector, rondo_device **out_device);

/* Enumerate every device present, best first. No selector applies. An index past the end is
 * refused. */
RONDO_API size_t rondo_device_count(void);
RONDO_API rondo_status rondo_device_at(size_t index, rondo_device **out_device);

/* The selector that matches just this device, such as "host:0". Empty for NULL. */
RONDO_API const char *rondo_device_id(const rondo_device *device);

/* The device's human-readable name. Empty for NULL. */
RONDO_API const char *rondo_device_name(const rondo_device *device);

/* The version that the device's back end gives it: the compute capability on CUDA ("9.0"), the
 * architecture on HIP ("gfx90a"), the API's version on Level Zero ("1.3"), and CL_DEVICE_VERSION on
 * OpenCL. Empty for the host, the virtual device and NULL. */
RONDO_API const char *rondo_device_version(const rondo_device *device);

/* The properties that rondo_device_query reads. */
typedef enum rondo_device_property {
    RONDO_DEVICE_COMPUTE_UNITS,   /* on the host, the number of workers */
    RONDO_DEVICE_MAX_GROUP_ITEMS, /* the most items that one work-group may have */
    RONDO_DEVICE_MAX_GROUPS_X,    /* the most work-groups that a range may have in x */
    RONDO_DEVICE_MAX_GROUPS_Y,
    RONDO_DEVICE_MAX_GROUPS_Z,
    RONDO_DEVICE_SUB_GROUP_ITEMS,    /* items that run in step, such as a warp; 1 on the host */
    RONDO_DEVICE_MEMORY_BYTES,       /* in all, and not what is free */
    RONDO_DEVICE_LOCAL_MEMORY_BYTES, /* for one work-group */
    RONDO_DEVICE_HAS_DOUBLE,         /* 1 or 0 */
    RONDO_DEVICE_IS_GPU,             /* 1 or 0; the virtual device is none */

    /* What is free at this moment. Idle blocks of the pool are not. Where the driver cannot tell,
     * as on Level Zero and OpenCL, it is the total less what this process has from Rondo. */
    RONDO_DEVICE_FREE_MEMORY_BYTES,

    RONDO_DEVICE_VENDOR_ID, /* as PCI or Khronos numbers it; 0 for the host and the virtual device
                             */
} rondo_device_property;

/* Stores one property of the device in `*out_value`. */
RONDO_API rondo_status rondo_device_query(const rondo_device *device,
                                          rondo_device_property property, uint64_t *out_value);

/* Enumerate the back ends that a selector may name. The name is NULL for an index past the end. */
RONDO_API size_t rondo_backend_count(void);
RONDO_API const char *rondo_backend_name(size_t index);

/* RONDO_OK if the back end has a device. Otherwise rondo_last_error says why it has none. */
RONDO_API rondo_status rondo_backend_status(size_t index);

#endif

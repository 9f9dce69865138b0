/* Finding the driver's function for a kernel. A kernel's forms are its device binaries, and a unit
 * is the fat binary of one header of kernels. A unit is loaded on a device at the first use of any
 * of its kernels there, and is never unloaded. Each kernel caches its functions in a list that only
 * grows, so a lookup takes no lock. */
#ifndef RONDO_CORE_DEVICE_FORMS_H
#define RONDO_CORE_DEVICE_FORMS_H

#include "core/upcalls/backend.h"

#include <rondo/kernel/forms.h>

typedef struct rondo__function {
    struct rondo__function *next;
    const rondo_device *device;
    const rondo_kernel *signature;
    uint32_t local_bytes; /* dynamic local memory */
    bool takes_range;     /* the range's sizes come, as one, before the signature's parameters */

    /* The first copy of the kernel to be checked, so that its later launches compare no names.
     * It guards no data, and is relaxed everywhere. */
    _Atomic(const rondo_kernel *) known_copy;

    /* Set by the loader */
    void *native;
    uint32_t max_group_items; /* starts as the device's */
    size_t group[3]; /* that the code requires; zeros if none, or if the driver does not say */

    /* The largest launch that may start beside its predecessor, since it waits for that itself */
    uint32_t max_early_groups, max_early_items;
} rondo__function;

/* Whether the kernel's code goes away with a module. */
static inline bool rondo__kernel_is_of_module(const rondo_kernel *kernel)
{
    return kernel->forms && !kernel->forms->unit;
}

/* The status by which a loader says that a module lacks an entry. It never reaches the program. */
#define RONDO__NO_SUCH_KERNEL RONDO_NOT_READY

/* What a driver does with device code. Any thread may call these, under no lock, and before the
 * device is open. A call that fails sets the last error to the reason alone. */
typedef struct rondo__loader {
    /* RONDO_ERR_UNSUPPORTED if the image is not for this device, or needs a compiler that is
     * missing. RONDO_ERR_INVALID if it is damaged or does not build. Source has the dialect inlined
     * already, and only source has `options`, which may be NULL. A log is from malloc, and may stay
     * NULL. */
    rondo_status (*load)(rondo_device *device, const rondo__image *image, const char *options,
                         char **out_log, void **out_module);

    /* May give RONDO__NO_SUCH_KERNEL. What it makes lasts until the unload. */
    rondo_status (*find)(rondo_device *device, void *module, const char *entry,
                         rondo__function *function);

    void (*unload)(rondo_device *device, void *module);
} rondo__loader;

/* NULL unless it is loaded, as is any kernel that reaches a driver. */
const rondo__function *rondo__function_of(const rondo_device *device, const rondo_kernel *kernel);

/* Finds or loads it. Loading needs that no lock is held. */
rondo_status rondo__function_load(const char *call, rondo_device *device,
                                  const rondo_kernel *kernel, const rondo__function **out_function);

/* The loader's calls, with the dialect inlined, the start of the log in the reason, and the entry's
 * name in the dialect tried first. `out_log` may be NULL. */
rondo_status rondo__image_load(rondo_device *device, const rondo__image *image, const char *options,
                               char **out_log, void **out_module);
rondo_status rondo__function_find(rondo_device *device, void *module, const char *entry,
                                  rondo__function *function);

#endif

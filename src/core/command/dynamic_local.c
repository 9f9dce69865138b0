/* rondo_kernel_with_local. A kernel with a size of dynamic local memory is a kernel of its own, as
 * one of a module is, so launches and graphs need to know nothing of it. Each kernel keeps those
 * that were made of it in a list that only grows. */
#include "core/command/footprint.h"
#include "core/device/process.h"
#include "core/queue/request.h"

#include <rondo/kernel/forms.h>
#include <stdlib.h>

typedef struct rondo__sized_kernel {
    rondo_kernel kernel;
    rondo__footprint footprint;
    rondo__forms forms;
    struct rondo__sized_kernel *next;
} sized_kernel;

static void initialise(sized_kernel *made, const rondo_kernel *kernel, size_t local_bytes)
{
    const rondo__forms *forms = kernel->forms;
    const bool has_forms = forms && rondo__kernel_is_copy(forms->kernel, kernel);
    made->kernel = *kernel;
    made->kernel.line = (uintptr_t)made; /* unique, so that it is a copy of no other */
    made->kernel.footprint = &made->footprint;
    made->kernel.forms = has_forms ? &made->forms : NULL;
    made->footprint = rondo__footprint_with(kernel, local_bytes);
    if (has_forms) {
        made->forms = (rondo__forms){&made->kernel, forms->unit, NULL, forms->entry};
    }
}

rondo_status rondo_kernel_with_local(const rondo_kernel *kernel, size_t local_bytes,
                                     const rondo_kernel **out_kernel)
{
    RONDO_CLEAR_RESULT(__func__, out_kernel);
    RONDO_TRY(rondo__kernel_check(__func__, kernel));
    if (!rondo__kernel_lacks_size(kernel)) {
        return RONDO_REFUSE("%s: kernel \"%s\" has no RONDO_DYNAMIC_LOCAL parameter, or has its "
                            "size already",
                            __func__, kernel->name);
    }
    if (local_bytes > RONDO__GROUP_STACK_BYTES) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "%s: no device has %zu bytes of local memory", __func__,
                          local_bytes);
    }
    local_bytes = local_bytes > 0 ? local_bytes : 1; /* OpenCL takes no empty local memory */

    /* acquire and release: an entry is complete before it is pushed. Racing callers may each add
     * one of the same size, which does no harm. */
    sized_kernel **list = &kernel->footprint->sized;
    sized_kernel *found = __atomic_load_n(list, __ATOMIC_ACQUIRE);
    while (found && found->footprint.dynamic_bytes != local_bytes) {
        found = found->next;
    }
    if (!found) {
        found = calloc(1, sizeof *found);
        if (!found) {
            return RONDO_OUT_OF_MEMORY(__func__);
        }
        initialise(found, kernel, local_bytes);
        while (!__atomic_compare_exchange_n(list, &found->next, found, false, __ATOMIC_RELEASE,
                                            __ATOMIC_RELAXED)) {
        }
    }
    *out_kernel = &found->kernel;
    return RONDO_OK;
}

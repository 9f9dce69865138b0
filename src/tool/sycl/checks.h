/* Refuses kernels that no device could run. Each check ends the command with a message that names
 * the source file, the kernel and the cause. */
#ifndef RONDO_TOOL_SYCL_CHECKS_H
#define RONDO_TOOL_SYCL_CHECKS_H

#include "tool/sycl/ir.h"

typedef struct checked_kernel {
    const char *source, *name;
    ir_symbols reached; /* starts with the kernel */
} checked_kernel;

/* A device would get its own copy of a variable of the host's. This must come before the optimiser,
 * which takes a variable that no kernel writes for a constant. */
void check_variables(const checked_kernel *kernel);

/* This comes after the optimiser, so that a call that cannot happen does no harm. */
void check_calls(const checked_kernel *kernel, ir_module *module);

#endif

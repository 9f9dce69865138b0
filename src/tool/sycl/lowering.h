/* The changes to a kernel's IR that C++ cannot ask for. */
#ifndef RONDO_TOOL_SYCL_LOWERING_H
#define RONDO_TOOL_SYCL_LOWERING_H

#include "tool/sycl/ir.h"

/* Gives each call of group_local_memory a variable of its own, and returns their definitions. */
char *allocate_group_locals(ir_module *module);

/* The rest is for SPIR-V. */

/* Makes the driver run the kernel in sub-groups of 32. */
void require_32_lanes(ir_symbol *kernel);

/* Ends an item where its assertion has failed, since SPIR-V has no trap. */
void return_after_traps(ir_symbol *kernel);

bool uses_double(ir_module *module, ir_symbol *kernel);

#endif

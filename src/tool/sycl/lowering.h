/* The changes to a kernel's IR that C++ cannot ask for. */
#ifndef RONDO_TOOL_SYCL_LOWERING_H
#define RONDO_TOOL_SYCL_LOWERING_H

#include "tool/sycl/ir.h"

/* Gives each call of group_local_memory a variable of its own. The module is then read anew. */
void allocate_group_locals(ir_module *module);

/* Defines rondo_sycl_row_zero_bits, and gives each kernel that reads it a twin.
 * The module is then read anew. */
bool needs_twin(const ir_symbol *kernel);
void add_twins(ir_module *module);

/* The rest is for SPIR-V. */

/* Gives each kernel its own copies of the variables in local memory, under names that start with
 * its own, as a compiler for OpenCL C does. PoCL shares any other between work-groups. The module
 * is then read anew. */
void name_locals_after_kernels(ir_module *module);

/* Makes the driver run the kernel in sub-groups of 32. */
void require_32_lanes(ir_symbol *kernel);

/* Ends an item where its assertion has failed, since SPIR-V has no trap. */
void return_after_traps(ir_symbol *kernel);

bool uses_double(ir_module *module, ir_symbol *kernel);

#endif

/* Maps an operator's description to the kernels that a device runs for it. */
#ifndef RONDO_ALGO_OPERATORS_H
#define RONDO_ALGO_OPERATORS_H

#include "algo/pass_builder.h"

/* Each kernel's parameters start with RONDO__SPAN_PARAMS. */
typedef struct rondo__kernel_set {
    const rondo_kernel *reduce, *scan, *combine;
    const rondo_kernel *segmented_scan,
        *single_pass_scan; /* NULL if compiled with an older header */
    rondo__element element;
    uint32_t variant;
    bool is_commutative; /* known to be */
} rondo__kernel_set;

rondo_status rondo__operator_kernels(const rondo__pass_builder *builder, const rondo_operator *op,
                                     rondo__kernel_set *out_set);

/* For the library's own passes. The extreme of floating-point elements is NaN if they all are. */
rondo__kernel_set rondo__counting_kernels(const rondo__pass_builder *builder);
rondo__kernel_set rondo__extreme_kernels(const rondo__pass_builder *builder, rondo_type type,
                                         bool greatest);

/* The host's kernels for built-in operators. Their variant also says which family. */
enum { RONDO__FAMILY_U32, RONDO__FAMILY_U64, RONDO__FAMILY_F32, RONDO__FAMILY_F64 };
rondo__kernel_set rondo__host_kernels(uint32_t family, uint32_t variant);

#endif

#include "algo/operators.h"

#include "algo/check.h"
#include "algo/kernels/family_f32.h"
#include "algo/kernels/family_f64.h"
#include "algo/kernels/family_u32.h"
#include "algo/kernels/family_u64.h"

RONDO__LINK_FORMS(family_f32);
RONDO__LINK_FORMS(family_f64);
RONDO__LINK_FORMS(family_u32);
RONDO__LINK_FORMS(family_u64);

#define TILED_KERNELS(family)                                                                      \
    {                                                                                              \
        .reduce = &rondo__tiled_reduce_##family, .scan = &rondo__tiled_scan_##family,              \
        .combine = &rondo__tiled_combine_##family,                                                 \
        .segmented_scan = &rondo__tiled_segmented_scan_##family,                                   \
        .single_pass_scan = &rondo__single_pass_scan_##family                                      \
    }

static rondo__kernel_set builtin_kernels(const rondo__pass_builder *builder, rondo_type type,
                                         uint32_t variant)
{
    static const rondo__kernel_set tiled[] = {
        [RONDO__FAMILY_U32] = TILED_KERNELS(rondo_u32),
        [RONDO__FAMILY_U64] = TILED_KERNELS(rondo_u64),
        [RONDO__FAMILY_F32] = TILED_KERNELS(rondo_f32),
        [RONDO__FAMILY_F64] = TILED_KERNELS(rondo_f64),
    };
    const key_format format = rondo__type_format(type);
    const uint32_t family =
        (format.infinity ? RONDO__FAMILY_F32 : RONDO__FAMILY_U32) + format.is_wide;
    if (format.is_signed && !format.infinity && (variant == RONDO__MIN || variant == RONDO__MAX)) {
        variant += RONDO__SIGNED_MIN - RONDO__MIN;
    }
    rondo__kernel_set set = tiled[family];
    set.variant = variant;
    if (builder->form == RONDO__SERIAL) {
        set = rondo__host_kernels(family, variant);
    }
    set.element = rondo__type_element(type);
    set.is_commutative = true;
    return set;
}

rondo_status rondo__operator_kernels(const rondo__pass_builder *builder, const rondo_operator *op,
                                     rondo__kernel_set *out_set)
{
    if (!op) {
        return RONDO_REFUSE("%s: the operator is NULL", builder->call);
    }
    if (op->size < sizeof *op || op->type > RONDO_F64 ||
        op->operation > (op->type >= RONDO_F32 ? RONDO__MAX : RONDO__XOR)) {
        return RONDO_REFUSE("%s: %p is not an operator; pass one such as &rondo_sum_f32, or define "
                            "one with RONDO_OPERATOR",
                            builder->call, (const void *)op);
    }
    const int form = builder->form;
    if (!op->reduce[form]) {
        *out_set = builtin_kernels(builder, (rondo_type)op->type, op->operation);
        return RONDO_OK;
    }
    *out_set = (rondo__kernel_set){op->reduce[form],
                                   op->scan[form],
                                   op->combine[form],
                                   .segmented_scan = op->segmented_scan[form],
                                   .single_pass_scan = op->single_pass_scan,
                                   .element = op->element};
    return RONDO_OK;
}

rondo__kernel_set rondo__counting_kernels(const rondo__pass_builder *builder)
{
    return builtin_kernels(builder, RONDO_U64, RONDO__SUM);
}

rondo__kernel_set rondo__extreme_kernels(const rondo__pass_builder *builder, rondo_type type,
                                         bool greatest)
{
    const uint32_t least = rondo__type_format(type).infinity ? RONDO__LEAST : RONDO__MIN;
    return builtin_kernels(builder, type, least + greatest);
}
